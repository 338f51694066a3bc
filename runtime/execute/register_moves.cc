// Register operations that move bits without looking at their values, and the table of all kernels.
#include "runtime/execute/register_kernels.h"
#include "runtime/execute/register_masks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/register_moves.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/register_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void BlendBytes(void* dst, const void* set, const void* clear, const belay_mask& bytes) {
  const hn::CappedTag<uint8_t, 64> d;
  for (size_t i = 0; i < BELAY_REG_BYTES; i += hn::Lanes(d)) {
    const uint64_t bits = bytes.words[i / 64] >> i % 64;
    const auto blend =
        hn::IfThenElse(hn::LoadMaskBits(d, LanesOf<uint8_t>(&bits)), hn::LoadU(d, LanesOf<uint8_t>(set) + i),
                       hn::LoadU(d, LanesOf<uint8_t>(clear) + i));
    hn::StoreU(blend, d, static_cast<uint8_t*>(dst) + i);
  }
}

/// What a kernel is called with, for lanes of type U.
template <typename U>
struct Call {
  void* dst;
  const U* a;
  const U* b;
  const belay_mask* mask;
  uint32_t option;
};

template <typename U, class Body>
void MoveKernel(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask) {
  Body()(Call<U>{dst, LanesOf<U>(a), LanesOf<U>(b), mask, form.option});
}

template <typename U, class Body>
void AddMove(RegisterKernels& kernels, uint8_t op, Body /*body*/, int variant = 0) {
  kernels.AddForWidth(op, sizeof(U), MoveKernel<U, Body>, variant);
}

template <typename U>
void AddLogic(RegisterKernels& kernels) {
  // One kernel serves every width.
  const auto add = [&]<class Op>(uint8_t op, Op) {
    kernels.AddForWidth(op, sizeof(U), LaneKernel<uint64_t, Op, false>);
  };
  add(BELAY_REG_NOT, [](uint64_t a) { return ~a; });
  add(BELAY_REG_AND, [](uint64_t a, uint64_t b) { return a & b; });
  add(BELAY_REG_OR, [](uint64_t a, uint64_t b) { return a | b; });
  add(BELAY_REG_XOR, [](uint64_t a, uint64_t b) { return a ^ b; });
}

template <typename U>
void AddMovesWithinWidth(RegisterKernels& kernels) {
  static constexpr size_t kLanes = kLanesOf<U>, kBlockLanes = kBlockBytes / sizeof(U);
  const auto add = [&](uint8_t op, auto body) { AddMove<U>(kernels, op, body); };
  AddLogic<U>(kernels);
  add(BELAY_REG_MOVE, [](Call<U> c) { FillLanes<U>(c.dst, [=](size_t i) { return c.b[i]; }); });
  AddMove<U>(
      kernels, BELAY_REG_MOVE, [](Call<U> c) { FillLanes<U>(c.dst, [value = *c.b](size_t /*i*/) { return value; }); },
      BELAY_REG_SCALAR);
  add(BELAY_REG_SELECT, [](Call<U> c) { BlendBytes(c.dst, c.a, c.b, BytesOfLanes(*c.mask, sizeof(U))); });
  add(BELAY_REG_LOOK_UP, [](Call<U> c) { FillLanes<U>(c.dst, [=](size_t i) { return c.a[c.b[i] % kLanes]; }); });
  add(BELAY_REG_SQUEEZE, [](Call<U> c) {
    U* next = static_cast<U*>(std::memset(c.dst, 0, BELAY_REG_BYTES));
    ForEachActiveLane(*c.mask, sizeof(U), [&](uint32_t lane) { *next++ = c.a[lane]; });
  });
  add(BELAY_REG_COUNT_ACTIVE, [](Call<U> c) {
    U count = 0;
    for (size_t i = 0; i < kLanes; count += HasBit(*c.mask, i++ * sizeof(U))) static_cast<U*>(c.dst)[i] = count;
  });
  add(BELAY_REG_INTERLEAVE, [](Call<U> c) {
    U* __restrict dst = static_cast<U*>(c.dst);
    const size_t first = c.option * kLanes / 2;
#pragma clang loop vectorize(assume_safety)
    for (size_t i = 0; i < kLanes / 2; ++i) dst[2 * i] = c.a[first + i], dst[2 * i + 1] = c.b[first + i];
  });
  add(BELAY_REG_DEINTERLEAVE, [](Call<U> c) {
    using Pair = std::conditional_t<sizeof(U) == 8, unsigned __int128,
                                    hwy::UnsignedFromSize<std::min<size_t>(2 * sizeof(U), 8)>>;
    const uint32_t shift = 8 * sizeof(U) * c.option;
    FillLanes<U, kLanes / 2>(c.dst, [=](size_t i) { return LanesOf<Pair>(c.a)[i] >> shift; });
    FillLanes<U, kLanes / 2>(static_cast<U*>(c.dst) + kLanes / 2,
                             [=](size_t i) { return LanesOf<Pair>(c.b)[i] >> shift; });
  });
  add(kRepeatBlock, [](Call<U> c) {
    for (size_t i = 0; i < kLanes; i += kBlockLanes) std::memcpy(static_cast<U*>(c.dst) + i, c.a, kBlockBytes);
  });
  add(kElementsToBlocks, [](Call<U> c) {
    for (size_t block = 0; block < kBlocksPerRepeat; ++block)
      std::fill_n(static_cast<U*>(c.dst) + block * kBlockLanes, kBlockLanes, c.a[block]);
  });
}

