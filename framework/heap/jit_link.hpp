// The heap's side of <weft/collector.hpp>: it visits the thread's JIT, if there is one.
#pragma once

#include <utility>

#include "weft/heap.hpp"

namespace weft::heap {

inline void forget_jit_constants() {
  if (jit_roots != nullptr) {
    jit_roots->forget_constants();
  }
}

class JitLink final : RootProvider, Collector {
 public:
  JitLink() : before_(std::exchange(serving_collector, static_cast<Collector*>(this))) {
    forget_jit_constants();
  }
  JitLink(const JitLink&) = delete;
  JitLink& operator=(const JitLink&) = delete;
  ~JitLink() {
    forget_jit_constants();
    serving_collector = before_;
  }

 private:
  /// A collection would turn a forwarder into its target, behind the trace's back.
  bool watch(Ref object) noexcept override { return !is_forwarder(object); }

  /// The JIT's constants are objects of the heap that serves.
  RootProvider& jit() {
    const bool is_served = jit_roots != nullptr && serving_collector == this;
    return is_served ? *jit_roots : static_cast<RootProvider&>(no_jit_);
  }

  void visit_strong(RootVisitor& visitor) override { jit().visit_strong(visitor); }
  void visit_weak(RootVisitor& visitor) override { jit().visit_weak(visitor); }
  void after_become() override { jit().after_become(); }

  struct NoJit final : RootProvider {
  } no_jit_;
  Collector* before_;
  RootRegistration registration_{*this};
};

}  // namespace weft::heap
