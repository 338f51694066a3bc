// What the vendor's library would do with the scratch space of a call, and the rules on operands that overlap.
#pragma once

#include <initializer_list>

#include "adv_api/compose/working_space.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

/// Whether the vendor's library computes most routines in this chip's registers.
inline bool ComputesInRegisters() { return CurrentCore().chip().has_vector_registers; }

/// Tells the checker if `scratch` is too small, or if its needed part holds one of `operands`. Then it leaves undefined
/// what the device would overwrite.
void UseScratch(const AnyTensor& scratch, const ScratchRange& need, std::initializer_list<Matrix> operands);

/// The same, for scratch space that only a chip without vector registers uses.
inline void UseScratchWithoutRegisters(const AnyTensor& scratch, const ScratchRange& need,
                                       std::initializer_list<Matrix> operands) {
  if (!ComputesInRegisters()) UseScratch(scratch, need, operands);
}

/// For a documented size that is only a bound, since the library's need depends on more than its host function knows.
void WarnOfSmallScratch(const AnyTensor& scratch, uint64_t documented);

/// Leaves undefined a source that `isReuseSource` has given to the library, unless the result shares its memory.
void DiscardReusedSource(const Matrix& src, const Matrix& dst);

/// Fails unless `scratch` holds `needed` bytes. Returns all that it holds.
uint32_t RequireScratch(const AnyTensor& scratch, uint64_t needed);

/// Fails if one of the operands has an element among the first `bytes` bytes of `scratch`.
void RequireApartFromScratch(Address scratch, uint64_t bytes, std::initializer_list<Matrix> operands);

/// Fails if the two share memory without starting at the same place.
void RequireSameOrApart(const Matrix& dst, const Matrix& src);

}  // namespace belay::detail
