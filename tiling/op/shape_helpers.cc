#include "belay/tiling/op/shape_helpers.h"

#include "tiling/log.h"

namespace belay::detail {
namespace {

template <typename T>
bool Widen(const gert::Tensor& tensor, std::vector<int64_t>& values) {
  values.assign(tensor.GetData<T>(), tensor.GetData<T>() + tensor.GetShapeSize());
  return true;
}

}  // namespace

bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values) {
  if (tensor != nullptr && (tensor->GetAddr() != nullptr || tensor->GetShapeSize() == 0)) {
    const ge::DataType type = tensor->GetDataType();
    if (type == ge::DT_INT32) return Widen<int32_t>(*tensor, values);
    if (type == ge::DT_UINT32) return Widen<uint32_t>(*tensor, values);
    if (type == ge::DT_INT64 || type == ge::DT_UINT64) return Widen<int64_t>(*tensor, values);
  }
  Refuse("GetConstInt", "the input is missing, or holds no 32- or 64-bit integers");
  return false;
}

ge::graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep_axes,
                            gert::Shape& result) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  std::set<int64_t> reduced;
  for (const int64_t axis : axes) {
    if (!Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis))
      return Refuse("ReduceDims", "the shape {} has no axis {}", Ops::Base::ToString(shape), axis);
    reduced.insert(axis < 0 ? axis + rank : axis);
  }
  gert::Shape kept;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (keep_axes || !reduced.contains(axis)) kept.AppendDim(reduced.contains(axis) ? 1 : shape[axis]);
  }
  result = Ops::Base::IsUnknownRank(shape) ? shape : kept;
  return ge::GRAPH_SUCCESS;
}

}  // namespace belay::detail

namespace Ops::Base {

using belay::detail::Refuse;

bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one = {1};
  return shape.IsScalar() ? one : shape;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  if (shapes.empty() || result == nullptr || std::ranges::count(shapes, nullptr) != 0) {
    Refuse("BroadcastShape", "a shape is missing");
    return false;
  }
  gert::Shape common;
  for (const gert::Shape* shape : shapes) {
    while (common.GetDimNum() < shape->GetDimNum()) common.AppendDim(1);
  }
  for (const gert::Shape* shape : shapes) {
    if (IsUnknownRank(*shape)) {
      SetUnknownRank(*result);
      return true;
    }
    for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
      int64_t& extent = common[common.GetDimNum() - shape->GetDimNum() + axis];
      const int64_t given = shape->GetDim(axis);
      if (extent == 1 || (extent == ge::UNKNOWN_DIM && given != 1)) extent = given;
      if (given != extent && given != 1 && given != ge::UNKNOWN_DIM) {
        Refuse("BroadcastShape", "the shapes {} do not broadcast", ToString(shapes));
        return false;
      }
    }
  }
  *result = common;
  return true;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes(inputs);
  for (size_t i = 0; i < inputs; ++i) shapes[i] = context->GetInputShape(i);
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const bool* keep_axes = context->GetAttrs()->GetBool(0);
  std::vector<int64_t> axes;
  if (keep_axes == nullptr || context->GetOutputShape(0) == nullptr)
    return Refuse("InferShape4Reduce", "the operator needs an attribute and an output");
  if (!belay::detail::ReadIntegers(context->GetInputTensor(1), axes)) return ge::GRAPH_FAILED;
  return belay::detail::ReduceShape(*context->GetInputShape(0), axes, *keep_axes, *context->GetOutputShape(0));
}

}  // namespace Ops::Base
