#include "runtime/device/ranks/context_layouts.h"

#include <cstring>
#include <string_view>

#include "runtime/device/ranks/group.h"

namespace belay::detail::ranks {
namespace {

// Every layout starts alike. The first 16 bytes name the server's message area, which Belay's server does without.
constexpr size_t kRank = 16, kRankCount = 20, kWindowBytes = 24;

/// On A2 and the 950 an array of in-windows follows, by rank, and then one of out-windows.
constexpr size_t kWindowArrays = 32;
constexpr size_t kFlatContextBytes = 9216;

// A3 has the rank's own windows, and then for each rank a pair of pointers whose second leads to that rank's.
constexpr size_t kOwnWindows = 32, kGroupName = 48, kGroupNameBytes = 128, kFlagWindowBytes = 176, kOwnFlagWindow = 184;
constexpr size_t kRemoteTableOffset = 192, kRemoteCount = 2980, kRemoteTable = 2984;
constexpr size_t kRemoteEntryBytes = 16, kDevicePointer = 8;
// The records that those lead to, which Belay keeps behind the table.
constexpr size_t kRecords = 16384, kRecordBytes = 64, kRecordWindows = 8;

template <typename T>
T Load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof(value));
  return value;
}

size_t OffsetInArrays(Fabric fabric, uint32_t rank, Window window) {
  return kWindowArrays + (Index(window) * MostRanksOf(fabric) + rank) * sizeof(uint64_t);
}

}  // namespace

Fabric FabricOf(const Part& part) {
  switch (part.arch) {
    case Arch::kDav2201:
      return std::string_view(part.name).starts_with("Ascend910_93") ? Fabric::kAtlasA3 : Fabric::kAtlasA2;
    case Arch::kDav3510:
      return Fabric::kAscend950;
  }
  __builtin_unreachable();
}

uint32_t MostRanksOf(Fabric fabric) {
  switch (fabric) {
    case Fabric::kAtlasA2:
      return 32;
    case Fabric::kAtlasA3:
      return kMostRanks;
    case Fabric::kAscend950:
      return 64;
  }
  __builtin_unreachable();
}

size_t ContextBytesOf(Fabric fabric) {
  static_assert(kRemoteTable + kMostRanks * kRemoteEntryBytes <= kRecords);
  return fabric == Fabric::kAtlasA3 ? kRecords + kMostRanks * kRecordBytes : kFlatContextBytes;
}

std::vector<std::byte> LayOutContext(Fabric fabric, const Group& group, const std::string& name,
                                     const std::byte* address) {
  std::vector<std::byte> bytes(ContextBytesOf(fabric));
  const auto store = [&](size_t offset, auto value) { std::memcpy(&bytes[offset], &value, sizeof(value)); };
  const auto window_of = [&](uint32_t rank, Window window) { return group.member(rank).views[Index(window)]->start; };
  store(kRank, group.rank());
  store(kRankCount, group.size());
  store(kWindowBytes, group.BytesOf(Window::kIn));
  if (fabric != Fabric::kAtlasA3) {
    for (uint32_t rank = 0; rank < group.size(); ++rank) {
      for (const Window window : {Window::kIn, Window::kOut})
        store(OffsetInArrays(fabric, rank, window), window_of(rank, window));
    }
    return bytes;
  }

  for (const Window window : {Window::kIn, Window::kOut})
    store(kOwnWindows + Index(window) * sizeof(uint64_t), window_of(group.rank(), window));
  name.copy(reinterpret_cast<char*>(&bytes[kGroupName]), kGroupNameBytes - 1);
  store(kFlagWindowBytes, group.BytesOf(Window::kFlags));
  store(kOwnFlagWindow, window_of(group.rank(), Window::kFlags));
  store(kRemoteTableOffset, static_cast<uint32_t>(kRemoteTable));
  store(kRemoteCount, group.size());
  for (uint32_t rank = 0; rank < group.size(); ++rank) {
    // A rank's own entry is empty on the device, so a kernel that follows it must fault here too.
    if (rank == group.rank()) continue;
    const size_t record = kRecords + rank * kRecordBytes;
    store(kRemoteTable + rank * kRemoteEntryBytes + kDevicePointer, address + record);
    store(record, std::array{rank, rank});
    for (const Window window : kWindows)
      store(record + kRecordWindows + Index(window) * sizeof(uint64_t), window_of(rank, window));
  }
  return bytes;
}

uint32_t RankInContext(const std::byte* context) { return Load<uint32_t>(context + kRank); }

uint32_t RankCountInContext(const std::byte* context) { return Load<uint32_t>(context + kRankCount); }

std::byte* WindowInContext(Fabric fabric, const std::byte* context, uint32_t rank, Window window) {
  if (rank >= std::min(RankCountInContext(context), MostRanksOf(fabric))) return nullptr;
  if (fabric != Fabric::kAtlasA3) return Load<std::byte*>(context + OffsetInArrays(fabric, rank, window));
  const size_t place = Index(window) * sizeof(uint64_t);
  if (rank == RankInContext(context)) return Load<std::byte*>(context + kOwnWindows + place);
  const std::byte* entry = context + Load<uint32_t>(context + kRemoteTableOffset) + rank * kRemoteEntryBytes;
  return Load<std::byte*>(Load<const std::byte*>(entry + kDevicePointer) + kRecordWindows + place);
}

}  // namespace belay::detail::ranks
