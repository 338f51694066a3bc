#include "runtime/core/simt/thread_block.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>

#include "belay/core/report.h"
#include "runtime/base/log.h"
#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"

__thread dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace belay::detail {

__thread ThreadState current_thread;
__thread PausedLoops* paused_loops;

namespace {

// Far more than a thread has on the device, for unoptimised frames and the runtime's own calls.
constexpr size_t kStackBytes = size_t{256} << 10;
constexpr int32_t kPollsPerTurn = 128;
/// A warp that has met this often lets the others run.
constexpr int kMeetingsPerTurn = 64;

std::span<const uint64_t> StepsOf(const ThreadPlace& place) {
  return {place.steps, std::min(place.depth + 1, ThreadPlace::kMaxDepth)};
}

void CopyPlace(ThreadPlace& to, const ThreadPlace& from) {
  to.depth = from.depth;
  for (size_t i = 0; i < StepsOf(from).size(); ++i) to.steps[i] = from.steps[i];
}

std::strong_ordering operator<=>(const ThreadPlace& a, const ThreadPlace& b) {
  return std::lexicographical_compare_three_way(StepsOf(a).begin(), StepsOf(a).end(), StepsOf(b).begin(),
                                                StepsOf(b).end());
}

template <typename Visit>
void ForEachLane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

dim3 IndexOf(uint32_t rank, dim3 shape) {
  if (rank < shape.x || shape.y * shape.z == 1) return {rank, 0, 0};
  return {rank % shape.x, rank / shape.x % shape.y, rank / shape.x / shape.y};
}

std::string NameIndex(dim3 index, dim3 shape) {
  return shape.y * shape.z == 1 ? std::to_string(index.x) : fmt::format("({}, {}, {})", index.x, index.y, index.z);
}

/// A thread's place counts the turns of its loops, and the compiler may keep a copy of a count in a register or on the
/// stack. Such words are left out, or a thread that waits for ever would never repeat itself.
size_t DigestOf(std::span<const std::byte> stack, const ThreadPlace& place) {
  size_t digest = 0;
  for (size_t at = 0; at + sizeof(uint64_t) <= stack.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &stack[at], sizeof(word));
    const auto is_copy = [&](uint64_t step) { return step >> 32 != 0 && (word == step || word == step - 1); };
    if (std::ranges::none_of(StepsOf(place), is_copy)) digest = std::rotl(digest ^ word, 29) * 0x9e3779b97f4a7c15;
  }
  return digest;
}

}  // namespace

ThreadBlock::ThreadBlock(Core& core) : core_(core), fiber_(kStackBytes), offered_(kMaxThreads) {}

ThreadBlock& ThreadBlock::Current() {
  Core& core = Core::Current();
  if (!core.is_in_thread()) Fail(FindingKind::kBadParameter, "only a SIMT thread can make this call");
  return core.threads();
}

bool ThreadBlock::Run(dim3 shape, dim3 grid, ThreadLoop loop, const void* closure) {
  shape_ = shape, index_ = IndexOf(core_.place.block, grid), grid_ = grid;
  loop_ = loop, closure_ = closure;
  count_ = shape.x * shape.y * shape.z;
  watcher_ = nullptr;
  for (CoreObserver* observer : core_.run().observers()) {
    if (watcher_ == nullptr) watcher_ = observer->thread_watcher();
  }
  operations_.assign(watcher_ != nullptr ? RoundUpTo<uint32_t>(count_, warpSize) : 0, 0);
  threads_at_barriers_ = 0;
  current_thread.is_traced = false;
  // A fault has cut the last block short, or this is the first.
  if (waiting_ != 0 || threads_.empty()) warps_ = {}, arrivals_ = {};
  if (threads_.size() < count_) threads_.resize(count_);
  next_ = waiting_ = 0;
  last_to_poll_ = kMaxThreads;
  is_stalled_ = false;
  is_observed_ = core_.observed && core_.run().shows_every_access();
  // The profiler takes each thread from its start to its end. The checker's verdict does not depend on their order.
  loops_.may_pause = watcher_ == nullptr && count_ >= warpSize;
  loops_.is_resuming = false;
  loops_.count = 0;
  Show({ThreadEvent::Kind::kBlockStart, 0, count_});

  may_step_aside_ = true, steps_aside_ = false;
  times_stuck_ = 0;
  Finish();
  may_step_aside_ = false;
  return std::exchange(steps_aside_, false);
}

void ThreadBlock::End() {
  has_plain_wait_ = false;
  if (core_.observed)
    Issue(ThreadEvent{ThreadEvent::Kind::kBlockEnd, 0, count_, OperationsOfWarps(), threads_at_barriers_,
                      current_thread.is_traced});
}

// Every thread has started by then, and has its own copy of the closure.
bool ThreadBlock::StepAside() {
  steps_aside_ = may_step_aside_ && is_stalled_ && next_ == count_ && loops_.count == 0;
  if (steps_aside_) loops_.may_pause = false;
  return steps_aside_;
}

