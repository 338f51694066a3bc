#include "runtime/report/coverage_counts.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::detail {
namespace {

constexpr std::string_view kHeading = "belay coverage 1";

std::string StampOf(const fs::path& source) {
  std::error_code missing;
  return fmt::format("{}@{}", fs::file_size(source, missing),
                     fs::last_write_time(source, missing).time_since_epoch().count());
}

fs::path MakeCountsFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder / "counts", error);
  if (error) throw Error("cannot make the folder {}: {}", (folder / "counts").string(), error.message());
  return folder / "counts";
}

std::string RestOfRow(std::istream& row) {
  std::string rest;
  std::getline(row >> std::ws, rest);
  return rest;
}

void AddUnit(const fs::path& table_file, Coverage& coverage) {
  std::istringstream table(ReadFile(table_file));
  if (RestOfRow(table) != kHeading)
    throw Error("{} is from another version of Belay; delete its folder", table_file.string());
  const std::string counters = ReadFile(fs::path(table_file).replace_extension(".counts"));
  Coverage::Source* source = nullptr;
  for (char kind = 0; table >> kind;) {
    if (kind == 'S') {
      std::string stamp;
      table >> stamp;
      if (stamp != StampOf(RestOfRow(table))) return;
      continue;
    }
    if (kind == 'F') {
      source = &coverage.sources[RestOfRow(table)];
      continue;
    }
    uint64_t counter = 0;
    uint64_t place = 0;
    uint64_t count = 0;
    table >> counter >> place;
    if (!table || counter >= counters.size() / sizeof(count) || (kind != 'K' && source == nullptr))
      throw Error("{} is damaged; delete its folder", table_file.string());
    std::memcpy(&count, &counters[counter * sizeof(count)], sizeof(count));
    if (kind == 'K') coverage.keys[RestOfRow(table)][place] += count;
    if (kind == 'N') source->functions[{place, RestOfRow(table)}] += count;
    if (kind == 'L') source->lines[place] += count;
    if (uint32_t ordinal = 0, arm = 0; kind == 'B' && table >> ordinal >> arm)
      source->branches[{place, ordinal, arm}] += count;
  }
}

}  // namespace

uint64_t* MapCounters(const fs::path& folder, std::string_view table, size_t count) {
  std::string text = fmt::format("{}\n", kHeading);
  std::istringstream rows{std::string(table)};
  for (std::string row; std::getline(rows, row);) {
    if (row.starts_with("F ")) text += fmt::format("S {} {}\n", StampOf(row.substr(2)), row.substr(2));
  }
  text += table;
  const fs::path name = MakeCountsFolder(folder) / fmt::format("{:016x}", std::hash<std::string>()(text));
  const fs::path file = fs::path(name).replace_extension(".counts");
  const size_t bytes = std::max<size_t>(count, 1) * sizeof(uint64_t);
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // The disk's blocks are taken now, because a store to a page that has none would end the process.
  const int failure = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  void* const counters =
      failure == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : MAP_FAILED;
  const int cause = failure != 0 ? failure : errno;
  close(descriptor);
  if (counters == MAP_FAILED) throw Error("cannot count in {}: {}", file.string(), std::strerror(cause));
  UpdateFile(fs::path(name).replace_extension(".table"), text);
  return static_cast<uint64_t*>(counters);
}

void ResetCounts(const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(MakeCountsFolder(folder))) {
    if (file.extension() == ".table" || file.extension() == ".counts") fs::remove(file);
  }
}

Coverage ReadCounts(const fs::path& folder) {
  Coverage coverage;
  for (const fs::path& file : fs::directory_iterator(MakeCountsFolder(folder))) {
    if (file.extension() == ".table") AddUnit(file, coverage);
  }
  return coverage;
}

}  // namespace belay::detail
