// Element types, layouts and status codes, as host code names them.
#pragma once

#include <cstdint>

#include "belay/tiling/export.h"
#include "belay/tiling_data/tensor_codes.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = UINT32_MAX;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649, GRAPH_PARAM_OUT_OF_RANGE = 50331644;
inline constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304, GRAPH_NULL_PTR = 50331538;
inline constexpr Status SUCCESS = 0, FAILED = UINT32_MAX;

inline constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;

#define BELAY_DATA_TYPE(name, code, ...) DT_##name = code,
enum DataType { BELAY_ELEMENT_TYPES(BELAY_DATA_TYPE) BELAY_GRAPH_ELEMENT_TYPES(BELAY_DATA_TYPE) };
#undef BELAY_DATA_TYPE

#define BELAY_FORMAT(name, code) FORMAT_##name = code,
enum Format { BELAY_TENSOR_FORMATS(BELAY_FORMAT) };
#undef BELAY_FORMAT

inline constexpr int32_t kDataTypeSizeBitOffset = 1000;
inline constexpr uint32_t kBitNumOfOneByte = 8;

/// Gives the size of an element in bytes. For a type of less than a byte it gives kDataTypeSizeBitOffset plus its bits,
/// and for one that has no size, -1.
BELAY_TILING_API int GetSizeByDataType(DataType type);
/// Gives the size of that many elements, rounded up to whole bytes. It gives -1 for a negative count, a type without a
/// size, or overflow.
BELAY_TILING_API int64_t GetSizeInBytes(int64_t count, DataType type);
/// Gives the name of a format, such as "FRACTAL_NZ".
BELAY_TILING_API const char* GetFormatName(Format format);

/// These take a format's number apart, or put one together. It holds the primary format in its low byte, a sub-format
/// in bits 8 to 23, and 1 + log2 of C0 in bits 24 to 27.
///@{
constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
constexpr int32_t GetC0Format(int32_t format) { return (format >> 24) & 0xF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
constexpr bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
constexpr int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }
constexpr int32_t GetFormatFromSub(int32_t primary, int32_t sub) { return (primary & 0xFF) | (sub & 0xFFFF) << 8; }
///@}

}  // namespace ge
