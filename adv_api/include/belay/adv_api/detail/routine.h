// How a public routine hands its arguments to the body that is compiled once.
#pragma once

#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/basic_api/vector/detail/operands.h"

namespace belay::detail {

/// For a routine that computes in float, whatever its operands hold.
inline constexpr TypeSupport kStagedTypes = Extended(kHalfAndFloat, {DataType::kBFloat16});

/// A tensor without its template parameter. An optional one may be absent.
struct AnyTensor {
  AnyTensor() = default;
  template <typename T>
  AnyTensor(const AscendC::LocalTensor<T>& tensor)
      : at(AddressOf(tensor)), size(tensor.GetSize()), type(kElementTypeOf<T>), is_present(true) {}

  Address at;
  uint32_t size = 0;  ///< In elements.
  DataType type = DataType::kOther;
  bool is_present = false;
};

/// The UB that no buffer has taken, for the overloads without `sharedTmpBuffer`. Empty on a cube core.
BELAY_API AscendC::LocalTensor<uint8_t> StackScratch() noexcept;

/// Holds a call to the scratch space that the vendor's library overwrites, for a routine whose body takes none.
struct ScratchUse {
  AnyTensor scratch;
  uint64_t bytes;
};

BELAY_API void Run(const ScratchUse& use) noexcept;

/// Runs the overload of Run that takes `call`, on a vector core only. Routines leave the mask full and in normal mode.
template <typename Call>
auto RunRoutine(const Call& call) {
  MarkReaches<Unit::kVector>();
  if (!RunsHere(Unit::kVector)) return decltype(Run(call))();
  CurrentCore().vector.mask = ~LaneMask{0};
  CurrentCore().vector.counter_mode = false;
  const OriginScope origin(Origin::kRoutine);
  return Run(call);
}

}  // namespace belay::detail

#define BELAY_REQUIRE_HALF_OR_FLOAT(Name, T) \
  BELAY_REQUIRE_TYPE(Name, T, belay::detail::OnBothChips(belay::detail::kHalfAndFloat))
