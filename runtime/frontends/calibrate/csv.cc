#include "runtime/frontends/calibrate/csv.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/spirit/home/x3.hpp>

#include "runtime/base/error.h"

namespace belay::frontends::calibrate {

std::vector<CsvRow> ParseCsv(std::string_view text) {
  namespace x3 = boost::spirit::x3;
  if (text.find('\0') != std::string_view::npos) throw Error("it is not UTF-8 text; save it as \"CSV UTF-8\"");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  // No column has any of these in its name, so the first in the heading is the one that separates cells.
  const size_t first_separator = text.find_first_of(",;\t");
  const char separator = first_separator == std::string_view::npos ? ',' : text[first_separator];
  const auto byte = x3::standard::char_;
  const auto blanks = x3::omit[*(byte(" \t") - separator)];
  const auto quoted = x3::rule<class Quoted, std::string>() =
      blanks >> '"' >> *(~byte('"') | ('"' >> byte('"'))) >> '"' >> blanks;
  const auto plain = x3::rule<class Plain, std::string>() = !(blanks >> '"') >> *(~byte("\r\n") - separator);
  const auto cell = x3::rule<class Cell, std::string>() = quoted | plain;

  std::vector<CsvRow> rows;
  size_t line = 1;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const start = next;
    CsvRow row = {line};
    if (!x3::parse(next, text.end(), cell % separator >> (x3::eol | x3::eoi), row.cells))
      throw Error("row {}: a quotation mark is not closed, or text follows it", line);
    line += std::max<size_t>(1, std::count(start, next, '\n'));
    for (std::string& each : row.cells) boost::trim(each);
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(std::move(row));
  }
  return rows;
}

std::string FormatCsvRow(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    const bool is_plain = cell.find_first_of(",\"\r\n") == std::string::npos;
    row += is_plain ? cell : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    row += &cell == &cells.back() ? '\n' : ',';
  }
  return row;
}

}  // namespace belay::frontends::calibrate