bool ThreadBlock::GiveUpPlainWaits() {
  ++times_stuck_;
  return has_plain_wait_;
}

bool ThreadBlock::LeavesPlainWait() {
  if (times_stuck_ < 2) {
    has_plain_wait_ = true;
    return false;
  }
  static constexpr const char* kCause =
      "no core can end this wait. The loop reads nothing volatile, so the device's compiler may remove it, and the "
      "thread goes on as it then would";
  static std::once_flag warned;
  if (!is_observed_)
    std::call_once(warned, [] { Log(LogLevel::kWarning, "in a SIMT function, {}; belay check shows where", kCause); });
  Remark(Severity::kError, FindingKind::kDeadlock, "%s", kCause);
  has_progressed_ = true;
  return true;
}

void ThreadBlock::Finish() {
  while (!steps_aside_ && RunRound()) {
    if (has_polled_ && !has_progressed_) Stall();
  }
}

bool ThreadBlock::RunRound() {
  const std::span warps(warps_.data(), CeilDivide<uint32_t>(count_, warpSize));
  const auto has_threads = [&] { return next_ < count_ || waiting_ != 0; };
  has_progressed_ = has_polled_ = has_plain_wait_ = false;
  for (uint32_t warp = 0; warp < warps.size() && has_threads(); ++warp) RunWarp(warp);
  if (waiting_ != 0 && std::ranges::none_of(warps, [](const Warp& warp) { return (warp.ready | warp.spinning) != 0; }))
    FailAtBarrier();
  if (has_progressed_) core_.activity.wrote_global_memory = true;
  if (has_threads() || ResumeLoops()) return true;
  End();
  return false;
}

bool ThreadBlock::ResumeLoops() {
  if (loops_.count == 0) return false;
  // Every start runs all threads up to their loops, so the last few that still have work finish it in one.
  loops_.may_pause = std::exchange(loops_.count, 0) >= count_ / 4;
  loops_.is_resuming = true;
  next_ = 0;
  return true;
}

void ThreadBlock::RunWarp(uint32_t number) {
  Warp& warp = warps_[number];
  warp.ready |= std::exchange(warp.spinning, 0);
  for (int meetings = 0; meetings < kMeetingsPerTurn; ++meetings) {
    ForEachLane(std::exchange(warp.ready, 0), [&](uint32_t lane) { Resume(number * warpSize + lane); });
    while (next_ < std::min(count_, (number + 1) * warpSize)) {
      has_thread_ = false;
      fiber_.Prepare(
          [](void* block) { static_cast<ThreadBlock*>(block)->loop_(static_cast<ThreadBlock*>(block)->closure_); },
          this);
      Enter();
    }
    if (warp.ready == 0 && !ReleaseLanes(number)) return;
  }
}

bool ThreadBlock::ReleaseLanes(uint32_t number) {
  Warp& warp = warps_[number];
  const uint32_t waiting = warp.converging | warp.fencing;
  if (waiting == 0) return false;
  const Thread* lanes = &threads_[number * warpSize];
  const ThreadPlace* earliest = &lanes[std::countr_zero(waiting)].place;
  uint32_t group = 0;
  ForEachLane(waiting, [&](uint32_t lane) {
    const std::strong_ordering order = lanes[lane].place <=> *earliest;
    if (order < 0) earliest = &lanes[lane].place, group = 0;
    if (order <= 0) group |= 1U << lane;
  });
  // A fence waits for no lane that spins, since that may want a lock which the others hold.
  const bool is_fence = (group & warp.converging) == 0;
  bool is_awaited = false;
  ForEachLane(is_fence ? 0 : warp.spinning,
              [&](uint32_t lane) { is_awaited |= (lanes[lane].place <=> *earliest) <= 0; });
  if (is_awaited) return false;

  warp.ready = warp.shared.active = group;
  warp.converging &= ~group, warp.fencing &= ~group;
  warp.shared.non_zero = 0;
  ForEachLane(group, [&](uint32_t lane) {
    warp.shared.values[lane] = offered_[number * warpSize + lane];
    warp.shared.non_zero |= uint32_t{warp.shared.values[lane] != 0} << lane;
  });
  Show({is_fence ? ThreadEvent::Kind::kFence : ThreadEvent::Kind::kConverge, number * warpSize});
  return true;
}

void ThreadBlock::Resume(uint32_t number) {
  const Thread& thread = threads_[number];
  --waiting_;
  fiber_.Restore(thread.frames);
  threadIdx = thread.index;
  CopyPlace(current_thread.place, thread.place);
  current_thread.row_end = 0;
  has_thread_ = true;
  Enter();
}

void ThreadBlock::Enter() {
  blockIdx = index_, blockDim = shape_, gridDim = grid_;
  paused_loops = &loops_;
  current_thread.count = count_;
  current_thread.operations = 0;
  suspended_ = kMaxThreads;
  core_.RunInner(fiber_);
  current_thread.count = 0;
  if (suspended_ == kMaxThreads) return;
  CollectOperations(suspended_);
  fiber_.Save(threads_[suspended_].frames);
}

