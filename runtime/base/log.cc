#include "runtime/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cstdlib>

namespace belay::detail {
namespace {

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
}

spdlog::logger* MakeLogger() {
  auto* logger = new spdlog::logger("belay", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("belay: %l: %v");
  logger->set_level(spdlog::level::warn);
  const char* name = std::getenv("BELAY_LOG");
  if (name == nullptr || *name == '\0') return logger;
  const spdlog::level::level_enum level = spdlog::level::from_str(name);
  if (level == spdlog::level::off && std::string_view(name) != "off") {
    logger->warn("BELAY_LOG={} is no level; use debug, info, warn, error or off", name);
  } else {
    logger->set_level(level);
  }
  return logger;
}

/// Never destroyed, since programs call acl from the destructors of their own statics.
spdlog::logger& Logger() {
  static spdlog::logger* const logger = MakeLogger();
  return *logger;
}

}  // namespace

bool IsLogged(LogLevel level) { return Logger().should_log(ToSpdlog(level)); }

void WriteLog(LogLevel level, std::string_view message) { Logger().log(ToSpdlog(level), "{}", message); }

}  // namespace belay::detail
