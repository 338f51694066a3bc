#include "runtime/tools/profile/source_files.h"

#include <boost/algorithm/string/trim.hpp>
#include <fstream>

namespace belay::detail::profile {

const std::vector<std::string>& SourceFiles::LinesOf(const SourceFrame& place) {
  constexpr size_t kMostLines = 20'000;
  const auto [entry, is_new] = lines_.try_emplace(place.path);
  std::vector<std::string>& lines = entry->second;
  if (!is_new) return lines;
  std::ifstream stream(place.path);
  for (std::string line; lines.size() < kMostLines && std::getline(stream, line);)
    lines.push_back(boost::trim_right_copy(line));
  return lines;
}

std::string SourceFiles::TextOf(const SourceFrame& place) {
  const std::vector<std::string>& lines = LinesOf(place);
  return place.line >= 1 && place.line <= std::ssize(lines) ? boost::trim_left_copy(lines[place.line - 1]) : "";
}

}  // namespace belay::detail::profile
