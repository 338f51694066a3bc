// Logical time. A pipe starts its instructions in order but may finish them in any, so each has two counts: how far it
// has issued, and how far each other pipe, and the pipe itself, knows it to have finished.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "belay/chip/ordering.h"
#include "runtime/base/assert.h"
#include "runtime/tools/check/per_core.h"

namespace belay::detail::check {

/// A stretch of one pipe's instructions with no signal between them. The first is 1.
using Epoch = uint32_t;

/// When an instruction was issued.
struct Timestamp {
  CoreId core;
  Pipe pipe;
  Epoch epoch;
};

/// How shadow memory packs the core and the epoch of a timestamp. The core takes only the bits that its launch needs,
/// which leaves an epoch all of its 32 bits with up to 4,096 cores, and 26 bits with the most that a launch can have.
class TimestampFormat {
 public:
  static constexpr uint32_t kBits = 44;

  explicit TimestampFormat(uint64_t cores = 1) : core_bits_(std::bit_width(cores - 1)) {
    BELAY_ASSERT(core_bits_ <= 18);
  }
  explicit TimestampFormat(const CorePlace& place)
      : TimestampFormat(uint64_t{place.block_count} * (place.ratio.cube + place.ratio.vector)) {}

  Epoch last_epoch() const { return std::min<uint64_t>((uint64_t{1} << (kBits - core_bits_)) - 1, UINT32_MAX); }

  uint64_t Pack(CoreId core, Epoch epoch) const {
    const uint64_t packed = uint64_t{epoch} << core_bits_ | core;
    BELAY_ASSERT(core >> core_bits_ == 0 && packed >> kBits == 0);
    return packed;
  }
  CoreId CoreOf(uint64_t packed) const { return packed & ((uint64_t{1} << core_bits_) - 1); }
  Epoch EpochOf(uint64_t packed) const { return packed >> core_bits_; }

 private:
  uint32_t core_bits_;
};

/// For each pipe of one core, the last epoch that is known to have finished.
struct PipeClock {
  void Join(const PipeClock& other) {
    for (size_t i = 0; i < epochs.size(); ++i) epochs[i] = std::max(epochs[i], other.epochs[i]);
  }
  Epoch& operator[](Pipe pipe) { return epochs[Index(pipe)]; }
  Epoch operator[](Pipe pipe) const { return epochs[Index(pipe)]; }
  bool operator==(const PipeClock&) const = default;

  /// One more than there are pipes, so that Join is a whole number of SIMD instructions.
  std::array<Epoch, kPipeCount + 1> epochs = {};
};

/// What is known about any number of cores. Copies share their storage.
class VectorClock {
 public:
  using Clocks = std::vector<std::pair<CoreId, PipeClock>>;

  VectorClock() = default;
  /// `clocks` is sorted by core.
  explicit VectorClock(Clocks clocks)
      : clocks_(clocks.empty() ? nullptr : std::make_shared<Clocks>(std::move(clocks))) {}
  VectorClock(CoreId core, const PipeClock& clock) : clocks_(std::make_shared<Clocks>(1, std::pair(core, clock))) {}

  const PipeClock* Find(CoreId core) const;
  bool Covers(const Timestamp& timestamp) const;
  void Join(const VectorClock& other);
  bool empty() const { return clocks_ == nullptr; }
  /// Whether both share their storage. Clocks that do not may still hold the same.
  bool operator==(const VectorClock&) const = default;

  std::span<const Clocks::value_type> entries() const {
    return empty() ? std::span<const Clocks::value_type>() : *clocks_;
  }

 private:
  std::shared_ptr<const Clocks> clocks_;  ///< Sorted by core.
};

/// What one pipe knows when it signals another of its core.
struct ReleasedClock {
  PipeClock own;
  VectorClock remote;
};

/// The order among the instructions of one core, and what that core knows of others.
class CoreClocks {
 public:
  CoreClocks() = default;
  CoreClocks(CoreId id, Epoch last_epoch) : id_(id), last_epoch_(last_epoch) {}

  /// The timestamp of an instruction that `pipe` issues now.
  Timestamp Issue(Pipe pipe) {
    if (!std::exchange(is_open_[Index(pipe)], true) && issued_[pipe] != last_epoch_) ++issued_[pipe];
    return {id_, pipe, issued_[pipe]};
  }

  /// Makes the next instruction of `pipe` start a new epoch.
  void EndEpoch(Pipe pipe) { is_open_[Index(pipe)] = false; }

  /// Whether a pipe has reached the last epoch. It stays there, so its later races go unseen.
  bool has_overflowed() const { return std::ranges::count(issued_.epochs, last_epoch_) != 0; }

  /// Whether `earlier` has finished before the next instruction of `pipe` starts.
  bool Orders(const Timestamp& earlier, Pipe pipe) const {
    if (earlier.core != id_) return remote_.Covers(earlier) || remote_of_pipe_[Index(pipe)].Covers(earlier);
    return earlier.epoch <= known_[Index(pipe)][earlier.pipe] ||
           (earlier.pipe == Pipe::kScalar && pipe == Pipe::kScalar);
  }

  /// What holds once the earlier instructions of `pipe` have finished.
  ReleasedClock Release(Pipe pipe) {
    EndEpoch(pipe);
    PipeClock clock = known_[Index(pipe)];
    clock[pipe] = issued_[pipe];
    return {clock, remote_of_pipe_[Index(pipe)]};
  }

  /// The same, for other cores. The scalar unit has issued the signal, so its own earlier accesses are included.
  VectorClock Publish(Pipe pipe);

  /// Later instructions of `pipe` start after these.
  void Acquire(Pipe pipe, const PipeClock& clock) {
    if (!HoldsBackAllPipes(pipe)) return known_[Index(pipe)].Join(clock);
    for (PipeClock& each : known_) each.Join(clock);
  }
  void Acquire(Pipe pipe, const ReleasedClock& released) {
    Acquire(pipe, released.own);
    if (!released.remote.empty()) Acquire(pipe, released.remote);
  }
  void Acquire(Pipe pipe, const VectorClock& known);
  void Acquire(const VectorClock& known) { Acquire(Pipe::kScalar, known); }

  void FinishAllPipes();

  const PipeClock& KnownTo(Pipe pipe) const { return known_[Index(pipe)]; }
  VectorClock RemoteKnownTo(Pipe pipe) const;

 private:
  CoreId id_ = 0;
  Epoch last_epoch_ = UINT32_MAX;
  PipeClock issued_;
  std::array<bool, kPipeCount> is_open_ = {};
  std::array<PipeClock, kPipeCount> known_;
  VectorClock remote_;
  /// What a pipe knows beyond `remote_`, from waits that held back only some pipes.
  std::array<VectorClock, kPipeCount> remote_of_pipe_;
};

}  // namespace belay::detail::check
