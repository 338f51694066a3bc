#include "belay/device/launch.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

#include "runtime/base/log.h"
#include "runtime/core/simt/thread_block.h"
#include "runtime/device/device.h"
#include "runtime/device/kernel_run.h"
#include "runtime/device/pending_launch.h"

namespace belay::detail {
namespace {

constexpr uint64_t kMaxBlocks = 65535;

struct LaunchConfig {
  uint64_t blocks;
  uint64_t dynamic_ub_bytes;
  void* stream;
  std::optional<CoreRatio> ratio;
  const Part* default_part;
  dim3 grid;
  std::optional<dim3> threads;
};

/// A stack, because working out one kernel's arguments may launch another.
thread_local std::vector<LaunchConfig> pending_configs;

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

LaunchPlan MakePlan(const KernelRecord& kernel, CubeKernels cube_kernels, const void* arguments,
                    const LaunchConfig& config) {
  const Architecture& chip = ArchitectureOf(static_cast<Arch>(kernel.arch));
  const bool has_default = config.default_part != nullptr && std::getenv("BELAY_SOC") == nullptr;
  const char* part_name = has_default ? config.default_part->name : SelectedPartName(chip.id);
  const Part* part = FindPart(part_name);
  if (part == nullptr)
    Raise(FindingKind::kBadParameter, "BELAY_SOC={} is no known part; `belay info` lists them", part_name);
  if (part->arch != chip.id) {
    Raise(FindingKind::kBadParameter, "the kernel was built for {}, and BELAY_SOC={} is a {} part", chip.name,
          part_name, ArchitectureOf(part->arch).name);
  }
  RequireRange("the number of blocks", static_cast<int64_t>(config.blocks), 1, kMaxBlocks);
  CheckThreads(kernel, config);
  RequireRange("the size of dynamic UB", static_cast<int64_t>(config.dynamic_ub_bytes), 0,
               chip.CapacityOf(Memory::kUb));
  const KernelRecord* cube_kernel = FindCubeKernel(kernel, cube_kernels);
  return {kernel,
          cube_kernel,
          config.ratio.value_or(RatioOf(kernel, cube_kernel)),
          arguments,
          *part,
          static_cast<uint32_t>(config.blocks),
          static_cast<uint32_t>(config.dynamic_ub_bytes),
          config.grid,
          config.threads.value_or(dim3())};
}

void LaunchOn(Device& device, const KernelRecord& kernel, CubeKernels cube_kernels, const void* arguments) {
  Stream* stream = nullptr;
  std::optional<Finding> finding;
  bool has_run = false;
  bool was_skipped = false;
  try {
    if (pending_configs.empty())
      Raise(FindingKind::kBadParameter, "the kernel was called without <<<blocks, 0, stream>>>");
    const LaunchConfig config = pending_configs.back();
    pending_configs.pop_back();
    stream = device.FindStream(config.stream);
    if (stream == nullptr)
      Raise(FindingKind::kBadParameter, "the launch names a stream that was never created, or is destroyed");
    const LaunchPlan plan = MakePlan(kernel, cube_kernels, arguments, config);
    Log(LogLevel::kInfo, "launch {} on {}: {} blocks of {} cube and {} vector cores", kernel.name, plan.part.name,
        plan.blocks, plan.ratio.cube, plan.ratio.vector);
    has_run = true;
    KernelRun run(device, plan);
    run.Run();
    finding = run.finding();
    was_skipped = run.was_skipped();
  } catch (Fault& refusal) {
    finding = MakeFinding(refusal.kind, kernel, {}, std::move(refusal.message));
  }
  if (!finding) return;
  const auto takes = [&](Observer* observer) { return observer->TakeFinding(*finding, was_skipped); };
  if (std::ranges::none_of(device.observers(), takes)) Print(*finding);
  if (stream == nullptr) stream = device.FindStream(nullptr);
  if (!stream->error) stream->error = {has_run ? std::optional(finding->kind) : std::nullopt, Format(*finding)};
}

}  // namespace

void OverridePendingLaunch(std::optional<CoreRatio> ratio, const Part* part) {
  pending_configs.back().ratio = ratio;
  pending_configs.back().default_part = part;
}

bool DropPendingLaunch() { return !std::exchange(pending_configs, {}).empty(); }

void ConfigureThreads(dim3 grid, dim3 block, uint64_t dynamic_ub_bytes, void* stream) noexcept {
  belay_configure_launch(VolumeOf(grid), dynamic_ub_bytes, stream);
  pending_configs.back().grid = grid;
  pending_configs.back().threads = block;
}

}  // namespace belay::detail

using namespace belay::detail;

void belay_configure_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void* stream) {
  if (current_core != nullptr) Fail(FindingKind::kUnsupported, "a kernel cannot launch another kernel");
  pending_configs.push_back({blocks, dynamic_ub_bytes, stream});
}

void belay_launch(const KernelRecord* kernel, const void* arguments, const KernelRecord* cube_kernels,
                  const KernelRecord* cube_kernels_end) {
  // A kernel that calls another as a plain function runs it on its own core.
  if (current_core != nullptr) return kernel->entry(arguments);
  try {
    LaunchOn(*Device::Acquire(), *kernel, {cube_kernels, cube_kernels_end}, arguments);
  } catch (const std::system_error& error) {
    Log(LogLevel::kError, "cannot run kernel {}: {}", kernel->name, error.what());
    std::abort();
  }
}
