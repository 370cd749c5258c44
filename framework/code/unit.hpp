// A unit is one function of machine code: a trace as tier 1 compiled it, or a region of tier 2.
#pragma once

#include "code/compiler_thread.hpp"
#include "code/detours.hpp"
#include "code/region.hpp"

namespace weft::code {

struct Unit final : Job {
  static bool is_class_of(const Job& job) { return dynamic_cast<const Unit*>(&job) != nullptr; }

  std::uint32_t id = 0;
  backend::Tier tier = backend::Tier::Quick;
  /// It keeps them alive, since it holds the addresses of their exits. The first are its entries.
  std::vector<std::shared_ptr<Trace>> members;
  std::unique_ptr<Detours> detours;
  policy::DecayingCount detours_taken;
  RegionLinks links;
  /// The tier 1 units of its entries, which it may jump to for as long as it is running.
  std::vector<const Unit*> fallbacks;
  std::uint32_t entry_count = 1;
  std::size_t operations = 0;
  std::uint32_t served = 0;  ///< How many traces it is the best code of.
  bool is_compiling = true;
  bool invalidated = false;  ///< Its code tests this after each call that could set it.

  [[nodiscard]] ir::Link link_to(std::uint32_t entry) const { return {code->function, entry}; }
};

}  // namespace weft::code
