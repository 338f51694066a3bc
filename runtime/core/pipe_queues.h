// The instructions that a core has issued and its pipes have not yet run.
//
// An instruction normally runs as it is issued. A wait holds back only its own pipe, though, so when its flag is not
// raised yet, it and all that follows on that pipe are queued here until a later set lets them go.
//
// Under --shake every instruction is queued. It runs only when something that the device orders after it must run, and
// instructions of one pipe that nothing keeps apart run in any order.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <random>
#include <vector>

#include "belay/chip/ordering.h"
#include "belay/core/issue.h"
#include "runtime/isa/footprint.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

class Core;

/// A descriptor whose type is known only to its two functions.
struct ErasedInstruction {
  const void* data;
  size_t bytes;
  DescribeFunction describe;
  ExecuteFunction execute;
};

class PipeQueues {
 public:
  explicit PipeQueues(Core& core) : core_(core) {}

  void Reset(std::optional<uint64_t> shake_seed);

  /// While this is false and no wait blocks, the core need not call Queue.
  bool is_in_use() const { return is_in_use_; }

  /// Returns true if it has kept a copy of the instruction for later. Otherwise all that must come before the
  /// instruction has run, and the caller runs it.
  bool Queue(const ErasedInstruction& instruction, const Footprint& footprint);
  /// To be called after the caller has run an instruction, which may have raised a flag.
  void AfterInstruction();
  /// A vector or SIMT function is about to run. It is the kernel's own code, so it cannot be queued.
  void BeforeFunction();

  /// Runs all that no wait holds back.
  void RunWhatCan();
  /// Runs everything. Fails the core if a wait can never end.
  void Drain();

 private:
  /// For each pipe, how many of its instructions must have run.
  using Progress = std::array<uint64_t, kPipeCount>;

  /// All that lies between the first and the last byte of an access.
  struct Range {
    const std::byte *begin, *end;
    AccessTraits traits;
    /// Its instruction could not be queued, and ran although a wait held its pipe.
    bool ran_early;
  };

  struct Entry {
    Progress needs;
    /// It may overtake the instructions of its pipe that are just before it.
    bool may_overtake;
    std::optional<Event> sets, awaits;
    uint64_t number;  ///< In program order.
    size_t offset;    ///< Of its descriptor in `descriptors_`.
    DescribeFunction describe;
    ExecuteFunction execute;
    CallStack calls;
  };

  struct Line {
    std::vector<Entry> entries;
    size_t next = 0;
    /// Counted from the core's start, while `entries` is cleared whenever all pipes are idle.
    uint64_t issued = 0, completed = 0;
    bool is_advancing = false;
  };

  Progress NeedsOf(const Footprint& footprint);
  void AddNeedsOf(const Range& later, Progress& needs) const;
  void RunAtOnce(Pipe pipe, Progress needs, size_t first_range);
  void Append(const ErasedInstruction& instruction, const Footprint& footprint, const Progress& needs);
  bool MayOvertake(const Footprint& footprint) const;

  /// These return false if a wait is in the way whose set has not been issued, or stands behind that wait itself.
  bool Advance(Pipe pipe, uint64_t count);
  bool Satisfy(const Progress& needs);
  bool Raise(const Event& event);
  void Run(const Entry& entry);

  const Entry* FindQueuedSet(const Event& event) const;
  const Entry& HeadOf(Pipe pipe) const { return lines_[Index(pipe)].entries[lines_[Index(pipe)].next]; }
  bool IsIdle(Pipe pipe) const { return lines_[Index(pipe)].issued == lines_[Index(pipe)].completed; }
  /// The wait at which a pipe that cannot advance is stuck, on that pipe or on one that it needs.
  const Entry& BlockingWaitOf(Pipe pipe) const;
  [[noreturn]] void FailAt(const Entry& wait) const;
  void ClearIfIdle();
  void SetInUse(bool is_in_use);

  Core& core_;
  bool is_in_use_ = false;
  std::optional<std::minstd_rand> random_;
  /// Under --shake, the instructions that are issued between two times that everything runs.
  size_t window_ = 0;

  std::array<Line, kPipeCount> lines_;
  std::vector<std::max_align_t> descriptors_;
  /// Of all instructions since the pipes were last idle.
  std::vector<Range> ranges_;
  size_t entry_count_ = 0;
  /// For each mutex, what a lock of it must wait for.
  std::array<std::pair<Pipe, uint64_t>, kMutexCount> last_unlocks_ = {};
};

}  // namespace belay::detail
