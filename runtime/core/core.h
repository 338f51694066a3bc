#pragma once

#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <atomic>
#include <functional>
#include <string>
#include "belay/base/kernel_record.h"
#include "belay/core/issue.h"
#include "runtime/core/core_output.h"
#include "runtime/core/event_flags.h"
#include "runtime/core/launch_context.h"
#include "runtime/core/on_chip_memory.h"
#include "runtime/core/pipe_queues.h"
#include "runtime/core/poll_detector.h"
#include "runtime/core/registers/vector_unit.h"
#include "runtime/core/spin_detector.h"
#include "runtime/core/task.h"
#include "runtime/core/write_back_cache.h"
#include "runtime/isa/fault.h"

namespace belay::detail {

class ThreadBlock;

using KernelEntry = decltype(KernelRecord::entry);

/// A simulated core: its memories, its registers and the task that runs a kernel on it. Reused from launch to launch.
class Core final : public CoreState, public Task {
 public:
  /// What the core is showing to its observers: an instruction or a remark.
  struct CurrentInstruction {
    uint64_t number = 0;          ///< No two have the same.
    const void* frame = nullptr;  ///< Of the runtime's function that the kernel called.
    const void* instruction = nullptr;
    ExecuteFunction execute = nullptr;
    /// In place of `frame`, for an instruction that has waited in a queue.
    const CallStack* issued_at = nullptr;
    /// CallStack::HashOfCallers for the kernel's stack, if that is known already, and otherwise 0.
    uint64_t stack_hash = 0;
  };

  Core(Arch chip, CoreKind kind);
  ~Core() override;

  /// The core that runs on this thread.
  static Core& Current() { return static_cast<Core&>(CurrentCore()); }

  /// Readies the core to run `entry`, with fresh memories and registers.
  void Assign(LaunchContext& run, const CorePlace& where, KernelEntry entry);

  /// The core of this block whose memory holds an on-chip address, or else this one.
  const Core& HolderOf(Address at) const { return OwnerOf(at.memory) == place.kind ? *this : PeerThatHolds(at); }
  Core& HolderOf(Address at) { return const_cast<Core&>(std::as_const(*this).HolderOf(at)); }

  /// From the core itself: stops the launch with a finding at `calls`.
  [[noreturn]] void Fail(Fault fault, const CallStack& calls);

  /// From the core itself: ends it at once and without a finding, because its launch has stopped.
  [[noreturn]] void Cancel();

  /// `state` holds all that a spinning core's next turn depends on. Empty stands for its stack.
  [[gnu::noinline]] void YieldIfSpinning(std::span<const std::byte> state = {});
  CallStack SuspendedCalls() const override;
  bool RepeatsItself() const override { return spin_detector_.repeats(); }
  void ForgetStates() override { spin_detector_.ForgetStates(); }
  bool TurnToOtherWork() override;
  /// Calls `visit(bytes)` for each memory that the core's loops may keep their progress in, apart from its stack.
  void ForEachMemory(const std::function<void(std::span<const std::byte>)>& visit) const;

  /// Waits for another core.
  void WaitFor(const Condition& condition);
  /// Under --shake, lets another core run now and then.
  void MaybeGiveWay();
  /// A vector or SIMT function is about to run.
  void BeforeFunction();
  void RunQueued(const ErasedInstruction& instruction, const CallStack& calls);
  /// Sets CoreState::tracks_order.
  void TrackOrder(bool tracks);

  std::byte* ReserveArray(const void* site, Memory memory, size_t bytes, size_t alignment);

  /// This core's copy of a variable, which starts each launch as zeros.
  void* BlockLocal(const void* variable, size_t bytes);
  bool HasBlockLocalAt(const void* address) const;

  /// The last on-chip array that starts at or before `address`, if any.
  std::span<const std::byte> ArrayAt(const std::byte* address) const;

