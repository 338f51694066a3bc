#include "tiling/log.h"

#include "runtime/base/log.h"

namespace belay::detail {

void LogRefusal(std::string_view function, std::string_view reason) {
  Log(LogLevel::kError, "{}: {}", function, reason);
}

void LogDoubt(std::string_view function, std::string_view reason) {
  Log(LogLevel::kWarning, "{}: {}", function, reason);
}

}  // namespace belay::detail
