// Belay's settings, as one value. They reach a program through its environment, so that they also work under ctest,
// pytest and scripts. settings.inc is the table.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace belay {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kOff };

/// Values of variables, which take the place of those in this process's environment.
using Variables = std::map<std::string, std::string>;

/// The value of an environment variable, or "" if it is not set. Belay reads its environment nowhere else.
std::string Variable(const char* name);

/// A number that has a rule of its own when it is read.
template <typename Number, typename Tag>
struct Quantity {
  Quantity(Number number = 0) : value(number) {}
  operator Number() const { return value; }
  Number value;
};

struct Settings {
  using Count = Quantity<uint32_t, struct CountTag>;
  using Seconds = Quantity<double, struct SecondsTag>;
  using Percent = Quantity<double, struct PercentTag>;
  using Path = std::filesystem::path;

  /// Reads the environment, in which an empty variable counts as unset. Throws Error for a value that makes no sense.
  static Settings Read(const Variables& overrides = {});

  bool checks() const {
    return check.value_or(strict || leaks || !only.empty() || !suppressions.empty() || !write_suppressions.empty() ||
                          !sarif.empty());
  }
  bool profiles() const { return !profile.empty() || !baseline.empty(); }
  Path profile_folder() const { return profile.empty() ? "belay-profile" : profile; }

#define BELAY_SETTING(Type, member, initial, ...) Type member = initial;
#include "runtime/base/settings.inc"
#undef BELAY_SETTING
};

/// This process's settings, read when they are first needed. A library has no caller to tell of a misspelt setting, and
/// to run on without it could pass a faulty kernel; so this prints the cause and exits with status 2.
const Settings& ProcessSettings();

/// Prints the cause and exits with status 2, for settings that the process cannot honour.
[[noreturn]] void RefuseSettings(const std::string& cause);

/// `name` with the ID of this process in place of %p.
std::filesystem::path WithProcessId(const std::filesystem::path& name);

/// One row of the table, for --help and the manual.
struct SettingDescription {
  enum class Scope : uint8_t { kRun, kCheck, kProfile, kBuild, kPrivate };

  Scope scope;
  std::string_view variable;
  std::string_view option;
  std::string_view value_name;
  std::string_view help;
  bool is_path;
};

std::span<const SettingDescription> DescribeSettings();

}  // namespace belay
