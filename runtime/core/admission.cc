#include "runtime/core/admission.h"

#include "runtime/core/allocation_names.h"
#include "runtime/core/core.h"
#include "runtime/core/host_guard.h"
#include "runtime/core/launch_context.h"

namespace belay::detail {
namespace {

uintptr_t Number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

const char* Verb(const Access& access) { return access.writes() ? "written" : "read"; }

bool IsTolerableRead(const Core& core, const std::byte* start, uint64_t bytes) {
  if (const Allocation* allocation = core.run().memory().Near(start)) {
    return Number(start) + bytes <= Number(allocation->end()) + AllocationMap::kReadTolerance;
  }
  const std::span<const std::byte> stack = core.fiber().stack();
  if (start >= stack.data() && Number(start) + bytes <= Number(stack.data()) + stack.size()) return true;
  return core.run().IsProgramData(start, bytes);
}

[[noreturn]] void RaiseOutsideAllocations(const Core& core, const Access& access, const std::byte* start,
                                          uint64_t bytes) {
  const Allocation* allocation = core.run().memory().Near(start);
  if (allocation != nullptr && start >= allocation->start && start < allocation->end()) {
    const size_t offset = start - allocation->start;
    Raise(FindingKind::kOutOfBounds, "{} bytes of {} are {} from offset {} of {}, {} past its end", bytes,
          access.operand, Verb(access), offset, Describe(*allocation), offset + bytes - allocation->bytes);
  }
  Raise(FindingKind::kOutOfBounds, "{} is {} at {}", access.operand, Verb(access), DescribeAddress(core, start));
}

/// For an access that no single allocation covers. Its runs may still each lie in one.
[[gnu::cold]] void AdmitScattered(const Core& core, const Access& access) {
  if (!access.writes() && IsTolerableRead(core, access.start.host, access.extent)) return;
  access.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    const auto* start = reinterpret_cast<const std::byte*>(Number(access.start.host) + offset);
    bytes = std::min(bytes, access.extent);
    if (core.run().allocations().Covers(start, bytes) || (!access.writes() && IsTolerableRead(core, start, bytes)))
      return;
    RaiseOutsideAllocations(core, access, start, bytes);
  });
}

void RequireOwnDevice(const Core& core, const Access& access) {
  const Allocation* allocation = core.run().memory().Near(access.start.host);
  // Reserved addresses show whatever is mapped to them, and Belay's own buffers go with the call that they serve.
  if (allocation == nullptr || allocation->is_host || allocation->is_reserved ||
      (allocation->is_of_library && !allocation->is_shared) ||
      (core.run().plan().foreign_devices >> allocation->device & 1) == 0)
    return;
  Raise(FindingKind::kOutOfBounds,
        "{} is {} in memory of device {}, which this device cannot reach; use a window, or aclrtDeviceEnablePeerAccess",
        access.operand, Verb(access), allocation->device);
}

void AdmitGlobal(Core& core, const Access& access) {
  if (core.run().plan().foreign_devices != 0) [[unlikely]]
    RequireOwnDevice(core, access);
  if (!core.run().allocations().Covers(access.start.host, access.extent)) AdmitScattered(core, access);
  if ((Number(access.start.host) & (access.alignment - 1)) != 0) {
    Raise(FindingKind::kMisaligned, "{} starts at {}, which is not a multiple of {} bytes", access.operand,
          DescribeAddress(core, access.start.host), access.alignment);
  }
  if (access.writes()) {
    core.activity.wrote_global_memory = true;
  } else {
    core.activity.last_global_read = access.start.host;
  }
}

