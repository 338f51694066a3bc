// The checks of bounds and alignment that every instruction passes, derived from its footprint.
#pragma once

#include <string>

#include "runtime/isa/footprint.h"

namespace belay::detail {

class Core;

/// Raises a Fault unless the device could perform every access, and the host can without harm. Notes what is written.
void Admit(Core& core, const Footprint& footprint);

/// Whether an instruction that Admit has refused would still touch only memory that Belay has mapped for the device.
bool IsSafeForHost(const Core& core, const Footprint& footprint);

/// Says where an address lies, such as "offset 64 of UB" or "12 bytes past the end of an allocation of 256 bytes".
std::string DescribeAddress(const Core& core, const void* address);

}  // namespace belay::detail
