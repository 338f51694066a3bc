#include "runtime/compiler/rewrite/count_statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "runtime/compiler/rewrite/device_functions.h"
#include "runtime/compiler/rewrite/editor.h"

namespace belay::compiler {
namespace {

constexpr std::string_view kUnit = R"(
static struct BelayCoverageUnit* belay_coverage_unit(void) {{
  static struct BelayCoverageUnit unit = {{"{}", {}, 0}};
  return &unit;
}}
__attribute__((constructor)) static void belay_enter_coverage_unit(void) {{
  belay_register_coverage(belay_coverage_unit());
}}
)";

std::string AsStringLiteral(std::string_view text) {
  std::string literal;
  for (const unsigned char c : text)
    literal +=
        isalnum(c) != 0 || c == ' ' || c == '/' ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  return literal;
}

class Instrumenter {
 public:
  explicit Instrumenter(std::string_view text) : tokens_(text), editor_(tokens_) {}

  std::string Run() {
    size_t done_until = 0;
    for (const DeviceFunction& function : FindDeviceFunctions(tokens_)) {
      // A constexpr function may run only in the compiler, where nothing can count it.
      if (tokens_[function.body] != "{" || function.body < done_until || tokens_.SectionOf(function.body).is_system ||
          HasMarker(tokens_, function, "constexpr"))
        continue;
      AddRow(function.name, 'N', next_counter_, tokens_[function.name].text);
      Block(function.body);
      done_until = tokens_[function.body].partner;
    }
    std::string table;
    for (const auto& [file, rows] : rows_) table += fmt::format("F {}\n{}", file, rows);
    return editor_.Apply() + fmt::format(kUnit, AsStringLiteral(table), next_counter_);
  }

 private:
  /// The counter of the run of statements that is under way. There is none after a statement that may jump.
  using StatementRun = std::optional<uint32_t>;

  const std::string& FileOf(size_t token) {
    const Section& section = tokens_.SectionOf(token);
    std::string& path = paths_[section.quoted_name];
    if (path.empty()) path = std::filesystem::weakly_canonical(std::filesystem::absolute(section.FileName()));
    return path;
  }

  void AddRow(size_t token, char kind, uint32_t counter, std::string_view rest = "") {
    if (tokens_.SectionOf(token).is_system) return;
    rows_[FileOf(token)] +=
        fmt::format("{} {} {}{}{}\n", kind, counter, tokens_[token].line, rest.empty() ? "" : " ", rest);
  }

  /// A counter goes after the token before its statement, so that a pragma stays next to its loop.
  uint32_t CountAfter(size_t token, std::string_view form = " belay_cover({});") {
    editor_.InsertAfter(token, fmt::format(fmt::runtime(form), next_counter_));
    return next_counter_++;
  }

  /// Returns the counter of its first statement.
  uint32_t Block(size_t open, const std::optional<size_t>& switch_keyword = std::nullopt) {
    const size_t close = tokens_[open].partner;
    const uint32_t first = switch_keyword ? 0 : CountAfter(open);
    const uint32_t ordinal = switch_keyword ? NextOrdinal(*switch_keyword) : 0;
    uint32_t arm = 0;
    StatementRun run = switch_keyword ? StatementRun() : first;
    for (size_t at = open + 1; at < close;) {
      if (const size_t colon = FindEndOfLabel(at, close); colon != at) {
        const bool is_case = switch_keyword && (tokens_[at] == "case" || tokens_[at] == "default");
        at = colon + 1;
        // Labels that follow one another lead to one statement.
        if (FindEndOfLabel(at, close) != at) continue;
        run = CountAfter(colon);
        if (is_case) AddRow(*switch_keyword, 'B', *run, fmt::format("{} {}", ordinal, arm++));
        continue;
      }
      if (!run && tokens_[at] != ";" && SkipAttribute(tokens_, at) == at) run = CountAfter(at - 1);
      at = Statement(at, close, run);
    }
    return first;
  }

  /// The colon of the label at `at`, or else `at`.
  size_t FindEndOfLabel(size_t at, size_t end) const {
    if (at >= end || !tokens_[at].is_identifier()) return at;
    if (tokens_[at] != "case") return tokens_[at + 1] == ":" ? at + 1 : at;
    while (at < end && tokens_[at] != ":") at = tokens_.Skip(at);
    return at;
  }

  uint32_t NextOrdinal(size_t keyword) { return ordinals_[{FileOf(keyword), tokens_[keyword].line}]++; }

