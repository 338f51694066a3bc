#include "runtime/execute/fixpipe_stages.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "belay/numeric/conversion.h"
#include "runtime/execute/atomic_store.h"
#include "runtime/execute/transpose_tile.h"

namespace belay::detail {
namespace {

constexpr uint64_t kUnitScale = std::bit_cast<uint32_t>(1.0F);

bool NeedsScaling(const ProductStore& insn) {
  const auto is_newer = [&](const ProductConversion& each) {
    return each.is_extended && each.from == insn.src_type && (each.mode == insn.mode || each.mode == insn.mode + 1);
  };
  return insn.slope_kind != Slope::kNone || std::ranges::any_of(kProductConversions, is_newer);
}

float FloatOf(uint64_t word) { return std::bit_cast<float>(Quantisation{word}.scale_bits()); }

/// Rectifies and scales one matrix into a product of floats, or of the codes of a small float, and stores that.
void ScaleThenStore(ProductStore insn) {
  thread_local std::vector<uint32_t> scaled;
  thread_local std::vector<uint64_t> words;
  const size_t columns = insn.stored_columns();
  scaled.resize(RoundUpTo<size_t>(columns, kProductColumns) * insn.rows);
  words.resize(columns);
  const bool has_words = ScalesEachColumn(insn.mode), encodes = IsSmallFloat(insn.dst_type);
  const bool is_hybrid = insn.mode == QF322HIF8_PRE_HYBRID || insn.mode == VQF322HIF8_PRE_HYBRID;
  const Rounding rounding = is_hybrid                              ? Rounding::kHybrid
                            : insn.dst_type == DataType::kHiFloat8 ? Rounding::kNearestAway
                                                                   : Rounding::kNearestEven;
  const Overflow overflow = !insn.atomic.saturates ? Overflow::kPass
                            : insn.keeps_nan       ? Overflow::kClampKeepingNan
                                                   : Overflow::kClamp;
  for (size_t column = 0; column < columns; ++column) {
    const uint64_t word = has_words                     ? insn.scales.As<uint64_t>()[column]
                          : ScalesAllColumns(insn.mode) ? insn.scale
                                                        : kUnitScale;
    const float scale = FloatOf(word);
    const float slope =
        insn.slope_kind == Slope::kNone
            ? scale
            : FloatOf(insn.slope_kind == Slope::kScalar ? insn.slope : insn.slopes.As<uint32_t>()[column]);
    words[column] = encodes ? kUnitScale : (word >> 37 << 37) | kUnitScale;
    const Address first =
        insn.src + (column / kProductColumns * insn.src_pitch() + column % kProductColumns * sizeof(float));
    uint32_t* results = &scaled[column / kProductColumns * insn.rows * kProductColumns + column % kProductColumns];
    for (size_t at = 0; at < size_t{insn.rows} * kProductColumns; at += kProductColumns) {
      const float x =
          insn.src_type == DataType::kFloat ? first.As<float>()[at] : static_cast<float>(first.As<int32_t>()[at]);
      const float y = insn.rectifies && x <= 0 ? 0 : x * (x < 0 ? slope : scale);
      results[at] =
          std::bit_cast<uint32_t>(encodes ? static_cast<float>(BitsFor(y, insn.dst_type, rounding, overflow)) : y);
    }
  }
  insn.src = {reinterpret_cast<std::byte*>(scaled.data())};
  insn.src_type = DataType::kFloat;
  insn.src_stride = insn.rows;
  insn.mode = insn.dst_bytes() == 1 ? VQF322B8_PRE : NoQuant;
  insn.scales = {reinterpret_cast<std::byte*>(words.data())};
  insn.rectifies = false;
  insn.slope_kind = Slope::kNone;
  Execute(insn);
}

/// Stores one matrix row-major off the chip, and then its transpose.
void StoreColumns(const ProductStore& insn) {
  thread_local std::vector<std::byte> by_rows, by_columns;
  const size_t row_bytes = size_t{insn.columns} * insn.dst_bytes(), column_bytes = size_t{insn.rows} * insn.dst_bytes();
  by_rows.resize(row_bytes * insn.rows);
  ProductStore rows = insn;
  rows.layout = ProductLayout::kRows;
  rows.dst_stride = insn.columns;
  rows.rows = insn.batch.row_stride == 1 ? insn.rows : 1;
  for (size_t row = 0; row < insn.rows; row += rows.rows) {
    rows.dst = {by_rows.data() + row * row_bytes, 0, Memory::kL1};
    rows.src = insn.src + row * insn.src_row_pitch();
    Execute(rows);
  }
  if (insn.is_atomic()) by_columns.resize(by_rows.size());
  const auto target =
      insn.is_atomic() ? RowsFrom(by_columns.data(), column_bytes) : RowsFrom(insn.dst.host, insn.dst_pitch());
  VisitWidth(BitsOf(insn.dst_type), [&]<typename T>(T) {
    TransposeRows<T>(insn.rows, insn.columns, target, RowsFrom(by_rows.data(), row_bytes));
  });
  for (size_t column = 0; insn.is_atomic() && column < insn.columns; ++column)
    StoreAtomically(insn.dst.host + column * insn.dst_pitch(), target(column), column_bytes, insn.atomic);
}

}  // namespace

bool NeedsStages(const ProductStore& insn) { return insn.layout == ProductLayout::kColumns || NeedsScaling(insn); }

void StoreProductInStages(const ProductStore& insn) {
  ProductStore one = insn;
  one.batch.matrices = 1;
  for (size_t matrix = 0; matrix < insn.matrices(); ++matrix) {
    one.dst = insn.dst + matrix * insn.batch.dst_stride * insn.dst_bytes();
    one.src = insn.src + matrix * insn.src_matrix_pitch();
    if (insn.layout == ProductLayout::kColumns) {
      StoreColumns(one);
    } else {
      ScaleThenStore(one);
    }
  }
}

}  // namespace belay::detail
