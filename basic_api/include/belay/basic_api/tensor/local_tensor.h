#pragma once

#include <cstdint>
#ifdef ASCENDC_CPU_DEBUG
#include <string>
#endif

#include "belay/basic_api/tensor/buffer.h"
#include "belay/basic_api/tensor/detail/element.h"
#include "belay/basic_api/tensor/tensor_trait.h"
#include "belay/core/on_chip_array.h"

namespace belay::detail {

/// What an operator on tensors gives: a call that waits for its destination.
template <typename Compute>
struct TensorExpression {
  Compute compute;
};
template <typename Compute>
TensorExpression(Compute) -> TensorExpression<Compute>;

}  // namespace belay::detail

namespace AscendC {

/// A view of on-chip memory. T is an element type or a TensorTrait. Sizes and offsets are in elements unless stated.
template <typename T>
class LocalTensor : public BaseTensorTraitTensor<T> {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() {}  // NOLINT(modernize-use-equals-default): kernels declare tensors that only one pass uses.
  /// `addr` is in bytes.
  LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
      : address_{BytesOf(tileSize), addr, nullptr, static_cast<uint8_t>(pos)} {}
  /// For a TensorTrait with a static layout.
  LocalTensor(uint32_t addr) : LocalTensor(T::tPos, addr, T::LiteLayoutType::size) {}
  template <typename LayoutType, typename = Std::enable_if_t<is_layout_v<LayoutType>>>
  LocalTensor(uint32_t addr, const LayoutType& layout) : LocalTensor(T::tPos, addr, layout.GetSize()) {
    if constexpr (Std::is_same_v<LayoutType, typename T::LiteLayoutType>) this->SetTensorTrait(layout);
  }

  /// Computes `a + b`, `a < b` or the like for every element. The operators are in vector/operators.h.
  template <typename Compute>
  LocalTensor& operator=(const belay::detail::TensorExpression<Compute>& expression) {
    expression.compute(*this);
    return *this;
  }

  /// Gives the rest of the tensor, from element `offset` on.
  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.address_.bufferAddr += BytesOf(offset);
    rest.address_.dataLen -= BytesOf(offset);
    return rest;
  }

  /// Gives a view of the same bytes as elements of U.
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> retyped;
    retyped.address_ = address_;
    retyped.address_.dataLen = BytesOf(GetSize());
    if constexpr (is_tensorTrait_v<T> && is_tensorTrait_v<U>) {
      if constexpr (Std::is_same_v<typename T::LiteLayoutType, typename U::LiteLayoutType>) {
        retyped.SetTensorTrait(this->GetLayout());
      }
    }
    return retyped;
  }

  /// Loads one element of UB on the scalar unit. On a cube core it gives zero.
  __attribute__((always_inline)) PrimType GetValue(uint32_t index) const {
    if (MayAccess(index)) return ElementAt(index);
    const belay::detail::Address at = AddressAt(index);
    return IsUbOnCubeCore(at) ? PrimType{} : belay::detail::LoadElement<PrimType>(at, index);
  }

  /// Stores one element of UB on the scalar unit. On a cube core it does nothing.
  template <typename S>
  __attribute__((always_inline)) void SetValue(uint32_t index, S value) const {
    if (MayAccess(index)) {
      ElementAt(index) = static_cast<PrimType>(value);
      return;
    }
    const belay::detail::Address at = AddressAt(index);
    if (!IsUbOnCubeCore(at)) StoreElement(at, index, static_cast<PrimType>(value));
  }

  /// Gives a reference to one element of UB, for the scalar unit.
  __attribute__((always_inline)) PrimType& operator()(uint32_t offset) const {
    using namespace belay::detail;
    if (MayAccess(offset)) return ElementAt(offset);
    const Address at = AddressAt(offset);
    if (!IsUbOnCubeCore(at)) return ScalarElement<PrimType>(ScalarAccess::Kind::kReference, at);
    static thread_local PrimType nowhere;
    return nowhere = PrimType{};
  }

  /// Gives a host address that may be cast to a pointer. Its low 32 bits are the hardware offset.
  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    const belay::detail::Address at = AddressAt(offset);
    if (at.memory != belay::detail::Memory::kGlobal) ExposeToRawPointers(at.memory);
    return reinterpret_cast<uint64_t>(at.host);
  }

  /// Gives the length in elements.
  uint32_t GetSize() const { return uint64_t{address_.dataLen} * 8 / belay::detail::kBitsOf<PrimType>; }
  /// Sets the length in elements.
  void SetSize(uint32_t size) { address_.dataLen = BytesOf(size); }
  /// Gives the length in bytes.
  uint32_t GetLength() const { return address_.dataLen; }
  /// Sets the length in bytes.
  void SetBufferLen(uint32_t dataLen) {
    // Production code passes a count of elements here and goes on to use the whole tensor.
    if (address_.belay_buffer_end == 0 && dataLen < address_.dataLen)
      address_.belay_buffer_end = address_.bufferAddr + address_.dataLen;
    address_.dataLen = dataLen;
  }
  /// Gives the tensor's TPosition, as a number.
  int32_t GetPosition() const { return address_.logicPos; }

  /// Attaches a number to the tensor's buffer, so that it passes through a queue.
  void SetUserTag(TTagType tag) { belay::detail::RecordOf(address_.bufferHandle).tag = tag; }
  /// Gives the number that SetUserTag has attached.
  TTagType GetUserTag() const { return belay::detail::RecordOf(address_.bufferHandle).tag; }
  /// Gives the handle of the queue's buffer that the tensor lies in.
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }

  /// Points the tensor at the position, offset and length in `address`.
  void SetAddr(const TBuffAddr& address) { address_ = address; }

  /// Points the tensor into another. `offset` counts elements of `src`.
  template <typename S>
  void SetAddrWithOffset(const LocalTensor<S>& src, uint32_t offset) {
    address_ = src.address_;
    address_.bufferAddr += belay::detail::BytesOf<PrimT<S>>(offset);
  }

  /// Places the tensor on chip. `bufferOffset` is in bytes. A tensor with no position yet is in UB.
  void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize) {
    const auto position = static_cast<TPosition>(address_.logicPos);
    address_ = {BytesOf(bufferSize), bufferOffset, address_.bufferHandle,
                static_cast<uint8_t>(position == TPosition::MAX ? TPosition::VECCALC : position)};
  }

  TBuffAddr address_;

