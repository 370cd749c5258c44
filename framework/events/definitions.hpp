// What a log writes once, and then names by a number: lines of source, functions, guest frames
// and locations.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "code/locations.hpp"
#include "events/guest_files.hpp"
#include "events/native_code.hpp"
#include "events/records.hpp"
#include "invalidation/cause.hpp"
#include "jitcode/program.hpp"
#include "recorder/guest_stacks.hpp"

namespace weft::events {

class Definitions {
 public:
  Definitions(Records& records, const recorder::GuestStacks& stacks, NativeCode& native_code)
      : records_(records), stacks_(stacks), native_code_(native_code) {}
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  // Each of these first writes the record that defines the number, if need be.
  std::uint32_t source_number(invalidation::SourceLine source);
  std::uint32_t source_number(const jitcode::Image& image, std::uint32_t source);
  std::uint32_t frame_number(std::uint32_t stack);
  std::uint32_t function_number(ir::Word address);
  std::uint32_t location_number(const code::Location& location);

  [[nodiscard]] bool is_written(const code::Location& location) const {
    return location.serial < written_locations_.size() && written_locations_[location.serial];
  }
  /// Whether that is the address of a translated function with a loop.
  [[nodiscard]] bool has_loop(ir::Word function) const;

 private:
  struct KnownFunction {
    const jitcode::Image* image;
    const jitcode::Function* function;
    std::uint32_t number = 0;  ///< 0 until it has been written.
  };

  void meet(const jitcode::Image& image);
  void write_merge_point(const jitcode::Image& image, const jitcode::Site& site,
                         std::uint32_t source);
  void define_guest_file(const GuestFiles::File& file);
  JsonWriter guest_record_of(std::string_view event, const std::string& position);

  Records& records_;
  const recorder::GuestStacks& stacks_;
  NativeCode& native_code_;
  GuestFiles guest_files_{[this](const GuestFiles::File& file) { define_guest_file(file); }};
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> sources_;
  std::unordered_map<const jitcode::SourceLine*, std::uint32_t> sources_by_address_;
  std::set<const jitcode::Image*> images_;
  std::unordered_map<ir::Word, KnownFunction> functions_;  // By address.
  std::uint32_t written_functions_ = 0;
  std::set<const jitcode::Site*> written_sites_;
  std::vector<bool> written_frames_;
  std::vector<bool> written_locations_;  // By their serials.
};

}  // namespace weft::events
