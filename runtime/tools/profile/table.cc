#include <fmt/format.h>

#include "runtime/tools/profile/formats.h"

namespace belay::detail::profile {
namespace {

constexpr size_t kLinesShown = 6;

std::string Bytes(double bytes) {
  if (bytes >= 10.0 * kKiB * kKiB) return fmt::format("{:.0f} MiB", bytes / kKiB / kKiB);
  return bytes >= kKiB ? fmt::format("{:.5g} KiB", bytes / kKiB) : fmt::format("{:.0f} B", bytes);
}

std::string PlaceName(const SourceFrame& place) {
  return place.file.empty() ? "(no line information)" : fmt::format("{}:{}", place.file, place.line);
}

}  // namespace

std::string TableOf(const KernelProfile& profile, uint64_t launches) {
  std::string text;
  const auto print = [&]<typename... Values>(fmt::format_string<Values...> format, Values&&... values) {
    text += fmt::format(format, std::forward<Values>(values)...);
  };
  const auto percent = [&](double us) { return 100 * us / profile.estimated_us; };
  print("kernel {}, {} block{} on {}{}\n", profile.Title(), profile.blocks, profile.blocks == 1 ? "" : "s",
        profile.part->name, launches > 1 ? fmt::format(" (the first of {} launches)", launches) : "");
  print("  estimated time  {:.2f} us, likely {:.2f} to {:.2f}, bound by {}\n", profile.estimated_us, profile.least_us,
        profile.most_us, profile.bound_by);
  if (profile.is_rough)
    print("  rough           the loads and stores of SIMT code are missing; build it with --profile\n");
  if (profile.rank) {
    print("  {:<16}link times are uncalibrated, and no peer is taken to be late\n",
          fmt::format("rank {}", *profile.rank));
  }
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    std::vector<std::string> shares;
    for (const PipeShare& share : profile.pipes) {
      if (share.kind == kind)
        shares.push_back(fmt::format("{} {:.0f}%", detail::NameOf(share.pipe), percent(share.us)));
    }
    if (!shares.empty()) print("  {:<16}{}\n", fmt::format("{} pipes", detail::NameOf(kind)), fmt::join(shares, "   "));
  }
  print("  imbalance       the busiest core takes {:.0f}% longer than the mean\n", 100 * profile.imbalance);
  const Traffic& traffic = profile.timing.traffic;
  print("  global memory   {} read, {:.0f}% of it from L2; {} written; {:.0f}% of the bandwidth\n",
        Bytes(static_cast<double>(traffic.read_bytes)),
        100.0 * static_cast<double>(traffic.hit_bytes) / static_cast<double>(std::max<uint64_t>(traffic.read_bytes, 1)),
        Bytes(static_cast<double>(traffic.written_bytes)), percent(profile.UsOf(traffic.memory_busy)));
  const char* heading = "on-chip memory";
  for (size_t memory = 0; memory < kOnChipMemoryCount; ++memory) {
    if (profile.peak_bytes[memory] == 0) continue;
    print("  {:<16}{} of {} in {}\n", std::exchange(heading, ""), Bytes(profile.peak_bytes[memory]),
          Bytes(ArchitectureOf(profile.part->arch).capacities[memory]), detail::NameOf(static_cast<Memory>(memory)));
  }
  heading = "costliest lines";
  for (const LineCost& line : std::span(profile.lines).first(std::min(kLinesShown, profile.lines.size()))) {
    if (percent(line.us) < 1) break;
    print("  {:<16}{:>3.0f}%  {:<4}  {}  {}\n", std::exchange(heading, ""), percent(line.us), detail::NameOf(line.pipe),
          PlaceName(line.place), fmt::join(line.calls, ", "));
  }
  for (const Advice& advice : profile.advice) {
    print("{}: advice: [{}] {}; saves up to {:.2f} us ({:.0f}%)\n", PlaceName(advice.place), advice.kind, advice.text,
          advice.gain_us, percent(advice.gain_us));
  }
  return text;
}

}  // namespace belay::detail::profile
