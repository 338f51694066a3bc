// Tiling keys that encode a kernel's template arguments.
#pragma once

#include "belay/tiling_data/key_constants.h"
#include "belay/tiling_data/tensor_codes.h"

// In an operator's kernel belay-cc reads the declarations itself, and removes them.
#ifndef ASCENDC_TPL_KERNEL

#include "belay/tiling/export.h"
#include "belay/tiling/op/standard_headers.h"
#include "belay/tiling_data/key_field.h"

inline constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace belay::detail {

/// INVALID_TILING_KEY, with a message, if a value was not declared or the fields exceed 64 bits.
BELAY_TILING_API uint64_t EncodeTilingKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& values);

/// In braces it takes any integers and enumerators, and the comma that an empty `__VA_ARGS__` leaves.
struct KeyValues {
  template <typename... Values>
  explicit KeyValues(Values... each) : values{static_cast<uint64_t>(each)...} {}

  std::vector<uint64_t> values;
};

}  // namespace belay::detail

/// Declares the kernel's template arguments, each with one of the macros below. Together they take at most 64 bits of
/// the key.
#define ASCENDC_TPL_ARGS_DECL(OpType, ...) \
  static const std::vector<::belay::detail::KeyField> belay_key_fields = {__VA_ARGS__}
/// Declares an unsigned argument of `bits` bits, with its values as a list or as ranges.
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, bits, true, ::belay::detail::ExpandKeyValues({__VA_ARGS__})}
/// Declares a bool argument, which takes 1 bit.
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
  {                                      \
    #name, 1, false, {}                  \
  }
/// These declare an argument that is an element type, a format or a kind of kernel. Each takes 8 bits.
///@{
#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
  {                                       \
    #name, 8, false, {}                   \
  }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
  {                                          \
    #name, 8, false, {}                      \
  }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
  {                                        \
    #name, 8, false, {}                    \
  }
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
  {                                             \
    #name, 8, false, {}                         \
  }
///@}
/// Lists the combinations that have a kernel. The kernel's build checks a key against them.
#define ASCENDC_TPL_SEL(...)

/// Encodes one value for each argument as a tiling key. A value that was not declared gives INVALID_TILING_KEY, with a
/// message.
#define GET_TPL_TILING_KEY(...) \
  ::belay::detail::EncodeTilingKey(belay_key_fields, (::belay::detail::KeyValues{__VA_ARGS__}).values)
/// Encodes the values in the same way, and sets the context's tiling key.
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
