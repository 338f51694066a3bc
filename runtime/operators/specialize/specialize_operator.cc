#include "runtime/operators/specialize/specialize_operator.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/compiler/rewrite/constant_expression.h"
#include "runtime/compiler/rewrite/entry_points.h"
#include "runtime/operators/specialize/template_key.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// TILING_KEY_IS(k) is `(belay_key_test + KEY == (k))`, where the name is 0.
constexpr std::string_view kKeyTest = "belay_key_test";

class Specializer {
 public:
  Specializer(std::string_view text, const Specialization& variant)
      : tokens_(text), editor_(tokens_), variant_(variant) {}

  std::string Run(detail::CoreKind pass) {
    const KeyedInstantiation keyed = DecodeTemplateKey(tokens_, variant_.key, editor_).value_or(KeyedInstantiation());
    const DeviceFunction entry = FindEntry(!keyed.arguments.empty());
    TakeMarkers();
    DemoteOtherKernels(entry);
    const bool is_template = tokens_[entry.begin] == "template";
    if (is_template && keyed.arguments.empty())
      editor_.Refuse(entry.name, "the kernel is a template, and no ASCENDC_TPL_ARGS_DECL says which key means what");
    const TestedKeys tested = FindTestedKeys();
    if (pass == detail::CoreKind::kVector && keyed.arguments.empty()) RequireBranch(entry, tested);
    const std::set<uint64_t>& declared = keyed.arguments.empty() ? tested.keys : keyed.selected_keys;

    // Its own name may be that of a function of the C library, such as abs.
    const std::string_view name = tokens_[entry.name].text;
    const std::string renamed = fmt::format("{}{}", kOperatorEntryPrefix, name);
    editor_.Replace(entry.name, renamed);
    const std::string instance = is_template ? fmt::format("{}<{}>", renamed, keyed.arguments) : renamed;
    MarkWorkspace(tokens_, entry, 2, editor_);
    if (!keyed.task_type.empty()) task_type_ = keyed.task_type;
    if (task_type_.empty()) task_type_ = default_task_type_;
    if (!task_type_.empty()) editor_.InsertAfter(entry.body, fmt::format(" KERNEL_TASK_TYPE_DEFAULT({});", task_type_));
    if (!keyed.tiling_struct.empty()) struct_for_key_ = keyed.tiling_struct;

    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (at > entry.name && tokens_[at] == name && tokens_.Spells(at + 1, "<<<")) editor_.Replace(at, instance);
      if (tokens_[at] == "belay_operator_entry") editor_.Replace(at, instance);
      if (tokens_[at] == "belay_declared_keys") editor_.Replace(at, fmt::format("\"{}\"", fmt::join(declared, " ")));
      if (tokens_[at] == "belay_tiling_struct") editor_.Replace(at, TilingStructAt(at));
      if (tokens_[at] == "belay_host_struct") KeepUnlessRedefined(at);
      if (tokens_[at] == "if") at = EraseIfForOtherKey(at);
    }
    return editor_.Apply();
  }

 private:
  std::optional<uint64_t> Value(const TokenList& tokens, TokenRange range) const {
    return Evaluate(tokens, range, [&](std::string_view name) -> std::optional<uint64_t> {
      if (name == "TILING_KEY_VAR") return variant_.key;
      return name == kKeyTest ? std::optional(0) : std::nullopt;
    });
  }

  /// A source may have its kernel both as a template and as a plain function.
  DeviceFunction FindEntry(bool wants_template) const {
    std::vector<DeviceFunction> kernels = FindDeviceFunctions(tokens_);
    std::erase_if(kernels, [&](const DeviceFunction& each) { return !each.is_kernel || tokens_[each.body] != "{"; });
    std::ranges::partition(
        kernels, [&](const DeviceFunction& each) { return (tokens_[each.begin] == "template") == wants_template; });
    std::vector<std::string_view> names;
    for (const DeviceFunction& kernel : kernels) {
      if (names.emplace_back(tokens_[kernel.name].text) == variant_.entry || kernels.size() == 1) return kernel;
    }
    throw Error("the operator's source has no kernel named {}; it has {}", variant_.entry,
                names.empty() ? "none for this chip" : fmt::format("{}", fmt::join(names, ", ")));
  }

  /// The entry may call the source's other kernels, which the vendor's build makes ordinary device functions.
  void DemoteOtherKernels(const DeviceFunction& entry) {
    for (const DeviceFunction& kernel : FindDeviceFunctions(tokens_)) {
      if (!kernel.is_kernel || tokens_[kernel.name] == tokens_[entry.name].text) continue;
      for (size_t at = kernel.begin; at < kernel.name; ++at) {
        if (tokens_[at] == "__global__") editor_.Replace(at, "inline");
      }
    }
  }

  /// Reads and erases the macros that speak to the build.
  void TakeMarkers() {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& macro = tokens_[at];
      const bool names_type = macro == "KERNEL_TASK_TYPE" || macro == "KERNEL_TASK_TYPE_DEFAULT";
      const bool has_condition = macro == "KERNEL_TASK_TYPE" || macro == "REGISTER_TILING_FOR_TILINGKEY";
      if ((!names_type && !has_condition && macro != "REGISTER_TILING_DEFAULT") || tokens_[at + 1] != "(") continue;
      const std::vector<TokenRange> arguments = SplitArguments(tokens_, at + 1);
      if (arguments.size() != (has_condition ? 2U : 1U))
        editor_.Refuse(at, fmt::format("{} takes {}", macro.text, has_condition ? "two arguments" : "one argument"));
      const std::string subject = JoinTokens(tokens_, arguments.back().first, arguments.back().end);
      const bool is_for_this_key = has_condition && IsForThisKey(arguments[0]);
      if (is_for_this_key && names_type) task_type_ = subject;
      if (is_for_this_key && !names_type) struct_for_key_ = subject;
      if (!has_condition && !names_type) default_structs_[at] = subject;
      if (!has_condition && names_type && default_task_type_.empty()) default_task_type_ = subject;
      editor_.Erase(at, tokens_.Skip(at + 1));
    }
  }

  /// `condition` is a key, or a quoted expression of TILING_KEY_VAR.
  bool IsForThisKey(TokenRange condition) {
    const Token& first = tokens_[condition.first];
    std::optional<uint64_t> holds;
    if (first.kind == TokenKind::kLiteral) {
      const TokenList quoted(first.text.substr(1, first.text.size() - 2));
      holds = Value(quoted, {0, quoted.size()});
      // Only GET_TILING_DATA depends on it, and such kernels usually name their structs.
      if (!holds) {
        unread_condition_ = condition.first;
        return false;
      }
    } else if (const std::optional<uint64_t> key = Value(tokens_, condition)) {
      holds = *key == variant_.key;
    }
    if (!holds) editor_.Refuse(condition.first, "a tiling key must be made of numbers and macros here");
    return *holds != 0;
  }

  struct TestedKeys {
    std::set<uint64_t> keys;
    bool are_all_known = true;  ///< No TILING_KEY_IS has a name that only the compiler can evaluate.
  };

  TestedKeys FindTestedKeys() const {
    TestedKeys tested;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at] != kKeyTest || tokens_[at - 1] != "(") continue;
      const size_t close = tokens_[at - 1].partner;
      const std::optional<uint64_t> key = Value(tokens_, {tokens_[close - 1].partner, close});
      if (key) tested.keys.insert(*key);
      tested.are_all_known = tested.are_all_known && key;
    }
    return tested;
  }

  /// The device has a binary only for the keys that the source names.
  void RequireBranch(const DeviceFunction& entry, const TestedKeys& tested) const {
    const std::set<uint64_t>& keys = tested.keys;
    if (tested.are_all_known && !keys.empty() && !keys.contains(variant_.key))
      editor_.Refuse(
          entry.name,
          fmt::format("tiling chose the key {}, and for these types the kernel has TILING_KEY_IS only for {}",
                      variant_.key, fmt::join(keys, ", ")));
  }

  std::string TilingStructAt(size_t use) const {
    if (!struct_for_key_.empty()) return struct_for_key_;
    if (unread_condition_)
      editor_.Refuse(*unread_condition_,
                     "GET_TILING_DATA needs this condition to be made of numbers and TILING_KEY_VAR");
    if (const auto after = default_structs_.upper_bound(use); !default_structs_.empty())
      return (after == default_structs_.begin() ? after : std::prev(after))->second;
    if (variant_.tiling_struct.empty())
      editor_.Refuse(use,
                     "GET_TILING_DATA does not know the struct; name it with REGISTER_TILING_DEFAULT here, or with "
                     "REGISTER_TILING_DATA_CLASS in host code");
    return "::" + variant_.tiling_struct;
  }

  /// `belay_host_struct(struct Name {...};)` is made from a class of the host's.
  void KeepUnlessRedefined(size_t marker) {
    const size_t close = tokens_[marker + 1].partner;
    bool is_redefined = false;
    for (size_t at = close; at < tokens_.size() && !is_redefined; at = tokens_.Skip(at)) {
      if (tokens_[at] != "struct" && tokens_[at] != "class") continue;
      size_t name = at + 1;
      while (tokens_[name] == "alignas" || tokens_[name] == "__attribute__") name = tokens_.Skip(name + 1);
      is_redefined = tokens_[name] == tokens_[marker + 3].text && tokens_[name + 1] == "{";
    }
    editor_.Erase(marker, is_redefined ? close : marker + 2);
    editor_.Erase(close, close + 1);
  }

  /// Such a branch costs time to compile, and may use types that it cannot take. Returns the last token dealt with.
  size_t EraseIfForOtherKey(size_t keyword) {
    const size_t open = keyword + (tokens_[keyword + 1] == "constexpr" ? 2 : 1);
    const size_t close = tokens_[open].partner;
    size_t test = open;
    while (test < close && tokens_[test] != kKeyTest) ++test;
    if (test >= close || tokens_[close + 1] != "{" || Value(tokens_, {open + 1, close}) != 0U) return keyword;
    editor_.Erase(close + 2, tokens_[close + 1].partner);
    return tokens_[close + 1].partner;
  }

  const TokenList tokens_;
  Editor editor_;
  const Specialization& variant_;
  std::string task_type_, default_task_type_, struct_for_key_;
  std::map<size_t, std::string> default_structs_;
  std::optional<size_t> unread_condition_;
};

}  // namespace

std::string SpecializeOperator(std::string_view preprocessed, const Specialization& variant, detail::CoreKind pass) {
  return Specializer(preprocessed, variant).Run(pass);
}

}  // namespace belay::operators
