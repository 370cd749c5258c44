#include <fmt/format.h>

#include "ir/primitive.hpp"
#include "ir/semantics.hpp"
#include "ir/text.hpp"

namespace weft::ir {
namespace {

std::string constant_text(Value value) {
  const Type type = value.type();
  if (type == Type::I1) {
    return value.is(1) ? "true" : "false";
  }
  const std::string suffix = type == Type::I64 ? "" : ":" + to_text(type);
  if (is_float(type) && std::isfinite(to_double(value.bits(), type))) {
    return fmt::format("{}{}", to_double(value.bits(), type), suffix);
  }
  constexpr std::int64_t smallest_address = std::int64_t{1} << 32;
  if (is_float(type) || value.signed_bits() >= smallest_address) {
    return fmt::format("{:#x}{}", value.bits(), suffix);
  }
  return fmt::format("{}{}", value.signed_bits(), suffix);
}

std::string alias_text(AliasId alias) {
  for (unsigned number = 0; number < area_names.size(); ++number) {
    if (alias == area(number)) {
      return std::string(area_names.at(number));
    }
  }
  return std::to_string(alias);
}

class Printer {
 public:
  std::string heading(const Block& block, BlockId id, bool is_entry) {
    std::vector<std::string> parameters;
    parameters.reserve(block.parameters.size());
    for (const Value parameter : block.parameters) {
      parameters.push_back(define(parameter));
    }
    return fmt::format("{}b{}({}):", is_entry ? "entry " : "", id, fmt::join(parameters, ", "));
  }

  std::string line(const Operation& operation) {
    const std::string arguments = list(operation.arguments);
    std::string text = operation.result.is_variable() ? define(operation.result) + " = " : "";
    text += info(operation.opcode).name;
    text += arguments.empty() ? "" : " " + arguments;
    text += fields(operation);
    return operation.snapshot ? text + snapshot(*operation.snapshot) : text;
  }

 private:
  std::string define(Value variable) {
    numbers_.bind(variable, Value::variable(variable.type(), next_number_));
    return fmt::format("v{}:{}", next_number_++, to_text(variable.type()));
  }

  template <class Values>
  std::string list(const Values& values) {
    std::string text;
    for (const Value value : values) {
      text += text.empty() ? "" : ", ";
      if (value.is_constant()) {
        text += constant_text(value);
      } else {
        text += numbers_(value).is_variable() ? fmt::format("v{}", numbers_(value).id()) : "v?";
      }
    }
    return text;
  }

  static std::string fields(const Operation& operation) {
    std::string text;
    const auto field = [&](fmt::string_view format, auto value) {
      if (value != 0) {
        text += fmt::format(fmt::runtime(format), value);
      }
    };
    field(" offset={}", operation.offset);
    field(" size={}", operation.size);
    text += operation.alias != any_memory ? " alias=" + alias_text(operation.alias) : "";
    field(" address={:#x}", operation.address);
    field(" rate={}", operation.failure_rate);
    if (operation.opcode == Opcode::Jump || operation.opcode == Opcode::Branch) {
      text += fmt::format(" target={}", operation.target);
    }
    if (operation.primitive != nullptr) {
      text += " primitive=" + operation.primitive->name;
    }
    for (std::size_t flag = 0; flag < flag_names.size(); ++flag) {
      if (operation.flags.has(static_cast<Flag>(flag))) {
        text += fmt::format(" {}", flag_names[flag]);
      }
    }
    return text;
  }

  std::string snapshot(const Snapshot& snapshot) {
    std::vector<std::string> deferred;
    deferred.reserve(snapshot.deferred.size());
    for (const Operation& operation : snapshot.deferred) {
      deferred.push_back(line(operation));
    }
    const std::string values = fmt::format(" [{}]", list(snapshot.values));
    return deferred.empty() ? values : fmt::format("{} {{{}}}", values, fmt::join(deferred, "; "));
  }

  Renaming numbers_;
  std::uint32_t next_number_ = 0;
};

}  // namespace

std::string to_text(Type type) {
  return type == Type::Ref ? "ref"
                           : fmt::format("{}{}", is_float(type) ? 'f' : 'i', bit_width(type));
}

void for_each_line(const Trace& trace,
                   const std::function<void(std::string line, const Operation*)>& visit) {
  Printer printer;
  for (BlockId id = 0; id < trace.blocks.size(); ++id) {
    visit(printer.heading(trace.blocks[id], id, id < trace.entry_count), nullptr);
    for (const Operation& operation : trace.blocks[id].operations) {
      visit(printer.line(operation), &operation);
    }
  }
}

std::string to_text(const Trace& trace) {
  std::string text;
  for_each_line(trace, [&](const std::string& line, const Operation* operation) {
    text += fmt::format("{}{}\n", operation != nullptr ? "  " : "", line);
  });
  return text;
}

}  // namespace weft::ir
