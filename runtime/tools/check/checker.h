#pragma once

#include <memory>
#include <vector>

#include "runtime/device/device.h"

namespace belay::detail::check {

struct Context;

/// What becomes of an instruction on which the device would fault. Skipping it lets one run find more.
enum class Faults : uint8_t { kStopTheLaunch, kAreSkipped };

/// Attaches the checker's observers to a device for as long as it lives.
class BELAY_EXPORT Checker {
 public:
  Checker(Device& device, FindingSink& sink, Faults faults);
  ~Checker();

 private:
  Device& device_;
  std::unique_ptr<Context> context_;
  std::vector<std::unique_ptr<Observer>> observers_;
};

}  // namespace belay::detail::check
