// A packed word is its length in bytes, and then those bytes. A value is its type, with the top bit
// set for a constant, and then a word.
#include "code/recovery.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ir/evaluator.hpp"

namespace weft::code {
namespace {

using ir::Operation;
using ir::Value;
using ir::Word;

constexpr std::uint8_t constant_bit = 0x80;
constexpr std::size_t most_bytes_of_value = 2 + sizeof(Word);
constexpr std::size_t words_of_operation = 7;

/// The fields of an operation that share its first word.
struct Head {
  ir::Opcode opcode;
  ir::Type type;
  ir::Flags flags;
  std::uint32_t arguments;
};

using OriginWords = std::array<Word, 2>;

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
  put(std::bit_cast<Word>(Head{operation.opcode, operation.type(), operation.flags,
                               static_cast<std::uint32_t>(operation.arguments.size())}));
  put(operation.alias | (Word{operation.size} << 32));
  put(static_cast<Word>(operation.offset));
  put(operation.address);
  put(ir::word_of(operation.primitive));
  for (const Word each : std::bit_cast<OriginWords>(operation.origin)) {
    put(each);
  }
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
      operations_left_(word()),
      values_left_(word()),
      next_variable_(word()),
      input_types_(reinterpret_cast<const ir::Type*>(next_), next_variable_) {
  next_ += input_types_.size();
}

Word Recovery::Reader::word() {
  const unsigned length = *next_;
  Word word = 0;
  std::memcpy(&word, next_ + 1, sizeof word);
  next_ += 1 + length;
  return length == sizeof word ? word : word & ((Word{1} << (8 * length)) - 1);
}

Value Recovery::Reader::value() {
  const std::uint8_t tag = *next_++;
  const auto type = static_cast<ir::Type>(tag & ~constant_bit);
  return (tag & constant_bit) != 0 ? Value::constant(type, word()) : Value::variable(type, word());
}

const Operation* Recovery::Reader::next_operation() {
  if (operations_left_ == 0) {
    return nullptr;
  }
  --operations_left_;
  const auto head = std::bit_cast<Head>(word());
  const Word alias_and_size = word();
  operation_.opcode = head.opcode;
  operation_.result =
      head.type != ir::Type::Void ? Value::variable(head.type, next_variable_++) : Value();
  operation_.flags = head.flags;
  operation_.alias = static_cast<ir::AliasId>(alias_and_size);
  operation_.size = alias_and_size >> 32;
  operation_.offset = static_cast<std::int64_t>(word());
  operation_.address = word();
  operation_.primitive = ir::pointer_at<const ir::Primitive>(word());
  operation_.origin = std::bit_cast<ir::Origin>(OriginWords{word(), word()});
  operation_.arguments.resize(head.arguments, boost::container::default_init);
  for (Value& argument : operation_.arguments) {
    argument = value();
  }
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

// ---- Detours -----------------------------------------------------------------------------------

void Detour::run(Word* slots, std::byte* locals) const {
  Recovery::Reader reader(recovery);
  while (const Operation* deferred = reader.next_operation()) {
    ir::execute(*deferred, slots, locals);
  }
  boost::container::small_vector<Word, 32> words;
  while (reader.values_left() != 0) {
    words.push_back(ir::word_in(slots, reader.next_value()));
  }
  std::ranges::copy(words, slots);
}

void Detours::add_to(ir::Trace& trace) {
  Recovery::Packer packer(memory);
  for (ir::Block& block : trace.blocks) {
    for (Operation& guard : block.operations) {
      if (!guard.snapshot || guard.snapshot->deferred.empty() || guard.failure_rate != 0) {
        continue;
      }
      if (const std::optional<Recovery> recovery = packer.pack(*guard.snapshot)) {
        Detour& detour = all.emplace_back();
        detour.recovery = *recovery;
        detour.target = ir::pointer_at<ir::Link>(guard.address);
        guard.address = ir::word_of<ir::Link>(&detour);
        guard.snapshot = ir::Snapshot::of(packer.inputs());
      }
    }
  }
}

}  // namespace weft::code
