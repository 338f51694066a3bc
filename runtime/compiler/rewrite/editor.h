#pragma once

#include <list>
#include <string>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {

/// Collects changes to tokens. New text has no line breaks, so every token keeps its line.
class Editor {
 public:
  explicit Editor(const TokenList& tokens) : tokens_(tokens) {}

  void InsertBefore(size_t token, std::string text);
  void InsertAfter(size_t token, std::string text);
  /// A shorter replacement is padded, so the rest of the line keeps its columns. The last replacement of a token wins.
  void Replace(size_t token, std::string text);
  void Erase(size_t first, size_t end);

  std::string Apply();

  /// Throws an Error at the token's place in the user's file.
  [[noreturn]] void Refuse(size_t token, std::string_view message) const;

 private:
  enum class Position : uint8_t { kBefore, kInPlace, kAfter };

  struct Edit {
    size_t token;
    Position position;
    std::string text;
  };

  const TokenList& tokens_;
  std::list<Edit> edits_;
};

}  // namespace belay::compiler
