#include "belay/tiling/op/stand_ins/product_tiling.h"

#include "belay/tiling/matmul/matmul_tiling.h"
#include "belay/tiling/op/log.h"

namespace belay::detail {

std::optional<ProductTiling> TileProduct(const gert::TilingContext& context, const ProductShape& shape) {
  using namespace matmul_tiling;
  using Type = matmul_tiling::DataType;
  constexpr int64_t kEdge = 16;
  const platform_ascendc::PlatformAscendC platform(context.GetPlatformInfo());
  const int64_t bits = ge::GetSizeInBytes(8, shape.type);
  const int64_t cores = platform.GetCoreNumAic();
  const int64_t batch_cores = std::clamp<int64_t>(shape.batch, 1, cores);
  if (std::max({shape.m, shape.n, shape.k}) > INT32_MAX) {
    OP_LOGE(&context, "a product of %" PRId64 " by %" PRId64 " by %" PRId64 " is too large to tile", shape.m, shape.n,
            shape.k);
    return std::nullopt;
  }

  const Type operand = bits == 32   ? Type::DT_FLOAT
                       : bits == 16 ? Type::DT_FLOAT16
                       : bits == 8  ? Type::DT_INT8
                                    : Type::DT_INT4;
  const Type sum = bits > 8 ? Type::DT_FLOAT : Type::DT_INT32;
  MultiCoreMatmulTiling search(platform);
  search.SetAType(TPosition::GM, matmul_tiling::CubeFormat::ND, operand, shape.transposes_a);
  search.SetBType(TPosition::GM, matmul_tiling::CubeFormat::ND, operand, shape.transposes_b);
  search.SetCType(TPosition::GM, matmul_tiling::CubeFormat::ND, sum);
  search.SetBiasType(TPosition::GM, matmul_tiling::CubeFormat::ND, sum);
  search.EnableBias(shape.has_bias);
  // Callers add a row of scales to what L1 holds.
  if (bits <= 8) search.SetDequantType(DequantType::TENSOR);
  const auto [m, n, k] =
      std::array{static_cast<int32_t>(shape.m), static_cast<int32_t>(shape.n), static_cast<int32_t>(shape.k)};
  search.SetShape(m, n, k);
  search.SetOrgShape(m, n, k);
  search.SetDim(static_cast<int32_t>(cores / batch_cores));
  AscendC::tiling::TCubeTiling found;
  if (search.GetTiling(found) != 0) return std::nullopt;

  const auto pieces = [](int64_t length, int64_t piece) { return (length + piece - 1) / piece; };
  return ProductTiling{.batch_cores = batch_cores,
                       .m_cores = pieces(m, found.singleCoreM),
                       .n_cores = pieces(n, found.singleCoreN),
                       .m_fractals = pieces(found.baseM, kEdge),
                       .n_fractals = pieces(found.baseN, kEdge),
                       .k_fractals = pieces(found.baseK * bits, 256),
                       .m_step = found.stepM,
                       .n_step = found.stepN,
                       .a_k_step = found.stepKa,
                       .b_k_step = found.stepKb,
                       .a_slots = found.depthA1 >= 2 * found.stepM * found.stepKa ? 2 : 1,
                       .b_slots = found.depthB1 >= 2 * found.stepN * found.stepKb ? 2 : 1,
                       .accumulators = found.dbL0C};
}

}  // namespace belay::detail
