#include "blackhole/machine.hpp"

#include <alloca.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <utility>

#include "ir/alias.hpp"
#include "ir/evaluator.hpp"
#include "ir/semantics.hpp"
#include "jitcode/program.hpp"

namespace weft::blackhole {

using ir::Word;
using jitcode::Instruction;
using jitcode::Kind;
using jitcode::Operand;

namespace {

[[noreturn, gnu::noinline]] void report_unreachable(const jitcode::Image& image,
                                                    const Instruction& instruction) {
  fmt::print(stderr, "weft: the interpreter has reached undefined behaviour at {}\n",
             jitcode::source_text(image, instruction.source));
  std::abort();
}

/// Calls `access` with the address as a pointer to an unsigned integer of the type's size.
template <class Access>
Word with_width(ir::Type type, Word address, const Access& access) {
  switch (byte_size(type)) {
    case 1: return access(ir::pointer_at<std::uint8_t>(address));
    case 2: return access(ir::pointer_at<std::uint16_t>(address));
    case 4: return access(ir::pointer_at<std::uint32_t>(address));
    default: return access(ir::pointer_at<std::uint64_t>(address));
  }
}

Word load_at_once(ir::Type type, Word address) {
  return all_ones(type) & with_width(type, address, [](auto* at) -> Word {
           return std::atomic_ref(*at).load(std::memory_order_relaxed);
         });
}

void store_at_once(ir::Type type, Word address, Word bits) {
  with_width(type, address, [&](auto* at) {
    std::atomic_ref(*at).store(bits, std::memory_order_relaxed);
    return bits;
  });
}

}  // namespace

Machine::Machine(const Surroundings& surroundings, const code::Location& location)
    : surroundings_(surroundings), image_(*location.image), frames_(surroundings.workspace.frames) {
  const jitcode::Site& site = *location.site;
  const jitcode::Function& portal = image_.functions[site.function];
  frames_.clear();
  frames_.push_back({.function = &portal,
                     .next = &image_.code_of(portal)[site.instruction + 1],
                     .entered_at = location.id,
                     .position = location.id});
  activate_top_frame();
  for (std::size_t index = 0; index < site.greens.count; ++index) {
    if (const Operand green = image_.lists[site.greens][index]; !jitcode::is_constant(green)) {
      current_[green] = location.greens[index];
    }
  }
  for (std::size_t index = 0; index < site.reds.count; ++index) {
    current_[image_.lists[site.reds][index]] = surroundings.context.slots[index];
  }
}

Machine::Machine(const Surroundings& surroundings, const code::Exit& exit, std::byte* locals)
    : surroundings_(surroundings),
      image_(exit.owner->image()),
      frames_(surroundings.workspace.frames) {
  exit.resume.copy_frames_to(frames_);
  activate_top_frame();
  Word* const slots = surroundings.context.slots.data();
  code::Recovery::Reader recovery(exit.recovery);
  while (const ir::Operation* deferred = recovery.next_operation()) {
    if (deferred->opcode == ir::Opcode::Local) {
      slots[deferred->result.id()] = ir::word_of(locals);
      locals += code::padded_size(*deferred);
    } else {
      ir::execute(*deferred, slots, nullptr);
    }
  }
  assert(recovery.values_left() ==
         live_count() + (exit.resume.guest->stack.contains != nullptr ? 1 : 0));
  const std::span<Word> all = registers();
  for_each_live([&](std::size_t live) { all[live] = ir::word_in(slots, recovery.next_value()); });
  stack_owner_ = recovery.values_left() != 0 ? ir::word_in(slots, recovery.next_value()) : 0;
}

void Machine::activate_top_frame() {
  std::vector<Word>& registers = surroundings_.workspace.registers;
  const std::size_t needed = frame().first_register + frame().function->register_count;
  if (needed > registers.size()) {
    registers.resize(needed);
  }
  current_ = registers.data() + frame().first_register;
}

// ---- Locals ------------------------------------------------------------------------------------

Machine::Local* Machine::find_local(const Instruction& instruction) const {
  const std::uint32_t offset = frame().locals_offset + instruction.offset;
  Local* local = newest_local_;
  while (local != nullptr && (local->offset != offset || local->size != instruction.index)) {
    local = local->older;
  }
  return local;
}

void Machine::supply_local(void* memory) {
  const Instruction& next = *frame().next;
  newest_local_ =
      new (memory) Local{newest_local_, frame().locals_offset + next.offset, next.index};
  locals_begin_ = std::min(locals_begin_, ir::word_of(newest_local_));
  locals_end_ = std::max(locals_end_, ir::word_of(newest_local_ + 1) + next.index);
}

bool Machine::search_locals_for(Word address) const {
  const Local* local = newest_local_;
  while (local != nullptr && address - ir::word_of(local + 1) >= local->size) {
    local = local->older;
  }
  return local != nullptr;
}

// ---- Operands and jumps ------------------------------------------------------------------------

void Machine::copy_words(jitcode::Run operands, Word* words) const {
  std::ranges::transform(image_.lists[operands], words, [&](Operand each) { return word(each); });
}

Machine::Words Machine::words_of(jitcode::Run operands) const {
  Words words(operands.count, boost::container::default_init);
  copy_words(operands, words.data());
  return words;
}

code::Location& Machine::location_here() const {
  const jitcode::Site& site = image_.sites[frame().next->index];
  return surroundings_.locations.at(image_, site, words_of(site.greens).data());
}

std::uint32_t Machine::case_for(const Instruction& instruction) const {
  const std::span<const Operand> cases = image_.lists[instruction.list];
  const Word value = word(instruction.a);
  // The cases of a dispatch loop have no gaps.
  const Word guess = cases.empty() ? 0 : value - image_.constant(cases.front());
  if (guess < cases.size() / 2 && image_.constant(cases[2 * guess]) == value) {
    return cases[(2 * guess) + 1];
  }
  for (std::size_t index = 0; index < cases.size(); index += 2) {
    if (image_.constant(cases[index]) == value) {
      return cases[index + 1];
    }
  }
  return instruction.otherwise;
}

// ---- Calls and returns -------------------------------------------------------------------------

/// Every frame must stand behind a call, where its live registers are known.
[[gnu::always_inline]] inline void* Machine::call_out(ir::Thunk thunk, Word function,
                                                      Word* values) {
  std::vector<Word>& registers = surroundings_.workspace.registers;
  const std::size_t depth = frames_.size();
  auto* const saved_frames = static_cast<Frame*>(alloca(depth * sizeof(Frame)));
  auto* const saved_words = static_cast<Word*>(alloca(live_count() * sizeof(Word)));
  std::uninitialized_copy_n(frames_.begin(), depth, saved_frames);
  Word* next = saved_words;
  for_each_live([&](std::size_t live) { *next++ = registers[live]; });

  ir::Context& context = surroundings_.context;
  const support::Activity activity = surroundings_.activity.get();
  surroundings_.activity.begin({support::Activity::Kind::Interpreter});
  context.before_native_code();
  void* exception = thunk(function, values);
  context.after_native_code();
  surroundings_.activity.begin(activity);

  frames_.assign(saved_frames, saved_frames + depth);
  activate_top_frame();
  next = saved_words;
  for_each_live([&](std::size_t live) { registers[live] = *next++; });
  return exception;
}

void Machine::deliver(const Instruction& call, const Word* results, void* exception) {
  const std::size_t count = image_.signatures[call.index].result_count;
  for (std::size_t index = 0; index < count; ++index) {
    current_[call.result + index] = exception == nullptr ? results[index] : 0;
  }
  current_[call.result + count] = ir::word_of(exception);
}

// Apart, like `call_portal`, so that its allocas end with it.
[[gnu::noinline]] void Machine::call(const Instruction& instruction) {
  auto* const values =
      static_cast<Word*>(alloca((instruction.list.count + ir::most_results) * sizeof(Word)));
  copy_words(instruction.list, values);
  const auto thunk =
      reinterpret_cast<ir::Thunk>(image_.constant(image_.signatures[instruction.index].thunk));
  const Word function = word(instruction.a);
  deliver(instruction, values,
          instruction.calls_heap ? thunk(function, values) : call_out(thunk, function, values));
}

/// An inlined portal may have any amount of work left: too much for this slow machine.
[[gnu::noinline]] void Machine::call_portal(const Instruction& merge_point) {
  const jitcode::Site& site = image_.sites[merge_point.index];
  auto* const values =
      static_cast<Word*>(alloca((1 + site.types.count + ir::most_results) * sizeof(Word)));
  values[0] = merge_point.index;
  copy_words(site.greens, values + 1);
  copy_words(site.reds, values + 1 + site.greens.count);
  frames_.pop_back();
  void* exception = call_out(surroundings_.run_portal, ir::word_of(&image_), values);
  deliver(frame().next[-1], values, exception);
}

/// Only the native frame below this machine can make the call without taking stack.
Stop Machine::stop_for_tail_call(const Instruction& call) const {
  Word* const slots = surroundings_.context.slots.data();
  slots[0] = image_.constant(image_.signatures[call.index].thunk);
  slots[1] = word(call.a);
  copy_words(call.list, slots + 2);
  return {.kind = Stop::Kind::TailCalls, .tail_call = &call};
}

void Machine::step_into(const jitcode::Function& callee) {
  const Words arguments = words_of((frame().next++)->list);
  const Frame caller = frame();
  frames_.push_back({.function = &callee,
                     .next = image_.code_of(callee).data(),
                     .first_register = caller.first_register + caller.function->register_count,
                     .locals_offset = caller.locals_offset + caller.function->locals_size,
                     .position = caller.position});
  activate_top_frame();
  std::ranges::copy(arguments, current_);
}

void Machine::jump_into(const jitcode::Function& callee) {
  const Words arguments = words_of(frame().next->list);
  frame().function = &callee;
  frame().next = image_.code_of(callee).data();
  activate_top_frame();
  std::ranges::copy(arguments, current_);
}

std::optional<Stop> Machine::leave_frame(const Word* results, void* exception) {
  if (frames_.size() > 1) {
    frames_.pop_back();
    activate_top_frame();
    deliver(frame().next[-1], results, exception);
    return std::nullopt;
  }
  if (exception != nullptr) {
    return Stop{.kind = Stop::Kind::Threw, .exception = exception};
  }
  std::copy_n(results, ir::most_results, surroundings_.context.slots.begin());
  return Stop{.kind = Stop::Kind::Returned};
}

std::optional<Stop> Machine::return_from_frame(const Instruction& instruction) {
  std::array<Word, ir::most_results> results{};
  copy_words(instruction.list, results.data());
  return leave_frame(results.data(), nullptr);
}

// ---- Steps -------------------------------------------------------------------------------------

[[gnu::noinline]] Stop Machine::stop_at(const Instruction& merge_point) {
  const jitcode::Site& site = image_.sites[merge_point.index];
  frame().next = &merge_point;
  copy_words(site.reds, surroundings_.context.slots.data());
  return {.kind = Stop::Kind::AtMergePoint,
          .counts = frame().took_back_edge || frame().made_guest_call || site.always_counts,
          .location = &location_here()};
}

void Machine::fence() const {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  surroundings_.context.synchronize();
}

/// Does the commonest instructions, which touch nothing of the machine but the top frame's
/// registers. Returns false at any other. `first` is the function's first instruction.
[[gnu::always_inline]] inline bool Machine::execute_within_frame(const Instruction*& next,
                                                                 const Instruction* first) const {
  const Instruction& now = *next;
  switch (now.kind) {
    case Kind::Compute:
      current_[now.result] =
          ir::compute(now.opcode, now.type, now.from, word(now.a), word(now.b), word(now.c));
      break;
    case Kind::Load:
      current_[now.result] = now.index == ir::shared_memory
                                 ? load_at_once(now.type, address_of(now))
                                 : ir::load(now.type, address_of(now));
      break;
    case Kind::LoadVTable: current_[now.result] = ir::load(now.type, address_of(now)); break;
    case Kind::Store: ir::store(now.type, address_of(now), word(now.b)); break;
    case Kind::Goto:
      for_each_move(image_, now, [&](Operand to, Operand from) { current_[to] = word(from); });
      next = first + now.target;
      return true;
    case Kind::Branch: next = first + (word(now.a) != 0 ? now.target : now.otherwise); return true;
    case Kind::Switch: next = first + case_for(now); return true;
    case Kind::Late:
    case Kind::StackOrHeap:
    case Kind::Promote: current_[now.result] = word(now.a); break;
    case Kind::IsConstant:
    case Kind::WeAreJitted: current_[now.result] = 0; break;
    case Kind::AssertConstant:
    case Kind::Assume:
    case Kind::Nested:
    case Kind::Freeze:
    case Kind::FreezeBytes: break;
    default: return false;
  }
  ++next;
  return true;
}

/// Does one of the other instructions. The frame must stand behind it already.
[[gnu::always_inline]] inline std::optional<Stop> Machine::execute(const Instruction& instruction) {
  const auto set_result = [&](Word result) { current_[instruction.result] = result; };
  switch (instruction.kind) {
    case Kind::LoadVolatile:
      set_result(load_at_once(instruction.type, address_of(instruction)));
      break;
    case Kind::StoreVolatile:
      store_at_once(instruction.type, address_of(instruction), word(instruction.b));
      break;
    case Kind::Fence: fence(); break;
    case Kind::Local: set_result(ir::word_of(find_local(instruction) + 1)); break;
    case Kind::Call:
      if (instruction.is_tail_call && frames_.size() == 1) {
        return stop_for_tail_call(instruction);
      }
      call(instruction);
      break;
    case Kind::Return: return return_from_frame(instruction);
    case Kind::Throw: return leave_frame(nullptr, ir::pointer_at<void>(word(instruction.a)));
    case Kind::Unreachable: report_unreachable(image_, instruction);
    case Kind::MergePoint:
      if (frames_.size() == 1) {
        return stop_at(instruction);
      }
      call_portal(instruction);
      break;
    case Kind::CanEnterJit: frame().took_back_edge = true; break;
    case Kind::GuestCall: frame().made_guest_call = true; break;
    case Kind::GuestReturn:
      frame().guest_returns += std::exchange(frame().made_guest_call, false) ? 0 : 1;
      break;
    case Kind::GuestStack: stack_owner_ = word(instruction.a); break;
    case Kind::Thaw:
      surroundings_.context.thaw(&surroundings_.context, word(instruction.a), instruction.source);
      break;
    default: assert(false && "it stays within the frame");
  }
  return std::nullopt;
}

void Machine::step() {
  Frame& top = frame();
  if (top.next->kind == Kind::Call) {
    call(*top.next++);  // Even a tail call: the recorder has chosen to wait for it.
  } else if (!execute_within_frame(top.next, &image_.instructions[top.function->code.first])) {
    execute(*top.next++);
  }
}

Stop Machine::run() {
  while (true) {
    const Instruction* const first = &image_.instructions[frame().function->code.first];
    const Instruction* next = frame().next;
    std::uint64_t steps = 1;
    while (execute_within_frame(next, first)) {
      ++steps;
    }
    surroundings_.steps += steps;
    frame().next = next;
    if (const std::size_t bytes = missing_local_bytes()) {
      supply_local(alloca(bytes));
    }
    if (const std::optional<Stop> stop = execute(*frame().next++)) {
      return *stop;
    }
  }
}

}  // namespace weft::blackhole
