#include "belay/adv_api/layout/pad.h"

#include "adv_api/compose/scratch.h"
#include "belay/core/report.h"

namespace belay::detail {

void Run(const PadCall& call) noexcept {
  const uint32_t rows = call.tiling.srcHeight, src_pitch = call.tiling.srcWidth;
  const uint32_t pitch = RoundUpTo(src_pitch, 8 * kBlockBytes / BitsOf(call.src.type));
  const uint32_t columns = pitch == src_pitch ? call.tiling.srcOriWidth : src_pitch;
  const uint32_t left = call.widths.leftPad, right = call.widths.rightPad;
  CheckRange("the width of a row", columns, 1, src_pitch);
  if (pitch == src_pitch) CheckRange("leftPad", left, 0, 0);
  CheckRange("leftPad + rightPad", left + right, 0, pitch - columns);
  const Matrix src = MatrixOf("srcTensor", call.src, rows, columns, src_pitch),
               dst = MatrixOf("dstTensor", call.dst, rows, pitch, pitch);
  // Rows that fill whole blocks are padded in place.
  if (pitch != src_pitch)
    UseScratchWithoutRegisters(call.scratch, device_scratch::Pad(uint64_t{rows} * src_pitch), {src, dst});
  WorkingSpace space(working_needs::kOneBlock, 1);
  const Matrix value = space.TakeShared(1, 1, dst.type);
  Fill(value, call.value);
  Copy(dst.Columns(left, columns), src);
  Spread(dst.Columns(0, left), value.DownColumns());
  Spread(dst.Columns(left + columns, right), value.DownColumns());
}

void Run(const UnPadCall& call) noexcept {
  const uint32_t rows = call.tiling.srcHeight, pitch = call.tiling.srcWidth;
  CheckRange("rightPad", call.dropped_columns, 0, int64_t{pitch} - 1);
  const uint32_t columns = pitch - call.dropped_columns;
  Copy(MatrixOf("dstTensor", call.dst, rows, columns, columns),
       AlignedMatrixOf("srcTensor", call.src, rows, columns, pitch));
}

}  // namespace belay::detail
