// The conversions and the layout that only dav-3510's fixpipe has. Each is a stage before or after a plain store.
#pragma once

#include "belay/isa/fixpipe.h"

namespace belay::detail {

bool NeedsStages(const ProductStore& insn);
void StoreProductInStages(const ProductStore& insn);

}  // namespace belay::detail
