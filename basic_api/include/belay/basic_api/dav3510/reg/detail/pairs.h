// Operations on RegTraitNumTwo, each composed of operations on single registers. A pair is two registers in a row, and
// its mask has lanes half as wide as its elements.
#pragma once

#include "belay/core/vector_function.h"

namespace belay::detail {

/// As belay_reg_compute.
BELAY_API void ComputeOnPairs(belay_reg_form form, void* dst, const void* a, const void* b,
                              const belay_mask* mask) noexcept;
/// A side of 64-bit elements is a pair. A side of 32-bit elements is one register with the same 64 lanes.
BELAY_API void ConvertPair(belay_reg_conversion conversion, void* dst, const void* src,
                           const belay_mask& mask) noexcept;

BELAY_API void StorePair(uint32_t width, void* dst, const void* src, const belay_mask& mask) noexcept;
BELAY_API void LoadPairUnaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src,
                                 uint32_t step) noexcept;
BELAY_API void StorePairUnaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src,
                                  uint64_t bytes) noexcept;

/// Which operands of a gather or a scatter of 64-bit elements are pairs.
struct IndexedPairs {
  bool data, indices;
  uint32_t index_width;
};

BELAY_API void GatherPair(IndexedPairs pairs, void* dst, const void* base, const void* indices,
                          const belay_mask& mask) noexcept;
BELAY_API void ScatterPair(IndexedPairs pairs, void* base, const void* src, const void* indices,
                           const belay_mask& mask) noexcept;

}  // namespace belay::detail
