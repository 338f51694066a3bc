#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/report/finding.h"

namespace belay::detail {

/// Where findings go. Devices that share a sink may call it at the same time.
class BELAY_EXPORT FindingSink {
 public:
  virtual ~FindingSink() = default;
  /// When a finding is first met, on the stack of the core that met it.
  virtual void OnDiscovery(const Finding& /*finding*/) {}
  /// Whether the user has asked not to hear of this finding.
  virtual bool Hides(const Finding& /*finding*/) const { return false; }
  /// When its launch ends, with the count of that launch. `identity` is the same for the same finding in any launch.
  virtual void OnFinding(const Finding& finding, const std::string& identity, uint64_t count) = 0;
};

/// Keeps the findings of one device for a caller to read.
class FindingList final : public FindingSink {
 public:
  void OnFinding(const Finding& finding, const std::string& /*identity*/, uint64_t /*count*/) override {
    findings.push_back(finding);
  }

  std::vector<Finding> findings;
};

}  // namespace belay::detail
