// A packed word is its length in bytes, and then those bytes. A value is its type, with the top bit
// set for a constant, and then a word. An operation is its head, those of its other fields that are
// not zero, and its operands.
#include "code/recovery.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "ir/abi.hpp"

namespace weft::code {
namespace {

using ir::Operation;
using ir::Value;
using ir::Word;

constexpr std::uint8_t constant_bit = 0x80;
constexpr std::size_t most_bytes_of_value = 2 + sizeof(Word);

struct Head {
  ir::Opcode opcode;
  ir::Type type;
  ir::Flags flags;
  std::uint32_t arguments : 24;
  std::uint32_t present : 8;  ///< A bit for each of the `Fields` that follows.
};

struct Fields {
  std::uint32_t alias;
  std::uint32_t size;
  std::int64_t offset;
  Word address;
  const ir::Primitive* primitive;
  ir::Origin origin;
};

using FieldWords = std::array<Word, sizeof(Fields) / sizeof(Word)>;
constexpr std::size_t words_of_operation = 1 + FieldWords().size();

// The reader passes its position by reference to a local, which stays in a register.
[[gnu::always_inline]] inline Word read_word(const std::uint8_t*& next) {
  static constexpr auto masks = [] {
    std::array<Word, sizeof(Word) + 1> all{};
    for (std::size_t length = 1; length < all.size(); ++length) {
      all.at(length) = (all.at(length - 1) << 8) | 0xff;
    }
    return all;
  }();
  const unsigned length = *next;
  Word word = 0;
  std::memcpy(&word, next + 1, sizeof word);
  next += 1 + length;
  return word & masks[length];
}

[[gnu::always_inline]] inline Value read_value(const std::uint8_t*& next) {
  const std::uint8_t tag = *next++;
  return Value::of_parts(read_word(next), static_cast<ir::Type>(tag & ~constant_bit),
                         (tag & constant_bit) != 0);
}

}  // namespace

// ---- Packing -----------------------------------------------------------------------------------

inline std::uint32_t& Recovery::Packer::number_of(Value variable) {
  if (variable.id() >= numbers_.size()) [[unlikely]] {
    numbers_.resize((2 * variable.id()) + 256);
  }
  return numbers_[variable.id()];
}

/// Returns how many values the snapshot has in all.
std::size_t Recovery::Packer::find_inputs(const ir::Snapshot& snapshot) {
  inputs_.clear();
  const auto note = [&](Value value) __attribute__((always_inline)) {
    if (value.is_variable() && std::exchange(number_of(value), 1) == 0) {
      inputs_.push_back(value);
    }
  };
  std::size_t count = snapshot.values.size();
  for (const Operation& each : snapshot.deferred) {
    for (const Value argument : each.arguments) {
      note(argument);
    }
    count += each.arguments.size();
    if (each.result.is_variable()) {
      number_of(each.result) = 1;
    }
  }
  for (const Value value : snapshot.values) {
    note(value);
  }
  // Oldest first. Then neighbouring guards begin alike, and tier 2 writes that part once for all.
  std::ranges::sort(inputs_, {}, &Value::id);
  return count;
}

inline void Recovery::Packer::put(Word word) {
  const unsigned length = (std::bit_width(word) + 7) / 8;
  std::uint8_t* const start = next_;
  *start = length;
  std::memcpy(start + 1, &word, sizeof word);
  next_ = start + 1 + length;
}

inline void Recovery::Packer::put(Value value) {
  *next_++ = static_cast<std::uint8_t>(value.type()) | (value.is_constant() ? constant_bit : 0);
  put(value.is_variable() ? numbers_[value.id()] - 1 : value.bits());
}

void Recovery::Packer::put(const Operation& operation) {
  Head head{operation.opcode, operation.type(), operation.flags,
            static_cast<std::uint32_t>(operation.arguments.size()), 0};
  std::uint8_t* const start = std::exchange(next_, next_ + sizeof head);
  const auto fields =
      std::bit_cast<FieldWords>(Fields{operation.alias, operation.size, operation.offset,
                                       operation.address, operation.primitive, operation.origin});
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (fields[index] != 0) {
      head.present |= 1U << index;
      put(fields[index]);
    }
  }
  std::memcpy(start, &head, sizeof head);
  for (const Value argument : operation.arguments) {
    put(argument);
  }
}

