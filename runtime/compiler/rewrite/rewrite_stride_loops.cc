// Finds the SIMT functions that can be started again in the middle of their grid-stride loops. The tests are on tokens,
// and leave alone whatever they do not recognise.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/compiler/rewrite/kernel_parameters.h"
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

using Names = std::set<std::string_view>;

/// The bracket that opens the arguments, if the token is the name in a call. Otherwise 0.
size_t FindArguments(const TokenList& tokens, size_t name) {
  if (!tokens[name].is_identifier()) return 0;
  const size_t open = tokens[name + 1] == "<" ? tokens.SkipAngles(name + 1) : name + 1;
  return open != 0 && tokens[open] == "(" ? open : 0;
}

/// Words that are followed by brackets and call nothing.
bool IsKeywordOrType(std::string_view word) {
  static const Names kWords = {"if",  "for",  "switch",   "return", "constexpr", "sizeof", "decltype", "else",
                               "int", "long", "unsigned", "float",  "double",    "bool",   "half",     "static_assert"};
  return kWords.contains(word) || word.ends_with("_cast") || word.ends_with("_t");
}

/// Knows which code lets a thread wait for another, or shows in which order threads run.
class ThreadInteractions {
 public:
  ThreadInteractions(const TokenList& tokens, std::span<const DeviceFunction> functions) : tokens_(tokens) {
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.SectionOf(at).is_system && tokens[at + 1] == "(") library_.insert(tokens[at].text);
    }
    Names declared;
    for (const DeviceFunction& function : functions) {
      if (tokens.SectionOf(function.name).is_sdk) continue;
      (tokens[function.body] == "{" ? defined_ : declared).insert(tokens[function.name].text);
    }
    std::ranges::set_difference(declared, defined_, std::inserter(interacting_, interacting_.end()));
    for (size_t known = SIZE_MAX; std::exchange(known, interacting_.size()) != interacting_.size();) {
      for (const DeviceFunction& function : functions) {
        if (tokens[function.body] == "{" && !interacting_.contains(tokens[function.name].text) &&
            AreWithin(function.parameters, tokens[function.body].partner)) {
          interacting_.insert(tokens[function.name].text);
          has_interacting_operator_ = has_interacting_operator_ || IsOperatorOfThreads(function);
        }
      }
    }
  }

  bool AreWithin(size_t first, size_t end) const {
    for (size_t at = first; at < end; ++at) {
      if (tokens_[at].is_identifier() && Interacts(at)) return true;
    }
    return false;
  }

  /// An operator is called with no name, so any code may reach it.
  bool has_interacting_operator() const { return has_interacting_operator_; }

 private:
  bool IsOperatorOfThreads(const DeviceFunction& function) const {
    if (tokens_.SectionOf(function.name).is_sdk) return false;
    for (size_t at = function.begin; at < function.parameters; ++at) {
      if (tokens_[at] == "operator") return true;
    }
    return false;
  }

  bool Interacts(size_t at) const {
    static const Names kWords = {"while", "do", "goto", "volatile", "asm", "__asm__", "static", "cooperative_groups"};
    constexpr std::string_view kParts[] = {"tomic", "Sync",  "sync",  "arrier", "fence", "Fence",
                                           "rint",  "PRINT", "clock", "Cycle",  "Dump",  "dump"};
    const std::string_view word = tokens_[at].text;
    if (kWords.contains(word) || interacting_.contains(word)) return true;
    if (word == "for") return MayWaitInFor(tokens_, at + 1);
    if (FindArguments(tokens_, at) == 0 || IsKeywordOrType(word)) return false;
    const auto has = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
    if (IsWarpFunction(word) || IsWarpMethod(word) || std::ranges::any_of(kParts, has)) return true;
    // A name of one or two letters in the library's headers is that of a parameter. Here it may be any function.
    return !defined_.contains(word) && !(library_.contains(word) && word.size() > 2) && !word.starts_with("__builtin_");
  }

  const TokenList& tokens_;
  Names library_, defined_, interacting_;
  bool has_interacting_operator_ = false;
};

