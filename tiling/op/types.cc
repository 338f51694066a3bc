#include "belay/tiling/op/type_utils.h"

namespace {

struct TypeRow {
  const char* enumerator;
  int code;
  int bits;
};

#define BELAY_TYPE_ROW(name, code, bits, ...) {"DT_" #name, code, bits},
constexpr TypeRow kRows[] = {BELAY_ELEMENT_TYPES(BELAY_TYPE_ROW) BELAY_GRAPH_ELEMENT_TYPES(BELAY_TYPE_ROW)};
#undef BELAY_TYPE_ROW

TypeRow RowOf(ge::DataType type) {
  for (const TypeRow& row : kRows) {
    if (row.code == type) return row;
  }
  return {"UNDEFINED", type, 0};
}

}  // namespace

const char* belay::detail::EnumeratorOf(ge::DataType type) { return RowOf(type).enumerator; }

namespace ge {

int GetSizeByDataType(DataType type) {
  const int bits = RowOf(type).bits;
  return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
  int64_t bits = RowOf(type).bits;
  if (count < 0 || bits == 0 || __builtin_mul_overflow(count, bits, &bits)) return -1;
  return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

const char* GetFormatName(Format format) {
  for (const belay::detail::TensorFormat& each : belay::detail::kTensorFormats) {
    if (each.code == GetPrimaryFormat(format)) return each.name;
  }
  return "RESERVED";
}

}  // namespace ge
