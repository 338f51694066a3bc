// The tiling of backward convolutions in the vendor's closed host library has no stand-in. This lets their host code
// link, for the shapes that do not need it, and refuses the others by name. It is compiled after the repository's own
// tbe_tiling_api.h.

#include "belay/tiling/op/log.h"

namespace optiling {

bool GetTbeTiling(gert::TilingContext* context, Conv3dBackpropV2TBETilingData& /*tiling*/, const OpTypeV2 /*type*/) {
  OP_LOGE(context, "Belay does not support GetTbeTiling, which is part of the vendor's closed tiling library");
  return false;
}

}  // namespace optiling
