#pragma once

/// Marks a class or variable that a layer's library exports. Everything unmarked is hidden.
#define BELAY_EXPORT __attribute__((visibility("default")))

/// Marks an exported function. The compiler may not merge two calls to it, since a finding needs the line of each.
#if defined(__clang__)
#define BELAY_API BELAY_EXPORT __attribute__((nomerge))
#else
#define BELAY_API BELAY_EXPORT
#endif
