#include <cmath>

#include <fmt/ranges.h>
#include "runtime/tools/profile/formats.h"

namespace belay::detail::profile {
namespace {

double Rounded(double value) { return std::round(value * 1e4) / 1e4; }

}  // namespace

nlohmann::ordered_json SummaryOf(const KernelProfile& profile, SourceFiles& sources, size_t most_lines) {
  using Json = nlohmann::ordered_json;
  const Traffic& traffic = profile.timing.traffic;
  Json pipes = Json::array(), memories = Json::array(), lines = Json::array(), advice = Json::array();
  for (const PipeShare& share : profile.pipes) {
    pipes.push_back({{"core", detail::NameOf(share.kind)},
                     {"pipe", detail::NameOf(share.pipe)},
                     {"busy_us", Rounded(share.us)},
                     {"share", Rounded(share.us / profile.estimated_us)}});
  }
  for (size_t memory = 0; memory < kOnChipMemoryCount; ++memory) {
    if (profile.peak_bytes[memory] == 0) continue;
    memories.push_back({{"memory", detail::NameOf(static_cast<Memory>(memory))},
                        {"peak_bytes", profile.peak_bytes[memory]},
                        {"capacity_bytes", ArchitectureOf(profile.part->arch).capacities[memory]}});
  }
  for (const LineCost& line : std::span(profile.lines).first(std::min(most_lines, profile.lines.size()))) {
    lines.push_back({{"file", line.place.file},
                     {"line", line.place.line},
                     {"text", sources.TextOf(line.place)},
                     {"call", fmt::to_string(fmt::join(line.calls, ", "))},
                     {"pipe", detail::NameOf(line.pipe)},
                     {"instructions", line.instructions},
                     {"busy_us", Rounded(line.us)}});
  }
  for (const Advice& each : profile.advice) {
    advice.push_back({{"kind", each.kind},
                      {"file", each.place.file},
                      {"line", each.place.line},
                      {"text", each.text},
                      {"gain_us", Rounded(each.gain_us)}});
  }
  Json summary = {{"name", profile.name},
                  {"template_arguments", profile.template_arguments},
                  {"kind", NameOf(profile.kind)},
                  {"estimated_us", Rounded(profile.estimated_us)},
                  {"range_us", {Rounded(profile.least_us), Rounded(profile.most_us)}},
                  {"bound_by", profile.bound_by},
                  {"rough", profile.is_rough},
                  {"part", profile.part->name},
                  {"blocks", profile.blocks},
                  {"instructions", profile.instructions},
                  {"imbalance", Rounded(profile.imbalance)},
                  {"read_bytes", traffic.read_bytes},
                  {"l2_hit_bytes", traffic.hit_bytes},
                  {"written_bytes", traffic.written_bytes},
                  {"trace_is_cut", profile.timing.slices_are_cut},
                  {"pipes", pipes},
                  {"on_chip", memories},
                  {"lines", lines},
                  {"advice", advice}};
  if (!profile.operator_type.empty()) summary["operator"] = profile.operator_type;
  if (profile.rank) summary.update({{"rank", *profile.rank}, {"link_times", "uncalibrated"}});
  return summary;
}

}  // namespace belay::detail::profile
