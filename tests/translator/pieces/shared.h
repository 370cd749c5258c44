/* A program with enough code to be compiled in pieces, and with what is hard to divide. */
#include <weft/jit.h>

/* Makes a function too large for another piece to borrow. It changes nothing. */
extern volatile long ballast;
#define TEN(x) x x x x x x x x x x
#define BALLAST TEN(TEN(ballast = ballast; ballast = ballast;))
#define MUCH_BALLAST TEN(BALLAST)

#define STEP 3

static inline long doubled(long number) { return 2 * number; }

long sum_of_steps(long count);
long small(void);
long large(void);
long oddities(void);
const char* same_text(void);
