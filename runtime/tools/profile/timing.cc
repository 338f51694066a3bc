// The scalar unit of each core issues ops in order into a queue for each pipe, and each pipe works through its queue.
// Cores meet only in signals and in the memory system, so each runs on until all its pipes wait for one of those.
// Transfers are then served in the order of their start.
#include "runtime/tools/profile/timing.h"

#include <algorithm>
#include <queue>

#include "runtime/tools/profile/function_cycles.h"
#include "runtime/tools/profile/signal_log.h"

namespace belay::detail::profile {
namespace {

/// The scalar unit stalls when a pipe has this many ops that have not started.
constexpr uint32_t kQueueDepth = 32;
/// What the cores share if only the beginning of a launch is timed.
constexpr int64_t kOpsOfBeginning = 100'000, kRequestsOfBeginning = 1'200'000;

struct TimedPipe {
  struct Entry {
    Op op;
    double time = 0;  ///< Of its issue, and once it has left the queue, of that.
  };

  bool is_empty() const { return issued == retired; }
  Entry& head() { return queue[retired % kQueueDepth]; }

  std::array<Entry, kQueueDepth> queue;
  uint64_t issued = 0, retired = 0;
  double free = 0;  ///< When it can start another op.
  double done = 0;  ///< When all that it has started has finished.
  double busy_since = 0, last_start = 0, earliest_end = 0;
  bool awaits_memory = false, has_copied = false;
};

struct TimedCore {
  TimedPipe& scalar() { return pipes[Index(Pipe::kScalar)]; }

  uint32_t number = 0;
  bool is_running = false, has_next = false;
  double start = 0;
  Op next;
  TapeReader tape;
  std::array<TimedPipe, kPipeCount> pipes;
  size_t slices_left = 0;
  int64_t ops_left = INT64_MAX, requests_left = INT64_MAX;
  std::vector<bool> has_used_site;
};

class Timer {
 public:
  Timer(const Recording& recording, const ChipCosts& costs, const TimingOptions& options)
      : recording_(recording),
        costs_(costs.fitted),
        what_if_(options.what_if),
        line_of_site_(options.line_of_site),
        cycles_per_ns_(recording.part->clock_mhz / 1000.0),
        per_block_(recording.cores_per_block()),
        places_(std::min(recording.blocks,
                         recording.ratio.cube != 0 ? recording.part->cube_cores : recording.part->vector_cores)),
        cores_(size_t{places_} * per_block_),
        memory_(*recording.part, costs),
        signals_(recording.tapes.size(), recording.channels) {
    timing_.slices.reserve(options.slice_limit);
    if (!line_of_site_.empty())
      timing_.lines.assign(cores_.size(), std::vector<LineTime>(std::ranges::max(line_of_site_) + 1));
    for (uint32_t core = 0; core < cores_.size(); ++core) {
      const uint32_t place = core / per_block_, within = core % per_block_;
      const bool is_cube = within < recording.ratio.cube;
      timing_.cores.push_back({is_cube ? CoreKind::kCube : CoreKind::kVector,
                               is_cube ? place : place * recording.ratio.vector + within - recording.ratio.cube});
      cores_[core].slices_left = options.slice_limit / cores_.size();
      if (!options.only_beginning) continue;
      cores_[core].ops_left = kOpsOfBeginning / std::ssize(cores_);
      cores_[core].requests_left = kRequestsOfBeginning / std::ssize(cores_);
    }
  }

  Timing Run() && {
    dispatcher_free_ = costs_.launch_ns * cycles_per_ns_;
    for (uint32_t place = 0; place < places_; ++place) events_.push({0, place * per_block_, kBlockStart});
    while (!events_.empty() || !woken_.empty() || ReleaseStuckWait()) {
      if (!woken_.empty()) {
        const uint32_t core = woken_.back();
        woken_.pop_back();
        Advance(core);
        continue;
      }
      const Event event = events_.top();
      events_.pop();
      event.pipe == kBlockStart ? StartBlock(event.core, event.time) : ServeTransfer(event);
    }
    const double waves = CeilDivide(recording_.blocks, places_);
    timing_.overhead =
        cycles_per_ns_ * (costs_.launch_ns + std::max(recording_.blocks * costs_.dispatch_ns + costs_.block_ns,
                                                      places_ * costs_.dispatch_ns + waves * costs_.block_ns));
    timing_.traffic = memory_.traffic();
    if (2 * timing_.slices.size() < timing_.slices.capacity()) timing_.slices.shrink_to_fit();
    return std::move(timing_);
  }

