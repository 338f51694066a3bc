// The common kinds of shape inference, and reading the values of small inputs.
#pragma once

#include "belay/tiling/op/log.h"

namespace belay::detail {

/// The elements of a tensor of 32- or 64-bit integers. False, with a message, for any other.
BELAY_TILING_API bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values);
BELAY_TILING_API ge::graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep_axes,
                                             gert::Shape& result);

}  // namespace belay::detail

namespace Ops::Base {

/// These test for, and make, the shape whose rank is unknown.
///@{
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
///@}
/// These test for a shape with an unknown extent, and make one of `rank` unknown extents.
///@{
BELAY_TILING_API bool IsUnknownShape(const gert::Shape& shape);
BELAY_TILING_API void SetUnknownShape(int64_t rank, gert::Shape& shape);
///@}
/// Gives the shape itself or, for a scalar, that of a vector of one element.
BELAY_TILING_API const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

/// Says whether a shape of this rank has the axis. A negative axis counts from the end, and a scalar has the axis 0.
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto count = static_cast<int64_t>(rank), index = static_cast<int64_t>(axis);
  return index == 0 || (index >= -count && index < count);
}

/// Stores the shape to which the others broadcast by NumPy's rule. It returns false, with a message, if they do not
/// agree.
BELAY_TILING_API bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  return BroadcastShape({a, b}, result);
}

/// Gives the first output the shape that the first `inputs` broadcast to.
BELAY_TILING_API ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}
/// Gives the first output the shape of the first input.
inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }
/// Infers the shape of a reduction. The second input holds the axes, and the first attribute says whether they are
/// kept.
BELAY_TILING_API ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

/// These give the shape after a reduction over `count` axes, which either stay with an extent of 1 or go.
///@{
template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return belay::detail::ReduceShape(*shape, std::vector<int64_t>(axes, axes + count), true, *result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return belay::detail::ReduceShape(*shape, std::vector<int64_t>(axes, axes + count), false, *result);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keep,
                           gert::Shape* result) {
  return (keep ? ReduceDimsWithKeepDims<T> : ReduceDimsWithoutKeepDims<T>)(shape, axes->GetData<T>(), count, result);
}
///@}

/// These read a tensor of `Element` as one integer, or as a shape. They return false if its data is not on the host.
///@{
template <typename Element, typename T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
  if (tensor->GetAddr() == nullptr || tensor->GetShapeSize() <= 0) return false;
  value = static_cast<T>(*tensor->GetData<Element>());
  return true;
}

template <typename Element>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  if (tensor->GetAddr() == nullptr) return false;
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) shape.AppendDim(tensor->GetData<Element>()[i]);
  return true;
}
///@}

/// These read an input of 32- or 64-bit integers as one integer, or as a shape. They return false for any other.
///@{
template <typename Context, typename T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
  std::vector<int64_t> values;
  if (!belay::detail::ReadIntegers(context->GetInputTensor(input), values) || values.empty()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
  std::vector<int64_t> values;
  if (!belay::detail::ReadIntegers(context->GetInputTensor(input), values)) return false;
  shape.SetScalar();
  for (const int64_t extent : values) shape.AppendDim(extent);
  return true;
}
///@}

}  // namespace Ops::Base
