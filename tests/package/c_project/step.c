#include "vm.h"

long next(long sum) { return sum + 3; }
