/* A host that links two interpreters, and with HAS_OWN_VM is a third. */
#include <weft/jit.h>

#include "check.h"
#include "vm.h"

enum { rounds = 5000, most_vms = 3 };

static struct vm_program program = {{VM_ADD, VM_COUNT_LOCAL, VM_LOOP}, 1, NULL};
static const struct vm* vms[most_vms];
static weft_runtime* runtimes[most_vms];
static int count;

static void add(const struct vm* vm) {
  runtimes[count] = vm->create(VM_EAGER, NULL, 0);
  vms[count++] = vm;
}

/* Each runs the present program, and has compiled it anew. */
static void run_all(void) {
  for (int each = 0; each < count; ++each) {
    const struct vm* vm = vms[each];
    const weft_statistics before = vm->statistics(runtimes[each]);
    const long counted = vm->local_count();
    const weft_entry entry = vm->enter(runtimes[each], NULL, 0);
    CHECK(vm->run(&program, rounds) == rounds * program.step);
    vm->leave(entry);
    CHECK(vm->local_count() == counted + rounds);
    CHECK(vm->statistics(runtimes[each]).tier2_units > before.tier2_units);
  }
}

int main(void) {
  add(first_vm());
  add(second_vm());
#ifdef HAS_OWN_VM
  add(own_vm());
#endif
  run_all();

  /* A write reaches the code of all, whoever makes it. */
  for (int each = 0; each < count; ++each) {
    vms[each]->set_step(&program, program.step + 1);
    run_all();
  }
  weft_thaw(&program);
  ++program.step;
  run_all();
  weft_forget_code(&program, sizeof program);
  run_all();

  for (int each = 0; each < count; ++each) {
    CHECK(vms[each]->destroy(runtimes[each], NULL, 0));
  }
  return 0;
}
