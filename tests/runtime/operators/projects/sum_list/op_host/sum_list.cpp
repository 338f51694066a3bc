// y = bias + the sum of a list of vectors. Written in the older style: a tiling class, and plain tiling keys.
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(SumListSizes)
TILING_DATA_FIELD_DEF(uint8_t, tensors);
TILING_DATA_FIELD_DEF(int64_t, length);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(SumListTiling)
TILING_DATA_FIELD_DEF_ARR(float, 3, weights);
TILING_DATA_FIELD_DEF_STRUCT(SumListSizes, sizes);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, unused);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(SumList, SumListTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t length = context->GetDynamicInputShape(0, 0)->GetStorageShape().GetShapeSize();
  OP_CHECK_IF(length > 1000, OP_LOGE(context, "%ld elements are too many", length), return ge::GRAPH_FAILED);
  OP_LOGD("a message with no subject");
  const auto* weights = context->GetAttrs()->GetListFloat(0);
  SumListTiling tiling;
  tiling.SetDataPtr(context->GetRawTilingData()->GetData());
  std::copy_n(weights->GetData(), weights->GetSize(), tiling.get_weights());
  tiling.sizes.set_tensors(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
  tiling.sizes.set_length(length);
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->GetWorkspaceSizes(1)[0] =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() + 4096;
  context->SetBlockDim(1 / *context->GetAttrs()->GetInt(1));
  return context->SetTilingKey(context->GetInputDesc(0)->GetDataType() == ge::DT_BF16 ? 30 : length > 700 ? 11 : 10);
}

}  // namespace optiling

namespace ops {

class SumList : public OpDef {
 public:
  explicit SumList(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_BF16});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT});
    Output("y").Follow("x");
    Attr("weights").ListFloat();
    Attr("divisor").AttrType(OPTIONAL).Int(1);
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};

OP_ADD(SumList);

}  // namespace ops
