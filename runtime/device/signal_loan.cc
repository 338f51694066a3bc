#include "runtime/device/signal_loan.h"

#include <sys/mman.h>

#include <array>
#include <mutex>

#include "runtime/base/mapping.h"

namespace belay::detail {
namespace {

struct Lender {
  int loans;
  /// What the program had set. All zeros stands for the default action.
  struct sigaction action;
};

std::mutex lenders_mutex;
std::array<Lender, NSIG> lenders;

class SignalStack {
 public:
  void Provide() const {
    stack_t current = {};
    sigaltstack(nullptr, &current);
    // A program's own may be too small for a handler that reads debug information, as that of Python's faulthandler is.
    if ((current.ss_flags & SS_DISABLE) == 0 && current.ss_size >= mapping_.size()) return;
    const stack_t own = {.ss_sp = mapping_.data(), .ss_flags = 0, .ss_size = mapping_.size()};
    sigaltstack(&own, nullptr);
  }

  ~SignalStack() {
    stack_t current = {};
    sigaltstack(nullptr, &current);
    const stack_t none = {.ss_flags = SS_DISABLE};
    if (current.ss_sp == mapping_.data()) sigaltstack(&none, nullptr);
  }

 private:
  Mapping mapping_{size_t{256} << 10, PROT_READ | PROT_WRITE};
};

}  // namespace

SignalLoan::SignalLoan(int number, Handler handler, Term term) : number_(number), term_(term) {
  const std::lock_guard lock(lenders_mutex);
  Lender& lender = lenders[number];
  if (lender.loans++ != 0) return;
  struct sigaction own = {}, earlier = {};
  own.sa_sigaction = handler;
  // A handler that switches fibers never returns, so nothing would unblock its signal.
  own.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(number, &own, &earlier);
  if (earlier.sa_sigaction != handler) lender.action = earlier;
}

SignalLoan::~SignalLoan() {
  const std::lock_guard lock(lenders_mutex);
  Lender& lender = lenders[number_];
  if (--lender.loans != 0 || (term_ == Term::kKeptIfUnused && lender.action.sa_handler == SIG_DFL)) return;
  sigaction(number_, &lender.action, nullptr);
  lender.action = {};
}

void SignalLoan::PassOn(int number, siginfo_t* signal, void* context) {
  const struct sigaction earlier = lenders[number].action;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    sigaction(number, &earlier, nullptr);
    raise(number);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, signal, context);
  } else {
    earlier.sa_handler(number);
  }
}

void ProvideSignalStack() {
  thread_local const SignalStack stack;
  stack.Provide();
}

}  // namespace belay::detail