#ifdef ASCENDC_CPU_DEBUG
  /// Waits for every pipe, and writes the tensor's bytes to a file. Returns 0, or -1 if it cannot.
  int32_t ToFile(const std::string& fileName) const {
    return belay::detail::DumpToFile(fileName.c_str(), belay::detail::AddressOf(address_), GetLength());
  }
#endif

 private:
  static constexpr uint32_t BytesOf(uint32_t count) {
    return static_cast<uint32_t>(belay::detail::BytesOf<PrimType>(count));
  }

  /// Whether a scalar access needs no word to the runtime.
  __attribute__((always_inline)) bool MayAccess(uint32_t index) const {
    using namespace belay::detail;
    if constexpr (kChecksInline<PrimType>) {
      const CoreState& core = CurrentCore();
      return __builtin_expect(MemoryOf(static_cast<TPosition>(address_.logicPos)) == Memory::kUb &&
                                  core.memories[Index(Memory::kUb)] != nullptr &&
                                  IsUncheckedInUb(core, address_.bufferAddr + BytesOf(index), sizeof(PrimType)),
                              1);
    }
    return false;
  }

  PrimType& ElementAt(uint32_t index) const {
    using namespace belay::detail;
    return *OnChipAddress(Memory::kUb, address_.bufferAddr + BytesOf(index)).template As<PrimType>();
  }

  belay::detail::Address AddressAt(uint32_t index) const {
    TBuffAddr element = address_;
    element.bufferAddr += BytesOf(index);
    return belay::detail::AddressOf(element);
  }
};

}  // namespace AscendC

namespace belay::detail {

template <typename T>
Address AddressOf(const AscendC::LocalTensor<T>& tensor) {
  return AddressOf(tensor.address_);
}

/// For an operand that can only be in L0C. The device ignores its position, so kernels pass a tensor that was never
/// set.
template <typename T>
Address AddressOfProduct(const AscendC::LocalTensor<T>& tensor) {
  const bool has_position = tensor.GetPosition() != static_cast<int32_t>(AscendC::TPosition::MAX);
  return has_position ? AddressOf(tensor) : OnChipAddress(Memory::kL0C, tensor.address_.bufferAddr);
}

template <typename T>
AscendC::LocalTensor<T> TensorAt(const AscendC::TBuffAddr& address) {
  AscendC::LocalTensor<T> tensor;
  tensor.SetAddr(address);
  return tensor;
}

}  // namespace belay::detail