 private:
  static constexpr uint8_t kBlockStart = kPipeCount;

  struct Event {
    double time;
    uint32_t core;
    uint8_t pipe;

    bool operator>(const Event& other) const {
      return time != other.time ? time > other.time : std::pair(core, pipe) > std::pair(other.core, other.pipe);
    }
  };

  void StartBlock(uint32_t first_core, double time) {
    if (next_block_ == recording_.blocks) return;
    dispatcher_free_ = std::max(dispatcher_free_, time) + costs_.dispatch_ns * cycles_per_ns_;
    for (uint32_t i = per_block_; i-- > 0;) {
      TimedCore& core = cores_[first_core + i];
      core.number = next_block_ * per_block_ + i;
      core.start = dispatcher_free_ + costs_.block_ns * cycles_per_ns_;
      core.is_running = true;
      core.tape.Open(recording_.store, recording_.tapes[core.number]);
      ReadNext(core);
      for (TimedPipe& pipe : core.pipes) pipe.free = pipe.done = pipe.busy_since = core.start;
      woken_.push_back(first_core + i);
    }
    ++next_block_;
  }

  void ReadNext(TimedCore& core) {
    core.has_next = core.tape.Next(core.next);
    if (!core.has_next || (--core.ops_left >= 0 && core.requests_left >= 0)) return;
    core.has_next = false;
    timing_.is_of_beginning = true;
  }

  [[gnu::noinline]] void EndCore(uint32_t index) {
    TimedCore& core = cores_[index];
    core.is_running = false;
    CoreTotals& totals = timing_.cores[index];
    totals.end = EndOfAll(core);
    totals.active += totals.end - core.start;
    timing_.cycles = std::max(timing_.cycles, totals.end);
    const uint32_t first = index - index % per_block_;
    double end = 0;
    for (uint32_t i = first; i < first + per_block_; ++i) {
      if (cores_[i].is_running) return;
      end = std::max(end, timing_.cores[i].end);
    }
    for (uint32_t i = first; i < first + per_block_ && !recording_.signals_cross_blocks; ++i)
      signals_.Forget(cores_[i].number);
    events_.push({end, first, kBlockStart});
  }

  static double EndOfAll(const TimedCore& core) {
    double end = 0;
    for (const TimedPipe& pipe : core.pipes) end = std::max({end, pipe.free, pipe.done});
    return end;
  }

  static bool IsDrained(const TimedCore& core) { return std::ranges::all_of(core.pipes, &TimedPipe::is_empty); }

  [[gnu::flatten]] void Advance(uint32_t index) {
    TimedCore& core = cores_[index];
    if (!core.is_running) return;
    for (bool has_moved = true; std::exchange(has_moved, false);) {
      for (TimedPipe& pipe : core.pipes) has_moved |= !pipe.is_empty() && !pipe.awaits_memory && Retire(index, pipe);
      while (core.has_next && Issue(index, core.next)) {
        ReadNext(core);
        has_moved = true;
      }
    }
    if (!core.has_next && IsDrained(core)) EndCore(index);
  }

  bool Issue(uint32_t index, const Op& op) {
    TimedCore& core = cores_[index];
    TimedPipe &scalar = core.scalar(), &pipe = core.pipes[Index(op.pipe)];
    if (op.pipe == Pipe::kScalar) {
      if (!Start(index, op, scalar.free)) return false;
    } else {
      if (pipe.issued - pipe.retired == kQueueDepth) return false;
      TimedPipe::Entry& entry = pipe.queue[pipe.issued++ % kQueueDepth];
      scalar.free = std::max(scalar.free, entry.time);
      entry = {op, scalar.free};
    }
    if (op.issuer != Issuer::kImplied) {
      const double cycles = CyclesToIssue(core, op);
      SiteTotals& site = SiteOf(op);
      ++site.instructions;
      site.scalar += cycles;
      timing_.cores[index].busy[Index(Pipe::kScalar)] += cycles;
      AddToLine(index, op.site, Pipe::kScalar, scalar.free, scalar.free + cycles);
      scalar.free += cycles;
    }
    if (op.pipe != Pipe::kScalar) Retire(index, pipe);
    return true;
  }

