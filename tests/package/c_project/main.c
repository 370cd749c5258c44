#include <stdio.h>
#include <weft/runtime.h>

#include "vm.h"

int main(void) {
  weft_runtime* runtime = weft_runtime_create(NULL, NULL, 0);
  const weft_entry entry = weft_runtime_enter(runtime, NULL, 0);
  printf("%ld\n", vm_run(100000));
  weft_runtime_leave(entry);
  return entry != 0 && weft_runtime_destroy(runtime, NULL, 0) ? 0 : 1;
}
