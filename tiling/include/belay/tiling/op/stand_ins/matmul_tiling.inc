// Stands in for the matrix-product tiling in the vendor's closed host library. It is compiled after the repository's
// own op_cache_tiling.h, which declares these functions and their structs.

#include "belay/tiling/op/stand_ins/product_tiling.h"

namespace optiling {

/// Belay's search reads the platform at each call, so it keeps nothing that needs preparing.
bool TilingPrepareForOpCache(gert::TilingContext* context) {
  return context != nullptr && context->GetPlatformInfo() != nullptr;
}
bool TilingPrepareForOpCache(gert::TilingParseContext* context) {
  return context != nullptr && context->GetPlatformInfo() != nullptr;
}

bool GenTiling(const std::string& /*op_type*/, const BatchmatmulCompileParas& compile_params,
               BatchmatmulRunParas& run_params, CacheTilingData& tiling, gert::TilingContext* context) {
  const std::optional<belay::detail::ProductTiling> found =
      belay::detail::TileProduct(*context, {.batch = run_params.batch,
                                            .m = run_params.ori_shape_m,
                                            .n = run_params.ori_shape_n,
                                            .k = run_params.ori_shape_k,
                                            .type = static_cast<ge::DataType>(run_params.dtype_a),
                                            .transposes_a = run_params.trans_a_flag,
                                            .transposes_b = run_params.trans_b_flag,
                                            .has_bias = compile_params.bias_flag || run_params.bias_flag});
  if (!found) return false;
  tiling.tiling_id = 0;
  tiling.batch_dim = found->batch_cores;
  tiling.m_dim = found->m_cores;
  tiling.n_dim = found->n_cores;
  tiling.k_dim = 1;
  tiling.m_l0 = found->m_fractals;
  tiling.n_l0 = found->n_fractals;
  tiling.k_l0 = found->k_fractals;
  tiling.m_al1 = found->m_step;
  tiling.n_bl1 = found->n_step;
  tiling.kal1_16 = found->a_k_step * found->k_fractals;
  tiling.kbl1_16 = found->b_k_step * found->k_fractals;
  tiling.db_al1 = found->a_slots;
  tiling.db_bl1 = found->b_slots;
  tiling.db_l0c = found->accumulators;
  return true;
}

// These two look a shape up among those that the vendor has tuned by hand. Belay has no such list, so callers take
// their general path.

bool CheckSupportConditionQbmm(QbmmType /*type*/, QuantBatchMatmulRunParas& /*shape*/, uint64_t /*cube_cores*/,
                               bool /*stores_from_l0c*/) {
  return false;
}

bool GenWqbmmTiling(const std::string& /*op_type*/, const WeightQuantBatchMatmulCacheTilingParas& /*shape*/,
                    WeightQuantBatchMatmulCacheTilingData& /*tiling*/) {
  return false;
}

}  // namespace optiling
