// The vendor's CMake routes, with g++ for the host.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

/// Builds the project in `out`, and runs `then` there.
CommandResult BuildAndRun(const Project& project, const std::string& then) {
  return project.Run({"bash", "-ec",
                      R"sh(source "$(eval "$(belay env)"; echo "$ASCEND_HOME_PATH")/bin/setenv.bash"
      export ASCEND_OPP_PATH=$PWD/opp
      cmake -G Ninja -B out -DCMAKE_CXX_COMPILER=g++ "-DPROJECTS=$0" >&2; cd out; ninja >&2; )sh" +
                          then,
                      SourceFolder() / "tests/runtime/operators/projects"});
}

TEST(AscendcLibrary, GeneratesLaunchersAndSplitsTheWorkspace) {
  const Project project;
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(app CXX)
set(SOC_VERSION Ascend910B3)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels STATIC kernel.cpp)
ascendc_include_directories(kernels PRIVATE headers)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE HAVE_TILING)
ascendc_compile_options(kernels PRIVATE --cce-auto-sync=off -DFACTOR=100)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE kernels ascendcl))");
  project.Write("headers/pair.h", "struct Pair { int first, second; };");
  project.Write("kernel.cpp", R"(#include "kernel_operator.h"
#include "pair.h"
extern "C" __global__ __aicore__ void probe(GM_ADDR out, uint32_t count, GM_ADDR workspace, Pair tiling) {
  auto* results = (__gm__ int64_t*)out;
  results[0] = FACTOR * tiling.second + count;
  results[1] = workspace - GetSysWorkSpacePtr();
  results[2] = AscendC::GetUserWorkspace(nullptr) == workspace;
})");
  project.Write("main.cpp", R"(#include <cstdio>
#include "acl/acl.h"
#include "aclrtlaunch_probe.h"
#include "headers/pair.h"
int main() {
  void* memory;
  aclrtMalloc(&memory, 24, ACL_MEM_MALLOC_HUGE_FIRST);
  Pair pair = {1, 2};
  ACLRT_LAUNCH_KERNEL(probe)(1, nullptr, memory, 3, memory, &pair);
  long results[3];
  aclrtMemcpy(results, 24, memory, 24, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%ld %ld %ld", results[0], results[1], results[2]);
})");
  const CommandResult result = BuildAndRun(project, "./app");
  EXPECT_EQ(result.output, "203 16777216 1") << result;
}

TEST(Tikicpulib, RunsKernelsByKeyAndModeAndThrowsOnAFault) {
  const Project project;
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(app CXX)
list(APPEND CMAKE_PREFIX_PATH $ENV{ASCEND_HOME_PATH}/tools/tikicpulib/lib/cmake)
find_package(tikicpulib REQUIRED)
add_library(plain plain.cpp)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE plain tikicpulib::ascend910b1))");
  project.Write("plain.cpp", "#ifdef __clang__\n#error Other targets keep their compiler.\n#endif\n");
  project.Write("main.cpp", R"(#include "tikicpulib.h"
struct Tiling { int value; };
template <int kSign>
__global__ __aicore__ void mark(GM_ADDR out, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, plan, tiling);
  AscendC::GlobalTensor<int> slots;
  slots.SetGlobalBuffer((__gm__ int*)out);
  if (TILING_KEY_IS(7)) slots.SetValue(AscendC::GetBlockIdx(), kSign * plan.value);
  if (TILING_KEY_IS(8)) slots.SetValue(1000, 0);
}
int main() {
  auto* out = (int*)AscendC::GmAlloc(16);
  auto* tiling = (Tiling*)AscendC::GmAlloc(sizeof(Tiling));
  tiling->value = 5;
  ICPU_SET_TILING_KEY(7);
  AscendC::SetKernelMode(KernelMode::MIX_MODE);
  ICPU_RUN_KF(mark<1>, 2, (uint8_t*)out, (uint8_t*)tiling);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(mark<-1>, 2, (uint8_t*)out, (uint8_t*)tiling);
  std::printf("%d %d %d %d", out[0], out[1], out[2], out[3]);
  ICPU_SET_TILING_KEY(8);
  try {
    ICPU_RUN_KF(mark<1>, 1, (uint8_t*)out, (uint8_t*)tiling);
  } catch (const std::runtime_error&) {
    std::printf(" fault");
  }
  AscendC::GmFree(out);
})");
  const CommandResult result = BuildAndRun(project, "./app");
  EXPECT_EQ(result.output, "-5 -5 5 5 fault") << result;
}

