// Every test runs under the checker, and fails on any finding that it does not ask for.
#pragma once

#include <functional>
#include <string>

#include "tests/support/device.h"

namespace belay::test {

/// The findings since the last call, as they would be printed. Taking them keeps them from failing the test.
std::string TakeFindings();

/// Runs a kernel that must not fault, and takes its findings.
inline std::string CheckKernel(Cores cores, const std::function<void()>& body) {
  RunKernel(cores, body);
  return TakeFindings();
}

inline std::string CheckKernel(const std::function<void()>& body) { return CheckKernel({}, body); }

/// For tests of a plain run: of its threads, its fast paths, or what it tolerates. Call it outside kernels.
void WithoutChecker(const std::function<void()>& body);

}  // namespace belay::test
