#include "runtime/frontends/op/sweep_shapes.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <ranges>
#include <set>

#include "runtime/frontends/op/plan.h"

namespace belay::frontends {
namespace {

using Outcome = TilingOutcome::Kind;

/// No input of a case is larger. This is twice what the cores hold together, so each of them loops.
constexpr int64_t kMostBytes = int64_t{20} << 20;
constexpr int kMixedCases = 24;
constexpr unsigned kTilingSeconds = 10;

/// One named extent that the sweep varies.
struct Axis {
  ExtentRange range;
  std::optional<int64_t> usual;  ///< Its value while others vary, if the user gave one.
};

using Axes = std::map<std::string, Axis>;

/// A tensor with a list of values keeps its shape, since the list must fill it.
bool CanVary(const TensorSource& source) {
  return source.file.empty() && (SplitRange(source.values) || SplitList(source.values).size() <= 1);
}

/// Names each distinct extent above 1 in the inputs, so that equal extents vary together: 64 becomes D64.
void NameExtents(OpOptions& options, Axes& axes) {
  for (const auto& [name, source] : options.inputs) {
    if (!CanVary(source)) continue;
    for (const std::string& extent : SplitList(*source.shape)) {
      if (!std::ranges::all_of(extent, isdigit)) continue;
      if (const int64_t value = ParseInteger(extent); value > 1)
        axes["D" + extent].usual = options.usual_extents["D" + extent] = value;
    }
  }
  const auto use_names = [&](std::string& shape) {
    std::vector<std::string> extents = SplitList(shape);
    for (std::string& extent : extents) {
      if (axes.contains("D" + extent)) extent.insert(0, "D");
    }
    shape = fmt::format("{}", fmt::join(extents, ","));
  };
  for (auto* tensors : {&options.inputs, &options.expected}) {
    for (auto& [name, source] : *tensors) {
      if (CanVary(source)) use_names(*source.shape);
    }
  }
  for (auto& [name, shape] : options.output_shapes) use_names(shape);
  for (auto& [name, origin] : options.origins) use_names(origin.shape);
}

Axes FindAxes(OpOptions& options) {
  Axes axes;
  for (const auto& [name, source] : options.inputs) {
    if (!source.file.empty()) continue;
    for (const std::string& extent : NamesIn(*source.shape)) {
      if (!options.extents.contains(extent)) axes.try_emplace(extent);
    }
  }
  if (axes.empty() && options.extents.empty()) NameExtents(options, axes);
  for (auto& [name, axis] : axes) {
    if (options.usual_extents.contains(name)) axis.usual = options.usual_extents.at(name);
  }
  if (axes.empty()) throw Error("--sweep has no extent to vary; generate an input, as in --input x=float16:M,N");
  for (const auto& [name, range] : options.swept_extents) {
    if (!axes.contains(name)) throw Error("--dim {}: no shape has an extent of that name", name);
    axes[name] = {.range = range};
  }
  return axes;
}

class ShapeChooser {
 public:
  ShapeChooser(const operators::Operator& op, OpOptions& options)
      : operator_(op), part_(*op.signature().part), options_(options), axes_(FindAxes(options)) {}

  SweepShapes Choose() {
    FindUsualExtents();
    for (const auto& [name, axis] : axes_) VaryOne(name);
    VaryAll();
    SweepShapes shapes;
    for (const NamedExtents& extents : cases_) {
      if (Probe(extents).kind == Outcome::kRefused) {
        ++shapes.refused;
      } else {
        shapes.cases.emplace(extents, Probe(extents));
      }
    }
    for (const NamedExtents& extents : HugeShapes()) {
      if (Probe(extents).kind != Outcome::kRefused) shapes.huge_cases.emplace(extents, Probe(extents));
    }
    return shapes;
  }

 private:
  bool IsInRange(const NamedExtents& extents) const {
    return std::ranges::all_of(extents, [&](const auto& each) {
      const ExtentRange& range = axes_.at(each.first).range;
      return each.second >= range.least && each.second <= range.most;
    });
  }

  /// The elements of a generated input, or a negative number if no tensor has that shape.
  int64_t CountElements(const TensorSource& source, NamedExtents extents) const {
    extents.insert(options_.extents.begin(), options_.extents.end());
    return source.file.empty() ? operators::ToShape(ParseShape(*source.shape, extents)).GetShapeSize() : 0;
  }

  bool IsSmall(const TensorSource& source, const NamedExtents& extents) const {
    const int64_t count = CountElements(source, extents);
    return count == 0 ||
           (count > 0 && count <= 8 * kMostBytes && ge::GetSizeInBytes(count, *source.type) <= kMostBytes);
  }

  bool IsWithinLimits(const NamedExtents& extents) const {
    return IsInRange(extents) &&
           std::ranges::all_of(options_.inputs, [&](const auto& input) { return IsSmall(input.value, extents); });
  }

  /// For each axis, the least values at which an input has 2^31 and 2^32 elements.
  std::set<NamedExtents> HugeShapes() const {
    const operators::Signature& signature = operator_.signature();
    std::set<NamedExtents> shapes;
    for (const auto& [name, axis] : axes_) {
      for (const int64_t elements : {int64_t{1} << 31, int64_t{1} << 32}) {
        const auto is_too_few = [&](int64_t value) {
          return std::ranges::all_of(options_.inputs, [&](const auto& input) {
            const int64_t count = CountElements(input.value, UsualBut(name, value));
            return count >= 0 && count < elements;
          });
        };
        const NamedExtents extents =
            UsualBut(name, *std::ranges::partition_point(std::views::iota(int64_t{1}, elements), is_too_few));
        // The values that host code reads would need real memory.
        const auto can_be_made = [&](const Named<TensorSource>& input) {
          return IsSmall(input.value, extents) ||
                 !signature.IsReadOnHost(operators::FindNamed(signature.inputs, input.name).value());
        };
        if (IsInRange(extents) && std::ranges::all_of(options_.inputs, can_be_made)) shapes.insert(extents);
      }
    }
    return shapes;
  }

