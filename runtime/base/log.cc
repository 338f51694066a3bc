#include "runtime/base/log.h"

namespace belay {

void WriteLog(LogLevel level, std::string_view message) {
  constexpr std::string_view kLabels[] = {"debug", "info", "warning", "error"};
  fmt::print(stderr, "belay: {}: {}\n", kLabels[static_cast<size_t>(level)], message);
}

}  // namespace belay
