// A pointer with the memory that it is in.
#pragma once

#include "belay/core/core_state.h"
#include "belay/numeric/data_type.h"

namespace belay::detail::te {

template <Memory kValue>
struct LocationTag {
  static constexpr Memory kMemory = kValue;
};

/// Address spaces are erased, so a plain pointer does not tell its memory. Its address is checked when it is used.
struct AnyLocation {};

}  // namespace belay::detail::te

namespace AscendC::Te {

namespace Location {
#define BELAY_LOCATION(name, memory) \
  struct name : belay::detail::te::LocationTag<belay::detail::Memory::memory> {}
BELAY_LOCATION(GM, kGlobal);
BELAY_LOCATION(UB, kUb);
BELAY_LOCATION(L1, kL1);
BELAY_LOCATION(L0A, kL0A);
BELAY_LOCATION(L0B, kL0B);
BELAY_LOCATION(L0ScaleA, kScalesA);
BELAY_LOCATION(L0ScaleB, kScalesB);
BELAY_LOCATION(L0C, kL0C);
BELAY_LOCATION(BIAS, kBias);
BELAY_LOCATION(FIXBUF, kFixpipe);
#undef BELAY_LOCATION
}  // namespace Location

template <typename PtrPattern, typename Pointer>
class HardwareMemPtr {
 public:
  using ptrPattern = PtrPattern;
  using elementType = std::remove_pointer_t<Pointer>;
  using valueType = std::remove_cv_t<elementType>;
  using reference = elementType&;

  constexpr HardwareMemPtr(Pointer pointer = nullptr) : pointer_(pointer) {}

  /// Both give the plain pointer.
  ///@{
  constexpr Pointer Get() const { return pointer_; }
  constexpr Pointer get() const { return pointer_; }
  ///@}
  constexpr reference operator*() const { return *pointer_; }
  /// Gives element `index`.
  constexpr reference operator[](int64_t index) const { return pointer_[index]; }
  /// Counts elements, of which a byte holds two if they have four bits.
  HardwareMemPtr operator+(int64_t elements) const {
    return reinterpret_cast<Pointer>(reinterpret_cast<intptr_t>(pointer_) +
                                     elements * belay::detail::kBitsOf<valueType> / 8);
  }
  constexpr bool operator==(const HardwareMemPtr& other) const { return pointer_ == other.pointer_; }
  constexpr bool operator!=(const HardwareMemPtr& other) const { return pointer_ != other.pointer_; }

 private:
  Pointer pointer_;
};

/// Makes a pointer that knows its memory. `addr` is an address in global memory, or else an offset in bytes.
template <typename PtrPattern, typename DataType, typename Addr, std::enable_if_t<std::is_integral_v<Addr>, int> = 0>
HardwareMemPtr<PtrPattern, DataType*> MakeMemPtr(Addr addr) {
  using namespace belay::detail;
  if (PtrPattern::kMemory == Memory::kGlobal) return reinterpret_cast<DataType*>(static_cast<uintptr_t>(addr));
  // Kernels find the offset of an operand's scales by dividing its pointer by 16.
  constexpr uint32_t kOffsetBits = UINT32_MAX / 16;
  return OnChipAddress(PtrPattern::kMemory, static_cast<uint32_t>(addr) & kOffsetBits).template As<DataType>();
}

template <typename PtrPattern = belay::detail::te::AnyLocation, typename T>
constexpr HardwareMemPtr<PtrPattern, T*> MakeMemPtr(T* pointer) {
  return pointer;
}

template <typename PtrPattern = void, typename Old, typename Pointer>
constexpr auto MakeMemPtr(HardwareMemPtr<Old, Pointer> iterator) {
  return HardwareMemPtr<std::conditional_t<std::is_void_v<PtrPattern>, Old, PtrPattern>, Pointer>(iterator.Get());
}

template <typename Iterator>
struct ViewEngine {
  using iterator = Iterator;
  using reference = typename Iterator::reference;
  using elementType = typename Iterator::elementType;
  using valueType = typename Iterator::valueType;

  constexpr ViewEngine(Iterator storage = {}) : storage_(storage) {}
  /// Both give the pointer to the first element.
  ///@{
  constexpr const Iterator& Begin() const { return storage_; }
  constexpr Iterator& Begin() { return storage_; }
  constexpr const Iterator& begin() const { return storage_; }
  ///@}

  /// The tensor's CacheMode, as the number that the C API's copies take.
  constexpr uint8_t GetCacheMode() const { return cache_mode_; }
  /// Sets that number. It is a hint for the L2 cache, and changes no result.
  constexpr void SetCacheMode(uint8_t mode) { cache_mode_ = mode; }

 private:
  Iterator storage_;
  uint8_t cache_mode_ = 0;
};

}  // namespace AscendC::Te
