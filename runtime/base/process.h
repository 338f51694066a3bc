// Runs other programs. Arguments go to them as they are, never through a shell.
#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "runtime/base/settings.h"

namespace belay {

using Command = std::vector<std::string>;

inline void Append(Command& command, const Command& more) { command.insert(command.end(), more.begin(), more.end()); }

struct Redirections {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path errors;
};

/// Returns the exit status, or 128 plus the signal. Throws Error if the program cannot start. A signal that
/// ends this process meanwhile is passed on to the program.
int Run(const Command& command, const Redirections& redirections = {});

/// Throws ToolFailed unless the program succeeds.
void RunChecked(const Command& command, const Redirections& redirections = {});

/// Replaces this process.
[[noreturn]] void Exec(const Command& command, const Variables& variables = {});

/// Prints each command from now on.
void EchoCommands();

/// `word` as a POSIX shell would need it.
std::string QuoteForShell(const std::string& word);

}  // namespace belay
