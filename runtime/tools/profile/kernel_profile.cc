#include "runtime/tools/profile/kernel_profile.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace belay::detail::profile {
namespace {

void AddPipes(KernelProfile& profile) {
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    const uint32_t cores = profile.CoresOf(kind);
    PerPipe busy = {};
    double active = 0, longest = 0;
    for (const CoreTotals& core : profile.timing.cores) {
      if (core.kind != kind) continue;
      std::ranges::transform(busy, core.busy, busy.begin(), std::plus());
      active += core.active;
      longest = std::max(longest, core.active);
    }
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      if (busy[pipe] != 0) profile.pipes.push_back({kind, static_cast<Pipe>(pipe), profile.UsOf(busy[pipe] / cores)});
    }
    // The cores of a kind that returns at once are not worth comparing.
    if (longest > (profile.timing.cycles - profile.timing.overhead) / 2 && active != 0) {
      profile.imbalance = std::max(profile.imbalance, longest * cores / active - 1);
    }
  }
}

/// A shared resource comes first, since a pipe that waits for it counts as busy.
std::string BoundOf(const Timing& timing) {
  constexpr double kSaturated = 0.8;
  const double work = timing.cycles - timing.overhead;
  if (work <= timing.overhead) return "launch";
  if (timing.traffic.memory_busy >= kSaturated * work) return "memory bandwidth";
  if (timing.traffic.l2_busy >= kSaturated * work) return "L2 bandwidth";
  double most = 0;
  Pipe busiest = Pipe::kScalar;
  for (const CoreTotals& core : timing.cores) {
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      if (core.busy[pipe] > most) std::tie(most, busiest) = std::pair(core.busy[pipe], static_cast<Pipe>(pipe));
    }
  }
  return NameOf(busiest);
}

void AddLines(KernelProfile& profile, SiteTable& sites) {
  const std::vector<SiteTotals>& totals = profile.timing.sites;
  std::map<std::tuple<std::string, int, std::string, Pipe>, std::pair<LineCost, std::vector<SiteId>>> lines;
  for (size_t id = 0; id < totals.size(); ++id) {
    const SiteTotals& site = totals[id];
    profile.instructions += site.instructions;
    if (site.instructions == 0 || (id == kEventSite && site.busy == 0)) continue;
    const SourceFrame place = PlaceOf(sites, id);
    auto& [line, ids] = lines[{place.file, place.line, sites.CallAt(id), site.pipe}];
    const auto cores = std::ranges::count_if(profile.timing.cores,
                                             [&](const CoreTotals& core) { return core.busy[Index(site.pipe)] != 0; });
    line = {place,
            sites.CallAt(id),
            site.pipe,
            line.instructions + site.instructions,
            line.bytes + site.bytes,
            line.us + profile.UsOf(site.busy + site.scalar) /
                          static_cast<double>(cores != 0 ? cores : std::ssize(profile.timing.cores))};
    ids.push_back(id);
  }
  std::vector<const std::pair<LineCost, std::vector<SiteId>>*> ranked;
  ranked.reserve(lines.size());
  for (const auto& [key, line] : lines) ranked.push_back(&line);
  std::ranges::sort(ranked, {}, [](const auto* each) { return std::pair(-each->first.us, each->second.front()); });
  profile.line_of_site.resize(totals.size());
  for (const auto* each : ranked) {
    for (const SiteId id : each->second) profile.line_of_site[id] = profile.lines.size();
    profile.lines.push_back(each->first);
  }
}

}  // namespace

SourceFrame PlaceOf(SiteTable& sites, SiteId site) {
  const SourceSite& source = sites.Locate(site);
  return source.frames.empty() ? SourceFrame{} : source.frames.front();
}

KernelProfile ProfileOf(const Recording& recording, SiteTable& sites, size_t slice_limit) {
  KernelProfile profile = {recording.kernel, recording.part, recording.blocks,
                           Time(recording, CostsOf(recording.part->arch), slice_limit)};
  profile.estimated_us = profile.UsOf(profile.timing.cycles);
  profile.bound_by = BoundOf(profile.timing);
  profile.is_rough = recording.has_threads;
  profile.rank = recording.rank;
  profile.peak_bytes = recording.peak_bytes;
  profile.writes = recording.first_block_writes;
  AddPipes(profile);
  AddLines(profile, sites);
  return profile;
}

}  // namespace belay::detail::profile
