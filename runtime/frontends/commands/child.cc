#include "runtime/frontends/commands/child.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runtime/base/error.h"

namespace belay::frontends {

pid_t StartChild(const Command& command, const Variables& variables) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw Error("cannot run {}: {}", command[0], std::strerror(errno));
  if (child != 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    Exec(command, variables);
  } catch (const Error& error) {
    fmt::print(stderr, "belay: error: {}\n", error.what());
    _exit(1);
  }
}

}  // namespace belay::frontends
