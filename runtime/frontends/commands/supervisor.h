// Runs a program, and decides the exit status from what every process below it has met.
#pragma once

#include <optional>

#include "runtime/base/process.h"
#include "runtime/base/settings.h"
#include "runtime/report/verdict.h"

namespace belay::frontends {

class Supervisor {
 public:
  /// `options` are the variables that the command line has set. Settings that make no sense, or whose files cannot be
  /// used, end the command with status 2 before anything is built.
  explicit Supervisor(Variables options);

  const Settings& settings() const { return settings_; }

  /// Throws ToolFailed with the program's own status if that is not 0, and else with 1 if the verdict fails.
  /// If a signal has ended the program, it ends this process too.
  void Run(const Command& command) const;

 private:
  Variables variables_;
  Settings settings_;
  std::optional<detail::Judge> judge_;
};

}  // namespace belay::frontends
