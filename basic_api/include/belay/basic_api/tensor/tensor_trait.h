// What a tensor knows of its shape: a ShapeInfo at run time, or a TensorTrait in its type.
#pragma once

#include "belay/basic_api/tensor/layout.h"
#include "belay/basic_api/types.h"
#include "belay/chip/data_format.h"
#include "belay/core/report.h"

// A program may lower this to shrink its tensors on the device. Here they keep one size, which the libraries rely on.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t dims, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(dims, extents, dims, extents, format) {}
  ShapeInfo(uint8_t dims, const uint32_t extents[], uint8_t original_dims, const uint32_t original_extents[],
            DataFormat format)
      : shapeDim(dims), originalShapeDim(original_dims), dataFormat(format) {
    belay::detail::CheckRange("shapeDim", dims, 0, K_MAX_DIM);
    belay::detail::CheckRange("originalShapeDim", original_dims, 0, K_MAX_DIM);
    for (uint8_t i = 0; i < dims; ++i) shape[i] = extents[i];
    for (uint8_t i = 0; i < original_dims; ++i) originalShape[i] = original_extents[i];
  }

  uint8_t shapeDim = 0, originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint8_t belay_filler = 0;  ///< Without padding, a new tensor is cleared and copied in whole words.
  uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
};

/// Gives the product of the extents.
inline uint64_t GetShapeSize(const ShapeInfo& shapeInfo) {
  uint64_t elements = 1;
  for (uint8_t i = 0; i < shapeInfo.shapeDim; ++i) elements *= shapeInfo.shape[i];
  return elements;
}

template <typename T, TPosition pos = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  static_assert(is_layout_v<LayoutType>, "a TensorTrait's third argument is a Layout");

  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

  /// These read or replace the layout, and give its shape and its strides.
  ///@{
  LayoutType& GetLayout() { return layout_; }
  const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }
  decltype(auto) GetShape() const { return layout_.GetShape(); }
  decltype(auto) GetStride() const { return layout_.GetStride(); }
  ///@}

 private:
  LayoutType layout_;
};

/// Makes the trait of a tensor with this element type, position and layout.
template <typename T, TPosition pos, typename LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return {layout};
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};
template <typename T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

/// The base of both kinds of tensor. A tensor of a plain element type carries a ShapeInfo.
template <typename T>
class BaseTensorTraitTensor {
 public:
  /// These attach a shape to the tensor, and read it. Some high-level routines take their shape from it.
  ///@{
  void SetShapeInfo(const ShapeInfo& shapeInfo) { shapeInfo_ = shapeInfo; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }
  ///@}

  ShapeInfo shapeInfo_;
};

template <typename T, TPosition pos, typename LayoutType>
class BaseTensorTraitTensor<TensorTrait<T, pos, LayoutType>> {
  using Trait = TensorTrait<T, pos, LayoutType>;

 public:
  /// For a tensor of a TensorTrait, these read or replace the trait, and give its layout, its shape and its strides.
  ///@{
  Trait& GetTensorTrait() { return trait_; }
  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& trait) { trait_ = trait; }
  decltype(auto) GetLayout() const { return trait_.GetLayout(); }
  decltype(auto) GetShape() const { return trait_.GetShape(); }
  decltype(auto) GetStride() const { return trait_.GetStride(); }
  ///@}

 private:
  Trait trait_;
};

}  // namespace AscendC
