// The option `check`: a trace tests each hint that it relies on, every time that it runs. A hint
// that lies ends the process with its place, since results would be wrong from then on.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "tracer/recorder.hpp"

namespace weft::tracer {

class Checker {
 public:
  // Each of these records a test, for the instruction that the recorder is at.
  void check_assumption(Recorder& recorder, ir::Value fact);
  void check_folded_load(Recorder& recorder, ir::Word address, ir::Value folded);
  /// Follows a call that was recorded although it is elidable. `folded` is empty unless all the
  /// arguments are constants.
  void check_answer(Recorder& recorder, const jitcode::Function& callee,
                    const ir::Arguments& arguments, const ir::Arguments& results,
                    const ir::Arguments& folded, ir::Value exception);

  /// The tracer has seen a store to frozen bytes. If they are later found changed, it is to blame.
  void note_store(const Recorder& recorder, ir::Word address, std::size_t size);

 private:
  struct Claim {
    Checker* checker = nullptr;
    std::string place = {};
    std::string lie;
    std::string cure;
    /// Of an elidable function, by a hash of its arguments.
    std::unordered_map<ir::Word, ir::Word>* answers = nullptr;
  };

  ir::Value claim(const Recorder& recorder, Claim made);
  [[noreturn]] static void report(const Claim& claim, ir::Word address);
  static void require(const Claim* claim, ir::Word holds, ir::Word address) noexcept;
  static void require_same_answer(const Claim* claim, ir::Word question, ir::Word answer,
                                  ir::Word exception) noexcept;

  std::map<std::pair<std::string, std::string>, Claim> claims_;
  std::unordered_map<const jitcode::Function*, std::unordered_map<ir::Word, ir::Word>> answers_;
  std::unordered_map<ir::Word, std::string> writers_;  // By byte.
};

}  // namespace weft::tracer
