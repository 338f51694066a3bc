// Keeps the elements above a limit, counts them, and adds that count to a total in place. The kernel is named like a
// function of the C library.
#include "../op_kernel/select_key.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  *context->GetOutputShape(1) = {2};
  *context->GetOutputShape(2) = *context->GetInputShape(2);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context) {
  *context->GetTilingData<SelectTiling>() = {context->GetInputTensor(0)->GetShapeSize(),
                                             *context->GetInputTensor(1)->GetData<int64_t>()};
  context->GetWorkspaceSizes(1)[0] = 0;
  context->SetBlockDim(1);
  ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), *context->GetAttrs()->GetBool(0));
  return ge::GRAPH_SUCCESS;
}

class Select : public OpDef {
 public:
  explicit Select(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32, ge::DT_INT16});
    Input("limit").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("total").DataTypeList({ge::DT_INT32});
    Output("y").DataType({ge::DT_INT32, ge::DT_INT16}).OutputShapeDependOnCompute();
    Output("count").DataTypeList({ge::DT_INT32}).InitValue(7);
    Output("total").DataTypeList({ge::DT_INT32});
    Attr("negate").AttrType(OPTIONAL).Bool(false);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(Select);

}  // namespace ops
