// What the profiler has to say of one launch. Times are in microseconds.
#pragma once

#include <string>
#include <vector>

#include "runtime/tools/profile/timing.h"

namespace belay::detail::profile {

/// The calls of one name on one line that run on one pipe.
struct LineCost {
  SourceFrame place;  ///< Without a file if the code has no line information.
  std::string call;
  Pipe pipe;
  uint64_t instructions = 0, bytes = 0;
  double us =
      0;  ///< Of its pipe and of the scalar unit, summed over the cores and divided by those that have the pipe.
};

struct PipeShare {
  CoreKind kind;
  Pipe pipe;
  double us;  ///< The mean over the cores of that kind.
};

struct Advice {
  std::string kind;
  SourceFrame place;
  std::string text;
  double gain_us;
};

struct KernelProfile {
  double UsOf(double cycles) const { return cycles / part->clock_mhz; }
  uint32_t CoresOf(CoreKind kind) const { return std::ranges::count(timing.cores, kind, &CoreTotals::kind); }

  std::string name;
  const Part* part;
  uint32_t blocks;
  Timing timing;
  double estimated_us = 0;
  std::string bound_by;
  bool is_rough = false;  ///< It has SIMT work, of which the model sees little.
  std::optional<uint32_t> rank;
  uint64_t instructions = 0;
  double imbalance = 0;  ///< By what share the busiest core outlasts the mean of its kind.
  std::vector<PipeShare> pipes;
  std::array<uint32_t, kOnChipMemoryCount> peak_bytes;
  std::vector<WrittenRange> writes;
  std::vector<LineCost> lines;         ///< The costliest first.
  std::vector<uint32_t> line_of_site;  ///< For the sites that issue anything.
  std::vector<Advice> advice;          ///< The largest gain first.
};

inline constexpr size_t kSlicesPerLaunch = 60'000;

/// Leaves out the advice.
BELAY_EXPORT KernelProfile ProfileOf(const Recording& recording, SiteTable& sites, size_t slice_limit);

/// Tries each change that the timing suggests on the recording, and keeps those that gain enough.
BELAY_EXPORT std::vector<Advice> AdviceFor(const KernelProfile& profile, const Recording& recording, SiteTable& sites);

/// The user's own line.
SourceFrame PlaceOf(SiteTable& sites, SiteId site);

}  // namespace belay::detail::profile
