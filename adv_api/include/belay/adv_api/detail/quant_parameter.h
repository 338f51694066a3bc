#pragma once

#include "belay/adv_api/detail/routine.h"

namespace belay::detail {

/// A scale or an offset of a quantisation: one value, or a tensor of them.
struct QuantParameter {
  QuantParameter(float scalar) : value(scalar) {}
  template <typename T>
  QuantParameter(const AscendC::LocalTensor<T>& values) : tensor(values) {}

  AnyTensor tensor;
  float value = 0;
};

}  // namespace belay::detail
