// The arguments of aclnn calls, as a hand-written aclnn layer sees them.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "belay/tiling/op/tensor.h"
#include "belay/tiling/op/type_utils.h"

namespace op {

constexpr uint64_t MAX_DIM_NUM = 25;

template <typename T, size_t kRoomInPlace = 8>
using FVector = std::vector<T>;
using Strides = FVector<int64_t>;
using ShapeVector = FVector<int64_t>;
using Shape = gert::Shape;
using Format = ge::Format;
using DataType = ge::DataType;

/// Gives the strides of a row-major tensor.
BELAY_API void ToContiguousStrides(const Shape& shape, Strides& strides);

}  // namespace op

namespace belay::detail {

/// The memory that a tensor and its views share.
struct TensorStorage {
  void* address = nullptr;
  /// An executor has made it, and finds room for it when it runs.
  bool is_from_workspace = false;
  uint64_t bytes = 0;
  std::shared_ptr<void> allocation;
  /// Set once ViewCopy has let it be part of another, in place of copying it there.
  std::shared_ptr<TensorStorage> host;
  int64_t offset_in_host = 0;
};

template <typename T>
class AclArray {
 public:
  AclArray(const T* values, uint64_t size) : values_(new T[size]), size_(size) {
    std::copy_n(values, size, values_.get());
  }

  /// Gives the number of values.
  uint64_t Size() const { return size_; }
  /// Gives the address of the first value.
  const T* GetData() const { return values_.get(); }
  /// Gives value `i`, without a test of the index.
  T& operator[](uint64_t i) { return values_[i]; }
  const T& operator[](uint64_t i) const { return values_[i]; }
  /// These let a range-based `for` visit the values.
  ///@{
  const T* begin() const { return values_.get(); }
  const T* end() const { return values_.get() + size_; }
  ///@}

 private:
  std::unique_ptr<T[]> values_;
  uint64_t size_;
};

}  // namespace belay::detail

/// The view is the tensor as its caller means it. A kernel's host code sees the storage shape and the original one.
struct aclTensor {
  /// These give the shape as the caller means it, as it is stored, and as it was before any change of format.
  ///@{
  const op::Shape& GetViewShape() const { return view_shape; }
  const op::Shape& GetStorageShape() const { return storage_shape; }
  const op::Shape& GetOriginalShape() const { return original_shape; }
  ///@}
  /// These give the view's strides, and its offset from the start of the storage. Both count elements.
  ///@{
  const op::Strides& GetViewStrides() const { return strides; }
  int64_t GetViewOffset() const { return offset; }
  ///@}
  /// Gives the element type.
  op::DataType GetDataType() const { return type; }
  /// These give the format of the view, of the storage, and of the tensor before any change of format.
  ///@{
  op::Format GetViewFormat() const { return view_format; }
  op::Format GetStorageFormat() const { return storage_format; }
  op::Format GetOriginalFormat() const { return original_format; }
  ///@}
  /// For logs, such as "DT_FLOAT[8, 16]".
  ge::AscendString ToString() const {
    std::string text = std::string(belay::detail::EnumeratorOf(type)) + "[";
    for (size_t i = 0; i < view_shape.GetDimNum(); ++i) text += (i == 0 ? "" : ", ") + std::to_string(view_shape[i]);
    return (text + "]").c_str();
  }

  /// Sets the shape of the view, and makes its strides row-major.
  void SetViewShape(const op::Shape& shape) { op::ToContiguousStrides(view_shape = shape, strides); }
  /// Each changes one part of the tensor's description, and moves no data.
  ///@{
  void SetStorageShape(const op::Shape& shape) const { storage_shape = shape; }
  void SetOriginalShape(const op::Shape& shape) const { original_shape = shape; }
  void SetViewStrides(const op::Strides& view_strides) { strides = view_strides; }
  void SetViewOffset(int64_t view_offset) const { offset = view_offset; }
  void SetDataType(op::DataType data_type) { type = data_type; }
  void SetViewFormat(op::Format format) { view_format = format; }
  void SetStorageFormat(op::Format format) { storage_format = format; }
  void SetOriginalFormat(op::Format format) { original_format = format; }
  ///@}

  /// Gives the number of elements in the view.
  int64_t Numel() const { return view_shape.GetShapeSize(); }
  /// Gives the number of elements in the storage.
  int64_t Size() const { return storage_shape.GetShapeSize(); }
  /// Says whether the view has no elements.
  bool IsEmpty() const { return Numel() == 0; }
  /// Says whether an executor has made the tensor for its own use.
  bool IsFromWorkspace() const { return storage->is_from_workspace; }
  /// Gives the address of the storage. It is null for an executor's own tensor, until the executor runs.
  void* GetStorageAddr() const { return storage->address; }
  /// Gives the address of the view's first element, or null where GetStorageAddr does.
  void* GetData() const {
    return storage->address != nullptr ? static_cast<char*>(storage->address) + ge::GetSizeInBytes(offset, type)
                                       : nullptr;
  }

  op::Shape view_shape;
  mutable op::Shape storage_shape, original_shape;
  op::Strides strides;
  mutable int64_t offset = 0;
  op::DataType type = ge::DT_UNDEFINED;
  op::Format view_format = ge::FORMAT_ND, storage_format = ge::FORMAT_ND, original_format = ge::FORMAT_ND;
  std::shared_ptr<belay::detail::TensorStorage> storage = std::make_shared<belay::detail::TensorStorage>();
};

struct aclScalar {
  /// Gives the scalar's type.
  op::DataType GetDataType() const { return type; }
  /// Gives the address of the scalar's bytes on the host.
  const void* GetData() const { return bytes.data(); }
  /// Gives the number of those bytes.
  uint64_t Size() const { return bytes.size(); }

  /// Gives the value or, of a complex number, its real part.
  BELAY_API long double Value() const;
  /// Each converts the value as a C++ cast does.
  ///@{
  double ToDouble() const { return static_cast<double>(Value()); }
  float ToFloat() const { return static_cast<float>(Value()); }
  int64_t ToInt64() const { return static_cast<int64_t>(Value()); }
  int32_t ToInt32() const { return static_cast<int32_t>(ToInt64()); }
  bool ToBool() const { return Value() != 0; }
  ///@}

  op::DataType type;
  std::vector<uint8_t> bytes;
};

#define BELAY_ACLNN_ARRAY(Name, Element)              \
  struct Name : belay::detail::AclArray<Element> {    \
    using belay::detail::AclArray<Element>::AclArray; \
  };
BELAY_ACLNN_ARRAY(aclIntArray, int64_t)
BELAY_ACLNN_ARRAY(aclFloatArray, float)
BELAY_ACLNN_ARRAY(aclBoolArray, bool)
BELAY_ACLNN_ARRAY(aclTensorList, const aclTensor*)
BELAY_ACLNN_ARRAY(aclScalarList, const aclScalar*)
#undef BELAY_ACLNN_ARRAY
