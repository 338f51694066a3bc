// One rank's part in a collective, as data: which bytes go to each rank, and where those of each rank land.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace belay::detail::ranks {

enum class Collective : uint8_t {
  kBarrier,
  kAllReduce,
  kReduce,
  kReduceScatter,
  kReduceScatterV,
  kAllGather,
  kAllGatherV,
  kBroadcast,
  kScatter,
  kAllToAll,
  kAllToAllV,
  kSendAndReceive,
};

/// These two have the values of HcclDataType and HcclReduceOp.
enum class ElementCode : uint8_t {};
enum class Reduction : uint8_t { kSum, kProduct, kMaximum, kMinimum, kNone };

/// Nothing for a code that stands for no type.
std::optional<ElementCode> ElementCodeOf(int64_t code);
uint32_t BytesOf(ElementCode type);
const char* NameOf(ElementCode type);
const char* NameOf(Collective collective);

/// What every rank that takes part must agree on.
struct Operation {
  bool operator==(const Operation&) const = default;
  /// Such as "AllReduce (sum) of 8 elements of fp32".
  std::string Describe() const;

  Collective collective;
  ElementCode type = {};
  Reduction reduction = Reduction::kNone;
  uint32_t root = 0;
  /// In elements. It is 0 where each pair of ranks has a count of its own.
  uint64_t count = 0;
};

struct Route {
  uint32_t rank;
  std::span<const std::byte> send;
  /// In a reduction this is the same for every rank, and takes the result.
  std::span<std::byte> receive;
};

struct Transfer {
  Operation operation;
  /// In the order of the ranks.
  std::vector<Route> routes;
};

/// A buffer that holds a block for each rank. Counts and offsets are in elements.
struct Blocks {
  /// Every rank's block is the same one.
  static Blocks Whole(const void* start, uint64_t count, uint32_t ranks) { return Even(start, count, 0, ranks); }
  static Blocks Even(const void* start, uint64_t count, uint64_t stride, uint32_t ranks);
  static Blocks Listed(const void* start, const void* counts, const void* offsets, uint32_t ranks);
  static Blocks None(uint32_t ranks) { return Whole(nullptr, 0, ranks); }

  /// The same, without the blocks of the other ranks.
  Blocks OnlyOf(uint32_t rank) const;

  std::byte* start;
  std::vector<uint64_t> counts, offsets;
};

/// Sizes that no memory could hold saturate, so that they fail the caller's check of bounds.
Transfer MakeTransfer(const Operation& operation, const Blocks& send, const Blocks& receive);

/// Whether Reduce has this type.
bool CanReduce(ElementCode type);
/// result = result op operand, for each element, rounded to the type. Integers wrap around.
void Reduce(Reduction reduction, ElementCode type, std::span<std::byte> result, std::span<const std::byte> operand);

}  // namespace belay::detail::ranks
