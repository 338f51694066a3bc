#include "runtime/host/fused_launch.h"

#include <cstring>
#include <map>
#include <mutex>

#include "belay/core/report.h"
#include "belay/host/fused_part.h"
#include "belay/host/launch.h"
#include "runtime/base/settings.h"
#include "runtime/core/core.h"
#include "runtime/host/acl/binary.h"
#include "runtime/host/pending_launch.h"
#include "runtime/host/process.h"

namespace belay::detail {
namespace {

struct Binding {
  const KernelHandle *kernel, *part;
  uint64_t capabilities;
  const KernelRecord* part_record;
};

struct Bindings {
  static Bindings& All() {
    static auto* const all = new Bindings;
    return *all;
  }

  std::mutex mutex;
  std::map<const KernelRecord*, Binding> by_kernel;
};

/// Set while a kernel is called only to learn its record, which nothing but its own body can name.
thread_local const KernelRecord** sought_record = nullptr;

const KernelRecord* RecordOf(const KernelHandle& kernel) {
  std::vector<std::max_align_t> zeros(acl::OffsetsOf(kernel).back() / sizeof(std::max_align_t) + 1);
  const std::vector<void*> arguments(kernel.parameter_count, zeros.data());
  const KernelRecord* record = nullptr;
  sought_record = &record;
  kernel.call(arguments.data());
  sought_record = nullptr;
  return record;
}

std::optional<Binding> FindBinding(const KernelRecord& kernel) {
  const std::lock_guard lock(Bindings::All().mutex);
  const auto found = Bindings::All().by_kernel.find(&kernel);
  return found != Bindings::All().by_kernel.end() ? std::optional(found->second) : std::nullopt;
}

/// The kernel's arguments as the device lays them out. A closure holds them with their natural alignments.
std::vector<std::byte> PackArguments(const KernelHandle& kernel, const void* closure) {
  const std::vector<size_t> from = acl::OffsetsOf(kernel, 1), to = acl::OffsetsOf(kernel);
  std::vector<std::byte> packed(RoundUpTo(to.back() + 1, alignof(std::max_align_t)));
  for (size_t i = 0; i < kernel.parameter_count; ++i)
    std::memcpy(&packed[to[i]], static_cast<const std::byte*>(closure) + from[i], kernel.parameters[i].bytes);
  return packed;
}

}  // namespace

bool BindFusedPart(const KernelHandle& kernel, uint64_t capabilities, const KernelHandle& part) {
  if (!ProcessSettings().superkernel) return true;
  const Binding binding = {
      .kernel = &kernel, .part = &part, .capabilities = capabilities, .part_record = RecordOf(part)};
  const KernelRecord* record = RecordOf(kernel);
  const std::lock_guard lock(Bindings::All().mutex);
  Bindings::All().by_kernel.insert_or_assign(record, binding);
  return true;
}

bool DivertToFusedLaunch(const KernelRecord& kernel, const void* arguments) {
  if (sought_record != nullptr) {
    *sought_record = &kernel;
    return true;
  }
  if (!ProcessSettings().superkernel || !HasPendingLaunch()) return false;
  const std::optional<Binding> binding = FindBinding(kernel);
  if (!binding) return false;

  LaunchConfig& config = PendingLaunchConfig();
  config.fused_part = {.kernel = &kernel,
                       .own_blocks = static_cast<uint32_t>(config.blocks),
                       .flushes_cache = (binding->capabilities & kPartSkipsCacheFlush) == 0};
  // A fused launch has the most blocks that any of its parts has, and two vector cores for each cube core.
  if (config.blocks != 0) config.blocks = std::max<uint64_t>(config.blocks, *ProcessSettings().superkernel);
  if (binding->part_record->cube_cores == 1 && binding->part_record->vector_cores == 1) config.ratio = CoreRatio{1, 2};
  const std::vector<std::byte> packed = PackArguments(*binding->kernel, arguments);
  void* staged = StageLaunchData(packed.data(), packed.size());
  void* no_system_arguments = nullptr;
  void* const pointers[] = {&staged, &no_system_arguments};
  binding->part->call(pointers);
  return true;
}

bool EnterFusedPart(sk::SkSystemArgs& system) noexcept {
  const Core& core = Core::Current();
  const std::optional<FusedPart>& part = core.run().plan().fused_part;
  if (!part)
    Fail(FindingKind::kBadParameter,
         "a __sk__ function is not launched by itself; launch its kernel with --superkernel");
  system.skBlockIdx = static_cast<uint16_t>(core.place.index());
  system.skNumBlocks = static_cast<uint16_t>(part->own_blocks * core.place.cores_per_block());
  return core.place.block < part->own_blocks;
}

}  // namespace belay::detail
