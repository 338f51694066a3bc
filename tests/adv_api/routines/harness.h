// Runs a routine on numbers, and compares what it gives with a reference in double precision.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>

#include "belay/tiling/shape.h"
#include "tests/support/device.h"
#include "tests/support/numbers.h"

namespace belay::test {

using Numbers = std::vector<double>;

/// Seeded values that T holds exactly.
template <typename T>
Numbers Draw(size_t count, double low, double high, uint32_t seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> values(low, high);
  Numbers drawn(count);
  std::ranges::generate(drawn, [&] { return static_cast<double>(RoundedAs(detail::kDataTypeOf<T>, values(random))); });
  return drawn;
}

/// Inside a kernel: hands out UB from its start.
class Ub {
 public:
  template <typename T>
  AscendC::LocalTensor<T> Place(const Numbers& values) {
    const auto tensor = Take<T>(values.size());
    PlaceInUb(tensor.address_.bufferAddr, Encode(detail::kDataTypeOf<T>, {values.begin(), values.end()}));
    AscendC::PipeBarrier<PIPE_ALL>();
    return tensor;
  }

  template <typename T>
  AscendC::LocalTensor<T> Take(uint32_t count) {
    const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, next_, count);
    next_ += (tensor.GetLength() + 31) / 32 * 32;
    return tensor;
  }

  AscendC::LocalTensor<uint8_t> Scratch(uint32_t bytes) { return Take<uint8_t>(bytes); }

 private:
  uint32_t next_ = 0;
};

/// Runs with the compiler's auto-sync off, since a routine must order its own instructions.
inline void RunWithUb(const std::function<void(Ub&)>& body) {
  RunKernel({.auto_sync = false}, [&] {
    Ub ub;
    body(ub);
  });
}

template <typename T>
Numbers Read(const AscendC::LocalTensor<T>& tensor) {
  const Bytes bytes = ReadOnChip(tensor.template ReinterpretCast<uint8_t>());
  Numbers values(tensor.GetSize());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<double>(GetElement(bytes, detail::kDataTypeOf<T>, i));
  return values;
}

/// The first `columns` of every row of `pitch`, end to end.
inline Numbers Unpadded(const Numbers& values, size_t columns, size_t pitch) {
  Numbers kept;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % pitch < columns) kept.push_back(values[i]);
  }
  return kept;
}

/// Each value repeated `times`.
inline Numbers Repeated(const Numbers& values, size_t times) {
  Numbers result;
  for (const double value : values) result.insert(result.end(), times, value);
  return result;
}

template <typename T>
inline constexpr double kEpsilon = std::is_same_v<T, float>  ? 0x1p-23
                                   : std::is_same_v<T, half> ? 0x1p-10
                                                             : 0x1p-7;

/// Expects errors of at most `limit` times T's epsilon, relative to the expected value or to `floor` if that is larger.
/// The worst is recorded as a property of the test, which `--gtest_output=xml` shows.
template <typename T>
void ExpectClose(const std::string& what, const Numbers& actual, const Numbers& expected, double limit,
                 double floor = 1) {
  ASSERT_EQ(actual.size(), expected.size()) << what;
  static std::map<std::string, double> worst_errors;
  const std::string key = what + "." + NameOf(detail::kDataTypeOf<T>);
  double& worst = worst_errors[key];
  for (size_t i = 0; i < actual.size(); ++i) {
    const Exact nearest = RoundedAs(detail::kDataTypeOf<T>, expected[i]);
    if (!std::isfinite(nearest)) {
      ASSERT_PRED2(AreIdentical, actual[i], nearest) << key << ", element " << i;
      continue;
    }
    const double error = std::fabs(actual[i] - expected[i]) / std::max(std::fabs(expected[i]), floor) / kEpsilon<T>;
    ASSERT_LE(error, limit) << key << ", element " << i << ": " << actual[i] << " for " << expected[i];
    worst = std::max(worst, error);
  }
  testing::Test::RecordProperty(key, std::to_string(worst));
}

/// What a host function reports.
struct ScratchRange {
  std::array<uint32_t, 2> both() const { return {min, max}; }

  uint32_t max = 0, min = 0;
};

template <typename... Extents>
AscendC::TensorShape ShapeOf(Extents... extents) {
  return AscendC::TensorShape(std::vector<int64_t>{static_cast<int64_t>(extents)...});
}

template <typename T>
constexpr uint32_t PitchOf(uint32_t columns) {
  return detail::RoundUpTo<uint32_t>(columns, 32 / sizeof(T));
}

struct Extents {
  uint32_t rows, columns;
};

/// Rows within a block, within a repeat, ragged, and long; few and many of them.
inline constexpr Extents kShapes[] = {{1, 3}, {19, 16}, {5, 64}, {9, 75}, {40, 128}, {3, 333}, {2, 2000}};

}  // namespace belay::test
