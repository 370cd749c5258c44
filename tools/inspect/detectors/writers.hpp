// What the run shows of writes to memory that a trace reads. A value that held still wherever it
// was read may be written all the same: a counter goes up and down again, and an emulator's code
// lies among its data.
#pragma once

#include <set>

#include "log.hpp"

namespace weft::inspect {

enum class Mutability : std::uint8_t {
  NeverWritten,
  SeldomWritten,
  AmongWritten,  ///< Other memory of its kind is written, which may be its neighbour.
  OftenWritten,
};

struct Writes {
  Mutability mutability = Mutability::NeverWritten;
  Id store = 0;                      ///< The source of such a write, if a trace has made one.
  bool do_other_reads_vary = false;  ///< Its expression gives varying values at other addresses.
};

class Writers {
 public:
  explicit Writers(const Log& log);

  [[nodiscard]] Writes of(const Line& load, const Probe& probe) const;

 private:
  struct Store {
    Id source = 0;
    std::uint64_t runs = 0;
  };
  void add_stores_by_class(const Trace& trace);

  std::map<std::uint64_t, Store> by_address_;
  std::map<std::string_view, Store> by_class_;
  std::set<std::pair<Id, std::uint32_t>> varying_reads_;  // Their sources and columns.
};

}  // namespace weft::inspect
