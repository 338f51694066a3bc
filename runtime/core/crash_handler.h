#pragma once

namespace belay::detail {

/// Turns a crash of kernel code on this thread into a fault of its core. Crashes of host code go where they went
/// before. Cheap after the first call.
void CatchCrashesOnThisThread();

}  // namespace belay::detail
