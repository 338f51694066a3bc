// Overlaps a kernel's copies with its computing, as the device does.
//
// Run in program order, a tiled kernel leaves the host's memory idle while it computes, and then fetches one operand
// at a time. So copies tell this class where they are, and the loops that follow prefetch the next tiles bit by bit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace belay::detail {

class Lookahead {
 public:
  /// A loop that calls Advance after this many bytes keeps memory busy and loses little to the calls.
  static constexpr size_t kStepBytes = 512;

  static Lookahead& OfThisThread();

  /// A copy touches these bytes of global memory. Once tiles have come at one stride twice, the next is expected.
  void NoteTile(const std::byte* start, size_t bytes);

  bool has_work() const { return steps_left_ != 0; }

  void Advance() {
    if (steps_left_ == 0) return;
    --steps_left_;
    for (Stream& stream : streams_) {
      if (stream.next >= stream.end) continue;
      for (size_t line = 0; line < kAheadBytes; line += kLineBytes)
        __builtin_prefetch(reinterpret_cast<const void*>(stream.next + line), 0, 2);
      stream.next += kAheadBytes;
    }
  }

 private:
  static constexpr size_t kLineBytes = 64;
  /// Of each stream in a step. A tile's work takes about four steps for each kStepBytes: two loads, a sum and a store.
  static constexpr size_t kAheadBytes = kStepBytes / 4;

  struct Stream {
    uintptr_t last_tile;
    intptr_t stride;
    uintptr_t next, end;  ///< What is still to be prefetched.
  };

  std::array<Stream, 4> streams_;
  size_t oldest_;
  size_t steps_left_;
};

}  // namespace belay::detail
