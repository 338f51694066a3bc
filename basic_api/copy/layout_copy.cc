#include "belay/basic_api/copy/layout_copy.h"

#include <algorithm>

#include "belay/basic_api/copy/detail/delegate.h"
#include "belay/core/capture.h"
#include "belay/isa/copy.h"

namespace belay::detail {
namespace {

/// The elements in a piece of the vector cores' NZ layout.
constexpr uint32_t kNzPieceElements = 16;

/// Issues a copy that may have more bursts than one instruction takes.
void IssueInParts(BurstCopy copy) {
  for (uint32_t left = copy.bursts; left > 0; left -= copy.bursts) {
    copy.bursts = std::min(left, kMaxBursts);
    Issue(copy);
    copy.dst = copy.dst + copy.bursts * copy.dst_pitch;
    copy.src = copy.src + copy.bursts * copy.src_pitch;
  }
}

/// The places of a slice's rows, which are its pieces along every dimension but the innermost.
class SliceRows {
 public:
  SliceRows(const char* name, const Slice& slice, uint32_t dimensions, uint32_t element_bytes)
      : start_(slice.tensor), dimensions_(dimensions) {
    uint64_t pitch = element_bytes;
    for (uint32_t i = 0; i < dimensions; ++i) {
      const AscendC::SliceInfo& info = slice.dimensions[i];
      if (info.endIndex < info.startIndex) {
        Fail(FindingKind::kBadParameter, "%s[%u] ends at %u, before its start at %u", name, i, info.endIndex,
             info.startIndex);
      }
      const uint64_t piece = i == 0 ? uint64_t{info.burstLen} * kBlockBytes / element_bytes : 1;
      const uint64_t step = piece + info.stride;
      counts_[i] = step == 0 ? 0 : (uint64_t{info.endIndex} - info.startIndex + 1 + info.stride) / step;
      steps_[i] = step * pitch;
      start_ = start_ + info.startIndex * pitch;
      if (i > 0) rows_ *= counts_[i];
      if (i + 1 == dimensions) break;
      if (info.shapeValue == 0 && i >= slice.rank) {
        Fail(FindingKind::kBadParameter, "%s[%u] has no shapeValue, and its tensor no ShapeInfo", name, i);
      }
      pitch *= info.shapeValue != 0 ? info.shapeValue : slice.shape[i];
    }
  }

  uint64_t rows() const { return rows_; }
  uint64_t pieces_per_row() const { return counts_[0]; }
  uint64_t piece_pitch() const { return steps_[0]; }

  Address Row(uint64_t index) const {
    Address row = start_;
    for (uint32_t i = 1; i < dimensions_; index /= counts_[i++]) row = row + index % counts_[i] * steps_[i];
    return row;
  }

 private:
  Address start_;
  uint32_t dimensions_;
  uint64_t rows_ = 1;
  uint64_t counts_[kMaxSliceDimensions];
  uint64_t steps_[kMaxSliceDimensions];  ///< In bytes.
};

}  // namespace

void CopyNdToNz(Address dst, Address src, const NzShape& shape, DataType type, uint32_t element_bytes) noexcept {
  NdToNzCopy copy = {.dst = dst,
                     .src = src,
                     .matrices = shape.matrices,
                     .rows = shape.rows,
                     .row_bytes = shape.columns * element_bytes,
                     .src_matrix_pitch = shape.src_matrix_stride * element_bytes,
                     .src_row_pitch = shape.src_stride * element_bytes,
                     .dst_matrix_pitch = shape.dst_matrix_stride * element_bytes,
                     .dst_row_pitch = shape.dst_row_stride * kBlockBytes,
                     .dst_piece_pitch = shape.dst_piece_stride * kBlockBytes,
                     .element_bits = 8 * element_bytes,
                     .piece_bytes = shape.has_small_pieces ? 4 * element_bytes : kBlockBytes,
                     .is_column_major = shape.is_column_major};
  // Into UB dav-2201 cuts floats into pieces of 16, the layout that CopyNzToNd reads, given the room for them.
  if (dst.memory == Memory::kUb && type == DataType::kFloat && shape.dst_row_stride > 1 &&
      CurrentCore().chip().widens_float_nz_in_ub) {
    copy.piece_bytes = kNzPieceElements * sizeof(float);
  }
  IssueOrDelegate(copy);
}

void CopyNzToNd(Address dst, Address src, const AscendC::Nz2NdParamsFull& params, uint32_t element_bytes) noexcept {
  if (!RunsHere(UnitOfCopy(dst, src))) return;
  CheckRange("ndNum", params.ndNum, 0, 4095);
  CheckRange("nValue", params.nValue, 0, 8192);
  CheckRange("dValue", params.dValue, 0, 8192);
  const uint64_t piece_bytes = kNzPieceElements * element_bytes;
  const uint64_t row_bytes = params.dValue * element_bytes;
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    const Address to = dst + matrix * params.dstNdMatrixStride * element_bytes;
    const Address from = src + matrix * params.srcNdMatrixStride * kNzPieceElements * piece_bytes;
    for (uint64_t at = 0; at < row_bytes; at += piece_bytes) {
      IssueInParts({to + at, from + at * params.srcNStride, params.nValue, std::min(piece_bytes, row_bytes - at),
                    params.dstDStride * element_bytes, piece_bytes, 8 * element_bytes, CurrentAtomicMode()});
    }
  }
}

void CopySlice(const Slice& dst, const Slice& src, uint32_t dimensions, uint32_t element_bytes) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("dimValue", dimensions, 1, kMaxSliceDimensions);
  const uint32_t blocks = src.dimensions[0].burstLen;
  if (dst.dimensions[0].burstLen != blocks) {
    Fail(FindingKind::kBadParameter, "burstLen is %u in dstSliceInfo and %u in srcSliceInfo, and must be the same",
         dst.dimensions[0].burstLen, blocks);
  }
  const SliceRows to("dstSliceInfo", dst, dimensions, element_bytes);
  const SliceRows from("srcSliceInfo", src, dimensions, element_bytes);
  if (to.rows() < from.rows()) {
    Fail(FindingKind::kBadParameter, "srcSliceInfo selects %lu rows, and dstSliceInfo only %lu", from.rows(),
         to.rows());
  }
  const uint64_t ub_pitch = (dst.tensor.memory == Memory::kGlobal ? from : to).piece_pitch();
  if (from.pieces_per_row() > 1 && ub_pitch % kBlockBytes != 0) {
    Fail(FindingKind::kMisaligned, "the pieces in UB are %lu bytes apart, which is not a multiple of 32", ub_pitch);
  }
  CheckRange("the number of pieces in a row", from.pieces_per_row(), 0, kMaxBursts);
  for (uint64_t row = 0; row < from.rows(); ++row) {
    Issue(BurstCopy{to.Row(row), from.Row(row), static_cast<uint32_t>(from.pieces_per_row()),
                    uint64_t{blocks} * kBlockBytes, to.piece_pitch(), from.piece_pitch(), 8 * element_bytes,
                    CurrentAtomicMode()});
  }
}

}  // namespace belay::detail
