// The probes that run. Their arguments are `toolchain LIBRARY`, with the library of
// second_copy.cpp, or `system`.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdlib>
#include <string_view>
#include <typeinfo>

#include "assumptions/probe.hpp"
#include "weft/detail/exceptions.hpp"

[[gnu::noinline]] inline int weft_probe_copy() {
  static volatile int number = 0;
  return number + 1;
}
int weft_probe_copy_from_second();

namespace weft::assumptions {
namespace {

namespace context = boost::context::detail;

struct Thrown {
  int value;
};

struct UncaughtWitness {
  UncaughtWitness(const UncaughtWitness&) = delete;
  UncaughtWitness& operator=(const UncaughtWitness&) = delete;
  explicit UncaughtWitness(unsigned& count) : seen(count) {}
  ~UncaughtWitness() { seen = detail::threads_exceptions().uncaught; }
  unsigned& seen;
};

bool exceptions_hold() {
  using detail::Exception;
  unsigned uncaught = 0;
  bool holds = true;
  try {
    try {
      const UncaughtWitness witness(uncaught);
      throw Thrown{1};
    } catch (const Thrown& thrown) {
      const Exception exception = Exception::in_list(detail::threads_exceptions().caught);
      holds &= require(uncaught == 1 && exception.object() == static_cast<const void*>(&thrown),
                       "a thread's exceptions are a pointer and a count at __cxa_get_globals()");
      holds = holds && require(exception.is_ordinary() && exception.header().owners == 1 &&
                                   exception.header().handlers == 1 &&
                                   exception.header().type == &typeid(Thrown) &&
                                   exception.header().adjusted == &thrown,
                               "a thrown object has libstdc++'s header before it");
      if (holds) {
        detail::rethrow_exception();
      }
    }
  } catch (const Thrown& thrown) {
    return require(thrown.value == 1, "an exception can be stopped, and raised again");
  }
  return false;
}

bool contexts_hold() {
  static std::array<char, 1 << 16> stack;
  const auto double_it = [](context::transfer_t arrival) {
    *static_cast<int*>(arrival.data) *= 2;
    context::jump_fcontext(arrival.fctx, arrival.data);
  };
  int number = 21;
  const context::transfer_t back = context::jump_fcontext(
      context::make_fcontext(stack.data() + stack.size(), stack.size(), double_it), &number);
  return require(number == 42 && back.data == &number,
                 "Boost.Context's make_fcontext takes the end of a stack");
}

/// The library prints the order of its exit handler and its destructor function, at dlclose and
/// then at exit.
void show_orders_of_endings(const char* library) {
  dlclose(dlopen(library, RTLD_NOW));
  std::printf("; then ");
  dlopen(library, RTLD_NOW);
}

bool system_holds() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* shared = static_cast<char*>(
      mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  auto* again = static_cast<char*>(mremap(shared, 0, page, MREMAP_MAYMOVE));
  *shared = 1;
  bool holds = require(again != MAP_FAILED && *again == 1,
                       "mremap with an old size of zero maps shared pages a second time");

  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{shared, 1};
  const bool reads = process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
  munmap(shared, page);
  holds &= require(reads && process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0,
                   "process_vm_readv reads this process, and fails for an unmapped page");

  constexpr std::size_t gigabyte = std::size_t{1} << 30;
  const rlimit limit{gigabyte / 4, gigabyte / 4};
  setrlimit(RLIMIT_DATA, &limit);
  constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  holds &=
      require(mmap(nullptr, gigabyte, PROT_NONE, flags, -1, 0) != MAP_FAILED &&
                  mmap(nullptr, gigabyte, PROT_WRITE, flags | MAP_GROWSDOWN, -1, 0) != MAP_FAILED,
              "the limit on data counts neither pages without access nor mappings that grow down");
  return holds;
}

bool toolchain_holds() {
  bool holds = calling_conventions_hold();
  holds &= exceptions_hold();
  holds &= contexts_hold();
  holds &= require(weft_probe_copy() == 1 && weft_probe_copy_from_second() == 1,
                   "of several copies of an inline function, the linker keeps the first");
  return holds;
}

}  // namespace
}  // namespace weft::assumptions

int main(int argc, char** argv) {
  using namespace weft::assumptions;
  if (argc == 2 && std::string_view(argv[1]) == "system") {
    return system_holds() ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  if (argc != 3 || !toolchain_holds()) {
    return EXIT_FAILURE;
  }
  show_orders_of_endings(argv[2]);
}
