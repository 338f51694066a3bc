#include "runtime/tools/profile/kernel_profile.h"

#include <algorithm>
#include <map>
#include <numeric>
#include "runtime/tools/profile/costs_file.h"

namespace belay::detail::profile {
namespace {

void AddPipes(KernelProfile& profile) {
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    const uint32_t cores = profile.CoresOf(kind);
    const PerPipe busy = MeanBusyCycles(profile.timing, kind);
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      if (busy[pipe] != 0) profile.pipes.push_back({kind, static_cast<Pipe>(pipe), profile.UsOf(busy[pipe])});
    }
    double active = 0, longest = 0;
    for (const CoreTotals& core : profile.timing.cores) {
      if (core.kind != kind) continue;
      active += core.active;
      longest = std::max(longest, core.active);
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

/// Gives each site its call and its line, in the order in which the lines first appear.
void NameSites(KernelProfile& profile, const Recording& recording, SiteTable& sites) {
  std::map<std::pair<std::string, int>, uint32_t> numbers;
  profile.sites.resize(recording.has_site.size());
  for (size_t site = 0; site < profile.sites.size(); ++site) {
    if (!recording.has_site[site]) continue;
    SourceFrame place = PlaceOf(recording, sites, site);
    const auto [number, is_new] = numbers.try_emplace({place.file, place.line}, profile.lines.size());
    if (is_new) profile.lines.push_back({std::move(place)});
    profile.sites[site] = {site == kEventSite ? "events" : sites.CallAt(site), number->second};
  }
}

void TimeLine(KernelProfile& profile, uint32_t number) {
  LineCost& line = profile.lines[number];
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    PerPipe busy = {};
    double cycles = 0, cores = 0;
    for (size_t core = 0; core < profile.timing.cores.size(); ++core) {
      const LineTime& time = profile.timing.lines[core][number];
      if (profile.timing.cores[core].kind != kind || time.total() == 0) continue;
      std::ranges::transform(busy, time.busy, busy.begin(), std::plus());
      cycles += time.total();
      ++cores;
    }
    if (cores == 0 || profile.UsOf(cycles / cores) <= line.us) continue;
    line.us = profile.UsOf(cycles / cores);
    line.pipe = static_cast<Pipe>(std::ranges::max_element(busy) - busy.begin());
  }
}

void AddCallsToLines(KernelProfile& profile) {
  const std::vector<SiteTotals>& totals = profile.timing.sites;
  std::vector<SiteId> ranked(std::min(totals.size(), profile.sites.size()));
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::sort(ranked, {}, [&](SiteId site) { return std::pair(-totals[site].busy - totals[site].scalar, site); });
  for (const SiteId site : ranked) {
    const auto& [call, number] = profile.sites[site];
    if (totals[site].instructions == 0) continue;
    LineCost& line = profile.lines[number];
    profile.instructions += totals[site].instructions;
    line.instructions += totals[site].instructions;
    if (!call.empty() && std::ranges::count(line.calls, call) == 0) line.calls.push_back(call);
  }
}

void RankLines(KernelProfile& profile) {
  std::vector<uint32_t> order(profile.lines.size()), rank_of(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t line) { return std::pair(-profile.lines[line].us, line); });
  std::vector<LineCost> ranked;
  for (const uint32_t line : order) {
    rank_of[line] = ranked.size();
    ranked.push_back(std::move(profile.lines[line]));
  }
  profile.lines = std::move(ranked);
  for (SiteLabel& site : profile.sites) site.line = rank_of[site.line];
}

/// If a helper reserves several buffers, its callers' lines tell them apart.
void AddMemoryMap(KernelProfile& profile, const Recording& recording, SiteTable& sites) {
  std::map<uint32_t, std::set<SiteId>> sites_of_line;
  for (const MemoryRange& buffer : recording.first_block_memory.buffers())
    sites_of_line[profile.sites[buffer.site].line].insert(buffer.site);
  for (const MemoryRange& buffer : recording.first_block_memory.buffers()) {
    const std::vector<SourceFrame>& frames = sites.Locate(buffer.site).frames;
    const bool is_of_helper = frames.size() > 1 && sites_of_line[profile.sites[buffer.site].line].size() > 1;
    profile.buffers.push_back({buffer, is_of_helper ? frames[1] : PlaceOf(recording, sites, buffer.site)});
  }
  for (const MemoryRange& write : recording.first_block_memory.WritesOutsideBuffers())
    profile.writes_outside_buffers.push_back({write, PlaceOf(recording, sites, write.site)});
}

}  // namespace

SourceFrame PlaceOf(const Recording& recording, SiteTable& sites, SiteId site) {
  const SourceSite& source = sites.Locate(site);
  return source.frames.empty() ? recording.declaration : source.frames.front();
}

KernelProfile ProfileOf(const Recording& recording, SiteTable& sites, size_t slice_limit) {
  KernelProfile profile = {recording.kernel, recording.template_arguments, recording.part, recording.blocks,
                           recording.kind,   recording.operator_type};
  NameSites(profile, recording, sites);
  std::vector<uint32_t> line_of_site(profile.sites.size());
  std::ranges::transform(profile.sites, line_of_site.begin(), &SiteLabel::line);
  const ChipCosts& costs = CostsOf(recording.part->arch);
  profile.timing = Time(recording, costs, {.slice_limit = slice_limit, .line_of_site = line_of_site});
  for (uint32_t line = 0; line < profile.lines.size(); ++line) TimeLine(profile, line);
  profile.timing.lines = {};
  AddCallsToLines(profile);
  RankLines(profile);

  profile.estimated_us = profile.UsOf(profile.timing.cycles);
  const ErrorRange range = costs.ranges[static_cast<size_t>(recording.kind)];
  profile.least_us = range.least * profile.estimated_us;
  profile.most_us = range.most * profile.estimated_us;
  profile.bound_by = BoundOf(profile.timing);
  profile.is_rough = recording.has_untraced_threads;
  profile.rank = recording.rank;
  profile.peak_bytes = recording.peak_bytes;
  AddMemoryMap(profile, recording, sites);
  AddPipes(profile);
  return profile;
}

}  // namespace belay::detail::profile
