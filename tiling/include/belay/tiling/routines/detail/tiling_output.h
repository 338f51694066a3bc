#pragma once

#include "belay/tiling/host_names.h"
#include "belay/tiling_data/routine_tilings.h"

namespace belay::detail {

/// Receives a tiling in either of its spellings, so that one function stands for both of the vendor's overloads.
template <typename Plain, typename WithSetters>
class TilingOutput {
 public:
  TilingOutput(Plain& tiling) : plain_(&tiling) {}
  TilingOutput(WithSetters& tiling) : with_setters_(&tiling) {}

  void Store(const Plain& tiling) const {
    plain_ != nullptr ? CopyTilingData(*plain_, tiling) : CopyTilingData(*with_setters_, tiling);
  }

 private:
  Plain* plain_ = nullptr;
  WithSetters* with_setters_ = nullptr;
};

}  // namespace belay::detail

#define BELAY_TILING_OUTPUT(Name) belay::detail::TilingOutput<AscendC::tiling::Name, optiling::Name>
