#include "register/op_impl_registry.h"

IMPL_OP_INFERSHAPE(KeepAbove).InferShape([](gert::InferShapeContext* context) -> ge::graphStatus {
  *context->GetOutputShape(0) = {context->GetInputShape(0)->GetShapeSize()};
  return ge::GRAPH_SUCCESS;
});
