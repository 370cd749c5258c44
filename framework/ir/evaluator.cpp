#include "ir/evaluator.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <span>
#include <unordered_map>

#include "ir/semantics.hpp"

namespace weft::ir {
namespace {

class Evaluator {
 public:
  Evaluator(const Trace& trace, Context& context, Room& room, const bool& invalidated)
      : trace_(trace),
        context_(context),
        room_(room),
        invalidated_(invalidated),
        variables_(trace.variable_count) {}

  Outcome run(BlockId entry) {
    assert(entry < trace_.entry_count);
    enter(entry);
    while (true) {
      if (const std::optional<Outcome> outcome = step(*next_++)) {
        return *outcome;
      }
    }
  }

 private:
  struct Returned {
    std::array<Word, most_results> results{};
    void* exception = nullptr;
  };

  [[nodiscard]] Word word(Value value) const { return word_in(variables_.data(), value); }

  template <class Values>
  void pass(const Values& values) {
    assert(values.size() <= Context::slot_count);
    std::ranges::transform(values, context_.slots.begin(), [&](Value each) { return word(each); });
  }

  void enter(BlockId id) {
    const Block& block = trace_.blocks[id];
    for (std::size_t index = 0; index < block.parameters.size(); ++index) {
      variables_[block.parameters[index].id()] = context_.slots[index];
    }
    next_ = block.operations.data();
  }

  Outcome take_exit(const Operation& guard) {
    for (const Operation& deferred : guard.snapshot->deferred) {
      execute(deferred, variables_.data(), room_.locals());
    }
    pass(guard.snapshot->values);
    return follow(context_, *pointer_at<Link>(guard.address), room_);
  }

  Returned call(const Operation& operation) {
    std::vector<Word> values;
    for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
      values.push_back(word(operation.arguments[index]));
    }
    values.resize(values.size() + most_results);
    Returned returned;
    const auto thunk = reinterpret_cast<Thunk>(operation.address);
    returned.exception = thunk(word(operation.left()), values.data());
    context_.epoch += may_run_unseen_code(operation) ? 1 : 0;
    assert(operation.size <= most_results);
    std::copy_n(values.begin(), operation.size, returned.results.begin());
    return returned;
  }

  Returned call_portal(const Operation& operation) {
    const bool is_computed = operation.address == 0;
    const Word link = is_computed ? word(operation.left()) : operation.address;
    pass(std::span(operation.arguments.data(), operation.arguments.size())
             .subspan(is_computed ? 1 : 0));
    const Outcome outcome = follow(context_, *pointer_at<Link>(link), room_.segment->empty_room);
    const Completion completion =
        outcome.link == nullptr ? Completion{nullptr, outcome.result}
                                : context_.complete_call(&context_, room_.segment, outcome.link);
    context_.slots[0] = completion.result;
    Returned returned{.exception = completion.exception};
    std::copy_n(context_.slots.begin(), operation.size, returned.results.begin());
    return returned;
  }

  void define(const Operation& operation, Word bits) {
    variables_[operation.result.id()] = bits & all_ones(operation.type());
  }

