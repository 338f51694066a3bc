#include "belay/basic_api/copy/layout_copy.h"

#include <algorithm>
#include <vector>

#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/copy/detail/delegate.h"
#include "belay/basic_api/sync/event.h"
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

/// The device keeps either of two pieces that one copy writes to the same block.
void RemarkOnOverlappingPieces(const NdToNzCopy& copy) {
  if (copy.piece_bytes != kBlockBytes) return;
  std::vector<bool> is_written(CurrentCore().chip().CapacityOf(copy.dst.memory) / kBlockBytes);
  const auto pieces = CeilDivide<uint64_t>(copy.row_bytes, kBlockBytes);
  for (uint64_t matrix = 0; matrix < copy.matrices && copy.rows != 0; ++matrix) {
    for (uint64_t piece = 0; piece < pieces; ++piece) {
      for (uint64_t row = 0; row < copy.rows; ++row) {
        const uint64_t offset =
            matrix * copy.dst_matrix_pitch + piece * copy.dst_piece_pitch + row * copy.dst_row_pitch;
        if (offset / kBlockBytes >= is_written.size()) return;  // The instruction is about to be refused.
        if (is_written[offset / kBlockBytes]) {
          return Remark(Severity::kError, FindingKind::kBadParameter,
                        "two pieces go to byte %lu of dst, and the device may keep either; make the strides larger",
                        offset);
        }
        is_written[offset / kBlockBytes] = true;
      }
    }
  }
}

/// Into UB the vendor's library composes the copy from others, and follows its documentation only for some shapes.
/// Says what it does with any other, or returns null.
const char* DepartureInUb(const NzShape& shape) {
  constexpr uint32_t kRowsAtOnce = 255;
  if (shape.matrices > 1) return "copies only the second matrix; make one call for each, with ndNum = 1";
  if (shape.src_matrix_stride != 0 || shape.dst_matrix_stride != 0)
    return "adds srcNdMatrixStride and dstNzMatrixStride even to the first matrix; make both 0";
  if (shape.rows > 1 && shape.dst_row_stride != 1) return "ignores dstNzNStride; make it 1";
  if (shape.rows > kRowsAtOnce && shape.src_stride != shape.columns)
    return "takes dValue for srcDValue after 255 rows; copy at most that many in one call";
  return nullptr;
}

