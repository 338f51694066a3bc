#include <fstream>
#include <map>

#include "report_page.h"
#include "runtime/tools/profile/formats.h"

namespace belay::detail::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostSourceLines = 20'000;

Json LinesOf(const std::string& path) {
  Json lines = Json::array();
  std::ifstream stream(path);
  for (std::string line; lines.size() < kMostSourceLines && std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Operations and bytes are per microsecond.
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
  return {{"memory", 1000 * costs.memory_bytes_per_ns}, {"l2", 1000 * costs.l2_bytes_per_ns}, {"units", units}};
}

Json DetailsOf(const KernelProfile& profile, Json& sources) {
  Json kernel = SummaryOf(profile);
  kernel["roofline"] = RooflineOf(profile);
  kernel["lines"] = kernel["cores"] = kernel["slices"] = kernel["writes"] = Json::array();
  const auto add_source = [&](const SourceFrame& place) {
    if (!place.file.empty() && !sources.contains(place.file)) sources[place.file] = LinesOf(place.path);
  };
  for (const LineCost& line : profile.lines) {
    kernel["lines"].push_back({{"file", line.place.file},
                               {"line", line.place.line},
                               {"call", line.call},
                               {"pipe", detail::NameOf(line.pipe)},
                               {"instructions", line.instructions},
                               {"busy_us", line.us}});
    add_source(line.place);
  }
  for (const Advice& advice : profile.advice) add_source(advice.place);
  for (const CoreTotals& core : profile.timing.cores) kernel["cores"].push_back(NameOf(core));
  Json& slices = kernel["slices"];
  for (const Slice& slice : profile.timing.slices) {
    slices.push_back({slice.core, std::llround(slice.start), std::llround(slice.end) - std::llround(slice.start),
                      profile.line_of_site[slice.site], slice.bytes});
  }
  kernel["cycles_per_us"] = profile.part->clock_mhz;
  for (const WrittenRange& range : profile.writes) {
    if (range.site < profile.line_of_site.size())
      kernel["writes"].push_back(
          {detail::NameOf(range.memory), range.begin, range.end, profile.line_of_site[range.site]});
  }
  return kernel;
}

}  // namespace

std::string ReportOf(std::span<const KernelProfile> profiles) {
  Json sources = Json::object(), kernels = Json::array();
  for (const KernelProfile& profile : profiles) kernels.push_back(DetailsOf(profile, sources));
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
