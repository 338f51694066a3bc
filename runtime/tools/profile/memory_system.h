// L2 and global memory, whose bandwidth all cores share. Each serves transfers in the order in which they start.
#pragma once

#include <array>

#include <span>
#include <unordered_map>
#include <vector>

#include "belay/chip/parts.h"

#include "runtime/base/slabs.h"
#include "runtime/tools/profile/chip_costs.h"
#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

struct Traffic {
  uint64_t read_bytes = 0, written_bytes = 0;
  uint64_t hit_bytes = 0;               ///< Of those read.
  double l2_busy = 0, memory_busy = 0;  ///< In cycles.
};

/// Whether some of its runs start within a sector of 128 bytes and leave it.
bool IsUnaligned(const Transfer& transfer);

/// L2 starts empty, and drops roughly the lines that were used longest ago.
class MemorySystem {
 public:
  /// In cycles.
  struct Service {
    double pipe_free, done;
  };

  MemorySystem(const Part& part, const ChipCosts& costs);

  /// `is_ideal` times its bytes as if they were part of one long, aligned copy.
  Service Serve(const Transfer& transfer, double start, uint32_t core, bool is_ideal);
  /// Returns when the last of them has been done.
  double Serve(const SectorAtomics& atomics, double start);
  const Traffic& traffic() const { return traffic_; }

 private:
  static constexpr uint64_t kLineBytes = 512, kPageLines = 1024;

  struct Line {
    uint32_t fill = 0;  ///< Which fill of L2 brought it in, or 0.
    uint32_t core = 0;  ///< That last asked memory for it, and when the answer comes.
    float arrival = 0;
  };

  /// What a transfer asks of each part of the system.
  struct Demand {
    double hits = 0, misses = 0, memory_bytes = 0, last_arrival = 0;
  };

  Line& LineAt(uint64_t number) {
    const uint64_t page = number / kPageLines;
    auto& [recent, lines] = recent_pages_[page % recent_pages_.size()];
    if (recent != page || lines == nullptr) std::tie(recent, lines) = std::pair(page, LinesOf(page));
    return lines[number % kPageLines];
  }
  Line* LinesOf(uint64_t page);
  void Fill(Line& line, bool is_dirty, Demand& demand);
  /// Does what Request would, for as many of the lines from `first` to `end` as L2 has never held. Returns their
  /// number.
  uint64_t FillNewLines(bool writes, uint64_t first, uint64_t end, uint32_t core, Demand& demand);
  void Request(const Transfer& transfer, Line& line, uint64_t bytes, double start, uint32_t core, Demand& demand);

  const ChipCosts costs_;
  const double l2_cycles_per_byte_, memory_cycles_per_byte_;
  const uint32_t capacity_;
  uint32_t fills_ = 0;
  uint32_t place_ = 0;             ///< `fills_` modulo the capacity.
  std::vector<uint8_t> is_dirty_;  ///< By place.
  Slabs slabs_;
  std::unordered_map<uint64_t, Line*> pages_;
  std::array<std::pair<uint64_t, Line*>, 1024> recent_pages_ = {};
  std::vector<std::span<Line>> fetched_;
  std::unordered_map<uint64_t, double> sectors_free_, lines_free_;  ///< For atomics.
  double l2_free_ = 0, memory_free_ = 0;
  Traffic traffic_;
};

}  // namespace belay::detail::profile
