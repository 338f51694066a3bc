#include "runtime/tools/check/trace_by_execution.h"

#include <cstring>

namespace belay::detail::check {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::byte kAllOnes{0xFF};

Bytes Load(const Access& access) {
  Bytes bytes;
  access.ForEachRun([&](uint64_t offset, uint64_t count) {
    bytes.insert(bytes.end(), access.start.host + offset, access.start.host + offset + count);
  });
  return bytes;
}

/// Calls `visit(address, position, count)` for the runs of memory that hold the undefined bytes of an access.
template <typename Visit>
void ForEachUndefinedRun(const Access& access, std::span<const Undefined> undefined, Visit visit) {
  uint64_t position = 0;
  access.ForEachRun([&](uint64_t offset, uint64_t count) {
    const uint64_t end_of_run = position + count;
    while (!undefined.empty() && undefined.front().begin < end_of_run) {
      const uint64_t begin = std::max(undefined.front().begin, position);
      visit(access.start.host + offset + (begin - position), begin,
            std::min(undefined.front().end, end_of_run) - begin);
      if (undefined.front().end > end_of_run) break;
      undefined = undefined.subspan(1);
    }
    position = end_of_run;
  });
}

/// Trial runs of the instruction that a core is showing to its observers.
class Trials {
 public:
  Trials(const Core& core, const Footprint& footprint, std::span<const std::vector<Undefined>> undefined)
      : core_(core), accesses_(footprint.accesses()), undefined_(undefined) {}

  /// Keeps what the accesses hold. Returns false if one of them lies outside every allocation, which is a fault that
  /// has been reported already.
  bool SaveMemory() {
    const auto is_writable = [&](const Access& access) {
      return access.start.memory != Memory::kGlobal ||
             core_.run().allocations().Covers(access.start.host, access.extent);
    };
    if (!std::ranges::all_of(accesses_, is_writable)) return false;
    for (const Access& access : accesses_) saved_.push_back(Load(access));
    return true;
  }

  void ClearData() const {
    for (const Access& access : accesses_) {
      if (access.reads() && !access.steers)
        access.ForEachRun([&](uint64_t offset, uint64_t count) { std::memset(access.start.host + offset, 0, count); });
    }
  }

  /// Puts `value_at(position)` into each undefined byte, runs the instruction, and restores memory. Returns what each
  /// access wrote.
  template <typename ValueAt>
  std::vector<Bytes> Run(ValueAt value_at) const {
    for (size_t i = 0; i < accesses_.size(); ++i) {
      ForEachUndefinedRun(accesses_[i], undefined_[i], [&](std::byte* start, uint64_t position, uint64_t count) {
        for (uint64_t byte = 0; byte < count; ++byte) start[byte] = value_at(position + byte);
      });
    }
    const bool has_run = core_.TryExecute();
    std::vector<Bytes> outputs;
    for (const Access& access : accesses_) outputs.push_back(has_run && access.writes() ? Load(access) : Bytes());
    RestoreMemory();
    return outputs;
  }

  /// Adds bytes to the end of an output's list. They take the origin of the last input that has undefined bytes.
  void MarkUndefined(std::vector<Undefined>& output, uint64_t begin, uint64_t end) const {
    if (!output.empty() && output.back().end == begin) {
      output.back().end = end;
      return;
    }
    size_t input = accesses_.size() - 1;
    while (undefined_[input].empty()) --input;
    output.push_back({begin, end, undefined_[input].front().origin});
  }

 private:
  void RestoreMemory() const {
    for (size_t i = 0; i < accesses_.size(); ++i) {
      const std::byte* next = saved_[i].data();
      accesses_[i].ForEachRun([&](uint64_t offset, uint64_t count) {
        std::memcpy(accesses_[i].start.host + offset, next, count);
        next += count;
      });
    }
  }

  const Core& core_;
  std::span<const Access> accesses_;
  std::span<const std::vector<Undefined>> undefined_;
  std::vector<Bytes> saved_;
};

std::byte Zeros(uint64_t /*position*/) { return std::byte{0}; }

/// As a float of any width this is a NaN, which survives even a product with zero.
std::byte Ones(uint64_t /*position*/) { return kAllOnes; }

/// As numbers of any type these are positive and unequal, so they survive a ReLU, and do not cancel in a sum.
std::byte PositiveNumbers(uint64_t position) { return static_cast<std::byte>(0x41 + position % 13); }

}  // namespace

UndefinedByAccess TracePermutation(const Core& core, const Footprint& footprint,
                                   std::span<const std::vector<Undefined>> undefined) {
  const auto is_atomic = [](const Access& access) { return access.mode == AccessMode::kAtomic; };
  // Marks do not survive an atomic addition.
  if (std::ranges::any_of(footprint.accesses(), is_atomic)) return TraceDependence(core, footprint, undefined);

  UndefinedByAccess result(footprint.accesses().size());
  Trials trials(core, footprint, undefined);
  if (!trials.SaveMemory()) return result;
  // The run without marks shows which bytes are constants, such as padding.
  trials.ClearData();
  const std::vector<Bytes> plain = trials.Run(Zeros);
  trials.ClearData();
  const std::vector<Bytes> marked = trials.Run(Ones);
  for (size_t i = 0; i < result.size(); ++i) {
    for (uint64_t at = 0; at < std::min(plain[i].size(), marked[i].size()); ++at) {
      if ((plain[i][at] ^ marked[i][at]) == kAllOnes) trials.MarkUndefined(result[i], at, at + 1);
    }
  }
  return result;
}

UndefinedByAccess TraceDependence(const Core& core, const Footprint& footprint,
                                  std::span<const std::vector<Undefined>> undefined) {
  UndefinedByAccess result(footprint.accesses().size());
  Trials trials(core, footprint, undefined);
  if (!trials.SaveMemory()) return result;
  const std::vector<Bytes> runs[] = {trials.Run(Zeros), trials.Run(Ones), trials.Run(PositiveNumbers)};
  for (size_t i = 0; i < result.size(); ++i) {
    // A sort's 8-byte element is a score and an index, and either may be defined without the other.
    const uint64_t unit = std::clamp(footprint.accesses()[i].element_bits / 8, 1U, 4U);
    const uint64_t size = std::min({runs[0][i].size(), runs[1][i].size(), runs[2][i].size()});
    for (uint64_t begin = 0; begin < size; begin += unit) {
      const uint64_t end = std::min(begin + unit, size);
      bool differs = false;
      for (uint64_t at = begin; at < end; ++at)
        differs |= runs[0][i][at] != runs[1][i][at] || runs[0][i][at] != runs[2][i][at];
      if (differs) trials.MarkUndefined(result[i], begin, end);
    }
  }
  return result;
}

}  // namespace belay::detail::check
