// Prints a register.
#pragma once

#include "belay/basic_api/dav3510/reg/registers.h"
#include "belay/basic_api/debug/dump.h"
#include "belay/core/report.h"

/// Prints the first `dump_size` lanes of a RegTensor or of one of the compiler's register types.
template <typename T, typename U>
static void asc_dump_reg(U& input, uint32_t desc, uint32_t dump_size) {
  belay::detail::CheckRange("dump_size", dump_size, 0, sizeof(U) / sizeof(T));
  if (BELAY_KERNELS_PRINT) belay::detail::DumpRegister(&input, belay::detail::kDataTypeOf<T>, desc, dump_size);
}

/// Is asc_dump_reg, under the name that also prints memory.
template <typename T, typename U, typename = std::enable_if_t<std::is_class_v<U>>>
static void asc_dump(U& input, uint32_t desc, uint32_t dump_size) {
  asc_dump_reg<T>(input, desc, dump_size);
}
