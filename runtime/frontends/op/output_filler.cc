#include "runtime/frontends/op/output_filler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "runtime/operators/elements.h"

namespace belay::frontends {

using operators::Elements;

namespace {

/// Fewer bytes of a right result would equal the noise too often.
constexpr size_t kFewestTellingBytes = 4;

void FillWithNoise(std::vector<uint8_t>& bytes) {
  std::mt19937_64 random(bytes.size());
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof(uint64_t)) {
    const uint64_t noise = random();
    std::memcpy(&bytes[offset], &noise, std::min(sizeof(noise), bytes.size() - offset));
  }
}

}  // namespace

OutputFiller::OutputFiller(ge::DataType type, const std::vector<int64_t>& shape, const Array* expected)
    : filler_(Array::Make(type, shape)) {
  FillWithNoise(filler_.bytes);
  if (expected == nullptr) return;
  const Elements ours(type);
  const Elements theirs(expected->type);
  numbers_expected_ =
      std::min(filler_.count() * ours.numbers_per_element(), expected->count() * theirs.numbers_per_element());
  // Flipping the two highest bits moves an integer by a quarter of its range or more. It changes a float's sign and the
  // top of its exponent, so that zero becomes -2 and a NaN becomes a number.
  const int bits = ours.bits_per_number();
  const uint64_t highest_bits = bits == 1 ? 1 : uint64_t{3} << (bits - 2);
  void* const data = filler_.bytes.data();
  for (size_t i = 0; i < numbers_expected_; ++i) {
    long double value = theirs.At(expected->bytes.data(), i);
    if (ours.is_integer()) value = std::isnan(value) ? 0 : std::clamp(value, ours.lowest(), ours.highest());
    ours.Set(data, i, value);
    ours.SetBits(data, i, ours.BitsAt(data, i) ^ highest_bits);
  }
}

std::optional<std::string> OutputFiller::FindUnwritten(const Array& result) const {
  if (numbers_expected_ == 0) {
    const bool is_untouched = result.bytes.size() >= kFewestTellingBytes &&
                              std::ranges::mismatch(result.bytes, filler_.bytes).in1 == result.bytes.end();
    return is_untouched ? std::optional<std::string>("was never written") : std::nullopt;
  }
  const Elements elements(result.type);
  const size_t numbers = std::min(numbers_expected_, result.count() * elements.numbers_per_element());
  size_t unwritten = 0;
  size_t first = 0;
  for (size_t i = 0; i < numbers; ++i) {
    if (elements.BitsAt(result.bytes.data(), i) != elements.BitsAt(filler_.bytes.data(), i)) continue;
    if (unwritten == 0) first = i;
    ++unwritten;
  }
  if (unwritten == 0) return std::nullopt;
  if (unwritten == numbers) return "was never written";
  return fmt::format("was never written in {} of {} values, first at [{}]", unwritten, numbers,
                     fmt::join(result.IndexOf(first / elements.numbers_per_element()), ", "));
}

}  // namespace belay::frontends
