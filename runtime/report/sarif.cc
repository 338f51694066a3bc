#include "runtime/report/sarif.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "belay/runtime/version.h"
#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::detail {
namespace {

using Json = nlohmann::ordered_json;

/// Files below the current folder are named relative to it, as code-review tools expect.
std::string UriOf(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::filesystem::path relative = file.lexically_relative(std::filesystem::current_path(ignored));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  std::string uri = !is_below && file.is_absolute() ? "file://" : "";
  for (const unsigned char c : (is_below ? relative : file).string()) {
    const bool is_plain = (c < 0x80 && std::isalnum(c) != 0) ||
                          std::string_view("/-._~").find(static_cast<char>(c)) != std::string_view::npos;
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json LocationOf(const SourceFrame& frame) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", UriOf(frame.path)}}}, {"region", {{"startLine", std::max(frame.line, 1)}}}}}};
}

Json ResultOf(const CountedFinding& counted) {
  const Finding& finding = counted.finding;
  Json related = Json::array();
  const auto relate = [&](const SourceFrame& frame, const std::string& text) {
    Json location = LocationOf(frame);
    location["id"] = related.size();
    location["message"] = {{"text", text}};
    related.push_back(std::move(location));
  };
  for (size_t i = 1; i < finding.site.frames.size(); ++i) relate(finding.site.frames[i], "called from here");
  for (const Note& note : finding.notes) relate(finding.FrameOf(note.site), note.message);
  return {{"ruleId", NameOf(finding.kind)},
          {"level", finding.severity == Severity::kError ? "error" : "warning"},
          {"message", {{"text", finding.message}}},
          {"locations", Json::array({LocationOf(finding.FrameOf(finding.site))})},
          {"relatedLocations", related},
          {"occurrenceCount", counted.count},
          {"properties", {{"kernel", finding.kernel}, {"cores", finding.cores}, {"identity", counted.identity}}}};
}

// The results come last, one on each line, so that another can take the place of the line that closes the log.
constexpr std::string_view kClosingLine = "\n]}]}\n";

std::string OpeningLine() {
  Json rules = Json::array();
  for (const char* kind : kFindingKindNames) rules.push_back({{"id", kind}});
  const Json tool = {{"driver", {{"name", "belay"}, {"version", BELAY_RUNTIME_VERSION}, {"rules", rules}}}};
  return R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":)" +
         tool.dump() + R"(,"results":[)";
}

std::string LineOf(const CountedFinding& finding, bool is_first) {
  return (is_first ? "\n" : "\n,") + ResultOf(finding).dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Keeps other processes out of a file, which it creates if need be.
class FileLock {
 public:
  explicit FileLock(const fs::path& file) : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  FileLock(const FileLock&) = delete;
  ~FileLock() { close(descriptor_); }

 private:
  int descriptor_;
};

bool IsSharedLog(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string opening, closing(kClosingLine.size(), '\0');
  std::getline(stream, opening);
  stream.seekg(-std::ssize(closing), std::ios::end).read(closing.data(), std::ssize(closing));
  return opening == OpeningLine() && closing == kClosingLine;
}

}  // namespace

void RequireSarifTarget(const fs::path& file) {
  FileReplacement().Add(file);
  if (!fs::is_regular_file(file) || fs::is_empty(file)) return;
  std::ifstream stream(file, std::ios::binary);
  const auto is_outermost = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) { return depth <= 1; };
  if (!Json::parse(stream, is_outermost, /*allow_exceptions=*/false).contains("runs"))
    throw Error("{} is not a SARIF file, so it is left as it is; name another file for the findings", file.string());
}

void WriteSarif(const fs::path& file, std::span<const CountedFinding> findings) {
  std::string text = OpeningLine();
  for (const CountedFinding& finding : findings) text += LineOf(finding, &finding == findings.data());
  ReplaceFile(file, text.append(kClosingLine));
}

SharedSarif::SharedSarif(fs::path file) : file_(std::move(file)) {
  if (fs::exists(file_) && !fs::is_regular_file(file_))
    throw Error("cannot add findings to {}, which is not a plain file", file_.string());
  const FileLock lock(file_);
  if (!IsSharedLog(file_)) {
    RequireSarifTarget(file_);
    WriteFile(file_, OpeningLine().append(kClosingLine));
  }
  read_until_ = OpeningLine().size();
}

void SharedSarif::Add(const CountedFinding& finding) {
  const FileLock lock(file_);
  if (!IsSharedLog(file_) || fs::file_size(file_) < read_until_ + kClosingLine.size()) {
    throw Error("cannot add a finding to {}, which something else has changed", file_.string());
  }
  const size_t end = fs::file_size(file_) - kClosingLine.size();
  std::fstream stream(file_, std::ios::binary | std::ios::in | std::ios::out);
  stream.seekg(static_cast<std::streamoff>(read_until_ + 1));
  for (std::string line; read_until_ < end && std::getline(stream, line); read_until_ += line.size() + 1) {
    const Json result = Json::parse(line.substr(line.starts_with(',') ? 1 : 0), nullptr, /*allow_exceptions=*/false);
    if (result.is_object()) identities_.insert(result.value("/properties/identity"_json_pointer, ""));
  }
  if (identities_.contains(finding.identity)) return;
  stream.seekp(static_cast<std::streamoff>(end)) << LineOf(finding, end == OpeningLine().size()) << kClosingLine;
  if (!stream.flush()) throw Error("cannot write {}: {}", file_.string(), std::strerror(errno));
}

}  // namespace belay::detail
