// Readies SIMT code: its launch bounds, the count of its operations, and the place by which the lanes of a warp meet.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <cstring>
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {

bool IsWarpFunction(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {"asc_shfl", "asc_threadfence", "WarpShfl", "WarpReduce"};
  constexpr std::string_view kNames[] = {
      "asc_all",        "asc_any",        "asc_ballot",        "asc_activemask",   "asc_reduce_add",
      "asc_reduce_max", "asc_reduce_min", "WarpAllSync",       "WarpAnySync",      "WarpBallotSync",
      "WarpActiveMask", "ThreadFence",    "coalesced_threads", "binary_partition", "Uni"};
  return std::ranges::count(kNames, name) != 0 ||
         std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool IsWarpMethod(std::string_view name) {
  return name.starts_with("shfl") || name == "sync" || name == "any" || name == "all" || name == "ballot";
}

namespace {

using Names = std::set<std::string_view>;

/// The bracket that opens the arguments, if the token names a call that can reach a warp function. Otherwise 0.
size_t FindConvergingCall(const TokenList& tokens, size_t name, const Names& converging) {
  if (!tokens[name].is_identifier() || (tokens[name + 1] != "(" && tokens[name + 1] != "<")) return 0;
  const std::string_view text = tokens[name].text;
  if (!IsWarpFunction(text) && !converging.contains(text) && !(tokens[name - 1] == "." && IsWarpMethod(text))) return 0;
  const size_t open = tokens[name + 1] == "<" ? tokens.SkipAngles(name + 1) : name + 1;
  return open != 0 && tokens[open] == "(" ? open : 0;
}

/// Code that counts on the lanes of a warp being in step subscripts a volatile pointer or array in UB. Adds those uses.
void FindVolatileSubscripts(const TokenList& tokens, const DeviceFunction& function, std::set<size_t>& uses) {
  Names names;
  for (size_t at = function.parameters; at < tokens[function.body].partner; ++at) {
    if (names.contains(tokens[at].text) && tokens[at + 1] == "[" && tokens[at - 1] != "." && tokens[at - 1] != "->")
      uses.insert(at);
    int qualifiers = 0;
    size_t end = at;
    for (; tokens[end].is_identifier() || tokens[end] == "*"; ++end)
      qualifiers += tokens[end] == "volatile" || tokens[end] == "__ubuf__" ? 1 : 0;
    if (qualifiers < 2) continue;
    if (tokens[end - 1].is_identifier()) names.insert(tokens[end - 1].text);
    at = end - 1;
  }
}

/// Such code also reads a word as `= *reinterpret_cast<__ubuf__ volatile T*>(address)`. Returns the bracket that ends
/// such a read if it starts at `star`, and otherwise 0.
size_t FindEndOfVolatileRead(const TokenList& tokens, size_t star) {
  if (tokens[star] != "*" || tokens[star - 1] != "=" || tokens[star + 1] != "reinterpret_cast") return 0;
  const size_t open = tokens.SkipAngles(star + 2);
  int qualifiers = 0;
  for (size_t at = star; at < open; ++at) qualifiers += tokens[at] == "volatile" || tokens[at] == "__ubuf__" ? 1 : 0;
  return qualifiers == 2 && tokens[open] == "(" && tokens[tokens[open].partner + 1] == ";" ? tokens[open].partner : 0;
}

/// Where the lanes of a warp meet.
struct Meetings {
  bool AreWithin(const TokenList& tokens, size_t first, size_t end) const {
    for (size_t at = first; at < end; ++at) {
      if (FindConvergingCall(tokens, at, functions) != 0 || subscripts.contains(at) || reads.contains(at)) return true;
    }
    return false;
  }

  Names functions;
  std::set<size_t> subscripts, reads;
};

bool IsThreadCode(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings) {
  return settings.simt || HasMarker(tokens, function, "__simt_vf__") || HasMarker(tokens, function, "__simt_callee__");
}

struct Loop {
  size_t keyword;
  size_t before_body;  ///< The token that the body follows.
  size_t body_end, end;

  bool HasInHeader(size_t at) const { return at > keyword && at < end && (at <= before_body || at >= body_end); }
};

std::vector<Loop> FindLoops(const TokenList& tokens, size_t body) {
  std::vector<Loop> loops;
  for (size_t at = body; at < tokens[body].partner; ++at) {
    if (tokens[at] != "for" && tokens[at] != "while" && tokens[at] != "do") continue;
    const auto ends_here = [&](const Loop& loop) { return tokens[loop.keyword] == "do" && loop.body_end == at; };
    if (std::ranges::any_of(loops, ends_here)) continue;
    const size_t before_body = tokens[at] == "do" ? at : tokens[at + 1].partner;
    loops.push_back({at, before_body, SkipStatement(tokens, before_body + 1), SkipStatement(tokens, at)});
  }
  return loops;
}

/// Whether a lambda or a local class may keep a loop from seeing the function's locals.
bool HasInnerFunction(const TokenList& tokens, size_t body) {
  for (size_t at = body; at < tokens[body].partner; ++at) {
    const Token& before = tokens[at - 1];
    const bool is_subscript = (before.is_identifier() && before != "return") || before == ")" || before == "]";
    if ((tokens[at] == "[" && !is_subscript) || tokens[at] == "struct" || tokens[at] == "class") return true;
  }
  return false;
}

/// Roughly how many instructions of the device a token stands for.
uint32_t OperationsOf(const TokenList& tokens, size_t at) {
  // A periodic function must first reduce its argument, and the others of the second list are long series.
  constexpr uint32_t kOfIteration = 20, kOfSeries = 200;
  constexpr std::string_view kIterative[] = {"exp", "log", "sqrt", "Exp", "Log", "Sqrt"};
  constexpr std::string_view kSeries[] = {"sin", "cos", "tan", "pow", "erf", "Sin", "Cos", "Tan", "Pow", "Erf"};
  const Token& token = tokens[at];
  if (token == "/" || token == "%") {
    // A constant divisor becomes a multiplication.
    const Token& divisor = tokens[tokens[at + 1] == "=" ? at + 2 : at + 1];
    return std::ranges::none_of(divisor.text, islower) && divisor != "(" ? 2 : kOfIteration;
  }
  if (token.is_identifier()) {
    const auto names = [&](std::string_view part) { return token.text.find(part) <= 1; };
    if (tokens[at + 1] != "(") return 0;
    if (std::ranges::any_of(kSeries, names)) return kOfSeries;
    return std::ranges::any_of(kIterative, names) ? kOfIteration : 0;
  }
  return token.kind == TokenKind::kPunctuation && token.text.size() == 1 &&
                 std::strchr("+-*&|^<>?[", token.text[0]) != nullptr
             ? 1
             : 0;
}

/// Of the tokens from `first` to `end`, without the loops among them. Both sides of a branch count, as they do for a
/// warp whose lanes diverge.
uint32_t OperationsIn(const TokenList& tokens, size_t first, size_t end, std::span<const Loop> loops) {
  uint32_t sum = 1;
  for (size_t at = first; at < end; ++at) {
    if (const auto inner = std::ranges::find(loops, at, &Loop::keyword); inner != loops.end()) {
      at = inner->end - 1;
    } else {
      sum += OperationsOf(tokens, at);
    }
  }
  return sum;
}

/// Tells the profiler of each atomic addition that is a statement of its own.
void MarkDiscardedResults(const TokenList& tokens, size_t body, Editor& editor) {
  for (size_t at = body; at < tokens[body].partner; ++at) {
    if (tokens[at] != "asc_atomic_add" && tokens[at] != "AtomicAdd") continue;
    const size_t open = tokens[at + 1] == "<" ? tokens.SkipAngles(at + 1) : at + 1;
    size_t start = at;
    while (tokens[start - 1] == "::") start -= tokens[start - 2].is_identifier() ? 2 : 1;
    const Token& before = tokens[start - 1];
    const bool starts_statement = before == ";" || before == "{" || before == "}" || before == "else" || before == ")";
    if (!starts_statement || tokens[open] != "(" || tokens[tokens.Skip(open)] != ";") continue;
    editor.InsertBefore(start, "(::belay::detail::current_thread.discards_result = true, ");
    editor.InsertAfter(tokens[open].partner, ")");
  }
}

void CountOperations(const TokenList& tokens, size_t body, std::span<const Loop> loops, bool is_traced,
                     Editor& editor) {
  if (is_traced) {
    editor.InsertAfter(body, fmt::format(" ::belay::detail::CountTracedOperations({}); ",
                                         OperationsIn(tokens, body, tokens[body].partner, loops)));
    MarkDiscardedResults(tokens, body, editor);
  }
  if (loops.empty()) return;
  // A thread that waits for ever is known by a stack that repeats itself, so such a count must not lie there.
  const auto may_wait = [&](const Loop& loop) {
    return tokens[loop.keyword] != "for" || tokens[loop.before_body - 1] == ";";
  };
  const bool is_local = std::ranges::none_of(loops, may_wait) && !HasInnerFunction(tokens, body);
  if (is_local) editor.InsertAfter(body, " ::belay::detail::OperationCounter belay_loops; ");
  for (const Loop& loop : loops) {
    editor.InsertAfter(loop.before_body, fmt::format(" if ({}.operations += {}, 0) {{}} else ",
                                                     is_local ? "belay_loops" : "::belay::detail::current_thread",
                                                     OperationsIn(tokens, loop.keyword + 1, loop.end, loops)));
  }
}

/// Calls and loops are numbered by their tokens. A call in the header of a loop comes between two turns.
void TrackPlace(const TokenList& tokens, size_t body, std::span<const Loop> loops, const Meetings& meetings,
                Editor& editor) {
  editor.InsertAfter(body, " const ::belay::detail::ThreadScope belay_scope; ");
  for (const Loop& loop : loops) {
    if (tokens[loop.keyword] == "for" && !meetings.AreWithin(tokens, loop.keyword, loop.end)) continue;
    editor.InsertAfter(
        loop.before_body,
        fmt::format(" if (const ::belay::detail::ThreadScope belay_turn_{0}({0}); 0) {{}} else ", loop.keyword - body));
  }
  const auto step_to = [&](size_t at) {
    const auto loop = std::ranges::find_if(loops, [&](const Loop& each) { return each.HasInHeader(at); });
    return fmt::format("(::belay::detail::StepTo({}), ", (loop != loops.end() ? loop->keyword : at) - body);
  };
  for (size_t at = body; at < tokens[body].partner; ++at) {
    if (meetings.subscripts.contains(at))
      editor.Replace(at, fmt::format("{}::belay::detail::Converge(0), {})", step_to(at), tokens[at].text));
    if (meetings.reads.contains(at)) {
      editor.InsertBefore(at, step_to(at) + "::belay::detail::ReadInStep(");
      editor.InsertAfter(FindEndOfVolatileRead(tokens, at), "))");
    }
    const size_t open = FindConvergingCall(tokens, at, meetings.functions);
    if (open == 0) continue;
    const size_t start = FindCalleeStart(tokens, open);
    const Token& before = tokens[start - 1];
    const bool is_declaration = before.is_identifier() && before != "return" && before != "else" && before != "do";
    // The callee of `Make().f()` is not found whole.
    if (is_declaration || tokens[start] == "." || tokens[start] == "->" || (tokens[start] == "::" && before == ">"))
      continue;
    editor.InsertBefore(start, step_to(at));
    editor.InsertAfter(tokens[open].partner, ")");
  }
}

}  // namespace

std::string MaxThreadsOf(const TokenList& tokens, const DeviceFunction& function, std::span<const DeviceFunction> all) {
  const auto bounds_of = [&](const DeviceFunction& each) -> std::string {
    for (size_t at = each.begin; at < each.body; ++at) {
      if (tokens[at] != "__launch_bounds__" && tokens[at] != "__maxnreg__") continue;
      return (tokens[at] == "__maxnreg__" ? "::belay::detail::MaxThreadsWithRegisters" : "static_cast<uint32_t>") +
             JoinTokens(tokens, at + 1, tokens.Skip(at + 1));
    }
    return "";
  };
  std::string bounds = bounds_of(function);
  for (const DeviceFunction& other : all) {
    if (bounds.empty() && tokens[other.body] == ";" && tokens[other.name] == tokens[function.name].text)
      bounds = bounds_of(other);
  }
  return bounds.empty() ? "::belay::detail::kDefaultMaxThreads" : bounds;
}

void RewriteThreadCode(const TokenList& tokens, std::span<const DeviceFunction> functions,
                       const RewriteSettings& settings, Editor& editor) {
  if (std::ranges::none_of(functions, [&](const DeviceFunction& each) { return IsThreadCode(tokens, each, settings); }))
    return;
  if (settings.is_c) editor.Refuse(functions.front().name, "SIMT code is C++");
  // A function that another file defines may reach a warp function too.
  Meetings meetings;
  Names& converging = meetings.functions;
  Names defined;
  for (const DeviceFunction& function : functions) {
    if (tokens[function.body] != "{") continue;
    defined.insert(tokens[function.name].text);
    if (!IsThreadCode(tokens, function, settings)) continue;
    FindVolatileSubscripts(tokens, function, meetings.subscripts);
    for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
      if (FindEndOfVolatileRead(tokens, at) != 0) meetings.reads.insert(at);
    }
  }
  for (size_t known = SIZE_MAX; std::exchange(known, converging.size()) != converging.size();) {
    for (const DeviceFunction& function : functions) {
      const std::string_view name = tokens[function.name].text;
      if (function.is_kernel || converging.contains(name) || HasMarker(tokens, function, "__simt_vf__")) continue;
      if (defined.contains(name) ? meetings.AreWithin(tokens, function.body, tokens[function.body].partner)
                                 : IsThreadCode(tokens, function, settings))
        converging.insert(name);
    }
  }

  size_t done_until = 0;
  for (const DeviceFunction& function : functions) {
    if (tokens[function.body] != "{" || function.body < done_until || HasMarker(tokens, function, "constexpr"))
      continue;
    done_until = tokens[function.body].partner;
    if (HasMarker(tokens, function, "__simt_vf__"))
      editor.InsertAfter(function.body, fmt::format(" ::belay::detail::CheckLaunchBounds({}); ",
                                                    MaxThreadsOf(tokens, function, functions)));
    const std::vector<Loop> loops = FindLoops(tokens, function.body);
    if (IsThreadCode(tokens, function, settings))
      CountOperations(tokens, function.body, loops, settings.instrumented || settings.traces_threads, editor);
    if (meetings.AreWithin(tokens, function.body, done_until))
      TrackPlace(tokens, function.body, loops, meetings, editor);
  }
}

}  // namespace belay::compiler
