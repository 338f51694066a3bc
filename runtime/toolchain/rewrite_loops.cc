#include <set>

#include "runtime/toolchain/rewrite.h"

namespace belay::toolchain {
namespace {

/// The index after the statement at `at`.
size_t SkipStatement(const TokenList& tokens, size_t at) {
  const Token& first = tokens[at];
  if (first == "{") return tokens.Skip(at);
  if (first == "do") return tokens.Skip(SkipStatement(tokens, at + 1) + 1) + 1;
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    const size_t end = SkipStatement(tokens, tokens.Skip(tokens[at + 1] == "constexpr" ? at + 2 : at + 1));
    return first == "if" && tokens[end] == "else" ? SkipStatement(tokens, end + 1) : end;
  }
  while (at < tokens.size() && tokens[at] != ";") at = tokens.Skip(at);
  return at + 1;
}

/// A `for` loop with a condition and a step is taken to count, and is left free for the compiler to vectorise.
bool MayWait(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  for (size_t at = open + 1; at < close; at = tokens.Skip(at)) {
    if (tokens[at] == ";" && (tokens[at + 1] == ";" || at + 1 == close) && at != open + 1) return true;
  }
  return tokens[open + 1] == ";" && tokens[open + 2] == ";";
}

}  // namespace

void InjectPolls(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                 Editor& editor) {
  const char* poll = settings.is_c ? "belay_poll()" : "::belay::detail::PollInLoop()";
  std::set<size_t> ends_of_do;
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    if (tokens[at] == "do") ends_of_do.insert(SkipStatement(tokens, at + 1));
    const size_t open = at + 1;
    if (tokens[open] != "(") continue;
    if (ends_of_do.contains(at)) {
      const bool runs_once =
          tokens[open].partner == open + 2 && (tokens[open + 1] == "0" || tokens[open + 1] == "false");
      if (!runs_once) editor.InsertAfter(open, fmt::format("{}, ", poll));
    } else if (tokens[at] == "while" || (tokens[at] == "for" && MayWait(tokens, open))) {
      // In the body, since the condition may be a declaration.
      editor.InsertAfter(tokens[open].partner, fmt::format(" if ({}, 0) {{}} else ", poll));
    }
  }
}

}  // namespace belay::toolchain
