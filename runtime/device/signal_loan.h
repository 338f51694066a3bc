#pragma once

#include <csignal>
#include <cstdint>

namespace belay::detail {

/// Gives a signal to one of Belay's handlers for as long as any loan of it lives, and then back to the program.
/// Test frameworks set and restore handlers around each test, so installing ours once would not last.
class SignalLoan {
 public:
  using Handler = void (*)(int number, siginfo_t* signal, void* context);

  enum class Term : uint8_t {
    kReturned,
    /// The handler stays if the program had none. It must pass on the signals that are not Belay's.
    kKeptIfUnused,
  };

  /// The handler runs on the thread's signal stack, and may leave by switching fibers.
  SignalLoan(int number, Handler handler, Term term);
  ~SignalLoan();
  SignalLoan(const SignalLoan&) = delete;
  SignalLoan& operator=(const SignalLoan&) = delete;

  /// From the handler: does what would have happened without it.
  static void PassOn(int number, siginfo_t* signal, void* context);

 private:
  int number_;
  Term term_;
};

/// Makes sure that this thread has a signal stack, since a core's own may be the one that has overflowed.
void ProvideSignalStack();

}  // namespace belay::detail
