// Matrices on the host, and the cube's layouts of them, written from the documentation.
#pragma once

#include <vector>

#include "belay/basic_api/cube/load_data.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {

inline constexpr Cores kOneCubeCore = {.cube = 1, .vector = 0};

struct Matrix {
  Matrix(size_t row_count, size_t column_count) : rows(row_count), columns(column_count), values(rows * columns) {}
  Matrix(size_t row_count, size_t column_count, Random& random, int limit, int divisor = 1)
      : rows(row_count), columns(column_count), values(random.Values<double>(rows * columns, -limit, limit, divisor)) {}

  double& operator()(size_t row, size_t column) { return values[row * columns + column]; }
  double operator()(size_t row, size_t column) const { return values[row * columns + column]; }

  Matrix Transposed() const {
    Matrix result(columns, rows);
    for (size_t i = 0; i < values.size(); ++i) result(i % columns, i / columns) = values[i];
    return result;
  }

  Matrix operator*(const Matrix& other) const {
    Matrix result(rows, other.columns);
    for (size_t i = 0; i < result.values.size(); ++i) {
      for (size_t k = 0; k < columns; ++k)
        result.values[i] += (*this)(i / other.columns, k) * other(k, i % other.columns);
    }
    return result;
  }

  template <typename T>
  std::vector<T> As() const {
    return std::vector<T>(values.begin(), values.end());
  }

  size_t rows, columns;
  std::vector<double> values;
};

enum class FractalOrder { kAlongRows, kDownColumns };

/// Cuts a matrix into fractals of 16 rows by `width` columns, padded with `padding`. kAlongRows is the layout of L0A.
/// kDownColumns is that of L1 and L0C, and of L0B for the transposed matrix.
inline Matrix Fractals(const Matrix& matrix, size_t width, FractalOrder order, double padding = 0) {
  const size_t bands = (matrix.rows + 15) / 16;
  const size_t strips = (matrix.columns + width - 1) / width;
  Matrix result(bands * strips * 16, width);
  for (size_t row = 0; row < bands * 16; ++row) {
    for (size_t column = 0; column < strips * width; ++column) {
      const size_t fractal =
          order == FractalOrder::kAlongRows ? row / 16 * strips + column / width : column / width * bands + row / 16;
      result(fractal * 16 + row % 16, column % width) =
          row < matrix.rows && column < matrix.columns ? matrix(row, column) : padding;
    }
  }
  return result;
}

/// The bytes of a tensor of T.
template <typename T>
std::vector<uint8_t> Packed(const Matrix& matrix) {
  std::vector<uint8_t> bytes(detail::BytesOf<T>(matrix.values.size()));
  if constexpr (detail::kBitsOf<T> == 4) {
    for (size_t i = 0; i < matrix.values.size(); ++i)
      bytes[i / 2] |= (static_cast<int>(matrix.values[i]) & 15) << (i % 2 * 4);
  } else {
    std::memcpy(bytes.data(), matrix.As<T>().data(), bytes.size());
  }
  return bytes;
}

/// Inside a kernel: writes a matrix at byte `offset` of L1, L0A or L0B, ordered against every pipe.
template <typename T>
AscendC::LocalTensor<T> PlaceOnCube(AscendC::TPosition position, uint32_t offset, const Matrix& matrix) {
  const std::vector<uint8_t> bytes = Packed<T>(matrix);
  const AscendC::LocalTensor<T> tensor(position, offset, matrix.values.size());
  const detail::Address start = detail::AddressOf(tensor);
  const size_t unit = start.memory == detail::Memory::kL1 ? detail::kBlockBytes : detail::kFractalBytes;
  AscendC::PipeBarrier<PIPE_ALL>();
  detail::Issue(detail::MatrixFill{start, 1, static_cast<uint16_t>(detail::CeilDivide(bytes.size(), unit)), 0, 32, 0});
  AscendC::PipeBarrier<PIPE_ALL>();
  std::memcpy(start.host, bytes.data(), bytes.size());
  return tensor;
}

template <typename T>
std::vector<uint8_t> BytesOnChip(const AscendC::LocalTensor<T>& tensor, size_t bytes) {
  return ReadOnChip(tensor.template ReinterpretCast<uint8_t>(), bytes);
}

}  // namespace belay::test
