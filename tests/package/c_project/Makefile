# It knows nothing of Weft.
CFLAGS = -std=c99 -pedantic -O2 -Wall -Wextra -Wlogical-op -Werror -MMD

counter: main.o libvm.a
	$(CC) -o $@ -Wl,-E main.o libvm.a -lm

libvm.a: vm.o step.o
	$(AR) rc $@ $^
	ranlib $@
