// What the profiler has to say of one launch. Times are in microseconds.
#pragma once

#include <string>
#include <vector>

#include "runtime/tools/profile/timing.h"

namespace belay::detail::profile {

/// All that one line of the source issues.
struct LineCost {
  SourceFrame place;               ///< Without a file if the code has no line information.
  std::vector<std::string> calls;  ///< The costliest first.
  Pipe pipe = Pipe::kScalar;       ///< The busiest.
  uint64_t instructions = 0;
  /// The time in which some pipe works for the line. It is the mean over the cores that run it, and of the slower kind
  /// if both kinds do.
  double us = 0;
};

struct SiteLabel {
  std::string call;
  uint32_t line = 0;  ///< In KernelProfile::lines.
};

struct PlacedRange {
  MemoryRange range;
  SourceFrame place;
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
  uint32_t CoresOf(CoreKind core) const { return std::ranges::count(timing.cores, core, &CoreTotals::kind); }

  /// With the template's arguments.
  std::string Title() const { return template_arguments.empty() ? name : name + "<" + template_arguments + ">"; }

  std::string name, template_arguments;
  const Part* part;
  uint32_t blocks;
  KernelKind kind;
  std::string operator_type;
  Timing timing;
  double estimated_us = 0;
  double least_us = 0, most_us = 0;
  std::string bound_by;
  bool is_rough = false;  ///< It has SIMT code whose loads and stores the model did not see.
  std::optional<uint32_t> rank;
  uint64_t instructions = 0;
  double imbalance = 0;  ///< By what share the busiest core outlasts the mean of its kind.
  std::vector<PipeShare> pipes;
  std::array<uint32_t, kOnChipMemoryCount> peak_bytes;
  std::vector<PlacedRange> buffers, writes_outside_buffers;
  std::vector<LineCost> lines;   ///< The costliest first.
  std::vector<SiteLabel> sites;  ///< By SiteId, for those that issue anything.
  std::vector<Advice> advice;    ///< The largest gain first.
};

inline constexpr size_t kSlicesPerLaunch = 60'000;

/// Leaves out the advice.
BELAY_EXPORT KernelProfile ProfileOf(const Recording& recording, SiteTable& sites, size_t slice_limit);

/// Tries each change that the timing suggests on the recording, and keeps those that gain enough.
BELAY_EXPORT std::vector<Advice> AdviceFor(const KernelProfile& profile, const Recording& recording, SiteTable& sites);

/// The user's own line, or that of the kernel's declaration for what no line asks for.
SourceFrame PlaceOf(const Recording& recording, SiteTable& sites, SiteId site);

}  // namespace belay::detail::profile
