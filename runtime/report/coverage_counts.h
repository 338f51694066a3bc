// The counts of a run with BELAY_COVER. They lie in files that every process maps, so that a crash loses none.
//
// DIR/counts has two files for each unit. NAME.counts is its counters, as 64-bit numbers. NAME.table is text:
//
//   belay coverage 1
//   S STAMP PATH                     a source's size and time when the unit was registered
//   F PATH                           the rows that follow are in this source
//   N COUNTER LINE NAME              a function
//   L COUNTER LINE                   a line
//   B COUNTER LINE ORDINAL ARM       one way out of the line's ORDINAL-th `if` or `switch`
//   K COUNTER KEY OPERATOR           a tiling key
//
// A unit brings all but the first two kinds of row.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

namespace belay::detail {

/// Counters that start at zero, or where an earlier process has left them. They are never unmapped. Throws Error.
uint64_t* MapCounters(const std::filesystem::path& folder, std::string_view table, size_t count);

/// Makes the folder, and removes the counts of earlier runs. Throws Error.
void ResetCounts(const std::filesystem::path& folder);

/// How often each thing has run, over all units. A line of a template counts for all of its instances.
struct Coverage {
  struct Source {
    std::map<std::pair<uint32_t, std::string>, uint64_t> functions;  ///< By line and name.
    std::map<uint32_t, uint64_t> lines;
    std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint64_t> branches;  ///< By line, ordinal and arm.
  };

  std::map<std::string, Source> sources;
  std::map<std::string, std::map<uint64_t, uint64_t>> keys;  ///< Of each operator.
};

/// Leaves out each unit of which a source has changed since. Throws Error for a file of another version.
Coverage ReadCounts(const std::filesystem::path& folder);

}  // namespace belay::detail