void ThreadBlock::CollectOperations(uint32_t thread) {
  if (watcher_ != nullptr) operations_[thread] += std::exchange(current_thread.operations, 0);
}

uint64_t ThreadBlock::OperationsOfWarps() const {
  uint64_t sum = 0;
  for (size_t first = 0; first < operations_.size(); first += warpSize)
    sum += std::ranges::max(std::span(operations_).subspan(first, warpSize));
  return sum;
}

bool ThreadBlock::StartNext() {
  has_progressed_ = true;
  if (std::exchange(has_thread_, true)) {
    Show({ThreadEvent::Kind::kThreadEnd, ThreadRank()});
    CollectOperations(ThreadRank());
    // One that has waited leaves its stack to the others that have.
    if (current_thread.row_end == 0) return false;
    next_ = ThreadRank() + 1;
  }
  if (next_ == count_) return false;
  threadIdx = IndexOf(next_, shape_);
  current_thread.row_end = is_observed_ || watcher_ != nullptr ? threadIdx.x + 1 : shape_.x;
  current_thread.place.depth = 0;
  return true;
}

void ThreadBlock::Wait(uint32_t Warp::* state) {
  suspended_ = ThreadRank();
  Thread& thread = threads_[suspended_];
  thread.index = threadIdx;
  thread.frame = __builtin_frame_address(0);
  CopyPlace(thread.place, current_thread.place);
  warps_[suspended_ / warpSize].*state |= 1U << suspended_ % warpSize;
  next_ = std::max(next_, suspended_ + 1);
  ++waiting_;
  fiber_.Suspend();
}

const WarpValues& ThreadBlock::Converge(uint64_t value, bool is_fence) {
  const uint32_t thread = ThreadRank();
  ++current_thread.operations;
  offered_[thread] = value;
  Wait(is_fence ? &Warp::fencing : &Warp::converging);
  return warps_[thread / warpSize].shared;
}

// The groups of each size are the nodes of one level of a binary tree, and the whole block has entry 0.
uint32_t& ThreadBlock::ArrivalsAt(uint32_t first, uint32_t size) {
  return arrivals_[size == 0 ? 0 : (kMaxThreads + first) / size];
}

void ThreadBlock::Sync(uint32_t size) {
  const uint32_t thread = ThreadRank(), first = size == 0 ? 0 : thread / size * size, count = size == 0 ? count_ : size;
  ++threads_at_barriers_;
  Show({ThreadEvent::Kind::kArrival, thread, size});
  if (uint32_t& arrivals = ArrivalsAt(first, size); ++arrivals < count) {
    Wait(&Warp::at_barrier);
  } else {
    arrivals = 0;
    for (Warp& warp : std::span(&warps_[first / warpSize], CeilDivide<uint32_t>(count, warpSize)))
      warp.ready |= std::exchange(warp.at_barrier, 0);
    Show({ThreadEvent::Kind::kBarrier, first, count});
    Wait(&Warp::ready);
  }
}

void ThreadBlock::YieldIfSpinning() {
  core_.activity.polls_left = kPollsPerTurn;
  has_polled_ = true;
  if (std::exchange(last_to_poll_, ThreadRank()) != ThreadRank()) return;
  spinning_calls_ = core_.CaptureCalls();
  Wait(&Warp::spinning);
}

void ThreadBlock::Stall() {
  size_t digest = 0;
  for (uint32_t number = 0; number < count_; ++number) {
    const Warp& warp = warps_[number / warpSize];
    if (((warp.ready | warp.spinning) >> number % warpSize & 1) == 0) continue;
    digest = digest * 31 + DigestOf(threads_[number].frames.stack, threads_[number].place);
  }
  is_stalled_ = !spinning_calls_.addresses().empty();
  core_.YieldIfSpinning(std::as_bytes(std::span(&digest, 1)));
  is_stalled_ = false;
}

void ThreadBlock::FailAtBarrier() {
  const auto waits = [&](uint32_t thread) {
    return (warps_[thread / warpSize].at_barrier >> thread % warpSize & 1) != 0;
  };
  uint32_t waiter = 0, absent = 0;
  while (!waits(waiter)) ++waiter;
  while (absent < count_ && waits(absent)) ++absent;
  const std::string cause = absent < count_
                                ? fmt::format("{} has ended without reaching it", NameThread(absent, core_.place.block))
                                : "they are not all waiting for the same group";
  fiber_.Restore(threads_[waiter].frames);
  core_.Fail(
      {FindingKind::kDeadlock, fmt::format("{} of {} threads wait at a barrier, and {}", waiting_, count_, cause)},
      CallStack::Walk(threads_[waiter].frame, fiber_.stack()));
}

void ThreadBlock::Show(const ThreadEvent& event) const {
  if (is_observed_) Issue(event);
}

std::string ThreadBlock::NameThread(uint32_t thread, uint32_t block) const {
  return fmt::format("thread {} of block {}", NameIndex(IndexOf(thread, shape_), shape_),
                     NameIndex(IndexOf(block, grid_), grid_));
}

}  // namespace belay::detail
