// What the options of `belay op` say: tensors, shapes and attributes. Each function throws Error for a mistake.
#pragma once

#include <map>
#include <optional>

#include "belay/tiling/op/attribute.h"
#include "runtime/frontends/op/tensor_file.h"

namespace belay::frontends {

/// The values of the names that shapes use.
using NamedExtents = std::map<std::string, int64_t, std::less<>>;

/// Splits at commas, and drops spaces and enclosing brackets. Empty text gives no item.
std::vector<std::string> SplitList(std::string_view text);
/// The named extents that a shape such as "M,N+1" uses.
std::vector<std::string> NamesIn(std::string_view shape);
/// LOW..HIGH
std::optional<std::pair<std::string, std::string>> SplitRange(std::string_view text);

/// A number, a named extent, or arithmetic on those.
long double ParseNumber(std::string_view text, const NamedExtents& names = {});
int64_t ParseInteger(std::string_view text, const NamedExtents& names = {});
std::vector<int64_t> ParseShape(std::string_view text, const NamedExtents& names);
ge::Format ParseFormat(std::string_view name);
detail::Attribute ParseAttribute(detail::AttributeType type, std::string_view text);

/// FILE, TYPE:FILE, TYPE:SHAPE:FILE or TYPE:SHAPE[:VALUES].
struct TensorSource {
  static TensorSource Parse(std::string_view text);

  /// The text that Parse takes.
  std::string Spell() const;

  /// `likely` stands in for a type or a shape that neither the text nor the file gives.
  Array Read(const NamedExtents& names, TensorFileHints likely = {}) const;
  /// Leaves zeros in a tensor of more than `most_filled` elements.
  Array Generate(const NamedExtents& names, uint64_t seed, size_t most_filled = SIZE_MAX) const;

  std::optional<ge::DataType> type;
  std::string file;  ///< Empty if it is generated.
  std::optional<std::string> shape;
  std::string values;
};

}  // namespace belay::frontends
