// Loop peeling: the first round of a loop is written once as it is, and the loop proper is then
// swept again from the knowledge that this round left. Whatever does not vary has been computed,
// loaded and guarded by then, so the ordinary passes drop it from the loop. Nothing is moved, and
// so nothing runs that the interpreter would not have run.
//
//   b0(v0, v1):                   b0(v0, v1):  the first round, as on the left, then: jump b1(v4)
//     v2 = load v0                b1(v5):
//     guard v2, 7          =>       v6 = add v5, 1
//     v4 = add v1, 1                jump b1(v6)
//     jump b0(v0, v4) peel
//
// The hard part is to know what holds at the top of *every* later round, when bridges give the loop
// several back edges. Facts about the first round's variables hold for ever, since SSA variables do
// not change. The rest is the state that a round hands on: the label's arguments, the slots of
// frames, the virtuals in those, and the memory cells that are known. LoopState starts by hoping
// that none of it changes. Each back edge is held against that hope; where it disagrees, a value
// becomes a parameter of the label, an interval widens, a cell is forgotten, or a virtual is made
// real, and the loop is swept anew. Hopes only shrink, so this ends, mostly at the third try.
//
// An inner loop that is not peeled has a LoopState too. The path that leads to it then takes the
// place of the first round.
#pragma once

#include <vector>

#include "optimizer/outline.hpp"

namespace weft::optimizer {

class LoopState {
 public:
  /// Takes the state at the end of the first round.
  LoopState(const ir::Arguments& arguments, const Sweep& sweep)
      : first_round_arguments_(arguments.begin(), arguments.end()),
        after_first_round_(sweep.knowledge) {}

  /// Starts a try at the loop proper. The sweep must stand at the end of the first round, to which
  /// this may add, and is left in a new label. Returns the values that the loop's own parameters
  /// stand for.
  std::vector<ir::Value> open(Sweep& sweep);

  /// Holds a back edge against the hopes, and returns the arguments of its jump to the label.
  ir::Arguments arrive(const ir::Arguments& arguments, Sweep& sweep);

  /// Whether every back edge since `open` agreed.
  [[nodiscard]] bool is_stable() const { return stable_; }
  /// Whether later rounds leave a virtual in a slot in which the first had none. That happens when
  /// a round copies what the one before has made, and only a second first round would show it.
  [[nodiscard]] bool wants_another_round() const { return has_new_virtual_slot_; }
  /// Takes the sweep back to the end of the first round, and returns the values of the parameters.
  std::vector<ir::Value> abandon(Sweep& sweep) const;
  [[nodiscard]] ir::BlockId label() const { return label_; }

  /// The arguments of the jump from the first round.
  [[nodiscard]] ir::Arguments first_arguments() const;

 private:
  /// A value that one round hands to the next: what the first round gave, the interval and the
  /// kind of box that are hoped for, and whether it has become a parameter of the label.
  struct Carried {
    ir::Value first;
    Interval interval;
    const ir::Primitive* pair;
    bool varies = false;
  };

  struct CarriedCell {
    Memory::Cell cell;
    Carried contents;
    bool lost = false;
  };

  void end_first_round(Sweep& sweep);
  static ir::Value open(const Carried& carried, Sweep& sweep);
  bool add_frame_slots(std::vector<ir::Value>& values, Sweep& sweep);
  void arrive(Carried& carried, ir::Value value, const Sweep& sweep, ir::Arguments& arguments);
  void arrive_with_memory(const Sweep& sweep, ir::Arguments& arguments);
  void let_frames_escape(const ir::Arguments& passed, Sweep& sweep);

  std::vector<ir::Value> first_round_arguments_;
  Knowledge after_first_round_;
  // What the first round must give up before the next try.
  std::vector<Frames::Cell> lost_slots_;
  Outline::Exceptions not_virtual_;
  bool is_first_round_done_ = false;

  Outline outline_;  // The outline of the label's arguments, followed by the frames' slots.
  std::vector<Carried> leaves_;
  std::vector<CarriedCell> cells_;
  bool moves_ = false;     // Some round may move objects.
  bool collects_ = false;  // Some round has a call that no reference outlives.
  ir::BlockId label_ = 0;
  bool stable_ = false;
  bool has_new_virtual_slot_ = false;
};

}  // namespace weft::optimizer