  /// Whether the brackets name something of Belay's, as those in the SDK's macros do. The user cannot cover those.
  bool IsFromSdk(size_t open) const {
    for (size_t at = open; at < tokens_[open].partner; ++at) {
      if (tokens_[at] == "belay") return true;
    }
    return false;
  }

  /// The body of an `if` or a loop, which follows `before`. Returns its counter and its end.
  std::pair<uint32_t, size_t> Body(size_t before, size_t limit) {
    while (SkipAttribute(tokens_, before + 1) != before + 1) before = SkipAttribute(tokens_, before + 1) - 1;
    if (tokens_[before + 1] == "{") return {Block(before + 1), tokens_.Skip(before + 1)};
    const uint32_t counter = CountAfter(before, " {{ belay_cover({});");
    StatementRun run = counter;
    const size_t end = Statement(before + 1, limit, run);
    editor_.InsertAfter(end - 1, " }");
    return {counter, end};
  }

  size_t If(size_t keyword, size_t limit) {
    const size_t open = keyword + (tokens_[keyword + 1] == "constexpr" ? 2 : 1);
    if (IsFromSdk(open)) return SkipStatement(tokens_, keyword);
    const uint32_t ordinal = NextOrdinal(keyword);
    auto [taken, end] = Body(tokens_[open].partner, limit);
    uint32_t passed = 0;
    if (tokens_[end] != "else") {
      passed = CountAfter(end - 1, " else {{ belay_cover({}); }}");
    } else if (tokens_[end + 1] == "if") {
      // A chain of tiling keys can be longer than the compiler lets braces nest.
      passed = CountAfter(end, " if (belay_cover({}), 0) {{}} else");
      StatementRun run = passed;
      end = Statement(end + 1, limit, run);
    } else {
      std::tie(passed, end) = Body(end, limit);
    }
    AddRow(keyword, 'B', taken, fmt::format("{} 0", ordinal));
    AddRow(keyword, 'B', passed, fmt::format("{} 1", ordinal));
    return end;
  }

  /// Returns the index after it, and ends the run if it may jump.
  size_t Statement(size_t at, size_t limit, StatementRun& run) {
    const Token& first = tokens_[at];
    if (first == ";") return at + 1;
    if (const size_t next = SkipAttribute(tokens_, at); next != at) return Statement(next, limit, run);
    if (run && first != "{" && lines_.emplace(FileOf(at), first.line).second) AddRow(at, 'L', *run);
    const size_t close = tokens_[at + 1].partner;
    const StatementRun before = std::exchange(run, std::nullopt);
    if (first == "{") {
      Block(at);
      return tokens_.Skip(at);
    }
    if (first == "if") return If(at, limit);
    if (first == "for" || first == "while") return Body(close, limit).second;
    if (first == "do") return tokens_.Skip(Body(at, limit).second + 1) + 1;
    if (first == "switch" && tokens_[close + 1] == "{") {
      Block(close + 1, at);
      return tokens_.Skip(close + 1);
    }
    if (first != "return" && first != "break" && first != "continue" && first != "goto") run = before;
    // The macros that speak to an operator's build are still there, and may have no semicolon.
    if (std::ranges::none_of(first.text, islower) && tokens_[at + 1] == "(" && tokens_[close + 1].is_identifier())
      return close + 1;
    size_t end = at;
    while (end < limit && tokens_[end] != ";") end = tokens_.Skip(end);
    if (first != "struct" && first != "class" && first != "union" && first != "enum") CountLambdas(at, end);
    return std::min(end + 1, limit);
  }

  /// Within a statement, braces that hold statements are the body of a lambda.
  void CountLambdas(size_t first, size_t end) {
    for (size_t at = first; at < end; ++at) {
      if (tokens_[at] != "{" || tokens_[at - 1] == "(") continue;
      size_t inner = at + 1;
      while (inner < tokens_[at].partner && tokens_[inner] != ";" && tokens_[inner] != "if" && tokens_[inner] != "for")
        inner = tokens_.Skip(inner);
      if (inner >= tokens_[at].partner || tokens_[first] == "constexpr") continue;
      Block(at);
      at = tokens_[at].partner;
    }
  }

  using Place = std::pair<std::string, uint32_t>;

  const TokenList tokens_;
  Editor editor_;
  uint32_t next_counter_ = 0;
  std::map<std::string_view, std::string> paths_;
  std::map<std::string, std::string> rows_;  ///< Of each file.
  std::set<Place> lines_;                    ///< Those that have a row. A line counts as its first statement does.
  std::map<Place, uint32_t> ordinals_;
};

}  // namespace

std::string CountStatements(std::string_view preprocessed) { return Instrumenter(preprocessed).Run(); }

}  // namespace belay::compiler
