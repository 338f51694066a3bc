// Reads the list that the framework passes for an input with any number of tensors.
//
// The list is 64-bit words: the byte offset of the pointers; for each tensor a word with its rank in the low half and
// its index in the high half, then its extents; the pointers. The first index may hold the count instead.
#pragma once

#include "belay/basic_api/tensor/global_tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  /// Says where GetDesc puts the extents.
  void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }

  /// Gives the number of the tensor's axes.
  uint64_t GetDim() const { return rank_; }
  /// Gives the tensor's index in its list.
  uint64_t GetIndex() const { return index_; }
  /// Gives the tensor's address in global memory.
  T* GetDataPtr() const { return data_; }

  /// Gives the extent of axis `offset`. An axis that the tensor lacks stops the launch.
  uint64_t GetShape(uint32_t offset) const {
    belay::detail::CheckRange("offset", offset, 0, int64_t{rank_} - 1);
    return shape_[offset];
  }

  /// Gives the data as a GlobalTensor. As on the device, its size is in bytes.
  GlobalTensor<T> GetDataObj() const {
    uint64_t bytes = sizeof(T);
    for (uint32_t i = 0; i < rank_; ++i) bytes *= shape_[i];
    return belay::detail::GlobalTensorAt<T>(data_, bytes);
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0, index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
  static constexpr uint32_t kUnchecked = 0xffffffff;

 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked) {
    Init(data, length, shapeSize);
  }

  /// Starts to read a list. If both are given, `length` (in bytes) and `shapeSize` (the number of tensors) are checked
  /// against the list.
  BELAY_API void Init(void* data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked) noexcept;

  /// Gives the number of tensors in the list.
  uint32_t GetSize() const { return count_; }

  /// Gives the address of tensor `index`. An index past the list stops the launch.
  template <class T>
  T* GetDataPtr(uint32_t index) const {
    belay::detail::CheckRange("index", index, 0, int64_t{count_} - 1);
    return reinterpret_cast<T*>(words_.GetValue(first_pointer_ + index));
  }

  /// Describes tensor `index`. Give `desc` room for the extents with SetShapeAddr first.
  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    desc.data_ = GetDataPtr<T>(index);
    desc.rank_ = rank_;
    desc.index_ = index;
    ReadShape(index, desc.shape_);
  }

 private:
  BELAY_API void ReadShape(uint32_t index, uint64_t* shape) const noexcept;

  GlobalTensor<uint64_t> words_;
  uint64_t first_pointer_ = 0;
  uint32_t rank_ = 0, count_ = 0;
};

}  // namespace AscendC
