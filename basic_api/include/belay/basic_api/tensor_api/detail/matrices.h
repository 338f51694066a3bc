// A tensor without its template arguments, and the moves and products of such, which are compiled once.
#pragma once

#include "belay/basic_api/debug/dump.h"
#include "belay/basic_api/tensor_api/tensor.h"
#include "belay/core/cube.h"

namespace belay::detail::te {

/// Counts elements. Place i is at i % block * step + i / block * block_step.
struct Side {
  int64_t block, blocks, step, block_step;

  constexpr int64_t length() const { return block * blocks; }
  constexpr int64_t OffsetOf(int64_t place) const { return place % block * step + place / block * block_step; }
};

/// A batch of matrices. A feature map has a row for each pixel and a column for each channel, and a matrix for each
/// line.
struct Matrices {
  Address at;
  DataType type;
  Pattern pattern;
  Side rows, columns;
  int64_t count = 1, pitch = 0;
  int64_t images = 1, image_pitch = 0;
};

template <typename Extent, typename Step>
constexpr Side SideOf(const Extent& extent, const Step& step) {
  if constexpr (is_tuple_v<Extent>) {
    return {ValueOf(std::get<0>(extent)), ValueOf(std::get<1>(extent)), ValueOf(std::get<0>(step)),
            ValueOf(std::get<1>(step))};
  } else {
    return {1, ValueOf(extent), 0, ValueOf(step)};
  }
}

template <Pattern kPattern, typename Shape, typename Stride>
void SetSides(Matrices& matrices, const Shape& shape, const Stride& stride) {
  const auto side = [&](auto mode) { return SideOf(std::get<mode>(shape), std::get<mode>(stride)); };
  if constexpr (IsImage(kPattern)) {
    constexpr size_t kHeight = kPattern == Pattern::kNhwc ? 1 : 2;
    const Side images = side(Int<0>()), lines = side(Int<kHeight>());
    matrices.rows = side(Int<kHeight + 1>());
    matrices.columns = side(Int<kPattern == Pattern::kNhwc ? 3 : 1>());
    if constexpr (kPattern == Pattern::kNc1hwc0)
      matrices.columns = {side(Int<4>()).blocks, matrices.columns.blocks, 1, matrices.columns.block_step};
    matrices.count = lines.blocks;
    matrices.pitch = lines.block_step;
    matrices.images = images.blocks;
    matrices.image_pitch = images.block_step;
  } else if constexpr (std::tuple_size_v<Shape> == 1) {
    matrices.pattern = Pattern::kNd;
    matrices.rows = SideOf(Int<1>(), std::get<0>(shape)), matrices.columns = side(Int<0>());
  } else if constexpr (kDepthOf<std::tuple_element_t<0, Shape>> < kDepthOf<std::tuple_element_t<1, Shape>>) {
    matrices.count = ValueOf(std::get<0>(shape)), matrices.pitch = ValueOf(std::get<0>(stride));
    SetSides<kPattern>(matrices, std::get<1>(shape), std::get<1>(stride));
  } else {
    static_assert(std::tuple_size_v<Shape> == 2, "this call takes a matrix, or a batch of matrices");
    matrices.rows = side(Int<0>()), matrices.columns = side(Int<1>());
  }
}

/// The memory that a tensor is in, or `kOtherwise` if its type does not say.
template <typename Place, Memory kOtherwise, typename = void>
inline constexpr Memory kMemoryOf = kOtherwise;
template <typename Place, Memory kOtherwise>
inline constexpr Memory kMemoryOf<Place, kOtherwise, decltype(void(Place::kMemory))> = Place::kMemory;

template <typename Tensor>
inline constexpr DataType kTypeOf = kDataTypeOf<typename Tensor::valueType>;

template <typename Tensor>
Matrices MatricesAt(Memory memory, const Tensor& tensor) {
  constexpr Pattern kPattern = kPatternOf<typename Tensor::layoutType>;
  Matrices matrices = {AddressOfPointer(memory, tensor.Data().Get()), kTypeOf<Tensor>, kPattern};
  matrices.at.bypasses_l2 =
      tensor.Engine().GetCacheMode() == static_cast<uint8_t>(AscendC::Te::CacheMode::CACHE_MODE_DISABLE);
  SetSides<kPattern>(matrices, tensor.Shape(), tensor.Stride());
  return matrices;
}

template <Memory kMemory, typename Tensor>
Matrices MatricesIn(const Tensor& tensor) {
  static_assert(kMemoryOf<typename Tensor::iterator::ptrPattern, kMemory> == kMemory,
                "a tensor is not in the memory that this operation takes");
  return MatricesAt(kMemory, tensor);
}

/// Where the tensor's type says that it is, or else where its pointer points.
template <typename Tensor>
Matrices MatricesWhereFound(const Tensor& tensor) {
  using Place = typename Tensor::iterator::ptrPattern;
  return MatricesAt(
      std::is_same_v<Place, AnyLocation> ? MemoryAt(tensor.Data().Get()) : kMemoryOf<Place, Memory::kGlobal>, tensor);
}

/// Copies what both hold, and changes the layout on the way if the path can.
BELAY_API void Move(const Matrices& dst, const Matrices& src) noexcept;

/// `insn` has the filter and the window; the rest comes from the tensors.
BELAY_API void Unfold(const Matrices& dst, const Matrices& src, ImageToColumns insn) noexcept;

struct StoreOptions {
  bool rounds_hybrid, rectifies, splits_channels;
  uint8_t unit_flag;
  UbTarget target;
  const uint64_t* scale = nullptr;
  const Matrices* scales = nullptr;
};

BELAY_API void Store(const Matrices& dst, const Matrices& src, const StoreOptions& options) noexcept;

}  // namespace belay::detail::te
