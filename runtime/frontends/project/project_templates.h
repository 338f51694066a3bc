// The files that `belay new` writes. They use only the vendor's names, so the project is also one for the device.
// Those with {fields} are formats for fmt.
#pragma once

#include <string_view>

namespace belay::frontends {

inline constexpr std::string_view kHostCode = R"(// The definition of {type}, its shape inference and its tiling.
#include <algorithm>

#include "../op_kernel/{name}_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {{

static ge::graphStatus TilingFunc(gert::TilingContext* context) {{
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  {type}TilingData* tiling = context->GetTilingData<{type}TilingData>();
  tiling->size = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->tile = 4096;
  const uint64_t tiles = (tiling->size + tiling->tile - 1) / tiling->tile;
  context->SetBlockDim(std::clamp<uint64_t>(tiles, 1, platform.GetCoreNumAiv()));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}}

}}  // namespace optiling

namespace ge {{

// Every output has the shape of the first input.
static graphStatus InferShape(gert::InferShapeContext* context) {{
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) *context->GetOutputShape(i) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}}

}}  // namespace ge

namespace ops {{

class {type} : public OpDef {{
 public:
  explicit {type}(const char* name) : OpDef(name) {{
{members}    SetInferShape(ge::InferShape);
    AICore().SetTiling(optiling::TilingFunc).AddConfig("{configs}");
  }}
}};

OP_ADD({type});

}}  // namespace ops
)";

inline constexpr std::string_view kTilingHeader = R"(// What the host tells the kernel. Both sides include this file.
#pragma once

#include <cstdint>

struct {type}TilingData {{
  uint64_t size;  // Elements in the first input.
  uint32_t tile;  // The most that are in UB at once.
}};
)";

inline constexpr std::string_view kKernel = R"(#include "kernel_operator.h"
#include "{name}_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void {name}({parameters}GM_ADDR workspace, GM_ADDR tiling) {{
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT({type}TilingData);
  GET_TILING_DATA(plan, tiling);
{body}}}
)";

inline constexpr std::string_view kEmptyBody = "  // The operator's work goes here.\n";

inline constexpr std::string_view kExampleBody = R"(  using T = DTYPE_X;

  GlobalTensor<T> x_gm, y_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), plan.size);
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), plan.size);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> results;
  pipe.InitBuffer(inputs, 2, plan.tile * sizeof(T));
  pipe.InitBuffer(results, 2, plan.tile * sizeof(T));

  // The cores take the tiles in turn.
  for (uint64_t at = GetBlockIdx() * plan.tile; at < plan.size; at += GetBlockNum() * plan.tile) {
    const uint32_t count = plan.size - at < plan.tile ? plan.size - at : plan.tile;
    const DataCopyExtParams exactly = {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};

    LocalTensor<T> in = inputs.AllocTensor<T>();
    DataCopyPad(in, x_gm[at], exactly, DataCopyPadExtParams<T>{});
    inputs.EnQue(in);

    in = inputs.DeQue<T>();
    LocalTensor<T> out = results.AllocTensor<T>();
    Muls(out, in, static_cast<T>(2), count);  // y = 2 * x
    results.EnQue(out);
    inputs.FreeTensor(in);

    out = results.DeQue<T>();
    DataCopyPad(y_gm[at], out, exactly);
    results.FreeTensor(out);
  }
)";

inline constexpr std::string_view kCMakeLists = R"(cmake_minimum_required(VERSION 3.19)
project(operators)
find_package(ASC REQUIRED)

set(vendor_name customize CACHE STRING "The name under which the package is installed")
set(package_name ${vendor_name})
npu_op_package(${package_name} TYPE RUN CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR})
add_subdirectory(op_host)
add_subdirectory(op_kernel)
)";

inline constexpr std::string_view kHostCMakeLists = R"(file(GLOB sources *.cpp)
npu_op_code_gen(SRC ${sources} PACKAGE ${package_name} OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB generated_sources ${ASCEND_AUTOGEN_PATH}/aclnn*.cpp)
npu_op_library(cust_optiling TILING ${sources})
npu_op_library(cust_opapi ACLNN ${generated_sources})
npu_op_package_add(${package_name} LIBRARY cust_optiling cust_opapi)
)";

inline constexpr std::string_view kKernelCMakeLists = R"(npu_op_kernel_sources(ascendc_kernels KERNEL_DIR ./)
npu_op_kernel_library(ascendc_kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR} TILING_LIBRARY cust_optiling)
npu_op_package_add(${package_name} LIBRARY ascendc_kernels)
)";

inline constexpr std::string_view kPresets = R"({{
  "version": 1,
  "configurePresets": [
    {{
      "name": "default",
      "generator": "Unix Makefiles",
      "binaryDir": "${{sourceDir}}/build_out",
      "cacheVariables": {{"CMAKE_BUILD_TYPE": "Release", "ASCEND_COMPUTE_UNIT": "{}", "vendor_name": "customize"}}
    }}
  ]
}}
)";

inline constexpr std::string_view kBuildScript = R"sh(#!/usr/bin/env bash
# Makes build_out/custom_opp_*.run, which installs the operator's aclnn calls. Source the toolkit's set_env.sh first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

cmake --preset default
cmake --build build_out --target binary package --parallel "$(nproc)"
)sh";

}  // namespace belay::frontends
