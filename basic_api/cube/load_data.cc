#include "belay/basic_api/cube/load_data.h"

namespace belay::detail {

void LoadFractals(Address dst, Address src, const AscendC::LoadData2DParams& params, uint32_t element_bits) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  const bool into_l1 = dst.memory == Memory::kL1;
  const bool transposes = params.ifTranspose && !into_l1;
  if (transposes && element_bits != 16) {
    Fail(FindingKind::kBadParameter, "ifTranspose needs 16-bit elements; use LoadDataWithTranspose");
  }
  const FractalRun run = {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap,
                          into_l1 && params.addrMode != 0};
  Issue(FractalLoad{dst, src, element_bits, run, transposes});
}

}  // namespace belay::detail
