#include "belay/tiling/op/log.h"

#include <fmt/core.h>

#include <cstdarg>
#include "runtime/base/settings.h"

namespace {

// By DLOG level.
constexpr std::string_view kLabels[] = {"debug", "info", "warning", "error"};

void Print(std::string_view place, int level, std::string_view subject, const char* format, va_list arguments) {
  char* text = nullptr;
  if (vasprintf(&text, format, arguments) < 0) return;
  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  std::string_view message = text;
  while (message.ends_with('\n')) message.remove_suffix(1);
  fmt::print(stderr, "{}: {}: {}{}{}\n", place, kLabels[std::clamp(level, DLOG_DEBUG, DLOG_ERROR)], subject,
             subject.empty() ? "" : ": ", message);
}

}  // namespace

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  // LogLevel counts as DLOG levels do.
  return level >= static_cast<int32_t>(belay::ProcessSettings().log) ? 1 : 0;
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  if (CheckLogLevel(module, level) == 0) return;
  va_list arguments;
  va_start(arguments, format);
  Print("host", level, "", format, arguments);
  va_end(arguments);
}

/// Projects declare this themselves.
extern "C" BELAY_TILING_API void DlogFlush() { std::fflush(stderr); }

void belay::detail::LogFromOperator(int level, const char* file, int line, const char* subject, const char* format,
                                    ...) {
  va_list arguments;
  va_start(arguments, format);
  Print(fmt::format("{}:{}", file, line), level, subject, format, arguments);
  va_end(arguments);
}
