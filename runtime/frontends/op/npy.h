// NumPy's .npy files. A type that NumPy lacks is kept as raw items, as ml_dtypes saves it: one element in each.
#pragma once

#include <optional>

#include "runtime/frontends/op/array.h"

namespace belay::frontends {

/// Reads every version, byte order and axis order. If `lacking` is a type that NumPy lacks, then raw items and unsigned
/// integers of its size are its bits. Throws an Error that gives the cause, though not the file's name.
Array ParseNpy(std::string_view contents, std::optional<ge::DataType> lacking = std::nullopt);

std::string FormatNpy(const Array& array);

}  // namespace belay::frontends