  operators::Tiling RunTiling(const NamedExtents& extents) const {
    OpOptions options = options_;
    options.extents.insert(extents.begin(), extents.end());
    SetDeterminism(options);
    Plan plan(operator_, options, Plan::Purpose::kTilingOnly);
    return plan.Prepare().tiling().value_or(operators::Tiling());
  }

  TilingOutcome TryTiling(const NamedExtents& extents) const {
    try {
      const operators::Tiling tiling = RunTiling(extents);
      return {.kind = Outcome::kAccepted,
              .key = tiling.key,
              .blocks = tiling.blocks,
              .asks_determinism = tiling.asks_determinism};
    } catch (const operators::HostFault&) {
      return {.kind = Outcome::kFaulted};
    } catch (const Error&) {
      return {.kind = Outcome::kRefused};
    }
  }

  /// Runs the host functions in a child, since they may crash or hang. A child that sends nothing has faulted.
  const TilingOutcome& Probe(const NamedExtents& extents) {
    const auto [known, is_new] = outcomes_.try_emplace(extents);
    if (!is_new) return known->second;
    int ends[2];
    std::fflush(nullptr);
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) throw Error("cannot start a process: {}", std::strerror(errno));
    if (child == 0) {
      alarm(kTilingSeconds);
      for (FILE* stream : {stdout, stderr}) std::ignore = std::freopen("/dev/null", "w", stream);
      const TilingOutcome outcome = TryTiling(extents);
      _exit(write(ends[1], &outcome, sizeof(outcome)) < 0 ? 1 : 0);
    }
    close(ends[1]);
    std::ignore = read(ends[0], &known->second, sizeof(TilingOutcome));
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) known->second.kind = Outcome::kHung;
    return known->second;
  }

  void FindUsualExtents() {
    for (const int64_t guess : {16, 64, 4, 256, 2, 1}) {
      for (const auto& [name, axis] : axes_)
        usual_[name] = axis.usual.value_or(std::clamp(guess, axis.range.least, axis.range.most));
      if (Probe(usual_).kind != Outcome::kRefused) {
        cases_.insert(usual_);
        return;
      }
    }
    // This throws, with the operator's own reasons.
    RunTiling(usual_);
  }

  /// The edges of a block and of a repeat for elements of 2 and 4 bytes, of the cores, and of tiles.
  std::set<int64_t> EdgeValues() const {
    const int64_t cores = part_.vector_cores;
    const int64_t edges[] = {8, 16, 32, 64, 128, part_.cube_cores, cores, 16 * cores, 4096};
    std::set<int64_t> values = {0, 1, 2, 3};
    for (const int64_t edge : edges) values.insert({edge - 1, edge, edge + 1});
    for (int64_t edge = 256; edge <= kMostBytes; edge *= 4) values.insert({edge, edge + 1});
    return values;
  }

  NamedExtents UsualBut(const std::string& name, int64_t value) const {
    NamedExtents extents = usual_;
    extents[name] = value;
    return extents;
  }

  /// Tiling takes another branch with a new key, a refusal, or the second or the last core coming into use.
  bool TakeSameBranch(const std::string& name, int64_t first, int64_t second) {
    const auto branch = [&](int64_t value) {
      const TilingOutcome& outcome = Probe(UsualBut(name, value));
      return std::tuple(outcome.kind, outcome.key, outcome.blocks == 1, outcome.blocks == part_.vector_cores);
    };
    return branch(first) == branch(second);
  }

  /// Adds the two neighbouring values between `low` and `high` at which tiling changes its branch.
  void Bisect(const std::string& name, int64_t low, int64_t high) {
    while (high - low > 1) {
      const int64_t middle = low + (high - low) / 2;
      if (TakeSameBranch(name, low, middle)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    cases_.insert({UsualBut(name, low), UsualBut(name, high)});
  }

  void VaryOne(const std::string& name) {
    std::set<int64_t> values = EdgeValues();
    values.insert({axes_.at(name).range.least, axes_.at(name).range.most});
    std::optional<int64_t> previous;
    for (const int64_t value : values) {
      if (!IsWithinLimits(UsualBut(name, value))) continue;
      cases_.insert(UsualBut(name, value));
      if (previous > 0 && !TakeSameBranch(name, *previous, value)) Bisect(name, *previous, value);
      previous = value;
    }
  }

  /// Mixes the values that were found one axis at a time.
  void VaryAll() {
    if (axes_.size() == 1) return;
    const std::vector<NamedExtents> singles(cases_.begin(), cases_.end());
    std::mt19937_64 random(options_.seed);
    for (int tries = 0; cases_.size() < singles.size() + kMixedCases && tries < 100 * kMixedCases; ++tries) {
      NamedExtents extents;
      for (const auto& [name, axis] : axes_) extents[name] = singles[random() % singles.size()].at(name);
      if (IsWithinLimits(extents) && Probe(extents).kind != Outcome::kRefused) cases_.insert(extents);
    }
  }

  const operators::Operator& operator_;
  const detail::Part& part_;
  const OpOptions& options_;
  const Axes axes_;
  NamedExtents usual_;
  std::map<NamedExtents, TilingOutcome> outcomes_;
  std::set<NamedExtents> cases_;
};

}  // namespace

SweepShapes ChooseSweepShapes(const operators::Operator& op, OpOptions& options) {
  return ShapeChooser(op, options).Choose();
}

}  // namespace belay::frontends
