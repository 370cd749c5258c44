#include <fmt/format.h>

#include <charconv>

#include "ir/primitive.hpp"
#include "ir/semantics.hpp"
#include "ir/text.hpp"

namespace weft::ir {
namespace {

/// Appends to one buffer, since a log prints every trace while the guest waits.
class Printer {
 public:
  std::string_view heading(const Block& block, BlockId id, bool is_entry) {
    text_.clear();
    put(is_entry ? "entry b" : "b", id, "(");
    put_each(block.parameters, ", ", [&](Value parameter) { define(parameter); });
    put("):");
    return {text_.data(), text_.size()};
  }

  std::string_view line(const Operation& operation) {
    text_.clear();
    put_operation(operation);
    return {text_.data(), text_.size()};
  }

 private:
  template <class... Parts>
  void put(const Parts&... parts) {
    const auto put_one = [&]<class Part>(const Part& part) {
      if constexpr (std::is_integral_v<Part>) {
        const fmt::format_int digits(part);
        text_.append(digits.data(), digits.data() + digits.size());
      } else {
        text_.append(std::string_view(part));
      }
    };
    (put_one(parts), ...);
  }

  template <class Range, class Put>
  void put_each(const Range& range, std::string_view separator, const Put& put_one) {
    for (const auto& each : range) {
      put(&each != range.data() ? separator : "");
      put_one(each);
    }
  }

  void put_hexadecimal(Word bits) {
    std::array<char, 16> digits{};
    put("0x",
        std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr));
  }

  void put_type(Type type) {
    if (type == Type::Ref) {
      put(":ref");
    } else {
      put(is_float(type) ? ":f" : ":i", bit_width(type));
    }
  }

  void put_constant(Value value) {
    const Type type = value.type();
    constexpr std::int64_t smallest_address = std::int64_t{1} << 32;
    if (type == Type::I1) {
      put(value.is(1) ? "true" : "false");
      return;
    }
    if (is_float(type) && std::isfinite(to_double(value.bits(), type))) {
      put(fmt::format("{}", to_double(value.bits(), type)));
    } else if (is_float(type) || value.signed_bits() >= smallest_address) {
      put_hexadecimal(value.bits());
    } else {
      put(value.signed_bits());
    }
    if (type != Type::I64) {
      put_type(type);
    }
  }

  void define(Value variable) {
    numbers_.bind(variable, Value::variable(variable.type(), next_number_));
    put("v", next_number_++);
    put_type(variable.type());
  }

  template <class Values>
  void put_values(const Values& values) {
    put_each(values, ", ", [&](Value value) {
      if (value.is_constant()) {
        put_constant(value);
      } else if (const Value number = numbers_(value); number.is_variable()) {
        put("v", number.id());
      } else {
        put("v?");
      }
    });
  }

  void put_alias(AliasId alias) {
    for (unsigned number = 0; number < area_names.size(); ++number) {
      if (alias == area(number)) {
        put(" alias=", area_names.at(number));
        return;
      }
    }
    put(" alias=", alias);
  }

  void put_fields(const Operation& operation) {
    if (operation.offset != 0) {
      put(" offset=", operation.offset);
    }
    if (operation.size != 0) {
      put(" size=", operation.size);
    }
    if (operation.alias != any_memory) {
      put_alias(operation.alias);
    }
    if (operation.address != 0) {
      put(" address=");
      put_hexadecimal(operation.address);
    }
    if (operation.failure_rate != 0) {
      put(fmt::format(" rate={}", operation.failure_rate));
    }
    if (operation.opcode == Opcode::Jump || operation.opcode == Opcode::Branch) {
      put(" target=", operation.target);
    }
    if (operation.primitive != nullptr) {
      put(" primitive=", operation.primitive->name);
    }
    for (std::size_t flag = 0; flag < flag_names.size(); ++flag) {
      if (operation.flags.has(static_cast<Flag>(flag))) {
        put(" ", flag_names[flag]);
      }
    }
  }

  void put_snapshot(const Snapshot& snapshot) {
    // The values come first, but may be ones that the deferred operations define.
    std::uint32_t number = next_number_;
    for (const Operation& each : snapshot.deferred) {
      if (each.result.is_variable()) {
        numbers_.bind(each.result, Value::variable(each.type(), number++));
      }
    }
    put(" [");
    put_values(snapshot.values);
    put("]");
    if (!snapshot.deferred.empty()) {
      put(" {");
      put_each(snapshot.deferred, "; ", [&](const Operation& each) { put_operation(each); });
      put("}");
    }
  }

  void put_operation(const Operation& operation) {
    if (operation.result.is_variable()) {
      define(operation.result);
      put(" = ");
    }
    put(info(operation.opcode).name, operation.arguments.empty() ? "" : " ");
    put_values(operation.arguments);
    put_fields(operation);
    if (operation.snapshot) {
      put_snapshot(*operation.snapshot);
    }
  }

  fmt::memory_buffer text_;
  Renaming numbers_;
  std::uint32_t next_number_ = 0;
};

}  // namespace

std::string to_text(Type type) {
  return type == Type::Ref ? "ref"
                           : fmt::format("{}{}", is_float(type) ? 'f' : 'i', bit_width(type));
}

void for_each_line(const Trace& trace,
                   const std::function<void(std::string_view line, const Operation*)>& visit) {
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
  for_each_line(trace, [&](std::string_view line, const Operation* operation) {
    text += fmt::format("{}{}\n", operation != nullptr ? "  " : "", line);
  });
  return text;
}

}  // namespace weft::ir
