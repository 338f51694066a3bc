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

inline constexpr TypeSet kHalfAndFloat = {DataType::kHalf, DataType::kFloat};
inline constexpr TypeSet kArithmeticTypes = kHalfAndFloat | TypeSet{DataType::kInt16, DataType::kInt32};

}  // namespace belay::detail
