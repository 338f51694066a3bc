#include <bit>
#include <optional>
#include <unordered_map>

#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

/// Calls `visit(block, element, repeat)` for each 32-byte block that a vector operand touches, with its first element
/// there.
template <typename Visit>
void ForEachBlock(const Access& access, uint32_t dense_lanes, Visit visit) {
  const LaneMask mask = access.lanes != nullptr ? access.lanes->mask : FirstLanes(dense_lanes);
  const uint64_t per_repeat =
      std::popcount(static_cast<uint64_t>(mask)) + std::popcount(static_cast<uint64_t>(mask >> 64));
  uint64_t bytes_before = 0;
  access.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    const auto start = reinterpret_cast<uintptr_t>(access.start.host) + offset;
    for (uintptr_t at = start; at < start + bytes; at = (at / kBlockBytes + 1) * kBlockBytes) {
      const uint64_t element = (bytes_before + at - start) * 8 / access.element_bits;
      visit(at / kBlockBytes, element, element / per_repeat);
    }
    bytes_before += bytes;
  });
}

bool IsSameGeometry(const Access& a, const Access& b) {
  if (a.start.host != b.start.host || a.element_bits != b.element_bits || (a.lanes == nullptr) != (b.lanes == nullptr))
    return false;
  return a.lanes == nullptr ||
         (a.shape.inner.pitch == b.shape.inner.pitch && a.shape.middle.pitch == b.shape.middle.pitch);
}

/// What is illegal about the way that `src` overlaps `dst`, if anything.
const char* JudgeOverlap(const Access& dst, const Access& src) {
  if (src.start.host >= dst.start.host + dst.extent || dst.start.host >= src.start.host + src.extent ||
      IsSameGeometry(dst, src))
    return nullptr;
  const auto stands_still = [](const Access& access) {
    return access.lanes != nullptr && access.lanes->repeats > 1 && access.shape.middle.pitch == 0;
  };
  // The documented way to accumulate over repeats.
  if (stands_still(dst) || stands_still(src)) return nullptr;
  const uint32_t dense_lanes = LanesPerRepeat(std::max(dst.element_bits, src.element_bits));
  std::unordered_map<uintptr_t, std::pair<uint64_t, uint64_t>> first_writes;
  ForEachBlock(dst, dense_lanes, [&](uintptr_t block, uint64_t element, uint64_t repeat) {
    first_writes.try_emplace(block, element, repeat);
  });
  const char* verdict = nullptr;
  ForEachBlock(src, dense_lanes, [&](uintptr_t block, uint64_t element, uint64_t repeat) {
    const auto write = first_writes.find(block);
    if (write == first_writes.end()) return;
    const auto [written_element, written_repeat] = write->second;
    if (written_repeat < repeat) verdict = "a repeat reads what an earlier repeat has written";
    const bool is_shifted =
        written_repeat == repeat && written_element != element && dst.element_bits == src.element_bits;
    if (verdict == nullptr && is_shifted) verdict = "within a repeat they must be the same bytes or apart";
  });
  return verdict;
}

class ParameterObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override { states_[core] = {}; }

  void OnRemark(const Core& core, Severity severity, FindingKind kind, const std::string& message) override {
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    reporter_.Report(core, {severity, kind, site},
                     [&] { return Explanation{WithCallName(sites_.Locate(site), message)}; });
  }

  void OnTruncation(const Core& core, uint64_t value, uint32_t bits) override {
    states_[core].truncation = Truncation{sites_.Current(core, Pipe::kScalar), value, bits};
  }

  ControlSet interests() const override { return ControlSet::Of<std::monostate, ScalarAccess>(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    State& state = states_[core];
    // A value that goes to memory is the kernel's own data, and may be meant to wrap.
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    if (scalar != nullptr && scalar->kind != ScalarAccess::Kind::kLoad) state.truncation.reset();
    if (scalar != nullptr) return;
    if (state.truncation)
      ReportTruncation(core, *std::exchange(state.truncation, std::nullopt), sites_.Current(core, footprint.pipe));
    if (footprint.pipe == Pipe::kVector && footprint.flow == Flow::kElementWise) CheckOverlap(core, footprint);
  }

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& footprint) override {
    return {.each_access = std::get<ScalarAccess>(footprint.control).kind != ScalarAccess::Kind::kLoad};
  }

  void OnAccessInRun(const Core& core, const Footprint& /*footprint*/) override { states_[core].truncation.reset(); }

 private:
  struct Truncation {
    SiteId site;
    uint64_t value;
    uint32_t bits;
  };

  struct State {
    /// Reported once an instruction follows, which it has presumably shaped.
    std::optional<Truncation> truncation;
  };

  void ReportTruncation(const Core& core, const Truncation& cut, SiteId instruction) {
    reporter_.Report(core, {Severity::kError, FindingKind::kBadParameter, cut.site}, [&] {
      const uint64_t largest = (uint64_t{1} << cut.bits) - 1;
      return Explanation{
          fmt::format("{} does not fit in {} bits, and is cut to {}", cut.value, cut.bits, cut.value & largest),
          {{instruction, fmt::format("{} follows; split the work so that the value stays at or below {}",
                                     sites_.CallAt(instruction), largest)}}};
    });
  }

  void CheckOverlap(const Core& core, const Footprint& footprint) {
    const auto dst = std::ranges::find_if(footprint.accesses(), &Access::writes);
    if (dst == footprint.accesses().end()) return;
    for (const Access& src : footprint.accesses()) {
      const char* verdict = src.writes() || src.steers ? nullptr : JudgeOverlap(*dst, src);
      if (verdict == nullptr) continue;
      const SiteId site = sites_.Current(core, footprint.pipe);
      reporter_.Report(
          core, {Severity::kError, FindingKind::kBadParameter, site, SiteTable::kUnknown, Variant::kOverlap}, [&] {
            return Explanation{WithCallName(sites_.Locate(site),
                                            fmt::format("{} overlaps {}: {}", dst->operand, src.operand, verdict))};
          });
    }
  }

  PerCore<State> states_;
};

}  // namespace

std::unique_ptr<Observer> MakeParameterObserver(Context& context) {
  return std::make_unique<ParameterObserver>(context);
}

}  // namespace belay::detail::check