  void BeginInstruction(const void* frame, const void* instruction = nullptr, ExecuteFunction execute = nullptr) {
    current_instruction_ = {NextInstructionNumber(), frame, instruction, execute};
  }
  /// The same for an access that AccessRuns collects.
  void BeginAccess(const void* frame, uint64_t stack_hash, const CallStack* issued_at = nullptr) {
    current_instruction_ = {
        .number = NextInstructionNumber(), .frame = frame, .issued_at = issued_at, .stack_hash = stack_hash};
  }
  void ResumeInstruction(const CurrentInstruction& interrupted) { current_instruction_ = interrupted; }
  /// The launch's, or null.
  AccessRuns* access_runs() const { return access_runs_; }
  /// Shows the observers the accesses that have been collected, if any.
  void FlushAccessRuns();
  const CurrentInstruction& current_instruction() const { return current_instruction_; }
  /// Lets an observer execute the instruction that it is shown, on data of its own. Returns false on a fault.
  bool TryExecute() const;
  ScalarAccess& last_scalar_access() { return last_scalar_access_; }

  /// The running fiber's stack, without the frames that every kernel is called from.
  std::span<const std::byte> kernel_stack() const {
    const std::span<const std::byte> stack = fiber().stack();
    return is_in_thread() ? stack : std::span(stack.data(), entry_frame_);
  }

  /// A small number that no other Core object has.
  uint32_t slot() const { return slot_; }
  LaunchContext& run() const { return *run_; }
  EventFlags& events() { return events_; }
  PipeQueues& pipes() { return pipes_; }
  WriteBackCache& write_back_cache() { return write_back_cache_; }
  PollDetector& poll_detector() { return poll_detector_; }
  bool is_shaken() const { return shake_.has_value(); }
  CoreOutput& output() { return output_; }
  ThreadBlock& threads() { return threads_ != nullptr ? *threads_ : MakeThreads(); }
  const ThreadBlock& threads() const { return *threads_; }
  /// Whether a SIMT function is still under way, although its kernel has gone on.
  bool has_threads_beside = false;
  /// Runs such a function to its end, if there is one.
  void FinishThreads();
  bool is_in_thread() const { return is_in_inner(); }
  /// Adds the running SIMT thread to a finding's message, if there is one.
  std::string WithThread(std::string message) const;
  VectorUnit& vector_unit() { return vector_unit_; }

  /// Set from a signal's handler that could not cancel the core where it was. Its next instruction does.
  std::atomic<bool> is_to_be_cancelled = false;
  /// A subscript was outside its array, so the access that follows it is too.
  bool has_bad_subscript = false;
  bool is_working_space_open = false;
  /// The program's constants and variables, in that order, around those that the kernel has used last.
  std::array<std::span<const std::byte>, 2> recent_program_data;

 private:
  struct Array {
    const void* site;
    std::byte* storage;
    size_t bytes;
  };

  /// Each core counts in a range of its own.
  uint64_t NextInstructionNumber() { return ++instructions_; }
  ThreadBlock& MakeThreads();
  const Core& PeerThatHolds(Address at) const;
  void Run() override;
  void OnSwitchIn() override;
  void OnSwitchOut() override;

  std::array<std::unique_ptr<OnChipMemory>, kOnChipMemoryCount> own_memories_;
  VectorUnit vector_unit_ = {};
  std::unique_ptr<ThreadBlock> threads_;
  const uint32_t slot_;
  uint64_t instructions_ = uint64_t{slot_} << 44;
  AccessRuns* access_runs_ = nullptr;
  CurrentInstruction current_instruction_;
  ScalarAccess last_scalar_access_ = {};
  LaunchContext* run_ = nullptr;
  KernelEntry entry_ = nullptr;
  const std::byte* entry_frame_ = nullptr;
  EventFlags events_;
  PipeQueues pipes_{*this};
  WriteBackCache write_back_cache_;
  std::optional<std::minstd_rand> shake_;
  CoreOutput output_;
  SpinDetector spin_detector_;
  PollDetector poll_detector_;
  uint32_t samples_ = 0;
  std::vector<Array> arrays_;
  std::map<const void*, std::vector<std::max_align_t>> block_locals_;
};

/// "vector core 3", or "vector core 3 (and 2 more cores)".
std::string NameCores(const CorePlace& first, size_t others = 0);

}  // namespace belay::detail
