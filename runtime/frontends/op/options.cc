#include "runtime/frontends/op/options.h"

#include <charconv>
#include <thread>

#include "runtime/operators/device_buffer.h"

namespace belay::frontends {
namespace {

using Action = OpOptions::Action;

template <typename Parse>
auto ParseEachNamed(std::string_view option, const OperatorRequest::Values& texts, Parse parse) {
  std::vector<Named<decltype(parse(std::string()))>> values;
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) throw Error("{} takes NAME=VALUE, not '{}'", option, text);
    const std::string name = text.substr(0, equals);
    const std::string value = text.substr(equals + 1);
    values.push_back({name, Within(option, name, value, [&] { return parse(value); })});
  }
  return values;
}

std::string KeepText(const std::string& text) { return text; }

std::string ParseFileName(const std::string& text) {
  if (text.empty()) throw Error("the name of the file is missing");
  return text;
}

std::optional<double> ParseTolerance(const OperatorRequest::Values& values) {
  if (values.empty()) return std::nullopt;
  const auto tolerance = static_cast<double>(ParseNumber(values.back()));
  if (!(tolerance >= 0)) throw Error("a tolerance cannot be {}", values.back());
  return tolerance;
}

uint64_t ParseKey(const std::string& text) {
  uint64_t key = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, key) != std::from_chars_result{end, {}})
    throw Error("'{}' is no tiling key", text);
  return key;
}

Origin ParseOrigin(const std::string& text) {
  const size_t colon = text.find(':');
  if (colon == std::string::npos) return {.shape = text};
  return {.format = ParseFormat(text.substr(0, colon)), .shape = text.substr(colon + 1)};
}

size_t ParseJobs(const OperatorRequest& request) {
  if (request.jobs.empty()) return std::max(std::thread::hardware_concurrency(), 1U);
  const int64_t jobs = ParseInteger(request.jobs.back());
  if (request.sweep.empty() || jobs < 1) throw Error("--jobs takes a number from 1 up, and needs --sweep");
  return jobs;
}

Action ChooseAction(const OperatorRequest& request) {
  if (!request.aclnn_folder.empty()) return Action::kWriteAclnn;
  if (!request.gtest.empty()) {
    constexpr std::string_view kCompatible[] = {"--gtest", "--ai-cpu", "--folder", "--compiler-option"};
    for (const OperatorOption& option : kOperatorOptions) {
      if (!(request.*option.values).empty() && std::ranges::count(kCompatible, option.name) == 0)
        throw Error("--gtest runs the cases as they are written, so it cannot go with {}", option.name);
    }
    return Action::kRunCpuCases;
  }
  const bool has_tolerance = !request.relative_tolerance.empty() || !request.absolute_tolerance.empty();
  if (has_tolerance && request.expected.empty())
    throw Error("--rtol and --atol need --expect; nothing would be compared");
  if (!request.json.empty() && request.list.empty()) throw Error("--json needs --list");
  const std::array stops = {!request.list.empty(), !request.compile.empty(), !request.tile_only.empty()};
  if (const auto count = std::ranges::count(stops, true); count != 0) {
    if (!request.expected.empty() || !request.outputs.empty() || !request.sweep.empty())
      throw Error(
          "--list, --tile-only and --compile run no kernel, so they cannot go with --expect, --output or --sweep");
    if (count > 1) throw Error("give only one of --list, --tile-only and --compile");
    if (!request.list.empty()) return request.json.empty() ? Action::kList : Action::kListAsJson;
    return request.compile.empty() ? Action::kTileOnly : Action::kCompile;
  }
  if (request.sweep.empty()) return Action::kRun;
  if (!request.outputs.empty()) throw Error("--sweep writes no outputs; leave out --output");
  return Action::kSweep;
}

void ParseExtents(const OperatorRequest::Values& texts, OpOptions& options) {
  for (const auto& [name, text] : ParseEachNamed("--dim", texts, KeepText)) {
    Within("--dim", name, text, [&] {
      const auto ends = SplitRange(text);
      if (!ends) {
        options.extents[name] = ParseInteger(text);
        return;
      }
      if (options.action != Action::kSweep) throw Error("a range needs --sweep");
      const ExtentRange range = {.least = ParseInteger(ends->first), .most = ParseInteger(ends->second)};
      if (range.least < 0 || range.least > range.most) throw Error("the range holds no extent");
      options.swept_extents[name] = range;
    });
  }
}

std::string LastOf(const OperatorRequest::Values& values) { return values.empty() ? "" : values.back(); }

}  // namespace

OpOptions ParseOpOptions(const OperatorRequest& request) {
  OpOptions options = {.action = ChooseAction(request),
                       .project = {.folder = LastOf(request.folder),
                                   .type = LastOf(request.type),
                                   .host_sources = {request.sources.begin(), request.sources.end()},
                                   .kernel_file = LastOf(request.kernel),
                                   .compiler_options = request.compiler_options,
                                   .uses_ai_cpu = !request.ai_cpu.empty()},
                       .inputs = ParseEachNamed("--input", request.inputs, TensorSource::Parse),
                       .attributes = ParseEachNamed("--attr", request.attributes, KeepText),
                       .formats = ParseEachNamed("--format", request.formats, ParseFormat),
                       .seed = request.seed.empty() ? 0 : static_cast<uint64_t>(ParseInteger(request.seed.back())),
                       .output_types = ParseEachNamed("--type", request.types, ParseType),
                       .output_shapes = ParseEachNamed("--shape", request.shapes, KeepText),
                       .output_files = ParseEachNamed("--output", request.outputs, ParseFileName),
                       .expected = ParseEachNamed("--expect", request.expected, TensorSource::Parse),
                       .tolerance = {.relative = ParseTolerance(request.relative_tolerance),
                                     .absolute = ParseTolerance(request.absolute_tolerance)},
                       .aclnn_folder = LastOf(request.aclnn_folder),
                       .aclnn_prefix = LastOf(request.aclnn_prefix),
                       .origins = ParseEachNamed("--origin", request.origins, ParseOrigin),
                       .omitted_outputs = request.omitted,
                       .in_place = ParseEachNamed("--in-place", request.in_place, KeepText),
                       .is_deterministic = !request.deterministic.empty(),
                       .jobs = ParseJobs(request)};
  options.project.checks_integers = options.action == Action::kTileOnly;
  ParseExtents(request.extents, options);
  for (const std::string& key : request.compile) options.keys_to_compile.push_back(ParseKey(key));
  return options;
}

void SetDeterminism(const OpOptions& options) {
  operators::RequireSuccess(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, options.is_deterministic ? 1 : 0));
}

}  // namespace belay::frontends
