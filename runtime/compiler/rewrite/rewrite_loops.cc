#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

using Names = std::set<std::string_view>;

bool IsConstant(const TokenList& tokens, size_t open, const Names& spellings) {
  return tokens[open].partner == open + 2 && spellings.contains(tokens[open + 1].text);
}

/// Whether the condition has an initialiser, as in `while (Node* node = Next())`.
bool MayDeclare(const TokenList& tokens, size_t open) {
  for (size_t at = open + 1; at < tokens[open].partner; at = tokens.Skip(at)) {
    if (tokens[at - 1].is_identifier() && (tokens[at] == "{" || (tokens[at] == "=" && !tokens.Spells(at, "=="))))
      return true;
  }
  return false;
}

bool HasAny(const TokenList& tokens, size_t first, size_t end, const Names& words) {
  for (size_t at = first; at < end; ++at) {
    if (words.contains(tokens[at].text)) return true;
  }
  return false;
}

/// The variables that these tokens increment, decrement or update, as in `++i`, `i--`, `i += 2` or `i = i + 1`.
Names FindSteppedVariables(const TokenList& tokens, size_t first, size_t end) {
  Names stepped;
  for (size_t at = first; at < end; ++at) {
    if (!tokens[at].is_identifier()) continue;
    const auto is_followed_by = [&](const char* symbol) { return tokens.Spells(at + 1, symbol); };
    const bool is_prefixed = tokens.Spells(at - 2, "++") || tokens.Spells(at - 2, "--");
    const bool is_updated =
        std::ranges::any_of(std::array{"++", "--", "+=", "-=", "*=", "/=", "<<=", ">>="}, is_followed_by);
    const bool is_assigned = tokens[at + 1] == "=" && !is_followed_by("==");
    if (is_prefixed || is_updated || (is_assigned && tokens[at + 2] == tokens[at].text))
      stepped.insert(tokens[at].text);
  }
  return stepped;
}

enum class ForLoop : uint8_t {
  /// Only its counter can end it. It is left free for the compiler to vectorise.
  kCounts,
  /// It counts, and something else can end it sooner.
  kCountsTries,
  /// Its counter, if it has one, does not end it.
  kWaits,
};

ForLoop ClassifyFor(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner, end = SkipStatement(tokens, close + 1);
  std::vector<size_t> semicolons;
  for (size_t at = open + 1; at < close; at = tokens.Skip(at)) {
    if (tokens[at] == ";") semicolons.push_back(at);
  }
  bool can_end_sooner = HasAny(tokens, close, end, {"break", "return", "goto"});
  const bool is_over_range = semicolons.size() != 2;
  if (!is_over_range) {
    const size_t condition = semicolons[0] + 1, step = semicolons[1] + 1;
    const Names counters = FindSteppedVariables(tokens, step, close);
    if (!HasAny(tokens, condition, step, counters)) return ForLoop::kWaits;
    const auto is_counter = [&](std::string_view name) { return counters.contains(name); };
    can_end_sooner = can_end_sooner || HasAny(tokens, condition, step, {"&", "|", "?", "[", "and", "or"}) ||
                     std::ranges::any_of(FindSteppedVariables(tokens, close, end), is_counter);
  }
  return can_end_sooner ? ForLoop::kCountsTries : ForLoop::kCounts;
}

/// The parameters and variables that a function declares with a built-in type, or as pointers to one.
Names FindPlainVariables(const TokenList& tokens, const DeviceFunction& function) {
  static const std::regex built_in(R"(u?int\d+_t|size_t|int|unsigned|long|short|char|bool|float)");
  Names names;
  for (size_t at = function.parameters; at < tokens[function.body].partner; ++at) {
    if (!tokens[at].is_identifier() || !std::regex_match(tokens[at].text.begin(), tokens[at].text.end(), built_in))
      continue;
    const size_t name = tokens[at + 1] == "*" ? at + 2 : at + 1;
    if (tokens[name].is_identifier()) names.insert(tokens[name].text);
  }
  return names;
}

