#include "runtime/report/coverage_report.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <memory>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/report/coverage_counts.h"

namespace belay::detail {
namespace {

constexpr size_t kMostKeysListed = 200;

constexpr std::string_view kPageStart = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>Belay coverage</title>
<style>
body { font: 15px system-ui, sans-serif; margin: 2em; color: #1b1f24 }
table { border-collapse: collapse }
th, td { padding: 0 .8em; text-align: left; vertical-align: top }
.source { font: 13px ui-monospace, monospace; width: 100% }
.source td { white-space: pre; color: #57606a; text-align: right }
.source td:last-child { color: inherit; text-align: left; width: 100% }
.run { background: #dff3e0 } .partly { background: #fff1c2 } .missed { background: #fbd9d6 }
</style>
<h1>Coverage of device code</h1>
)";

struct Share {
  template <typename Counts>
  void Add(const Counts& counts) {
    for (const auto& [place, count] : counts) run += count != 0 ? 1 : 0;
    all += counts.size();
  }
  std::string Text() const { return fmt::format("{} of {}", run, all); }

  size_t run = 0;
  size_t all = 0;
};

template <typename Counts>
Share ShareOf(const Counts& counts) {
  Share share;
  share.Add(counts);
  return share;
}

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '\r' ? "" : std::string(1, c);
  return escaped;
}

std::string FormatLcov(const Coverage& coverage) {
  std::string text;
  for (const auto& [path, source] : coverage.sources) {
    text += fmt::format("TN:\nSF:{}\n", path);
    // Overloads share a name, and lcov knows a function by its name alone.
    for (const auto& [place, count] : source.functions)
      text += fmt::format("FN:{0},{1}@{0}\nFNDA:{2},{1}@{0}\n", place.first, place.second, count);
    text += fmt::format("FNF:{}\nFNH:{}\n", source.functions.size(), ShareOf(source.functions).run);
    for (const auto& [place, count] : source.branches)
      text += fmt::format("BRDA:{},{},{},{}\n", std::get<0>(place), std::get<1>(place), std::get<2>(place), count);
    text += fmt::format("BRF:{}\nBRH:{}\n", source.branches.size(), ShareOf(source.branches).run);
    for (const auto& [line, count] : source.lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", source.lines.size(), ShareOf(source.lines).run);
  }
  return text;
}

std::string ListMissedKeys(const std::map<uint64_t, uint64_t>& keys) {
  std::vector<uint64_t> missed;
  for (const auto& [key, count] : keys) {
    if (count == 0) missed.push_back(key);
  }
  const size_t unlisted = missed.size() - std::min(missed.size(), kMostKeysListed);
  missed.resize(missed.size() - unlisted);
  return fmt::format("{}{}", fmt::join(missed, ", "), unlisted == 0 ? "" : fmt::format(" and {} more", unlisted));
}

std::string FormatListing(const std::string& path, const Coverage::Source& source) {
  std::map<uint32_t, Share> branches;
  for (const auto& [place, count] : source.branches) branches[std::get<0>(place)].Add(std::map{std::pair(0, count)});
  std::string rows = "<table class=source><tr><th>Line<th>Runs<th>Branches<th>Source\n";
  std::ifstream file(path);
  uint32_t line = 1;
  for (std::string text; std::getline(file, text); ++line) {
    const auto counted = source.lines.find(line);
    const Share taken = branches[line];
    const bool is_counted = counted != source.lines.end();
    const char* state = !is_counted             ? "none"
                        : counted->second == 0  ? "missed"
                        : taken.run < taken.all ? "partly"
                                                : "run";
    rows += fmt::format("<tr class={}><td>{}<td>{}<td>{}<td>{}\n", state, line,
                        is_counted ? std::to_string(counted->second) : "", taken.all != 0 ? taken.Text() : "",
                        Escaped(text));
  }
  return rows + "</table>\n";
}

std::string FormatPage(const Coverage& coverage, const std::string& totals) {
  std::string page = fmt::format("{}<p>Run: {}.</p>\n", kPageStart, totals);
  if (!coverage.keys.empty()) page += "<h2>Tiling keys</h2>\n<table><tr><th>Operator<th>Run<th>Never run\n";
  for (const auto& [name, keys] : coverage.keys)
    page += fmt::format("<tr><td>{}<td>{}<td>{}\n", Escaped(name), ShareOf(keys).Text(), ListMissedKeys(keys));
  if (!coverage.keys.empty()) page += "</table>\n";
  page += "<h2>Sources</h2>\n<table><tr><th>Source<th>Lines<th>Branches<th>Functions\n";
  std::string listings;
  size_t index = 0;
  for (const auto& [path, source] : coverage.sources) {
    page +=
        fmt::format("<tr><td><a href=\"#source{}\">{}</a><td>{}<td>{}<td>{}\n", ++index, Escaped(path),
                    ShareOf(source.lines).Text(), ShareOf(source.branches).Text(), ShareOf(source.functions).Text());
    listings += fmt::format("<h3 id=source{}>{}</h3>\n{}", index, Escaped(path), FormatListing(path, source));
  }
  return page + "</table>\n" + listings + "</html>\n";
}

}  // namespace

std::string WriteCoverageReport(const fs::path& folder) {
  // Of the processes that end together, the last to write must also be the last to read.
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const std::shared_ptr<void> unlock(nullptr, [descriptor](void* /*nothing*/) { close(descriptor); });
  flock(descriptor, LOCK_EX);
  const Coverage coverage = ReadCounts(folder);
  if (coverage.sources.empty())
    throw Error(
        "no kernel was built with --cover, so nothing was counted; add that option to belay-cc or CMAKE_ASC_FLAGS");
  Share lines;
  Share branches;
  Share keys;
  for (const auto& [path, source] : coverage.sources) {
    lines.Add(source.lines);
    branches.Add(source.branches);
  }
  for (const auto& [name, each] : coverage.keys) keys.Add(each);
  const std::string totals = fmt::format("{} lines, {} branches{}", lines.Text(), branches.Text(),
                                         keys.all == 0 ? "" : fmt::format(", {} tiling keys", keys.Text()));
  ReplaceFile(folder / "coverage.info", FormatLcov(coverage));
  ReplaceFile(folder / "index.html", FormatPage(coverage, totals));
  return fmt::format("belay: covered {}; see {}\n", totals, (folder / "index.html").string());
}

}  // namespace belay::detail
