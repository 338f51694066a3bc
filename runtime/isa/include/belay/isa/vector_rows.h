// Loops of plain vector instructions over rows of floats, for the high-level routines. Each gives the bits and takes
// the device's time of the instructions that it stands for, and saves the host their passes over memory.
#pragma once

#include "belay/isa/instruction.h"

namespace belay::detail {

struct FloatRows {
  Address at;
  uint32_t pitch = 0;  ///< In floats, and a whole number of blocks.

  bool is_present() const { return at.host != nullptr; }
  float* Row(uint64_t row) const { return at.As<float>() + row * pitch; }
};

/// dst = the steps whose operands are present, in the order of the fields, each rounded. `columns` are whole blocks.
/// Of `shift` and `scale`, only the first float of each row counts. dst may be src.
struct RowMap {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t rows, columns;
  FloatRows dst, src;
  FloatRows shift = {};  ///< Is subtracted.
  bool exponentiates = false;
  FloatRows scale = {};
  bool divides = false;
  Address gamma = {}, beta = {};  ///< Rows to multiply by and to add; both or neither.
};

enum class FoldOp : uint8_t { kSum, kMax, kMin, kSumOfSquares };

/// Combines the repeats of each row of src, from first to last, into one repeat of that row of dst. A row is at least a
/// repeat long. dst may be src.
struct RowFold {
  static constexpr Unit kUnit = Unit::kVector;
  FoldOp op;
  uint32_t rows, columns;
  FloatRows dst, src;
  FloatRows shift = {};  ///< Is subtracted before squaring.
};

BELAY_API void Describe(const RowMap& insn, Footprint& footprint);
BELAY_API void Execute(const RowMap& insn);
BELAY_API void Describe(const RowFold& insn, Footprint& footprint);
BELAY_API void Execute(const RowFold& insn);

}  // namespace belay::detail
