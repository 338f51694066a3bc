// The containers through which host functions get attributes and hand back tiling data.
#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "belay/tiling/bounded_memory.h"
#include "belay/tiling/op/tensor.h"

namespace belay::detail {

/// A T of that capacity, with room for its elements after it. Null if that is too much.
template <typename T>
std::unique_ptr<uint8_t[]> MakeWithTail(size_t count, size_t element_bytes) {
  if (count > PTRDIFF_MAX / 2 / element_bytes) return nullptr;
  std::unique_ptr<uint8_t[]> block(new (std::nothrow) uint8_t[sizeof(T) + count * element_bytes]());
  if (block != nullptr) new (block.get()) T(count);
  return block;
}

}  // namespace belay::detail

namespace gert {

/// Its elements follow it in memory.
class ContinuousVector {
 public:
  /// Allocates a vector with room for `capacity` elements. The block starts with an empty vector.
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    return belay::detail::MakeWithTail<ContinuousVector>(capacity, sizeof(T));
  }
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t& totalBytes) {
    totalBytes = sizeof(ContinuousVector) + capacity * sizeof(T);
    return Create<T>(capacity);
  }
  explicit ContinuousVector(size_t capacity) : capacity_(capacity) {}

  /// These give the number of elements that there is room for, and the number that it holds.
  ///@{
  size_t GetCapacity() const { return capacity_; }
  size_t GetSize() const { return size_; }
  ///@}
  /// Sets the number of elements, or fails beyond the capacity.
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_FAILED;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  /// Both give the address of the first element.
  ///@{
  const void* GetData() const { return this + 1; }
  void* MutableData() { return this + 1; }
  ///@}

 private:
  size_t capacity_;
  size_t size_ = 0;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  /// Both give the address of the first element.
  ///@{
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
  ///@}
};

class ContinuousVectorVector : private TypedContinuousVector<const ContinuousVector*> {
 public:
  using ContinuousVector::GetSize;
  /// Gives list `index`, or null beyond the last.
  const gert::ContinuousVector* Get(size_t index) const { return index < GetSize() ? GetData()[index] : nullptr; }
};

/// The bytes that a kernel gets as its `tiling` argument. They follow this object in memory.
class TilingData {
 public:
  /// Allocates an object with room for `capacity` bytes after it.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity) {
    return belay::detail::MakeWithTail<TilingData>(capacity, 1);
  }
  explicit TilingData(size_t capacity) : capacity_(capacity) {}
  TilingData(const TilingData&) = delete;

  /// These give the bytes that there is room for, and give or set the bytes in use.
  ///@{
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  ///@}
  /// Gives the address of the first byte.
  const void* GetData() const { return this + 1; }
  void* GetData() { return this + 1; }

  /// Returns the start of `bytes` more, or null if there is no room.
  void* Expand(size_t bytes) {
    if (size_ > capacity_ || bytes > capacity_ - size_) return nullptr;
    size_ += bytes;
    return static_cast<char*>(GetData()) + size_ - bytes;
  }
  /// Adds the bytes of the values at the end, or fails if there is no room.
  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* const place = count <= capacity_ ? Expand(count * sizeof(T)) : nullptr;
    if (place == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(place, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }
  template <typename T>
  TilingData& operator<<(const T& value) {
    Append(value);
    return *this;
  }

 private:
  size_t capacity_;
  size_t size_ = 0;
};

/// An operator's attributes, in the order of its definition. Each getter gives null beyond the last.
class RuntimeAttrs {
 public:
  /// Gives the number of attributes.
  size_t GetAttrNum() const { return values_.size(); }
  /// Gives attribute `index` as a T, which must be its type.
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? static_cast<const T*>(values_[index]) : nullptr;
  }

  /// Each gives a pointer to attribute `index`, which must have the type in the call's name. An integer is an int64_t.
  ///@{
  auto GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  auto GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  auto GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  auto GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  auto GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
  auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
  auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
  auto GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
  auto GetListListFloat(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
  ///@}

  void belay_append(const void* value) { values_.push_back(value); }

 private:
  std::vector<const void*> values_;
};

}  // namespace gert
