#include "runtime/host/exit_status.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "belay/export.h"
#include "runtime/device/ranks/peers.h"

namespace belay::detail {
namespace {

constexpr int kFailedStatus = 1;

bool (*finisher)() = nullptr;
int requested_status = 0;

[[noreturn]] void EndProcess(int status) {
  syscall(SYS_exit_group, status);
  __builtin_unreachable();
}

// A library's destructor runs after every handler of the program, which may still launch kernels or write reports.
[[gnu::destructor]] void FinishAfterExitHandlers() {
  if (finisher == nullptr) return;
  std::cout.flush();
  std::fflush(nullptr);
  if (finisher() && requested_status == 0) EndProcess(kFailedStatus);
}

[[noreturn]] void ExitAtOnce(int status) {
  // Any other status already fails, and may come from a crash handler in which nothing else is safe to do.
  if (status == 0) ranks::AnnounceExitToPeers();
  const bool must_fail = status == 0 && finisher != nullptr && finisher();
  EndProcess(must_fail ? kFailedStatus : status);
}

}  // namespace

void WatchExitStatus(bool (*finish)()) {
  finisher = finish;
  on_exit([](int status, void* /*argument*/) { requested_status = status; }, nullptr);
  std::at_quick_exit([] {
    if (finisher()) EndProcess(kFailedStatus);
  });
}

}  // namespace belay::detail

// These take the place of the C library's in a program that links the runtime. Test runners leave by them, and under
// plain BELAY_CHECK=1 no `belay` command stands above the process to read its journal.
extern "C" BELAY_EXPORT void _exit(int status) { belay::detail::ExitAtOnce(status); }
extern "C" BELAY_EXPORT void _Exit(int status) noexcept { belay::detail::ExitAtOnce(status); }
