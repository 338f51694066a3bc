// Device memory and pinned host memory.
#include "runtime/host/acl/memory.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace belay::detail::acl {
namespace {

size_t TotalBytes(const Device& device) { return size_t{device.part().global_memory_gib} << 30; }
size_t FreeBytes(const Device& device) {
  return TotalBytes(device) - std::min(TotalBytes(device), device.allocated_bytes());
}

MemoryKind KindOf(const Allocation& allocation) {
  if (allocation.is_reserved) return MemoryKind::kReservedAddresses;
  if (allocation.is_view) return allocation.is_of_library ? MemoryKind::kWindow : MemoryKind::kImported;
  return allocation.is_host ? MemoryKind::kPinnedHost : MemoryKind::kDevice;
}

const char* FreeingCallOf(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::kDevice:
    case MemoryKind::kOfLibrary:
      return "aclrtFree";
    case MemoryKind::kPinnedHost:
      return "aclrtFreeHost";
    case MemoryKind::kReservedAddresses:
      return "aclrtReleaseMemAddress";
    case MemoryKind::kWindow:
      return "HcclCommDestroy";
    case MemoryKind::kImported:
      return "aclrtIpcMemClose";
  }
  __builtin_unreachable();
}

const Allocation& RequirePinned(const Device& device, const void* pointer) {
  const Allocation* allocation = device.memory().Near(pointer);
  Require(allocation != nullptr && allocation->is_host && device.memory().index().Covers(pointer, 1),
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay registers only memory from aclrtMallocHost");
  return *allocation;
}

void Register(const Device& device, const void* pointer, uint64_t size) {
  const Allocation& allocation = RequirePinned(device, pointer);
  Require(allocation.start == pointer && allocation.bytes == size, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "Belay registers only whole allocations");
  Require(!std::exchange(allocation.is_registered, true), ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
          "the memory is registered already");
}

const Allocation& RequireRegistered(const Device& device, const void* pointer) {
  const Allocation* allocation = device.memory().Near(pointer);
  Require(allocation != nullptr && allocation->is_registered, ACL_ERROR_HOST_MEMORY_NOT_REGISTERED,
          "the memory is not registered");
  return *allocation;
}

}  // namespace

void RequireRoom(const Device& device, size_t size) {
  const size_t available = FreeBytes(device);
  Require(size <= available, ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes are asked for, and {} has {} free", size,
          device.part().name, available);
}

void Allocate(Device& device, void** pointer, size_t size, MemoryKind kind) {
  Output(pointer) = nullptr;
  Require(size != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
  if (kind == MemoryKind::kDevice) RequireRoom(device, size);
  const Allocation* allocation = device.Allocate(size, kind);
  Require(allocation != nullptr, ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room for {} bytes{}", size,
          Mapping::DescribeLimit());
  *pointer = allocation->start;
}

const Allocation& RequireAllocation(const void* pointer, MemoryKind kind) {
  const Allocation* allocation = ProcessSystem().memory().Near(pointer);
  Require(allocation != nullptr && allocation->start == pointer, ACL_ERROR_INVALID_PARAM,
          "{} is not the start of a live allocation", pointer);
  Require(KindOf(*allocation) == kind, ACL_ERROR_INVALID_PARAM, "this memory is freed by {}",
          FreeingCallOf(KindOf(*allocation)));
  return *allocation;
}

void Free(const Allocation& allocation) {
  if (allocation.is_shared) EndExport(allocation);
  ProcessDevice(allocation.device).Free(allocation);
}

}  // namespace belay::detail::acl

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Call([&](Device& device) { Allocate(device, devPtr, size, MemoryKind::kDevice); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  if (const aclError status = aclrtMalloc(devPtr, size, policy); status != ACL_SUCCESS) return status;
  return Call([&](Device&) { RequireAllocation(*devPtr, MemoryKind::kDevice).lacks_spare_block = true; });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return Call([&](Device& device) { Allocate(device, hostPtr, size, MemoryKind::kPinnedHost); });
}

aclError aclrtFree(void* devPtr) {
  return Call([&](Device&) { Free(RequireAllocation(devPtr, MemoryKind::kDevice)); });
}

aclError aclrtFreeHost(void* hostPtr) {
  return Call([&](Device&) { Free(RequireAllocation(hostPtr, MemoryKind::kPinnedHost)); });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return Call([&](Device& device) {
    Output(total) = TotalBytes(device);
    Output(free) = FreeBytes(device);
  });
}

aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
  return Call([&](Device& device) {
    Require(ptr != nullptr, ACL_ERROR_INVALID_PARAM, "ptr is null");
    Output(attributes) = {.location = {0, ACL_MEM_LOCATION_TYPE_UNREGISTERED},
                          .pageSize = static_cast<uint32_t>(Mapping::PageSize())};
    if (!device.memory().index().Covers(ptr, 1)) return;
    const Allocation& allocation = *device.memory().Near(ptr);
    attributes->location = {allocation.device,
                            allocation.is_host ? ACL_MEM_LOCATION_TYPE_HOST : ACL_MEM_LOCATION_TYPE_DEVICE};
  });
}

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
  return Call([&](Device& device) {
    void*& result = Output(devPtr);
    Require(type == ACL_HOST_REGISTER_MAPPED, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "Belay has only ACL_HOST_REGISTER_MAPPED");
    Register(device, ptr, size);
    result = ptr;
  });
}

aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag) {
  return Call([&](Device& device) {
    Require((flag & ~ACL_HOST_REG_PINNED) == ACL_HOST_REG_MAPPED, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "the flags are {:#x}; Belay has only ACL_HOST_REG_MAPPED, with or without ACL_HOST_REG_PINNED", flag);
    Register(device, ptr, size);
  });
}

aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag) {
  return Call([&](Device& device) {
    RequireZero(flag, "flag");
    RequireRegistered(device, pHost);
    Output(pDevice) = pHost;
  });
}

aclError aclrtHostUnregister(void* ptr) {
  return Call([&](Device& device) { RequireRegistered(device, ptr).is_registered = false; });
}
