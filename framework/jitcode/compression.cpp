#include "jitcode/compression.hpp"

#include <bit>
#include <cstddef>

namespace weft::jitcode {
namespace {

using InstructionWords = std::array<std::uint32_t, sizeof(Instruction) / sizeof(std::uint32_t)>;

/// What the instructions so far let both sides guess of the next.
class Models {
 public:
  Models() { models_.fill(std::bit_cast<InstructionWords>(Instruction{})); }

  /// Hashes the first word, which holds the kind, the opcode and the types.
  static std::uint8_t number_for(const InstructionWords& words) {
    constexpr std::uint32_t golden_ratio = 0x9e3779b9;
    return (words[0] * golden_ratio) >> (32 - number_bits);
  }

  /// The caller changes it into the next instruction.
  InstructionWords& take(std::uint8_t number) {
    constexpr std::size_t source = offsetof(Instruction, source) / sizeof(std::uint32_t);
    models_[number][source] = models_[last_][source];
    last_ = number;
    return models_[number];
  }

 private:
  static constexpr unsigned number_bits = 6;

  std::array<InstructionWords, 1 << number_bits> models_{};
  std::uint8_t last_ = 0;
};

constexpr std::uint8_t has_more = 0x80;

void write_number(std::uint32_t number, std::vector<std::uint8_t>& bytes) {
  for (; number >= has_more; number >>= 7) {
    bytes.push_back(static_cast<std::uint8_t>(number | has_more));
  }
  bytes.push_back(static_cast<std::uint8_t>(number));
}

std::uint32_t read_number(const std::uint8_t*& next) {
  std::uint32_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint32_t byte = *next++;
    number |= (byte % has_more) << shift;
    if (byte < has_more) {
      return number;
    }
  }
}

// These move the sign to the lowest bit and back, so that a small negative number is short too.
std::uint32_t to_zigzag(std::uint32_t number) { return (number << 1) ^ -(number >> 31); }
std::uint32_t from_zigzag(std::uint32_t number) { return (number >> 1) ^ -(number & 1); }

}  // namespace

void compress(std::span<const Instruction> code, std::vector<std::uint8_t>& bytes) {
  Models models;
  for (const Instruction& instruction : code) {
    const auto words = std::bit_cast<InstructionWords>(instruction);
    const std::uint8_t number = Models::number_for(words);
    InstructionWords& model = models.take(number);
    std::uint32_t mask = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
      mask |= words[index] != model[index] ? 1U << index : 0;
    }
    bytes.push_back(number);
    write_number(mask, bytes);
    for (; mask != 0; mask &= mask - 1) {
      const int index = std::countr_zero(mask);
      write_number(to_zigzag(words[index] - model[index]), bytes);
    }
    model = words;
  }
}

void expand(const std::uint8_t* bytes, std::span<Instruction> code) {
  Models models;
  for (Instruction& instruction : code) {
    InstructionWords& model = models.take(*bytes++);
    for (std::uint32_t mask = read_number(bytes); mask != 0; mask &= mask - 1) {
      model[std::countr_zero(mask)] += from_zigzag(read_number(bytes));
    }
    instruction = std::bit_cast<Instruction>(model);
  }
}

void Image::expand_code(const Function& function, Expansion& expansion) const {
  // The runtimes of several threads may share an image.
  std::call_once(expansion.once, [&] {
    expand(compressed_code.entries + function.compressed_code,
           {instructions + function.code.first, function.code.count});
    expansion.is_done.store(true, std::memory_order_release);
  });
}

}  // namespace weft::jitcode
