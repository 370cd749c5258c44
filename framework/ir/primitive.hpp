// The few functions whose meaning the optimizer knows: boxing, allocation, the barrier, and C++'s
// own allocation and reference counting.
//
// A trace calls them like any others, and the optimizer removes the calls that it can. Both tiers
// put their bodies in place of the rest. So the JIT needs no knowledge of a heap's layout.
#pragma once

#include <algorithm>
#include <cassert>
#include <string>

#include "ir/trace.hpp"

namespace weft::ir {

struct Primitive {
  Role role = Role::None;
  std::string name = {};
  Word function = 0;
  Word thunk = 0;
  Type result = Type::Void;
  /// A tree of branches that end in `finish`. It has no blocks if the function is too large.
  Trace body = {};

  // Only for an author's own allocator:
  bool is_authors = false;  ///< It may have filled in some of the memory that it returns.
  AliasId writes = no_memory;

  // Only for a box:
  const Primitive* unbox = nullptr;
  /// The number always fits in the reference, so boxing never allocates.
  bool is_immediate = false;
  std::vector<std::pair<const Primitive*, Value>> test_results =
      {};  ///< What each test returns for a box of this kind.
  // Only for an unbox of integers: the least and the greatest number that it returns.
  std::int64_t least = INT64_MIN;
  std::int64_t greatest = INT64_MAX;
  // Only for a test: the boxes for which its result is known, and the results that only one
  // immediate has.
  std::vector<const Primitive*> boxes = {};
  struct Singleton {
    Value result;
    Value immediate;
  };
  std::vector<Singleton> singletons = {};

  /// What `test` returns for a box of this kind.
  [[nodiscard]] Value result_of(const Primitive& test) const {
    const auto found =
        std::ranges::find(test_results, &test, [](const auto& each) { return each.first; });
    assert(found != test_results.end() && "each test is tried on each box");
    return found->second;
  }

  /// Makes a call of this primitive. Its result has a type, but no number yet.
  [[nodiscard]] Operation call(const Arguments& arguments, Origin origin = {}) const {
    Operation operation{.opcode = Opcode::Call,
                        .result = Value::variable(result != Type::Void ? result : Type::I1, 0),
                        .address = thunk,
                        .alias = writes,
                        .size = result != Type::Void ? 1U : 0U,
                        .flags = {Flag::Direct},
                        .origin = origin,
                        .primitive = this};
    operation.arguments.push_back(Value::word(function));
    for (const Value argument : arguments) {
      operation.arguments.push_back(argument);
    }
    operation.flags.set(Flag::Elidable, role < Role::Allocator);
    operation.flags.set(Flag::OffStack, is_authors);
    return operation;
  }
};

inline Role role_of(const Operation* operation) {
  return operation != nullptr && operation->primitive != nullptr ? operation->primitive->role
                                                                 : Role::None;
}

}  // namespace weft::ir
