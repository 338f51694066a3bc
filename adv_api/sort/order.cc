#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "belay/adv_api/dav3510/sort.h"
#include "belay/adv_api/detail/direct_step.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

size_t BytesOfElement(const Span& span) { return BitsOf(span.tensor.type) / 8; }

std::byte* ElementOf(const Span& span, uint64_t index) {
  return span.tensor.at.host + (span.first + index) * BytesOfElement(span);
}

std::vector<uint64_t> WordsOf(const Span& span) {
  std::vector<uint64_t> words(span.count);
  for (uint64_t i = 0; i < span.count; ++i) {
    words[i] = span.tensor.is_present ? 0 : i;
    if (span.tensor.is_present) std::memcpy(&words[i], ElementOf(span, i), BytesOfElement(span));
  }
  return words;
}

/// An unsigned number that is in the same order as the value with these bits.
uint64_t RankOf(uint64_t bits, DataType type) {
  const uint64_t sign = uint64_t{1} << (BitsOf(type) - 1);
  if (kFloatTypes.Contains(type)) return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
  const TypeSet is_signed = {DataType::kInt8, DataType::kInt16, DataType::kInt32, DataType::kInt64};
  return is_signed.Contains(type) ? bits ^ sign : bits;
}

void Order(const Span& values, const Span& indices, const Span& src, const Span& src_indices, bool descends) {
  RunDirectly({{values, indices}, {src, src_indices}}, [&] {
    const std::vector<uint64_t> words = WordsOf(src), labels = WordsOf(src_indices);
    std::vector<uint32_t> order(src.count);
    std::iota(order.begin(), order.end(), 0);
    const uint64_t flip = descends ? UINT64_MAX : 0;
    std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(RankOf(words[i], src.tensor.type) ^ flip, i); });
    for (uint64_t i = 0; i < values.count; ++i) {
      std::memcpy(ElementOf(values, i), &words[order[i]], BytesOfElement(values));
      if (indices.tensor.is_present) std::memcpy(ElementOf(indices, i), &labels[order[i]], BytesOfElement(indices));
    }
  });
}

}  // namespace

void Run(const OrderCall& call) noexcept {
  Order({"dstTensor", call.values, call.k}, {"dstIndexTensor", call.indices, call.k},
        {"srcTensor", call.src, call.count}, {"srcIndexTensor", call.src_indices, call.count}, call.descends);
}

void Run(const RadixTopKCall& radix) noexcept {
  const TopKCall& call = radix.call;
  CheckRange("outter", call.shape.outter, 1, INT32_MAX);
  CheckRange("n", call.shape.n, 1, call.shape.inner);
  CheckRange("k", call.k, 1, call.shape.n);
  const uint64_t rows = call.shape.outter, inner = call.shape.inner, n = call.shape.n, k = call.k;
  for (uint64_t row = 0; row < rows; ++row) {
    const auto result_of = [&](const char* name, const AnyTensor& tensor) {
      const uint64_t pitch = call.is_small ? k : RoundUpTo<uint64_t>(k, 8 * kBlockBytes / BitsOf(tensor.type));
      return Span{name, tensor, k, row * pitch};
    };
    Order(result_of("dstValueLocal", call.values), result_of("dstIndexLocal", call.indices),
          {"srcLocal", call.src, n, row * inner},
          {"srcIndexLocal", call.src_indices, n, call.is_small ? row * inner : 0}, call.takes_largest);
  }
}

}  // namespace belay::detail
