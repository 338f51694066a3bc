// What a TCubeTiling needs of a cube core's buffers, and how to fill L1. The host's search, constant tiling and the
// kernel all take it from here, so they cannot disagree.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/tiling_data/cube_tiling.h"

namespace belay::detail {

using CubeTiling = AscendC::tiling::TCubeTiling;

/// The rows of a fractal, whose columns are 32 bytes.
inline constexpr int64_t kFractalEdge = 16;

/// One of the two matrices multiplied. Its outer axis is M for A, and N for B.
struct OperandTraits {
  int64_t bits = 16;
  /// Whether K runs along its rows in memory: A as it is, or B transposed. Otherwise it is transposed on its way to L0.
  bool k_is_inner = true;
  bool in_l1 = false;  ///< The kernel puts it there itself.

  /// The elements in a row of a fractal.
  constexpr int64_t c0() const { return int64_t{kBlockBytes} * 8 / bits; }
  /// Transposing works on squares.
  constexpr int64_t square() const { return c0() > kFractalEdge ? c0() : kFractalEdge; }
  constexpr int64_t outer_unit() const { return k_is_inner ? kFractalEdge : square(); }
  constexpr int64_t k_unit() const { return k_is_inner ? c0() : square(); }

  /// Of a block in L1 or L0.
  constexpr int64_t BytesOf(int64_t outer, int64_t k) const {
    return RoundUpTo(outer, outer_unit()) * RoundUpTo(k, k_unit()) * bits / 8;
  }
};

struct ProductTraits {
  OperandTraits a, b;
  bool has_bias = false;
  bool has_quant_vector = false;
  bool sparse = false;  ///< B has half its rows, and an index of a quarter of their size.

  bool is_scaled = false;

  /// For the scales of one block of an operand. They fit in L0A_MX or L0B_MX, which hold this much.
  static constexpr int64_t kScaleBytes = 4 * kKiB;

  /// L1 for one block's scales, bias and quantisation words.
  constexpr int64_t SideBytes(int64_t base_n) const {
    return RoundUpTo<int64_t>(base_n, kFractalEdge) * ((has_bias ? 4 : 0) + (has_quant_vector ? 8 : 0)) +
           (is_scaled ? 2 * kScaleBytes : 0);
  }
};

constexpr int64_t AccumulatorBytes(int64_t m, int64_t n) {
  return RoundUpTo(m, kFractalEdge) * RoundUpTo(n, kFractalEdge) * 4;
}

constexpr int64_t L1BytesOf(const CubeTiling& tiling, const ProductTraits& traits) {
  return (traits.a.in_l1 ? 0 : traits.a.BytesOf(tiling.baseM, tiling.baseK) * tiling.depthA1) +
         (traits.b.in_l1 ? 0 : traits.b.BytesOf(tiling.baseN, tiling.baseK) * tiling.depthB1) +
         traits.SideBytes(tiling.baseN);
}

/// How much of one operand L1 holds, in base blocks.
struct L1Share {
  int64_t outer, k, copies;

  constexpr int64_t depth() const { return outer * k * copies; }
};

struct L1Plan {
  L1Share held;      ///< Of the operand whose strip stays while the other's strips go by.
  L1Share streamed;  ///< Of the other.
  int64_t traffic;   ///< The bytes loaded; negative if nothing fits.
};

/// `held` and `streamed` are the bytes of a block, and `*_strips` the blocks along the outer axis.
constexpr L1Plan PlanOneOrder(int64_t held, int64_t held_strips, int64_t streamed, int64_t streamed_strips,
                              int64_t k_blocks, int64_t room) {
  const auto least = [](int64_t x, int64_t y) { return x < y ? x : y; };
  const auto fitting = [](int64_t bytes, int64_t each) { return each == 0 ? INT32_MAX : bytes / each; };
  const int64_t held_once = held * k_blocks * held_strips, streamed_once = streamed * k_blocks * streamed_strips;
  const int64_t beside_strip = room - held * k_blocks;
  if (streamed_once <= beside_strip) {
    const int64_t copies = held_strips > 1 && streamed_once + held * k_blocks <= beside_strip ? 2 : 1;
    return {{1, k_blocks, copies}, {streamed_strips, k_blocks, 1}, held_once + streamed_once};
  }
  if (streamed_strips > 1 && 2 * streamed <= beside_strip) {
    return {{1, k_blocks, 1},
            {1, least(k_blocks, fitting(beside_strip, 2 * streamed)), 2},
            held_once + streamed_once * held_strips};
  }
  const int64_t copies = 2 * (held + streamed) <= room ? 2 : 1;
  // Programs raise the depth of one operand by hand, and count on the other taking at most half of L1.
  const int64_t within_half =
      fitting(RoundUpTo<int64_t>(room, 16 * kKiB) / 2, copies * (held < streamed ? streamed : held));
  const int64_t step =
      least(least(k_blocks, within_half < 1 ? 1 : within_half), fitting(room, copies * (held + streamed)));
  return {
      {1, step, copies}, {1, step, copies}, step <= 0 ? -1 : held_once * streamed_strips + streamed_once * held_strips};
}

/// Given the single-core and base shapes, sets the steps, the depths and the order that load least into `l1_bytes`.
/// An `order` of 0 (along M first) or 1 is kept. Returns false if not even one block of each operand fits.
constexpr bool PlanL1(CubeTiling& tiling, const ProductTraits& traits, int64_t l1_bytes, int32_t order = -1) {
  const int64_t a = traits.a.in_l1 ? 0 : traits.a.BytesOf(tiling.baseM, tiling.baseK);
  const int64_t b = traits.b.in_l1 ? 0 : traits.b.BytesOf(tiling.baseN, tiling.baseK);
  // Beyond this many blocks nothing stays in L1, and the products below could overflow.
  const auto blocks = [](int64_t extent, int64_t base) {
    return extent / base < 8192 ? CeilDivide(extent, base) : 8192;
  };
  const int64_t m = blocks(tiling.singleCoreM, tiling.baseM), n = blocks(tiling.singleCoreN, tiling.baseN);
  const int64_t k = blocks(tiling.singleCoreK, tiling.baseK), room = l1_bytes - traits.SideBytes(tiling.baseN);
  const L1Plan along_m = PlanOneOrder(b, n, a, m, k, room), along_n = PlanOneOrder(a, m, b, n, k, room);
  if (along_m.traffic < 0) return false;

  tiling.iterateOrder = order >= 0 ? order : along_n.traffic < along_m.traffic ? 1 : 0;
  const L1Share of_a = tiling.iterateOrder == 0 ? along_m.streamed : along_n.held;
  const L1Share of_b = tiling.iterateOrder == 0 ? along_m.held : along_n.streamed;
  tiling.stepM = static_cast<int32_t>(of_a.outer);
  tiling.stepKa = static_cast<int32_t>(of_a.k);
  tiling.depthA1 = static_cast<int32_t>(of_a.depth());
  tiling.stepN = static_cast<int32_t>(of_b.outer);
  tiling.stepKb = static_cast<int32_t>(of_b.k);
  tiling.depthB1 = static_cast<int32_t>(of_b.depth());
  tiling.shareL1Size = static_cast<int32_t>(L1BytesOf(tiling, traits));
  return true;
}

}  // namespace belay::detail
