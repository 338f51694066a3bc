// Tensors in files: NumPy's .npy, and the raw .bin that `tofile()` writes in the vendor's scripts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/frontends/op/array.h"

namespace belay::frontends {

/// Whether the name ends in .bin.
bool NamesRawFile(const std::string& file);

/// What the user, or else the operator, says of a file's tensor.
struct TensorFileHints {
  std::optional<ge::DataType> type;
  std::optional<std::vector<int64_t>> shape;
};

/// A .npy file is known by its contents, and takes from `hints` only a type that NumPy lacks. Any other file holds the
/// bytes that the kernel sees, and needs both hints. Throws Error, with the file's name.
Array ReadTensorFile(const std::string& file, const TensorFileHints& hints);

/// The contents for a file of that name: raw for .bin, and otherwise .npy.
std::string FormatTensorFile(const std::string& file, const Array& array);

}  // namespace belay::frontends
