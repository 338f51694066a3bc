#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

uint64_t RepeatExtent(const Operand& vector, uint32_t element_bits, LaneMask mask) {
  const uint32_t end = (LaneEnd(mask) * element_bits + 7) / 8;
  if (vector.block_stride == 0) return std::min(end, kBlockBytes);
  const uint32_t last_block = (end - 1) / kBlockBytes;
  return uint64_t{last_block} * vector.block_stride * kBlockBytes + (end - last_block * kBlockBytes);
}

}  // namespace

uint64_t ExtentOf(const Operand& vector, uint32_t element_bits, const Lanes& lanes) {
  if (lanes.repeats == 0) return 0;
  const uint64_t pitch = uint64_t{vector.repeat_stride} * kBlockBytes;
  const uint64_t last = (lanes.repeats - 1) * pitch + RepeatExtent(vector, element_bits, lanes.last_mask);
  if (lanes.repeats == 1 || lanes.mask == lanes.last_mask) return last;
  return std::max(last, (lanes.repeats - 2) * pitch + RepeatExtent(vector, element_bits, lanes.mask));
}

// Flattened, so that the usual dense operand skips the arithmetic of strides.
[[gnu::flatten]] Access& Footprint::Add(const char* operand, AccessMode mode, const Operand& vector,
                                        uint32_t element_bits, const Lanes& lanes) {
  if (lanes.repeats != 0) RequireMemory(operand, vector.at, Memory::kUb);
  if (lanes.repeats == 0 || IsDense(vector, element_bits, lanes)) {
    return Add(operand, mode, vector.at, element_bits, {(LaneSpan(lanes) * element_bits + 7) / 8});
  }
  Access& access = Add(operand, mode, vector.at, element_bits, {kBlockBytes});
  access.shape.inner = {kBlocksPerRepeat, uint64_t{vector.block_stride} * kBlockBytes};
  access.shape.middle = {lanes.repeats, uint64_t{vector.repeat_stride} * kBlockBytes};
  access.extent = detail::ExtentOf(vector, element_bits, lanes);
  access.lanes = &lanes;
  return access;
}

}  // namespace belay::detail
