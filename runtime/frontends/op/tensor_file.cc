#include "runtime/frontends/op/tensor_file.h"

#include <fmt/format.h>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/frontends/op/npy.h"
#include "runtime/operators/combination.h"

namespace belay::frontends {
namespace {

Array ParseRaw(const std::string& file, std::string_view contents, const TensorFileHints& hints) {
  if (!hints.type || !hints.shape) {
    throw Error("a raw file has no type and no shape; give them as in {}:8,1024:{}",
                operators::NameOf(hints.type.value_or(ge::DT_FLOAT16)), file);
  }
  Array array = Array::Make(*hints.type, *hints.shape);
  if (contents.size() != array.bytes.size()) {
    throw Error("it has {} bytes, and {}[{}] takes {}; give its type and shape as TYPE:SHAPE:FILE", contents.size(),
                operators::NameOf(array.type), fmt::join(array.shape, ", "), array.bytes.size());
  }
  array.bytes.assign(contents.begin(), contents.end());
  return array;
}

}  // namespace

bool NamesRawFile(const std::string& file) { return file.ends_with(".bin") || file.ends_with(".BIN"); }

Array ReadTensorFile(const std::string& file, const TensorFileHints& hints) {
  if (fs::is_directory(file)) throw Error("{} is a folder; name a .npy or .bin file", file);
  const std::string contents = ReadFile(file);
  try {
    const bool is_npy = contents.starts_with("\x93NUMPY") || file.ends_with(".npy") || file.ends_with(".npz");
    if (is_npy || (!NamesRawFile(file) && !hints.shape)) return ParseNpy(contents, hints.type);
    return ParseRaw(file, contents, hints);
  } catch (const Error& error) {
    throw Error("cannot read {}: {}", file, error.what());
  }
}

std::string FormatTensorFile(const std::string& file, const Array& array) {
  return NamesRawFile(file) ? std::string(array.bytes.begin(), array.bytes.end()) : FormatNpy(array);
}

}  // namespace belay::frontends
