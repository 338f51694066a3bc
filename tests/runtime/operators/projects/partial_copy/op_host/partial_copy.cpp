// Copies the first `count` elements, and leaves the rest of the output unwritten. Its tiling has a bug: it asks for no
// blocks if there are fewer than 16 elements.
#include "../op_kernel/partial_copy_tiling.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus Tile(gert::TilingContext* context) {
  context->GetTilingData<PartialCopyTiling>()->count = *context->GetAttrs()->GetInt(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  context->SetBlockDim(context->GetInputTensor(0)->GetShapeSize() < 16 ? 0 : 1);
  return ge::GRAPH_SUCCESS;
}

class PartialCopy : public OpDef {
 public:
  explicit PartialCopy(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16});
    Output("y").Follow("x");
    Attr("count").Int();
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(PartialCopy);

}  // namespace ops
