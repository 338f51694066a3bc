#include "runtime/operators/combination.h"

#include <fmt/format.h>

#include "runtime/base/error.h"

namespace belay::operators {
namespace {

template <typename T>
std::vector<T> ChoicesInRow(const detail::Choices<T>& choices, size_t row) {
  if (choices.independent || choices.values.empty()) return choices.values;
  return {choices.values[std::min(row, choices.values.size() - 1)]};
}

size_t CountRows(const Signature& signature) {
  size_t rows = 1;
  for (const auto* parameters : {&signature.inputs, &signature.outputs}) {
    for (const ParameterDefinition& each : *parameters) {
      if (!each.types.independent) rows = std::max(rows, each.types.values.size());
      if (!each.formats.independent) rows = std::max(rows, each.formats.values.size());
    }
  }
  return rows;
}

bool Follows(const ParameterDefinition& parameter, ops::FollowType what) {
  return parameter.follows == what || parameter.follows == ops::FollowType::ALL;
}

/// Fills in one combination, and counts the ways in which it is a second choice.
class Matcher {
 public:
  Matcher(const Signature& signature, Combination known, size_t row)
      : signature_(signature), result_(std::move(known)) {
    result_.row = row;
    result_.inputs.resize(signature.inputs.size());
    result_.outputs.resize(signature.outputs.size());
    for (size_t i = 0; i < signature.inputs.size(); ++i) Complete(signature.inputs[i], result_.inputs[i]);
    for (size_t i = 0; i < signature.outputs.size(); ++i) Complete(signature.outputs[i], result_.outputs[i]);
  }

  bool agrees() const { return agrees_; }
  int drawbacks() const { return drawbacks_; }
  const Combination& result() const { return result_; }

 private:
  void Complete(const ParameterDefinition& parameter, TypeAndFormat& kind) {
    std::vector<ge::DataType> types = ChoicesInRow(parameter.types, result_.row);
    std::vector<ge::Format> formats = ChoicesInRow(parameter.formats, result_.row);
    if (const std::optional<size_t> leader = FindNamed(signature_.inputs, parameter.leader.GetString())) {
      const TypeAndFormat& led = result_.inputs[*leader];
      if (Follows(parameter, ops::FollowType::DTYPE) && led.type) types = {*led.type};
      if (Follows(parameter, ops::FollowType::FORMAT) && led.format) formats = {*led.format};
    }
    if (formats.empty()) formats = {signature_.runs_on_cpu ? kind.format.value_or(ge::FORMAT_ND) : ge::FORMAT_ND};
    if (!kind.type) kind.type = types.empty() ? ge::DT_FLOAT : types[0];
    agrees_ = agrees_ && (types.empty() || std::ranges::count(types, *kind.type) != 0);

    const ge::Format wanted = kind.format.value_or(ge::FORMAT_ND);
    if (std::ranges::count(formats, wanted) != 0) {
      kind.format = wanted;
      return;
    }
    const auto plain = std::ranges::find_if(formats, IsPlain);
    const bool has_like =
        (IsPlain(wanted) || signature_.take_any_format.contains(NameOf(parameter))) && plain != formats.end();
    agrees_ = agrees_ && (!kind.format || (has_like && !signature_.matches_formats_strictly));
    drawbacks_ += has_like ? 1 : 2;
    kind.format = has_like ? *plain : formats[0];
  }

  const Signature& signature_;
  Combination result_;
  bool agrees_ = true;
  int drawbacks_ = 0;
};

std::string Describe(const ParameterDefinition& parameter, size_t row) {
  std::vector<std::string> types;
  for (const ge::DataType type : ChoicesInRow(parameter.types, row)) types.push_back(NameOf(type));
  if (Follows(parameter, ops::FollowType::DTYPE)) types = {fmt::format("as {}", parameter.leader.GetString())};
  std::string text = fmt::format("{} {}", NameOf(parameter), fmt::join(types, "|"));
  for (const ge::Format format : ChoicesInRow(parameter.formats, row)) {
    if (format != ge::FORMAT_ND) text += fmt::format(" {}", ge::GetFormatName(format));
  }
  return text;
}

}  // namespace

std::vector<Combination> FindCombinations(const Signature& signature, const Combination& known) {
  std::multimap<int, Combination> ranked;
  for (size_t row = 0; row < CountRows(signature); ++row) {
    const Matcher matcher(signature, known, row);
    if (matcher.agrees()) ranked.emplace(matcher.drawbacks(), matcher.result());
  }
  std::vector<Combination> found;
  for (const auto& [drawbacks, combination] : ranked) found.push_back(combination);
  return found;
}

std::vector<Combination> RequireCombinations(const Signature& signature, const Combination& known) {
  std::vector<Combination> found = FindCombinations(signature, known);
  if (!found.empty()) return found;
  std::vector<std::string> given;
  const auto add = [&](const std::vector<ParameterDefinition>& parameters, const std::vector<TypeAndFormat>& kinds) {
    for (size_t i = 0; i < kinds.size(); ++i) {
      if (!kinds[i].type) continue;
      given.push_back(fmt::format("{} {}", NameOf(parameters[i]), NameOf(*kinds[i].type)));
      if (kinds[i].format.value_or(ge::FORMAT_ND) != ge::FORMAT_ND)
        given.back() += fmt::format(" {}", ge::GetFormatName(*kinds[i].format));
    }
  };
  add(signature.inputs, known.inputs);
  add(signature.outputs, known.outputs);
  throw Error("{} does not take {} on {}; it takes{}", signature.type, fmt::join(given, ", "), signature.part->name,
              ListCombinations(signature));
}

std::string ListCombinations(const Signature& signature) {
  std::string lines;
  for (size_t row = 0; row < CountRows(signature); ++row) {
    std::vector<std::string> inputs, outputs;
    for (const ParameterDefinition& each : signature.inputs) inputs.push_back(Describe(each, row));
    for (const ParameterDefinition& each : signature.outputs) outputs.push_back(Describe(each, row));
    lines += fmt::format("\n  {} -> {}", fmt::join(inputs, ", "), fmt::join(outputs, ", "));
  }
  return lines;
}

std::string NameOf(ge::DataType type) {
  const detail::ElementType* element = detail::FindElementType(type);
  return element != nullptr ? element->name : detail::EnumeratorOf(type);
}

bool IsPlain(ge::Format format) {
  const std::string_view name = ge::GetFormatName(format);
  return name.find_first_not_of("NCDHWL") == std::string_view::npos;
}

}  // namespace belay::operators
