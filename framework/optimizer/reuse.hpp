// A pure operation, or an elidable call, that was done before on the same operands is not done
// again:
//
//   v2 = mul v0, v1               v2 = mul v0, v1
//   v3 = mul v0, v1        =>     finish v2, v2
//   finish v2, v3
//
// An elidable call that gets the address of a local is left alone: the caller may have put another
// value there.
#pragma once

#include <optional>
#include <unordered_map>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class Reuse {
 public:
  [[nodiscard]] std::optional<ir::Value> simplify(const ir::Operation& operation) const;
  void learn(const ir::Operation& operation, const Sweep& sweep);
  void forget_addresses();

 private:
  struct Key {
    explicit Key(const ir::Operation& operation);

    ir::Opcode opcode;
    ir::Type type;
    std::int64_t result_number;
    ir::Word thunk;  // A linker may give one address to functions with different signatures.
    ir::Arguments arguments;

    friend bool operator==(const Key&, const Key&) = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  std::unordered_map<Key, ir::Value, Hash> done_;
};

}  // namespace weft::optimizer
