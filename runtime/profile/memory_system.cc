#include "runtime/profile/memory_system.h"

#include <algorithm>

namespace belay::detail::profile {
namespace {

constexpr uint64_t kSectorBytes = 128;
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

MemorySystem::Line& MemorySystem::LineAt(uint64_t number) {
  const uint64_t page = number / kPageLines;
  auto& [recent, lines] = recent_pages_[page % recent_pages_.size()];
  if (recent != page || lines == nullptr) {
    auto& owned = pages_[page];
    if (owned == nullptr) owned = std::make_unique<std::array<Line, kPageLines>>();
    recent = page;
    lines = owned->data();
  }
  return lines[number % kPageLines];
}

void MemorySystem::Fill(Line& line, bool is_dirty, Demand& demand) {
  line.fill = ++fills_;
  const uint32_t place = line.fill % capacity_;
  if (place >= is_dirty_.size()) is_dirty_.resize(std::min(2 * place + 64, capacity_));
  if (is_dirty_[place]) demand.memory_bytes += kLineBytes * costs_.fitted.write_back_factor;
  is_dirty_[place] = is_dirty;
}

void MemorySystem::Request(const Transfer& transfer, Line& line, uint64_t bytes, double start, uint32_t core,
                           Demand& demand) {
  const FittedCosts& fitted = costs_.fitted;
  if (line.fill != 0 && fills_ - line.fill < capacity_) {
    ++demand.hits;
    demand.last_arrival = std::max<double>(demand.last_arrival, line.arrival);
    if (!transfer.writes) traffic_.hit_bytes += bytes;
    auto is_dirty = is_dirty_[line.fill % capacity_];
    if (transfer.writes) is_dirty = true;
    // A line that is used in the second half of its stay starts another.
    if (fills_ - line.fill > capacity_ / 2) {
      const bool was_dirty = is_dirty;
      is_dirty = false;
      Fill(line, was_dirty, demand);
    }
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
  fetched_.push_back(&line);
}

MemorySystem::Service MemorySystem::Serve(const Transfer& transfer, double start, uint32_t core, bool is_ideal) {
  const FittedCosts& fitted = costs_.fitted;
  Demand demand;
  double l2_bytes = 0;
  fetched_.clear();
  for (uint64_t run = 0; run < transfer.runs; ++run) {
    const uint64_t begin = transfer.address + run * transfer.pitch, end = begin + transfer.run_bytes;
    const double misses_before = demand.misses;
    for (uint64_t line = begin / kLineBytes; line * kLineBytes < end; ++line) {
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
  double share_of_overheads = 1;
  if (is_ideal) {
    l2_bytes = static_cast<double>(bytes);
    requests *= std::min(1.0, l2_bytes / kLineBytes / std::max(demand.hits + demand.misses, 1.0));
    share_of_overheads = std::min(1.0, l2_bytes / kEfficientBytes);
  }
  const double port = l2_bytes / (transfer.writes ? costs_.rates.write_port_bytes : costs_.rates.read_port_bytes);
  double end = start + std::max({transfer.continues ? 0 : fitted.transfer_setup * share_of_overheads, port, requests});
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
  for (Line* line : fetched_) line->arrival = static_cast<float>(done);
  return {end, done};
}

}  // namespace belay::detail::profile
