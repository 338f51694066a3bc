#include "runtime/report/sarif.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "belay/runtime/version.h"

namespace belay::detail::check {
namespace {

using Json = nlohmann::ordered_json;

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
          {"properties", {{"kernel", finding.kernel}, {"cores", finding.cores}}}};
}

}  // namespace

std::string FormatSarif(std::span<const CountedFinding> findings) {
  Json rules = Json::array();
  for (const char* kind : kFindingKindNames) rules.push_back({{"id", kind}});
  Json results = Json::array();
  for (const CountedFinding& finding : findings) results.push_back(ResultOf(finding));
  const Json run = {{"tool", {{"driver", {{"name", "belay"}, {"version", BELAY_RUNTIME_VERSION}, {"rules", rules}}}}},
                    {"results", results}};
  const Json log = {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace belay::detail::check