/// Whether a `while` loop of a SIMT function surely does nothing but read memory that is not volatile, as in
/// `while (key == kLocked) key = *slot;`. C++ lets a compiler remove such a loop. A name that the function does not
/// declare must be in capitals or start with `k`, as constants do, and may not be followed into memory.
bool IsPlainWait(const TokenList& tokens, const DeviceFunction& function, size_t open) {
  if (!HasMarker(tokens, function, "__simt_vf__") && !HasMarker(tokens, function, "__simt_callee__")) return false;
  if (HasAny(tokens, function.begin, tokens[function.body].partner, {"volatile"})) return false;
  static const std::regex constant("[A-Z][A-Z0-9_]*|k[A-Z]\\w*");
  const Names variables = FindPlainVariables(tokens, function);
  bool reads_memory = false;
  for (size_t at = open + 1, end = SkipStatement(tokens, tokens[open].partner + 1); at < end; ++at) {
    const Token& token = tokens[at];
    const bool is_assignment = token == "=" && !tokens.Spells(at, "==") && !tokens.Spells(at - 1, "==") &&
                               !tokens.Spells(at - 1, "!=") && !tokens.Spells(at - 1, "<=") &&
                               !tokens.Spells(at - 1, ">=");
    if (is_assignment && (!variables.contains(tokens[at - 1].text) || tokens[at - 2] == "*")) return false;
    if (tokens.Spells(at, "++") || tokens.Spells(at, "--")) return false;
    if (!token.is_identifier()) continue;
    const bool is_followed = tokens[at - 1] == "*" || tokens[at + 1] == "[";
    const bool is_constant = !is_followed && std::regex_match(token.text.begin(), token.text.end(), constant);
    if (tokens[at + 1] == "(" || (!variables.contains(token.text) && !is_constant)) return false;
    reads_memory = reads_memory || is_followed;
  }
  return reads_memory;
}

}  // namespace

bool MayWaitInFor(const TokenList& tokens, size_t open) { return ClassifyFor(tokens, open) == ForLoop::kWaits; }

void InjectPolls(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                 Editor& editor) {
  const char* poll = settings.is_c ? "belay_poll()" : "::belay::detail::PollInLoop()";
  const char* give_way = settings.is_c ? "belay_give_way()" : "::belay::detail::GiveWayInLoop()";
  const auto before_statement = [](const char* call) { return fmt::format(" if ({}, 0) {{}} else ", call); };
  std::set<size_t> ends_of_do;
  Names labels;
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    const size_t open = at + 1;
    if (tokens[at].is_identifier() && tokens[at + 1] == ":") labels.insert(tokens[at].text);
    if (tokens[at] == "goto") {
      // Only a jump backwards makes a loop.
      if (labels.contains(tokens[at + 1].text) || tokens[at + 1] == "*")
        editor.InsertBefore(at, before_statement(poll));
    } else if (tokens[at] == "do") {
      const size_t end = SkipStatement(tokens, open);
      ends_of_do.insert(end);
      if (!IsConstant(tokens, end + 1, {"0", "false"})) editor.InsertAfter(at, before_statement(poll));
    } else if (tokens[open] != "(" || ends_of_do.contains(at)) {
      continue;
    } else if (tokens[at] == "while" && !IsConstant(tokens, open, {"1", "true"}) && !MayDeclare(tokens, open)) {
      // Before the condition, which may be the read that ends the wait.
      const bool is_plain_wait = IsPlainWait(tokens, function, open);
      editor.InsertAfter(open, fmt::format("{}, {}", poll, is_plain_wait ? "(" : ""));
      if (is_plain_wait) editor.InsertBefore(tokens[open].partner, ") && !::belay::detail::LeavesPlainWait()");
    } else if (tokens[at] == "while" || tokens[at] == "for") {
      const ForLoop kind = tokens[at] == "for" ? ClassifyFor(tokens, open) : ForLoop::kWaits;
      if (kind != ForLoop::kCounts)
        editor.InsertAfter(tokens[open].partner, before_statement(kind == ForLoop::kWaits ? poll : give_way));
    }
  }
}

}  // namespace belay::compiler
