#include "adv_api/matmul/scale_feed.h"

#include "belay/core/cube.h"

namespace belay::detail::gemm {
namespace {

/// Scales move in pairs along K, as if each pair were an element.
constexpr int64_t kPairBytes = 2, kPairLength = 2 * kElementsPerScale;

/// A block of scales: its lines are rows of A or columns of B.
struct ScaleBlock {
  int64_t first_line, lines, first_pair, pairs;

  int64_t bands() const { return CeilDivide(lines, kFractalEdge); }
};

/// `all_lines` and `all_pairs` are the lengths of the whole matrix of scales.
void Stage(Address staging, Address matrix, CubeFormat format, bool k_is_inner, const ScaleBlock& block,
           int64_t all_lines, int64_t all_pairs) {
  const auto unsigned_of = [](int64_t value) { return static_cast<uint64_t>(value); };
  const uint64_t band_bytes = block.pairs * kBlockBytes;
  if (format == CubeFormat::VECTOR)
    return LoadRow(staging, matrix + block.first_pair * kPairBytes, block.pairs * kPairBytes);
  if (format == CubeFormat::NZ) {
    return Issue(BurstCopy{
        staging, matrix + (block.first_line / kFractalEdge * all_pairs + block.first_pair) * kBlockBytes,
        static_cast<uint32_t>(block.bands()), band_bytes, band_bytes, unsigned_of(all_pairs * kBlockBytes), 8});
  }
  const int64_t first =
      k_is_inner ? block.first_line * all_pairs + block.first_pair : block.first_pair * all_lines + block.first_line;
  Issue(NdToNzCopy{staging, matrix + first * kPairBytes, 1, static_cast<uint32_t>(block.pairs),
                   unsigned_of(block.lines * kPairBytes), 0,
                   unsigned_of((k_is_inner ? all_pairs : all_lines) * kPairBytes), 0, kBlockBytes, band_bytes,
                   8 * kPairBytes, kBlockBytes, k_is_inner});
}

}  // namespace

void FeedScales(OperandFeed::Side side, const ProductKind& kind, const Product& product, const Plan& plan,
                int64_t outer, int64_t k, Address staging, Address l0) {
  const bool is_left = side == OperandFeed::kLeft;
  const InputMatrix& scales = is_left ? product.a_scales : product.b_scales;
  const Cutting& lines = (is_left ? plan.a : plan.b).outer;
  const CubeTiling& tiling = product.tiling;
  const CubeFormat format = kind.scale_formats[side];
  const ScaleBlock block = {outer * lines.base, lines.LengthOf(outer), k * plan.k.base / kPairLength,
                            CeilDivide(plan.k.LengthOf(k), kPairLength)};
  const auto narrow = [](int64_t value) { return static_cast<uint16_t>(value); };
  const uint16_t pieces = narrow(format == CubeFormat::VECTOR ? CeilDivide(block.pairs, kFractalEdge) : block.pairs);
  Rectangle shape = {0, 0, pieces, narrow(block.bands()), pieces, pieces};
  if (scales.at.memory == Memory::kL1) {
    shape = {narrow(block.first_pair), narrow(block.first_line / kFractalEdge),        pieces,
             shape.outer_count,        narrow(CeilDivide(plan.k.length, kPairLength)), pieces};
    return Issue(ScaleLoad{ScalesOf(l0), OnCubeCore(scales.at), shape});
  }
  {
    const OriginScope origin(Origin::kStaging);
    OrderPipes(AscendC::HardEvent::MTE1_MTE2);
    Stage(staging, scales.at, format, scales.transposed != is_left, block, is_left ? tiling.M : tiling.N,
          CeilDivide<int64_t>(is_left ? tiling.Ka : tiling.Kb, kPairLength));
    OrderPipes(AscendC::HardEvent::MTE2_MTE1);
  }
  Issue(ScaleLoad{ScalesOf(l0), staging, shape});
}

}  // namespace belay::detail::gemm
