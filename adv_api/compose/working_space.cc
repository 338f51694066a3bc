#include "adv_api/compose/working_space.h"

#include "belay/core/report.h"
#include "belay/core/working_space.h"

namespace belay::detail {
namespace {

uint32_t RowsOfPass(const RowScratch& need, uint32_t rows, uint32_t tiled_rows) {
  // Without a tiling, a pass takes as much as stays in the host's nearer caches.
  constexpr uint32_t kUsualBytes = 64 * kKiB;
  if (need.MinBytes() > kWorkingSpaceBytes)
    Fail(FindingKind::kUnsupported, "Belay has no room for a row this long, which takes %lu bytes", need.MinBytes());
  if (tiled_rows != 0) return need.RowsIn(kWorkingSpaceBytes, std::min(rows, tiled_rows));
  return need.RowsIn(std::max<uint64_t>(kUsualBytes, need.MinBytes()), rows);
}

}  // namespace

Matrix Pass::Take(uint32_t row_count, uint32_t columns, DataType type) {
  const Matrix taken = Matrix{next_}.Reshaped(row_count, columns, type);
  next_ = next_ + taken.BytesOf(uint64_t{row_count} * taken.pitch);
  if (next_.host > end_.host)
    Fail(FindingKind::kCapacity, "Belay understates the working space of this call; please report it");
  return taken;
}

WorkingSpace::WorkingSpace(const RowScratch& need, uint32_t rows, uint32_t tiled_rows)
    : start_(OnChipAddress(Memory::kUb, kWorkingSpaceOffset)),
      rows_(rows),
      rows_per_pass_(RowsOfPass(need, rows, tiled_rows)),
      used_bytes_(need.BytesFor(rows_per_pass_)) {
  SetWorkingSpaceOpen(true);
  // What an earlier call has left here must not pass for defined padding.
  Discard(start_, used_bytes_);
}

WorkingSpace::~WorkingSpace() { SetWorkingSpaceOpen(false); }

Matrix WorkingSpace::TakeShared(uint32_t rows, uint32_t columns, DataType type) {
  const Matrix taken = PassAt(0, rows).TakeRows(columns, type);
  shared_bytes_ += taken.BytesOf(uint64_t{rows} * taken.pitch);
  return taken;
}

}  // namespace belay::detail
