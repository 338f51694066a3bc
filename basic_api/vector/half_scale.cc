// dav-2201 has one register, DEQSCALE, for every form of scale. The library of dav-3510 has two variables, and starts
// the half scale at 1. Here that second variable lies in the bits of the register that no instruction reads.
#include "belay/basic_api/vector/detail/half_scale.h"

#include "belay/core/issue.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

constexpr int kHalfScaleShift = 48;
constexpr uint64_t kHalfScaleIsSet = uint64_t{1} << 47;
constexpr uint64_t kDequantBits = kHalfScaleIsSet - 1;

bool KeepsScalesApart() { return CurrentCore().chip().has_vector_registers; }

}  // namespace

void SetHalfScale(Half scale) noexcept {
  uint64_t& word = CurrentCore().vector.deq_scale;
  const uint64_t bits = Scalar::Of(scale).bits;
  word = kHalfScaleIsSet | (KeepsScalesApart() ? bits << kHalfScaleShift | (word & kDequantBits) : bits);
}

void SetDequantWord(uint64_t word) noexcept {
  uint64_t& kept = CurrentCore().vector.deq_scale;
  kept = word | (KeepsScalesApart() ? kept & ~kDequantBits : 0);
}

uint64_t ReadHalfScale() noexcept {
  const uint64_t word = CurrentCore().vector.deq_scale;
  if (KeepsScalesApart()) return (word & kHalfScaleIsSet) != 0 ? word >> kHalfScaleShift : Scalar::Of(Half{1}).bits;
  if (word == 0 && RunsHere(Unit::kVector)) {
    Remark(Severity::kError, FindingKind::kUninitialized,
           "this multiplies by the scale that an earlier kernel left; call SetDeqScale first");
  }
  return word;
}

}  // namespace belay::detail
