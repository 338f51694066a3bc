#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/report/finding.h"

namespace belay::detail::check {

struct CountedFinding {
  Finding finding;
  uint64_t count;
};

/// A SARIF 2.1.0 log. Files below the current folder are named relative to it, as code-review tools expect.
std::string FormatSarif(std::span<const CountedFinding> findings);

}  // namespace belay::detail::check
