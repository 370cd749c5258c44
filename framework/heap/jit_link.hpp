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
  bool watch(Ref object) noexcept override {
    if (is_forwarder(object)) {
      return false;
    }
    set_watched(object);
    return true;
  }

  RootProvider& jit() {
    return jit_roots != nullptr ? *jit_roots : static_cast<RootProvider&>(no_jit_);
  }

  void visit_strong(RootVisitor& visitor) override { jit().visit_strong(visitor); }
  void visit_weak(RootVisitor& visitor) override { jit().visit_weak(visitor); }
  void before_watched_changes(Ref object) override { jit().before_watched_changes(object); }
  void after_become() override { jit().after_become(); }

  struct NoJit final : RootProvider {
  } no_jit_;
  Collector* before_;
  RootRegistration registration_{*this};
};

}  // namespace weft::heap
