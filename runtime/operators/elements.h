// The elements of a tensor as numbers, whatever their type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/tiling/types.h"

namespace belay::operators {

/// Reads and writes packed elements. A complex element is two numbers.
class Elements {
 public:
  /// Throws Error for a type that no kernel has.
  explicit Elements(ge::DataType type);

  int numbers_per_element() const { return is_complex_ ? 2 : 1; }
  int bits_per_number() const { return bits_; }
  bool is_integer() const { return !is_float_; }
  /// Of an integer type.
  long double lowest() const;
  long double highest() const;

  uint64_t BitsAt(const void* data, size_t index) const;
  void SetBits(void* data, size_t index, uint64_t bits) const;

  /// A long double holds every 64-bit integer.
  long double At(const void* data, size_t index) const;
  /// A float rounds to nearest. An integer type rounds down, and must be able to hold the result.
  void Set(void* data, size_t index, long double value) const;

 private:
  ge::DataType type_;
  int bits_;
  bool is_complex_, is_float_, is_signed_;
};

}  // namespace belay::operators
