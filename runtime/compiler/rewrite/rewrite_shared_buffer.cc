#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

/// The token after the type of the cast that holds `qualifier`, or 0 if that is in no cast.
size_t FindOperandOfCast(const TokenList& tokens, size_t qualifier) {
  size_t open = qualifier - 1;
  while (tokens[open] == "const" || tokens[open] == "volatile") --open;
  if (tokens[open] == "<" && tokens[open - 1] == "reinterpret_cast") return tokens.SkipAngles(open);
  const size_t close = tokens[open].partner;
  return tokens[open] == "(" && close > qualifier && tokens[close - 1] == "*" ? close + 1 : 0;
}

}  // namespace

void RewriteSharedBufferPointers(const TokenList& tokens, Editor& editor) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "__ssbuf__") continue;
    editor.Erase(at, at + 1);
    const size_t operand = FindOperandOfCast(tokens, at);
    if (operand == 0 || operand >= tokens.size()) continue;
    const Token& next = tokens[tokens.Skip(operand)];
    const bool is_named_cast = tokens[operand - 1] == ">";
    const bool is_alone = next == ";" || next == "," || next == ")" || next == "+";
    if (tokens[operand] == "(" ? !is_named_cast && !is_alone : !is_alone || tokens[operand].partner < operand) continue;
    editor.InsertBefore(operand, "(::belay::detail::InSharedBuffer(");
    editor.InsertAfter(tokens.Skip(operand) - 1, "))");
  }
}

}  // namespace belay::compiler
