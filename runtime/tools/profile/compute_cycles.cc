#include "runtime/tools/profile/compute_cycles.h"

#include <cmath>
#include <utility>

namespace belay::detail::profile {
namespace {

constexpr double kSortedRecordsPerCycle = 2;
constexpr uint32_t kFractalProducts = 16 * 16;

uint64_t BytesOf(const Access& access) {
  if (access.lanes != nullptr)
    return uint64_t{access.lanes->repeats} * access.lanes->per_repeat * access.element_bits / 8;
  return access.shape.run_bytes * access.shape.inner.count * access.shape.middle.count * access.shape.outer.count;
}

uint32_t Saturated(double count) { return static_cast<uint32_t>(std::min<double>(count, UINT32_MAX)); }

/// Counts what the first repeat of an instruction asks of each bank of UB.
class Banks {
 public:
  explicit Banks(const DocumentedRates& rates) : rates_(rates) {}

  void Add(const Access& access) {
    const bool is_strided = access.lanes != nullptr;
    const uint64_t stride = is_strided ? access.shape.inner.pitch : kBlockBytes;
    const uint64_t bytes =
        is_strided ? LaneEnd(access.lanes->MaskOf(0)) * access.element_bits / 8 : access.shape.run_bytes;
    const uint64_t blocks =
        stride == 0 ? 1 : std::min<uint64_t>(CeilDivide<uint64_t>(bytes, kBlockBytes), kBlocksPerRepeat);
    const auto start = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(access.start.host));
    // A block that two operands name is read once.
    const bool reads =
        access.reads() && std::exchange(last_read_, std::pair(start, stride)) != std::pair(start, stride);
    uint32_t span_end = 0, bank = 0;
    for (uint64_t i = 0; i < blocks; ++i) {
      const auto offset = static_cast<uint32_t>(start + i * stride);
      if (offset >= span_end) {
        const uint32_t span = offset / rates_.bank_span_bytes;
        span_end = (span + 1) * rates_.bank_span_bytes;
        bank = span % rates_.banks_per_group;
      }
      // The counts of groups are powers of two.
      Group& group = groups_[offset / kBlockBytes & (rates_.bank_groups - 1)];
      if (reads) {
        most_reads_ = std::max<uint32_t>(most_reads_, ++group.reads);
        cycles_ = std::max<uint32_t>(cycles_, ++group.bank_reads[bank]);
      }
      if (access.writes()) {
        cycles_ = std::max<uint32_t>(cycles_, ++group.writes);
        group.is_written[bank] = true;
      }
      if (group.is_written[bank] && group.bank_reads[bank] != 0) cycles_ = std::max(cycles_, 2U);
    }
  }

  uint32_t cycles() const { return std::max(cycles_, CeilDivide<uint32_t>(most_reads_, rates_.reads_per_group)); }

 private:
  struct Group {
    uint8_t reads, writes, bank_reads[3];
    bool is_written[3];
  };

