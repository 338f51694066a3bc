#include "runtime/base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/interruption.h"

namespace belay {
namespace {

bool echo_commands = false;

std::vector<char*> MakeArgv(const Command& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) {
    argv.push_back(const_cast<char*>(word.c_str()));
    if (echo_commands) fmt::print(stderr, "{}{}", QuoteForShell(word), &word == &command.back() ? '\n' : ' ');
  }
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

void EchoCommands() { echo_commands = true; }

int Run(const Command& command, const Redirections& redirections) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int descriptor, const std::filesystem::path& file, int flags) {
    constexpr mode_t kReadWriteForAll = 0666;
    if (!file.empty()) posix_spawn_file_actions_addopen(&actions, descriptor, file.c_str(), flags, kReadWriteForAll);
  };
  redirect(STDIN_FILENO, redirections.input, O_RDONLY);
  redirect(STDOUT_FILENO, redirections.output, O_WRONLY | O_CREAT | O_TRUNC);
  redirect(STDERR_FILENO, redirections.errors, O_WRONLY | O_CREAT | O_TRUNC);
  const std::vector<char*> argv = MakeArgv(command);
  pid_t child = 0;
  CleanupOnInterruption cleanup;
  const int cause = [&] {
    const InterruptionLock lock;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &lock.previous_mask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int result = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (result == 0) cleanup.StopChild(child, lock);
    return result;
  }();
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) throw Error("cannot run {}: {}", command[0], std::strerror(cause));
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw Error("lost track of {}: {}", command[0], std::strerror(errno));
  }
  constexpr int kSignalBase = 128;
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalBase + WTERMSIG(status);
}

void RunChecked(const Command& command, const Redirections& redirections) {
  if (const int status = Run(command, redirections); status != 0) throw ToolFailed{status};
}

void Exec(const Command& command, const Variables& variables) {
  Command environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains(std::string(*entry, std::strcspn(*entry, "=")))) environment.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) environment.push_back(name + "=" + value);
  std::vector<char*> entries;
  for (std::string& entry : environment) entries.push_back(entry.data());
  entries.push_back(nullptr);
  std::fflush(nullptr);
  execve(command[0].c_str(), MakeArgv(command).data(), entries.data());
  throw Error("cannot run {}: {}", command[0], std::strerror(errno));
}

std::string QuoteForShell(const std::string& word) {
  constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace belay
