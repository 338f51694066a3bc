// From the pointers and codes of the library's entry points to what descriptors hold.
#pragma once

#include <algorithm>
#include <iterator>

#include "belay/c_api/detail/library.h"
#include "belay/core/capture.h"
#include "belay/core/report.h"

namespace belay::detail {

static_assert(BELAY_int4b_t == Index(DataType::kInt4) && BELAY_int4x2_t == Index(DataType::kInt4Pair));
static_assert(BELAY_FIXPIPE == Index(Memory::kFixpipe) && BELAY_GM == Index(Memory::kGlobal));

constexpr DataType TypeOf(belay_type type) { return static_cast<DataType>(type); }

/// The cache modes from 4 up allocate no line in L2.
constexpr bool BypassesL2(uint8_t cache_mode) { return cache_mode >= 4; }

/// On a cube core, asc_get_phy_buf_addr cannot know the memory. It adds this, so that offset 0 is not a null pointer.
inline constexpr uintptr_t kOffsetTag = uintptr_t{1} << 32;

/// Call it only on a core that runs the instruction: elsewhere an on-chip array has no address.
inline Address Locate(const char* name, const void* pointer, belay_memory memory = BELAY_UB) {
  if (pointer == nullptr) Fail(FindingKind::kBadParameter, "%s is a null pointer", name);
  const auto value = reinterpret_cast<uintptr_t>(pointer);
  if (memory != BELAY_GM && (value ^ kOffsetTag) <= UINT32_MAX)
    return OnChipAddress(static_cast<Memory>(memory), static_cast<uint32_t>(value));
  return AddressOfPointer(static_cast<Memory>(memory), pointer);
}

/// The offset of `pointer` in a memory that another core of the block has.
inline Address LocateOnPeer(const void* pointer, belay_memory memory) {
  return OnChipAddress(static_cast<Memory>(memory), static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer)));
}

}  // namespace belay::detail