/// Between lanes of `Wide` and a dense run of `Narrow`.
template <typename Narrow, typename Wide>
void AddParts(RegisterKernels& kernels, uint8_t take, uint8_t place) {
  AddMove<Narrow>(kernels, take, [](Call<Narrow> c) {
    const uint32_t shift = 8 * sizeof(Narrow) * c.option;
    FillLanes<Narrow, kLanesOf<Wide>>(c.dst, [=](size_t i) { return LanesOf<Wide>(c.a)[i] >> shift; });
  });
  AddMove<Narrow>(kernels, place, [](Call<Narrow> c) {
    const uint32_t shift = 8 * sizeof(Narrow) * c.option;
    FillLanes<Wide>(c.dst, [=](size_t i) { return Wide{c.a[i]} << shift; });
  });
}

template <typename Narrow, typename Wide>
void AddMovesBetweenWidths(RegisterKernels& kernels) {
  static constexpr size_t kLanes = kLanesOf<Wide>;
  AddParts<Narrow, Wide>(kernels, kTakeHalves, kPlaceHalves);
  AddMove<Wide>(kernels, BELAY_REG_PACK, [](Call<Wide> c) {
    std::memset(static_cast<Narrow*>(c.dst) + (1 - c.option) * kLanes, 0, BELAY_REG_BYTES / 2);
    FillLanes<Narrow, kLanes>(static_cast<Narrow*>(c.dst) + c.option * kLanes, [=](size_t i) { return c.a[i]; });
  });
  const auto unpack = []<typename T>(Call<T> c) {
    FillLanes<Wide>(c.dst, [half = c.a + c.option * kLanes](size_t i) { return half[i]; });
  };
  AddMove<Narrow>(kernels, BELAY_REG_UNPACK, unpack);
  using Signed = std::make_signed_t<Narrow>;
  kernels.Add(BELAY_REG_UNPACK, kDataTypeOf<Signed>, MoveKernel<Signed, decltype(unpack)>);
}

const RegisterKernels* AllKernels() {
  static const RegisterKernels all = [] {
    RegisterKernels kernels;
    kernels.blend_bytes = BlendBytes;
    AddMovesWithinWidth<uint8_t>(kernels);
    AddMovesWithinWidth<uint16_t>(kernels);
    AddMovesWithinWidth<uint32_t>(kernels);
    AddMovesWithinWidth<uint64_t>(kernels);
    AddMovesBetweenWidths<uint8_t, uint16_t>(kernels);
    AddMovesBetweenWidths<uint16_t, uint32_t>(kernels);
    AddMovesBetweenWidths<uint32_t, uint64_t>(kernels);
    AddParts<uint8_t, uint32_t>(kernels, kTakeQuarters, kPlaceQuarters);
    AddParts<uint16_t, uint64_t>(kernels, kTakeQuarters, kPlaceQuarters);
    for (const auto add : {AddFloatKernels, AddIntegerKernels, AddReducingKernels, AddMaskKernels}) add(kernels);
    return kernels;
  }();
  return &all;
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(AllKernels);
const RegisterKernels& RegisterKernels::Get() { return *HWY_DYNAMIC_DISPATCH(AllKernels)(); }

}  // namespace belay::detail
#endif
