#include "runtime/report/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/base/error.h"
#include "runtime/base/log.h"

namespace belay::detail {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFrame, file, path, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceSite, frames, api_call)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, site, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, severity, kind, effect, site, message, notes, kernel, kernel_frame, cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::NewFinding, finding, identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::Occurrences, identity, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::HiddenFinding, identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::ProfiledLaunch, kernel, estimated_us, folder, summary)

namespace {

using Json = nlohmann::json;

constexpr uint64_t kVersion = 1;
constexpr off_t kCountersBytes = 4096;

/// A line is a pair: which alternative of Record it holds, and that alternative's members.
template <size_t kIndex = 0>
Journal::Record ParseRecord(const Json& line) {
  if constexpr (kIndex + 1 < std::variant_size_v<Journal::Record>) {
    if (line.at(0) != kIndex) return ParseRecord<kIndex + 1>(line);
  }
  return line.at(1).get<std::variant_alternative_t<kIndex, Journal::Record>>();
}

int OpenUnnamed() {
  const int descriptor = memfd_create("belay-journal", MFD_CLOEXEC);
  fcntl(descriptor, F_SETFL, O_APPEND);
  return descriptor;
}

}  // namespace

Journal::Journal(const std::filesystem::path& file)
    : descriptor_(file.empty() ? OpenUnnamed() : open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
  const auto require = [&](bool has_worked) {
    if (!has_worked) throw Error("cannot open the journal {}: {}", file.string(), std::strerror(errno));
  };
  struct stat status = {};
  require(descriptor_ >= 0 && flock(descriptor_, LOCK_SH) == 0 && fstat(descriptor_, &status) == 0);
  inode_ = status.st_ino;
  const bool is_new = status.st_size == 0;
  require(!is_new || posix_fallocate(descriptor_, 0, kCountersBytes) == 0);
  void* page = mmap(nullptr, kCountersBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  require(page != MAP_FAILED);
  counters_ = static_cast<Counters*>(page);
  if (is_new) counters_->version = kVersion;
  if (counters_->version != kVersion)
    throw Error("the belay command is of another version than the libraries that this program uses");
}

Journal::~Journal() {
  munmap(counters_, kCountersBytes);
  close(descriptor_);
}

void Journal::Append(const Record& record) const {
  const Json members = std::visit([](const auto& each) { return Json(each); }, record);
  const std::string line =
      Json::array({record.index(), members}).dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  // A program that closes every descriptor may have given this number to a file of its own.
  struct stat status = {};
  const bool is_still_open = fstat(descriptor_, &status) == 0 && status.st_ino == inode_;
  if (is_still_open && write(descriptor_, line.data(), line.size()) == std::ssize(line)) return;
  if (counters_->failures++ == 0) {
    Log(LogLevel::kError, "cannot record this process's results: {}",
        is_still_open ? std::strerror(errno) : "the program has closed Belay's file");
  }
}

void Journal::ForEachRecord(const std::function<void(const Record&)>& visit) const {
  std::ifstream stream(fmt::format("/proc/self/fd/{}", descriptor_), std::ios::binary);
  if (!stream.seekg(kCountersBytes)) ++counters_->failures;
  for (std::string line; std::getline(stream, line);) {
    const Json parsed = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (parsed.is_discarded()) {
      ++counters_->failures;
    } else {
      visit(ParseRecord(parsed));
    }
  }
}

void Journal::ForwardTo(const Journal& outer) const {
  ForEachRecord([&](const Record& record) { outer.Append(record); });
  outer.counters_->launches_begun += counters_->launches_begun;
  outer.counters_->launches_ended += counters_->launches_ended;
  outer.counters_->failures += counters_->failures;
}

bool Journal::WaitForWriters() const { return flock(descriptor_, LOCK_EX) == 0; }

}  // namespace belay::detail
