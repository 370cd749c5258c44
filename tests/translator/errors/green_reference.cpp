#include <weft/heap.hpp>

#include "driver.hpp"

struct Moving {
  BOOST_HANA_DEFINE_STRUCT(Moving, (weft::Ref, method));
};

constexpr weft::Driver<Moving> moving_driver{"moving"};

void run(weft::Ref method) {
  moving_driver.jit_merge_point({method});  // error: a green is a weft::Ref
}
