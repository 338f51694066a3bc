// How host code describes the operands of a matrix product.
#pragma once

#include <cstdint>

#include "belay/tiling/platform.h"

namespace matmul_tiling {

inline constexpr int32_t INT8_BYTES = 1, UINT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4, BITS_PER_BYTE = 8;
inline constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32;

// clang-format off
/// The numbers are those of ge::DataType, from which programs cast.
enum class DataType : int32_t {
  DT_FLOAT16 = 1, DT_BF16 = 27, DT_BFLOAT16 = 33, DT_FLOAT = 0, DT_DOUBLE = 11,
  DT_INT4 = 29, DT_INT8 = 2, DT_INT16 = 6, DT_INT32 = 3, DT_INT64 = 9,
  DT_BOOL = 12, DT_UINT8 = 4, DT_UINT16 = 7, DT_UINT32 = 8, DT_UINT64 = 10,
  DT_HIFLOAT8 = 34, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2,
  DT_UNDEFINED = 28, DT_MAX = 40,
};

enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
// clang-format on

enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

/// In bytes.
struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

/// A chip by the sizes of its memories, in bytes.
struct PlatformInfo {
  platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

/// Should agree with the kernel's MatmulConfig. `mmConfigType` is 0 for Norm, and 1 for MDL.
struct MatmulConfigParams {
  MatmulConfigParams(int32_t config = 1, bool caches_ub = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vector_converts = false)
      : mmConfigType(config),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_converts) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling
