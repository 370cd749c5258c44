#include "driver.h"

WEFT_CONDITIONAL void poll(int is_due) {}  // error: has the wrong type for WEFT_CONDITIONAL
