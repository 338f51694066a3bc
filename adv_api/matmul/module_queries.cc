#include "belay/adv_api/matmul/detail/module_queries.h"

#include "adv_api/matmul/operand_feed.h"
#include "adv_api/matmul/store.h"

namespace belay::detail::gemm {

void CopyTileToL1(const ModuleCall& call, uint8_t side, Address dst, const ModuleTile& tile) noexcept {
  Residency unused;
  OperandFeed(static_cast<OperandFeed::Side>(side), call, Plan(*call.kind, call.product), dst, unused)
      .LoadTile(dst, tile);
}

Address StageScales(const ModuleCall& call, int64_t column, int64_t count) noexcept {
  return ScalesInL1(call.product, column, count, call.staged_scales);
}

void ReleaseScales() noexcept { OrderPipes(AscendC::HardEvent::FIX_MTE2); }

QuantMode_t ConversionFor(const ModuleCall& call) noexcept { return ConversionOf(*call.kind, call.product); }

}  // namespace belay::detail::gemm
