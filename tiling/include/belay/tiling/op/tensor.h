// Shapes and tensors, as an operator's host functions see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "belay/tiling/types.h"

namespace gert {

struct Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  /// More than kMaxDimNum extents give a scalar.
  Shape(const std::initializer_list<int64_t>& extents) {
    for (const int64_t extent : extents) AppendDim(extent);
    if (extents.size() > kMaxDimNum) SetScalar();
  }

  /// These give and set the number of axes, which is at most 25.
  ///@{
  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  ///@}
  /// These test for, and make, a shape with no axes.
  ///@{
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  ///@}

  /// Gives the extent of an axis, or kInvalidDimValue beyond the 25th.
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? extents_[axis] : kInvalidDimValue; }
  /// Gives a reference to the extent of an axis, without a test of the index.
  const int64_t& operator[](size_t axis) const { return extents_[axis]; }
  int64_t& operator[](size_t axis) { return extents_[axis]; }
  /// Raises the rank to include `axis`.
  void SetDim(size_t axis, int64_t extent) {
    if (axis >= kMaxDimNum) return;
    extents_[axis] = extent;
    if (axis >= rank_) rank_ = axis + 1;
  }
  /// Adds an axis at the end.
  Shape& AppendDim(int64_t extent) {
    SetDim(rank_, extent);
    return *this;
  }

  /// Gives the number of elements: 1 for a scalar, and kInvalidDimValue if it overflows.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(size, GetDim(axis), &size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    bool same = rank_ == other.rank_;
    for (size_t axis = 0; same && axis < rank_; ++axis) same = GetDim(axis) == other.GetDim(axis);
    return same;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t extents_[kMaxDimNum] = {};
};

/// The steps of a view, in elements.
struct Stride : private Shape {
  using Shape::GetDimNum, Shape::SetDimNum, Shape::Shape, Shape::kMaxDimNum, Shape::operator[];

  /// These give and set the stride of an axis, and add one at the end.
  ///@{
  int64_t GetStride(size_t axis) const { return GetDim(axis); }
  void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
  Stride& AppendStride(int64_t stride) { return static_cast<Stride&>(AppendDim(stride)); }
  ///@}
};

/// The shape that a model gives a tensor (its origin), and that of its bytes. They differ in blocked layouts.
struct StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  /// These give the shape that the model has, or with "Storage" that of the bytes. The Mutable forms let it be changed.
  ///@{
  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  ///@}

  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_, storage_;
};

struct ExpandDimsType {};

struct StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*none*/ = {})
      : origin_(origin), storage_(storage) {}

  /// These give and set the format that the model has, and that of the bytes.
  ///@{
  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }
  ///@}

  bool operator==(const StorageFormat& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
};

/// A tensor's type and layout.
class CompileTimeTensorDesc {
 public:
  /// Gives the element type.
  ge::DataType GetDataType() const { return type_; }
  /// These give the format that the model has, that of the bytes, or both.
  ///@{
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ///@}

  /// These change the description, and move no data.
  ///@{
  void SetDataType(ge::DataType type) { type_ = type; }
  StorageFormat& MutableFormat() { return format_; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  ///@}

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };
using TensorAddress = void*;

struct TensorPlacementUtils {
  /// These say whether a placement is on the device, or on the host.
  ///@{
  static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm || placement == kOnDeviceP2p; }
  static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
  ///@}
};

/// Owns no data. Its shape comes first, because host code casts between the two.
class Tensor : private StorageShape, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : Tensor(shape, format, kOnHost, type, nullptr) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
         TensorAddress data)
      : StorageShape(shape), placement_(placement), data_(data) {
    SetDataType(type);
    MutableFormat() = format;
  }

  using StorageShape::GetOriginShape, StorageShape::GetStorageShape;
  using StorageShape::MutableOriginShape, StorageShape::MutableStorageShape;
  /// Gives both of the tensor's shapes.
  const gert::StorageShape& GetShape() const { return *this; }
  gert::StorageShape& GetShape() { return *this; }

  /// Gives the number of elements that are stored.
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  /// Gives the number of bytes that are stored.
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  /// Says where the data lies.
  TensorPlacement GetPlacement() const { return placement_; }

  /// These give the address of the values. It is null unless the operator declares that it reads them, as with
  /// ValueDepend.
  ///@{
  const void* GetAddr() const { return data_; }
  void* GetAddr() { return data_; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }
  ///@}
  template <class T>
  T* GetData() {
    return static_cast<T*>(data_);
  }

 private:
  TensorPlacement placement_ = kOnHost;
  void* data_ = nullptr;
};

template <typename T>
class Range {
 public:
  Range() = default;
  explicit Range(T* only) : Range(only, only) {}
  Range(T* least, T* most) : least_(least), most_(most) {}

  /// These give and set the two ends of the range.
  ///@{
  const T* GetMin() const { return least_; }
  const T* GetMax() const { return most_; }
  T* GetMin() { return least_; }
  T* GetMax() { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }
  ///@}

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

using TensorRange = Range<Tensor>;

}  // namespace gert
