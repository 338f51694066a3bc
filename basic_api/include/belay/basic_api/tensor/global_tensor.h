#pragma once

#include <cstdint>

#include "belay/basic_api/tensor/detail/element.h"
#include "belay/basic_api/tensor/tensor_trait.h"

namespace AscendC {

enum class CacheMode { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_LAST = 2, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

/// A view of global memory. T is an element type or a TensorTrait. Sizes and offsets are in elements.
template <typename T>
class GlobalTensor : public BaseTensorTraitTensor<T> {
 public:
  using PrimType = PrimT<T>;

  GlobalTensor() {}  // NOLINT(modernize-use-equals-default): kernels declare tensors that only one pass uses.

  /// Points the tensor at global memory. `bufferSize` counts elements, and is not enforced: accesses are checked
  /// against the allocation.
  void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) {
    MoveTo(buffer);
    bufferSize_ = bufferSize;
  }

  /// Gives the rest of the tensor, from element `offset` on.
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.SetAddr(offset);
    return rest;
  }

  /// Moves the start on by `offset`.
  void SetAddr(uint64_t offset) { MoveTo(GetPhyAddr(offset)); }

  /// Gives a view of the same bytes as elements of U.
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> retyped;
    retyped.SetGlobalBuffer(reinterpret_cast<PrimT<U>*>(address_),
                            bufferSize_ * SizeOfBits<PrimType>::value / SizeOfBits<PrimT<U>>::value);
    retyped.cacheMode_ = cacheMode_;
    return retyped;
  }

  /// Loads one element, through the core's data cache. The checker reports a line that has changed since it was cached.
  __attribute__((always_inline)) PrimType GetValue(uint64_t offset) const {
    if (MayAccess(belay::detail::ScalarAccess::Kind::kLoad, offset)) return address_[offset];
    return belay::detail::LoadElement<PrimType>(AddressAt(offset), offset);
  }
  /// Stores one element, into the core's data cache. Other cores and copies see it only after DataCacheCleanAndInvalid,
  /// and the checker reports a read before that.
  __attribute__((always_inline)) void SetValue(uint64_t offset, PrimType value) {
    if (!MayAccess(belay::detail::ScalarAccess::Kind::kStore, offset))
      return StoreElement(AddressAt(offset), offset, value);
    address_[offset] = value;
  }
  /// Gives a reference to one element, through the core's data cache.
  __attribute__((always_inline)) PrimType& operator()(uint64_t offset) const {
    if (MayAccess(belay::detail::ScalarAccess::Kind::kReference, offset)) return address_[offset];
    return belay::detail::ScalarElement<PrimType>(belay::detail::ScalarAccess::Kind::kReference, AddressAt(offset));
  }

  /// Gives the address of the first element, or of element `offset`.
  const PrimType* GetPhyAddr() const { return address_; }
  PrimType* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(address_) +
                                       belay::detail::BytesOf<PrimType>(offset));
  }

  /// Gives the number of elements that SetGlobalBuffer was told.
  uint64_t GetSize() const { return bufferSize_; }

  /// Sets a hint for the L2 cache, which changes no result.
  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    cacheMode_ = mode;
  }

  PrimType* address_ = nullptr;
  PrimType* oriAddress_ = nullptr;
  uint64_t bufferSize_ = 0;
  CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
  /// Not for kernels: the elements from `belay_counted_from_` on that are known to be allocated.
  uint32_t belay_unchecked_count_ = 0;
  PrimType* belay_counted_from_ = nullptr;

 private:
  void MoveTo(PrimType* start) {
    address_ = oriAddress_ = belay_counted_from_ = start;
    belay_unchecked_count_ = belay::detail::CountUncheckedElements(start);
  }

  /// Notes a scalar access, if that is all that it needs.
  __attribute__((always_inline)) bool MayAccess(belay::detail::ScalarAccess::Kind kind, uint64_t offset) const {
    using namespace belay::detail;
    if constexpr (kChecksInline<PrimType>) {
      // Kernels also set `address_` themselves.
      if (__builtin_expect(
              address_ == belay_counted_from_ && offset < belay_unchecked_count_ && !current_core->tracks_order, 1)) {
        NoteGlobalScalar(*current_core, kind, address_ + offset);
        return true;
      }
    }
    return false;
  }

  belay::detail::Address AddressAt(uint64_t offset) const {
    using namespace belay::detail;
    return {AddressOfPointer(Memory::kGlobal, GetPhyAddr(offset)).host, 0, Memory::kGlobal, true};
  }
};

}  // namespace AscendC

namespace belay::detail {

template <typename T>
Address AddressOf(const AscendC::GlobalTensor<T>& tensor) {
  return {AddressOfPointer(Memory::kGlobal, tensor.address_).host, 0, Memory::kGlobal, true,
          tensor.cacheMode_ == AscendC::CacheMode::CACHE_MODE_DISABLE};
}

template <typename T>
AscendC::GlobalTensor<T> GlobalTensorAt(const void* start, uint64_t size = 0) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<AscendC::PrimT<T>*>(const_cast<void*>(start)), size);
  return tensor;
}

}  // namespace belay::detail
