#include "runtime/compiler/rewrite/lexer.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace belay::compiler {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }
bool IsWordCharacter(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

// Each of these gives the length of what starts `rest`.

size_t WordLength(std::string_view rest) { return std::ranges::find_if_not(rest, IsWordCharacter) - rest.begin(); }

size_t LengthThrough(std::string_view rest, std::string_view terminator, size_t from) {
  const size_t at = rest.find(terminator, from);
  return at == kNotFound ? rest.size() : at + terminator.size();
}

size_t NumberLength(std::string_view rest) {
  size_t at = 1;
  for (; at < rest.size(); ++at) {
    const bool is_exponent_sign =
        (rest[at] == '+' || rest[at] == '-') && std::string_view("eEpP").find(rest[at - 1]) != kNotFound;
    const bool is_separator = rest[at] == '\'' && at + 1 < rest.size() && IsWordCharacter(rest[at + 1]);
    if (!IsWordCharacter(rest[at]) && rest[at] != '.' && !is_exponent_sign && !is_separator) break;
  }
  return at;
}

/// An unterminated literal ends with its line.
size_t QuotedLength(std::string_view rest) {
  size_t at = 1;
  while (at < rest.size() && rest[at] != rest[0] && rest[at] != '\n') at += rest[at] == '\\' ? 2 : 1;
  return at < rest.size() && rest[at] == rest[0] ? at + 1 : std::min(at, rest.size());
}

size_t RawStringLength(std::string_view rest) {
  const size_t open = rest.find('(');
  if (open == kNotFound) return rest.size();
  return LengthThrough(rest, ")" + std::string(rest.substr(1, open - 1)) + "\"", open);
}

bool IsRawStringPrefix(std::string_view word) {
  return word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
}

Token ScanToken(std::string_view rest) {
  const char first = rest[0];
  if (IsDigit(first) || (first == '.' && rest.size() > 1 && IsDigit(rest[1])))
    return {.text = rest.substr(0, NumberLength(rest)), .kind = TokenKind::kNumber};
  if (first == '"' || first == '\'') return {.text = rest.substr(0, QuotedLength(rest)), .kind = TokenKind::kLiteral};
  if (const size_t length = WordLength(rest); length != 0) {
    if (rest.substr(length).starts_with('"') && IsRawStringPrefix(rest.substr(0, length))) {
      return {.text = rest.substr(0, length + RawStringLength(rest.substr(length))), .kind = TokenKind::kLiteral};
    }
    return {.text = rest.substr(0, length), .kind = TokenKind::kIdentifier};
  }
  const size_t length = rest.starts_with("...") ? 3 : rest.starts_with("::") || rest.starts_with("->") ? 2 : 1;
  return {.text = rest.substr(0, length), .kind = TokenKind::kPunctuation};
}

/// Reads `# 12 "name" 1 3`, or gives nothing for any other directive.
std::optional<Section> ParseLineMarker(std::string_view directive) {
  const size_t quote = directive.find('"');
  Section section;
  if (!directive.starts_with("# ") || quote == kNotFound) return std::nullopt;
  if (std::from_chars(directive.begin() + 2, directive.end(), section.first_line).ec != std::errc())
    return std::nullopt;
  section.quoted_name = directive.substr(quote, QuotedLength(directive.substr(quote)));
  const auto has_flag = [&](char flag) {
    return directive.find(flag, quote + section.quoted_name.size()) != kNotFound;
  };
  section.step = has_flag('1') ? Section::Step::kEnter : has_flag('2') ? Section::Step::kReturn : Section::Step::kStay;
  section.is_system = has_flag('3');
  section.is_sdk = section.is_system && section.quoted_name.find("/include/belay/") != kNotFound;
  return section;
}

bool EndsStatement(const Token& token) { return token.kind == TokenKind::kEnd || token == ";"; }

}  // namespace

