// Which earlier accesses of its core an instruction depends on. That tells where the compiler's auto-sync would wait,
// and whether a PIPE_ALL barrier orders anything. It keeps only recent accesses, as plain ranges; the checker is exact.
#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "belay/chip/ordering.h"
#include "runtime/isa/footprint.h"

namespace belay::detail::profile {

class Dependences {
 public:
  struct Found {
    std::bitset<kPipeCount> awaited_pipes;  ///< Auto-sync or the hardware makes the instruction wait for these.
    bool needs_barrier = false;             ///< The last PIPE_ALL is all that orders one of them.
  };

  Dependences(Arch arch, CoreKind core, bool kernel_has_auto_sync)
      : chip_(ArchitectureOf(arch)), core_(core), kernel_has_auto_sync_(kernel_has_auto_sync) {}

  /// Notes an instruction's accesses. A vector or SIMT function shows none, and counts as writing everything.
  Found Add(const Footprint& footprint);

  /// `key` is a small number that names the event or mutex.
  void Release(uint32_t key, Pipe pipe);
  void Acquire(uint32_t key, Pipe pipe);
  void Drain(Pipe pipe) { known_[Index(pipe)][Index(pipe)] = issued_[Index(pipe)]; }
  /// A PIPE_ALL orders nothing here until something needs it.
  void DrainAll() { at_barrier_ = issued_; }
  /// Takes the last PIPE_ALL as needed.
  void TrustBarrier() { Join(Pipe::kScalar, at_barrier_); }

 private:
  /// A count of accesses for each pipe.
  using Counts = std::array<uint64_t, kPipeCount>;

  struct Range {
    uintptr_t begin = UINTPTR_MAX;
    uintptr_t end = 0;
    uint64_t number = 0;  ///< Among the accesses of its pipe, counted from 1.
    bool writes = false;
    bool is_seen_by_auto_sync = false;
  };

  struct History {
    std::array<Range, 16> recent;
    Range older;  ///< Spans all that `recent` has dropped while some pipe did not know of it.
  };

  /// The accesses that have finished once the earlier instructions of `pipe` have.
  Counts ReleasedBy(Pipe pipe) const;
  void Join(Pipe pipe, const Counts& counts);
  void Find(const Footprint& footprint, const Range& range, Found& found);
  void Remember(Pipe pipe, Range range);

  const Architecture& chip_;
  const CoreKind core_;
  const bool kernel_has_auto_sync_;
  Counts issued_ = {};
  Counts at_barrier_ = {};  ///< What `issued_` was at the last PIPE_ALL.
  /// For each pipe, the accesses that have finished before its next one starts.
  std::array<Counts, kPipeCount> known_ = {};
  std::array<History, kPipeCount> histories_;
  std::vector<Counts> released_;  ///< By key.
};

}  // namespace belay::detail::profile
