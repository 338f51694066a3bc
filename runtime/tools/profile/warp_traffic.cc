#include "runtime/tools/profile/warp_traffic.h"

#include <algorithm>

namespace belay::detail::profile {
namespace {

using Kind = WarpAccesses::Kind;

/// The vendor's example of transposes gives these: 8 groups of banks, of 4 sub-banks each.
constexpr uint64_t kSubBanks = 32, kSubBankBytes = 8;
/// Of the sectors that one instruction's atomics reach, only the busiest can hold the launch back.
constexpr size_t kMostAtomicSectors = 256;

Kind KindOf(const ThreadAccess& access) {
  if (access.at.memory != Memory::kGlobal) return access.mode == AccessMode::kAtomic ? Kind::kAtomicInUb : Kind::kInUb;
  if (access.mode == AccessMode::kAtomic) return Kind::kAtomic;
  return access.mode == AccessMode::kRead ? Kind::kLoad : Kind::kStore;
}

/// Calls `visit` with each piece of `piece_bytes` that the ordered addresses lie in, and with those addresses.
template <typename Visit>
void ForEachPiece(std::span<const uint64_t> addresses, uint64_t piece_bytes, Visit visit) {
  for (size_t first = 0, end = 0; first < addresses.size(); first = end) {
    const uint64_t piece = addresses[first] / piece_bytes;
    while (end < addresses.size() && addresses[end] / piece_bytes == piece) ++end;
    visit(piece, addresses.subspan(first, end - first));
  }
}

uint32_t MostAtOneAddress(std::span<const uint64_t> addresses) {
  size_t most = 0;
  ForEachPiece(addresses, 1, [&](uint64_t /*address*/, auto same) { most = std::max(most, same.size()); });
  return static_cast<uint32_t>(most);
}

/// As few transfers as cover the sectors.
std::vector<Transfer> TransfersOf(std::vector<uint64_t> sectors, bool writes) {
  std::ranges::sort(sectors);
  sectors.erase(std::ranges::unique(sectors).begin(), sectors.end());
  std::vector<Transfer> transfers;
  for (size_t first = 0, end = 1; first < sectors.size(); first = end++) {
    constexpr size_t kLongestRun = UINT32_MAX / kSectorBytes;
    while (end < sectors.size() && sectors[end] == sectors[end - 1] + 1 && end - first < kLongestRun) ++end;
    const uint64_t address = sectors[first] * kSectorBytes;
    const auto bytes = static_cast<uint32_t>((end - first) * kSectorBytes);
    Transfer* const last = transfers.empty() || transfers.back().run_bytes != bytes ? nullptr : &transfers.back();
    if (last != nullptr && last->runs == 1) last->pitch = address - last->address;
    if (last != nullptr && last->address + last->runs * last->pitch == address) {
      ++last->runs;
    } else {
      transfers.push_back({.address = address,
                           .run_bytes = bytes,
                           .runs = 1,
                           .writes = writes,
                           .continues = true,
                           .path = Transfer::Path::kOfThreads});
    }
  }
  return transfers;
}

}  // namespace

bool WarpTraffic::Add(const ThreadAccess& access, const void* instruction) {
  if (access.thread / warpSize != warp_) {
    EndTurn();
    warp_ = access.thread / warpSize;
  }
  // A thread mostly goes on to the instruction that was first seen after its last.
  for (size_t tried = 0; tried < instructions_.size(); ++tried) {
    if (++last_ >= instructions_.size()) last_ = 0;
    Instruction& known = instructions_[last_];
    if (known.code != instruction || known.memory != access.at.memory) continue;
    known.lanes[access.thread % warpSize].push_back(reinterpret_cast<uintptr_t>(access.at.host));
    return true;
  }
  return false;
}

void WarpTraffic::AddFirst(const ThreadAccess& access, const void* instruction, bool may_merge, SiteId site) {
  instructions_.push_back({.code = instruction,
                           .memory = access.at.memory,
                           .site = site,
                           .bytes = access.bytes,
                           .may_merge = may_merge,
                           .totals = {.kind = KindOf(access)}});
  Add(access, instruction);
}

void WarpTraffic::EndTurn() {
  if (warp_ >= waits_.size()) waits_.resize(warp_ + 1);
  // Different loads are taken to be independent, so that a warp waits for them together.
  uint32_t most_waits = 0;
  for (Instruction& instruction : instructions_) {
    uint32_t waits = 0;
    for (size_t request = 0;; ++request) {
      std::array<uint64_t, warpSize> addresses;
      size_t count = 0;
      for (const std::vector<uint64_t>& lane : instruction.lanes) {
        if (request < lane.size()) addresses[count++] = lane[request];
      }
      if (count == 0) break;
      const std::span active(addresses.data(), count);
      if (!std::ranges::is_sorted(active)) std::ranges::sort(active);
      if (AddRequest(instruction, active)) ++waits;
    }
    most_waits = std::max(most_waits, waits);
    for (std::vector<uint64_t>& lane : instruction.lanes) lane.clear();
  }
  waits_[warp_] += most_waits;
}

bool WarpTraffic::AddRequest(Instruction& instruction, std::span<const uint64_t> addresses) {
  WarpAccesses& totals = instruction.totals;
  ++totals.requests;
  if (totals.kind == Kind::kLoad || totals.kind == Kind::kStore) return AddGlobalRequest(instruction, addresses);
  ++totals.least_pieces;
  if (totals.kind == Kind::kInUb) {
    std::array<uint32_t, kSubBanks> words = {};
    ForEachPiece(addresses, kSubBankBytes, [&](uint64_t word, auto /*lanes*/) { ++words[word % kSubBanks]; });
    totals.pieces += std::ranges::max(words);
    return false;
  }
  totals.pieces += MostAtOneAddress(addresses);
  if (totals.kind == Kind::kAtomicInUb) return false;
  ForEachPiece(addresses, kSectorBytes, [&](uint64_t sector, std::span<const uint64_t> lanes) {
    instruction.atomics_by_sector[sector] += instruction.may_merge ? MostAtOneAddress(lanes) : lanes.size();
  });
  return !instruction.may_merge;
}

bool WarpTraffic::AddGlobalRequest(Instruction& instruction, std::span<const uint64_t> addresses) {
  WarpAccesses& totals = instruction.totals;
  const uint32_t pieces_before = totals.pieces;
  const uint32_t misses_before = totals.misses;
  ForEachPiece(addresses, kSectorBytes, [&](uint64_t sector, auto /*lanes*/) {
    ++totals.pieces;
    // The upper bits spread strided sectors over the cache, as its ways would.
    uint64_t& cached = cache_[(sector + sector / kCachedSectors * 73) % kCachedSectors];
    if (totals.kind == Kind::kLoad && std::exchange(cached, sector) == sector) return;
    if (totals.kind == Kind::kLoad) ++totals.misses;
    std::vector<uint64_t>& moved = instruction.moved_sectors;
    if (moved.empty() || moved.back() != sector) moved.push_back(sector);
  });
  const auto least = static_cast<uint32_t>(CeilDivide<uint64_t>(addresses.size() * instruction.bytes, kSectorBytes));
  totals.least_pieces += std::min(least, totals.pieces - pieces_before);
  return totals.misses != misses_before;
}

WarpTraffic::Totals WarpTraffic::Take() {
  EndTurn();
  Totals totals = {.loads_in_a_row = std::ranges::max(waits_)};
  for (Instruction& instruction : instructions_) {
    totals.of_core.emplace_back(instruction.site, instruction.totals);
    for (const Transfer& each :
         TransfersOf(std::move(instruction.moved_sectors), instruction.totals.kind == Kind::kStore))
      totals.shared.emplace_back(instruction.site, each);
    std::vector<SectorAtomics> atomics;
    for (const auto& [sector, count] : instruction.atomics_by_sector)
      atomics.push_back({sector, count, instruction.may_merge});
    std::ranges::sort(atomics, std::greater(),
                      [](const SectorAtomics& each) { return std::pair(each.count, each.sector); });
    atomics.resize(std::min(atomics.size(), kMostAtomicSectors));
    for (const SectorAtomics& each : atomics) totals.shared.emplace_back(instruction.site, each);
  }
  instructions_.clear();
  waits_.clear();
  return totals;
}

}  // namespace belay::detail::profile
