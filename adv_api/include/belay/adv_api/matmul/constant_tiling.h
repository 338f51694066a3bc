// A tiling that is fixed when compiling.
#pragma once

#include "belay/adv_api/matmul/presets.h"
#include "belay/adv_api/matmul/types.h"
#include "belay/tiling_data/cube_plan.h"

/// A field of -1 is taken from the tiling that the kernel is given.
struct MatmulApiStaticTiling {
#define BELAY_UNSET_FIELD(Type, name) Type name = -1;
  BELAY_CUBE_TILING_FIELDS(BELAY_UNSET_FIELD)
#undef BELAY_UNSET_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace belay::detail::gemm {

/// `given` may be null.
constexpr CubeTiling Merged(const MatmulApiStaticTiling& fixed, const CubeTiling* given) {
  CubeTiling tiling = given != nullptr ? *given : CubeTiling{};
#define BELAY_MERGE_FIELD(Type, name) \
  if (fixed.name != -1) tiling.name = fixed.name;
  BELAY_CUBE_TILING_FIELDS(BELAY_MERGE_FIELD)
#undef BELAY_MERGE_FIELD
  return tiling;
}

constexpr CubeTiling Merged(const MatmulConfig& /*config*/, const CubeTiling* given) {
  return Merged(MatmulApiStaticTiling{}, given);
}

template <class A, class B, class C>
constexpr ProductTraits TraitsOf(const MatmulConfig& config) {
  constexpr int64_t kBits = kBitsOf<typename A::T>, kResultBits = kBitsOf<typename C::T>;
  return {{kBits, !A::isTrans, MemoryOf(A::pos) == Memory::kL1},
          {kBits, B::isTrans, MemoryOf(B::pos) == Memory::kL1},
          config.enableSetBias,
          config.enableQuantVector && (kResultBits == 8 || (kBits <= 8 && kResultBits == 16))};
}

/// Not constexpr, so that reaching it stops the compiler at this name.
inline void BaseBlocksDoNotFitInL1() {}

}  // namespace belay::detail::gemm

namespace AscendC {

/// Gives the configuration of either kind of setting that Matmul takes as a template argument.
constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

/// Fixes the base block that `mmCFG` gives and, if it gives the largest single-core shape too, the whole tiling.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = Impl::L1_SIZE) {
  using namespace belay::detail;
  using namespace belay::detail::gemm;
  const ProductTraits traits = TraitsOf<A_TYPE, B_TYPE, C_TYPE>(mmCFG);
  MatmulApiStaticTiling fixed;
  fixed.cfg = mmCFG;
  if (mmCFG.basicM == 0 || mmCFG.basicN == 0 || mmCFG.basicK == 0) return fixed;
  fixed.baseM = mmCFG.basicM, fixed.baseN = mmCFG.basicN, fixed.baseK = mmCFG.basicK;
  fixed.dbL0A = 2 * traits.a.BytesOf(fixed.baseM, fixed.baseK) <= TOTAL_L0A_SIZE ? 2 : 1;
  fixed.dbL0B = 2 * traits.b.BytesOf(fixed.baseN, fixed.baseK) <= TOTAL_L0B_SIZE ? 2 : 1;
  fixed.isBias = mmCFG.enableSetBias;
  if (mmCFG.singleCoreM == 0 || mmCFG.singleCoreN == 0 || mmCFG.singleCoreK == 0) return fixed;

  fixed.M = fixed.singleCoreM = mmCFG.singleCoreM;
  fixed.N = fixed.singleCoreN = mmCFG.singleCoreN;
  fixed.Ka = fixed.Kb = fixed.singleCoreK = mmCFG.singleCoreK;
  CubeTiling plan = Merged(fixed, nullptr);
  if (!PlanL1(plan, traits, l1Size)) BaseBlocksDoNotFitInL1();
  fixed.stepM = plan.stepM, fixed.stepKa = plan.stepKa, fixed.depthA1 = plan.depthA1;
  fixed.stepN = plan.stepN, fixed.stepKb = plan.stepKb, fixed.depthB1 = plan.depthB1;
  fixed.iterateOrder = plan.iterateOrder, fixed.dbL0C = 1;
  fixed.shareL1Size = plan.shareL1Size, fixed.shareL0CSize = AccumulatorBytes(fixed.baseM, fixed.baseN);
  fixed.shareMode = fixed.shareUbSize = fixed.transLength = 0;
  return fixed;
}

/// Takes the shapes as tuples of Std::Int: (M, N, K), or (M, N, Ka, Kb) for the first two.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, class SingleShape, class L1Shape, class BaseShape>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = Impl::L1_SIZE) {
  constexpr auto kExtents = [](auto shape, size_t axis) {
    return std::apply(
        [axis](auto... extents) {
          const int32_t values[] = {static_cast<int32_t>(extents)...};
          return values[axis < sizeof...(extents) ? axis : sizeof...(extents) - 1];
        },
        shape);
  };
  const auto single = [&](size_t axis) { return static_cast<uint32_t>(kExtents(SingleShape{}, axis)); };
  const auto base = [&](size_t axis) { return static_cast<uint32_t>(kExtents(BaseShape{}, axis)); };
  const auto step = [&](size_t axis) {
    return belay::detail::CeilDivide<int32_t>(kExtents(L1Shape{}, axis), base(axis));
  };
  MatmulConfig shaped = mmCFG;
  belay::detail::gemm::Apply(shaped, MatmulShapeParams{single(0), single(1), single(2), base(0), base(1), base(2)});
  MatmulApiStaticTiling fixed = GetMatmulApiTiling<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>(shaped, l1Size);
  fixed.Kb = single(3);
  if (step(0) * step(1) * step(2) * step(3) == 0) return fixed;
  fixed.stepM = step(0), fixed.stepN = step(1), fixed.stepKa = step(2), fixed.stepKb = step(3);
  fixed.depthA1 = 2 * fixed.stepM * fixed.stepKa, fixed.depthB1 = 2 * fixed.stepN * fixed.stepKb;
  fixed.iterateOrder = 0;
  return fixed;
}

}  // namespace AscendC
