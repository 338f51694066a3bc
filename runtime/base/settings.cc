#include "runtime/base/settings.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "runtime/base/error.h"

namespace belay {
namespace {

using Count = Settings::Count;
using Path = Settings::Path;
using Percent = Settings::Percent;
using Seconds = Settings::Seconds;

/// What a value had to be. It completes "..., and must be".
struct Expected {
  const char* what;
};

template <typename Number>
Number ParseNumber(std::string_view text, Number least, const char* what) {
  Number number = {};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number) || number < least) throw Expected{what};
  return number;
}

void Parse(std::string_view text, std::string& value) { value = text; }
void Parse(std::string_view text, Path& value) { value = text; }
void Parse(std::string_view text, uint32_t& value) { value = ParseNumber<uint32_t>(text, 0, "a whole number"); }
void Parse(std::string_view text, Count& value) { value = ParseNumber<uint32_t>(text, 1, "a whole number above 0"); }

void Parse(std::string_view text, Seconds& value) {
  value = ParseNumber(text, std::numeric_limits<double>::min(), "a number of seconds above 0");
}

void Parse(std::string_view text, Percent& value) {
  if (text.ends_with('%')) text.remove_suffix(1);
  value = ParseNumber(text, 0.0, "a percentage of 0 or more");
}

void Parse(std::string_view text, bool& value) {
  if (text != "0" && text != "1") throw Expected{"1 or 0"};
  value = text == "1";
}

void Parse(std::string_view text, LogLevel& value) {
  static const std::map<std::string_view, LogLevel> kLevels = {
      {"debug", LogLevel::kDebug},     {"info", LogLevel::kInfo},   {"warn", LogLevel::kWarning},
      {"warning", LogLevel::kWarning}, {"error", LogLevel::kError}, {"off", LogLevel::kOff}};
  if (!kLevels.contains(text)) throw Expected{"debug, info, warn, error or off"};
  value = kLevels.at(text);
}

template <typename Value>
void Parse(std::string_view text, std::optional<Value>& value) {
  Parse(text, value.emplace(Value{}));
}

template <typename Value>
void ReadSetting(const Variables& overrides, const char* variable, std::string_view option, Value& value) {
  const auto given = overrides.find(variable);
  const std::string text = given != overrides.end() ? given->second : Variable(variable);
  try {
    if (!text.empty()) Parse(text, value);
  } catch (const Expected& expected) {
    const std::string_view name = given != overrides.end() && !option.empty() ? option : variable;
    throw Error("{} is '{}', and must be {}", name, text, expected.what);
  }
}

}  // namespace

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Settings Settings::Read(const Variables& overrides) {
  Settings settings;
#define BELAY_SETTING(Type, member, initial, scope, variable, option, ...) \
  ReadSetting(overrides, variable, option, settings.member);
#include "runtime/base/settings.inc"
#undef BELAY_SETTING
  if (settings.shake && (settings.checks() || settings.profiles()))
    throw Error("--shake, or BELAY_SHAKE, is for plain runs; the checker and the profiler need no other order");
  return settings;
}

const Settings& ProcessSettings() {
  // It is never destroyed, since programs call acl from the destructors of their own statics.
  static const Settings* const settings = [] {
    try {
      return new Settings(Settings::Read());
    } catch (const Error& error) {
      RefuseSettings(error.what());
    }
  }();
  return *settings;
}

void RefuseSettings(const std::string& cause) {
  constexpr int kUsageStatus = 2;
  std::fflush(nullptr);
  fmt::print(stderr, "belay: error: {}\n", cause);
  _exit(kUsageStatus);
}

std::filesystem::path WithProcessId(const std::filesystem::path& name) {
  std::string text = name;
  if (const size_t mark = text.find("%p"); mark != std::string::npos) text.replace(mark, 2, std::to_string(getpid()));
  return text;
}

std::span<const SettingDescription> DescribeSettings() {
  using enum SettingDescription::Scope;
  static constexpr SettingDescription kRows[] = {
#define BELAY_SETTING(Type, member, initial, scope, variable, option, value_name, help) \
  {scope, variable, option, value_name, help, std::is_same_v<Type, Path>},
#include "runtime/base/settings.inc"
#undef BELAY_SETTING
  };
  return kRows;
}

}  // namespace belay
