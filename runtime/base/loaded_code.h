// What the program and its libraries have put in memory.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "belay/chip/parts.h"

namespace belay {

struct Segment {
  bool Contains(const void* start, size_t count = 1) const {
    const auto* first = static_cast<const std::byte*>(start);
    return first >= bytes.data() && count <= bytes.size() && first <= bytes.data() + (bytes.size() - count);
  }

  std::span<const std::byte> bytes;
  bool is_writable;
};

/// The code, constants and variables of every module, with the calling thread's own thread-local variables.
std::vector<Segment> LoadedSegments();

/// The code, constants and variables of the one module that holds `address`.
std::vector<Segment> SegmentsOfModuleAt(const void* address);

/// The text of each of Belay's ELF notes in the module that holds `address`.
std::vector<const char*> NotesOfModuleAt(const void* address);

/// The part that the loaded kernels were built for: the one that their build named, or else their chip's usual part.
/// Of several chips, the newest is taken. belay-cc leaves this in an ELF note of each object.
const detail::Part& PartOfLoadedKernels();

/// The part that BELAY_SOC names, or null if it is not set. Throws Error for an unknown name.
const detail::Part* PartNamedBy(const std::string& soc);

}  // namespace belay
