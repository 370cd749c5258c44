// Puts the bodies of a heap's primitives in place of their calls.
//
// Most calls are of a test, for the sake of one guard. Then each path through the body checks its
// own result, so that LLVM sees at once which paths cannot pass. If the guard shows that the value
// is a box, each path unboxes it too, while it still knows which kind of box that is.
#include <llvm/Support/SaveAndRestore.h>

#include "backend/lowering.hpp"
#include "ir/primitive.hpp"

namespace weft::backend {

using ir::Opcode;
using ir::Operation;
using ir::Value;
using llvm::BasicBlock;

/// An allocator on a slow path stays a call: a box that is mostly an immediate allocates too seldom
/// to be worth a copy of it.
bool Lowering::is_inlined(const Operation& call) const {
  return inlining_depth_ > 0 && call.primitive != nullptr && !call.primitive->body.blocks.empty() &&
         (!is_on_slow_path_ || call.primitive->role != ir::Role::Allocator);
}

void Lowering::inline_block(const ir::Trace& body, ir::BlockId id, TakesResult finish) {
  for (const Operation& operation : body.blocks[id].operations) {
    if (operation.opcode == Opcode::Branch) {
      BasicBlock* side = new_block();
      branch_unless_equal(operation, get(operation.left()), side);
      const llvm::IRBuilder<>::InsertPointGuard back(builder_);
      const llvm::SaveAndRestore slow_path(is_on_slow_path_, true);
      builder_.SetInsertPoint(side);
      inline_block(body, operation.target, finish);
    } else if (operation.opcode == Opcode::Finish) {
      finish(operation.arguments.empty() ? builder_.getFalse() : get(operation.left()));
    } else {
      lower(operation);
    }
  }
}

void Lowering::inline_body(const ir::Trace& body, llvm::ArrayRef<llvm::Value*> arguments,
                           TakesResult finish) {
  std::vector<llvm::Value*> inner(body.variable_count);
  for (const auto& [parameter, argument] : zip(body.blocks[0].parameters, arguments)) {
    inner[parameter.id()] = argument;
  }
  std::vector<llvm::Value*> outer = std::exchange(variables_, std::move(inner));
  auto outer_calls = std::exchange(calls_, {});
  const llvm::SaveAndRestore depth(inlining_depth_, inlining_depth_ - 1);
  inline_block(body, 0, finish);
  variables_ = std::move(outer);
  calls_ = std::move(outer_calls);
}

llvm::Value* Lowering::inline_primitive(const Operation& call) {
  BasicBlock* end = new_block();
  llvm::PHINode* result = llvm::IRBuilder<>(end).CreatePHI(type_of(call.type()), 2);
  inline_body(call.primitive->body, get_all(values_of(call).drop_front()),
              [&](llvm::Value* returned) {
                result->addIncoming(returned, builder_.CreateBr(end)->getParent());
              });
  builder_.SetInsertPoint(end);
  return result;
}

std::size_t Lowering::length_of_tested_guard(Operations rest) const {
  const Operation& test = rest.front();
  if (role_of(&test) != ir::Role::Test || test.primitive->body.blocks.size() < 2 ||
      request_.fails_guards) {
    return 0;
  }
  const auto is_only_user = [&](const Operation& user, Value used) {
    return !user.arguments.empty() && user.left() == used && use_counts_[used.id()] == 1;
  };
  const std::size_t last =
      rest[1].opcode == Opcode::ZExt && is_only_user(rest[1], test.result) ? 2 : 1;
  const Operation& guard = rest[last];
  const bool is_guard = guard.opcode == Opcode::Guard || guard.opcode == Opcode::Branch;
  return is_guard && is_only_user(guard, rest[last - 1].result) ? last + 1 : 0;
}

const Operation* Lowering::find_unboxing(const Operation& test, Value result, Operations later) {
  constexpr std::size_t farthest = 40;
  for (const Operation& each : later.take_front(farthest)) {
    const auto has_result = [&](const ir::Primitive* box) {
      return box->unbox == each.primitive &&
             box->result_of(*test.primitive).bits() == result.bits();
    };
    if (role_of(&each) == ir::Role::Unbox && each.right() == test.right() && !result.is(0) &&
        each.primitive->body.blocks.size() > 1 &&
        std::ranges::any_of(test.primitive->boxes, has_result)) {
      return &each;
    }
  }
  return nullptr;
}

void Lowering::lower_tested_guard(const Operation& test, const Operation& guard, Operations later) {
  BasicBlock* failure = guard.opcode == Opcode::Guard ? exit_of(guard) : blocks_[guard.target];
  llvm::Value* tested = get(test.right());
  const Operation* unboxing = find_unboxing(test, guard.right(), later);
  BasicBlock* end = new_block();
  llvm::PHINode* contents = unboxing != nullptr
                                ? llvm::IRBuilder<>(end).CreatePHI(type_of(unboxing->type()), 2)
                                : nullptr;
  inline_body(test.primitive->body, {tested}, [&](llvm::Value* returned) {
    branch_unless_equal(guard, builder_.CreateZExt(returned, type_of(guard.left().type())),
                        failure);
    if (unboxing == nullptr) {
      builder_.CreateBr(end);
      return;
    }
    inline_body(unboxing->primitive->body, {tested}, [&](llvm::Value* number) {
      contents->addIncoming(number, builder_.CreateBr(end)->getParent());
    });
  });
  builder_.SetInsertPoint(end);
  if (unboxing != nullptr) {
    variables_[unboxing->result.id()] = contents;
  }
}

}  // namespace weft::backend
