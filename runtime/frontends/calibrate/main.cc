// What `belay calibrate` runs. Its arguments are the table, the folder of recordings, the starting constants, the file
// for the new ones and the file for the report. All but the first and the fourth may be empty.
#include <algorithm>

#include "runtime/base/assert.h"
#include "runtime/base/files.h"
#include "runtime/frontends/calibrate/fit.h"
#include "runtime/frontends/calibrate/timings_table.h"
#include "runtime/frontends/run_command.h"
#include "runtime/tools/profile/costs_file.h"

namespace belay::frontends::calibrate {
namespace {

using namespace detail::profile;

std::vector<Estimate> OfKind(std::vector<Estimate> estimates, KernelKind kind) {
  std::erase_if(estimates, [&](const Estimate& each) { return each.row->recording.kind != kind; });
  return estimates;
}

void PrintRows(std::span<const Estimate> estimates) {
  fmt::print("{:>12}{:>12}{:>7}{:>12}{:>7}\n", "measured us", "left out", "", "fitted", "");
  for (const Estimate& each : estimates) {
    const Measurement& row = *each.row;
    fmt::print("{:>12.2f}{:>12.2f}{:>+6.0f}%{:>12.2f}{:>+6.0f}%  {} {}\n", row.us(), each.left_out_us,
               100 * each.left_out_error(), each.fitted_us, 100 * (each.fitted_us / row.us() - 1), row.program,
               row.variant);
  }
}

void PrintAccuracy(std::string_view label, std::span<const Estimate> estimates) {
  if (estimates.empty()) return;
  const Accuracy accuracy = AccuracyOf(estimates);
  fmt::print("{}, left out: median error {:.1f}%, {} of {} rows within 40%, {} of {} pairs ranked rightly\n", label,
             100 * accuracy.median_error, accuracy.within_40_percent, estimates.size(), accuracy.pairs_right,
             accuracy.pairs);
}

std::vector<Estimate> CalibrateChip(detail::Arch arch, const std::vector<Measurement>& table, ChipCosts& costs) {
  std::vector<const Measurement*> rows;
  for (const Measurement& row : table) {
    if (row.arch() == arch) rows.push_back(&row);
  }
  if (rows.empty()) return {};
  const std::string_view chip = detail::ArchitectureOf(arch).name;
  fmt::print(stderr, "belay: fitting {} rows of {}\n", rows.size(), chip);
  const Fit fit = FitCosts(rows, costs.fitted);
  costs.fitted = fit.costs;
  PrintRows(fit.estimates);
  PrintAccuracy(chip, fit.estimates);
  for (size_t index = 0; index < costs.ranges.size(); ++index) {
    const auto kind = static_cast<KernelKind>(index);
    const std::vector<Estimate> own = OfKind(fit.estimates, kind);
    PrintAccuracy(fmt::format("  {}", NameOf(kind)), own);
    costs.ranges[index] = RangeOf(own).value_or(RangeOf(fit.estimates).value_or(costs.ranges[index]));
  }
  return fit.estimates;
}

void Calibrate(const fs::path& table_file, const fs::path& recordings, const fs::path& start, const fs::path& out,
               const fs::path& report) {
  CostsByChip costs = ReadCosts(start);
  FileReplacement outputs;
  for (const fs::path& file : {out, report}) {
    if (file.empty()) continue;
    RefuseToReplaceSource(file);
    if (fs::exists(file) && fs::exists(table_file) && fs::equivalent(file, table_file))
      throw Error("{} is the table itself; name another file", file.string());
    outputs.Add(file);
  }
  const std::vector<Measurement> table = ReadTimings(table_file, recordings);
  std::vector<Estimate> estimates;
  for (auto& [arch, own] : costs) std::ranges::copy(CalibrateChip(arch, table, own), std::back_inserter(estimates));
  outputs.Write(out, FormatCosts(costs));
  if (!report.empty()) outputs.Write(report, FormatTimings(estimates));
  outputs.Commit();
  fmt::print(stderr, "belay: the constants are in {0}; use them with belay profile --costs {0}\n", out.string());
}

}  // namespace
}  // namespace belay::frontends::calibrate

int main(int argc, char** argv) {
  return belay::frontends::RunCommand("belay", [&] {
    BELAY_ASSERT(argc == 6);
    belay::frontends::calibrate::Calibrate(argv[1], argv[2], argv[3], argv[4], argv[5]);
  });
}
