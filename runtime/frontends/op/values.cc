#include "runtime/frontends/op/values.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/rewrite/constant_expression.h"
#include "runtime/operators/combination.h"
#include "runtime/operators/elements.h"

namespace belay::frontends {

using operators::Elements;

namespace {

using detail::Attribute;
using detail::AttributeType;

bool ParseBool(std::string_view text) {
  if (text == "true" || text == "True" || text == "1") return true;
  if (text == "false" || text == "False" || text == "0") return false;
  throw Error("'{}' is neither true nor false", text);
}

float ParseFloat(std::string_view text) { return static_cast<float>(ParseNumber(text)); }

/// Attributes that name a type do so by its number.
int64_t ParseIntegerOrType(std::string_view text) {
  const auto* type = std::ranges::find(detail::kElementTypes, text, &detail::ElementType::name);
  return type != std::end(detail::kElementTypes) ? type->code : ParseInteger(text);
}

template <typename Parse>
auto ParseEach(std::string_view text, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string& item : SplitList(text)) values.push_back(parse(item));
  return values;
}

std::vector<int64_t> ParseIntegers(std::string_view text) { return ParseEach(text, ParseIntegerOrType); }

std::pair<std::string_view, std::string_view> SplitAtColon(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {text, ""};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

bool Exists(std::string_view file) {
  std::error_code too_long;
  return fs::exists(file, too_long);
}

/// Shapes and values have no slash, and no dot that is followed by a word, as in `x.dat`. `0..N` and `1.e3` are values.
bool NamesFile(std::string_view text) {
  const std::string extension = fs::path(text).extension();
  const bool has_extension = extension.size() > 2 && text.find("..") == std::string_view::npos &&
                             std::ranges::all_of(extension.substr(1), isalpha);
  return has_extension || text.find('/') != std::string_view::npos;
}

/// Sums, products, quotients and remainders of integers and named extents, as C has them.
int64_t EvaluateArithmetic(std::string_view text, const NamedExtents& names) {
  const compiler::TokenList tokens(text);
  const std::optional<uint64_t> value = compiler::Evaluate(tokens, {0, tokens.size()}, [&](std::string_view name) {
    return std::optional<uint64_t>(ParseInteger(name, names));
  });
  if (!value) throw Error("'{}' is neither a number nor arithmetic on integers", text);
  return static_cast<int64_t>(*value);
}

}  // namespace

std::vector<std::string> NamesIn(std::string_view shape) {
  const compiler::TokenList tokens(shape);
  std::vector<std::string> names;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (isupper(tokens[at].text[0])) names.emplace_back(tokens[at].text);
  }
  return names;
}

std::vector<std::string> SplitList(std::string_view text) {
  if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.find(')') + 1 == text.size()))
    text = text.substr(1, text.size() - 2);
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : text) {
    if (c == '[') ++depth;
    if (c == ']') --depth;
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else if (c != ' ') {
      items.back() += c;
    }
  }
  if (items.back().empty()) items.pop_back();
  return items;
}

std::optional<std::pair<std::string, std::string>> SplitRange(std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  return std::pair<std::string, std::string>(text.substr(0, dots), text.substr(dots + 2));
}

long double ParseNumber(std::string_view text, const NamedExtents& names) {
  if (const auto named = names.find(text); named != names.end()) return named->second;
  const std::string terminated(text);
  char* stop = nullptr;
  const long double value = std::strtold(terminated.c_str(), &stop);
  if (!text.empty() && *stop == '\0') return value;
  if (text.find_first_of("+-*/%(", 1) != std::string_view::npos) return EvaluateArithmetic(text, names);
  throw Error(
      "'{}' is not a number{}", text,
      !text.empty() && isupper(text[0]) ? fmt::format("; if it names an extent, add --dim {}=N or --sweep", text) : "");
}

int64_t ParseInteger(std::string_view text, const NamedExtents& names) {
  const long double value = ParseNumber(text, names);
  if (value != std::floor(value) || value < INT64_MIN || value > INT64_MAX)
    throw Error("'{}' is not a 64-bit integer", text);
  return static_cast<int64_t>(value);
}

std::vector<int64_t> ParseShape(std::string_view text, const NamedExtents& names) {
  return ParseEach(text, [&](std::string_view extent) {
    if (extent.find('x') != std::string_view::npos && isdigit(extent[0]))
      throw Error("write a shape with commas, not as '{}'", extent);
    return ParseInteger(extent, names);
  });
}

