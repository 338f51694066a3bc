#include "runtime/frontends/op/sweep_cases.h"

#include <fmt/format.h>

#include <set>

#include "runtime/operators/elements.h"

namespace belay::frontends {
namespace {

using operators::FindNamed;
using operators::NameOf;
using Outcome = TilingOutcome::Kind;

/// Whether the options fix types or values that other inputs would not agree with.
bool FixesValues(const OpOptions& options) {
  return !options.expected.empty() ||
         std::ranges::any_of(options.inputs, [](const auto& input) { return !input.value.file.empty(); });
}

/// The options with other types for their inputs, until each input has had each type that it takes.
std::vector<OpOptions> WithOtherTypes(const operators::Signature& signature, const OpOptions& options) {
  if (FixesValues(options) || !options.output_types.empty()) return {};
  std::set<std::pair<std::string, ge::DataType>> seen;
  for (const auto& [name, source] : options.inputs) seen.emplace(name, *source.type);
  std::vector<OpOptions> variants;
  for (const operators::Combination& combination : operators::FindCombinations(signature, {})) {
    OpOptions variant = options;
    const size_t seen_before = seen.size();
    for (auto& [name, source] : variant.inputs) {
      source.type = combination.inputs[FindNamed(signature.inputs, name).value()].type;
      seen.emplace(name, *source.type);
    }
    if (seen.size() != seen_before) variants.push_back(std::move(variant));
  }
  return variants;
}

/// The options with NaN and infinities mixed into each input of floats, or none if there is no such input.
std::optional<OpOptions> WithSpecialValues(const operators::Signature& signature, OpOptions options) {
  if (FixesValues(options)) return std::nullopt;
  bool has_changed = false;
  for (auto& [name, source] : options.inputs) {
    const operators::Elements elements(*source.type);
    const bool is_random = source.values.empty() || SplitRange(source.values);
    if (elements.is_integer() || elements.bits_per_number() < 16 || !is_random ||
        signature.IsReadOnHost(FindNamed(signature.inputs, name).value()))
      continue;
    source.values = (source.values.empty() ? "-1..1" : source.values) + ",nan,inf,-inf";
    has_changed = true;
  }
  return has_changed ? std::optional(options) : std::nullopt;
}

std::string ListTypes(const OpOptions& options) {
  std::vector<std::string> types;
  for (const auto& [name, source] : options.inputs) {
    if (std::ranges::count(types, NameOf(*source.type)) == 0) types.push_back(NameOf(*source.type));
  }
  return fmt::format("{}", fmt::join(types, " and "));
}

class CaseChooser {
 public:
  explicit CaseChooser(const operators::Operator& op) : operator_(op) {}

  SweepCases Choose(OpOptions options) {
    const SweepShapes shapes = AddShapes(options, Breadth::kEveryShape, "");
    if (const std::optional<OpOptions> special = WithSpecialValues(operator_.signature(), options)) {
      for (const auto& [extents, tiling] : OneForEachKey(shapes)) Add(*special, extents, tiling, "NaN and infinity");
    }
    for (OpOptions& variant : WithOtherTypes(operator_.signature(), options)) {
      try {
        AddShapes(variant, Breadth::kEachKey, ListTypes(variant));
      } catch (const Error&) {
        // The attributes or the values may suit only the types that were given.
        ++chosen_.refused;
      }
    }
    options.action = OpOptions::Action::kTileOnly;
    for (const auto& [extents, tiling] : shapes.huge_cases) Add(options, extents, tiling, "tiling only");
    return std::move(chosen_);
  }

 private:
  enum class Breadth : uint8_t { kEveryShape, kEachKey };

  /// For each tiling key the largest of the shapes that leave a tail, and every shape at which tiling fails.
  static ShapeOutcomes OneForEachKey(const SweepShapes& shapes) {
    constexpr int64_t kLargestQuickExtent = 5000;
    std::map<uint64_t, const ShapeOutcomes::value_type*> by_key;
    ShapeOutcomes chosen;
    for (const auto& shape : shapes.cases) {
      const bool is_quick_with_tail =
          std::ranges::all_of(shape.first, [](const auto& extent) { return extent.second < kLargestQuickExtent; }) &&
          std::ranges::any_of(shape.first, [](const auto& extent) { return extent.second % 2 == 1; });
      if (shape.second.kind != Outcome::kAccepted) {
        chosen.insert(shape);
      } else if (shape.second.blocks != 0 && (is_quick_with_tail || !by_key.contains(shape.second.key))) {
        by_key[shape.second.key] = &shape;
      }
    }
    for (const auto& [key, shape] : by_key) chosen.insert(*shape);
    return chosen;
  }

  /// Also adds the deterministic mode, if tiling asks about that.
  SweepShapes AddShapes(OpOptions& options, Breadth breadth, const std::string& remark) {
    SweepShapes shapes = ChooseSweepShapes(operator_, options);
    if (breadth == Breadth::kEveryShape) chosen_.refused += shapes.refused;
    for (const auto& [extents, tiling] : breadth == Breadth::kEveryShape ? shapes.cases : OneForEachKey(shapes))
      Add(options, extents, tiling, remark);
    const auto asks = [](const auto& shape) { return shape.second.asks_determinism; };
    if (!options.is_deterministic && std::ranges::any_of(shapes.cases, asks)) {
      OpOptions deterministic = options;
      deterministic.is_deterministic = true;
      AddShapes(deterministic, breadth, remark.empty() ? "deterministic" : remark + ", deterministic");
    }
    return shapes;
  }

  void Add(OpOptions options, const NamedExtents& extents, const TilingOutcome& tiling, const std::string& remark) {
    options.extents.insert(extents.begin(), extents.end());
    std::vector<std::string> values;
    for (const auto& [name, value] : options.extents) values.push_back(fmt::format("{}={}", name, value));
    std::string label = fmt::format("{}{}{}", fmt::join(values, " "), remark.empty() ? "" : ", ", remark);
    chosen_.cases.push_back({std::move(options), std::move(label), tiling});
  }

  const operators::Operator& operator_;
  SweepCases chosen_;
};

}  // namespace

SweepCases ChooseSweepCases(const operators::Operator& op, OpOptions options) {
  return CaseChooser(op).Choose(std::move(options));
}

}  // namespace belay::frontends
