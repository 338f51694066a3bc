// The Tensor API. docs/tensor_api.md says what it covers.
#pragma once

#include "belay/isa/target.h"

#if defined(__NPU_ARCH__) && !BELAY_USES_DAV3510_HEADERS
#error "the Tensor API does not exist on dav-2201; compile with --npu-arch=dav-3510"
#else
#include "belay/basic_api/tensor_api/snake_case/atoms.h"
#endif
