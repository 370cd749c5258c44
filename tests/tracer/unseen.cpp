#include "unseen.hpp"

#include <memory>

namespace unseen {
namespace {

struct Triangle : Shape {
  [[nodiscard]] std::int64_t corners() const override { return 3; }
};

}  // namespace

Builtin default_builtin() { return &twice; }

Pool::Pool() : shape(new(bytes.data()) Square) {}

Pool::~Pool() { std::destroy_at(shape); }

void Pool::replace() {
  // The destructor is named, so that this library runs its own copy of it.
  switch (replacements++ % 4) {
    case 0:
      dynamic_cast<Square&>(*shape).Square::~Square();
      shape = new (bytes.data()) Triangle;
      break;
    case 1: shape = new (bytes.data()) Polygon; break;
    case 2: shape = new (bytes.data()) Triangle; break;
    default: shape = new (bytes.data()) Square;
  }
}

void destroy(Hexagon& hexagon) { hexagon.Hexagon::~Hexagon(); }

void set(weft::QuasiImmutable<std::int64_t>& field, std::int64_t value) { field.set(value); }

void assign(weft::Immutable<std::int64_t>& field, std::int64_t value) { field = value; }

void overwrite(weft::Immutable<std::int64_t>& field, std::int64_t value) {
  std::construct_at(&field, value);
}

}  // namespace unseen

void* operator new(std::size_t size, unseen::Arena& arena) {
  arena.used += size;
  return &arena.bytes.at(arena.used - size);
}

void operator delete(void* /*block*/, unseen::Arena& /*arena*/) {}
