// Which earlier accesses of its core an instruction depends on. That tells where the compiler's auto-sync would wait,
// and whether a PIPE_ALL barrier orders anything. It keeps only recent accesses, as plain ranges; the checker is exact.
#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "runtime/isa/footprint.h"

namespace belay::detail::profile {

class Dependences {
 public:
  struct Found {
    std::bitset<kPipeCount> auto_synced;  ///< The pipes that the instruction must first wait for.
    bool needs_barrier = false;           ///< The last PIPE_ALL is all that orders one of them.
  };

  /// Notes an instruction's accesses. One that `touches_everything` shows none.
  Found Add(const Footprint& footprint, bool has_auto_sync, bool orders_vectors, bool touches_everything);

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

  struct Touch {
    uintptr_t begin = UINTPTR_MAX, end = 0;
    uint64_t number = 0;
    bool writes = false, is_managed = false;
  };

  struct History {
    std::array<Touch, 16> recent;
    Touch older;  ///< Spans all that `recent` has dropped while some pipe did not know of it.
  };

  void Join(Pipe pipe, const Counts& counts);
  void Find(Pipe pipe, const Touch& touch, bool orders_vectors, Found& found);
  void Remember(Pipe pipe, Touch touch);

  Counts issued_ = {}, at_barrier_ = {};
  /// For each pipe, the accesses that have finished before its next one starts.
  std::array<Counts, kPipeCount> known_ = {};
  std::array<History, kPipeCount> histories_;
  std::vector<Counts> released_;  ///< By key.
};

}  // namespace belay::detail::profile