ge::Format ParseFormat(std::string_view name) {
  const auto* format = std::ranges::find(detail::kTensorFormats, name, &detail::TensorFormat::name);
  if (format == std::end(detail::kTensorFormats))
    throw Error("no format is named '{}'; write one of ge::Format without FORMAT_, such as ND, NCHW or FRACTAL_NZ",
                name);
  return static_cast<ge::Format>(format->code);
}

Attribute ParseAttribute(AttributeType type, std::string_view text) {
  // clang-format off
  switch (type) {
    case AttributeType::kBool: return Attribute(ParseBool(text));
    case AttributeType::kInt: return Attribute(ParseIntegerOrType(text));
    case AttributeType::kFloat: return Attribute(ParseFloat(text));
    case AttributeType::kBoolList: return Attribute(ParseEach(text, ParseBool));
    case AttributeType::kIntList: return Attribute(ParseIntegers(text));
    case AttributeType::kFloatList: return Attribute(ParseEach(text, ParseFloat));
    case AttributeType::kIntLists: return Attribute(ParseEach(text, ParseIntegers));
    case AttributeType::kString: return Attribute(std::string(text).c_str());
  }
  // clang-format on
  __builtin_unreachable();
}

TensorSource TensorSource::Parse(std::string_view text) {
  if (text.empty())
    throw Error("a tensor is FILE, TYPE:FILE, TYPE:SHAPE:FILE or TYPE:SHAPE[:VALUES], and this one is empty");
  if (text.find(':') == std::string_view::npos || Exists(text)) return {.file = std::string(text)};
  const auto [type, rest] = SplitAtColon(text);
  TensorSource source = {.type = ParseType(type)};
  const auto [shape, last] = SplitAtColon(rest);
  if (NamesFile(rest) && (last.empty() || Exists(rest))) {
    source.file = rest;
    return source;
  }
  source.shape = shape;
  if (NamesFile(last)) {
    source.file = last;
  } else {
    source.values = last;
  }
  return source;
}

std::string TensorSource::Spell() const {
  std::vector<std::string> parts;
  if (type) parts.push_back(operators::NameOf(*type));
  if (shape) parts.push_back(*shape);
  if (!file.empty()) parts.push_back(file);
  if (!values.empty()) parts.push_back(values);
  return fmt::format("{}", fmt::join(parts, ":"));
}

Array TensorSource::Read(const NamedExtents& names, TensorFileHints likely) const {
  if (type) likely.type = type;
  if (shape) likely.shape = ParseShape(*shape, names);
  const Array array = ReadTensorFile(file, likely);
  if (shape && array.shape != *likely.shape)
    throw Error("{} is a .npy file of the shape [{}]; leave the shape out", file, fmt::join(array.shape, ", "));
  try {
    return type ? Convert(array, *type) : array;
  } catch (const Error& error) {
    throw Error("cannot read {}: {}", file, error.what());
  }
}

Array TensorSource::Generate(const NamedExtents& names, uint64_t seed, size_t most_filled) const {
  Array array = Array::Make(*type, ParseShape(shape.value(), names));
  const Elements elements(*type);
  const size_t numbers = array.count() <= most_filled ? array.count() * elements.numbers_per_element() : 0;
  const std::vector<std::string> items = SplitList(values);
  const auto range = items.empty() ? std::nullopt : SplitRange(items[0]);
  if (!values.empty() && !range) {
    const auto list = ParseEach(values, [&](std::string_view item) {
      return elements.is_integer() ? ParseInteger(item, names) : ParseNumber(item, names);
    });
    if (list.empty() || numbers % list.size() != 0)
      throw Error("{} values do not repeat to fill {}", list.size(), numbers);
    for (size_t i = 0; i < numbers; ++i) elements.Set(array.bytes.data(), i, list[i % list.size()]);
    return array;
  }
  long double low = elements.is_integer() ? std::max(elements.lowest(), -100.0L) : -1;
  long double high = elements.is_integer() ? std::min(elements.highest() + 1, 100.0L) : 1;
  if (range) {
    low = ParseNumber(range->first, names);
    high = ParseNumber(range->second, names);
  }
  if (!(low < high)) throw Error("the range {} holds no value", values);
  // The standard fixes this engine's output, and not that of its distributions.
  std::mt19937_64 random(seed);
  for (size_t i = 0; i < numbers; ++i)
    elements.Set(array.bytes.data(), i, low + (high - low) * (static_cast<double>(random() >> 11) * 0x1p-53));
  // Each value after the range takes the place of a random element, and of one more in every 64.
  for (size_t item = 1; item < items.size() && numbers != 0; ++item) {
    const long double value = ParseNumber(items[item], names);
    for (size_t i = 0; i <= numbers / 64; ++i) elements.Set(array.bytes.data(), random() % numbers, value);
  }
  return array;
}

}  // namespace belay::frontends
