// A library that is not translated. The tests call it from traces, and it does all that C++ allows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <weft/jit.hpp>

namespace unseen {

inline std::int64_t twice(std::int64_t number) { return 2 * number; }
using Builtin = std::int64_t (*)(std::int64_t);
Builtin default_builtin();

struct Shape {
  Shape() = default;
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  virtual ~Shape() = default;
  [[nodiscard]] virtual std::int64_t corners() const = 0;
};

/// The translated code defines `corners` of these classes, and so has their vtables.
struct Square : Shape {
  [[nodiscard]] std::int64_t corners() const override;
};
struct Polygon : Shape {
  [[nodiscard]] std::int64_t corners() const override;
  weft::Immutable<std::int64_t> count = 5;
};

/// Has room for one shape, so each takes the address of the one before.
struct Pool {
  Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// Makes a triangle, a polygon, a triangle, a square, and so on. It destroys only the squares.
  void replace();

  alignas(std::max_align_t) std::array<std::byte, 64> bytes{};
  Shape* shape = nullptr;
  int replacements = 0;
};

/// Its destructor runs a guest's finalizer, by when the object has become a Finalized again.
struct Finalized : Shape {
  ~Finalized() override { finalizer(*this); }
  [[nodiscard]] std::int64_t corners() const override;
  std::function<void(const Shape&)> finalizer;
};
struct Hexagon : Finalized {
  [[nodiscard]] std::int64_t corners() const override;
};
void destroy(Hexagon& hexagon);

struct Arena {
  alignas(double) std::array<char, 64> bytes;
  std::size_t used;
};

void set(weft::QuasiImmutable<std::int64_t>& field, std::int64_t value);
void assign(weft::Immutable<std::int64_t>& field, std::int64_t value);
/// Makes a new one in its place, as an arena does, with no destructor.
void overwrite(weft::Immutable<std::int64_t>& field, std::int64_t value);

}  // namespace unseen

void* operator new(std::size_t size, unseen::Arena& arena);
void operator delete(void* block, unseen::Arena& arena);
