// Work that a guard leaves to the run time. Code hands over only the variables that it needs, each
// once. Constants, and all that the trace did without, are kept here and cost the code nothing.
//
// Nearly all of a trace's memory is its recoveries, and few are ever read. So they are packed.
#pragma once

#include <optional>

#include "ir/trace.hpp"

namespace weft::code {

/// A guard's snapshot. Its *inputs* are the variables 0, 1, 2..., and the results of its deferred
/// operations have the numbers after those.
class Recovery {
 public:
  class Packer;
  class Reader;

  /// Adds the inputs to `trace` as the parameters of its first block. It must have no variable yet.
  ir::Snapshot unpack(ir::Trace& trace) const;

 private:
  const std::uint8_t* bytes_ = nullptr;
};

class Recovery::Packer {
 public:
  /// The recoveries last as long as `memory`.
  explicit Packer(std::pmr::memory_resource& memory) : memory_(memory) {}

  /// Returns nothing if the slots cannot hold all the variables.
  std::optional<Recovery> pack(const ir::Snapshot& snapshot);
  /// The variables of that snapshot which the guard must hand over.
  [[nodiscard]] std::span<const ir::Value> inputs() const { return inputs_; }

 private:
  std::uint32_t& number_of(ir::Value variable);
  std::size_t find_inputs(const ir::Snapshot& snapshot);
  void put(ir::Word word);
  void put(ir::Value value);
  void put(const ir::Operation& operation);

  std::pmr::memory_resource& memory_;
  std::vector<ir::Value> inputs_;
  std::vector<std::uint32_t> numbers_;  // By variable: one more than its number, or zero.
  std::vector<std::uint8_t> buffer_;
  std::uint8_t* next_ = nullptr;
};

/// Reads the deferred operations, and then the values.
class Recovery::Reader {
 public:
  explicit Reader(Recovery recovery);

  [[nodiscard]] std::span<const ir::Type> input_types() const { return input_types_; }
  /// Returns null after the last. The operation lasts until the next call.
  const ir::Operation* next_operation();
  [[nodiscard]] std::size_t values_left() const { return values_left_; }
  ir::Value next_value();

 private:
  const std::uint8_t* next_;
  std::size_t operations_left_;
  std::size_t values_left_;
  std::uint32_t next_variable_;
  std::span<const ir::Type> input_types_;
  ir::Operation operation_;
};

}  // namespace weft::code
