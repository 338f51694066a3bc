#include "belay/basic_api/vector/detail/staging.h"

#include <algorithm>

#include "belay/basic_api/sync/barrier.h"
#include "belay/isa/vector_fill.h"
#include "belay/isa/vector_special.h"

namespace belay::detail {

void OverwriteStagingArea(uint32_t bytes) noexcept {
  const CoreState& core = CurrentCore();
  const uint32_t area_bytes = kReservedMemory.On(core.arch).staging;
  const uint32_t start = core.chip().CapacityOf(Memory::kUb) - area_bytes;
  // Until the kernel has touched the area it has nothing to lose there, and most kernels never do.
  if (core.place.kind != CoreKind::kVector || core.dirty_ends[Index(Memory::kUb)] <= start) return;
  bytes = std::min(bytes, area_bytes);
  const Address area = OnChipAddress(Memory::kUb, start);
  // A plain run loses the data too: these bits are NaN in every float type.
  Issue(VectorFill{.pattern = FillPattern::kConstant,
                   .type = DataType::kUint16,
                   .dst = {area},
                   .value = {UINT16_MAX},
                   .lanes = Lanes::Counted(bytes / sizeof(uint16_t), kMaxLanes)});
  AscendC::PipeBarrier<PIPE_V>();
  Issue(DiscardScratch{area, bytes});
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace belay::detail
