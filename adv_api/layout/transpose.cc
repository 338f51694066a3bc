#include "belay/adv_api/layout/transpose.h"

#include "adv_api/compose/scratch.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

using AscendC::TransposeType;

constexpr uint32_t kFractalSide = 16;

uint64_t Padded(uint64_t extent) { return RoundUpTo<uint64_t>(extent, kFractalSide); }

void RequireApart(const Matrix& dst, const Matrix& src) {
  if (dst.at.host == src.at.host) Fail(FindingKind::kBadParameter, "the result must not be the source");
  RequireSameOrApart(dst, src);
}

/// Where a layout keeps [B, N, S, D]: batches of heads, each a sequence of vectors. Pitches are in elements.
struct HeadLayout {
  uint64_t OffsetOf(uint32_t batch, uint32_t head, uint32_t feature) const {
    const uint64_t column = head * head_columns + feature;
    return batch * batch_pitch + head * head_pitch + column / kFractalSide * strip_pitch + column % kFractalSide;
  }

  uint64_t batch_pitch, head_pitch, position_pitch;
  uint64_t strip_pitch;       ///< Between groups of 16 columns.
  uint64_t head_columns = 0;  ///< D if the heads stand side by side as one axis.
};

/// The layouts of dst and of src.
std::pair<HeadLayout, HeadLayout> LayoutsOf(TransposeType type, uint64_t n, uint64_t s, uint64_t d) {
  const uint64_t strip = Padded(s) * kFractalSide, hidden = Padded(n * d);
  const HeadLayout fractal_heads = {n * Padded(d) * Padded(s), Padded(d) * Padded(s), kFractalSide, strip};
  const HeadLayout fractal_merged = {hidden * Padded(s), 0, kFractalSide, strip, d};
  switch (type) {
    case TransposeType::TRANSPOSE_NZ2ND_0213:
      return {{s * n * Padded(d), Padded(d), n * Padded(d), kFractalSide}, fractal_heads};
    case TransposeType::TRANSPOSE_NZ2NZ_0213:
      return {{s * Padded(n) * Padded(d), kFractalSide, Padded(n) * Padded(d), Padded(n) * kFractalSide},
              fractal_heads};
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N:
      return {fractal_heads, fractal_merged};
    case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N:
      return {{n * s * Padded(d), s * Padded(d), Padded(d), kFractalSide}, fractal_merged};
    case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N:
      return {{s * hidden, 0, hidden, kFractalSide, d}, fractal_heads};
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
      return {fractal_merged, fractal_heads};
    default:
      Fail(FindingKind::kBadParameter, "transposeType is %d, and must be from 1 to 7", static_cast<int>(type));
  }
}

void TransposeHeads(const TransposeCall& call) {
  const uint32_t batches = call.tiling.param1, heads = call.tiling.param2, features = call.tiling.param3,
                 positions = call.tiling.param4;
  for (const uint32_t extent : {batches, heads, features, positions})
    CheckRange("an extent in the tiling", extent, 1, UINT16_MAX);
  const auto [to, from] = LayoutsOf(call.type, heads, positions, features);
  const auto all_of = [&](const char* name, const AnyTensor& tensor, const HeadLayout& layout) {
    const uint64_t last =
        layout.OffsetOf(batches - 1, heads - 1, features - 1) + (positions - 1) * layout.position_pitch;
    return RowOf(name, tensor, std::min<uint64_t>(last + 1, UINT32_MAX));
  };
  const Matrix dst = all_of("dst", call.dst, to), src = all_of("src", call.src, from);
  RequireApart(dst, src);
  UseScratchWithoutRegisters(call.scratch, device_scratch::Transpose(Index(call.type), positions, dst.BytesOf(1)),
                             {dst, src});
  for (uint32_t head = 0; head < heads; ++head) {
    for (uint32_t feature = 0, run = 0; feature < features; feature += run) {
      const uint64_t dst_offset = to.OffsetOf(0, head, feature), src_offset = from.OffsetOf(0, head, feature);
      run = std::min<uint64_t>(features - feature,
                               kFractalSide - std::max(dst_offset % kFractalSide, src_offset % kFractalSide));
      Move({dst.at + dst.BytesOf(dst_offset),
            src.at + src.BytesOf(src_offset),
            dst.BytesOf(1),
            dst.BytesOf(run),
            {positions, dst.BytesOf(to.position_pitch), src.BytesOf(from.position_pitch)},
            {batches, dst.BytesOf(to.batch_pitch), src.BytesOf(from.batch_pitch)}});
    }
  }
}

}  // namespace

void Run(const TransposeCall& call) noexcept {
  if (call.type != TransposeType::TRANSPOSE_ND2ND_ONLY) return TransposeHeads(call);
  const uint32_t height = call.tiling.param1, width = call.tiling.param2;
  const Matrix dst = MatrixOf("dst", call.dst, width, height, height),
               src = MatrixOf("src", call.src, height, width, width);
  RequireApart(dst, src);
  CopyTransposed(dst, src);
}

void Run(const TransDataCall& call) noexcept {
  const auto& [plain_tensor, blocked_tensor, format, to_blocked, batches, channels, depth, area, scratch] = call;
  for (const uint32_t extent : {batches, channels, depth, area})
    CheckRange("an extent of the layout", extent, 1, UINT16_MAX);
  const bool is_fractal = format == AscendC::DataFormat::FRACTAL_Z_3D;
  const uint32_t groups = CeilDivide(channels, kFractalSide), stored_batches = is_fractal ? Padded(batches) : batches;
  const auto all_of = [](const char* name, const AnyTensor& tensor, uint64_t count) {
    return RowOf(name, tensor, std::min<uint64_t>(count, UINT32_MAX));
  };
  const Matrix plain = all_of("the NCDHW tensor", plain_tensor, uint64_t{batches} * channels * depth * Padded(area));
  const Matrix blocked =
      all_of("the blocked tensor", blocked_tensor, uint64_t{stored_batches} * Padded(channels) * depth * area);
  RequireApart(plain, blocked);
  UseScratch(scratch, {device_scratch::TransData({batches, channels, depth, area}, is_fractal, to_blocked)},
             {plain, blocked});
  if (to_blocked && (channels % kFractalSide != 0 || stored_batches != batches)) Fill(blocked, {});

  // Pitches, in bytes.
  const uint32_t element = plain.BytesOf(1), plain_plane = plain.BytesOf(Padded(area)),
                 plain_channel = depth * plain_plane;
  const uint32_t point = is_fractal ? stored_batches * kBlockBytes : kBlockBytes, group_pitch = area * point;
  const uint32_t plane = groups * group_pitch, batch_pitch = is_fractal ? kBlockBytes : depth * plane;
  const auto axis = [&](uint32_t count, uint32_t in_plain, uint32_t in_blocked) {
    return to_blocked ? Rearrange::Axis{count, in_blocked, in_plain} : Rearrange::Axis{count, in_plain, in_blocked};
  };
  for (uint32_t batch = 0; batch < batches; ++batch) {
    for (uint32_t first = 0; first < channels; first += kFractalSide) {
      const Address in_plain = plain.at + (batch * channels + first) * plain_channel;
      const Address in_blocked = blocked.at + (batch * batch_pitch + first / kFractalSide * group_pitch);
      Move({to_blocked ? in_blocked : in_plain, to_blocked ? in_plain : in_blocked, element, element,
            axis(std::min(kFractalSide, channels - first), plain_channel, element), axis(area, element, point),
            axis(depth, plain_plane, plane)});
    }
  }
}

}  // namespace belay::detail
