#pragma once

#include <weft/jit.hpp>

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (int, pc));
};

constexpr weft::Driver<Position> driver{"test"};
