#include "runtime/operators/specialize/template_key.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "belay/tiling_data/key_field.h"
#include "belay/tiling_data/tensor_codes.h"
#include "runtime/compiler/rewrite/constant_expression.h"
#include "runtime/compiler/rewrite/device_functions.h"

namespace belay::operators {
namespace {

using namespace compiler;

constexpr std::string_view kPrefix = "ASCENDC_TPL_";

std::optional<uint64_t> LookUpCode(std::string_view name) {
  for (const detail::ElementType& type : detail::kElementTypes) {
    if (name.starts_with("C_") && name.substr(2) == type.enumerator) return type.code;
  }
  for (const detail::TensorFormat& format : detail::kTensorFormats) {
    if (name == fmt::format("C_FORMAT_{}", format.name)) return format.code;
  }
  return std::nullopt;
}

std::string NameTaskType(uint64_t code) {
  const std::map<uint64_t, std::string_view> names = {
      {ASCENDC_TPL_AIV_ONLY, "AIV_ONLY"},       {ASCENDC_TPL_AIC_ONLY, "AIC_ONLY"},
      {ASCENDC_TPL_MIX_AIV_1_0, "MIX_AIV_1_0"}, {ASCENDC_TPL_MIX_AIC_1_0, "MIX_AIC_1_0"},
      {ASCENDC_TPL_MIX_AIC_1_1, "MIX_AIC_1_1"}, {ASCENDC_TPL_MIX_AIC_1_2, "MIX_AIC_1_2"},
      {ASCENDC_TPL_AICORE, "AICORE"},           {ASCENDC_TPL_VECTORCORE, "VECTORCORE"}};
  return fmt::format("KERNEL_TYPE_{}", names.contains(code) ? std::string(names.at(code)) : std::to_string(code));
}

/// One use of a macro, such as ASCENDC_TPL_UINT_DECL(mode, 2, ASCENDC_TPL_UI_LIST, 1, 4).
struct Clause {
  size_t at;
  std::string_view kind;  ///< UINT_DECL
  std::vector<TokenRange> arguments;
};

class Decoder {
 public:
  Decoder(const TokenList& tokens, uint64_t key, const Editor& editor) : tokens_(tokens), key_(key), editor_(editor) {}

  void ReadFields(size_t declaration) {
    uint64_t rest = key_;
    std::vector<std::string> arguments;
    fields_ = ClausesIn(declaration, 1);
    for (const Clause& field : fields_) {
      const bool is_indexed = field.kind == "UINT_DECL";
      const uint64_t bits = BitsOf(field);
      uint64_t value = bits < 64 ? rest & ((uint64_t{1} << bits) - 1) : rest;
      rest = bits < 64 ? rest >> bits : 0;
      if (is_indexed) {
        const std::vector<uint64_t> values = detail::ExpandKeyValues(Numbers(field, 2));
        if (value >= values.size()) RefuseKey(field.at, fmt::format("holds no declared value of {}", NameOf(field)));
        value = values[value];
      }
      values_.emplace_back(NameOf(field), value);
      arguments.push_back(Spell(field, value));
      if (field.kind == "KERNEL_TYPE_DECL") result_.task_type = NameTaskType(value);
    }
    if (rest != 0) RefuseKey(declaration, "has more bits than these fields");
    result_.arguments = fmt::format("{}", fmt::join(arguments, ", "));
  }

  void FindCombination(size_t selection) {
    for (const Clause& combination : ClausesIn(selection, 0)) {
      // Some operators close a bracket too soon, and leave a field's clause among the combinations.
      if (combination.kind == "ARGS_SEL") result_.selected_keys.merge(KeysOf(combination));
    }
    for (const Clause& combination : ClausesIn(selection, 0)) {
      const std::vector<Clause> clauses = ClausesIn(combination.at, 0);
      if (!std::ranges::all_of(clauses, [&](const Clause& clause) { return Allows(clause); })) continue;
      for (const Clause& clause : clauses) {
        if (clause.kind == "KERNEL_TYPE_SEL") result_.task_type = NameTaskType(Numbers(clause, 0).at(0));
        if (clause.kind == "TILING_STRUCT_SEL") result_.tiling_struct = NameOf(clause);
      }
      return;
    }
    std::vector<std::string> settings;
    for (const auto& [name, value] : values_) settings.push_back(fmt::format("{} = {}", name, value));
    const std::vector<Clause> combinations = ClausesIn(selection, 0);
    RefuseKey(selection, fmt::format("stands for {}, and no combination here selects that{}", fmt::join(settings, ", "),
                                     combinations.empty() ? ""
                                                          : fmt::format("; the first selects keys such as {}",
                                                                        *KeysOf(combinations[0]).begin())));
  }

  const KeyedInstantiation& result() const { return result_; }

 private:
  [[noreturn]] void RefuseKey(size_t at, std::string_view fault) const {
    editor_.Refuse(at, fmt::format("the tiling key {} {}", key_, fault));
  }