TEST(OperatorPackage, InstallsAndServesAclnnCalls) {
  const Project project;
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(ops CXX)
find_package(ASC REQUIRED)
npu_op_package(mine TYPE RUN)
file(GLOB hosts ${PROJECTS}/s*/op_host/*.cpp)
npu_op_code_gen(SRC ${hosts} PACKAGE mine OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB generated ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(tiling TILING ${hosts})
npu_op_library(api ACLNN ${generated})
npu_op_library(parsers TF_PLUGIN absent.cpp)
npu_op_kernel_sources(kernels OP_TYPE Select KERNEL_DIR select/op_kernel KERNEL_FILE select.cpp)
npu_op_kernel_options("" ALL OPTIONS -O0)
npu_op_kernel_library(kernels SRC_BASE ${PROJECTS} TILING_LIBRARY tiling)
npu_op_package_add(mine LIBRARY tiling api parsers kernels))");
  project.Write("main.cpp", R"(#include <cstdio>
#include <vector>
#include "acl/acl.h"
#include "aclnn_select.h"
#include "aclnn_sum_list.h"
template <typename T>
T* Device(std::vector<T> values) {
  void* memory;
  aclrtMalloc(&memory, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, values.size() * sizeof(T), values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
  return (T*)memory;
}
aclTensor* Vector(void* data, aclDataType type, int64_t length, int64_t stride = 1, int64_t offset = 0) {
  return aclCreateTensor(&length, 1, type, &stride, offset, ACL_FORMAT_ND, &length, 1, data);
}
int main() {
  uint64_t bytes;
  aclOpExecutor* executor;
  float* values = Device<float>({1, 2, 3, 4});
  float* sums = Device<float>({0, 0, 0, 0});
  const aclTensor* halves[] = {Vector(values, ACL_FLOAT, 2, 2), Vector(values, ACL_FLOAT, 2, 1, 2)};
  aclTensorList* list = aclCreateTensorList(halves, 2);
  aclFloatArray* weights = aclCreateFloatArray(std::vector<float>{10, 1}.data(), 2);
  aclTensor* y = Vector(sums, ACL_FLOAT, 2, 2, 1);
  std::printf("%d ", aclnnSumListGetWorkspaceSize(list, nullptr, weights, 1, nullptr, &bytes, &executor));
  std::printf("%d ", aclnnSumListGetWorkspaceSize(list, nullptr, weights, 1, Vector(sums, ACL_INT8, 2), &bytes, &executor));
  std::printf("%d ", aclnnSumListGetWorkspaceSize(list, nullptr, weights, 1, y, &bytes, &executor));
  aclSetAclOpExecutorRepeatable(executor);
  std::printf("%d ", aclnnSumList(nullptr, 0, executor, nullptr));
  std::printf("%d\n", aclnnSumList(Device(std::vector<char>(bytes)), bytes, executor, nullptr));
  std::printf("%g %g %g %g\n", sums[0], sums[1], sums[2], sums[3]);
  aclDestroyAclOpExecutor(executor);
  aclDestroyTensorList(list);

  const int64_t limit = 2;
  int* kept = Device<int>({0, 0, 0});
  int* total = Device<int>({40});
  y = Vector(kept, ACL_INT32, 3);
  aclnnSelectGetWorkspaceSize(Vector(Device<int>({5, 1, 3}), ACL_INT32, 3), aclCreateIntArray(&limit, 1), Vector(total, ACL_INT32, 1),
                              false, y, Vector(Device<int>({0, 0}), ACL_INT32, 2), &bytes, &executor);
  aclnnSelect(nullptr, bytes, executor, nullptr);
  int64_t* shape;
  aclGetViewShape(y, &shape, &bytes);
  std::printf("%ld: %d %d, %d\n", shape[0], kept[0], kept[1], *total);
  delete[] shape;

  // Another call with the same types and key reads no file.
  const auto reads = [] {
    long count = -1;
    FILE* file = std::fopen("/proc/self/io", "r");
    std::fscanf(file, "rchar: %*d wchar: %*d syscr: %ld", &count);
    std::fclose(file);
    return count;
  };
  const long first = reads(), second = reads();
  aclnnSelectGetWorkspaceSize(Vector(kept, ACL_INT32, 2), aclCreateIntArray(&limit, 1), Vector(total, ACL_INT32, 1), false,
                              Vector(Device<int>({0, 0}), ACL_INT32, 2), Vector(Device<int>({0, 0}), ACL_INT32, 2), &bytes, &executor);
  aclnnSelect(nullptr, bytes, executor, nullptr);
  std::printf("%d after %ld reads\n", *total, (reads() - second) - (second - first));
})");
  const CommandResult result = BuildAndRun(project, R"(ninja binary package >&2; ./custom_opp_*.run >&2
      api=$ASCEND_OPP_PATH/vendors/mine/op_api; source "$api/../bin/set_env.bash"
      g++ ${LDFLAGS:-} ../main.cpp "-I$api/include" "-I$ASCEND_HOME_PATH/include" "-L$api/lib" "-L$ASCEND_HOME_PATH/lib64" \
          -lcust_opapi -lnnopbase -lascendcl
      ./a.out)");
  EXPECT_EQ(result.output, "161001 161002 0 161002 0\n0 13 0 34\n2: 5 3, 42\n44 after 0 reads\n") << result;
  EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("Belay skips parsers"), HasSubstr("y is null"),
                                            HasSubstr("16781312 bytes are needed")));
}

}  // namespace
}  // namespace belay::test
