// Races that nothing on the device orders, and that the checker lets pass because the vendor's own code and documents
// rely on them. What the device does order is in belay/chip/ordering.h.
#pragma once

#include "belay/chip/ordering.h"
#include "runtime/isa/footprint.h"

namespace belay::detail::check {

/// The documented loops of transposing loads overwrite each other's padding.
inline bool OverwritesPaddingOfTransposingLoad(Pipe earlier, const Footprint& later) {
  return earlier == Pipe::kMte1 && later.pipe == Pipe::kMte1 && later.flow == Flow::kPermute;
}

/// One of the vendor's pages says that GlobalTensor::SetValue needs no event. It does need a flush, and the cache
/// observer reports a missing one.
inline bool IsScalarStoreToGlobalMemory(const AccessTraits& earlier, Memory memory) {
  return earlier.pipe == Pipe::kScalar && earlier.writes && memory == Memory::kGlobal;
}

/// Whether two racing writes are let pass if they store equal bytes. Kernels do that by design where tiles of an
/// output overlap, where they load a fractal twice, and where they fill L1. In UB, equal bytes are mostly the chance of
/// a test's input.
inline bool MayStoreEqualBytesTwice(const Footprint& later, Memory memory, bool are_on_one_core) {
  const bool is_fill = later.accesses().size() == 1;
  return memory == Memory::kGlobal || later.pipe == Pipe::kMte1 ||
         (memory == Memory::kL1 && (is_fill || !are_on_one_core));
}

}  // namespace belay::detail::check