/// Copies one matrix. The last piece of a row is a DataCopyPad that asks for no padding, so its rest is undefined.
void CopyMatrixIntoUb(NdToNzCopy copy) {
  const uint64_t tail_bytes = copy.row_bytes % kBlockBytes;
  copy.row_bytes -= tail_bytes;
  Issue(copy);
  if (tail_bytes == 0) return;
  const uint32_t element_bytes = copy.element_bits / 8;
  const Address tails = copy.dst + copy.row_bytes / kBlockBytes * copy.dst_piece_pitch;
  for (uint32_t row = 0; row < copy.rows; row += kMaxBursts) {
    Issue(PaddedCopy{.dst = tails + row * kBlockBytes,
                     .src = copy.src + (copy.row_bytes + row * copy.src_row_pitch),
                     .shape = {std::min(copy.rows - row, kMaxBursts), tail_bytes,
                               static_cast<int64_t>(copy.src_row_pitch - tail_bytes), 0},
                     .element_bytes = element_bytes,
                     .left_padding = 0,
                     .right_padding = static_cast<uint8_t>((kBlockBytes - tail_bytes) / element_bytes),
                     .pad = {.bits = UINT32_MAX, .is_specified = false}});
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
      if (i == 0 && counts_[i] * step != uint64_t{info.endIndex} - info.startIndex + 1 + info.stride) {
        Remark(Severity::kWarning, FindingKind::kBadParameter,
               "%s[0] runs from %u to %u, which is not whole pieces of %lu elements with gaps of %u", name,
               info.startIndex, info.endIndex, piece, info.stride);
      }
      if (info.shapeValue != 0 && info.endIndex > info.shapeValue) {
        Remark(Severity::kWarning, FindingKind::kBadParameter, "%s[%u] ends at %u, past its shapeValue of %u", name, i,
               info.endIndex, info.shapeValue);
      }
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
  if (dst.memory == Memory::kL1 && CurrentCore().observed) RemarkOnOverlappingPieces(copy);
  const bool is_composed = dst.memory == Memory::kUb && src.memory == Memory::kGlobal && !shape.has_small_pieces &&
                           !shape.is_column_major && shape.matrices != 0 && RunsHere(Unit::kVector);
  if (is_composed) {
    if (const char* departure = DepartureInUb(shape)) {
      Remark(Severity::kError, FindingKind::kBadParameter, "into UB, the vendor's library %s", departure);
    } else if (copy.piece_bytes == kBlockBytes) {
      return CopyMatrixIntoUb(copy);
    }
  }
  IssueOrDelegate(copy);
}

void StoreAsNz(Address dst, Address src, const Bursts& shape, const AscendC::Nd2NzParams& params,
               uint32_t element_bytes) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  if (dst.memory != Memory::kL1 || src.memory != Memory::kUb)
    Fail(FindingKind::kBadParameter, "with Nd2NzParams, src must be in UB and dst in L1");
  if (CurrentCore().cube_delegate == nullptr)
    Fail(FindingKind::kBadParameter, "this copy goes through the workspace of a Matmul; use REGIST_MATMUL_OBJ first");
  CheckRange("ndNum", params.ndNum, 1, 1);
  CheckRange("blockCount", shape.count, 1, kMaxBursts);
  CheckRange("blockLen", static_cast<int64_t>(shape.length), 1, (1 << 21) - 1);
  CheckRange("srcStride", shape.src_gap, 0, UINT32_MAX);
  CheckRange("dstStride", shape.dst_gap, 0, UINT32_MAX);
  if (params.nValue == 0) return;

  // Belay leaves out the workspace, and reads each row where it lies in UB.
  const BurstCopy staged = BurstCopy::OfBytes({}, src, shape, 8 * element_bytes, {});
  NzShape rows = ShapeOf(params);
  const uint64_t row_bytes = rows.columns * element_bytes, row_pitch = rows.src_stride * element_bytes;
  const uint64_t end = (rows.rows - 1) * row_pitch + row_bytes;
  const bool bursts_adjoin = shape.count == 1 || (staged.dst_pitch == shape.length && staged.src_pitch == shape.length);
  if (end > (shape.count - 1) * staged.dst_pitch + shape.length)
    Fail(FindingKind::kOutOfBounds, "the matrix ends at byte %lu of the workspace, past the last burst", end);
  if (!bursts_adjoin) {
    if (row_bytes > shape.length || (rows.rows > 1 && row_pitch % staged.dst_pitch != 0))
      Fail(FindingKind::kUnsupported, "Belay takes bursts with gaps only if each row is the start of one burst");
    rows.src_stride = row_pitch / staged.dst_pitch * staged.src_pitch / element_bytes;
  }
  OrderPipes(AscendC::HardEvent::V_MTE3);
  CopyNdToNz(dst, src, rows, DataType::kOther, element_bytes);
}

void CopyNzToNd(Address dst, Address src, const AscendC::Nz2NdParamsFull& params, uint32_t element_bytes) noexcept {
  if (!RunsHere(UnitOfCopy(dst, src))) return;
  CheckRange("ndNum", params.ndNum, 0, 4095);
  CheckRange("nValue", params.nValue, 0, 8192);
  CheckRange("dValue", params.dValue, 0, 8192);
  if (element_bytes == 1 && params.nValue > 1) {
    Remark(Severity::kWarning, FindingKind::kBadParameter,
           "the vendor's library takes rows of 8-bit pieces to be 32 bytes apart, and its documentation and Belay 16");
  }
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
