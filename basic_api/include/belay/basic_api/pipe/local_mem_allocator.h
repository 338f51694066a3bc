#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

/// Takes `bytes` at `head`, which moves on to the next block boundary.
BELAY_API AscendC::TBuffAddr TakeAt(uint32_t& head, AscendC::TPosition position, uint64_t bytes) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Hands out one memory from its start, for kernels that use no TPipe. Sizes are in elements.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
  static_assert(hard != Hardware::GM && hard != Hardware::MAX, "LocalMemAllocator hands out on-chip memory");

 public:
  /// Gives the byte offset at which the next tensor will start.
  uint32_t GetCurAddr() const { return head_; }

  /// Takes the next `tileSize` elements of the memory. The tensor belongs to no queue, so the kernel orders its pipes
  /// itself.
  template <TPosition pos, class DataType>
  LocalTensor<DataType> Alloc(uint32_t tileSize) {
    using namespace belay::detail;
    static_assert(GetPhyType(pos) == hard, "this position is not in the allocator's memory");
    return TensorAt<DataType>(TakeAt(head_, pos, BytesOf<PrimT<DataType>>(tileSize)));
  }

  template <TPosition pos, class DataType, uint32_t tileSize>
  LocalTensor<DataType> Alloc() {
    return Alloc<pos, DataType>(tileSize);
  }

  template <class DataType>
  LocalTensor<DataType> Alloc(uint32_t tileSize) {
    return Alloc<DefaultPosition(), DataType>(tileSize);
  }

  template <class DataType, uint32_t tileSize>
  LocalTensor<DataType> Alloc() {
    return Alloc<DataType>(tileSize);
  }

  /// For a TensorTrait with a static layout.
  template <class Trait>
  LocalTensor<Trait> Alloc() {
    return Alloc<Trait::tPos, Trait>(Trait::LiteLayoutType::size);
  }

  template <class Trait, typename LayoutType>
  Std::enable_if_t<is_layout_v<LayoutType>, LocalTensor<Trait>> Alloc(const LayoutType& layout) {
    LocalTensor<Trait> tensor(0, layout);
    tensor.SetAddr(Alloc<Trait::tPos, Trait>(layout.GetSize()).address_);
    return tensor;
  }

 private:
  static constexpr TPosition DefaultPosition() {
    constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                        TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return kPositions[belay::detail::Index(hard)];
  }

  uint32_t head_ = 0;
};

}  // namespace AscendC
