#include "elsewhere.hpp"

namespace tests {

std::int64_t triple(std::int64_t number) { return 3 * number; }

std::int64_t triangle(std::int64_t size) { return size <= 0 ? 0 : size + triangle(size - 1); }

void bump_int(int& counter) { ++counter; }

void bump_double(double& counter) { counter += 1; }

void throw_if(bool condition, std::int64_t value) {
  if (condition) {
    throw std::int64_t{value};
  }
}

}  // namespace tests
