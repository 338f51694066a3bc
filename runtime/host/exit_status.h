#pragma once

namespace belay::detail {

/// Calls `finish` when the process exits, after the program's own handlers and destructors. If it returns true, a
/// status of 0 becomes 1. That holds for _exit and quick_exit too, which skip those handlers.
void WatchExitStatus(bool (*finish)());

}  // namespace belay::detail
