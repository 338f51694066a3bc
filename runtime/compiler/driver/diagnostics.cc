#include "runtime/compiler/driver/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {
namespace {

/// The first line of a diagnostic: `file:line:column` and then `message`.
struct Heading {
  std::string_view file;
  size_t line = 0;
  size_t column = 0;
  std::string_view message;
};

std::optional<Heading> ParseHeading(std::string_view text) {
  size_t end = std::string_view::npos;
  for (const char* level : {": error: ", ": fatal error: ", ": warning: ", ": note: "})
    end = std::min(end, text.find(level));
  if (end == std::string_view::npos) return std::nullopt;
  Heading heading = {.file = text.substr(0, end), .message = text.substr(end)};
  for (size_t* number : {&heading.column, &heading.line}) {
    const size_t colon = heading.file.rfind(':');
    if (colon == std::string_view::npos ||
        std::from_chars(heading.file.begin() + colon + 1, heading.file.end(), *number).ec != std::errc())
      return std::nullopt;
    heading.file = heading.file.substr(0, colon);
  }
  return heading;
}

std::optional<std::string> ReadLine(std::string_view file, size_t number) {
  std::ifstream stream{std::string(file)};
  std::string line;
  for (size_t i = 0; i < number; ++i) {
    if (!std::getline(stream, line)) return std::nullopt;
  }
  if (line.ends_with('\r')) line.pop_back();
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  return line;
}

/// The offset in `original` of the token at `offset` in `rewritten`: the same occurrence of the same spelling.
std::optional<size_t> MapOffset(std::string_view rewritten, size_t offset, std::string_view original) {
  const TokenList from(rewritten);
  const TokenList to(original);
  if (from.size() == 0) return std::nullopt;
  size_t token = 0;
  while (token + 1 < from.size() && from.OffsetOf(token + 1) <= offset) ++token;
  size_t earlier = 0;
  for (size_t at = 0; at < token; ++at) earlier += from[at].text == from[token].text ? 1 : 0;
  for (size_t at = 0; at < to.size(); ++at) {
    if (to[at].text == from[token].text && earlier-- == 0)
      return to.OffsetOf(at) + std::min(offset - std::min(offset, from.OffsetOf(token)), to[at].text.size());
  }
  return std::nullopt;
}

std::string Quote(const Heading& heading, std::string_view rewritten, const std::string& original) {
  const std::optional<size_t> offset = MapOffset(rewritten, heading.column - 1, original);
  const size_t column = offset.value_or(std::min(original.find_first_not_of(" \t"), original.size()));
  std::string text = fmt::format("{}:{}:{}{}\n{:>5} | {}\n", heading.file, heading.line, column + 1, heading.message,
                                 heading.line, original);
  if (!offset) return text;
  std::string indent = original.substr(0, column);
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return text + fmt::format("      | {}^\n", indent);
}

bool IsCaretLine(std::string_view line) {
  return line.find('^') != std::string_view::npos && line.find_first_not_of(" ~^") == std::string_view::npos;
}

}  // namespace

std::string RestoreSourceText(std::string_view diagnostics) {
  std::vector<std::string_view> lines;
  while (!diagnostics.empty()) {
    lines.push_back(diagnostics.substr(0, diagnostics.find('\n')));
    diagnostics.remove_prefix(std::min(diagnostics.size(), lines.back().size() + 1));
  }
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::optional<Heading> heading = ParseHeading(lines[i]);
    const bool is_quoted = heading && i + 2 < lines.size() && IsCaretLine(lines[i + 2]);
    if (const std::optional<std::string> original = is_quoted ? ReadLine(heading->file, heading->line) : std::nullopt) {
      text += Quote(*heading, lines[i + 1], *original);
      i += 2;
    } else {
      text.append(lines[i]).push_back('\n');
    }
  }
  return text;
}

}  // namespace belay::compiler
