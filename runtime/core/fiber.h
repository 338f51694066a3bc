#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/base/mapping.h"
#include "runtime/core/stack_redzones.h"

namespace belay::detail {

/// A stack, and a function suspended on it. Once started it stays on its thread, because clang keeps the addresses of
/// thread-local variables across calls.
class Fiber {
 public:
  using Function = void (*)(void* argument);

  /// The frames of a suspended function, taken off the stack.
  struct SavedFrames {
    std::vector<std::byte> stack;
    std::vector<uint8_t> redzones;
  };

  explicit Fiber(size_t stack_bytes);
  ~Fiber();

  /// Makes the next Resume call `function`. Whatever was suspended here is dropped without unwinding.
  void Prepare(Function function, void* argument);

  /// From the thread: runs the fiber until it suspends or exits.
  void Resume();
  /// From the fiber: returns to the thread until resumed.
  void Suspend();
  /// From the fiber, or from a signal handler that interrupted it: returns to the thread for good.
  [[noreturn]] void Exit();
  /// From the fiber, before an early Exit: tells LeakSanitizer that what its frames own is meant to be lost.
  void GiveUpFrames() const;

  /// While suspended: copies the frames in use out, so that the fiber can run something else.
  void Save(SavedFrames& frames);
  /// Makes the next Resume go on with frames that Save has copied.
  void Restore(const SavedFrames& frames);

  /// The usable stack, without the guards at its ends.
  std::span<const std::byte> stack() const {
    return {mapping_.data() + kGuardBytes, mapping_.size() - 2 * kGuardBytes};
  }
  StackRedzones& redzones() { return redzones_; }
  const StackRedzones& redzones() const { return redzones_; }

  /// Calls that nest too deeply reach the lower guard, and an overrun of a local array the upper one.
  bool IsInLowerGuard(const void* address) const { return mapping_.Contains(address) && address < stack().data(); }
  bool IsInUpperGuard(const void* address) const { return mapping_.Contains(address) && address >= top(); }

 private:
  static constexpr size_t kGuardBytes = size_t{1} << 20;

  std::byte* top() const { return mapping_.data() + mapping_.size() - kGuardBytes; }
  /// While suspended: the frames in use.
  std::span<const std::byte> live_stack() const;
  void EnterFromThread(void* thread_context, void* fake_stack);

  Mapping mapping_;
  StackRedzones redzones_;
  Function function_ = nullptr;
  void* argument_ = nullptr;
  void* context_ = nullptr;
  void* thread_context_ = nullptr;
  const void* thread_stack_ = nullptr;
  size_t thread_stack_bytes_ = 0;
  void *identity_ = nullptr, *thread_identity_ = nullptr;  ///< To ThreadSanitizer.
};

}  // namespace belay::detail
