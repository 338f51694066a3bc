#include <cstring>

#include "runtime/host/acl/call.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

size_t TotalBytes(const Device& device) { return size_t{device.part().global_memory_gib} << 30; }
size_t FreeBytes(const Device& device) {
  return TotalBytes(device) - std::min(TotalBytes(device), device.allocated_bytes());
}

void Allocate(Device& device, void** pointer, size_t size, bool is_host) {
  Output(pointer) = nullptr;
  Require(size != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
  const size_t available = FreeBytes(device);
  Require(is_host || size <= available, ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes are asked for, and {} has {} free",
          size, device.part().name, available);
  const Allocation* allocation = device.Allocate(size, is_host);
  Require(allocation != nullptr, ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room for {} bytes{}", size,
          Mapping::DescribeLimit());
  *pointer = allocation->start;
}

void Free(Device& device, const void* pointer, bool is_host) {
  const Allocation* allocation = device.memory().Near(pointer);
  Require(allocation != nullptr && allocation->start == pointer, ACL_ERROR_INVALID_PARAM,
          "{} is not the start of a live allocation", pointer);
  Require(allocation->is_host == is_host, ACL_ERROR_INVALID_PARAM, "this memory is freed by {}",
          is_host ? "aclrtFree" : "aclrtFreeHost");
  ProcessDevice(allocation->device).Free(*allocation);
}

/// Memory that acl did not allocate is the caller's to get right.
void RequireAccessible(const Device& device, const char* name, const void* start, size_t bytes) {
  Require(start != nullptr, ACL_ERROR_INVALID_PARAM, "{} is null", name);
  const GlobalMemory& memory = device.memory();
  if (!memory.Contains(start)) return;
  Require(bytes <= PTRDIFF_MAX && memory.index().Covers(start, bytes), ACL_ERROR_RT_PARAM_INVALID,
          "the {} bytes of {} are not within one live allocation", bytes, name);
}

void Copy(Device& device, void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind kind) {
  Require(Index(kind) <= ACL_MEMCPY_DEFAULT, ACL_ERROR_INVALID_PARAM, "{} is no kind of copy", static_cast<int>(kind));
  if (count == 0) return;
  Require(count <= room, ACL_ERROR_RT_PARAM_INVALID, "count is {}, and the destination holds {}", count, room);
  RequireAccessible(device, "dst", dst, count);
  RequireAccessible(device, "src", src, count);
  ProcessSystem().Copy(dst, src, count);
}

void Fill(Device& device, void* dst, size_t room, int32_t value, size_t count) {
  if (count == 0) return;
  Require(count <= room, ACL_ERROR_RT_PARAM_INVALID, "count is {}, and maxCount is {}", count, room);
  RequireAccessible(device, "devPtr", dst, count);
  ProcessSystem().Copy(dst, nullptr, count, value);
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Call([&](Device& device) { Allocate(device, devPtr, size, false); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return Call([&](Device& device) { Allocate(device, hostPtr, size, true); });
}

aclError aclrtFree(void* devPtr) {
  return Call([&](Device& device) { Free(device, devPtr, false); });
}

aclError aclrtFreeHost(void* hostPtr) {
  return Call([&](Device& device) { Free(device, hostPtr, true); });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return Call([&](Device& device) {
    Output(total) = TotalBytes(device);
    Output(free) = FreeBytes(device);
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Call([&](Device& device) { Copy(device, dst, destMax, src, count, kind); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    Copy(device, dst, destMax, src, count, kind);
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return aclrtMemcpy2dAsync(dst, dpitch, src, spitch, width, height, kind, nullptr);
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    Require(width <= dpitch && width <= spitch, ACL_ERROR_INVALID_PARAM, "width is {}, more than a pitch", width);
    for (size_t row = 0; row < height; ++row) {
      Copy(device, static_cast<std::byte*>(dst) + row * dpitch, width,
           static_cast<const std::byte*>(src) + row * spitch, width, kind);
    }
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Call([&](Device& device) { Fill(device, devPtr, maxCount, value, count); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    Fill(device, devPtr, maxCount, value, count);
  });
}
