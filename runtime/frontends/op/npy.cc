#include "runtime/frontends/op/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/operators/elements.h"

namespace belay::frontends {

using operators::Elements;

namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

constexpr std::pair<std::string_view, ge::DataType> kNumPyTypes[] = {
    {"f2", ge::DT_FLOAT16},   {"f4", ge::DT_FLOAT},      {"f8", ge::DT_DOUBLE}, {"b1", ge::DT_BOOL},
    {"i1", ge::DT_INT8},      {"i2", ge::DT_INT16},      {"i4", ge::DT_INT32},  {"i8", ge::DT_INT64},
    {"u1", ge::DT_UINT8},     {"u2", ge::DT_UINT16},     {"u4", ge::DT_UINT32}, {"u8", ge::DT_UINT64},
    {"c8", ge::DT_COMPLEX64}, {"c16", ge::DT_COMPLEX128}};

size_t ItemBytes(ge::DataType type) { return ge::GetSizeInBytes(1, type); }

std::string CodeOf(ge::DataType type) {
  const auto* known = std::ranges::find(kNumPyTypes, type, [](const auto& each) { return each.second; });
  return known != std::end(kNumPyTypes) ? std::string(known->first) : fmt::format("V{}", ItemBytes(type));
}

struct Header {
  std::optional<std::string_view> type;
  std::optional<bool> is_column_major;
  std::optional<std::vector<int64_t>> shape;
};

/// Reads the Python dictionary that describes the array.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header Parse() {
    Header header;
    Expect("{");
    while (!Take("}")) {
      const std::string_view key = String();
      Expect(":");
      if (key == "descr") {
        if (Take("[")) throw Error("it holds records; save each field as an array of its own");
        header.type = String();
      } else if (key == "fortran_order") {
        header.is_column_major = Take("True");
        if (!*header.is_column_major) Expect("False");
      } else if (key == "shape") {
        header.shape = Shape();
      } else {
        Reject("descr, fortran_order or shape");
      }
      if (!Take(",") && !rest_.starts_with("}")) Reject("a comma");
    }
    if (!header.type || !header.is_column_major || !header.shape) Reject("descr, fortran_order and shape");
    return header;
  }

 private:
  [[noreturn]] static void Reject(std::string_view wanted) {
    throw Error("its header is damaged: it lacks {}", wanted);
  }

  bool Take(std::string_view word) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void Expect(std::string_view word) {
    if (!Take(word)) Reject(word);
  }

  std::string_view String() {
    const size_t end = Take("'") ? rest_.find('\'') : Take("\"") ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) Reject("a quoted name");
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  std::vector<int64_t> Shape() {
    std::vector<int64_t> shape;
    Expect("(");
    while (!Take(")")) {
      const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), shape.emplace_back());
      if (error != std::errc() || shape.back() < 0) Reject("an extent");
      rest_.remove_prefix(stop - rest_.begin());
      Take("L");  // Python 2 wrote this after a long.
      if (!Take(",") && !rest_.starts_with(")")) Reject("a comma");
    }
    return shape;
  }

  std::string_view rest_;
};

/// Removes all before the data from `contents`.
Header TakeHeader(std::string_view& contents) {
  if (contents.starts_with("PK"))
    throw Error("it is a zip archive, such as np.savez or torch.save writes; use np.save");
  if (contents.starts_with("\x80")) throw Error("it is a pickle; save an array of numbers with np.save");
  if (contents.empty()) throw Error("it is empty");
  if (!contents.starts_with(kMagic.substr(0, contents.size())))
    throw Error("it is no .npy file; write it with np.save");
  const auto take = [&](size_t bytes) {
    if (bytes > contents.size()) throw Error("it is cut short within its header");
    return std::exchange(contents, contents.substr(bytes)).substr(0, bytes);
  };
  take(kMagic.size());
  const int version = static_cast<uint8_t>(take(2)[0]);
  if (version < 1 || version > 3) throw Error("it has version {} of the format, and only 1 to 3 exist", version);
  uint32_t length = 0;
  const std::string_view length_bytes = take(version == 1 ? 2 : 4);
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  return HeaderParser(take(length)).Parse();
}

