#include "runtime/frontends/calibrate/timings_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cmath>
#include <deque>
#include <map>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/frontends/calibrate/csv.h"
#include "runtime/tools/profile/recording_file.h"

namespace belay::frontends::calibrate {
namespace {

using detail::profile::LoadRecording;
using detail::profile::Recording;

constexpr std::pair<std::string_view, double> kUnits[] = {{"us", 1}, {"ms", 1e3}, {"ns", 1e-3}};
/// The last three are what FormatTimings adds, so that its table can be read again.
constexpr std::string_view kTextColumns[] = {"program", "variant", "size",      "part",       "recording",
                                             "source",  "kind",    "fitted_us", "left_out_us"};
constexpr std::string_view kVendorTime = "task duration(us)", kVendorName = "op name";

/// The cells of a row by the names of their columns, in lower case.
class Cells {
 public:
  Cells(const std::vector<std::string>& columns, const CsvRow& row) {
    const size_t count = row.cells.size();
    const auto extra = std::span(row.cells).subspan(std::min(count, columns.size()));
    if (count < columns.size() || !std::ranges::all_of(extra, &std::string::empty))
      throw Error("it has {} cells, and the heading has {}", count, columns.size());
    for (size_t i = 0; i < columns.size(); ++i) cells_[columns[i]] = row.cells[i];
  }

  std::string Text(std::string_view column) const {
    const auto cell = cells_.find(column);
    return cell != cells_.end() ? cell->second : "";
  }

  std::string Required(std::string_view column) const {
    if (Text(column).empty()) throw Error("{} is empty", column);
    return Text(column);
  }

  /// 0 if there is none.
  double Number(std::string_view column) const {
    const std::string text = Text(column);
    if (text.empty() || text == "N/A" || text == "NA") return 0;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) || value < 0)
      throw Error("{} is \"{}\", and must be a number such as 12.5, without a unit or a comma", column, text);
    return value;
  }

  double Microseconds(std::string_view stem) const {
    double us = 0;
    for (const auto& [unit, factor] : kUnits) us += factor * Number(fmt::format("{}_{}", stem, unit));
    return us;
  }

 private:
  std::map<std::string, std::string, std::less<>> cells_;
};

void CheckColumns(const std::vector<std::string>& columns) {
  std::vector<std::string> stems;
  for (const std::string& column : columns) {
    const bool is_text = std::ranges::count(kTextColumns, column) != 0;
    const std::string stem = is_text ? column : column.substr(0, column.rfind('_'));
    if (std::ranges::count(stems, stem) != 0) throw Error("two columns give {}", stem);
    stems.push_back(stem);
    if (is_text) continue;
    if (stem != "time" && std::ranges::count(kMeasuredPipes, stem, &MeasuredPipe::name) == 0)
      throw Error("no column is named \"{}\"; docs/calibration.md lists them", column);
    const auto is_unit = [&](const auto& unit) { return column == fmt::format("{}_{}", stem, unit.first); };
    if (std::ranges::none_of(kUnits, is_unit))
      throw Error("the column {} has no known unit; name it {}_us, _ms or _ns", column, stem);
  }
  for (const std::string_view needed : {"program", "recording", "time"}) {
    if (std::ranges::count(stems, needed) == 0)
      throw Error("the column {} is missing", needed == "time" ? "time_us" : needed);
  }
}

void CheckTimes(const Times& times) {
  if (times[0] == 0) throw Error("it has no time");
  // The two come from different counters, so they may differ a little.
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > 1.5 * times[0]) {
      throw Error("{} takes {:g} us and the whole launch {:g} us; check the units", kMeasuredPipes[i - 1].name,
                  times[i], times[0]);
    }
  }
}

Measurement ReadOwnRow(const Cells& cells, const fs::path& folder) {
  Times times = {cells.Microseconds("time")};
  for (size_t i = 1; i < times.size(); ++i) times[i] = cells.Microseconds(kMeasuredPipes[i - 1].name);
  CheckTimes(times);
  Measurement row = {cells.Required("program"),
                     cells.Text("variant"),
                     cells.Text("size"),
                     cells.Required("recording"),
                     cells.Text("source"),
                     times,
                     LoadRecording(folder / cells.Required("recording"))};
  const std::string part = cells.Text("part");
  if (!part.empty() && detail::FindPart(part) == nullptr)
    throw Error("no part is named \"{}\"; belay info lists them", part);
  if (!part.empty() && std::string_view(detail::FindPart(part)->name) != row.recording.part->name) {
    throw Error("it was measured on {0} and recorded for {1}; record it with BELAY_SOC={0}", part,
                row.recording.part->name);
  }
  return row;
}

/// Pairs the rows of the vendor's summary with the launches of the same kernel, in the order of both.
class VendorRows {
 public:
  explicit VendorRows(const fs::path& folder) {
    for (size_t launch = 1;; ++launch) {
      const std::string name = fmt::format("launch-{}.recording", launch);
      if (!fs::exists(folder / name)) break;
      Recording recording = LoadRecording(folder / name);
      const std::string kernel = recording.kernel;
      waiting_[kernel].emplace_back(name, std::move(recording));
    }
    if (waiting_.empty())
      throw Error("{} has no launch-1.recording; belay profile --record writes it", folder.string());
  }

