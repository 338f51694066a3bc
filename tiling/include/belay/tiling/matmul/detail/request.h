// All that a tiling object has been told.
#pragma once

#include "belay/tiling/matmul/types.h"
#include "belay/tiling_data/cube_tiling.h"

namespace belay::detail {

struct MatrixRequest {
  matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
  matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
  matmul_tiling::DataType type = matmul_tiling::DataType::DT_FLOAT;
  bool transposed = false;
};

/// Zero or less leaves a length to the search.
struct LengthRequest {
  int32_t exact = -1, least = -1, most = -1, multiple = -1;
};

/// M, N or K.
struct AxisRequest {
  int32_t length = -1;  ///< -1 for the original length.
  LengthRequest single, base;
};

struct MatmulRequest {
  MatrixRequest a, b, c, bias;
  AxisRequest m, n, k;
  /// The fields that are passed through: the original shape, the batch layouts and isBias.
  AscendC::tiling::TCubeTiling given;
  matmul_tiling::PlatformInfo chip, allowed;
  uint64_t bias_table_bytes = 0;
  int32_t cores = 1;
  bool splits_k = false, sparse = false, quant_vector = false, is_scaled = false;
  matmul_tiling::MatrixTraverse traverse = matmul_tiling::MatrixTraverse::NOSET;
  matmul_tiling::ScheduleType schedule = matmul_tiling::ScheduleType::INNER_PRODUCT;
};

}  // namespace belay::detail
