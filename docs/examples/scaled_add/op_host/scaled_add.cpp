// The definition of ScaledAdd, its shape inference and its tiling.
#include "../op_kernel/scaled_add_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace {

using namespace Ops::Base;

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const gert::Shape& shape = *context->GetInputShape(0);
  OP_CHECK_IF(shape != *context->GetInputShape(1), OP_LOGE(context, "x and y differ in shape"),
              return ge::GRAPH_FAILED);
  *context->GetOutputShape(0) = shape;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  constexpr uint64_t kTilesInUb = 6;  // Three tensors, each with two buffers.
  const uint64_t element_bytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const uint64_t block = GetUbBlockSize(context) / element_bytes;

  auto* tiling = context->GetTilingData<ScaledAddTiling>();
  tiling->total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->per_core = CeilAlign(CeilDiv<uint64_t>(tiling->total, GetAivCoreNum(context)), block);
  tiling->tile = std::min(tiling->per_core, FloorAlign(GetUbSize(context) / kTilesInUb / element_bytes, block));
  tiling->scale = *context->GetAttrs()->GetFloat(0);

  context->GetWorkspaceSizes(1)[0] = 0;
  context->SetBlockDim(CeilDiv(tiling->total, tiling->per_core));
  ASCENDC_TPL_SEL_PARAM(context, tiling->tile < tiling->per_core ? 2 : 1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class ScaledAdd : public OpDef {
 public:
  explicit ScaledAdd(const char* name) : OpDef(name) {
    for (const char* input : {"x", "y"})
      Input(input).ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("z").ParamType(REQUIRED).Follow("x");
    Attr("scale").AttrType(OPTIONAL).Float(1);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(ScaledAdd);

}  // namespace ops
