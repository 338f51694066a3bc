#include "adv_api/compose/scratch.h"

#include "belay/basic_api/pipe/tpipe.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

uint64_t ExtentOf(const Matrix& matrix) {
  return matrix.rows == 0 ? 0 : matrix.BytesOf(uint64_t{matrix.rows - 1} * matrix.pitch + matrix.columns);
}

bool Overlaps(Address start, uint64_t bytes, const Matrix& matrix) {
  return bytes != 0 && ExtentOf(matrix) != 0 && start.host < matrix.at.host + ExtentOf(matrix) &&
         matrix.at.host < start.host + bytes;
}

uint32_t OffsetOf(Address at) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at.host)); }

}  // namespace

AscendC::LocalTensor<uint8_t> StackScratch() noexcept {
  AscendC::LocalTensor<uint8_t> unused;
  if (RunsHere(Unit::kVector)) AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::LCM>(unused);
  return unused;
}

uint32_t RequireScratch(const AnyTensor& scratch, uint64_t needed) {
  if (scratch.size < needed) {
    Fail(FindingKind::kCapacity, "this call needs at least %lu bytes of scratch space, and has %u", needed,
         scratch.size);
  }
  return scratch.size;
}

void RemarkOnDeviceScratch(const AnyTensor& scratch, uint64_t needed) {
  if (scratch.size >= needed || CurrentCore().chip().has_vector_registers) return;
  Remark(Severity::kError, FindingKind::kCapacity,
         "on the device this call needs at least %lu bytes of scratch space, and has %u", needed, scratch.size);
}

void DiscardDeviceScratch(const AnyTensor& scratch, uint64_t needed, const Matrix& result) {
  const auto bytes = static_cast<uint32_t>(std::min<uint64_t>(needed, scratch.size));
  if (bytes == 0 || CurrentCore().chip().has_vector_registers || Overlaps(scratch.at, bytes, result)) return;
  Issue(DiscardScratch{scratch.at, bytes});
  Finish();
}

void RequireApartFromScratch(Address scratch, uint64_t bytes, std::initializer_list<Matrix> operands) {
  for (const Matrix& operand : operands) {
    if (!Overlaps(scratch, bytes, operand)) continue;
    Fail(FindingKind::kBadParameter,
         "the %lu bytes of scratch space at offset %u of UB overlap the operand at offset %u", bytes, OffsetOf(scratch),
         OffsetOf(operand.at));
  }
}

void RequireSameOrApart(const Matrix& dst, const Matrix& src) {
  if (dst.at.host == src.at.host || !Overlaps(dst.at, ExtentOf(dst), src)) return;
  Fail(FindingKind::kBadParameter, "the %lu bytes of the result at offset %u of UB overlap the source at offset %u",
       ExtentOf(dst), OffsetOf(dst.at), OffsetOf(src.at));
}

Matrix Pass::Take(uint32_t row_count, uint32_t columns, DataType type) {
  const Matrix taken = Matrix{next_}.Reshaped(row_count, columns, type);
  next_ = next_ + taken.BytesOf(uint64_t{row_count} * taken.pitch);
  if (next_.host > end_.host)
    Fail(FindingKind::kCapacity, "Belay understates the scratch space of this call; please report it");
  return taken;
}

Scratch::Scratch(const AnyTensor& tensor, const RowScratch& need, uint32_t rows, std::initializer_list<Matrix> operands,
                 uint32_t tiled_rows)
    : start_(tensor.at),
      rows_(rows),
      rows_per_pass_(
          need.RowsIn(RequireScratch(tensor, need.MinBytes()), tiled_rows != 0 ? std::min(rows, tiled_rows) : rows)),
      used_bytes_(need.BytesFor(rows_per_pass_)) {
  RequireApartFromScratch(start_, used_bytes_, operands);
}

Scratch::~Scratch() {
  if (used_bytes_ == 0) return;
  Issue(DiscardScratch{start_, used_bytes_});
  Finish();
}

Matrix Scratch::TakeShared(uint32_t rows, uint32_t columns, DataType type) {
  const Matrix taken = PassAt(0, rows).TakeRows(columns, type);
  shared_bytes_ += taken.BytesOf(uint64_t{rows} * taken.pitch);
  return taken;
}

}  // namespace belay::detail