  /// Nothing for a task that the recorded program did not launch, such as a built-in operator.
  std::optional<Measurement> Read(const Cells& cells) {
    const auto launches = KernelNamedIn(cells.Required(kVendorName));
    if (launches == waiting_.end()) return std::nullopt;
    if (launches->second.empty())
      throw Error("the device launched {} more often than the recorded run", launches->first);
    Times times = {cells.Number(kVendorTime)};
    for (size_t i = 1; i < times.size(); ++i)
      times[i] = cells.Number(fmt::format("{}_time(us)", kMeasuredPipes[i - 1].name));
    CheckTimes(times);
    auto [file, recording] = std::move(launches->second.front());
    launches->second.pop_front();
    // Nothing tells which launches are versions of one problem, so each is of a size of its own.
    return Measurement{launches->first, file, file, file, "", times, std::move(recording)};
  }

  void RequireAllUsed() const {
    for (const auto& [kernel, launches] : waiting_) {
      if (!launches.empty()) throw Error("it has no row for {}, a launch of {}", launches.front().first, kernel);
    }
  }

 private:
  using Launches = std::map<std::string, std::deque<std::pair<std::string, Recording>>>;

  /// The vendor gives a kernel's name as it is, with a suffix, or mangled.
  Launches::iterator KernelNamedIn(const std::string& task) {
    auto best = waiting_.end();
    for (auto each = waiting_.begin(); each != waiting_.end(); ++each) {
      const std::string& kernel = each->first;
      const bool is_mangled =
          task.starts_with("_Z") && task.find(fmt::format("{}{}", kernel.size(), kernel)) != std::string::npos;
      // A longer name sorts after its prefix, and so wins.
      if (task == kernel || task.starts_with(kernel + "_") || is_mangled) best = each;
    }
    return best;
  }

  Launches waiting_;
};

template <typename Action>
void InRow(const CsvRow& row, Action action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    throw Error("row {}: {}", row.line, error.what());
  }
}

std::vector<Measurement> ReadRows(const std::vector<CsvRow>& rows, const fs::path& table, const fs::path& recordings) {
  if (rows.size() < 2) throw Error("it needs a heading and at least one row");
  std::vector<std::string> columns = rows[0].cells;
  while (columns.back().empty()) columns.pop_back();
  for (std::string& column : columns) boost::to_lower(column);
  std::optional<VendorRows> vendor;
  if (std::ranges::count(columns, kVendorTime) == 0) {
    InRow(rows[0], [&] { CheckColumns(columns); });
  } else if (recordings.empty()) {
    throw Error("it is a summary of the vendor's profiler; name the same program's recordings with --recordings");
  } else {
    vendor.emplace(recordings);
  }
  std::vector<Measurement> measurements;
  for (const CsvRow& row : std::span(rows).subspan(1)) {
    InRow(row, [&] {
      const Cells cells(columns, row);
      std::optional<Measurement> read =
          vendor ? vendor->Read(cells) : ReadOwnRow(cells, recordings.empty() ? table.parent_path() : recordings);
      if (read) measurements.push_back(std::move(*read));
    });
  }
  if (vendor) vendor->RequireAllUsed();
  return measurements;
}

}  // namespace

std::vector<Measurement> ReadTimings(const fs::path& table, const fs::path& recordings) {
  const std::string text = ReadFile(table);
  try {
    return ReadRows(ParseCsv(text), table, recordings);
  } catch (const std::runtime_error& error) {
    throw Error("cannot use {}: {}", table.string(), error.what());
  }
}

std::string FormatTimings(std::span<const Estimate> estimates) {
  std::vector<std::string> heading = {"program", "variant", "size",        "part",
                                      "kind",    "time_us", "left_out_us", "fitted_us"};
  for (const MeasuredPipe& pipe : kMeasuredPipes) heading.push_back(fmt::format("{}_us", pipe.name));
  heading.insert(heading.end(), {"recording", "source"});
  std::string text = FormatCsvRow(heading);
  for (const auto& [row, fitted_us, left_out_us] : estimates) {
    std::vector<std::string> cells = {row->program,
                                      row->variant,
                                      row->size,
                                      row->recording.part->name,
                                      std::string(NameOf(row->recording.kind)),
                                      fmt::to_string(row->us()),
                                      fmt::format("{:.2f}", left_out_us),
                                      fmt::format("{:.2f}", fitted_us)};
    for (const double us : std::span(row->times).subspan(1)) cells.push_back(us != 0 ? fmt::to_string(us) : "");
    cells.insert(cells.end(), {row->recording_file, row->source});
    text += FormatCsvRow(cells);
  }
  return text;
}

}  // namespace belay::frontends::calibrate
