#pragma once

#include <optional>
#include <string>

#include "belay/isa/finding_kind.h"

namespace belay::detail {

struct LaunchError {
  /// Empty if the launch was refused before any core ran.
  std::optional<FindingKind> kind;
  std::string text;
};

/// Work runs to its end when it is submitted, which keeps every order that streams and events can ask for.
/// So a stream only holds the first error until the host synchronises.
struct Stream {
  std::optional<LaunchError> error;
};

}  // namespace belay::detail
