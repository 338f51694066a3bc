#include "belay/isa/vector_rows.h"

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

void AddRows(const char* name, AccessMode mode, const FloatRows& matrix, uint32_t rows, uint32_t columns,
             Footprint& footprint) {
  RequireMemory(name, matrix.at, Memory::kUb);
  footprint.Add(name, mode, matrix.at, 32, {columns * sizeof(float), {rows, matrix.pitch * sizeof(float)}});
}

/// A row's value is read once for each of its elements, which is how undefined data spreads from it.
void AddValues(const char* name, const FloatRows& values, uint32_t rows, uint32_t columns, Footprint& footprint) {
  if (!values.is_present()) return;
  RequireMemory(name, values.at, Memory::kUb);
  footprint.Add(name, AccessMode::kRead, values.at, 32,
                {kBlockBytes, {columns * sizeof(float) / kBlockBytes, 0}, {rows, values.pitch * sizeof(float)}});
}

}  // namespace

void Describe(const RowMap& insn, Footprint& footprint) {
  RequireRange("the length of a row", insn.columns, 1, INT32_MAX);
  RequireRange("the columns beyond whole blocks", insn.columns * sizeof(float) % kBlockBytes, 0, 0);
  const bool has_weights = insn.gamma.host != nullptr;
  const auto count = [](bool is_present) { return uint64_t{is_present ? 1U : 0U}; };
  footprint.pipe = Pipe::kVector;
  footprint.work = {
      Effort::kRoutine,
      count(insn.shift.is_present()) + count(insn.scale.is_present() && !insn.divides) + count(has_weights),
      count(insn.exponentiates) + count(insn.scale.is_present() && insn.divides)};
  AddRows("src", AccessMode::kRead, insn.src, insn.rows, insn.columns, footprint);
  AddValues("the shift", insn.shift, insn.rows, insn.columns, footprint);
  AddValues("the scale", insn.scale, insn.rows, insn.columns, footprint);
  if (has_weights) {
    AddRows("gamma", AccessMode::kRead, {insn.gamma}, insn.rows, insn.columns, footprint);
    AddRows("beta", AccessMode::kRead, {insn.beta}, insn.rows, insn.columns, footprint);
  }
  AddRows("dst", AccessMode::kWrite, insn.dst, insn.rows, insn.columns, footprint);
}

void Describe(const RowFold& insn, Footprint& footprint) {
  constexpr uint32_t kLanes = kRepeatBytes / sizeof(float);
  RequireRange("the length of a row", insn.columns, kLanes, INT32_MAX);
  footprint.pipe = Pipe::kVector;
  footprint.flow = Flow::kReduce;
  footprint.work = {Effort::kRoutine, insn.op != FoldOp::kSumOfSquares ? 1U : insn.shift.is_present() ? 3U : 2U};
  AddRows("src", AccessMode::kRead, insn.src, insn.rows, insn.columns, footprint);
  if (insn.shift.is_present()) AddRows("the shift", AccessMode::kRead, insn.shift, insn.rows, 1, footprint);
  AddRows("dst", AccessMode::kWrite, insn.dst, insn.rows, kLanes, footprint);
}

}  // namespace belay::detail
