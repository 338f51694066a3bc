// The compiler's own spellings of the instructions. They overload on more than C can, so only C++ has them.
#pragma once

#include "belay/chip/target_features.h"

#ifdef __cplusplus
#include "belay/c_api/optional/conversion_intrinsics.h"
#include "belay/c_api/optional/scalar_intrinsics.h"
#include "belay/c_api/optional/transfer_intrinsics.h"
#include "belay/c_api/optional/vector_intrinsics.h"
#include "belay/language/core_intrinsics.h"
#if BELAY_USES_DAV3510_HEADERS
#include "belay/c_api/optional/rectangle_intrinsics.h"
#include "belay/c_api/optional/register_intrinsics.h"
#include "belay/c_api/simt/classic.h"
#endif
#endif