/// Reads the body of a function that is some declarations, and then a loop `for (T i = ...; ...; i += ...)`.
class StrideLoopReader {
 public:
  StrideLoopReader(const TokenList& tokens, const DeviceFunction& function) : tokens_(tokens), function_(function) {
    for (const size_t name : FindParameterNames(tokens, function.parameters)) parameters_.insert(tokens[name].text);
    variables_ = parameters_;
  }

  /// Returns whether the function has that form.
  bool Read() {
    const size_t end = tokens_[function_.body].partner;
    // The names of such parameters are not plain variables, or are not found.
    for (size_t at = function_.parameters + 1; at < tokens_[function_.parameters].partner; ++at) {
      if (tokens_[at] == "..." || tokens_[at] == "(") return false;
    }
    for (keyword_ = function_.body + 1; keyword_ < end && tokens_[keyword_] != "for";) {
      const size_t next = SkipStatement(tokens_, keyword_);
      if (next <= keyword_ || !ReadStatement(keyword_, next)) return false;
      keyword_ = next;
    }
    if (keyword_ >= end || SkipStatement(tokens_, keyword_) != end) return false;
    // A pragma such as `unroll` must stay in front of its `for`.
    const size_t gap = tokens_.OffsetOf(keyword_ - 1);
    if (tokens_.text().substr(gap, tokens_.OffsetOf(keyword_) - gap).find("pragma") != std::string_view::npos)
      return false;
    const size_t close = tokens_[keyword_ + 1].partner;
    first_semicolon_ = Find(";", keyword_ + 2, close);
    second_semicolon_ = Find(";", first_semicolon_ + 1, close);
    counter_ = ReadDeclaration(keyword_ + 2, first_semicolon_);
    const size_t step = second_semicolon_ + 1;
    // The condition of the iteration before which a thread pauses is evaluated again.
    return counter_ != 0 && second_semicolon_ < close && second_semicolon_ > first_semicolon_ + 1 &&
           IsRepeatable(first_semicolon_ + 1, second_semicolon_) && !variables_.contains(tokens_[counter_].text) &&
           tokens_[step] == tokens_[counter_].text && tokens_.Spells(step + 1, "+=") &&
           !(step + 4 == close && tokens_[step + 3] == "1");
  }

  void Rewrite(Editor& editor) const {
    std::string types = fmt::format("decltype({})", tokens_[counter_].text), values(tokens_[counter_].text);
    for (const std::string_view name : variables_) {
      types += fmt::format(", decltype({})", name);
      values += fmt::format(", {}", name);
    }
    editor.Replace(keyword_, "{");
    editor.Erase(keyword_ + 1, keyword_ + 2);
    editor.InsertAfter(
        first_semicolon_,
        fmt::format(" if (::belay::detail::StrideLoop<{}> belay_stride; belay_stride.Begin({})) for (; (", types,
                    values));
    editor.InsertBefore(second_semicolon_, fmt::format(") && belay_stride.GoesOn({})", values));
    editor.InsertBefore(tokens_[function_.body].partner, "}");
  }

 private:
  /// The first such token outside brackets, or `end`.
  size_t Find(std::string_view text, size_t first, size_t end) const {
    while (first < end && tokens_[first] != text) first = tokens_.Skip(first);
    return std::min(first, end);
  }

  bool ReadStatement(size_t first, size_t end) {
    if (tokens_[first] == "using" || tokens_[first] == "static_assert") return true;
    if (tokens_[first] == "if") {
      const size_t then = tokens_.Skip(first + 1);
      const std::string rest = JoinTokens(tokens_, then, end);
      const bool only_returns =
          end - then == (tokens_[then] == "{" ? 4 : 2) && rest.find("return") != std::string::npos;
      return tokens_[first + 1] == "(" && only_returns && IsRepeatable(first + 2, then - 1);
    }
    const size_t name = ReadDeclaration(first, end - 1);
    if (name != 0) variables_.insert(tokens_[name].text);
    return name != 0;
  }

