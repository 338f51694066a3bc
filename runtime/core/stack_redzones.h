// The gaps between the local variables of code that is built with --sanitizer.
//
// clang lays such frames out as it does for AddressSanitizer, and calls the runtime to mark each gap. The marks are
// AddressSanitizer's too: one byte for each eight of the stack, which is 0 if all eight belong to a variable, from 1 to
// 7 if only that many do, and larger if none does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace belay::detail {

class StackRedzones {
 public:
  static constexpr size_t kGranuleBytes = 8;

  explicit StackRedzones(std::span<const std::byte> stack)
      : top_(reinterpret_cast<uintptr_t>(stack.data() + stack.size()) / kGranuleBytes),
        capacity_(stack.size() / kGranuleBytes) {}

  /// `granule` is an address divided by kGranuleBytes. One that is not on this stack is ignored.
  void Mark(uintptr_t granule, size_t count, uint8_t mark) {
    const size_t depth = top_ - granule;
    if (depth > capacity_ || count > depth) return;
    if (marks_.size() < depth) marks_.resize(depth);
    std::fill_n(marks_.begin() + static_cast<ptrdiff_t>(depth - count), count, mark);
  }

  /// Whether any of these bytes, which start on the stack, is in a gap.
  bool Touches(const void* start, size_t bytes) const {
    const uintptr_t first = reinterpret_cast<uintptr_t>(start), end = first + bytes;
    for (uintptr_t granule = first / kGranuleBytes; granule * kGranuleBytes < end && granule < top_; ++granule) {
      const size_t index = top_ - 1 - granule;
      const uint8_t mark = index < marks_.size() ? marks_[index] : 0;
      if (mark >= kGranuleBytes || (mark != 0 && end > granule * kGranuleBytes + mark)) return true;
    }
    return false;
  }

  /// SIMT threads share a stack, so each takes its marks along while it waits.
  std::vector<uint8_t>& marks() { return marks_; }

 private:
  uintptr_t top_;
  size_t capacity_;
  /// From the top of the stack down, as far as any has been set.
  std::vector<uint8_t> marks_;
};

}  // namespace belay::detail
