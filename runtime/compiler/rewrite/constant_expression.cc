#include "runtime/compiler/rewrite/constant_expression.h"

#include <algorithm>
#include <charconv>

namespace belay::compiler {
namespace {

using Value = std::optional<uint64_t>;

struct BinaryOperator {
  std::string_view spelling;
  int precedence;
  Value (*apply)(uint64_t, uint64_t);
};

// clang-format off
#define BELAY_OPERATOR(op, precedence, is_defined) \
  {#op, precedence, [](uint64_t a, uint64_t b) { return (is_defined) ? Value(a op b) : std::nullopt; }}
/// The longer spellings come first.
constexpr BinaryOperator kOperators[] = {
    BELAY_OPERATOR(||, 1, true),  BELAY_OPERATOR(&&, 2, true),   BELAY_OPERATOR(==, 6, true),
    BELAY_OPERATOR(!=, 6, true),  BELAY_OPERATOR(<=, 7, true),   BELAY_OPERATOR(>=, 7, true),
    BELAY_OPERATOR(<<, 8, b < 64), BELAY_OPERATOR(>>, 8, b < 64), BELAY_OPERATOR(|, 3, true),
    BELAY_OPERATOR(^, 4, true),   BELAY_OPERATOR(&, 5, true),    BELAY_OPERATOR(<, 7, true),
    BELAY_OPERATOR(>, 7, true),   BELAY_OPERATOR(+, 9, true),    BELAY_OPERATOR(-, 9, true),
    BELAY_OPERATOR(*, 10, true),  BELAY_OPERATOR(/, 10, b != 0), BELAY_OPERATOR(%, 10, b != 0)};
#undef BELAY_OPERATOR
// clang-format on

Value ParseInteger(std::string text) {
  std::erase(text, '\'');
  text.erase(text.find_last_not_of("uUlL") + 1);
  const int prefix = text.size() > 1 && text[0] == '0' ? std::tolower(text[1]) : 0;
  const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix != 0 ? 8 : 10;
  const char* const end = text.data() + text.size();
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
  return stop == end && error == std::errc() ? Value(value) : std::nullopt;
}

class Evaluator {
 public:
  Evaluator(const TokenList& tokens, TokenRange range, const NameLookup& lookup)
      : tokens_(tokens), at_(range.first), end_(range.end), lookup_(lookup) {}

  Value Whole() {
    const Value value = Binary(0);
    return at_ == end_ ? value : std::nullopt;
  }

 private:
  Value Binary(int weaker) {
    Value left = Unary();
    while (left && at_ < end_) {
      const auto* op =
          std::ranges::find_if(kOperators, [&](const auto& each) { return tokens_.Spells(at_, each.spelling); });
      if (op == std::end(kOperators) || op->precedence <= weaker) break;
      at_ += op->spelling.size();
      const Value right = Binary(op->precedence);
      left = right ? op->apply(*left, *right) : std::nullopt;
    }
    return left;
  }

  Value Unary() {
    if (at_ >= end_) return std::nullopt;
    const size_t first = at_;
    const Token& token = tokens_[first];
    at_ = tokens_.Skip(first);
    if (token == "(") return Evaluate(tokens_, {first + 1, token.partner}, lookup_);
    if (token.kind == TokenKind::kNumber) return ParseInteger(std::string(token.text));
    if (token == "true" || token == "false") return token == "true";
    if (token.is_identifier()) return lookup_(token.text);
    const Value operand = token == "!" || token == "~" || token == "-" ? Unary() : std::nullopt;
    if (!operand) return std::nullopt;
    return token == "!" ? *operand == 0 : token == "~" ? ~*operand : 0 - *operand;
  }

  const TokenList& tokens_;
  size_t at_, end_;
  const NameLookup& lookup_;
};

}  // namespace

std::vector<TokenRange> SplitArguments(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  std::vector<TokenRange> arguments;
  for (size_t at = open + 1; at < close; ++at) {
    const size_t first = at;
    while (at < close && tokens[at] != ",") {
      const size_t after_angles = tokens[at] == "<" && tokens[at - 1].is_identifier() ? tokens.SkipAngles(at) : 0;
      at = after_angles != 0 && after_angles <= close ? after_angles : tokens.Skip(at);
    }
    arguments.push_back({first, at});
  }
  return arguments;
}

std::optional<uint64_t> Evaluate(const TokenList& tokens, TokenRange range, const NameLookup& lookup) {
  return Evaluator(tokens, range, lookup).Whole();
}

}  // namespace belay::compiler
