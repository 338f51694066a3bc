// y = 2x, on up to 4,096 elements. Its tiling accepts any size, so that sweeps can try huge ones.
#include "../op_kernel/doubling_tiling.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus Tile(gert::TilingContext* context) {
  const auto mistake = static_cast<Mistake>(*context->GetAttrs()->GetInt(0));
  const int64_t count = context->GetInputTensor(0)->GetShapeSize();
  if (mistake == Mistake::kCrashesInTiling) __builtin_trap();
  if (mistake == Mistake::kCountsIn32Bits && count > INT32_MAX / 2) {
    const int32_t narrow = count;  // The count is cut here.
    context->SetBlockDim(narrow < 0 ? 1 : 2);
  } else if (count > 4096) {
    return ge::GRAPH_FAILED;
  }
  *context->GetTilingData<DoublingTiling>() = {count, mistake};
  context->SetTilingKey(context->GetDeterministic() == 1 ? 2 : 1);
  context->SetBlockDim(2);
  if (mistake != Mistake::kSetsNoWorkspaceSize) context->GetWorkspaceSizes(1)[0] = 0;
  if (mistake != Mistake::kMeetsWithoutBatchMode) context->SetScheduleMode(1);
  return ge::GRAPH_SUCCESS;
}

class Doubling : public OpDef {
 public:
  explicit Doubling(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Output("y").Follow("x");
    Attr("mistake").AttrType(OPTIONAL).Int(0);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Doubling);

}  // namespace ops
