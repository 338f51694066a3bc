// What the vendor's headers refuse when they are compiled, though Belay could run it.
#pragma once

/// A static_assert under `belay check` and `--sanitizer`. A plain build accepts the call.
#ifdef BELAY_SANITIZER
#define BELAY_DEVICE_ASSERT(condition, message) static_assert(condition, message)
#else
#define BELAY_DEVICE_ASSERT(condition, message) static_assert(true || (condition))
#endif
