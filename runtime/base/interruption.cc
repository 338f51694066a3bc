#include "runtime/base/interruption.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cerrno>
#include <cstring>

// All that the handler calls is a system call, which is safe wherever a signal arrives.

namespace belay {
namespace {

constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP};

/// The process that holds the lock, or 0. A forked child thus finds it free even if a thread of its parent held it.
std::atomic<pid_t> lock_holder = 0;
CleanupOnInterruption* first_cleanup = nullptr;

sigset_t SignalSet() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : kSignals) sigaddset(&set, signal);
  return set;
}

void TakeLock() {
  const pid_t self = getpid();
  while (lock_holder.exchange(self) == self) sched_yield();
}

void ReplaceHandlers(sighandler_t from, sighandler_t to) {
  for (const int signal : kSignals) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_mask = SignalSet();
    sigaction(signal, &action, nullptr);
  }
}

/// Kills a child that has not ended after two seconds.
void AwaitChild(pid_t child) {
  constexpr int kPolls = 200;
  constexpr int kMillisecondsBetweenPolls = 10;
  for (int polls = 0; polls < kPolls; ++polls) {
    if (waitpid(child, nullptr, WNOHANG) != 0) return;
    poll(nullptr, 0, kMillisecondsBetweenPolls);
  }
  kill(child, SIGKILL);
}

/// Follows no symbolic link. It goes round again if a file appears meanwhile, as a linker that outlives clang may
/// cause.
void RemoveTree(int parent, const char* name) {
  constexpr int kMostRounds = 10;
  for (int round = 0; round < kMostRounds; ++round) {
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) return;
    alignas(dirent64) char entries[1024];
    for (ssize_t bytes = 0; (bytes = getdents64(folder, entries, sizeof(entries))) > 0;) {
      for (ssize_t offset = 0; offset < bytes;) {
        const auto* entry = reinterpret_cast<const dirent64*>(entries + offset);
        offset += entry->d_reclen;
        if (std::strcmp(entry->d_name, ".") == 0 || std::strcmp(entry->d_name, "..") == 0) continue;
        if (unlinkat(folder, entry->d_name, 0) != 0) RemoveTree(folder, entry->d_name);
      }
    }
    close(folder);
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno != ENOTEMPTY) return;
  }
}

}  // namespace

InterruptionLock::InterruptionLock() {
  const sigset_t signals = SignalSet();
  pthread_sigmask(SIG_BLOCK, &signals, &previous_mask_);
  TakeLock();
}

InterruptionLock::~InterruptionLock() {
  lock_holder = 0;
  pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

void CleanupOnInterruption::StopChild(pid_t child, const InterruptionLock& /*lock*/) {
  child_ = child;
  Register();
}

void CleanupOnInterruption::RemoveFolder(const char* folder, const InterruptionLock& /*lock*/) {
  folder_ = folder;
  Register();
}

void CleanupOnInterruption::Register() {
  assert(owner_ == 0);
  owner_ = getpid();
  next_ = first_cleanup;
  first_cleanup = this;
  ReplaceHandlers(SIG_DFL, OnSignal);
}

CleanupOnInterruption::~CleanupOnInterruption() {
  if (owner_ == 0) return;
  const InterruptionLock lock;
  CleanupOnInterruption** link = &first_cleanup;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  if (first_cleanup == nullptr) ReplaceHandlers(OnSignal, SIG_DFL);
}

void CleanupOnInterruption::OnSignal(int signal) {
  // The lock is never given back, so other threads start nothing more.
  TakeLock();
  const auto for_each_own = [](auto action) {
    for (const CleanupOnInterruption* each = first_cleanup; each != nullptr; each = each->next_) {
      if (each->owner_ == getpid()) action(*each);
    }
  };
  for_each_own([&](const CleanupOnInterruption& each) {
    if (each.child_ != 0) kill(each.child_, signal);
  });
  for_each_own([](const CleanupOnInterruption& each) {
    if (each.child_ != 0) AwaitChild(each.child_);
  });
  for_each_own([](const CleanupOnInterruption& each) {
    if (each.folder_ != nullptr) RemoveTree(AT_FDCWD, each.folder_);
  });
  // The signal is blocked until this handler returns, and then ends the process as it would have.
  ::signal(signal, SIG_DFL);
  raise(signal);
}

}  // namespace belay
