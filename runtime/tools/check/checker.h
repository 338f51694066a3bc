#pragma once

#include <memory>
#include <vector>

#include "runtime/device/observer.h"
#include "runtime/tools/check/reporter.h"

namespace belay::detail::check {

struct Context;

/// Attaches the checker's observers to the device for as long as it lives.
class BELAY_EXPORT Checker {
 public:
  /// With `keeps_going`, an instruction that would fault is reported and skipped, so that one run finds more.
  Checker(FindingSink& sink, bool keeps_going);
  ~Checker();

 private:
  std::unique_ptr<Context> context_;
  std::vector<std::unique_ptr<Observer>> observers_;
};

}  // namespace belay::detail::check
