#include "runtime/operators/first_header.h"

#include <regex>

#include "runtime/base/files.h"

namespace belay::operators {
namespace {

namespace fs = std::filesystem;

/// Drops blanks and comments from the front of `text`, then takes the rest of that line.
std::string TakeLineOfCode(std::string_view& text) {
  const auto drop_through = [&](std::string_view end, size_t from) {
    const size_t found = text.find(end, from);
    text.remove_prefix(found != std::string_view::npos ? found + end.size() : text.size());
  };
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with("//") && !text.starts_with("/*")) break;
    // A backslash continues a comment on the next line. No directive matches what is then returned.
    if (text.starts_with("//") && text.substr(0, text.find('\n')).find('\\') != std::string_view::npos) break;
    drop_through(text.starts_with("//") ? "\n" : "*/", 2);
  }
  const std::string line(text.substr(0, text.find('\n')));
  drop_through("\n", 0);
  return line;
}

/// Whether all of the header stands under `#pragma once`, or between `#ifndef NAME`, `#define NAME` and their `#endif`.
bool IsGuarded(const fs::path& header) {
  static const std::regex once(R"(#\s*pragma\s+once\s*)"), test(R"(#\s*ifndef\s+(\w+)\s*)"),
      definition(R"(#\s*define\s+(\w+)\s*)"), condition(R"(^#\s*(if|el|endif))");
  const std::string contents = ReadFile(header);
  std::string_view text = contents;
  const std::string first = TakeLineOfCode(text), second = TakeLineOfCode(text);
  if (std::regex_match(first, once)) return true;
  std::smatch tested, defined;
  if (!std::regex_match(first, tested, test) || !std::regex_match(second, defined, definition) ||
      tested[1] != defined[1])
    return false;
  for (int depth = 1; depth != 0;) {
    const std::string line = TakeLineOfCode(text);
    if (line.empty()) return false;
    std::smatch word;
    if (!line.starts_with('#') || !std::regex_search(line, word, condition)) continue;
    if (word[1] == "el" && depth == 1) return false;
    if (word[1] != "el") depth += word[1] == "if" ? 1 : -1;
  }
  return TakeLineOfCode(text).empty();
}

}  // namespace

std::optional<fs::path> FirstHeaderOf(const fs::path& source, const std::set<std::string>& already_read) {
  static const std::regex standard(R"(#\s*include\s*<([^>]+)>\s*)"), quoted(R"re(#\s*include\s*"([^"]+)"\s*)re");
  const std::string contents = ReadFile(source);
  for (std::string_view text = contents;;) {
    const std::string line = TakeLineOfCode(text);
    std::smatch name;
    if (!line.starts_with('#')) return std::nullopt;
    if (std::regex_match(line, name, standard) && already_read.contains(name[1])) continue;
    if (!std::regex_match(line, name, quoted)) return std::nullopt;
    const fs::path header = source.parent_path() / name.str(1);
    // The includes of a link are looked for beside the link, so the file that it leads to is another header.
    if (!fs::is_regular_file(fs::symlink_status(header)) || !IsGuarded(header)) return std::nullopt;
    return fs::canonical(header);
  }
}

}  // namespace belay::operators
