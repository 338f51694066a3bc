// What the checker can remember of one launch. Past any of these limits it reports `incomplete`, since it could then
// miss a fault. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace belay::detail::check {

enum class Limit : uint8_t {
  kSites,
  kEpochs,
  kHistoryEntries,
  kFlagWrites,
  kStoredLines,
  kSharedRecords,
  kLedger,
  kThreadEpochs,
  kThreadRecords
};

/// The entries of AccessHistory's lists. At 16 bytes each, they take 2 GiB.
inline constexpr size_t kMostHistoryEntries = size_t{1} << 27;
/// The latest flags of one pipe of one core that another core can still poll.
inline constexpr size_t kMostFlagWrites = size_t{1} << 14;
/// The cache lines that scalar units store into, which cover 2 GiB of global memory.
inline constexpr size_t kMostStoredLines = size_t{1} << 25;

/// The accesses of all ranks to the memory that one of them shares, each within 512 bytes. They take 640 MiB.
inline constexpr size_t kMostSharedRecords = size_t{1} << 24;

/// Says which limit a launch has passed, and what the user can do about it.
constexpr const char* ExplanationOf(Limit limit) {
  switch (limit) {
    case Limit::kSites:
      return "the launch issues instructions from more call stacks than the checker can number (65,535); split the "
             "kernel, or check fewer of its branches in one launch";
    case Limit::kEpochs:
      return "one pipe of a core signals more often than the checker can count (67 million times at least); check a "
             "smaller shape";
    case Limit::kHistoryEntries:
      return "the launch makes more accesses to parts of blocks, or to bytes that many cores share, than the checker "
             "can "
             "remember (134 million); check a smaller shape";
    case Limit::kFlagWrites:
      return "a core reads a flag after its writer has written more further flags than the checker remembers (16,384); "
             "check a smaller shape, or order the two cores with SyncAll or a cross-core flag";
    case Limit::kStoredLines:
      return "scalar stores reach more cache lines than the checker can remember (33 million); check a smaller shape";
    case Limit::kSharedRecords:
      return "the ranks make more accesses to one rank's shared memory than the checker can remember (16 million); "
             "check "
             "a smaller shape";
    case Limit::kLedger:
      return "a rank reads a flag after its writer has signalled more often than the checker remembers; check a "
             "smaller "
             "shape, or fewer launches";
    case Limit::kThreadEpochs:
      return "warps meet at more barriers, fences and warp functions than the checker can count (4 billion); check a "
             "smaller shape";
    case Limit::kThreadRecords:
      return "threads share more words than the checker can remember (4 billion accesses); check a smaller shape";
  }
  __builtin_unreachable();
}

}  // namespace belay::detail::check
