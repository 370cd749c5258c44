#include "library.hpp"

#include <ucontext.h>

#include <csetjmp>
#include <thread>
#include <utility>

namespace fuzz::library {
namespace {

struct Inverter : Gadget {
  using Gadget::Gadget;
  [[nodiscard]] std::uint64_t apply(std::uint64_t x) const override { return ~x ^ size; }
};

std::uint64_t* lent = nullptr;
Callback listener;
std::jmp_buf* protection = nullptr;

}  // namespace

Socket::Socket() : gadget_(new(storage_.data()) Adder(1)) {}

Socket::~Socket() { gadget_->~Gadget(); }

void Socket::rebuild(std::uint32_t kind, std::uint64_t size) {
  // A virtual call could reach the interpreter's copy of the destructor, which the JIT hears of.
  if (auto* adder = dynamic_cast<Adder*>(gadget_)) {
    adder->Adder::~Adder();
  } else {
    gadget_->~Gadget();
  }
  switch (kind % 3) {
    case 0: gadget_ = new (storage_.data()) Adder(size); break;
    case 1: gadget_ = new (storage_.data()) Scaler(size); break;
    default: gadget_ = new (storage_.data()) Inverter(size);
  }
}

void retune(weft::QuasiImmutable<std::int32_t>& setting, std::int32_t value) { setting.set(value); }

void retune_on_another_thread(weft::QuasiImmutable<std::int32_t>& setting, std::int32_t value) {
  std::thread([&] { setting.set(value); }).join();
}

Loan::Loan(std::uint64_t& word) : previous_(std::exchange(lent, &word)) {}

Loan::~Loan() { lent = previous_; }

void stir_loan() {
  if (lent != nullptr) {
    *lent = (*lent * 5) + 1;
  }
}

Function choose_function(std::uint32_t which) {
  const std::array<Function, 3> all = {twice, doubled, [](std::uint64_t x) { return x + 7; }};
  return all.at(which % all.size());
}

void call_back(Callback callback, std::uint32_t times) {
  for (std::uint32_t i = 0; i < times; ++i) {
    callback.function(callback.context, i);
  }
}

void call_wrapped(const std::function<void(std::uint32_t)>& function) { function(3); }

Listener::Listener(Callback callback) : previous_(std::exchange(listener, callback)) {}

Listener::~Listener() { listener = previous_; }

void notify(std::uint32_t argument) {
  const Callback called = listener;
  const Listener nobody({});  // A listener that notifies must not recurse.
  if (called.function != nullptr) {
    called.function(called.context, argument);
  }
}

void refuse_odd(std::int32_t value) {
  if (value % 2 != 0) {
    throw value;  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
}

bool protect(Callback callback) {
  std::jmp_buf target;
  protection = &target;
  if (setjmp(target) != 0) {
    return true;
  }
  callback.function(callback.context, 0);
  return false;
}

void bail_out() { std::longjmp(*protection, 1); }

struct Fiber::State {
  /// The JIT compiles on the guest's stack.
  using Stack = std::array<std::byte, std::size_t{8} << 20>;

  static void run() {
    State& state = *starting;
    state.work.function(state.work.context, 0);
    state.work = {};
  }

  static inline State* starting = nullptr;  // makecontext passes no pointers.
  Callback work;
  ucontext_t own{};
  ucontext_t caller{};
  std::unique_ptr<Stack> stack;
};

Fiber::Fiber() : state_(std::make_unique<State>()) {}

Fiber::~Fiber() = default;

void Fiber::resume(Callback work) {
  State& state = *state_;
  if (state.work.function == nullptr) {
    if (!state.stack) {
      state.stack = std::make_unique_for_overwrite<State::Stack>();
    }
    state.work = work;
    State::starting = &state;
    getcontext(&state.own);
    state.own.uc_stack = {
        .ss_sp = state.stack->data(), .ss_flags = 0, .ss_size = sizeof(State::Stack)};
    state.own.uc_link = &state.caller;
    makecontext(&state.own, State::run, 0);
  }
  swapcontext(&state.caller, &state.own);
}

void Fiber::yield() { swapcontext(&state_->own, &state_->caller); }

void Fiber::finish() {
  while (state_->work.function != nullptr) {
    resume({});
  }
}

}  // namespace fuzz::library

void* operator new(std::size_t /*size*/, fuzz::library::Arena& arena) {
  return &arena.words.at(arena.used++ % arena.words.size());
}
