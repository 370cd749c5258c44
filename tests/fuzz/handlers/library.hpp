// A library that generated interpreters link with, and that the translator never sees. It does what
// any library may: it constructs and destroys, keeps addresses, calls back, and switches stacks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <weft/jit.hpp>
#include <weft/ref.hpp>

namespace fuzz::library {

// ---- Objects -----------------------------------------------------------------------------------

struct Gadget {
  explicit Gadget(std::uint64_t of) : size(of) {}
  virtual ~Gadget() = default;
  [[nodiscard]] virtual std::uint64_t apply(std::uint64_t x) const = 0;

  weft::Immutable<std::uint64_t> size;
};

/// The recorder can see into these two. The library has a third kind, which is its own.
struct Adder : Gadget {
  using Gadget::Gadget;
  [[nodiscard]] std::uint64_t apply(std::uint64_t x) const override { return x + size; }
};
struct Scaler : Gadget {
  using Gadget::Gadget;
  [[nodiscard]] std::uint64_t apply(std::uint64_t x) const override { return x * (size | 1); }
};

/// Holds one Gadget after another at the same address.
class Socket {
 public:
  Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  [[nodiscard]] Gadget* gadget() const { return gadget_; }
  void rebuild(std::uint32_t kind, std::uint64_t size);

  /// The same in the interpreter's own code.
  template <class Kind>
  void emplace(std::uint64_t size) {
    gadget_->~Gadget();
    gadget_ = new (storage_.data()) Kind(size);
  }

 private:
  alignas(Gadget) std::array<std::byte, 2 * sizeof(Gadget)> storage_{};
  Gadget* gadget_;
};

/// Its operator new hands out these words in turn.
struct Arena {
  std::array<double, 4> words{};
  std::size_t used = 0;
};

void retune(weft::QuasiImmutable<std::int32_t>& setting, std::int32_t value);
void retune_on_another_thread(weft::QuasiImmutable<std::int32_t>& setting, std::int32_t value);

// ---- Addresses ---------------------------------------------------------------------------------

/// While it lives, stir_loan() changes the word.
class Loan {
 public:
  explicit Loan(std::uint64_t& word);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

 private:
  std::uint64_t* previous_;
};
void stir_loan();

using Function = std::uint64_t (*)(std::uint64_t);
inline std::uint64_t twice(std::uint64_t x) { return 2 * x; }
inline std::uint64_t doubled(std::uint64_t x) { return 2 * x; }
/// One of those two, or a function of the library's own.
Function choose_function(std::uint32_t which);

// ---- Calling back ------------------------------------------------------------------------------

struct Callback {
  void (*function)(void* context, std::uint32_t argument) = nullptr;
  void* context = nullptr;
};

WEFT_MAY_COLLECT void call_back(Callback callback, std::uint32_t times);
WEFT_MAY_COLLECT void call_wrapped(const std::function<void(std::uint32_t)>& function);

/// While it lives, notify() calls it back.
class Listener {
 public:
  explicit Listener(Callback callback);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

 private:
  Callback previous_;
};
WEFT_MAY_COLLECT void notify(std::uint32_t argument);

/// Throws `value` if it is odd.
void refuse_odd(std::int32_t value);

// ---- Stacks ------------------------------------------------------------------------------------

/// Calls back, and returns whether that was cut short by bail_out(), which is a longjmp.
bool protect(Callback callback);
[[noreturn]] void bail_out();

class Fiber {
 public:
  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Goes on from the last yield(). A fiber that has no work in hand starts on `work`.
  void resume(Callback work);
  void yield();
  /// Resumes until the work in hand is done.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fuzz::library

void* operator new(std::size_t size, fuzz::library::Arena& arena);
