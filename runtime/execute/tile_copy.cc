#include "runtime/execute/tile_copy.h"

#include <hwy/cache_control.h>

#include <cstring>

#include "runtime/execute/lookahead.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/tile_copy.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A pitch that runs down through global memory has wrapped around.
constexpr ptrdiff_t Signed(size_t pitch) { return static_cast<ptrdiff_t>(pitch); }

template <bool kBypassesCaches>
void CopyRowsInSteps(uint8_t* dst, const uint8_t* src, const TileShape& rows) {
  const size_t row_bytes = rows.row_bytes;
  const ptrdiff_t dst_pitch = Signed(rows.dst_pitch), src_pitch = Signed(rows.src_pitch);
  constexpr size_t kStep = Lookahead::kStepBytes;
  const hn::CappedTag<uint8_t, Lookahead::kLineBytes> d;
  Lookahead& lookahead = Lookahead::OfThisThread();
  for (size_t left = rows.rows; left != 0; --left, dst += dst_pitch, src += src_pitch) {
    size_t done = 0;
    for (; done + kStep <= row_bytes; done += kStep) {
      lookahead.Advance();
      HWY_UNROLL(16)
      for (size_t at = 0; at < kStep; at += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(d, src + done + at);
        if constexpr (kBypassesCaches) {
          hn::Stream(bytes, d, dst + done + at);
        } else {
          hn::StoreU(bytes, d, dst + done + at);
        }
      }
    }
    if (done == row_bytes) continue;
    lookahead.Advance();
    std::memcpy(dst + done, src + done, row_bytes - done);
  }
}

void CopyRows(Address dst, Address src, const TileShape& shape, bool bypasses_caches) {
  const auto copy_rows = bypasses_caches ? CopyRowsInSteps<true> : CopyRowsInSteps<false>;
  copy_rows(dst.As<uint8_t>(), src.As<uint8_t>(), shape);
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

__thread bool has_stores_in_flight = false;

void FenceStreamingStores() {
  hwy::FlushStream();
  has_stores_in_flight = false;
}

HWY_EXPORT(CopyRows);

void CopyTile(Address dst, Address src, const TileShape& rows) {
  const bool is_one_run = rows.rows == 1 || (rows.dst_pitch == rows.row_bytes && rows.src_pitch == rows.row_bytes);
  const TileShape shape = is_one_run ? TileShape{rows.row_bytes * rows.rows} : rows;
  const bool loads = src.memory == Memory::kGlobal;
  if (shape.row_bytes * shape.rows >= Lookahead::kStepBytes && loads != (dst.memory == Memory::kGlobal)) {
    Lookahead& lookahead = Lookahead::OfThisThread();
    bool bypasses_caches = false;
    if (loads) {
      lookahead.NoteLoad({src.host, shape.row_bytes, shape.rows, shape.src_pitch});
    } else {
      // A short store would not repay the wait for it to land.
      const bool can_bypass = shape.row_bytes >= 4 * Lookahead::kStepBytes &&
                              (reinterpret_cast<uintptr_t>(dst.host) | shape.dst_pitch) % Lookahead::kLineBytes == 0;
      bypasses_caches = lookahead.NoteStore({dst.host, shape.row_bytes, shape.rows, shape.dst_pitch}, can_bypass);
      has_stores_in_flight |= bypasses_caches;
    }
    if (shape.row_bytes > kBlockBytes) return HWY_DYNAMIC_DISPATCH(CopyRows)(dst, src, shape, bypasses_caches);
  }
  const auto for_each_row = [&](auto bytes) {
    for (size_t row = 0; row < shape.rows; ++row)
      std::memmove((dst + row * shape.dst_pitch).host, (src + row * shape.src_pitch).host, bytes);
  };
  shape.row_bytes == kBlockBytes ? for_each_row(std::integral_constant<size_t, kBlockBytes>())
                                 : for_each_row(shape.row_bytes);
}

}  // namespace belay::detail
#endif
