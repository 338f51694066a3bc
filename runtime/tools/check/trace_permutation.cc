#include "runtime/tools/check/trace_permutation.h"

#include <cstring>

namespace belay::detail::check {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::byte kMark{0xFF};

Bytes Load(const Access& access) {
  Bytes bytes;
  access.ForEachRun([&](uint64_t offset, uint64_t count) {
    bytes.insert(bytes.end(), access.start.host + offset, access.start.host + offset + count);
  });
  return bytes;
}

void Store(const Access& access, const Bytes& bytes) {
  const std::byte* next = bytes.data();
  access.ForEachRun([&](uint64_t offset, uint64_t count) {
    std::memcpy(access.start.host + offset, std::exchange(next, next + count), count);
  });
}

}  // namespace

std::vector<std::vector<Undefined>> TracePermutation(const Core& core, const Footprint& footprint,
                                                     std::span<const std::vector<Undefined>> undefined) {
  const std::span<const Access> accesses = footprint.accesses();
  std::vector<std::vector<Undefined>> result(accesses.size());
  OriginId origin = 0;
  std::vector<Bytes> saved;
  for (size_t i = 0; i < accesses.size(); ++i) {
    const Access& access = accesses[i];
    const bool is_writable =
        access.start.memory != Memory::kGlobal || core.run().allocations().Covers(access.start.host, access.extent);
    if (!is_writable || access.mode == AccessMode::kAtomic) return result;
    if (!access.steers && !undefined[i].empty()) origin = undefined[i].front().origin;
    saved.push_back(Load(access));
  }

  // The run without marks shows which bytes are constants, such as padding.
  const auto run = [&](bool with_marks) {
    for (size_t i = 0; i < accesses.size(); ++i) {
      if (accesses[i].steers || !accesses[i].reads()) continue;
      Bytes marks(saved[i].size());
      for (const Undefined& each : undefined[i])
        std::fill(marks.begin() + each.begin, marks.begin() + each.end, with_marks ? kMark : std::byte{0});
      Store(accesses[i], marks);
    }
    const bool has_run = core.TryExecute();
    std::vector<Bytes> outputs;
    for (const Access& access : accesses) outputs.push_back(has_run && access.writes() ? Load(access) : Bytes());
    for (size_t i = 0; i < accesses.size(); ++i) Store(accesses[i], saved[i]);
    return outputs;
  };
  const std::vector<Bytes> plain = run(false);
  const std::vector<Bytes> marked = run(true);
  for (size_t i = 0; i < accesses.size(); ++i) {
    for (uint64_t at = 0; at < std::min(plain[i].size(), marked[i].size()); ++at) {
      if ((plain[i][at] ^ marked[i][at]) != kMark) continue;
      if (result[i].empty() || result[i].back().end != at) result[i].push_back({at, at, origin});
      ++result[i].back().end;
    }
  }
  return result;
}

}  // namespace belay::detail::check
