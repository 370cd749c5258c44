/* Debug information leaves out the types of extern variables. So the only struct that it describes
 * here is not the one that is copied, but has its shape. */
#include "c_programs.h"

struct lookalike {
  int64_t a, b, c, d, e;
} lookalike;

void copy_span(void) { *span_to = *span_from; }
