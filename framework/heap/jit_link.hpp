// The heap's side of <weft/collector.hpp>: it visits the thread's JIT, if there is one.
#pragma once

#include "heap/service.hpp"
#include "weft/heap.hpp"

namespace weft::heap {

inline void forget_jit_constants() {
  if (jit_roots != nullptr) {
    jit_roots->forget_constants();
  }
}

class JitLink final : RootProvider {
 public:
  explicit JitLink(Service& service) : service_(service) {}

 private:
  /// The JIT's constants are objects of the heap that serves.
  RootProvider& jit() {
    const bool is_served = jit_roots != nullptr && serving_collector == &service_;
    return is_served ? *jit_roots : static_cast<RootProvider&>(no_jit_);
  }

  void visit_strong(RootVisitor& visitor) override { jit().visit_strong(visitor); }
  void visit_weak(RootVisitor& visitor) override {
    service_.renew_version();
    jit().visit_weak(visitor);
  }
  void after_become() override { jit().after_become(); }

  struct NoJit final : RootProvider {
  } no_jit_;
  Service& service_;
  /// A become has the JIT forget the objects that it changes, so no constant is a forwarder.
  RootRegistration registration_{*this, {.on_become = RootPolicy::OnBecome::Tell}};
};

}  // namespace weft::heap
