#include "belay/tiling/op/template_key.h"

#include <fmt/format.h>

#include "tiling/log.h"

namespace belay::detail {

uint64_t EncodeTilingKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& values) {
  constexpr std::string_view kFunction = "GET_TPL_TILING_KEY";
  uint64_t key = 0;
  uint64_t shift = 0;
  for (size_t i = 0; i < std::min(fields.size(), values.size()); ++i) {
    const KeyField& field = fields[i];
    uint64_t code = values[i];
    if (field.is_indexed) {
      code = std::ranges::find(field.values, values[i]) - field.values.begin();
      if (code == field.values.size()) {
        Refuse(kFunction, "{} is {}, and is declared as one of {}", field.name, values[i],
               fmt::join(field.values, ", "));
        return INVALID_TILING_KEY;
      }
    }
    if (shift + field.bits > 64) {
      Refuse(kFunction, "the fields up to {} take more than 64 bits", field.name);
      return INVALID_TILING_KEY;
    }
    if (field.bits != 0) key |= code << shift;
    shift += field.bits;
  }
  return key;
}

}  // namespace belay::detail