  /// The name in `Type name = value`, if the value is repeatable. Otherwise 0.
  size_t ReadDeclaration(size_t first, size_t end) const {
    const size_t equals = Find("=", first, end), name = equals - 1;
    if (equals == end || name <= first || !tokens_[name].is_identifier() || tokens_[name - 1] == "::") return 0;
    const auto is_of_type = [&](const Token& token) {
      return (token.is_identifier() && token != "static" && token != "thread_local") || token == "::" || token == "*";
    };
    for (size_t at = first; at < name; ++at) {
      if (!is_of_type(tokens_[at]) || tokens_[first] == "*") return 0;
    }
    return IsRepeatable(equals + 1, end) ? name : 0;
  }

  /// Whether an expression has no effect, and reads no memory that its own thread could change.
  bool IsRepeatable(size_t first, size_t end) const {
    static const Names kPureFunctions = {"GetThreadIdx", "GetThreadNum", "GetBlockIdx", "GetBlockNum", "min", "max"};
    int depth = 0;
    for (size_t at = first; at < end; ++at) {
      const Token &token = tokens_[at], &before = tokens_[at - 1];
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      const bool follows_operand = at != first && (before.kind != TokenKind::kPunctuation || EndsValue(at - 1));
      const bool ends_type = tokens_[at + 1] == ">" || tokens_[at + 1] == ")";
      const bool compares = tokens_.Spells(at, "==") || tokens_.Spells(at - 1, "==") || tokens_.Spells(at - 1, "!=") ||
                            ((before == "<" || before == ">") && tokens_[at - 2] != before.text);
      // All threads read the same through a parameter, so none can write there without a race.
      const bool is_refused = token == "[" || token == "{" || token == ";" || (token == "," && depth == 0) ||
                              (token == "*" && !follows_operand && !ends_type) || (token == "=" && !compares) ||
                              (token == "->" && !parameters_.contains(before.text)) || tokens_.Spells(at, "++") ||
                              tokens_.Spells(at, "--") || token == "new";
      const bool is_call = FindArguments(tokens_, at) != 0 && !IsKeywordOrType(token.text);
      if (is_refused || (is_call && !kPureFunctions.contains(token.text))) return false;
    }
    return true;
  }

  /// Whether the token closes a bracket that is no cast, as in `(float)*pointer`.
  bool EndsValue(size_t at) const {
    if (tokens_[at] != ")") return false;
    const size_t open = tokens_[at].partner;
    if (tokens_[open - 1].is_identifier() || tokens_[open - 1] == ">") return true;
    for (size_t inner = open + 1; inner < at; ++inner) {
      if (tokens_[inner] == "." || tokens_[inner] == "+" || variables_.contains(tokens_[inner].text)) return true;
    }
    return false;
  }

  const TokenList& tokens_;
  const DeviceFunction& function_;
  Names parameters_, variables_;
  size_t keyword_ = 0, counter_ = 0, first_semicolon_ = 0, second_semicolon_ = 0;
};

/// Whether device code calls the function by name, so that it may be less than the whole of a thread.
bool IsCalledDirectly(const TokenList& tokens, const DeviceFunction& callee, std::span<const DeviceFunction> all) {
  return std::ranges::any_of(all, [&](const DeviceFunction& function) {
    for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
      if (tokens[at] == tokens[callee.name].text && FindArguments(tokens, at) != 0) return true;
    }
    return false;
  });
}

}  // namespace

void RewriteStrideLoops(const TokenList& tokens, std::span<const DeviceFunction> functions,
                        const RewriteSettings& settings, Editor& editor) {
  // Such a build is for the profiler, under which no loop pauses.
  if (settings.traces_threads || settings.is_c) return;
  std::optional<ThreadInteractions> interactions;
  for (const DeviceFunction& function : functions) {
    const bool is_whole_thread = HasMarker(tokens, function, "__simt_vf__") || (settings.simt && function.is_kernel);
    if (!is_whole_thread || tokens[function.body] != "{") continue;
    StrideLoopReader loop(tokens, function);
    if (!loop.Read() || IsCalledDirectly(tokens, function, functions)) continue;
    if (!interactions) interactions.emplace(tokens, functions);
    if (interactions->has_interacting_operator()) return;
    if (!interactions->AreWithin(function.parameters, tokens[function.body].partner)) loop.Rewrite(editor);
  }
}

}  // namespace belay::compiler
