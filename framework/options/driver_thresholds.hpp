// The thresholds that hold for each driver: the user's options, laid over the driver's defaults.
#pragma once

#include <fmt/format.h>

#include <unordered_map>

#include "options/options.hpp"
#include "weft/detail/markers.hpp"

namespace weft::options {

class DriverThresholds {
 public:
  explicit DriverThresholds(const Options& options) : options_(options) {}

  /// The result lasts as long as this object. Throws OptionError if the defaults are bad.
  const policy::Thresholds& of(const weft_driver& driver) {
    auto found = by_driver_.find(&driver);
    if (found == by_driver_.end()) {
      Options layered;
      layered.apply(driver.defaults != nullptr ? driver.defaults : "",
                    fmt::format("the defaults of the driver '{}'", driver.name));
      layered.apply(options_.given, "");
      found = by_driver_.emplace(&driver, policy::Thresholds::of(layered.parameters)).first;
    }
    return found->second;
  }

 private:
  const Options& options_;
  std::unordered_map<const weft_driver*, policy::Thresholds> by_driver_;
};

}  // namespace weft::options
