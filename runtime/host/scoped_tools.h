// The tools, for a part of a process's life, as an interpreter needs them. No launch may be under way when one is made
// or destroyed.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/report/finding.h"

namespace belay::detail {

/// A tool is attached to every device of the process until its last copy is destroyed.
using AttachedTool = std::shared_ptr<const void>;

/// Its findings go where the process's do. Memory that is allocated already counts as defined. It does nothing if the
/// checker is on already.
BELAY_API AttachedTool AttachChecker();
/// Whether that, or the process's settings, has the checker on.
BELAY_API bool IsChecking();

struct ProfileListener {
  /// Gets each launch's entry of summary.json.
  std::function<void(const std::string& summary)> on_launch;
  std::function<void(const std::string& cause)> on_failure;
};
BELAY_API AttachedTool AttachProfiler(ProfileListener listener);

/// Shakes pipes and cores, and leaves the order of streams as it is.
BELAY_API AttachedTool AttachShake(uint64_t seed);

/// Takes the signals of crashes back from a program that has set handlers of its own, so that the checker sees the
/// host's loads and stores of fenced memory.
BELAY_API AttachedTool AttachCrashHandler();

/// It gets each finding that is not suppressed, each time that it is met, and with a device's lock held. If it returns
/// true, the finding is neither printed nor counted.
using FindingListener = bool (*)(const Finding& finding);
BELAY_API void SetFindingListener(FindingListener listener);

}  // namespace belay::detail
