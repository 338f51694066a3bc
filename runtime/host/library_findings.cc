#include "runtime/host/for_libraries.h"
#include "runtime/host/process.h"
#include "runtime/tools/check/host_findings.h"

namespace belay::detail {

void WarnAtFunction(const void* function, const char* message) {
  // A call stack holds return addresses, each of which lies just past the instruction that it stands for.
  void* const past_first_byte = const_cast<std::byte*>(static_cast<const std::byte*>(function) + 1);
  const SourceSite site = Locate(CallStack::OfReturnAddresses({&past_first_byte, 1}));
  check::Deliver(check::MakeHostFinding(Severity::kWarning, FindingKind::kBadParameter, site, message),
                 CurrentDevice().sink());
}

}  // namespace belay::detail
