#ifndef VM_H
#define VM_H

long vm_run(long rounds);
long next(long sum);

#endif
