// What belay-cc makes of a grid-stride loop, so that neighbouring SIMT threads advance together.
//
// A thread that ran its whole loop alone would miss the host's caches on every access. So it pauses after a few
// iterations: it saves its counter and ends. Once all have ended, the block runs its function again, and each thread
// goes on from its counter. belay-cc does this only where the code before the loop has no effect, and where the threads
// cannot wait for each other.
#pragma once

#include <cstdint>
#include <type_traits>

#include "belay/core/threads.h"

namespace belay::detail {

/// The loops of one block.
struct PausedLoops {
  struct Loop {
    uint64_t counter;
    bool is_paused;
  };

  bool may_pause = false;
  bool is_resuming = false;  ///< The threads have run before.
  uint32_t count = 0;        ///< Of the threads that have paused since they were last started.
  Loop loops[kMaxThreads] = {};
};

/// Those of the running thread's block.
BELAY_EXPORT extern __thread PausedLoops* paused_loops __attribute__((tls_model("initial-exec")));

// The checker is not shown the accesses of these two functions, and for that they must stay out of line.
#ifdef BELAY_SANITIZER
#define BELAY_UNWATCHED __attribute__((noinline, no_sanitize("coverage")))
#else
#define BELAY_UNWATCHED __attribute__((always_inline))
#endif

/// Where the running thread's loop starts. It is not paused if the thread has finished it in an earlier start.
BELAY_UNWATCHED inline PausedLoops::Loop TakePausedLoop(uint64_t first_counter) {
  PausedLoops::Loop& saved = paused_loops->loops[ThreadRank()];
  const PausedLoops::Loop loop = paused_loops->is_resuming ? saved : PausedLoops::Loop{first_counter, true};
  saved.is_paused = false;
  return loop;
}

/// Returns false if the running thread may not pause.
BELAY_UNWATCHED inline bool PauseLoop(uint64_t counter) {
  if (!paused_loops->may_pause) return false;
  paused_loops->loops[ThreadRank()] = {counter, true};
  ++paused_loops->count;
  return true;
}

#undef BELAY_UNWATCHED

/// `Variables` are the declared types of the function's parameters and other variables. A new start gives them their
/// first values again, so a thread pauses only while they have those.
template <typename Counter, typename... Variables>
class StrideLoop {
 public:
  /// Returns false if the thread has finished its loop in an earlier start.
  template <typename... Values>
  __attribute__((always_inline)) bool Begin(Counter& counter, const Values&... variables) {
    if constexpr (kCanPause) {
      uint32_t index = 0;
      ((first_values_[index++] = BitsOf(variables)), ...);
      const PausedLoops::Loop loop = TakePausedLoop(counter);
      if (!loop.is_paused) return false;
      first_counter_ = counter = static_cast<Counter>(loop.counter);
    }
    return true;
  }

  /// Before each iteration. Returns false if the thread has paused.
  template <typename... Values>
  __attribute__((always_inline)) bool GoesOn(const Counter& counter, const Values&... variables) {
    if constexpr (kCanPause) {
      if (iterations_++ != kIterationsPerStart) return true;
      uint32_t index = 0;
      const bool is_unchanged = ((first_values_[index++] == BitsOf(variables)) && ...);
      // A thread that takes small steps has its cache lines to itself.
      const bool strides = static_cast<uint64_t>(counter) - first_counter_ >= kIterationsPerStart * warpSize;
      return !is_unchanged || !strides || !PauseLoop(counter);
    }
    return true;
  }

 private:
  /// Strides are mostly powers of two, so the lines of all these iterations compete for one set of the host's cache.
  /// Under the checker, a new start costs more than the misses of a few further iterations.
#ifdef BELAY_SANITIZER
  static constexpr uint64_t kIterationsPerStart = 8;
#else
  static constexpr uint64_t kIterationsPerStart = 3;
#endif

  template <typename T>
  static constexpr bool kIsWord = std::is_scalar_v<T> && sizeof(T) <= sizeof(uint64_t);
  static constexpr bool kCanPause =
      std::is_integral_v<Counter> && kIsWord<Counter> && !std::is_const_v<Counter> &&
      ((kIsWord<std::remove_reference_t<Variables>> || std::is_const_v<std::remove_reference_t<Variables>>) && ...);

  template <typename T>
  __attribute__((always_inline)) static uint64_t BitsOf(const T& value) {
    uint64_t bits = 0;
    // Only this kind of cast drops both `volatile` and `__restrict`.
    if constexpr (kIsWord<T>) __builtin_memcpy(&bits, (const void*)&value, sizeof(T));
    return bits;
  }

  uint64_t iterations_ = 0, first_counter_ = 0;
  uint64_t first_values_[sizeof...(Variables) + 1] = {};
};

}  // namespace belay::detail
