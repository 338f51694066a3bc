#include "runtime/frontends/op/sweep.h"

#include <fmt/format.h>

#include <deque>
#include <future>
#include <set>
#include <sstream>

#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/frontends/op/plan.h"
#include "runtime/frontends/op/sweep_cases.h"

namespace belay::frontends {
namespace {

using Outcome = TilingOutcome::Kind;

constexpr size_t kMostKeysListed = 20;

OperatorRequest::Values Spell(const std::vector<Named<TensorSource>>& tensors) {
  OperatorRequest::Values texts;
  for (const auto& [name, source] : tensors) texts.push_back(name + "=" + source.Spell());
  return texts;
}

bool IsTilingOnly(const SweepCase& one_case) { return one_case.options.action == OpOptions::Action::kTileOnly; }

/// The command line of one case. The shapes come from its options, in which the sweep may have named the extents.
OperatorRequest RequestFor(OperatorRequest request, const SweepCase& one_case) {
  const OpOptions& options = one_case.options;
  request.sweep.clear();
  request.jobs.clear();
  request.inputs = Spell(options.inputs);
  request.expected = Spell(options.expected);
  request.shapes.clear();
  for (const auto& [name, shape] : options.output_shapes) request.shapes.push_back(name + "=" + shape);
  request.extents.clear();
  for (const auto& [name, value] : options.extents) request.extents.push_back(fmt::format("{}={}", name, value));
  if (options.is_deterministic) request.deterministic = {"1"};
  if (IsTilingOnly(one_case)) {
    request.tile_only = {"1"};
    request.expected = request.relative_tolerance = request.absolute_tolerance = {};
  }
  return request;
}

std::string CommandToRepeat(const OperatorRequest& request, const detail::Part& part) {
  const char* checks = !request.tile_only.empty() ? "" : ProcessSettings().strict ? " --check --strict" : " --check";
  std::string line = fmt::format("belay op{} --soc {}", checks, part.name);
  for (const std::string& word : UserArguments(request)) line += " " + QuoteForShell(word);
  return line;
}

struct CaseResult {
  int status = 0;
  std::string output;
  std::string errors;
};

CaseResult RunCase(const OperatorRequest& request, const TilingOutcome& tiling) {
  if (tiling.kind == Outcome::kHung) return {.status = 1, .errors = "belay: error: the tiling function does not end\n"};
  const ScratchFolder scratch;
  const int status = Run(RunnerCommand(request), {.output = scratch / "output", .errors = scratch / "errors"});
  return {status, ReadFile(scratch / "output"), ReadFile(scratch / "errors")};
}

/// The same fault tends to recur with other numbers. This passes on each message only once.
class MessageFilter {
 public:
  std::string KeepNew(const CaseResult& result) {
    std::string kept;
    bool is_new = true;
    bool has_message = false;
    bool has_new_message = false;
    std::istringstream lines(result.errors);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("belay: compiling ")) continue;
      if (const size_t level = std::min(line.find(": error: "), line.find(": warning: ")); level != std::string::npos) {
        is_new = seen_.insert(IdentityOf(line, level)).second;
        has_message = true;
        has_new_message = has_new_message || is_new;
      }
      if (is_new) kept += line + "\n";
    }
    // A failure with no message is a wrong output.
    if (!has_message) has_new_message = seen_.insert("").second;
    return has_new_message ? result.output + kept : "";
  }

 private:
  /// A finding is known by its place and its kind, and another message by its words before the inputs that it lists.
  static std::string IdentityOf(const std::string& line, size_t level) {
    if (const size_t kind = line.find(": [", level); kind != std::string::npos)
      return line.substr(0, line.find(']', kind));
    std::string words = line.substr(level, line.find(" for ", level) - level);
    std::erase_if(words, isdigit);
    return line.substr(0, level) + words;
  }

  std::set<std::string> seen_;
};

/// The keys that the kernels of these cases have branches for, and that no case chose.
std::set<uint64_t> FindUnreachedKeys(const operators::Operator& op, const std::vector<const SweepCase*>& completed) {
  std::set<uint64_t> declared;
  std::set<operators::Combination> combinations;
  for (const SweepCase* each : completed) {
    Plan plan(op, each->options, Plan::Purpose::kTilingOnly);
    if (!combinations.insert(plan.SuggestCombination()).second) continue;
    SetDeterminism(each->options);
    declared.merge(plan.Prepare().DeclaredKeys());
  }
  for (const SweepCase* each : completed) declared.erase(each->tiling.key);
  return declared;
}

std::string ListKeys(const std::set<uint64_t>& keys) {
  const size_t listed = std::min(keys.size(), kMostKeysListed);
  return fmt::format("{}{}", fmt::join(keys.begin(), std::next(keys.begin(), static_cast<ptrdiff_t>(listed)), ", "),
                     listed == keys.size() ? "" : fmt::format(" and {} more", keys.size() - listed));
}

}  // namespace

bool Sweep(const operators::Operator& op, OpOptions options, const OperatorRequest& request) {
  const size_t jobs = options.jobs;
  const auto [cases, refused] = ChooseSweepCases(op, std::move(options));
  std::deque<std::future<CaseResult>> running;
  MessageFilter messages;
  std::vector<const SweepCase*> completed;
  std::set<uint64_t> keys;
  size_t failed = 0;
  size_t warned = 0;
  for (size_t index = 0; index < cases.size(); ++index) {
    for (size_t next = index + running.size(); next < cases.size() && running.size() < jobs; ++next)
      running.push_back(std::async(std::launch::async, RunCase, RequestFor(request, cases[next]), cases[next].tiling));
    const SweepCase& one_case = cases[index];
    const bool has_kernel = one_case.tiling.kind == Outcome::kAccepted && one_case.tiling.blocks != 0;
    fmt::print("[{}/{}] {}: ", index + 1, cases.size(), one_case.label);
    if (has_kernel) fmt::print("key {}, blocks {}: ", one_case.tiling.key, one_case.tiling.blocks);
    std::fflush(stdout);
    const CaseResult result = running.front().get();
    running.pop_front();
    if (has_kernel && !IsTilingOnly(one_case)) keys.insert(one_case.tiling.key);
    if (has_kernel && !IsTilingOnly(one_case) && result.status == 0) completed.push_back(&one_case);
    if (result.status == 0 && result.errors.find(": warning: [") == std::string::npos) {
      fmt::print("ok\n");
      continue;
    }
    ++(result.status != 0 ? failed : warned);
    fmt::print("{}\n{}  {}\n", result.status != 0 ? "FAILED" : "warning", messages.KeepNew(result),
               CommandToRepeat(RequestFor(request, one_case), *op.signature().part));
  }
  fmt::print("{} cases: {} failed, {} gave warnings; tiling keys {}; the operator refused {} more\n", cases.size(),
             failed, warned, ListKeys(keys), refused);
  std::set<uint64_t> unreached = FindUnreachedKeys(op, completed);
  std::erase_if(unreached, [&](uint64_t key) { return keys.contains(key); });
  if (!unreached.empty()) fmt::print("tiling keys that no case reached: {}\n", ListKeys(unreached));
  return failed == 0 && !cases.empty();
}

}  // namespace belay::frontends