  std::vector<Clause> ClausesIn(size_t macro, size_t skipped) const {
    std::vector<Clause> clauses;
    const std::vector<TokenRange> arguments = SplitArguments(tokens_, macro + 1);
    for (size_t i = skipped; i < arguments.size(); ++i) {
      const size_t at = arguments[i].first;
      if (at == arguments[i].end) continue;
      if (!tokens_[at].text.starts_with(kPrefix) || tokens_[at + 1] != "(" || tokens_[at + 2] == ")")
        editor_.Refuse(at,
                       fmt::format("{} takes only ASCENDC_TPL_ macros, each with its arguments", tokens_[macro].text));
      clauses.push_back({at, tokens_[at].text.substr(kPrefix.size()), SplitArguments(tokens_, at + 1)});
    }
    return clauses;
  }

  std::string NameOf(const Clause& clause) const {
    return JoinTokens(tokens_, clause.arguments[0].first, clause.arguments[0].end);
  }

  std::vector<uint64_t> Numbers(const Clause& clause, size_t skipped) const {
    std::vector<uint64_t> numbers;
    for (size_t i = skipped; i < clause.arguments.size(); ++i) {
      const TokenRange range = clause.arguments[i];
      const std::optional<uint64_t> number = Evaluate(tokens_, range, LookUpCode);
      if (!number)
        editor_.Refuse(range.first,
                       fmt::format("'{}' must be a number or a macro, because keys are read before the kernel "
                                   "is compiled",
                                   JoinTokens(tokens_, range.first, range.end)));
      numbers.push_back(*number);
    }
    if (numbers.empty()) editor_.Refuse(clause.at, fmt::format("{} needs a value", tokens_[clause.at].text));
    return numbers;
  }

  uint64_t BitsOf(const Clause& field) const {
    return field.kind == "UINT_DECL" ? Numbers(field, 1).at(0) : field.kind == "BOOL_DECL" ? 1 : 8;
  }

  std::vector<uint64_t> ValuesOf(const Clause& selection) const {
    return selection.kind == "UINT_SEL" ? detail::ExpandKeyValues(Numbers(selection, 1)) : Numbers(selection, 1);
  }

  /// There is always one. A field that the combination leaves out counts as 0.
  std::set<uint64_t> KeysOf(const Clause& combination) const {
    constexpr size_t kMostKeys = size_t{1} << 16;
    const std::vector<Clause> clauses = ClausesIn(combination.at, 0);
    std::set<uint64_t> keys = {0};
    for (const Clause& field : std::views::reverse(fields_)) {
      const auto clause = std::ranges::find(clauses, NameOf(field), [&](const Clause& each) { return NameOf(each); });
      std::vector<uint64_t> values = clause != clauses.end() ? ValuesOf(*clause) : std::vector<uint64_t>();
      if (field.kind == "UINT_DECL") {
        const std::vector<uint64_t> declared = detail::ExpandKeyValues(Numbers(field, 2));
        for (uint64_t& value : values) value = std::ranges::find(declared, value) - declared.begin();
      }
      values.resize(std::clamp<size_t>(values.size(), 1, kMostKeys / keys.size()));
      const uint64_t shift = BitsOf(field) % 64;
      for (const uint64_t high : std::exchange(keys, {})) {
        for (const uint64_t value : values) keys.insert(high << shift | value);
      }
    }
    return keys;
  }

  std::string Spell(const Clause& field, uint64_t value) const {
    if (field.kind != "DATATYPE_DECL") return std::to_string(value);
    const detail::ElementType* type = detail::FindElementType(static_cast<int>(value));
    if (type == nullptr)
      RefuseKey(field.at, fmt::format("gives {} the number {}, which is no type", NameOf(field), value));
    return type->in_kernel;
  }

  bool Allows(const Clause& clause) const {
    const auto field = std::ranges::find(values_, NameOf(clause), [](const auto& each) { return each.first; });
    if (field == values_.end() || clause.kind == "TILING_STRUCT_SEL") return true;
    return std::ranges::count(ValuesOf(clause), field->second) != 0;
  }

  const TokenList& tokens_;
  uint64_t key_;
  const Editor& editor_;
  std::vector<Clause> fields_;
  std::vector<std::pair<std::string, uint64_t>> values_;
  KeyedInstantiation result_;
};

}  // namespace

std::optional<KeyedInstantiation> DecodeTemplateKey(const TokenList& tokens, uint64_t key, Editor& editor) {
  std::optional<size_t> declaration, selection;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool declares = tokens[at] == "ASCENDC_TPL_ARGS_DECL";
    if ((!declares && tokens[at] != "ASCENDC_TPL_SEL") || tokens[at + 1] != "(") continue;
    (declares ? declaration : selection) = at;
    editor.Erase(at, tokens.Skip(at + 1));
  }
  if (!declaration) return std::nullopt;
  Decoder decoder(tokens, key, editor);
  decoder.ReadFields(*declaration);
  if (selection) decoder.FindCombination(*selection);
  return decoder.result();
}

}  // namespace belay::operators