  const DocumentedRates& rates_;
  Group groups_[16] = {};
  std::pair<uint32_t, uint64_t> last_read_ = {UINT32_MAX, 0};
  uint32_t cycles_ = 1, most_reads_ = 0;
};

/// The source of a gather or of a routine that only moves data is as large as what it might read, which says nothing
/// about its time.
bool IsGatheredFrom(const Footprint& footprint, const Access& access) {
  const Effort effort = footprint.work.effort;
  const bool gathers = effort == Effort::kGather || effort == Effort::kGatherBlocks || effort == Effort::kRoutine;
  return gathers && footprint.flow == Flow::kPermute && !access.writes();
}

Compute OnVectorPipe(const Footprint& footprint, const DocumentedRates& rates) {
  double read_bytes = 0, written_bytes = 0, repeats = 0, lanes = 0;
  Banks banks(rates);
  for (const Access& access : footprint.accesses()) {
    if (access.mode == AccessMode::kClobber || IsGatheredFrom(footprint, access)) continue;
    const auto bytes = static_cast<double>(BytesOf(access));
    if (access.writes()) {
      written_bytes += bytes;
    } else {
      read_bytes += bytes;
    }
    repeats = std::max(repeats, access.lanes != nullptr ? access.lanes->repeats : std::ceil(bytes / kRepeatBytes));
    if (access.element_bits >= 8) lanes = std::max(lanes, bytes * 8 / access.element_bits);
    if (footprint.flow != Flow::kOpaque && footprint.accesses().size() <= 4 && !access.steers) banks.Add(access);
  }
  // Instructions that name each block by itself.
  if (footprint.flow == Flow::kPermute) repeats = std::max(repeats, std::ceil(written_bytes / kRepeatBytes));

  const Work& work = footprint.work;
  const double iterative_cycles = std::max(repeats, lanes / rates.iterative_lanes);
  double cycles = repeats, passes = 1;
  switch (work.effort) {
    case Effort::kIterative:
      cycles = iterative_cycles;
      break;
    case Effort::kTwoPass:
      cycles = 2 * repeats;
      break;
    case Effort::kTreeReduce:
      cycles = rates.tree_reduce_cycles * repeats;
      break;
    case Effort::kSort:
      cycles = written_bytes / sizeof(uint64_t) / kSortedRecordsPerCycle;
      break;
    case Effort::kGather:
      cycles = lanes / rates.gather_lanes;
      break;
    case Effort::kGatherBlocks:
      cycles = rates.gather_block_cycles * repeats;
      break;
    case Effort::kRoutine:
      cycles = static_cast<double>(work.steps) * repeats + static_cast<double>(work.iterative_steps) * iterative_cycles;
      passes = static_cast<double>(work.steps + work.iterative_steps);
      break;
    case Effort::kStream:
    case Effort::kProduct:
    case Effort::kFloatProduct:
    case Effort::kRegisters:
    case Effort::kThreads:
      break;
  }
  const bool is_arithmetic = footprint.flow != Flow::kPermute && read_bytes != 0;
  return {static_cast<float>(cycles), static_cast<float>(std::max(0.0, banks.cycles() * repeats - cycles)),
          is_arithmetic ? Saturated(lanes * passes) : 0};
}

double BytesPerCycle(Pipe pipe, Memory to, const DocumentedRates& rates) {
  if (to == Memory::kL0B) return rates.l0b_bytes;
  if (to == Memory::kL0A) return kRepeatBytes;
  if (to != Memory::kL1 && to != Memory::kUb) return kBlockBytes;
  return pipe == Pipe::kMte2 ? kRepeatBytes : kRepeatBytes / 2;
}

}  // namespace

Compute ComputeOf(const Footprint& footprint, const DocumentedRates& rates) {
  const Work& work = footprint.work;
  const auto steps = static_cast<double>(work.steps);
  if (footprint.pipe == Pipe::kVector) return OnVectorPipe(footprint, rates);
  if (footprint.pipe == Pipe::kCube) {
    const uint32_t depth =
        footprint.accesses().empty() ? 0 : 8 * kBlockBytes / footprint.accesses().front().element_bits;
    return {static_cast<float>(steps * (work.effort == Effort::kFloatProduct ? rates.float_product_cycles : 1)), 0,
            Saturated(2 * steps * kFractalProducts * depth)};
  }
  // A move between on-chip memories.
  double cycles = 0, product_bytes = 0;
  for (const Access& access : footprint.accesses()) {
    const auto bytes = static_cast<double>(BytesOf(access));
    if (access.start.memory == Memory::kL0C) product_bytes += bytes;
    if (access.writes()) cycles += bytes / BytesPerCycle(footprint.pipe, access.start.memory, rates);
  }
  return {static_cast<float>(std::max(cycles, product_bytes / kRepeatBytes)), 0, 0};
}

}  // namespace belay::detail::profile
