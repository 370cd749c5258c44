// The option `check`: a trace tests each hint that it relies on, every time that it runs. A hint
// that lies ends the process with its line, since results would be wrong from then on.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "recorder/trace_builder.hpp"

namespace weft::recorder {

class Checker {
 public:
  // Each of these records a test, for the instruction that the builder is at.
  void check_assumption(TraceBuilder& builder, ir::Value fact);
  void check_folded_load(TraceBuilder& builder, ir::Word address, ir::Value folded);
  void check_side(TraceBuilder& builder, ir::Value address, bool is_in_stack);
  /// Follows a call that was recorded although it is elidable. `folded` is empty unless all the
  /// arguments are constants.
  void check_result(TraceBuilder& builder, const jitcode::Function& callee,
                    const ir::Arguments& arguments, const ir::Arguments& results,
                    const ir::Arguments& folded, ir::Value exception);

  /// The recorder has seen a store to frozen bytes. If they are later found changed, it is to
  /// blame.
  void note_store(const TraceBuilder& builder, ir::Word address, std::size_t size);

  /// An object that traces had read has died. Another may take its address, and an elidable
  /// function of that address then rightly returns something else.
  void forget_results();

 private:
  /// What one elidable function has returned, by a hash of its arguments.
  using Results = std::unordered_map<ir::Word, ir::Word>;

  struct Claim {
    Checker* checker = nullptr;
    std::string line = {};
    std::string lie;
    std::string cure;
    Results* results = nullptr;
  };

  ir::Value claim(const TraceBuilder& builder, Claim made);
  [[noreturn]] static void report(const Claim& claim, ir::Word address);
  static void require(const Claim* claim, ir::Word holds, ir::Word address) noexcept;
  static void require_side(const Claim* claim, StackSides::Test contains, const void* owner,
                           const void* address, bool is_in_stack) noexcept;
  static void require_same_result(const Claim* claim, ir::Word arguments, ir::Word result,
                                  ir::Word exception) noexcept;

  std::map<std::pair<std::string, std::string>, Claim> claims_;
  std::unordered_map<const jitcode::Function*, Results> results_;
  std::unordered_map<ir::Word, std::string> writers_;  // By byte.
};

}  // namespace weft::recorder