ge::DataType ChooseType(std::string_view code, std::optional<ge::DataType> lacking) {
  if (code.starts_with('O')) throw Error("it holds pickled Python objects; save an array of numbers");
  // ml_dtypes calls float8_e5m2 a float of one byte.
  const std::string raw = code == "f1" ? "V1" : std::string(code);
  if (lacking && CodeOf(*lacking).starts_with('V') &&
      (raw == CodeOf(*lacking) || raw == fmt::format("u{}", ItemBytes(*lacking))))
    return *lacking;
  for (const auto& [known, type] : kNumPyTypes) {
    if (code == known) return type;
  }
  std::vector<std::string_view> fitting;
  for (const detail::ElementType& type : detail::kElementTypes) {
    if (CodeOf(static_cast<ge::DataType>(type.code)) == raw) fitting.push_back(type.name);
  }
  if (fitting.empty())
    throw Error("it holds the type '{}', and kernels take only numbers of up to 64 bits", code.substr(0, 16));
  throw Error("it holds raw items; write their type before the file, as in {}:FILE{}", fitting[0],
              fitting.size() > 1 ? fmt::format(" (of this size are {})", fmt::join(fitting, ", ")) : "");
}

/// Where the items of a column-major array are, in row-major order.
class ColumnMajorWalk {
 public:
  explicit ColumnMajorWalk(const std::vector<int64_t>& shape)
      : shape_(shape), index_(shape.size()), strides_(shape.size(), 1) {
    for (size_t axis = 1; axis < shape.size(); ++axis) strides_[axis] = strides_[axis - 1] * shape[axis - 1];
  }

  size_t Next() {
    const size_t current = place_;
    for (size_t axis = shape_.size(); axis-- > 0;) {
      place_ += strides_[axis];
      if (++index_[axis] < shape_[axis]) break;
      place_ -= strides_[axis] * std::exchange(index_[axis], 0);
    }
    return current;
  }

 private:
  const std::vector<int64_t>& shape_;
  std::vector<int64_t> index_;
  std::vector<size_t> strides_;
  size_t place_ = 0;
};

}  // namespace

Array ParseNpy(std::string_view contents, std::optional<ge::DataType> lacking) {
  const Header header = TakeHeader(contents);
  std::string_view code = *header.type;
  const bool is_big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const ge::DataType type = ChooseType(code, lacking);

  const size_t item_bytes = ItemBytes(type);
  size_t needed = std::ranges::count(*header.shape, 0) == 0 ? item_bytes : 0;
  for (const size_t extent : *header.shape) {
    if (__builtin_mul_overflow(needed, extent, &needed)) needed = SIZE_MAX;
  }
  if (needed != contents.size())
    throw Error("its header gives the shape [{}], which needs {} bytes, and {} follow{}",
                fmt::join(*header.shape, ", "), needed == SIZE_MAX ? "too many" : std::to_string(needed),
                contents.size(), needed > contents.size() ? "; it is cut short" : "");

  Array array = Array::Make(type, *header.shape);
  const Elements elements(type);
  const size_t number_bytes = item_bytes / elements.numbers_per_element();
  if (!is_big_endian && !*header.is_column_major && elements.bits_per_number() >= 8) {
    std::ranges::copy(contents, array.bytes.begin());
    return array;
  }
  ColumnMajorWalk walk(array.shape);
  for (size_t item = 0, number = 0, items = array.count(); item < items; ++item) {
    const char* source = contents.data() + (*header.is_column_major ? walk.Next() : item) * item_bytes;
    for (int part = 0; part < elements.numbers_per_element(); ++part, source += number_bytes) {
      uint64_t bits = 0;
      std::memcpy(&bits, source, number_bytes);
      elements.SetBits(array.bytes.data(), number++,
                       is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * number_bytes) : bits);
    }
  }
  return array;
}

std::string FormatNpy(const Array& array) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kPrefixBytes = kMagic.size() + 4;
  std::string header = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}", CodeOf(array.type),
                                   fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  header.append(kAlignment - 1 - (kPrefixBytes + header.size()) % kAlignment, ' ').push_back('\n');
  std::string contents(kMagic);
  contents += {1, 0, static_cast<char>(header.size() & 0xFF), static_cast<char>(header.size() >> 8)};
  contents += header;
  const Elements elements(array.type);
  if (elements.bits_per_number() >= 8) return contents.append(array.bytes.begin(), array.bytes.end());
  for (size_t i = 0, count = array.count(); i < count; ++i)
    contents += static_cast<char>(elements.BitsAt(array.bytes.data(), i));
  return contents;
}

}  // namespace belay::frontends
