// Names and sizes of element types and layouts, and the string class of the host interfaces.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "belay/tiling/shape.h"

namespace belay::detail {
/// Such as "DT_FLOAT16".
BELAY_TILING_API const char* EnumeratorOf(ge::DataType type);
}  // namespace belay::detail

namespace ge {

// Host code that uses this namespace counts on these.
using std::string;
using std::vector;

inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM}, UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

/// Has one layout under both of libstdc++'s string ABIs, so it may cross into the library.
class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : AscendString(text, text != nullptr ? std::strlen(text) : 0) {}
  AscendString(const char* text, size_t length) : characters_(text, text + length) { characters_.push_back('\0'); }

  /// These give the characters, and their number.
  ///@{
  const char* GetString() const { return characters_.data(); }
  size_t GetLength() const { return characters_.size() - 1; }
  ///@}

  friend bool operator==(const AscendString& a, const AscendString& b) { return a.characters_ == b.characters_; }
  friend bool operator!=(const AscendString& a, const AscendString& b) { return a.characters_ != b.characters_; }
  friend bool operator<(const AscendString& a, const AscendString& b) { return a.characters_ < b.characters_; }

 private:
  std::vector<char> characters_ = {'\0'};
};

class TypeUtils {
 public:
  /// These give the name of an element type or of a format, such as "DT_FLOAT" or "ND".
  ///@{
  static std::string DataTypeToSerialString(DataType type) { return belay::detail::EnumeratorOf(type); }
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static AscendString DataTypeToAscendString(DataType type) { return belay::detail::EnumeratorOf(type); }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  ///@}

  /// Gives what GetSizeByDataType does. False for a type that has no size.
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) length = size;
    return size > 0;
  }
};

/// These store the sum or the product, and return true if it does not fit.
///@{
template <typename Left, typename Right, typename Result>
bool AddOverflow(Left lhs, Right rhs, Result& sum) {
  return __builtin_add_overflow(lhs, rhs, &sum);
}
template <typename Left, typename Right, typename Result>
bool MulOverflow(Left lhs, Right rhs, Result& product) {
  return __builtin_mul_overflow(lhs, rhs, &product);
}
///@}

}  // namespace ge

template <>
struct std::hash<ge::AscendString> {
  /// Hashes the characters.
  size_t operator()(const ge::AscendString& text) const { return std::hash<std::string>()(text.GetString()); }
};