  std::optional<Outcome> step(const Operation& operation) {
    switch (operation.opcode) {
      case Opcode::Call:
      case Opcode::CallPortal: {
        Returned& returned = calls_[operation.result.id()];
        returned = operation.opcode == Opcode::Call ? call(operation) : call_portal(operation);
        define(operation, returned.results[0]);
        break;
      }
      case Opcode::Result:
        define(operation, calls_[operation.left().id()].results.at(operation.offset));
        break;
      case Opcode::Thrown:
        define(operation, word_of(calls_[operation.left().id()].exception));
        break;
      case Opcode::Thaw: context_.thaw(&context_, word(operation.left()), 0); break;
      case Opcode::CheckClasses:
        if (auto* check = pointer_at<ClassCheck>(operation.address);
            check->epoch != context_.epoch) {
          context_.check_classes(&context_, check);
        }
        break;
      case Opcode::Fence: context_.synchronize(); break;
      case Opcode::Assume:
      case Opcode::Nested: break;
      case Opcode::Guard:
        if (word(operation.left()) != word(operation.right())) {
          return take_exit(operation);
        }
        break;
      case Opcode::GuardValid:
        if (invalidated_) {
          return take_exit(operation);
        }
        break;
      case Opcode::Branch:
        if (word(operation.left()) != word(operation.right())) {
          enter(operation.target);
        }
        break;
      case Opcode::Jump:
        pass(operation.arguments);
        enter(operation.target);
        break;
      case Opcode::Leave:
        pass(operation.arguments);
        return follow(context_, *pointer_at<Link>(operation.address), room_);
      case Opcode::Dispatch:
        pass(std::span(operation.arguments.data() + 1, operation.arguments.size() - 1));
        return follow(context_, *pointer_at<Link>(word(operation.left())), room_);
      case Opcode::Finish:
        pass(operation.arguments);
        return Outcome{nullptr, operation.arguments.empty() ? 0 : context_.slots[0]};
      default: execute(operation, variables_.data(), room_.locals());
    }
    return std::nullopt;
  }

  const Trace& trace_;
  Context& context_;
  Room& room_;
  const bool& invalidated_;
  std::vector<Word> variables_;
  std::unordered_map<std::uint32_t, Returned> calls_;
  const Operation* next_ = nullptr;
};

}  // namespace

Outcome evaluate(const Trace& trace, BlockId entry, Context& context, Room& room,
                 const bool& invalidated) {
  return Evaluator(trace, context, room, invalidated).run(entry);
}

std::optional<Value> fold_constants(const Operation& operation) {
  if (!is_pure(operation.opcode)) {
    return std::nullopt;
  }
  std::array<Word, 3> words{};
  for (std::size_t index = 0; index < operation.arguments.size(); ++index) {
    if (!operation.arguments[index].is_constant()) {
      return std::nullopt;
    }
    words.at(index) = operation.arguments[index].bits();
  }
  // A bitcast is not folded here: the address of an object is no constant, nor can one be made from
  // a number.
  const bool has_reference = operation.type() == Type::Ref || operation.left().type() == Type::Ref;
  if (operation.opcode == Opcode::Bitcast && has_reference && is_address(words[0])) {
    return std::nullopt;
  }
  if (traps(operation.opcode, operation.type(), words[0], words[1])) {
    return std::nullopt;
  }
  return Value::constant(operation.type(),
                         compute(operation.opcode, operation.type(), operation.left().type(),
                                 words[0], words[1], words[2]));
}

void execute(const Operation& operation, Word* variables, std::byte* locals) {
  const auto argument = [&](std::size_t index) {
    return index < operation.arguments.size() ? word_in(variables, operation.arguments[index]) : 0;
  };
  const Word address = argument(0) + operation.offset;
  switch (operation.opcode) {
    case Opcode::Store: store(operation.right().type(), address, argument(1)); break;
    case Opcode::Fill:
      for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
        store(Type::I64, address + ((index - 1) * sizeof(Word)), argument(index));
      }
      break;
    case Opcode::Load: variables[operation.result.id()] = load(operation.type(), address); break;
    case Opcode::Local: variables[operation.result.id()] = word_of(locals) + address; break;
    case Opcode::Call: {
      boost::container::small_vector<Word, 2 * most_results> values(operation.arguments.size() +
                                                                    most_results);
      for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
        values[index - 1] = argument(index);
      }
      reinterpret_cast<Thunk>(operation.address)(argument(0), values.data());
      variables[operation.result.id()] = values[0] & all_ones(operation.type());
      break;
    }
    default:
      variables[operation.result.id()] =
          compute(operation.opcode, operation.type(), operation.left().type(), argument(0),
                  argument(1), argument(2));
  }
}

}  // namespace weft::ir