std::string Section::FileName() const {
  std::string name;
  for (size_t at = 1; at + 1 < quoted_name.size(); ++at) {
    char c = quoted_name[at];
    if (c == '\\' && IsDigit(quoted_name[++at])) {
      unsigned code = 0;
      at = std::from_chars(&quoted_name[at], quoted_name.data() + std::min(at + 3, quoted_name.size()), code, 8).ptr -
           quoted_name.data() - 1;
      c = static_cast<char>(code);
    } else if (c == '\\') {
      c = quoted_name[at] == 't' ? '\t' : quoted_name[at] == 'n' ? '\n' : quoted_name[at];
    }
    name += c;
  }
  return name;
}

TokenList::TokenList(std::string_view text) : text_(text), sections_{{"\"\"", text}} {
  constexpr size_t kBytesPerToken = 5;
  tokens_.reserve(text.size() / kBytesPerToken);
  uint32_t line = 1;
  bool at_line_start = true;
  for (std::string_view rest = text; !rest.empty();) {
    if (rest[0] == '\n' || IsSpace(rest[0])) {
      at_line_start = at_line_start || rest[0] == '\n';
      line += rest[0] == '\n' ? 1 : 0;
      rest.remove_prefix(1);
      continue;
    }
    const bool is_directive = at_line_start && rest[0] == '#';
    std::string_view taken;
    if (is_directive || rest.starts_with("//")) {
      taken = rest.substr(0, rest.find('\n'));
      // The newline that ends a marker advances to the line that it names.
      if (std::optional<Section> section = is_directive ? ParseLineMarker(taken) : std::nullopt) {
        line = section->first_line - 1;
        section->text = rest.substr(std::min(taken.size() + 1, rest.size()));
        sections_.back().text.remove_suffix(rest.size());
        sections_.push_back(*section);
      }
    } else if (rest.starts_with("/*")) {
      taken = rest.substr(0, LengthThrough(rest, "*/", 2));
      line += std::ranges::count(taken, '\n');
    } else {
      Token& token = tokens_.emplace_back(ScanToken(rest));
      token.line = line;
      token.section = sections_.size() - 1;
      token.partner = tokens_.size() - 1;
      taken = token.text;
      if (token.kind == TokenKind::kLiteral) line += std::ranges::count(taken, '\n');
    }
    at_line_start = false;
    rest.remove_prefix(taken.size());
  }
  PairBrackets();
}

void TokenList::PairBrackets() {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  std::vector<uint32_t> open;
  for (uint32_t index = 0; index < tokens_.size(); ++index) {
    if (tokens_[index].kind != TokenKind::kPunctuation) continue;
    const char c = tokens_[index].text[0];
    if (kOpening.find(c) != kNotFound) {
      open.push_back(index);
    } else if (const size_t shape = kClosing.find(c);
               shape != kNotFound && !open.empty() && tokens_[open.back()].text[0] == kOpening[shape]) {
      std::swap(tokens_[index].partner, tokens_[open.back()].partner);
      open.pop_back();
    }
  }
}

size_t TokenList::SkipAngles(size_t open) const {
  int depth = 0;
  for (size_t at = open; !EndsStatement((*this)[at]) && tokens_[at].partner >= at; at = Skip(at)) {
    if (tokens_[at] == "<") ++depth;
    if (tokens_[at] == ">" && --depth == 0) return at + 1;
  }
  return 0;
}

size_t TokenList::FindAngleOpening(size_t close) const {
  int depth = 0;
  for (size_t at = close; !EndsStatement((*this)[at]) && tokens_[at].partner <= at;
       at = size_t{tokens_[at].partner} - 1) {
    const bool follows_name = (*this)[at - 1].is_identifier();
    const bool is_operator = Spells(at, "<<") || Spells(at, "<=");
    if (tokens_[at] == ">") ++depth;
    if (tokens_[at] == "<" && follows_name && !is_operator && --depth == 0) return at;
  }
  return size();
}

}  // namespace belay::compiler
