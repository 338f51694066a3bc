#include "runtime/device/crash_handler.h"

#include "runtime/core/admission.h"
#include "runtime/core/core.h"
#include "runtime/device/division.h"

namespace belay::detail {
namespace {

std::atomic<FaultFilter*> fault_filter = nullptr;
thread_local int accesses_for_device = 0;

struct Place {
  uintptr_t frame, program_counter;
};

Place PlaceOf(const ucontext_t& context) {
#if defined(__x86_64__)
  const greg_t* registers = context.uc_mcontext.gregs;
  return {static_cast<uintptr_t>(registers[REG_RBP]), static_cast<uintptr_t>(registers[REG_RIP])};
#elif defined(__aarch64__)
  return {context.uc_mcontext.regs[29], context.uc_mcontext.pc};
#endif
}

Fault Explain(const Core& core, const siginfo_t& signal) {
  if (signal.si_signo == SIGFPE) return {FindingKind::kCrash, "an arithmetic instruction trapped"};
  if (signal.si_signo == SIGILL || signal.si_signo == SIGTRAP)
    return {FindingKind::kCrash, "the kernel reached a trap or unreachable code"};
  // The processor names no address for these.
  if (signal.si_code == SI_KERNEL)
    return {FindingKind::kOutOfBounds, "a raw pointer holds no address at all, or is not aligned for its type"};
  const char* owner = core.is_in_thread() ? "thread" : "core";
  if (core.fiber().IsInLowerGuard(signal.si_addr))
    return {FindingKind::kCapacity, fmt::format("the {}'s stack overflows", owner)};
  if (core.fiber().IsInUpperGuard(signal.si_addr))
    return {FindingKind::kOutOfBounds, fmt::format("an access to a local variable runs off the {}'s stack", owner)};
  return {FindingKind::kOutOfBounds, fmt::format("a raw pointer is used at {}", DescribeAddress(core, signal.si_addr))};
}

// Kernel code holds no lock of the C library, so allocating here is safe in practice.
void OnCrash(int number, siginfo_t* signal, void* context) {
  const bool was_sent = signal->si_code <= 0;
  FaultFilter* filter = fault_filter;
  if (number == SIGSEGV && !was_sent && filter != nullptr &&
      filter->OnFault(signal->si_addr, PlaceOf(*static_cast<ucontext_t*>(context)).program_counter,
                      current_core != nullptr || accesses_for_device != 0))
    return;
  if (current_core == nullptr || was_sent) return SignalLoan::PassOn(number, signal, context);
  if (number == SIGFPE && FinishTrappedDivision(*static_cast<ucontext_t*>(context))) return;
  Core& core = Core::Current();
  core.Fail(Explain(core, *signal), InterruptedCalls(core, *static_cast<ucontext_t*>(context)));
}

SignalLoan Borrow(int number) { return {number, OnCrash, SignalLoan::Term::kKeptIfUnused}; }

}  // namespace

CrashHandler::CrashHandler()
    : loans_{Borrow(SIGSEGV), Borrow(SIGBUS), Borrow(SIGFPE), Borrow(SIGILL), Borrow(SIGTRAP)} {}

void SetFaultFilter(FaultFilter* filter) { fault_filter = filter; }

AccessForDevice::AccessForDevice() {
  ++accesses_for_device;
  if (fault_filter != nullptr) handler_.emplace();
}

AccessForDevice::~AccessForDevice() { --accesses_for_device; }

CallStack InterruptedCalls(const Core& core, const ucontext_t& context) {
  const auto [frame, program_counter] = PlaceOf(context);
  return CallStack::Walk(reinterpret_cast<const void*>(frame), core.fiber().stack(), program_counter);
}

}  // namespace belay::detail
