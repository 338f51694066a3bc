// The names by which operators' host code knows the 16-bit floats.
#pragma once

#include "belay/numeric/host_floats.h"

namespace Ops::Base {

using op::bfloat16;
using op::fp16_t;

}  // namespace Ops::Base
