// A guest value in one word: the address of an object, an immediate, or null.
//
// Objects move, but only inside a function that is marked WEFT_MAY_COLLECT. C++ code may keep a Ref
// anywhere between two such calls. What must outlive one belongs in a Frame or a Root.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

/// Marks a function that may move objects, or change what they are.
#define WEFT_MAY_COLLECT

/// Marks a function that finds objects without being given a reference to them.
#define WEFT_WALKS_HEAP

namespace weft {

class Ref {
 public:
  static constexpr unsigned tag_bits = 3;
  static constexpr std::uint64_t tag_mask = (1U << tag_bits) - 1;

  /// Null: all bits zero. Collectors ignore it.
  constexpr Ref() noexcept = default;

  [[nodiscard]] static Ref from_bits(std::uint64_t bits) noexcept {
    Ref ref;
    ref.address_ = reinterpret_cast<std::byte*>(bits);
    return ref;
  }

  [[nodiscard]] std::uint64_t bits() const noexcept {
    return reinterpret_cast<std::uint64_t>(address_);
  }

  /// Zero for an object and for null. The other tags mark immediates.
  [[nodiscard]] unsigned tag() const noexcept { return bits() & tag_mask; }
  [[nodiscard]] bool is_null() const noexcept { return address_ == nullptr; }
  [[nodiscard]] bool is_object() const noexcept { return tag() == 0 && !is_null(); }

  /// Reads an object's memory, `offset` bytes from its header.
  template <class T>
  [[nodiscard]] T load(std::ptrdiff_t offset) const noexcept {
    T value;
    std::memcpy(&value, address_ + offset, sizeof(T));
    return value;
  }

  /// Writes an object's memory, with no write barrier.
  template <class T>
  void store(std::ptrdiff_t offset, T value) const noexcept {
    std::memcpy(address_ + offset, &value, sizeof(T));
  }

  /// Compares bits. A forwarder differs from its target: follow both sides first.
  friend bool operator==(Ref, Ref) = default;

 private:
  std::byte* address_ = nullptr;
};

}  // namespace weft
