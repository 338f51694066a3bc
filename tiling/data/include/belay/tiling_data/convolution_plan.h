// A convolution as a product with an unfolded image. The host sizes its blocks by this, and the kernel runs by it.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/tiling_data/convolution_tilings.h"

namespace belay::detail::convolution {

/// The channels in a plane of an image, and so the edge of a fractal.
inline constexpr int64_t kPlaneChannels = 16;
inline constexpr int64_t kElementBytes = 2, kPixelBytes = kPlaneChannels * kElementBytes;

/// One axis of the image that the filter slides over. That is the tensor with `lead` zeros before it, with its elements
/// `spacing` apart, and with as many zeros after it as the last place of the filter needs.
struct Axis {
  /// How much of the image `count` places of the filter cover.
  constexpr int64_t Reach(int64_t count) const { return (count - 1) * stride + (filter - 1) * dilation + 1; }
  /// The number of the tensor's elements that lie before `position`.
  constexpr int64_t ElementsBefore(int64_t position) const {
    const int64_t count = position <= lead ? 0 : CeilDivide(position - lead, spacing);
    return count < length ? count : length;
  }
  constexpr int64_t PositionOf(int64_t element) const { return lead + element * spacing; }

  int64_t length, filter, stride, dilation, lead, places, spacing = 1;
};

struct Plan {
  constexpr int64_t taps() const { return height.filter * width.filter; }
  constexpr int64_t plane_bytes() const { return height.length * width.length * kPixelBytes; }
  constexpr int64_t result_pixels() const { return height.places * width.places; }

  /// What L1 holds of one plane for any run of `pixels` places.
  constexpr int64_t StagedPlaneBytes() const {
    const int64_t rows = (pixels + width.places - 2) / width.places + 1;
    return height.Reach(rows < height.places ? rows : height.places) * width.Reach(width.places) * kPixelBytes;
  }
  /// The planes that one run of `columns` columns of the unfolded image may touch.
  constexpr int64_t PlanesInBlock() const {
    const int64_t count = (columns / kPlaneChannels + taps() - 2) / taps() + 1;
    return count < planes ? count : planes;
  }
  /// The other operand's block, which is weights or, for the filter's gradient, the output's gradient.
  constexpr int64_t OperandBytes() const { return channels * (pixels > columns ? pixels : columns) * kElementBytes; }
  constexpr int64_t BiasBytes() const { return channels * int64_t{sizeof(float)}; }
  constexpr int64_t LeastL1Bytes() const { return PlanesInBlock() * StagedPlaneBytes() + OperandBytes() + BiasBytes(); }

  Axis depth, height, width;
  /// The planes in one depth of the image, and of the tensor on the filter's other side.
  int64_t planes, other_planes;
  /// One block: rows and columns of the unfolded image, and channels of that other tensor.
  int64_t pixels, columns, channels;
};

constexpr int64_t PlanesOf(int64_t channels) { return CeilDivide(channels, kPlaneChannels); }

constexpr Plan PlanOf(const AscendC::tiling::TConv3DApiTiling& t) {
  const auto wide = [](uint64_t length) { return static_cast<int64_t>(length); };
  return {{wide(t.orgDi), t.kernelD, t.strideD, t.dilationD, t.padHead, wide(t.orgDo)},
          {wide(t.orgHi), t.kernelH, t.strideH, t.dilationH, t.padUp, wide(t.orgHo)},
          {wide(t.orgWi), t.kernelW, t.strideW, t.dilationW, t.padLeft, wide(t.orgWo)},
          PlanesOf(t.orgCi),
          PlanesOf(t.orgCo),
          t.mL0,
          t.kL0,
          t.nL0};
}

/// The input's gradient is a convolution, with the filter reversed, over the output's gradient spaced by the stride.
constexpr Plan PlanOf(const AscendC::tiling::TConv3DBackpropInputTiling& t) {
  return {{t.dout, t.dk, 1, t.dilationD, (int64_t{t.dk} - 1) * t.dilationD - t.padFront, t.di, t.strideD},
          {t.ho, t.hk, 1, t.dilationH, t.backpropPadUp, t.hi, t.strideH},
          {t.wo, t.wk, 1, t.dilationW, t.backpropPadLeft, t.wi, t.strideW},
          PlanesOf(t.cout),
          PlanesOf(t.cin),
          t.baseM,
          t.baseK,
          t.baseN};
}

constexpr Plan PlanOf(const AscendC::tiling::TConv3DBpFilterTiling& t) {
  return {{t.di, t.dk, t.strideD, t.dilationD, t.padFront, t.dout},
          {t.hi, t.hk, t.strideH, t.dilationH, t.padUp, t.ho},
          {t.wi, t.wk, t.strideW, t.dilationW, t.padLeft, t.wo},
          PlanesOf(t.cin) * t.dk,
          PlanesOf(t.cout),
          t.baseK,
          t.baseN,
          t.baseM};
}

}  // namespace belay::detail::convolution
