// Turns a trace into one LLVM function of the type `ir::Code`.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "backend/backend.hpp"

namespace weft::backend {

class Lowering {
 public:
  Lowering(const Request& request, llvm::Module& module, llvm::StringRef name);
  void run();

 private:
  using Values = llvm::ArrayRef<ir::Value>;
  using Operations = llvm::ArrayRef<ir::Operation>;
  using TakesResult = llvm::function_ref<void(llvm::Value*)>;
  using Writes = llvm::function_ref<void()>;

  /// The results of a call, as words, and what it threw.
  struct Returned {
    std::array<llvm::Value*, ir::most_results> words{};
    llvm::Value* exception = nullptr;
  };

  /// The rate that is assumed for a path which was never seen to be taken.
  static constexpr float rarely = 1e-4F;

  static Values values_of(const ir::Operation& operation) {
    return {operation.arguments.data(), operation.arguments.size()};
  }

  // lowering.cpp
  llvm::FunctionType* code_type();
  void begin_next_line();
  void announce_call();
  llvm::BasicBlock* new_block();
  llvm::Type* type_of(ir::Type type);
  llvm::Value* get(ir::Value value);
  llvm::Value* as_word(ir::Value value);
  llvm::Value* from_word(llvm::Value* word, ir::Type type);
  /// A pointer to a constant address. It is an offset from the context if that is near, since a
  /// constant of 64 bits would need an instruction and a register of its own.
  llvm::Value* address(ir::Word word);
  llvm::Value* plus(llvm::Value* pointer, ir::Word offset);
  llvm::Value* slot(std::size_t index);
  llvm::Value* load(llvm::Type* type, llvm::Value* base, ir::Word offset = 0);
  llvm::Value* address_of(const ir::Operation& access);
  llvm::Type* in_memory(ir::Type type);
  /// Goes to `taken` if `condition` is `when`, and writes on in a new block for the other case.
  void branch_off(llvm::Value* condition, bool when, llvm::BasicBlock* taken, float rate);
  void branch_unless_equal(const ir::Operation& check, llvm::Value* value,
                           llvm::BasicBlock* failure);
  /// `if (condition) body()`, for a rare case. Returns the block that the body ended in.
  llvm::BasicBlock* rarely_if(llvm::Value* condition, Writes body);
  /// Joins the two paths of a `rarely_if`: the value is `usual` after `before`, and `rare` after
  /// `side`.
  llvm::Value* either(llvm::Value* usual, llvm::BasicBlock* before, llvm::Value* rare,
                      llvm::BasicBlock* side);
  void jump(ir::BlockId target, llvm::ArrayRef<llvm::Value*> arguments);
  void return_outcome(llvm::Value* link, llvm::Value* result);
  llvm::SmallVector<llvm::Value*> get_all(Values values);
  llvm::Value* lower_value(const ir::Operation& operation);
  void lower_block(Operations rest);
  void lower(const ir::Operation& operation);

  // exits.cpp
  void enter(ir::BlockId entry);
  void require_room();
  void lower_entries();
  void fill_slots(Values values, std::size_t first = 0);
  void name_link(ir::Word link);
  llvm::CallInst* call_link(llvm::Value* link, llvm::Value* room,
                            llvm::ArrayRef<llvm::Value*> words);
  void follow(llvm::Value* link, llvm::ArrayRef<llvm::Value*> words);
  /// Stores the later values for a link in the slots, and returns those that travel in registers.
  llvm::SmallVector<llvm::Value*> pass(Values values);
  void leave(ir::Word link, Values values);
  /// Fills the slots from the last to the first, a block for each, and makes the tail call. Exits
  /// whose values begin alike share those blocks, which saves most of LLVM's work.
  llvm::BasicBlock* shared_exit_path(Values values);
  llvm::BasicBlock* tail_call();
  /// Writes a block off the main path that does a guard's deferred work, and ends with `finish`.
  llvm::BasicBlock* exit_block(const ir::Operation& guard, Writes finish);
  /// An exit that is taken often gets a tail call of its own. The others share one.
  llvm::BasicBlock* exit_of(const ir::Operation& guard);
  void fail_on_purpose(const ir::Operation& guard);
  void lower_guard(const ir::Operation& guard);

  // calls.cpp
  llvm::Value* call_runtime(ir::Word service, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> more);
  llvm::CallInst* call(llvm::Type* result, llvm::Value* target,
                       llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* stack_segment();
  void set_busy(bool is_busy);
  // These two do what the context's functions of the same names do. The first also notes how far
  // the stack segment reaches.
  void before_native_code();
  void after_native_code(const ir::Operation& call);
  /// Calls through `target::call_rarely`, so that the code around the call need not save a
  /// register.
  llvm::Value* call_rarely(llvm::Value* target, llvm::ArrayRef<llvm::Value*> words);
  Returned call_directly(const ir::Operation& operation);
  Returned call_through_thunk(const ir::Operation& operation);
  Returned call_function(const ir::Operation& operation);
  Returned call_conditionally(const ir::Operation& operation);
  Returned call_portal(const ir::Operation& operation);
  llvm::Value* lower_call(const ir::Operation& operation);
  void lower_fence(const ir::Operation& fence);
  void lower_thaw(const ir::Operation& thaw);
  void lower_check_of_classes(const ir::Operation& check);

  // primitives.cpp
  [[nodiscard]] bool is_inlined(const ir::Operation& call) const;
  /// Writes a block of a body, and those that it branches to. `finish` ends each path through them.
  void inline_block(const ir::Trace& body, ir::BlockId id, TakesResult finish);
  void inline_body(const ir::Trace& body, llvm::ArrayRef<llvm::Value*> arguments,
                   TakesResult finish);
  llvm::Value* inline_primitive(const ir::Operation& call);
  /// If `rest` begins with a test whose only user is the guard after it, returns the number of
  /// operations from the one to the other. Otherwise zero.
  [[nodiscard]] std::size_t length_of_tested_guard(Operations rest) const;
  /// Finds among `later` an unboxing of the tested value that the test's `result` shows to be
  /// right.
  static const ir::Operation* find_unboxing(const ir::Operation& test, ir::Value result,
                                            Operations later);
  void lower_tested_guard(const ir::Operation& test, const ir::Operation& guard, Operations later);

  const Request& request_;
  const ir::Trace& trace_;
  llvm::IRBuilder<> builder_;
  llvm::Type* word_;
  llvm::Type* pointer_;
  llvm::StructType* pair_;  // The type of both `ir::Outcome` and `ir::Completion`.
  llvm::FunctionType* code_type_;
  llvm::Function* function_;
  llvm::Value* context_;
  llvm::Value* room_;
  std::vector<llvm::Value*> variables_;
  std::vector<std::uint32_t> use_counts_;
  std::vector<llvm::BasicBlock*> blocks_;
  std::map<std::uint32_t, Returned> calls_;
  int inlining_depth_ = 2;  // How many more levels of primitives within primitives may be inlined.
  bool is_on_slow_path_ = false;  // Set while a side branch of a primitive's body is being written.
  llvm::BasicBlock* tail_call_ = nullptr;
  std::map<const ir::Snapshot*, llvm::BasicBlock*> exits_;  // Several guards may share one.
  /// The blocks of `shared_exit_path`, by the block that follows each and the value that it stores.
  std::map<std::tuple<llvm::BasicBlock*, ir::Word, ir::Type, bool>, llvm::BasicBlock*> exit_paths_;
  llvm::Value* thunk_values_ = nullptr;
  std::size_t thunk_capacity_ = 0;
  std::uint32_t line_ = 0;
};

}  // namespace weft::backend
