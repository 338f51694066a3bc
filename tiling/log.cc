#include "tiling/log.h"

#include <cstdlib>

namespace belay::detail {

void LogRefusal(std::string_view function, std::string_view reason) {
  const char* level = std::getenv("BELAY_LOG");
  if (level == nullptr || std::string_view(level) != "off")
    fmt::print(stderr, "belay: error: {}: {}\n", function, reason);
}

}  // namespace belay::detail
