// The context of a group, from which a kernel learns its rank and every rank's windows.
//
// The vendor documents no layout, yet most kernels declare the struct themselves and read it. So these are the offsets
// on which published kernels agree, for each family of parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "belay/chip/parts.h"

namespace belay::detail::ranks {

class Group;
enum class Window : uint8_t;

/// The families of parts, as far as communication goes.
enum class Fabric : uint8_t { kAtlasA2, kAtlasA3, kAscend950 };

Fabric FabricOf(const Part& part);
uint32_t MostRanksOf(Fabric fabric);
size_t ContextBytesOf(Fabric fabric);

/// The bytes for a context that will lie at `address`. The group's windows must be mapped.
std::vector<std::byte> LayOutContext(Fabric fabric, const Group& group, const std::string& name,
                                     const std::byte* address);

// These read a context, which may be one that a test has filled by hand.
uint32_t RankInContext(const std::byte* context);
uint32_t RankCountInContext(const std::byte* context);
/// Null for a rank that the group lacks. `window` is one of the first two.
std::byte* WindowInContext(Fabric fabric, const std::byte* context, uint32_t rank, Window window);

}  // namespace belay::detail::ranks
