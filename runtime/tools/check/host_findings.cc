#include "runtime/tools/check/host_findings.h"

#include <execinfo.h>

#include <algorithm>
#include <vector>

namespace belay::detail::check {

namespace {

std::vector<void*> ReturnAddresses() {
  std::vector<void*> returns(32);
  returns.resize(backtrace(returns.data(), static_cast<int>(returns.size())));
  return returns;
}

}  // namespace

CallStack CaptureHostCalls() { return CallStack::OfReturnAddresses(ReturnAddresses()); }

CallStack CaptureFaultingCalls(uintptr_t program_counter) {
  std::vector<void*> returns = ReturnAddresses();
  // Each of the others lies just past its instruction, and this one at its start.
  auto* const faulting = reinterpret_cast<std::byte*>(program_counter);
  std::ranges::replace(returns, static_cast<void*>(faulting), static_cast<void*>(faulting + 1));
  return CallStack::OfReturnAddresses(returns);
}

Finding MakeHostFinding(Severity severity, FindingKind kind, SourceSite site, std::string message) {
  return {.severity = severity, .kind = kind, .site = std::move(site), .message = std::move(message)};
}

void Deliver(const Finding& finding, FindingSink& sink) {
  sink.OnDiscovery(finding);
  sink.OnFinding(finding, IdentityOf(finding, finding.notes.empty() ? SourceSite() : finding.notes[0].site), 1);
}

}  // namespace belay::detail::check
