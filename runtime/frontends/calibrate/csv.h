#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace belay::frontends::calibrate {

struct CsvRow {
  size_t line;
  std::vector<std::string> cells;  ///< Without the blanks around them.
};

/// Leaves out a byte order mark and the rows that have no text. Throws Error.
std::vector<CsvRow> ParseCsv(std::string_view text);

std::string FormatCsvRow(const std::vector<std::string>& cells);

}  // namespace belay::frontends::calibrate
