// Which element types an instruction takes on each chip.
#pragma once

#include "belay/isa/architecture.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

struct TypeSupport {
  TypeSet dav2201;
  TypeSet dav3510 = {};

  constexpr TypeSet On(Arch arch) const { return arch == Arch::kDav2201 ? dav2201 : dav3510; }
};

}  // namespace belay::detail
