#include "belay/basic_api/copy/data_copy.h"

#include "belay/isa/copy.h"

namespace belay::detail {

void CopyWholeBlocks(Address dst, Address src, uint64_t count, uint32_t element_bits) noexcept {
  const uint64_t asked = count * element_bits / 8;
  const uint64_t bytes = asked / kBlockBytes * kBlockBytes;
  const BurstCopy copy = {dst, src, 1, bytes, bytes, bytes, element_bits};
  if (bytes != asked && RunsHere(UnitOf(copy))) {
    Remark(Severity::kError, FindingKind::kBadParameter,
           "%lu bytes are not whole 32-byte blocks, so only %lu are copied; use DataCopyPad", asked, bytes);
  }
  Issue(copy);
}

}  // namespace belay::detail
