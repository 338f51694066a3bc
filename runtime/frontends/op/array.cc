#include "runtime/frontends/op/array.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <numeric>

#include "runtime/base/error.h"
#include "runtime/operators/elements.h"

namespace belay::frontends {

using operators::Elements;

Array Array::Make(ge::DataType type, std::vector<int64_t> shape) {
  int64_t count = std::ranges::count(shape, 0) == 0 ? 1 : 0;
  bool is_valid = true;
  for (const int64_t extent : shape)
    is_valid = is_valid && extent >= 0 && !__builtin_mul_overflow(count, extent, &count);
  const int64_t bytes = is_valid ? ge::GetSizeInBytes(count, type) : -1;
  if (bytes < 0 || bytes > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))
    throw Error("no tensor in this machine's memory can have the shape [{}]", fmt::join(shape, ", "));
  return {type, std::move(shape), std::vector<uint8_t>(bytes)};
}

void Array::ShrinkTo(std::vector<int64_t> smaller) {
  shape = std::move(smaller);
  const size_t kept = ge::GetSizeInBytes(static_cast<int64_t>(count()), type);
  assert(kept <= bytes.size());
  bytes.resize(kept);
}

size_t Array::count() const { return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>()); }

std::vector<int64_t> Array::IndexOf(size_t element) const {
  std::vector<int64_t> index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = static_cast<int64_t>(element % shape[axis]);
    element /= shape[axis];
  }
  return index;
}

Array Convert(const Array& array, ge::DataType type) {
  if (array.type == type) return array;
  const Elements from(array.type), to(type);
  const auto name = [](ge::DataType each) { return detail::FindElementType(each)->name; };
  if (from.numbers_per_element() != to.numbers_per_element())
    throw Error("{} does not convert to {}", name(array.type), name(type));
  Array result = Array::Make(type, array.shape);
  for (size_t i = 0, numbers = array.count() * from.numbers_per_element(); i < numbers; ++i) {
    const long double value = from.At(array.bytes.data(), i);
    to.Set(result.bytes.data(), i, value);
    if (to.is_integer() && to.At(result.bytes.data(), i) != value)
      throw Error("{} cannot hold {}", name(type), static_cast<double>(value));
  }
  return result;
}

ge::DataType ParseType(std::string_view name) {
  std::vector<std::string_view> names;
  for (const detail::ElementType& type : detail::kElementTypes) {
    if (names.emplace_back(type.name) == name) return static_cast<ge::DataType>(type.code);
  }
  throw Error("no type is named '{}'; the types are {}", name, fmt::join(names, ", "));
}

}  // namespace belay::frontends