std::optional<Recovery> Recovery::Packer::pack(const ir::Snapshot& snapshot) {
  const std::size_t fields =
      find_inputs(snapshot) + inputs_.size() + (words_of_operation * snapshot.deferred.size()) + 4;
  buffer_.resize(std::max(buffer_.size(), fields * most_bytes_of_value));
  next_ = buffer_.data();
  put(Word{snapshot.deferred.size()});
  put(Word{snapshot.values.size()});
  put(Word{inputs_.size()});
  std::uint32_t variables = 0;
  for (const Value input : inputs_) {
    *next_++ = static_cast<std::uint8_t>(input.type());
    numbers_[input.id()] = ++variables;
  }
  for (const Operation& each : snapshot.deferred) {
    put(each);
    if (each.result.is_variable()) {
      numbers_[each.result.id()] = ++variables;
    }
  }
  for (const Value value : snapshot.values) {
    put(value);
  }

  for (const Value input : inputs_) {
    numbers_[input.id()] = 0;
  }
  for (const Operation& each : snapshot.deferred) {
    if (each.result.is_variable()) {
      numbers_[each.result.id()] = 0;
    }
  }
  if (variables > ir::Context::slot_count) {
    return std::nullopt;
  }
  // The reader takes a whole word at a time, also at the end.
  const std::size_t size = next_ - buffer_.data() + sizeof(Word);
  Recovery recovery;
  recovery.bytes_ =
      static_cast<std::uint8_t*>(std::memcpy(memory_.allocate(size, 1), buffer_.data(), size));
  return recovery;
}

// ---- Reading -----------------------------------------------------------------------------------

Recovery::Reader::Reader(Recovery recovery)
    : next_(recovery.bytes_),
      operations_left_(read_word(next_)),
      values_left_(read_word(next_)),
      next_variable_(read_word(next_)),
      input_types_(reinterpret_cast<const ir::Type*>(next_), next_variable_) {
  next_ += input_types_.size();
}

Value Recovery::Reader::next_value() {
  --values_left_;
  return read_value(next_);
}

const Operation* Recovery::Reader::next_operation() {
  if (operations_left_ == 0) {
    return nullptr;
  }
  --operations_left_;
  Head head{};
  std::memcpy(&head, next_, sizeof head);
  const std::uint8_t* next = next_ + sizeof head;
  FieldWords words{};
  for (std::size_t index = 0; index < words.size(); ++index) {
    words[index] = ((head.present >> index) & 1) != 0 ? read_word(next) : 0;
  }
  const auto fields = std::bit_cast<Fields>(words);
  operation_.opcode = head.opcode;
  operation_.result =
      head.type != ir::Type::Void ? Value::variable(head.type, next_variable_++) : Value();
  operation_.flags = head.flags;
  operation_.alias = fields.alias;
  operation_.size = fields.size;
  operation_.offset = fields.offset;
  operation_.address = fields.address;
  operation_.primitive = fields.primitive;
  operation_.origin = fields.origin;
  operation_.arguments.resize(head.arguments, boost::container::default_init);
  for (Value& argument : operation_.arguments) {
    argument = read_value(next);
  }
  next_ = next;
  return &operation_;
}

ir::Snapshot Recovery::unpack(ir::Trace& trace) const {
  assert(trace.variable_count == 0);
  Reader reader(*this);
  for (const ir::Type type : reader.input_types()) {
    trace.blocks[0].parameters.push_back(trace.new_variable(type));
  }
  ir::Snapshot snapshot;
  while (const Operation* operation = reader.next_operation()) {
    snapshot.deferred.push_back(*operation);
    trace.variable_count += operation->result.is_variable() ? 1 : 0;
  }
  snapshot.values.resize(reader.values_left());
  std::ranges::generate(snapshot.values, [&] { return reader.next_value(); });
  return snapshot;
}

}  // namespace weft::code