void AdmitOnChip(Core& core, const Access& access) {
  const Memory memory = access.start.memory;
  const std::byte* base = core.memories[Index(memory)];
  const uintptr_t offset = Number(access.start.host) - Number(base);
  if (base == nullptr) {
    const Architecture& chip = ArchitectureOf(core.arch);
    if (chip.CapacityOf(memory) == 0)
      Raise(FindingKind::kBadParameter, "{} is in {}, which {} lacks", access.operand, NameOf(memory), chip.name);
    Raise(FindingKind::kBadParameter, "{} is in {}, which a {} core cannot reach{}", access.operand, NameOf(memory),
          NameOf(core.place.kind), chip.couples_cores ? " in this way, or without such a core in its block" : "");
  }
  const uint32_t capacity = ArchitectureOf(core.arch).CapacityOf(memory);
  if (offset > UINT32_MAX) {
    Raise(FindingKind::kBadParameter, "{} must be in {}, and is at {}", access.operand, NameOf(memory),
          DescribeAddress(core, access.start.host));
  }
  const bool is_in_working_space = core.is_working_space_open && offset >= kWorkingSpaceOffset &&
                                   offset + access.extent <= OnChipMemory::SpanOf(core.arch, memory);
  if (is_in_working_space) return;
  if (offset + access.extent > capacity) {
    Raise(FindingKind::kOutOfBounds, "{} is {} from offset {} to offset {} of {}, which holds {} bytes", access.operand,
          Verb(access), offset, offset + access.extent, NameOf(memory), capacity);
  }
  if ((offset & (access.alignment - 1)) != 0) {
    Raise(FindingKind::kMisaligned, "{} starts at offset {} of {}, which is not a multiple of {} bytes", access.operand,
          offset, NameOf(memory), access.alignment);
  }
  // A scalar read counts too: it may be a reference that the kernel writes through.
  uint32_t& dirty_end = core.dirty_ends[Index(memory)];
  dirty_end = std::max(dirty_end, static_cast<uint32_t>(offset + access.extent));
}

}  // namespace

void Admit(Core& core, const Footprint& footprint) {
  for (const Access& access : footprint.accesses()) {
    if (access.start.memory == Memory::kGlobal) {
      AdmitGlobal(core, access);
    } else {
      AdmitOnChip(core.HolderOf(access.start), access);
    }
  }
}

bool IsSafeForHost(const Core& core, const Footprint& footprint) {
  return std::ranges::all_of(footprint.accesses(), [&](const Access& access) {
    const std::byte* start = access.start.host;
    if ((Number(start) & (access.alignment - 1)) != 0) return false;
    const Memory memory = access.start.memory;
    if (memory != Memory::kGlobal) {
      const std::byte* base = core.HolderOf(access.start).memories[Index(memory)];
      const uint64_t spare = access.writes() ? 0 : OnChipMemory::kReadableGuardBytes / 2;
      const uint64_t offset = Number(start) - Number(base);
      return base != nullptr && offset <= UINT32_MAX &&
             offset + access.extent <= core.chip().CapacityOf(memory) + spare;
    }
    // All of the arena can be read. An allocation can be written to the end of its last page.
    const AllocationMap& arena = core.run().memory();
    if (!access.writes()) return arena.Contains(start) && arena.Contains(start + access.extent);
    const Allocation* owner = arena.Near(start);
    return owner != nullptr && start >= owner->start && !owner->is_reserved &&
           Number(start) + access.extent <= RoundUpTo(Number(owner->padded_end()), Mapping::PageSize());
  });
}

std::string DescribeAddress(const Core& core, const void* address) {
  if (address == nullptr) return "a null pointer";
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    const uintptr_t offset = Number(address) - Number(core.memories[i]);
    const uint32_t capacity = ArchitectureOf(core.arch).capacities[i];
    if (core.memories[i] == nullptr || offset > capacity + AllocationMap::kReadTolerance) continue;
    const std::string place = fmt::format("offset {} of {}", offset, NameOf(static_cast<Memory>(i)));
    return offset < capacity ? place : fmt::format("{}, which holds {} bytes", place, capacity);
  }
  const AllocationMap& memory = core.run().memory();
  if (const Allocation* allocation = memory.Near(address)) {
    const auto offset = static_cast<const std::byte*>(address) - allocation->start;
    return fmt::format("offset {} of {}", offset, Describe(*allocation));
  }
  if (memory.Contains(address)) return fmt::format("{}, which is in no allocation; it may have been freed", address);
  if (const void* host = GuardedHostAddress(address)) {
    return fmt::format("{}, which is not device memory: the launch was given a pointer to the host's memory", host);
  }
  return fmt::format("{}, which is not device memory", address);
}

}  // namespace belay::detail
