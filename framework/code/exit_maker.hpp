// Makes the exits of a trace while it is recorded, so that no guard keeps its whole snapshot.
#pragma once

#include "code/trace.hpp"

namespace weft::code {

class ExitMaker {
 public:
  explicit ExitMaker(Trace& trace) : trace_(trace), packer_(trace.memory) {}

  /// What the recorder knows at a guard, besides its snapshot.
  struct State {
    policy::GuardKind kind;
    jitcode::Operand promoted;
    std::uint32_t recorded;
    std::span<const Frame> frames;
    std::span<const GuestCaller> callers;
    StackAtGuard stack;
  };

  /// Points the guard at a new exit, and gives it a snapshot of only what it must hand over.
  void add(ir::Operation& guard, const ir::Snapshot& snapshot, const State& state);
  /// Takes over the work that later passes have given the guards of the optimized trace. Returns
  /// false if some guard needs too many values.
  bool finish(ir::Trace& body);

 private:
  void pack(ir::Operation& guard, const ir::Snapshot& snapshot);
  const SavedFrame* save(std::span<const Frame> frames);
  template <class T>
  std::span<const T> keep(std::span<const T> elements);

  Trace& trace_;
  Recovery::Packer packer_;
  std::vector<const SavedFrame*> saved_;  // Those of the last exit, outermost first.
  bool do_all_fit_ = true;
};

}  // namespace weft::code
