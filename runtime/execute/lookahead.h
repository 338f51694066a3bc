// Overlaps a kernel's copies with its computing, as the device does.
//
// Run in program order, a tiled kernel leaves the host's memory idle while it computes, and then fetches one operand
// at a time. So copies tell this class where they are, and all the work that follows prefetches the next tiles bit by
// bit, at the pace that would have spread the last ones evenly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace belay::detail {

class Lookahead {
 public:
  /// A loop that calls Advance after this many bytes keeps memory busy and loses little to the calls.
  static constexpr size_t kStepBytes = 512;
  static constexpr size_t kLineBytes = 64;

  /// Rows of global memory that a copy touches.
  struct Tile {
    const std::byte* start;
    size_t row_bytes;
    size_t rows = 1;
    size_t pitch = 0;
  };

  static Lookahead& OfThisThread() { return of_this_thread_; }

  /// Once tiles have come at one stride twice, the next is expected.
  void NoteLoad(const Tile& tile) { Expect(Follow(tile), tile); }
  /// Returns true if the store should bypass the host's caches, because its stream has outgrown them.
  bool NoteStore(const Tile& tile, bool can_bypass);

  /// Whether long loops should call Advance.
  bool is_active() const { return now_ < active_until_; }

  void Advance() {
    ++now_;
    for (uint32_t pending = pending_; pending != 0; pending &= pending - 1) {
      const int index = __builtin_ctz(pending);
      if (!streams_[index].Prefetch()) pending_ &= ~(1U << index);
    }
  }

 private:
  struct Stream {
    /// Returns whether there is more.
    bool Prefetch() {
      const uintptr_t stop = next + step_bytes;
      for (uintptr_t at = next; at != stop; at += kLineBytes) __builtin_prefetch(reinterpret_cast<void*>(at));
      next = stop;
      if (next < end) return true;
      end += pitch;
      next = end - row_bytes;
      return --rows_left != 0;
    }

    uintptr_t next, end;  ///< What is still to be prefetched of the current row.
    size_t step_bytes, rows_left;
    size_t row_bytes, pitch;
    uintptr_t first_tile, last_tile;
    intptr_t stride;
    /// Rises when the stride repeats and falls when it does not, so one jump to the next row of tiles loses little.
    int confidence;
    uint64_t noted_at;
  };

  Stream& Follow(const Tile& tile);
  void Expect(Stream& stream, const Tile& tile);

  static __thread Lookahead of_this_thread_ __attribute__((tls_model("initial-exec")));

  uint64_t now_, active_until_;  ///< In calls of Advance.
  uint32_t pending_;             ///< A bit for each stream that has something to prefetch.
  std::array<Stream, 6> streams_;
};

}  // namespace belay::detail
