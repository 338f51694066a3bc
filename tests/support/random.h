// Seeded inputs for tests that compare an instruction with a plain model.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace belay::test {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  template <typename T = uint16_t>
  T Between(int64_t low, int64_t high) {
    return static_cast<T>(low + static_cast<int64_t>(engine_() % static_cast<uint64_t>(high - low + 1)));
  }

  bool Flip() { return Between(0, 1) == 1; }
  uint64_t Bits() { return engine_(); }

  /// Whole numbers from `low` to `high`, each divided by `divisor`.
  template <typename T>
  std::vector<T> Values(size_t count, int64_t low, int64_t high, int divisor = 1) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(Between<double>(low, high) / divisor);
    return values;
  }

  /// The text with a few stretches deleted, repeated elsewhere or overwritten.
  std::string Damaged(std::string text) {
    for (int edits = Between(1, 4); edits > 0 && !text.empty(); --edits) {
      const auto anywhere = [&] { return Between<size_t>(0, text.size() - 1); };
      const std::string piece =
          Flip() ? text.substr(anywhere(), Between(0, 24)) : std::string(Between(0, 1), Between<char>(-128, 127));
      text.replace(anywhere(), Flip() ? Between(0, 24) : 0, piece);
    }
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

/// 1, 2, 3, ...
template <typename T>
std::vector<T> Counting(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i + 1);
  return values;
}

}  // namespace belay::test
