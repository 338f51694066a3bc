#include "runtime/tools/check/host_findings.h"

#include <execinfo.h>

namespace belay::detail::check {

CallStack CaptureHostCalls() {
  std::array<void*, 32> returns;
  const int count = backtrace(returns.data(), returns.size());
  return CallStack::OfReturnAddresses(std::span(returns.data(), count));
}

Finding MakeHostFinding(Severity severity, FindingKind kind, const CallStack& calls, std::string message) {
  return {.severity = severity, .kind = kind, .site = Locate(calls), .message = std::move(message)};
}

void Deliver(const Finding& finding, FindingSink& sink) {
  sink.OnDiscovery(finding);
  sink.OnFinding(finding, IdentityOf(finding, finding.notes.empty() ? SourceSite() : finding.notes[0].site), 1);
}

}  // namespace belay::detail::check
