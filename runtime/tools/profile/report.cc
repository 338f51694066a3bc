
#include "report_page.h"
#include "runtime/tools/profile/costs_file.h"
#include "runtime/tools/profile/formats.h"

namespace belay::detail::profile {
namespace {

using Json = nlohmann::ordered_json;

/// Rates are per microsecond. The bandwidth is that of memory or of L2, whichever the kernel keeps busier, and the
/// bytes are those that the model moves there.
Json RooflineOf(const KernelProfile& profile) {
  const Timing& timing = profile.timing;
  const FittedCosts costs = CostsOf(profile.part->arch).fitted;
  Json units = Json::array();
  for (const auto& [name, arithmetic, cores] : {std::tuple("cube", timing.cube, profile.part->cube_cores),
                                                std::tuple("vector", timing.vector, profile.part->vector_cores)}) {
    if (arithmetic.cycles == 0) continue;
    units.push_back({{"name", name},
                     {"operations", arithmetic.operations},
                     {"peak", arithmetic.operations / arithmetic.cycles * cores * profile.part->clock_mhz}});
  }
  const bool is_memory = timing.traffic.memory_busy >= timing.traffic.l2_busy;
  const double bandwidth = 1000 * (is_memory ? costs.memory_bytes_per_ns : costs.l2_bytes_per_ns);
  const double busy_us = profile.UsOf(std::max(timing.traffic.memory_busy, timing.traffic.l2_busy));
  return {{"level", is_memory ? "memory" : "L2"},
          {"bandwidth", bandwidth},
          {"bytes", bandwidth * busy_us},
          {"units", units}};
}

Json RangesOf(const std::vector<PlacedRange>& ranges) {
  Json list = Json::array();
  for (const auto& [range, place] : ranges) {
    list.push_back({{"memory", detail::NameOf(range.memory)},
                    {"begin", range.begin},
                    {"end", range.end},
                    {"site", range.site},
                    {"file", place.file},
                    {"line", place.line}});
  }
  return list;
}

Json DetailsOf(const KernelProfile& profile, SourceFiles& files, Json& sources) {
  Json kernel = SummaryOf(profile, files, profile.lines.size());
  kernel["roofline"] = RooflineOf(profile);
  kernel["buffers"] = RangesOf(profile.buffers);
  kernel["writes"] = RangesOf(profile.writes_outside_buffers);
  kernel["cycles_per_us"] = profile.part->clock_mhz;
  const auto add_source = [&](const SourceFrame& place) {
    if (!place.file.empty() && !sources.contains(place.file)) sources[place.file] = files.LinesOf(place);
  };
  for (const LineCost& line : profile.lines) add_source(line.place);
  for (const Advice& advice : profile.advice) add_source(advice.place);
  for (const PlacedRange& buffer : profile.buffers) add_source(buffer.place);

  Json cores = Json::array(), sites = Json::object(), slices = Json::array();
  for (const CoreTotals& core : profile.timing.cores) cores.push_back(NameOf(core));
  for (size_t site = 0; site < profile.sites.size(); ++site) {
    const auto& [call, line] = profile.sites[site];
    if (!call.empty()) sites[std::to_string(site)] = {{"call", call}, {"line", line}};
  }
  for (const Slice& slice : profile.timing.slices) {
    slices.push_back({slice.core, detail::NameOf(slice.pipe), std::llround(slice.start),
                      std::llround(slice.end) - std::llround(slice.start), slice.site, slice.bytes});
  }
  kernel["cores"] = std::move(cores);
  kernel["sites"] = std::move(sites);
  kernel["slices"] = std::move(slices);
  return kernel;
}

}  // namespace

std::string ReportOf(std::span<const KernelProfile> profiles, SourceFiles& files) {
  Json sources = Json::object(), kernels = Json::array();
  for (const KernelProfile& profile : profiles) kernels.push_back(DetailsOf(profile, files, sources));
  // With no < in it, the data cannot end its element. The script shows it only as text.
  std::string data;
  for (const char c : Dump({{"kernels", kernels}, {"sources", sources}})) {
    c == '<' ? data.append("\\u003c") : data.append(1, c);
  }
  constexpr std::string_view kPlaceholder = "PROFILE_DATA";
  std::string page = kReportPage;
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), data);
}

}  // namespace belay::detail::profile
