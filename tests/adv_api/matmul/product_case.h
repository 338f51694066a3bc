// Matrices of small integers, which every element type holds exactly, and their product in double precision.
#pragma once

#include <random>

#include "belay/adv_api/matmul/register.h"
#include "belay/isa/matrix_multiply.h"
#include "belay/tiling/matmul/matmul_tiling.h"
#include "tests/support/device.h"

namespace belay::test {

struct Matrix {
  Matrix(int64_t row_count, int64_t column_count) : rows(row_count), columns(column_count), values(rows * columns) {}

  static Matrix Random(int64_t rows, int64_t columns, std::mt19937& random) {
    Matrix matrix(rows, columns);
    for (double& value : matrix.values) value = static_cast<double>(random() % 15) - 7;
    return matrix;
  }

  double& at(int64_t row, int64_t column) { return values[row * columns + column]; }
  double at(int64_t row, int64_t column) const { return values[row * columns + column]; }

  Matrix Transposed() const {
    Matrix transposed(columns, rows);
    for (int64_t i = 0; i < rows * columns; ++i) transposed.at(i % columns, i / columns) = values[i];
    return transposed;
  }

  /// Strips of `width` columns, one after another, padded with zeros to multiples of 16 rows.
  Matrix Strips(int64_t width) const {
    const int64_t height = (rows + 15) / 16 * 16;
    Matrix strips((columns + width - 1) / width * height, width);
    for (int64_t i = 0; i < rows * columns; ++i)
      strips.at(i % columns / width * height + i / columns, i % columns % width) = values[i];
    return strips;
  }

  template <typename T>
  std::vector<T> As() const {
    std::vector<T> converted(values.size());
    std::ranges::transform(values, converted.begin(),
                           [](double value) { return static_cast<T>(static_cast<float>(value)); });
    return converted;
  }

  /// The bytes of its elements as `type`.
  std::vector<uint8_t> Packed(detail::DataType type) const {
    const auto bytes_of = [](const auto& elements) {
      const auto* first = reinterpret_cast<const uint8_t*>(elements.data());
      return std::vector<uint8_t>(first, first + elements.size() * sizeof(elements[0]));
    };
    if (type == detail::DataType::kHalf) return bytes_of(As<half>());
    if (type == detail::DataType::kBFloat16) return bytes_of(As<bfloat16_t>());
    if (type == detail::DataType::kFloat) return bytes_of(As<float>());
    if (type == detail::DataType::kInt32) return bytes_of(As<int32_t>());
    if (type == detail::DataType::kInt8) return bytes_of(As<int8_t>());
    std::vector<uint8_t> nibbles((values.size() + 1) / 2);
    for (size_t i = 0; i < values.size(); ++i) nibbles[i / 2] |= (static_cast<int>(values[i]) & 15) << (i % 2 * 4);
    return nibbles;
  }

  /// `bias` is a row, or null.
  friend Matrix Multiply(const Matrix& a, const Matrix& b, const Matrix* bias = nullptr) {
    Matrix c(a.rows, b.columns);
    for (int64_t row = 0; row < c.rows; ++row) {
      if (bias != nullptr) std::ranges::copy(bias->values, &c.at(row, 0));
      for (int64_t k = 0; k < a.columns; ++k) {
        for (int64_t column = 0; column < c.columns; ++column) c.at(row, column) += a.at(row, k) * b.at(k, column);
      }
    }
    return c;
  }

  int64_t rows, columns;
  std::vector<double> values;
};

inline constexpr Cores kCubeCore = {.cube = 1, .vector = 0, .auto_sync = false};
inline constexpr Cores kMixedCores = {.cube = 1, .vector = 2, .auto_sync = false};

}  // namespace belay::test