  double CyclesToIssue(TimedCore& core, const Op& op) const {
    if (op.site >= core.has_used_site.size()) core.has_used_site.resize(op.site + 1);
    const double fetch = core.has_used_site[op.site] ? 0 : costs_.first_use;
    core.has_used_site[op.site] = true;
    const bool is_sync = std::holds_alternative<Signal>(op.action) || std::holds_alternative<Await>(op.action) ||
                         std::holds_alternative<Drain>(op.action);
    const double own = is_sync ? costs_.sync_issue : op.issuer == Issuer::kMatmul ? costs_.matmul_issue : costs_.issue;
    return (fetch + own) * (op.issuer == Issuer::kRoutine ? costs_.routine_overhead_share : 1);
  }

  void AddToLine(uint32_t index, SiteId site, Pipe pipe, double start, double end) {
    if (site >= line_of_site_.size()) return;
    LineTime& line = timing_.lines[index][line_of_site_[site]];
    line.busy[Index(pipe)] += end - start;
    line.in_any_pipe += std::max(0.0, end - std::max(start, line.counted_until));
    line.counted_until = std::max(line.counted_until, end);
  }

  bool Retire(uint32_t index, TimedPipe& pipe) {
    const uint64_t before = pipe.retired;
    while (!pipe.is_empty() && !pipe.awaits_memory) {
      TimedPipe::Entry& entry = pipe.head();
      entry.time = std::max(entry.time, pipe.free);
      if (!Start(index, entry.op, entry.time)) break;
      ++pipe.retired;
    }
    return pipe.retired != before;
  }

  /// Returns false if the op must wait.
  bool Start(uint32_t index, const Op& op, double time) {
    return std::visit(
        [&](const auto& action) { return Start(index, cores_[index].pipes[Index(op.pipe)], op, action, time); },
        op.action);
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const Compute& compute, double time) {
    double setup = costs_.load_setup, latency = costs_.load_latency;
    if (op.pipe == Pipe::kCube) std::tie(setup, latency) = std::pair(costs_.cube_setup, costs_.cube_latency);
    if (op.pipe == Pipe::kVector) std::tie(setup, latency) = std::pair(costs_.vector_setup, costs_.vector_latency);
    if (op.pipe == Pipe::kScalar) setup = latency = 0;
    const bool is_of_routine = op.issuer == Issuer::kRoutine;
    const double overhead_share = is_of_routine ? costs_.routine_overhead_share : 1;
    const double work_share = is_of_routine ? costs_.routine_work_share : 1;
    const double conflicts = what_if_.no_bank_conflicts && !is_of_routine ? 0 : compute.conflict_cycles;
    if (!is_of_routine) SiteOf(op).bank_conflicts += conflicts;
    AddArithmetic(op.pipe, compute.operations, compute.cycles * work_share);
    const double end = time + setup * overhead_share + (compute.cycles + conflicts) * work_share;
    Occupy(index, pipe, op, time, {end, end + latency * overhead_share}, 0);
    return true;
  }

