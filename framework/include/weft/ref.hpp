// A guest value in one word: the address of an object, an immediate, or null.
//
// Objects move, but only inside a function that is marked WEFT_MAY_COLLECT. C++ code may keep a Ref
// anywhere between two such calls. What must outlive one belongs in a Frame or a Root, and the
// translator reports a variable that does not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/detail/markers.hpp"

/// Marks a function that may move objects, change what they are, or find them without being given
/// a reference. The translator infers it for the callers that it sees.
#define WEFT_MAY_COLLECT WEFT_DETAIL_ANNOTATE("weft.may_collect")

// ---- Box pairs ---------------------------------------------------------------------------------
// A trace keeps a boxed or tagged number as the number itself, and boxes it only where it escapes.
// These functions are noexcept, take one scalar, and have no loop. A box has no identity.

/// Makes a Ref of a number: an immediate, or a new object. `pair` is a string literal.
#define WEFT_BOX(pair) WEFT_DETAIL_ANNOTATE("weft.box:" pair)

/// The inverse of the WEFT_BOX with the same `pair`.
#define WEFT_UNBOX(pair) WEFT_DETAIL_PRIMITIVE("weft.unbox:" pair)

/// Tells kinds of Ref apart. Its result is the same for all the boxes of one pair; and unless that
/// is zero or false, it gives it for no other Ref. Only a call that may collect changes a result.
#define WEFT_BOX_TEST WEFT_DETAIL_PRIMITIVE("weft.box_test")

/// Marks a function `Ref () noexcept` that returns an immediate such as `nil`, which is the only
/// one of its kind: a test gives no other Ref the same result, unless that is zero or false. A
/// trace then compares with it instead of testing.
#define WEFT_SINGLETON WEFT_DETAIL_PRIMITIVE("weft.singleton")

namespace weft {

class Ref;

namespace detail {
/// A plain copy may become one of an integer, which a trace would fold to an address that moves.
inline Ref read_as_reference(const Ref& slot) noexcept;
}  // namespace detail

/// The parts of an object. A write to one is known not to change another, so a word of an object
/// must always be reached in the same way.
enum class Area : std::uint8_t {
  Slot = detail::space::slot,        ///< A named reference, mostly at a constant offset.
  Element = detail::space::element,  ///< A reference of the indexed part.
  Raw = detail::space::raw,          ///< Anything but references.
  Shape = detail::space::shape,      ///< Class, size, and whatever else only a collection changes.
};

class Ref {
 public:
  static constexpr unsigned tag_bits = 3;
  static constexpr std::uint64_t tag_mask = (1U << tag_bits) - 1;

  /// Null: all bits zero. Collectors ignore it.
  constexpr Ref() noexcept = default;

  [[nodiscard]] static Ref from_bits(std::uint64_t bits) noexcept {
    return Ref(reinterpret_cast<Pointer>(bits));
  }

  [[nodiscard]] std::uint64_t bits() const noexcept {
    return reinterpret_cast<std::uint64_t>(address_);
  }

  /// Zero for an object and for null. The other tags mark immediates.
  [[nodiscard]] unsigned tag() const noexcept { return bits() & tag_mask; }
  [[nodiscard]] bool is_null() const noexcept { return address_ == nullptr; }
  [[nodiscard]] bool is_object() const noexcept { return tag() == 0 && !is_null(); }

  /// Reads a number or a Ref from an object, `offset` bytes from its header.
  template <class T, Area Where = Area::Raw>
  [[nodiscard]] T load(std::ptrdiff_t offset) const noexcept {
    return read<T, static_cast<int>(Where)>(address_, offset);
  }

  /// Writes to an object, with no write barrier.
  template <class T, Area Where = Area::Raw>
  void store(std::ptrdiff_t offset, T value) const noexcept {
    write<T, static_cast<int>(Where)>(address_, offset, value);
  }

  /// Compares bits. A forwarder differs from its target: follow both sides first.
  friend bool operator==(Ref, Ref) = default;

 private:
  friend class FrameView;
  friend Ref detail::read_as_reference(const Ref& slot) noexcept;

  using Pointer = detail::In<detail::space::reference, std::byte>*;

  explicit Ref(Pointer address) noexcept : address_(address) {}

  template <class T, int Space, class Base>
  static T read(Base* base, std::ptrdiff_t offset) noexcept {
    if constexpr (std::is_same_v<T, Ref>) {
      return Ref(*detail::at<Space, Pointer>(base, offset));
    } else {
      return detail::load_any<Space, T>(base, offset);
    }
  }

  template <class T, int Space, class Base>
  static void write(Base* base, std::ptrdiff_t offset, T value) noexcept {
    if constexpr (std::is_same_v<T, Ref>) {
      *detail::at<Space, Pointer>(base, offset) = value.address_;
    } else {
      detail::store_any<Space, T>(base, offset, value);
    }
  }

  Pointer address_ = nullptr;
};

inline Ref detail::read_as_reference(const Ref& slot) noexcept { return Ref(slot.address_); }

}  // namespace weft
