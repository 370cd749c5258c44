#pragma once

#include <weft/jit.h>

static const weft_driver driver = {"test", NULL, NULL, NULL};
