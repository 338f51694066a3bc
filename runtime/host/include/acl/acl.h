// The host API. Valid C11 and C++17.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_rt.h"
#include "belay/runtime/version.h"
