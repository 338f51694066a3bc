#include "runtime/core/crash_handler.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <mutex>
#include <optional>

#include "runtime/core/admission.h"
#include "runtime/core/core.h"
#include "runtime/core/division.h"

namespace belay::detail {
namespace {

constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
std::array<struct sigaction, NSIG> earlier_actions;

CallStack InterruptedCalls(const Core& core, const ucontext_t& context) {
#if defined(__x86_64__)
  const auto frame = context.uc_mcontext.gregs[REG_RBP];
  const auto program_counter = context.uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
  const auto frame = context.uc_mcontext.regs[29];
  const auto program_counter = context.uc_mcontext.pc;
#endif
  return CallStack::Walk(reinterpret_cast<const void*>(frame), core.fiber().stack(), program_counter);
}

Fault Explain(const Core& core, const siginfo_t& signal) {
  if (signal.si_signo == SIGFPE) return {FindingKind::kCrash, "an arithmetic instruction trapped"};
  if (signal.si_signo == SIGILL || signal.si_signo == SIGTRAP)
    return {FindingKind::kCrash, "the kernel reached a trap or unreachable code"};
  if (core.fiber().IsInGuard(signal.si_addr))
    return {FindingKind::kCapacity,
            core.is_in_thread() ? "the thread's stack overflows" : "the core's stack overflows"};
  return {FindingKind::kOutOfBounds, fmt::format("a raw pointer is used at {}", DescribeAddress(core, signal.si_addr))};
}

void PassOn(int number, siginfo_t* signal, void* context) {
  const struct sigaction& earlier = earlier_actions[number];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(number, signal, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) return earlier.sa_handler(number);
  sigaction(number, &earlier, nullptr);
  raise(number);
}

// Kernel code holds no lock of the C library, so allocating here is safe in practice.
void OnSignal(int number, siginfo_t* signal, void* context) {
  const bool was_sent = signal->si_code <= 0;
  if (current_core == nullptr || was_sent) return PassOn(number, signal, context);
  if (number == SIGFPE && FinishTrappedDivision(*static_cast<ucontext_t*>(context))) return;
  Core& core = Core::Current();
  core.Fail(Explain(core, *signal), InterruptedCalls(core, *static_cast<ucontext_t*>(context)));
}

void InstallHandlers() {
  struct sigaction action = {};
  action.sa_sigaction = OnSignal;
  // The handler leaves by switching fibers, so nothing would unblock its signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : kSignals) sigaction(number, &action, &earlier_actions[number]);
}

/// The stack that handlers run on, since the core's own may be the one that overflowed.
class SignalStack {
 public:
  SignalStack() {
    constexpr size_t kBytes = size_t{256} << 10;
    stack_t stack = {};
    sigaltstack(nullptr, &stack);
    if ((stack.ss_flags & SS_DISABLE) == 0) return;
    const Mapping& mapping = mapping_.emplace(kBytes, PROT_READ | PROT_WRITE);
    stack = {.ss_sp = mapping.data(), .ss_flags = 0, .ss_size = mapping.size()};
    sigaltstack(&stack, nullptr);
  }

  ~SignalStack() {
    const stack_t none = {.ss_flags = SS_DISABLE};
    if (mapping_) sigaltstack(&none, nullptr);
  }

 private:
  std::optional<Mapping> mapping_;
};

}  // namespace

void CatchCrashesOnThisThread() {
  [[maybe_unused]] static const bool installed = (InstallHandlers(), true);
  thread_local const SignalStack stack;
}

}  // namespace belay::detail
