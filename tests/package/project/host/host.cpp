#include "host.hpp"

#include <stdexcept>

long checked(long number) {
  if (number % 1000 == 999) {
    throw std::range_error("refused");
  }
  return number;
}
