// Tells the accesses to the guest's stack from all others, so that the optimizer can keep them
// apart.
//
// Nothing in an interpreter's types does that: a slot of the stack and an element of an array are
// the same struct. But the recorder knows each address, and the author promises that the side is
// the same whenever that path is taken. A pointer that has passed the hint `stack_or_heap`, or is
// computed from one that has, is on neither side.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "code/resume_point.hpp"
#include "ir/opcode.hpp"
#include "ir/value.hpp"

namespace weft::recorder {

class StackSides {
 public:
  using Test = decltype(code::StackAtGuard::contains);

  void declare(ir::Value owner, Test contains) {
    owner_ = owner;
    contains_ = contains;
  }
  [[nodiscard]] ir::Value owner() const { return owner_; }
  /// Null until the hint `guest_stack` has been passed.
  [[nodiscard]] Test test() const { return contains_; }

  void put_on_either_side(ir::Value pointer) {
    if (pointer.is_variable()) {
      on_either_side_.insert(pointer.id());
    }
  }
  [[nodiscard]] bool is_on_either_side(ir::Value pointer) const {
    return !on_either_side_.empty() && pointer.is_variable() &&
           on_either_side_.contains(pointer.id());
  }

  /// The flag for an access through `base` that has reached `address`, if its side is certain.
  [[nodiscard]] ir::Flags side_of(ir::Value base, ir::Word address, ir::Word owner) const {
    if (contains_ == nullptr || is_on_either_side(base)) {
      return {};
    }
    const bool is_inside =
        contains_(ir::pointer_at<void>(owner), ir::pointer_at<void>(address)) != 0;
    return {is_inside ? ir::Flag::InStack : ir::Flag::OffStack};
  }

  /// For a guard that keeps these values. Adds the owner to them. The result lasts until the next
  /// call.
  code::StackAtGuard save(std::pmr::vector<ir::Value>& values) {
    saved_.clear();
    for (std::uint32_t index = 0; !on_either_side_.empty() && index < values.size(); ++index) {
      if (is_on_either_side(values[index])) {
        saved_.push_back(index);
      }
    }
    if (contains_ != nullptr) {
      values.push_back(owner_);
    }
    return {contains_, saved_};
  }

 private:
  ir::Value owner_;
  Test contains_ = nullptr;
  std::unordered_set<std::uint32_t> on_either_side_;  // Variables of the raw trace.
  std::vector<std::uint32_t> saved_;
};

}  // namespace weft::recorder
