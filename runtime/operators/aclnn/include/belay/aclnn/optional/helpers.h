// Questions about shapes, types and formats, for hand-written aclnn layers.
#pragma once

#include <initializer_list>
#include <string>

#include "belay/aclnn/optional/objects.h"

namespace op {

/// Writes the values in square brackets, each as `spell` gives it.
template <typename Values, typename Spell>
ge::AscendString ListToString(const Values& values, Spell spell) {
  std::string text;
  for (const auto& value : values) text += (text.empty() ? "" : ", ") + std::string(spell(value));
  return ("[" + text + "]").c_str();
}

/// Gives the extents of a shape as a vector.
inline ShapeVector ToShapeVector(const Shape& shape) {
  ShapeVector extents;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) extents.push_back(shape.GetDim(axis));
  return extents;
}

/// Makes `shape` from a list of extents.
inline void ToShape(const int64_t* extents, uint64_t rank, Shape& shape) {
  shape.SetDimNum(0);
  for (uint64_t axis = 0; axis < rank; ++axis) shape.AppendDim(extents[axis]);
}

inline void ToShape(const ShapeVector& extents, Shape& shape) { ToShape(extents.data(), extents.size(), shape); }

/// Writes strides, a shape, a format or types as text for a message.
inline ge::AscendString ToString(const Strides& values) {
  return ListToString(values, [](int64_t value) { return std::to_string(value); });
}

inline ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }
inline ge::AscendString ToString(DataType type) { return belay::detail::EnumeratorOf(type); }
inline ge::AscendString ToString(Format format) { return ge::GetFormatName(format); }

inline ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  return ListToString(types, belay::detail::EnumeratorOf);
}

/// Stores the shape to which the two broadcast by NumPy's rule, or returns false if they do not fit.
BELAY_API bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& broadcast);

/// Says whether the two shapes broadcast with each other.
inline bool CheckBroadcastShape(const Shape& self, const Shape& other) {
  Shape broadcast;
  return BroadcastInferShape(self, other, broadcast);
}

/// Says whether the view is row-major, with no gaps. A tensor in a private format counts as contiguous.
BELAY_API bool IsContiguous(const aclTensor* tensor);

/// Says whether the format is a blocked one, such as FRACTAL_NZ.
BELAY_API bool IsPrivateFormat(Format format);
/// Gives the format without its sub-format.
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(ge::GetPrimaryFormat(format)); }
/// These convert a format between acl's enumeration and that of operators.
///@{
inline Format ToOpFormat(aclFormat format) { return format < 0 ? ge::FORMAT_MAX : static_cast<Format>(format); }
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }
///@}

/// These convert an element type between acl's enumeration and that of operators.
///@{
constexpr DataType ToOpDataType(aclDataType type) { return type < 0 ? ge::DT_UNDEFINED : static_cast<DataType>(type); }
inline aclDataType ToAclDataType(DataType type) {
  return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}
///@}

/// Says whether `type` is among `types`.
inline bool CheckType(DataType type, const std::initializer_list<DataType>& types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

/// Gives the size of an element, as ge::GetSizeByDataType does.
inline size_t TypeSize(DataType type) { return ge::GetSizeByDataType(type); }

/// Says whether the type is complex32, complex64 or complex128.
inline bool IsComplexType(DataType type) {
  return CheckType(type, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}

/// Says whether the type is a real floating-point one, of any width.
inline bool IsFloatingType(DataType type) {
  return CheckType(type,
                   {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE, ge::DT_HIFLOAT8, ge::DT_FLOAT8_E4M3FN,
                    ge::DT_FLOAT8_E5M2, ge::DT_FLOAT8_E8M0, ge::DT_FLOAT4_E2M1, ge::DT_FLOAT4_E1M2});
}

/// Says whether the type is an integer of 8 to 64 bits or, with `includes_bool`, bool.
inline bool IsIntegralType(DataType type, bool includes_bool = false) {
  return (includes_bool && type == ge::DT_BOOL) ||
         CheckType(type, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8, ge::DT_UINT16,
                          ge::DT_UINT32, ge::DT_UINT64});
}

/// Says whether a result of one type may be stored as the other: never as a lower kind among bool, integer, float and
/// complex.
BELAY_API bool CanCast(DataType from, DataType to);
/// Gives the type in which two are combined, by PyTorch's rule, or DT_UNDEFINED.
BELAY_API DataType PromoteType(DataType a, DataType b);

}  // namespace op
