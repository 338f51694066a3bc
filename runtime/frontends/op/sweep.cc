#include "runtime/frontends/op/sweep.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/frontends/op/plan.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// No input of a case is larger. This is twice what the cores hold together, so each of them loops.
constexpr int64_t kMostBytes = int64_t{20} << 20;
/// Tiling reads the values of small inputs only.
constexpr size_t kMostFilledForTiling = 4096;
constexpr int kMixedCases = 24;
constexpr unsigned kTilingSeconds = 10;

/// One named extent that the sweep varies.
struct Axis {
  int64_t usual = 0;  ///< Its value while others vary; 0 until one is found.
  int64_t least = 1;
  int64_t most = INT32_MAX;
};

struct TilingOutcome {
  enum class Kind : uint8_t { kCrashed, kRefused, kAccepted } kind = Kind::kCrashed;
  uint64_t key = 0;
  uint32_t blocks = 0;
};

class Sweeper {
 public:
  Sweeper(const Signature& signature, OperatorRequest request) : signature_(signature), request_(std::move(request)) {
    if (!request_.outputs.empty()) throw Error("--sweep writes no outputs; leave out --output");
    fixed_ = FixedExtents(request_);
    FindAxes();
    if (axes_.empty()) throw Error("--sweep has no extent to vary; generate an input, as in --input x=float16:M,N");
    for (const std::string& text : request_.extents) {
      const Setting setting = ParseSetting("--dim", text);
      const auto range = SplitRange(setting.value);
      if (!range) continue;
      if (!axes_.contains(setting.name)) throw Error("--dim {}: no shape has an extent of that name", text);
      Axis& axis = axes_[setting.name] = {0, ParseInteger(range->first), ParseInteger(range->second)};
      if (axis.least < 0 || axis.least > axis.most) throw Error("--dim {}: the range holds no extent", text);
    }
    request_.sweep.clear();
  }

  bool Run() {
    FindUsualExtents();
    for (const auto& [name, axis] : axes_) VaryOne(name);
    VaryAll();
    refused_ = std::erase_if(
        cases_, [&](const NamedExtents& each) { return Probe(each).kind == TilingOutcome::Kind::kRefused; });
    return RunCases();
  }

 private:
  /// The names in the inputs' shapes. If there are none, each distinct extent above 1 gets one.
  void FindAxes() {
    for (const std::string& text : request_.inputs) {
      const TensorSource source = TensorSource::Parse(ParseSetting("--input", text).value);
      if (!source.file.empty()) continue;
      for (const std::string& extent : SplitList(*source.shape)) {
        if (isupper(extent[0]) && !fixed_.contains(extent)) axes_[extent];
      }
    }
    if (!axes_.empty() || !fixed_.empty()) return;
    const auto name_extents = [&](const std::string& shape, bool may_add) {
      std::vector<std::string> extents = SplitList(shape);
      for (std::string& extent : extents) {
        const int64_t value = ParseInteger(extent);
        if (value > 1 && may_add) axes_["D" + extent].usual = value;
        if (axes_.contains("D" + extent)) extent.insert(0, "D");
      }
      return fmt::format("{}", fmt::join(extents, ","));
    };
    const auto name_tensor = [&](std::string& text, bool may_add) {
      const Setting setting = ParseSetting(may_add ? "--input" : "--expect", text);
      const TensorSource source = TensorSource::Parse(setting.value);
      const bool is_listed =
          !source.values.empty() && !SplitRange(source.values) && SplitList(source.values).size() > 1;
      if (source.file.empty() && !is_listed)
        text = fmt::format("{}={}:{}{}{}", setting.name, NameOf(*source.type), name_extents(*source.shape, may_add),
                           source.values.empty() ? "" : ":", source.values);
    };
    for (std::string& text : request_.inputs) name_tensor(text, true);
    for (std::string& text : request_.expected) name_tensor(text, false);
    for (std::string& text : request_.shapes) {
      const Setting setting = ParseSetting("--shape", text);
      text = setting.name + "=" + name_extents(setting.value, false);
    }
  }

