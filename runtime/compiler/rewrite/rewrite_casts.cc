// On the device, a number that is cast to an on-chip pointer is an offset in that memory. Here it becomes an address.
#include <optional>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

struct Operand {
  size_t first, end;
};

/// Whether the bracket at `open` surely holds a type, as in `(uint64_t)` and `(char*)`.
bool HoldsType(const TokenList& tokens, size_t open) {
  const Token& last = tokens[tokens[open].partner - 1];
  return last == "*" || last == "int" || last == "long" || last == "unsigned" || last.text.ends_with("_t");
}

/// The index after the operand of a cast in C's form, if tokens alone can tell it.
std::optional<size_t> SkipOperand(const TokenList& tokens, size_t at) {
  const auto is_word = [&](size_t index) {
    return tokens[index].is_identifier() || tokens[index].kind == TokenKind::kNumber;
  };
  while (tokens[at] == "(" && (HoldsType(tokens, at) || is_word(tokens.Skip(at)))) at = tokens.Skip(at);
  if (tokens[at] == "::") ++at;
  if (tokens[at] != "(" && !is_word(at)) return std::nullopt;
  if (tokens[at].text.ends_with("_cast") && tokens[at + 1] == "<") at = std::max(tokens.SkipAngles(at + 1), at + 1);
  for (at = tokens.Skip(at);; at = tokens.Skip(at)) {
    if (tokens[at] == "." || tokens[at] == "->" || tokens[at] == "::") {
      ++at;
    } else if (tokens[at] != "(" && tokens[at] != "[") {
      break;
    }
  }
  const bool goes_on = tokens[at] == "<" || tokens[at] == "{" || is_word(at);
  if (goes_on || at >= tokens.size() || tokens.Spells(at, "++") || tokens.Spells(at, "--")) return std::nullopt;
  return at;
}

/// The operand of the cast whose type has `qualifier`, if that type is a pointer to what is no pointer.
std::optional<Operand> FindOperandOfCast(const TokenList& tokens, size_t qualifier) {
  size_t open = qualifier - 1;
  while (tokens[open] == "const" || tokens[open] == "volatile") --open;
  const bool is_named = tokens[open] == "<" && tokens[open - 1] == "reinterpret_cast";
  // After a name, a bracket holds parameters or the operand of `sizeof`.
  const bool is_bracket = tokens[open] == "(" && (!tokens[open - 1].is_identifier() || tokens[open - 1] == "return");
  if (!is_named && !is_bracket) return std::nullopt;
  const size_t first = is_named ? tokens.SkipAngles(open) : tokens.Skip(open);
  if (first <= qualifier || tokens[first - 2] != "*" || tokens[first - 3] == "*") return std::nullopt;
  if (is_named) return tokens[first] == "(" ? std::optional(Operand{first, tokens.Skip(first)}) : std::nullopt;
  const std::optional<size_t> end = SkipOperand(tokens, first);
  return end ? std::optional(Operand{first, *end}) : std::nullopt;
}

void Wrap(const Operand& operand, std::string_view function, Editor& editor) {
  editor.InsertBefore(operand.first, fmt::format("(::belay::detail::{}(", function));
  editor.InsertAfter(operand.end - 1, "))");
}

/// Nearly every such cast is of a tensor's address, which needs no change and so no instantiation.
bool IsAddressOfTensor(const TokenList& tokens, const Operand& operand) {
  for (size_t at = operand.first; at < operand.end; ++at) {
    if (tokens[at] == "GetPhyAddr") return true;
  }
  return false;
}

}  // namespace

void RewriteSharedBufferCasts(const TokenList& tokens, Editor& editor) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "__ssbuf__") continue;
    editor.Erase(at, at + 1);
    if (const std::optional<Operand> operand = FindOperandOfCast(tokens, at)) Wrap(*operand, "InSharedBuffer", editor);
  }
}

void RewriteUbCasts(const TokenList& tokens, const DeviceFunction& function, Editor& editor) {
  if (tokens.SectionOf(function.body).is_sdk) return;
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    if (AddressSpaceOf(tokens[at]) != detail::Memory::kUb) continue;
    const std::optional<Operand> operand = FindOperandOfCast(tokens, at);
    if (operand && !IsAddressOfTensor(tokens, *operand)) Wrap(*operand, "UbOperand", editor);
  }
}

}  // namespace belay::compiler
