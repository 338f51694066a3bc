// Splits preprocessed source into tokens, keeping the place of each in the user's files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace belay::compiler {

enum class TokenKind : uint8_t { kIdentifier, kNumber, kLiteral, kPunctuation, kEnd };

struct Token {
  std::string_view text;
  uint32_t line = 0;
  uint32_t section = 0;
  /// For a round, square or curly bracket, the index of its partner. Otherwise, or if it has none, its own index.
  uint32_t partner = 0;
  TokenKind kind = TokenKind::kEnd;

  bool operator==(std::string_view other) const { return text == other; }
  bool is_identifier() const { return kind == TokenKind::kIdentifier; }
};

/// The text between two line markers.
struct Section {
  enum class Step : uint8_t { kStay, kEnter, kReturn };

  std::string_view quoted_name;  ///< Of its file, as a string literal.
  std::string_view text;
  uint32_t first_line = 1;
  Step step = Step::kStay;
  bool is_system = false;
  bool is_sdk = false;

  std::string FileName() const;
};

/// Punctuation is one character a token, except for `::`, `->` and `...`; use Spells for the longer operators.
/// Comments, line markers and pragmas give no tokens.
class TokenList {
 public:
  /// `text` must outlive the list.
  explicit TokenList(std::string_view text);

  size_t size() const { return tokens_.size(); }
  /// Any index outside the list, one wrapped below zero included, gives an empty token of kind kEnd.
  const Token& operator[](size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

  std::string_view text() const { return text_; }
  size_t OffsetOf(size_t index) const {
    return index < size() ? tokens_[index].text.data() - text_.data() : text_.size();
  }
  /// The first is what comes before any marker.
  std::span<const Section> sections() const { return sections_; }
  const Section& SectionOf(size_t index) const { return sections_[(*this)[index].section]; }

  /// Whether the source has `characters` from this token on, with no space between them.
  bool Spells(size_t index, std::string_view characters) const {
    return text_.substr(OffsetOf(index)).starts_with(characters);
  }
  /// The index after this token, or after the whole group if it opens a bracket.
  size_t Skip(size_t index) const { return std::max<size_t>(index, (*this)[index].partner) + 1; }
  /// The index after the `>` that closes the `<` at `open`, or 0 if the statement ends first.
  size_t SkipAngles(size_t open) const;
  /// The index of the `<` that opens the `>` at `close`, or size() if there is none in the statement.
  size_t FindAngleOpening(size_t close) const;

 private:
  void PairBrackets();

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Section> sections_;
  Token end_;
};

}  // namespace belay::compiler
