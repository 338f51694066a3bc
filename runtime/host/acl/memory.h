#pragma once

#include "runtime/host/acl/call.h"

namespace belay::detail::acl {

void RequireRoom(const Device& device, size_t size);
void Allocate(Device& device, void** pointer, size_t size, MemoryKind kind);
/// The allocation of that kind which starts at `pointer`.
const Allocation& RequireAllocation(const void* pointer, MemoryKind kind);
void Free(const Allocation& allocation);

/// For an allocation that is about to be freed, and may have been exported to other processes.
void EndExport(const Allocation& allocation);

/// For bytes of reserved addresses: whether physical memory is mapped to all of them.
bool IsMapped(const std::byte* start, size_t bytes);

}  // namespace belay::detail::acl
