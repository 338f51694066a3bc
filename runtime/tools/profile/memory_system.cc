#include "runtime/tools/profile/memory_system.h"

#include <algorithm>
#include <utility>

namespace belay::detail::profile {
namespace {

/// The length from which the documentation calls a copy efficient.
constexpr double kEfficientBytes = 16 * kKiB;

bool Straddles(uint64_t address, uint64_t bytes) {
  return address % kSectorBytes != 0 && address % kSectorBytes + bytes > kSectorBytes;
}

}  // namespace

bool IsUnaligned(const Transfer& transfer) {
  return Straddles(transfer.address, transfer.run_bytes) ||
         (transfer.runs > 1 && Straddles(transfer.address + transfer.pitch, transfer.run_bytes));
}

MemorySystem::MemorySystem(const Part& part, const ChipCosts& costs)
    : costs_(costs),
      l2_cycles_per_byte_(part.clock_mhz / 1000.0 / costs.fitted.l2_bytes_per_ns),
      memory_cycles_per_byte_(part.clock_mhz / 1000.0 / costs.fitted.memory_bytes_per_ns),
      capacity_(part.l2_mib * (kKiB * kKiB / kLineBytes)) {}

MemorySystem::Line* MemorySystem::LinesOf(uint64_t page) {
  Line*& lines = pages_[page];
  if (lines == nullptr) lines = reinterpret_cast<Line*>(slabs_.Take(kPageLines * sizeof(Line)));
  return lines;
}

uint64_t MemorySystem::FillNewLines(bool writes, uint64_t first, uint64_t end, uint32_t core, Demand& demand) {
  const uint64_t places = is_dirty_.size() - std::min<size_t>(place_ + 1, is_dirty_.size());
  const uint64_t most = std::min({end - first, kPageLines - first % kPageLines, places});
  Line* const lines = &LineAt(first);
  uint8_t* const is_dirty = is_dirty_.data() + place_;
  const uint32_t fills = fills_;
  uint32_t count = 0, written_back = 0;
  while (count < most && lines[count].fill == 0) {
    lines[count].fill = fills + count + 1;
    if (!writes) lines[count].core = core;
    written_back += std::exchange(is_dirty[++count], writes);
  }
  fills_ += count;
  place_ += count;
  demand.memory_bytes += kLineBytes * (written_back * costs_.fitted.write_back_factor + (writes ? 0 : count));
  (writes ? demand.hits : demand.misses) += count;
  if (!writes && count != 0) fetched_.emplace_back(lines, count);
  return count;
}

[[gnu::always_inline]] inline void MemorySystem::Fill(Line& line, bool is_dirty, Demand& demand) {
  line.fill = ++fills_;
  if (++place_ == capacity_) place_ = 0;
  if (place_ >= is_dirty_.size()) is_dirty_.resize(std::min(2 * place_ + 64, capacity_));
  if (std::exchange(is_dirty_[place_], is_dirty) != 0)
    demand.memory_bytes += kLineBytes * costs_.fitted.write_back_factor;
}

[[gnu::always_inline]] inline void MemorySystem::Request(const Transfer& transfer, Line& line, uint64_t bytes,
                                                         double start, uint32_t core, Demand& demand) {
  const FittedCosts& fitted = costs_.fitted;
  if (line.fill != 0 && fills_ - line.fill < capacity_) {
    ++demand.hits;
    demand.last_arrival = std::max<double>(demand.last_arrival, line.arrival);
    if (!transfer.writes) traffic_.hit_bytes += bytes;
    const uint32_t age = fills_ - line.fill;
    uint8_t& is_dirty = is_dirty_[age <= place_ ? place_ - age : place_ + capacity_ - age];
    if (transfer.writes) is_dirty = 1;
    // A line that is used in the second half of its stay starts another.
    if (age > capacity_ / 2) Fill(line, std::exchange(is_dirty, 0) != 0, demand);
    return;
  }
  if (!transfer.bypasses_l2) {
    Fill(line, transfer.writes, demand);
    if (transfer.writes) return static_cast<void>(++demand.hits);
    demand.memory_bytes += kLineBytes;
  } else {
    const double factor = transfer.writes                             ? fitted.write_back_factor
                          : line.arrival > start && line.core != core ? fitted.same_line_factor
                                                                      : 1;
    demand.memory_bytes += factor * std::max(static_cast<double>(bytes), fitted.least_uncached_bytes);
  }
  ++demand.misses;
  line.core = core;
  fetched_.emplace_back(&line, 1);
}

MemorySystem::Service MemorySystem::Serve(const Transfer& transfer, double start, uint32_t core, bool is_ideal) {
  const FittedCosts& fitted = costs_.fitted;
  is_ideal = is_ideal || transfer.path == Transfer::Path::kPrefetched;
  Demand demand;
  double l2_bytes = 0;
  fetched_.clear();
  for (uint64_t run = 0; run < transfer.runs; ++run) {
    const uint64_t begin = transfer.address + run * transfer.pitch, end = begin + transfer.run_bytes;
    const double misses_before = demand.misses;
    uint64_t line = begin / kLineBytes;
    if (!transfer.bypasses_l2 && transfer.run_bytes > 2 * kLineBytes)
      line += FillNewLines(transfer.writes, line, CeilDivide(end, kLineBytes), core, demand);
    for (; line * kLineBytes < end; ++line) {
      Request(transfer, LineAt(line), std::min(end, (line + 1) * kLineBytes) - std::max(begin, line * kLineBytes),
              start, core, demand);
    }
    l2_bytes += static_cast<double>(RoundUpTo(end, kSectorBytes) - (begin - begin % kSectorBytes));
    if (!is_ideal && Straddles(begin, transfer.run_bytes))
      (demand.misses != misses_before ? demand.memory_bytes : l2_bytes) += fitted.unaligned_bytes;
  }
  const uint64_t bytes = uint64_t{transfer.runs} * transfer.run_bytes;
  (transfer.writes ? traffic_.written_bytes : traffic_.read_bytes) += bytes;

  double requests = demand.hits * fitted.hit_request + demand.misses * fitted.miss_request;
  if (transfer.path == Transfer::Path::kToL1) requests += (demand.hits + demand.misses) * fitted.l1_request;
  double share_of_overheads = 1;
  if (is_ideal) {
    l2_bytes = static_cast<double>(bytes);
    requests *= std::min(1.0, l2_bytes / kLineBytes / std::max(demand.hits + demand.misses, 1.0));
    share_of_overheads = std::min(1.0, l2_bytes / kEfficientBytes);
  }
  const double port = l2_bytes / (transfer.writes ? costs_.rates.write_port_bytes : costs_.rates.read_port_bytes);
  double end = start + std::max({transfer.continues ? 0 : fitted.transfer_setup * share_of_overheads, port, requests});
  const bool is_of_threads = transfer.path == Transfer::Path::kOfThreads;
  if (is_of_threads) end = start;
  const auto occupy = [&](double& free, double& busy, double cycles) {
    busy += cycles;
    free = std::max(free, start) + cycles;
    end = std::max(end, free);
  };
  occupy(l2_free_, traffic_.l2_busy, l2_bytes * l2_cycles_per_byte_);
  if (demand.memory_bytes != 0)
    occupy(memory_free_, traffic_.memory_busy, demand.memory_bytes * memory_cycles_per_byte_);

  const double done = std::max(
      end + share_of_overheads * (demand.misses != 0 ? fitted.memory_latency : fitted.l2_latency), demand.last_arrival);
  for (const std::span<Line> lines : fetched_) {
    for (Line& line : lines) line.arrival = static_cast<float>(done);
  }
  return {is_of_threads ? start : end, done};
}

double MemorySystem::Serve(const SectorAtomics& atomics, double start) {
  const FittedCosts& fitted = costs_.fitted;
  const auto queue = [&](double& free, double each) { return free = std::max(free, start) + atomics.count * each; };
  const double sector =
      queue(sectors_free_[atomics.sector], atomics.are_merged ? fitted.sector_merged_atomic : fitted.sector_atomic);
  if (atomics.are_merged) return sector;
  return std::max(sector, queue(lines_free_[atomics.sector * kSectorBytes / kLineBytes], fitted.line_atomic));
}

}  // namespace belay::detail::profile
