// Replaces the global `new` from outside of the translator's sight.
#include <cstdlib>
#include <new>

/// The JIT's own allocations come here too, so only those of one odd size are counted.
int odd_allocations = 0;

void* operator new(std::size_t size) {
  odd_allocations += size == 333 ? 1 : 0;
  void* block = std::malloc(size);  // NOLINT(*-no-malloc)
  return block != nullptr ? block : throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }  // NOLINT(*-no-malloc)
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
