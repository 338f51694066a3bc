// Logical time. A pipe starts its instructions in order but may finish them in any, so each has two counts: how far it
// has issued, and how far each other pipe, and the pipe itself, knows it to have finished.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "runtime/tools/check/per_core.h"

namespace belay::detail::check {

/// A stretch of one pipe's instructions with no signal between them. The first is 1.
using Epoch = uint32_t;

/// When an instruction was issued.
struct Moment {
  CoreId core;
  Pipe pipe;
  Epoch epoch;
};

/// For each pipe of one core, the last epoch that is known to have finished.
struct PipeClock {
  void Join(const PipeClock& other) {
    for (size_t i = 0; i < epochs.size(); ++i) epochs[i] = std::max(epochs[i], other.epochs[i]);
  }
  Epoch& operator[](Pipe pipe) { return epochs[Index(pipe)]; }
  Epoch operator[](Pipe pipe) const { return epochs[Index(pipe)]; }

  std::array<Epoch, kPipeCount + 1> epochs = {};
};

/// What is known about any number of cores. Copies share their storage.
class VectorClock {
 public:
  VectorClock() = default;
  VectorClock(CoreId core, const PipeClock& clock) : clocks_(std::make_shared<Clocks>(1, std::pair(core, clock))) {}

  const PipeClock* Find(CoreId core) const;
  bool Covers(const Moment& moment) const;
  void Join(const VectorClock& other);
  bool empty() const { return clocks_ == nullptr; }

 private:
  using Clocks = std::vector<std::pair<CoreId, PipeClock>>;

  std::shared_ptr<const Clocks> clocks_;  ///< Sorted by core.
};

/// What one pipe hands to another of its core.
struct Handover {
  PipeClock own;
  VectorClock remote;
};

/// The order among the instructions of one core, and what that core knows of others.
class CoreClocks {
 public:
  explicit CoreClocks(CoreId id = 0) : id_(id) {}

  /// The moment of an instruction that `pipe` issues now.
  Moment Issue(Pipe pipe) {
    if (!std::exchange(is_open_[Index(pipe)], true)) ++issued_[pipe];
    return {id_, pipe, issued_[pipe]};
  }

  /// Whether `earlier` has finished before the next instruction of `pipe` starts.
  bool Orders(const Moment& earlier, Pipe pipe) const {
    if (earlier.core != id_) return remote_.Covers(earlier) || remote_of_pipe_[Index(pipe)].Covers(earlier);
    return earlier.epoch <= known_[Index(pipe)][earlier.pipe] ||
           (earlier.pipe == Pipe::kScalar && pipe == Pipe::kScalar);
  }

  /// What holds once the earlier instructions of `pipe` have finished.
  Handover Release(Pipe pipe) {
    is_open_[Index(pipe)] = false;
    PipeClock clock = known_[Index(pipe)];
    clock[pipe] = issued_[pipe];
    return {clock, remote_of_pipe_[Index(pipe)]};
  }

  /// The same, for other cores. The scalar unit has issued the signal, so its own earlier accesses are included.
  VectorClock Publish(Pipe pipe);

  /// Later instructions of `pipe` start after these. The scalar unit issues everything, so it passes them on to all.
  void Acquire(Pipe pipe, const PipeClock& clock) {
    if (pipe != Pipe::kScalar) return known_[Index(pipe)].Join(clock);
    for (PipeClock& each : known_) each.Join(clock);
  }
  void Acquire(Pipe pipe, const Handover& handover) {
    Acquire(pipe, handover.own);
    if (!handover.remote.empty()) Acquire(pipe, handover.remote);
  }
  void Acquire(Pipe pipe, const VectorClock& known);
  void Acquire(const VectorClock& known) { Acquire(Pipe::kScalar, known); }

  void FinishAllPipes();

  const PipeClock& KnownTo(Pipe pipe) const { return known_[Index(pipe)]; }
  VectorClock RemoteKnownTo(Pipe pipe) const;

 private:
  CoreId id_;
  PipeClock issued_;
  std::array<bool, kPipeCount> is_open_ = {};
  std::array<PipeClock, kPipeCount> known_;
  VectorClock remote_;
  /// What a pipe knows beyond `remote_`, from waits that held back only some pipes.
  std::array<VectorClock, kPipeCount> remote_of_pipe_;
};

}  // namespace belay::detail::check
