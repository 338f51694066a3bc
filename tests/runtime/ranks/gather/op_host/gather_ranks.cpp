// An operator that gives every rank the inputs of all.
#include "../op_kernel/gather_ranks_tiling.h"
#include "hccl/hccl_types.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* const data = context->GetTilingData<GatherRanksTiling>();
  AscendC::Mc2CcTilingConfig config(context->GetAttrs()->GetStr(0), HCCL_CMD_ALLGATHER, "AllGather=level0:fullmesh");
  config.GetTiling(data->init);
  config.GetTiling(data->collective);
  data->count = context->GetInputTensor(0)->GetShapeSize();
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class GatherRanks : public OpDef {
 public:
  explicit GatherRanks(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Attr("group").AttrType(REQUIRED).String();
    AICore().SetTiling(Tile).AddConfig("ascend910b");
    MC2().HcclGroup("group");
  }
};

OP_ADD(GatherRanks);

}  // namespace ops
