#include "runtime/device/launch_request.h"

#include <algorithm>
#include <cstring>

#include "runtime/core/simt/thread_block.h"

namespace belay::detail {
namespace {

constexpr uint64_t kMaxBlocks = 65535;

using CubeKernels = std::span<const KernelRecord>;

const KernelRecord* FindCubeKernel(const KernelRecord& kernel, CubeKernels cube_kernels) {
  if (kernel.is_cube_pass) return &kernel;
  if (kernel.cube_cores == 0 && kernel.vector_cores != 0) return nullptr;
  const auto found = std::ranges::find_if(cube_kernels, [&](const KernelRecord& each) {
    return each.unit == kernel.unit && std::strcmp(each.signature, kernel.signature) == 0;
  });
  if (found != cube_kernels.end()) return &*found;
  if (kernel.cube_cores == 0) return nullptr;
  Raise(FindingKind::kUnsupported,
        "the kernel needs cube cores, but the cube pass did not compile it; launch it from code that both passes see");
}

CoreRatio RatioOf(const KernelRecord& kernel, const KernelRecord* cube_kernel) {
  if (kernel.cube_cores + kernel.vector_cores != 0) return {kernel.cube_cores, kernel.vector_cores};
  if (cube_kernel == nullptr || !cube_kernel->reaches_own_unit) return {0, 1};
  return kernel.reaches_own_unit ? CoreRatio{1, 2} : CoreRatio{1, 0};
}

void CheckThreads(const KernelRecord& kernel, const LaunchConfig& config) {
  if (config.threads.has_value() != (kernel.max_threads != 0)) {
    Raise(FindingKind::kBadParameter, "a kernel built {} --enable-simt is launched with <<<{}, bytes, stream>>>",
          config.threads ? "without" : "with", config.threads ? "blocks" : "grid, threads");
  }
  if (!config.threads) return;
  RequireRange("the kernel's __launch_bounds__", kernel.max_threads, 1, kMaxThreads);
  if (const int64_t threads = VolumeOf(*config.threads); threads < 1 || threads > kernel.max_threads) {
    Raise(FindingKind::kBadParameter, "the block has {} threads, and the kernel's __launch_bounds__ allow from 1 to {}",
          threads, kernel.max_threads);
  }
  if (config.dynamic_ub_bytes > kSharedUbBytes) {
    Raise(FindingKind::kCapacity, "dynamic UB takes {} bytes, and SIMT leaves {} for it", config.dynamic_ub_bytes,
          kSharedUbBytes);
  }
}

void CheckFusedPart(const KernelRecord& part, const KernelRecord& kernel) {
  const auto names_cores = [](const KernelRecord& each) { return each.cube_cores + each.vector_cores != 0; };
  if (!names_cores(part) || !names_cores(kernel) ||
      (part.cube_cores == kernel.cube_cores && part.vector_cores == kernel.vector_cores))
    return;
  Raise(FindingKind::kBadParameter,
        "this __sk__ function has {} cube and {} vector cores in a block, and its kernel {} has {} and {}",
        part.cube_cores, part.vector_cores, kernel.name, kernel.cube_cores, kernel.vector_cores);
}

const Part& PartFor(const LaunchRequest& request, const Part* device_part) {
  if (request.kernel.is_for_ai_cpu) return device_part != nullptr ? *device_part : PartOfLoadedKernels();
  const Architecture& chip = ArchitectureOf(static_cast<Arch>(request.kernel.arch));
  if (device_part != nullptr && device_part->arch != chip.id) {
    Raise(FindingKind::kBadParameter, "the kernel was built for {}, and the device is {}, a {} part; see BELAY_SOC",
          chip.name, device_part->name, ArchitectureOf(device_part->arch).name);
  }
  const Part* built_for = request.kernel.part != nullptr ? FindPart(request.kernel.part) : nullptr;
  for (const Part* part : {device_part, request.config.default_part, built_for}) {
    if (part != nullptr && part->arch == chip.id) return *part;
  }
  // The host's queries describe the part of the loaded kernels, so a kernel that names none agrees with them.
  const Part& loaded = PartOfLoadedKernels();
  return loaded.arch == chip.id ? loaded : *FindPart(chip.default_part);
}

}  // namespace

LaunchPlan PlanLaunch(const LaunchRequest& request, const Part* device_part) {
  const KernelRecord& kernel = request.kernel;
  const LaunchConfig& config = request.config;
  const Part& part = PartFor(request, device_part);
  RequireRange("the number of blocks", static_cast<int64_t>(config.blocks), 1, kMaxBlocks);
  CheckThreads(kernel, config);
  if (config.fused_part) CheckFusedPart(kernel, *config.fused_part->kernel);
  RequireRange("the size of dynamic UB", static_cast<int64_t>(config.dynamic_ub_bytes), 0,
               ArchitectureOf(part.arch).CapacityOf(Memory::kUb));
  const KernelRecord* cube_kernel = FindCubeKernel(kernel, request.cube_kernels);
  return {.kernel = kernel,
          .cube_kernel = cube_kernel,
          .ratio = config.ratio.value_or(RatioOf(kernel, cube_kernel)),
          .arguments = request.arguments,
          .part = part,
          .blocks = static_cast<uint32_t>(config.blocks),
          .dynamic_ub_bytes = static_cast<uint32_t>(config.dynamic_ub_bytes),
          .grid = config.grid,
          .threads = config.threads.value_or(dim3()),
          .saturates = config.saturates,
          .is_batch_mode = config.is_batch_mode || kernel.is_batch_mode,
          .operator_type = config.operator_type,
          .thread_stack_bytes = config.thread_stack_bytes,
          .fused_part = config.fused_part,
          .hccl_contexts = config.hccl_contexts,
          .known_to_hosts = config.known_to_hosts.get()};
}

}  // namespace belay::detail
