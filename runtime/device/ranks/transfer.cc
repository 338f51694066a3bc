#include "runtime/device/ranks/transfer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "belay/chip/architecture.h"
#include "belay/numeric/data_type.h"
#include "runtime/base/assert.h"

namespace belay::detail::ranks {
namespace {

using Reducer = void (*)(Reduction, std::span<std::byte>, std::span<const std::byte>);

template <typename T>
T Combine(Reduction reduction, T first, T second) {
  // The narrow floats compute in float, where one sum or product of two of them rounds as it would in their own type.
  using Number = std::conditional_t<std::is_integral_v<T>, uint64_t, std::conditional_t<sizeof(T) == 8, double, float>>;
  const auto a = static_cast<Number>(first), b = static_cast<Number>(second);
  switch (reduction) {
    case Reduction::kSum:
      return static_cast<T>(a + b);
    case Reduction::kProduct:
      return static_cast<T>(a * b);
    // A NaN on either side wins, as it does in the vector unit.
    case Reduction::kMaximum:
      return second > first || b != b ? second : first;
    case Reduction::kMinimum:
      return second < first || b != b ? second : first;
    case Reduction::kNone:
      break;
  }
  __builtin_unreachable();
}

template <typename T>
void ReduceAs(Reduction reduction, std::span<std::byte> result, std::span<const std::byte> operand) {
  for (size_t at = 0; at < result.size(); at += sizeof(T)) {
    T first, second;
    std::memcpy(&first, &result[at], sizeof(T));
    std::memcpy(&second, &operand[at], sizeof(T));
    first = Combine(reduction, first, second);
    std::memcpy(&result[at], &first, sizeof(T));
  }
}

struct Element {
  const char* name = nullptr;
  uint32_t bytes = 0;
  Reducer reduce = nullptr;
};

/// By code.
constexpr Element kElements[] = {{"int8", 1, ReduceAs<int8_t>},
                                 {"int16", 2, ReduceAs<int16_t>},
                                 {"int32", 4, ReduceAs<int32_t>},
                                 {"fp16", 2, ReduceAs<Half>},
                                 {"fp32", 4, ReduceAs<float>},
                                 {"int64", 8, ReduceAs<int64_t>},
                                 {"uint64", 8, ReduceAs<uint64_t>},
                                 {"uint8", 1},
                                 {"uint16", 2},
                                 {"uint32", 4},
                                 {"fp64", 8, ReduceAs<double>},
                                 {"bfp16", 2, ReduceAs<BFloat16>},
                                 {},
                                 {},
                                 {"hif8", 1},
                                 {"fp8e4m3", 1},
                                 {"fp8e5m2", 1},
                                 {"fp8e8m0", 1}};

std::span<std::byte> BlockOf(const Blocks& blocks, uint32_t rank, ElementCode type) {
  constexpr uint64_t kMostElements = uint64_t{1} << 52;
  if (blocks.counts[rank] == 0) return {};
  const uintptr_t start =
      reinterpret_cast<uintptr_t>(blocks.start) + std::min(blocks.offsets[rank], kMostElements) * BytesOf(type);
  return {reinterpret_cast<std::byte*>(start), std::min(blocks.counts[rank], kMostElements) * BytesOf(type)};
}

}  // namespace

std::optional<ElementCode> ElementCodeOf(int64_t code) {
  if (code < 0 || code >= std::ssize(kElements) || kElements[code].name == nullptr) return std::nullopt;
  return static_cast<ElementCode>(code);
}

uint32_t BytesOf(ElementCode type) { return kElements[Index(type)].bytes; }

const char* NameOf(ElementCode type) { return kElements[Index(type)].name; }

const char* NameOf(Collective collective) {
  constexpr const char* kNames[] = {"Barrier",        "AllReduce", "Reduce",     "ReduceScatter",
                                    "ReduceScatterV", "AllGather", "AllGatherV", "Broadcast",
                                    "Scatter",        "AlltoAll",  "AlltoAllV",  "Send or Recv"};
  static_assert(std::size(kNames) == Index(Collective::kSendAndReceive) + 1);
  return kNames[Index(collective)];
}

std::string Operation::Describe() const {
  constexpr const char* kReductions[] = {" (sum)", " (product)", " (maximum)", " (minimum)", ""};
  if (collective == Collective::kBarrier) return NameOf(collective);
  const bool has_root = IsAmong(collective, Collective::kReduce, Collective::kBroadcast, Collective::kScatter);
  return fmt::format("{}{} of {}{}{}", NameOf(collective), kReductions[Index(reduction)],
                     count != 0 ? fmt::format("{} elements of ", count) : "", NameOf(type),
                     has_root ? fmt::format(" with root {}", root) : "");
}

Blocks Blocks::Even(const void* start, uint64_t count, uint64_t stride, uint32_t ranks) {
  Blocks blocks = {static_cast<std::byte*>(const_cast<void*>(start)), std::vector<uint64_t>(ranks, count)};
  for (uint64_t rank = 0; rank < ranks; ++rank) blocks.offsets.push_back(rank * std::min(stride, uint64_t{1} << 52));
  return blocks;
}

Blocks Blocks::Listed(const void* start, const void* counts, const void* offsets, uint32_t ranks) {
  Blocks blocks = Whole(start, 0, ranks);
  std::memcpy(blocks.counts.data(), counts, ranks * sizeof(uint64_t));
  std::memcpy(blocks.offsets.data(), offsets, ranks * sizeof(uint64_t));
  return blocks;
}

Blocks Blocks::OnlyOf(uint32_t rank) const {
  Blocks blocks = *this;
  std::ranges::fill(blocks.counts, 0);
  blocks.counts[rank] = counts[rank];
  return blocks;
}

Transfer MakeTransfer(const Operation& operation, const Blocks& send, const Blocks& receive) {
  Transfer transfer = {operation};
  for (uint32_t rank = 0; rank < send.counts.size(); ++rank)
    transfer.routes.push_back({rank, BlockOf(send, rank, operation.type), BlockOf(receive, rank, operation.type)});
  return transfer;
}

bool CanReduce(ElementCode type) { return kElements[Index(type)].reduce != nullptr; }

void Reduce(Reduction reduction, ElementCode type, std::span<std::byte> result, std::span<const std::byte> operand) {
  BELAY_ASSERT(CanReduce(type) && result.size() == operand.size());
  kElements[Index(type)].reduce(reduction, result, operand);
}

}  // namespace belay::detail::ranks
