#pragma once

#include "torch_npu/csrc/core/NPUStorageImpl.h"
