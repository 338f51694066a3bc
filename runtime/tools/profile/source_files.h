// The text of the user's sources, as it is when a profile is made.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/report/source_site.h"

namespace belay::detail::profile {

class SourceFiles {
 public:
  /// Empty if the file cannot be read.
  const std::vector<std::string>& LinesOf(const SourceFrame& place);
  /// The one line, without its indentation.
  std::string TextOf(const SourceFrame& place);

 private:
  std::map<std::string, std::vector<std::string>> lines_;  ///< By path.
};

}  // namespace belay::detail::profile
