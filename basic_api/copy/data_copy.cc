#include "belay/basic_api/copy/data_copy.h"

#include <algorithm>

#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/copy/detail/delegate.h"
#include "belay/basic_api/copy/vector_copy.h"
#include "belay/core/capture.h"
#include "belay/isa/copy.h"

namespace belay::detail {
namespace {

void RemarkOnSplitElement(const Bursts& shape, uint32_t element_bytes) {
  if (shape.length % element_bytes == 0) return;
  Remark(Severity::kError, FindingKind::kBadParameter,
         "blockLen is in bytes, and %lu is not whole elements of %u bytes", shape.length, element_bytes);
}

/// Loop mode applies between UB and global memory.
template <typename Copy>
[[gnu::always_inline]] void IssueInLoops(Copy copy) {
  const CopyRegisters& registers = CurrentCore().copy;
  const bool loads = copy.src.memory == Memory::kGlobal && copy.dst.memory == Memory::kUb;
  const bool stores = copy.src.memory == Memory::kUb && copy.dst.memory == Memory::kGlobal;
  if constexpr (std::is_same_v<Copy, BurstCopy>) {
    if (!loads && !stores) return IssueOrDelegate(copy);
  }
  ForEachIteration(loads    ? registers.load_loops
                   : stores ? registers.store_loops
                            : CopyLoops(),
                   copy.dst, copy.src, [&](Address dst, Address src) {
                     copy.dst = dst;
                     copy.src = src;
                     Issue(copy);
                   });
}

/// The bytes in which DataCopy counts. A chip's smaller unit for the fixpipe buffer shows only in the C API.
uint32_t DataCopyUnit(Address dst) {
  if (dst.memory == Memory::kL0C && RunsHere(Unit::kCube))
    Fail(FindingKind::kBadParameter, "a copy to L0C needs DataCopyEnhancedParams with BLOCK_MODE_MATRIX");
  return dst.memory == Memory::kFixpipe ? kFixpipeBlockBytes : CopyUnitOf(dst.memory, CurrentCore().arch);
}

}  // namespace

void CopyWholeBlocks(Address dst, Address src, uint64_t count, uint32_t element_bits) noexcept {
  const uint64_t asked = count * element_bits / 8;
  const uint32_t unit = DataCopyUnit(dst);
  const auto copy = BurstCopy::OfBlocks(dst, src, {1, asked / unit}, element_bits, CurrentAtomicMode(), unit);
  if (copy.burst_bytes != asked && RunsHere(UnitOf(copy))) {
    Remark(Severity::kError, FindingKind::kBadParameter,
           "%lu bytes are not whole %u-byte blocks, so only %lu are copied; use DataCopyPad", asked, unit,
           copy.burst_bytes);
  }
  IssueInLoops(copy);
}

void CopyBursts(Address dst, Address src, const AscendC::DataCopyParams& params, uint32_t element_bits) noexcept {
  IssueInLoops(BurstCopy::OfBlocks(dst, src, BurstsOf(params), element_bits, CurrentAtomicMode(), DataCopyUnit(dst)));
}

void CopyFractals(Address dst, Address src, const AscendC::DataCopyParams& params, uint32_t element_bits) noexcept {
  constexpr uint32_t kFractalElements = 16 * 16;
  if (RunsHere(Unit::kCube)) CheckRange("the bits of an element", element_bits, 16, 32);
  Issue(BurstCopy::OfBlocks(dst, src, BurstsOf(params), element_bits, {}, kFractalElements * element_bits / 8));
}

void LoadPadded(Address dst, Address src, const Bursts& shape, const AscendC::DataCopyPadParams& padding,
                uint32_t element_bytes, bool is_compact) noexcept {
  if (!RunsHere(UnitOfCopy(dst, src))) return;
  RemarkOnSplitElement(shape, element_bytes);
  PadValue& pad = CurrentCore().copy.pad;
  PadValue used = pad;
  if (padding.isPad) {
    if (element_bytes > sizeof(pad.bits) && padding.paddingValue != 0) {
      Remark(Severity::kError, FindingKind::kBadParameter, "paddingValue must be 0 for 64-bit elements");
    }
    // The value stays in the register, but only SetPadValue promises that a later call finds it there.
    pad.bits = static_cast<uint32_t>(padding.paddingValue);
    used = {pad.bits, true};
  }
  const auto count = [is_compact](uint8_t elements) { return is_compact ? uint8_t{0} : elements; };
  PaddedCopy copy = {dst,  src,       shape, element_bytes, count(padding.leftPadding), count(padding.rightPadding),
                     used, is_compact};
  // dav-3510 fills the rest of a block with the value even if no padding is asked for.
  if (CurrentCore().chip().pads_rest_of_block && padding.isPad && !copy.uses_pad_value())
    copy.right_padding = (copy.padded_bytes() - copy.row_bytes()) / element_bytes;
  IssueInLoops(copy);
}

void StoreUnpadded(Address dst, Address src, const Bursts& shape, uint32_t element_bytes, bool is_compact) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  if (src.memory != Memory::kUb)
    Fail(FindingKind::kBadParameter, "src is in %s, and must be in UB", NameOf(src.memory));
  RemarkOnSplitElement(shape, element_bytes);
  if (!is_compact) CheckRange("srcStride", shape.src_gap, 0, UINT32_MAX);
  CheckRange("dstStride", shape.dst_gap, 0, (int64_t{1} << 40) - 1);
  BurstCopy copy = BurstCopy::OfBytes(dst, src, shape, 8 * element_bytes, CurrentAtomicMode());
  if (is_compact) copy.src_pitch = shape.length;
  IssueInLoops(copy);
}

void CopyLanes(Address dst, Address src, const Lanes& lanes, uint32_t repeats, const AscendC::CopyRepeatParams& strides,
               uint32_t element_bits) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("dstRepeatSize", strides.dstRepeatSize, 0, 4095);
  CheckRange("srcRepeatSize", strides.srcRepeatSize, 0, 4095);
  const Operand to = {dst, strides.dstStride, strides.dstRepeatSize};
  const Operand from = {src, strides.srcStride, strides.srcRepeatSize};
  if (!CurrentCore().vector.counter_mode) return Issue(VectorCopy{element_bits, to, from, lanes});
  for (uint32_t i = 0; i < repeats; ++i) Issue(VectorCopy{element_bits, LongRepeat(to, i), LongRepeat(from, i), lanes});
}

}  // namespace belay::detail
