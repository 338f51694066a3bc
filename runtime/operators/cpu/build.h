// Builds a kernel for the AI CPU, with its framework, through the cache.
#pragma once

#include "runtime/operators/cpu/sources.h"
#include "runtime/operators/kernel.h"

namespace belay::operators {

/// As LoadKernel. One library serves every type, so only the variant's instrumentation counts.
LoadedKernel LoadCpuKernel(const Signature& signature, const KernelVariant& variant, const KernelSource& source,
                           const CompileNotice& on_compile);

/// The program that runs the cases. They call the kernel on the host's own memory, with no device.
std::filesystem::path BuildCpuCaseProgram(const KernelSource& source, const CpuCases& cases,
                                          const CompileNotice& on_compile);

}  // namespace belay::operators
