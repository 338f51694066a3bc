#include "runtime/compiler/driver/preamble.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {
namespace {

bool IsBlank(std::string_view text) { return text.find_first_not_of(" \t\r\n") == std::string_view::npos; }

/// The first token of the user's that follows all of the SDK and stands between two declarations at file scope.
std::optional<size_t> FindFirstTokenOfRest(const TokenList& tokens) {
  // An operator's kernel says where the part ends that all operators share.
  size_t sdk_end = 0;
  while (sdk_end < tokens.size() && tokens[sdk_end] != "belay_end_of_preamble") ++sdk_end;
  while (sdk_end > 0 && !tokens.SectionOf(sdk_end - 1).is_sdk) --sdk_end;
  for (size_t at = 0; at < tokens.size(); at = tokens.Skip(at)) {
    const bool leaves_headers = at > 0 && tokens.SectionOf(at - 1).is_system && !tokens.SectionOf(at).is_system;
    if (at >= sdk_end && leaves_headers && (tokens[at - 1] == ";" || tokens[at - 1] == "}")) return at;
  }
  return std::nullopt;
}

std::string Marker(const Section& section, uint32_t line, Section::Step step = Section::Step::kStay) {
  const bool enters = step == Section::Step::kEnter;
  return fmt::format("# {} {}{}{}\n", line, section.quoted_name, enters ? " 1" : "", section.is_system ? " 3" : "");
}

/// Line markers that rebuild the chain of includes as it is after `sections`.
std::string ReopenFiles(std::span<const Section> sections) {
  std::vector<const Section*> open;
  for (const Section& section : sections) {
    if (section.step == Section::Step::kReturn && open.size() > 1) open.pop_back();
    if (section.step == Section::Step::kEnter || open.empty()) open.emplace_back();
    open.back() = &section;
  }
  std::string markers;
  for (const Section* section : open) {
    markers += Marker(*section, section->first_line + std::ranges::count(section->text, '\n'),
                      section == open.front() ? Section::Step::kStay : Section::Step::kEnter);
  }
  return markers;
}

}  // namespace

std::optional<SplitSource> SplitAtPreamble(std::string_view preprocessed) {
  const TokenList tokens(preprocessed);
  const std::optional<size_t> first_token = FindFirstTokenOfRest(tokens);
  if (!first_token) return std::nullopt;
  // A system header's closing pragmas stay with it, and the user's opening ones with the rest.
  std::span<const Section> sections = tokens.sections().first(tokens[*first_token].section);
  while (!sections.back().is_system || IsBlank(sections.back().text)) sections = sections.first(sections.size() - 1);

  SplitSource split;
  for (const Section& section : sections) {
    if (!IsBlank(section.text)) split.preamble.append(Marker(section, section.first_line)).append(section.text);
  }
  // The first marker names the compilation unit.
  split.rest = Marker(tokens.sections()[1], 1) + ReopenFiles(sections);
  split.rest += preprocessed.substr(sections.back().text.end() - preprocessed.begin());
  return split;
}

}  // namespace belay::compiler
