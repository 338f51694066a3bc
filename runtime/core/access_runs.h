// Collects the accesses of scalar code, of SIMT threads and of vector registers into runs, for the checker.
//
// Such code touches memory a few bytes at a time, and looking each access up in shadow memory would cost a hundred
// times the access. So once a core has made several in a row, the observers are asked about a whole page: within which
// bytes can further accesses draw no finding from them? Accesses there only leave a tag on their bytes. The observers
// that keep shadow memory are shown the tagged runs later, before anything else happens on the device. Any other access
// takes the way of an instruction, so a finding never comes from a run.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/base/slabs.h"
#include "runtime/core/core_observer.h"
#include "runtime/isa/register_access.h"
#include "runtime/isa/thread_steps.h"

namespace belay::detail {

/// These have the effect of Issue on a core of the right kind. The callers of `frame` are the place of the access.
void IssueElement(Core& core, const ScalarAccess& access, const void* frame);
void IssueElement(Core& core, const ThreadAccess& access, const void* frame);
void IssueElement(Core& core, const RegisterAccess& access, const void* frame);

/// Dispatch, for an instruction whose place is the callers of `frame`.
void DispatchFrom(const void* frame, const void* instruction, size_t bytes, void (*describe)(const void*, Footprint&),
                  void (*execute)(const void*)) noexcept;

/// One for a launch, whose cores all run on one thread.
class AccessRuns {
 public:
  AccessRuns();
  ~AccessRuns();

  /// Shows the observers what `core` has collected, which no other core may have added to.
  void Flush(Core& core) {
    streak_ = 0;
    if (stream_count_ != 0) FlushPages(core);
  }

  /// The same, unless the instruction only orders the threads or the registers of one function among themselves.
  void FlushBefore(Core& core, const Footprint& footprint) {
    if (streak_ != 0 && !IsWithinFunction(footprint)) Flush(core);
  }

  /// Collects an access, or else dispatches it.
  template <typename Instruction>
  void Take(Core& core, const Instruction& instruction, const void* frame);

 private:
  /// A lone access between two instructions is cheaper to check by itself.
  static constexpr uint32_t kShortestStreak = 16;
  static constexpr size_t kMostStreams = 63, kMostPages = 4096;

  struct Stream;
  struct Page;

  static bool IsWithinFunction(const Footprint& footprint);

  template <typename Instruction>
  bool Collect(Core& core, const Instruction& instruction, const void* frame);
  /// Each of these returns null or false if the access cannot be collected.
  template <typename Instruction>
  Stream* OpenStream(Core& core, const Instruction& instruction, uint64_t shape);
  bool AskForNeeds(Core& core, Stream& stream);
  Page* OpenPage(Core& core, Stream& stream);
  Stream*& SlotOfStream(uint64_t stack_hash, uint64_t shape);
  Page*& SlotOfPage(uintptr_t key);
  void FlushPage(Core& core, Page& page);
  void FlushPages(Core& core);

  /// The accesses since the last flush.
  uint32_t streak_ = 0;
  /// Both lists keep their objects for reuse, past their counts.
  std::vector<std::unique_ptr<Stream>> streams_;
  std::vector<Page*> pages_;
  size_t stream_count_ = 0, page_count_ = 0;
  /// Hash tables with linear probing, which are never more than half full.
  std::array<Stream*, 2 * (kMostStreams + 1)> stream_slots_ = {};
  std::vector<Page*> page_slots_;
  Slabs page_storage_;
  std::vector<ByteRange> runs_;
};

}  // namespace belay::detail
