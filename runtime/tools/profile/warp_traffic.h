// Joins the accesses of SIMT threads into the requests of their warps.
//
// Here a thread runs on alone until it ends or waits, while the device runs the lanes of a warp in step. So the n-th
// access that each lane makes at one instruction is taken for one request, once the next warp's turn has come.
#pragma once

#include <unordered_map>
#include <vector>

#include "belay/core/thread_index.h"
#include "runtime/isa/thread_steps.h"
#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

class WarpTraffic {
 public:
  struct Totals {
    /// The transfers and the atomics that L2 serves.
    std::vector<std::pair<SiteId, decltype(Op::action)>> shared;
    std::vector<std::pair<SiteId, WarpAccesses>> of_core;
    uint32_t loads_in_a_row = 0;
  };

  /// Returns false, and adds nothing, for the first access of its instruction.
  bool Add(const ThreadAccess& access, const void* instruction);
  void AddFirst(const ThreadAccess& access, const void* instruction, bool may_merge, SiteId site);
  SiteId last_site() const { return instructions_[last_].site; }

  /// At the end of a function: returns what it has done, and starts afresh.
  Totals Take();

 private:
  /// The least that a kernel leaves to the data cache is 32 KiB.
  static constexpr size_t kCachedSectors = 256;

  struct Instruction {
    const void* code;
    Memory memory;
    SiteId site;
    uint32_t bytes;
    bool may_merge;
    WarpAccesses totals;
    std::array<std::vector<uint64_t>, warpSize> lanes;  ///< The addresses of the warp whose turn it is.
    std::vector<uint64_t> moved_sectors;
    std::unordered_map<uint64_t, uint32_t> atomics_by_sector;
  };

  void EndTurn();
  /// `addresses` are in order. Returns whether the warp has to wait for L2.
  bool AddRequest(Instruction& instruction, std::span<const uint64_t> addresses);
  bool AddGlobalRequest(Instruction& instruction, std::span<const uint64_t> addresses);

  std::vector<Instruction> instructions_;
  size_t last_ = 0;
  uint32_t warp_ = 0;
  std::vector<uint32_t> waits_;  ///< Of each warp.
  std::array<uint64_t, kCachedSectors> cache_ = {};
};

}  // namespace belay::detail::profile
