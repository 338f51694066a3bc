#include <fmt/format.h>

#include <set>

#include <map>
#include "runtime/tools/profile/formats.h"

namespace belay::detail::profile {

std::string TraceEventsOf(const KernelProfile& profile, uint64_t launch, double start_us) {
  const Timing& timing = profile.timing;
  const uint64_t process = launch + 1;
  std::string events;
  const auto describe = [&](const char* what, uint32_t track, const nlohmann::ordered_json& arguments) {
    events += Dump({{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", track}, {"args", arguments}}) + ",\n";
  };
  const std::string rank = profile.rank ? fmt::format(" on rank {}", *profile.rank) : "";
  describe("process_name", 0, {{"name", profile.name + rank + (timing.slices_are_cut ? " (trace cut)" : "")}});

  // What the slices of a site have in common.
  std::map<SiteId, std::string> heads;
  const auto head_of = [&](SiteId site) -> const std::string& {
    std::string& head = heads[site];
    if (!head.empty()) return head;
    const SourceFrame& place = profile.lines[profile.sites[site].line].place;
    return head = fmt::format(R"("name":{},"args":{{"source":{})", Dump(profile.sites[site].call),
                              Dump(fmt::format("{}:{}", place.file, place.line)));
  };
  std::set<uint32_t> tracks;
  for (const Slice& slice : timing.slices) {
    const auto track = static_cast<uint32_t>(1 + slice.core * kPipeCount + Index(slice.pipe));
    if (tracks.insert(track).second) {
      describe("thread_name", track,
               {{"name", fmt::format("{} {}", NameOf(timing.cores[slice.core]), detail::NameOf(slice.pipe))}});
      describe("thread_sort_index", track, {{"sort_index", track}});
    }
    // Both ends are whole nanoseconds, so that neighbours cannot overlap by rounding.
    const auto nanoseconds = [&](double cycles) { return std::round(1000 * (start_us + profile.UsOf(cycles))); };
    events += fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},{},"bytes":{}}}}},)"
                          "\n",
                          process, track, nanoseconds(slice.start) / 1000,
                          (nanoseconds(slice.end) - nanoseconds(slice.start)) / 1000, head_of(slice.site), slice.bytes);
  }
  return events;
}

}  // namespace belay::detail::profile