  void AddArithmetic(Pipe pipe, double operations, double cycles) {
    if (operations == 0) return;
    Arithmetic& arithmetic = pipe == Pipe::kCube ? timing_.cube : timing_.vector;
    arithmetic.operations += operations;
    arithmetic.cycles += cycles;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const RegisterWork& work, double time) {
    const double cycles = CyclesOf(work, costs_);
    AddArithmetic(op.pipe, OperationsOf(work), cycles);
    const double end = time + costs_.function_call + cycles;
    Occupy(index, pipe, op, time, {end, end + costs_.vector_latency}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const WarpSteps& steps, double time) {
    AddArithmetic(op.pipe, double{steps.steps} * warpSize, steps.steps * costs_.warp_step);
    const double end = time + costs_.function_call + CyclesOf(steps, costs_);
    // While a warp waits for its loads, the accesses of the others go on.
    Occupy(index, pipe, op, time, {end, end + steps.loads_in_a_row * costs_.thread_latency}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const WarpAccesses& accesses, double time) {
    using enum WarpAccesses::Kind;
    const double cycles = CyclesOf(accesses, costs_);
    const double avoidable = cycles - CyclesOf(IfAdjoining(accesses), costs_);
    SiteTotals& site = SiteOf(op);
    site.pipe = op.pipe;
    site.instructions += accesses.requests;
    site.is_of_threads = true;
    bool is_avoided = what_if_.no_contended_atomics;
    if (accesses.kind == kInUb) {
      site.bank_conflicts += avoidable;
      is_avoided = what_if_.no_bank_conflicts;
    } else if (accesses.kind == kLoad || accesses.kind == kStore) {
      site.scattering += avoidable;
      is_avoided = what_if_.threads_adjoin;
    } else if (accesses.kind == kAtomicInUb) {
      is_avoided = false;
    }
    const double end = time + cycles - (is_avoided ? avoidable : 0);
    Occupy(index, pipe, op, time, {end, end}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const SectorAtomics& atomics, double time) {
    if (what_if_.no_contended_atomics) return true;
    const double done = memory_.Serve(atomics, time);
    SiteOf(op).atomics += std::max(0.0, done - std::max(time, pipe.done));
    Occupy(index, pipe, op, time, {time, done}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const BufferSetup& /*setup*/, double time) {
    Occupy(index, pipe, op, time, {time + costs_.buffer_setup, time + costs_.buffer_setup}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const Transfer& transfer, double time) {
    const bool is_first = transfer.path != Transfer::Path::kOfThreads && !std::exchange(pipe.has_copied, true);
    pipe.awaits_memory = true;
    events_.push({time + (is_first ? costs_.first_copy : 0), index, static_cast<uint8_t>(op.pipe)});
    return false;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const ScalarAccesses& accesses, double time) {
    const double end = time + accesses.count * costs_.scalar_access + accesses.cache_misses * costs_.l2_latency;
    if (op.issuer == Issuer::kImplied) SiteOf(op).instructions += accesses.count;
    Occupy(index, pipe, op, time, {end, end}, 0);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& /*op*/, const Signal& signal, double time) {
    signals_.Send(cores_[index].number, signal.channel, {pipe.last_start, std::max(time, pipe.done)}, woken_);
    pipe.free = time;
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& /*op*/, const Await& await, double time) {
    const uint32_t number = cores_[index].number;
    const bool is_remote = await.core != Await::kOwnCore && await.core != number;
    if ((what_if_.pipes_never_wait && !is_remote) || std::exchange(releases_next_wait_, false)) return true;
    const std::optional<SignalLog::Sent> sent = signals_.Take(await, number, index);
    if (!sent) return false;
    // A signal to another core travels as far as a hit in L2.
    pipe.free = std::max(
        time, await.trails ? sent->last_start : sent->time + (is_remote ? costs_.l2_latency : costs_.event_latency));
    if (await.trails) pipe.earliest_end = std::max(pipe.earliest_end, sent->time);
    return true;
  }

  bool Start(uint32_t index, TimedPipe& pipe, const Op& op, const Drain& /*drain*/, double time) {
    if (op.pipe != Pipe::kScalar) {
      pipe.free = std::max(time, pipe.done);
    } else if (!what_if_.pipes_never_wait && std::ranges::count(what_if_.dropped_barriers, op.site) == 0) {
      if (!IsDrained(cores_[index])) return false;
      pipe.free = EndOfAll(cores_[index]) + costs_.event_latency;
    }
    return true;
  }

  void ServeTransfer(const Event& event) {
    TimedPipe& pipe = cores_[event.core].pipes[event.pipe];
    const Op& op = pipe.head().op;
    const auto& transfer = std::get<Transfer>(op.action);
    const uint64_t bytes = uint64_t{transfer.runs} * transfer.run_bytes;
    SiteTotals& site = SiteOf(op);
    site.bytes += bytes;
    site.runs += transfer.runs;
    cores_[event.core].requests_left -=
        static_cast<int64_t>(transfer.runs * CeilDivide<uint64_t>(transfer.run_bytes, 512));
    if (!transfer.continues && IsUnaligned(transfer)) ++site.unaligned_transfers;
    const bool is_ideal = std::ranges::count(what_if_.ideal_transfers, op.site) != 0;
    Occupy(event.core, pipe, op, pipe.head().time, memory_.Serve(transfer, event.time, event.core, is_ideal), bytes);
    pipe.awaits_memory = false;
    ++pipe.retired;
    Advance(event.core);
  }

  void Occupy(uint32_t index, TimedPipe& pipe, const Op& op, double start, MemorySystem::Service service,
              uint64_t bytes) {
    // Time in which it overlaps earlier instructions of its pipe counts as theirs.
    const double from = std::max(start, pipe.done);
    if (start > pipe.done) pipe.busy_since = start;
    pipe.last_start = start;
    pipe.free = std::max(service.pipe_free, pipe.earliest_end);
    pipe.done = std::max({pipe.done, service.done, pipe.earliest_end});
    const double busy = std::max(pipe.done - from, 0.0);
    timing_.cores[index].busy[Index(op.pipe)] += busy;
    SiteOf(op).busy += busy;
    AddToLine(index, op.site, op.pipe, from, from + busy);
    const Pipe computing = timing_.cores[index].kind == CoreKind::kCube ? Pipe::kCube : Pipe::kVector;
    if (op.pipe == Pipe::kMte2 || op.pipe == computing) {
      const TimedPipe& other = cores_[index].pipes[Index(op.pipe == computing ? Pipe::kMte2 : computing)];
      timing_.cores[index].overlap += std::max(0.0, std::min(pipe.done, other.done) - std::max(from, other.busy_since));
    }
    if (busy == 0 && op.issuer == Issuer::kImplied) return;
    if (cores_[index].slices_left == 0) {
      timing_.slices_are_cut = true;
    } else {
      --cores_[index].slices_left;
      timing_.slices.push_back({from, from + busy, static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX)),
                                static_cast<uint16_t>(index), op.site, op.pipe});
    }
  }

  SiteTotals& SiteOf(const Op& op) {
    if (op.site >= timing_.sites.size()) timing_.sites.resize(op.site + 1);
    SiteTotals& site = timing_.sites[op.site];
    if (op.issuer == Issuer::kImplied || op.site == kEventSite) return site;
    site.pipe = op.pipe;
    site.is_of_library = op.issuer != Issuer::kKernel;
    return site;
  }

  /// The launch has run to its end, so a wait that nothing answers here is the model's own: a queue that is too short
  /// for a wait written before its set, or a poll taken for another.
  bool ReleaseStuckWait() {
    for (uint32_t index = 0; index < cores_.size(); ++index) {
      TimedCore& core = cores_[index];
      if (!core.is_running) continue;
      releases_next_wait_ = true;
      woken_.push_back(index);
      return true;
    }
    return false;
  }

  const Recording& recording_;
  const FittedCosts costs_;
  const WhatIf& what_if_;
  const std::span<const uint32_t> line_of_site_;
  const double cycles_per_ns_;
  const uint32_t per_block_;
  const uint32_t places_;  ///< How many blocks run at once.
  std::vector<TimedCore> cores_;
  MemorySystem memory_;
  SignalLog signals_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::vector<uint32_t> woken_;
  uint32_t next_block_ = 0;
  double dispatcher_free_ = 0;
  bool releases_next_wait_ = false;
  Timing timing_;
};

}  // namespace

Timing Time(const Recording& recording, const ChipCosts& costs, const TimingOptions& options) {
  return Timer(recording, costs, options).Run();
}

PerPipe MeanBusyCycles(const Timing& timing, CoreKind kind) {
  const auto cores = static_cast<double>(std::ranges::count(timing.cores, kind, &CoreTotals::kind));
  PerPipe mean = {};
  for (const CoreTotals& core : timing.cores) {
    for (size_t pipe = 0; pipe < kPipeCount && core.kind == kind; ++pipe) mean[pipe] += core.busy[pipe] / cores;
  }
  return mean;
}

}  // namespace belay::detail::profile
