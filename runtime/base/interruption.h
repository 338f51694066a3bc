// Cleans up when SIGINT, SIGTERM or SIGHUP ends the process, since no destructor runs then.
#pragma once

#include <signal.h>
#include <sys/types.h>

namespace belay {

/// Holds back the cleanup, so that a folder or a child can be made and registered as one step. Code that runs under it
/// must not allocate memory: the thread that waits for it may have been interrupted inside malloc.
class InterruptionLock {
 public:
  InterruptionLock();
  ~InterruptionLock();
  InterruptionLock(const InterruptionLock&) = delete;
  InterruptionLock& operator=(const InterruptionLock&) = delete;

  /// The signals that the thread blocked before, which a child should inherit.
  const sigset_t& previous_mask() const { return previous_mask_; }

 private:
  sigset_t previous_mask_;
};

/// A child to stop, or a folder to remove, if one of the signals ends the process while this object lives. A signal
/// that the program ignores or handles itself is left to the program.
class CleanupOnInterruption {
 public:
  CleanupOnInterruption() = default;
  ~CleanupOnInterruption();
  CleanupOnInterruption(const CleanupOnInterruption&) = delete;
  CleanupOnInterruption& operator=(const CleanupOnInterruption&) = delete;

  /// Call one of these, once. `folder` must outlive this object.
  void StopChild(pid_t child, const InterruptionLock& lock);
  void RemoveFolder(const char* folder, const InterruptionLock& lock);

 private:
  void Register();
  static void OnSignal(int signal);

  pid_t child_ = 0;
  const char* folder_ = nullptr;
  pid_t owner_ = 0;  ///< A forked process leaves its parent's children and folders alone.
  CleanupOnInterruption* next_ = nullptr;
};

}  // namespace belay
