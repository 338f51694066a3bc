#pragma once

#include <optional>

#include "belay/chip/architecture.h"
#include "runtime/report/finding.h"

namespace belay::detail {

class Device;

struct LaunchError {
  Finding finding;
  /// False if the launch was refused before any core ran.
  bool has_run = false;
  /// The kind of core that faulted, if one did.
  std::optional<CoreKind> core;
};

/// Work runs to its end when it is submitted, which keeps every order that streams and events can ask for.
/// So a stream only holds the first error until the host synchronises. Its device's lock guards that.
struct Stream {
  Device& device;
  std::optional<LaunchError> error;
};

}  // namespace belay::detail