  OperatorRequest RequestFor(NamedExtents extents) const {
    OperatorRequest request = request_;
    request.extents.clear();
    extents.insert(fixed_.begin(), fixed_.end());
    for (const auto& [name, value] : extents) request.extents.push_back(fmt::format("{}={}", name, value));
    return request;
  }

  bool IsWithinLimits(NamedExtents extents) const {
    if (std::ranges::any_of(extents, [&](const auto& each) {
          return each.second < axes_.at(each.first).least || each.second > axes_.at(each.first).most;
        }))
      return false;
    extents.insert(fixed_.begin(), fixed_.end());
    return std::ranges::all_of(request_.inputs, [&](const std::string& text) {
      const TensorSource source = TensorSource::Parse(ParseSetting("--input", text).value);
      if (!source.file.empty()) return true;
      const int64_t bytes =
          ge::GetSizeInBytes(ToShape(ParseShape(*source.shape, extents)).GetShapeSize(), *source.type);
      return bytes >= 0 && bytes <= kMostBytes;
    });
  }

  /// Runs the host functions alone, in a child, since they may crash.
  const TilingOutcome& Probe(const NamedExtents& extents) {
    const auto [known, is_new] = outcomes_.try_emplace(extents);
    if (!is_new) return known->second;
    int ends[2];
    std::fflush(nullptr);
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) throw Error("cannot start a process: {}", std::strerror(errno));
    if (child == 0) {
      TilingOutcome outcome = {TilingOutcome::Kind::kRefused};
      alarm(kTilingSeconds);
      for (FILE* stream : {stdout, stderr}) std::ignore = std::freopen("/dev/null", "w", stream);
      try {
        const Plan plan = MakePlan(signature_, RequestFor(extents), kMostFilledForTiling);
        plan.call->RunTiling();
        outcome = {TilingOutcome::Kind::kAccepted, plan.call->node().choices.key, plan.call->node().choices.blocks};
      } catch (const HostFault&) {
        outcome = {TilingOutcome::Kind::kCrashed};
      } catch (const Error&) {
        // The operator may refuse any shape.
      }
      _exit(write(ends[1], &outcome, sizeof(outcome)) < 0 ? 1 : 0);
    }
    close(ends[1]);
    std::ignore = read(ends[0], &known->second, sizeof(TilingOutcome));
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return known->second;
  }

  void FindUsualExtents() {
    for (const int64_t guess : {16, 64, 4, 256, 2, 1}) {
      for (const auto& [name, axis] : axes_)
        usual_[name] = axis.usual != 0 ? axis.usual : std::clamp(guess, axis.least, axis.most);
      if (Probe(usual_).kind != TilingOutcome::Kind::kRefused) {
        cases_.insert(usual_);
        return;
      }
    }
    // This throws, with the operator's own reasons.
    MakePlan(signature_, RequestFor(usual_)).call->RunTiling();
  }

  /// The edges of a block and of a repeat for elements of 2 and 4 bytes, of the cores, and of tiles.
  std::set<int64_t> Landmarks() const {
    const int64_t cores = signature_.part->vector_cores;
    std::set<int64_t> marks = {1, 2, 3};
    for (const int64_t edge : {int64_t{8}, int64_t{16}, int64_t{32}, int64_t{64}, int64_t{128},
                               int64_t{signature_.part->cube_cores}, cores, 16 * cores, int64_t{4096}})
      marks.insert({edge - 1, edge, edge + 1});
    for (int64_t edge = 256; edge <= kMostBytes; edge *= 4) marks.insert({edge, edge + 1});
    return marks;
  }

  void VaryOne(const std::string& name) {
    const auto with = [&](int64_t value) {
      NamedExtents extents = usual_;
      extents[name] = value;
      return extents;
    };
    // Whether tiling takes another branch: a new key, a refusal, or the last core coming into use.
    const auto branch = [&](int64_t value) {
      const TilingOutcome& outcome = Probe(with(value));
      const bool is_full = outcome.blocks == signature_.part->vector_cores;
      return std::tuple(outcome.kind, outcome.key, outcome.blocks == 1, is_full);
    };
    std::set<int64_t> marks = Landmarks();
    marks.insert({axes_[name].least, axes_[name].most});
    std::optional<int64_t> previous;
    for (const int64_t mark : marks) {
      if (!IsWithinLimits(with(mark))) continue;
      cases_.insert(with(mark));
      const bool has_edge = branch(mark) != branch(previous.value_or(mark));
      int64_t low = previous.value_or(mark), high = *(previous = mark);
      while (has_edge && high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        (branch(middle) == branch(low) ? low : high) = middle;
      }
      if (has_edge) cases_.insert({with(low), with(high)});
    }
  }

  /// Mixes the values that were found one axis at a time.
  void VaryAll() {
    const std::vector<NamedExtents> singles(cases_.begin(), cases_.end());
    std::mt19937_64 random(request_.seed.empty() ? 0 : ParseInteger(request_.seed.back()));
    for (int tries = 0, added = 0; axes_.size() > 1 && added < kMixedCases && tries < 100 * kMixedCases; ++tries) {
      NamedExtents extents;
      for (const auto& [name, axis] : axes_) extents[name] = singles[random() % singles.size()].at(name);
      if (IsWithinLimits(extents) && Probe(extents).kind != TilingOutcome::Kind::kRefused &&
          cases_.insert(extents).second)
        ++added;
    }
  }

  std::string Reproduce(const OperatorRequest& request) const {
    std::string line = fmt::format("belay op --check --soc {}", signature_.part->name);
    for (const std::string& word : UserArguments(request)) line += " " + QuoteForShell(word);
    return line;
  }

  bool RunCases() {
    const ScratchFolder scratch;
    std::set<uint64_t> keys;
    size_t done = 0, failed = 0, warned = 0;
    for (const NamedExtents& extents : cases_) {
      const OperatorRequest request = RequestFor(extents);
      const TilingOutcome& tiling = Probe(extents);
      fmt::print("[{}/{}] {}: ", ++done, cases_.size(), fmt::join(request.extents, " "));
      if (tiling.kind == TilingOutcome::Kind::kAccepted)
        fmt::print("key {}, blocks {}: ", *keys.insert(tiling.key).first, tiling.blocks);
      std::fflush(stdout);
      const int status =
          belay::Run(RunnerCommand(request), {.output = scratch / "output", .errors = scratch / "errors"});
      const std::string errors = ReadFile(scratch / "errors");
      const bool has_warning = errors.find(": warning: [") != std::string::npos;
      fmt::print("{}\n", status != 0 ? "FAILED" : has_warning ? "warning" : "ok");
      if (status == 0 && !has_warning) continue;
      // The same fault tends to recur, so only the first is shown whole.
      if (++(status != 0 ? failed : warned) == 1) fmt::print("{}{}", ReadFile(scratch / "output"), errors);
      fmt::print("  {}\n", Reproduce(request));
    }
    fmt::print("{} shapes: {} failed, {} gave warnings; tiling keys {}; the operator refused {} more\n", cases_.size(),
               failed, warned, fmt::join(keys, ", "), refused_);
    return failed == 0 && !cases_.empty();
  }

  const Signature& signature_;
  OperatorRequest request_;
  NamedExtents fixed_, usual_;
  std::map<std::string, Axis> axes_;
  std::map<NamedExtents, TilingOutcome> outcomes_;
  std::set<NamedExtents> cases_;
  size_t refused_ = 0;
};

}  // namespace

bool Sweep(const Signature& signature, OperatorRequest request) { return Sweeper(signature, std::move(request)).Run(); }

}  // namespace belay::operators
