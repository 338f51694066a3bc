// Run-time compilation, and the launches of what it builds.
#include <elf.h>

#include <cstring>

#include "acl/acl_rt_compile.h"
#include "runtime/kernel.h"
#include "tests/support/device.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kSource[] = R"(#include "sub/scale.h"
extern "C" __global__ __vector__ void Add(__gm__ int* y, int8_t small, __gm__ int* x) { y[0] = x[0] * kScale + small; }
namespace ops {
template <typename T, int kIndex>
__global__ __vector__ void Put(__gm__ int* y) { y[kIndex] = sizeof(T); }
})";
constexpr char kExpression[] = "ops::Put<int16_t, 1>";

struct Compiled {
  explicit Compiled(const char* source, const char* expression = kExpression,
                    const char* option = "--npu-arch=dav-2201") {
    const char *header = "constexpr int kScale = 10;", *header_name = "sub/scale.h";
    aclrtcProg program = nullptr;
    EXPECT_EQ(aclrtcCreateProg(&program, source, "mine.asc", 1, &header, &header_name), ACL_SUCCESS);
    EXPECT_EQ(aclrtcAddNameExpr(program, expression), ACL_SUCCESS);
    const char* name = nullptr;
    EXPECT_EQ(aclrtcGetLoweredName(program, expression, &name), ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    status = aclrtcCompileProg(program, 1, &option);
    size_t bytes = 0;
    aclrtcGetCompileLogSize(program, &bytes);
    log.resize(bytes);
    aclrtcGetCompileLog(program, log.data());
    if (status == ACL_SUCCESS) {
      aclrtcGetBinDataSize(program, &bytes);
      binary.resize(bytes);
      aclrtcGetBinData(program, binary.data());
      aclrtcGetLoweredName(program, expression, &name);
      lowered = name;
      EXPECT_EQ(aclrtcAddNameExpr(program, "Add"), ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION);
    }
    EXPECT_EQ(aclrtcDestroyProg(&program), ACL_SUCCESS);
  }

  aclError status;
  std::string log, binary, lowered;
};

const Compiled& Sample() {
  static const Compiled sample(kSource);
  return sample;
}

class Binaries : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(aclrtBinaryLoadFromData(Sample().binary.data(), Sample().binary.size(), nullptr, &binary_), ACL_SUCCESS)
        << Sample().log;
    ASSERT_EQ(aclrtBinaryGetFunction(binary_, "Add", &add_), ACL_SUCCESS);
  }

  std::vector<int> Result() const {
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    return y_.Read();
  }

  static std::string Refusal(aclError status) { return status != ACL_SUCCESS ? aclGetRecentErrMsg() : ""; }

  struct Block {
    int* y;
    int8_t small;
    int* x;
  };

  const DeviceBuffer<int> x_{1, 4}, y_{2};
  Block block_ = {y_.data(), 2, x_.data()};
  aclrtBinHandle binary_ = nullptr;
  aclrtFuncHandle add_ = nullptr;
};

TEST_F(Binaries, LaunchATemplateByItsLoweredName) {
  aclrtFuncHandle put = nullptr;
  ASSERT_EQ(aclrtBinaryGetFunction(binary_, Sample().lowered.c_str(), &put), ACL_SUCCESS);
  void* arguments[] = {&block_.y};
  ASSERT_EQ(aclrtLaunchKernelWithArgsArray(put, 1, nullptr, nullptr, arguments), ACL_SUCCESS);
  EXPECT_THAT(Result(), ElementsAre(0, 2));
  EXPECT_THAT(Refusal(aclrtBinaryGetFunction(binary_, "Put", &put)), HasSubstr("aclrtcAddNameExpr"));
  EXPECT_EQ(aclrtBinaryUnLoad(binary_), ACL_SUCCESS);
  EXPECT_NE(aclrtLaunchKernelWithArgsArray(put, 1, nullptr, nullptr, arguments), ACL_SUCCESS);
}

TEST_F(Binaries, TakeAListOfArgumentsWithAPlaceholder) {
  aclrtArgsHandle list = nullptr;
  aclrtParamHandle first = nullptr, second = nullptr, third = nullptr;
  void* buffer = nullptr;
  ASSERT_EQ(aclrtKernelArgsInit(add_, &list), ACL_SUCCESS);
  ASSERT_EQ(aclrtKernelArgsAppend(list, &block_.y, 8, &first), ACL_SUCCESS);
  EXPECT_THAT(Refusal(aclrtKernelArgsAppend(list, &block_.x, 4, &second)),
              HasSubstr("parameter 1 of Add has 1 bytes, and is given 4"));
  ASSERT_EQ(aclrtKernelArgsAppend(list, &block_.small, 1, &second), ACL_SUCCESS);
  EXPECT_THAT(Refusal(aclrtKernelArgsFinalize(list)), HasSubstr("has 3 parameters, and is given 2"));
  ASSERT_EQ(aclrtKernelArgsAppendPlaceHolder(list, &third), ACL_SUCCESS);
  ASSERT_EQ(aclrtKernelArgsGetPlaceHolderBuffer(list, third, 4, &buffer), ACL_SUCCESS);
  *static_cast<int*>(buffer) = 7;
  block_.small = -1;
  ASSERT_EQ(aclrtKernelArgsParaUpdate(list, second, &block_.small, 1), ACL_SUCCESS);
  EXPECT_THAT(Refusal(aclrtLaunchKernelWithConfig(add_, 1, nullptr, nullptr, list, nullptr)),
              HasSubstr("aclrtKernelArgsFinalize"));
  ASSERT_EQ(aclrtKernelArgsFinalize(list), ACL_SUCCESS);
  ASSERT_EQ(aclrtLaunchKernelWithConfig(add_, 1, nullptr, nullptr, list, nullptr), ACL_SUCCESS);
  EXPECT_THAT(Result(), ElementsAre(69, 0));
}

TEST_F(Binaries, TakeABlockOfArgumentsFromEitherMemory) {
  size_t offset = 0, bytes = 0;
  ASSERT_EQ(aclrtFunctionGetParamInfo(add_, 2, &offset, &bytes), ACL_SUCCESS);
  EXPECT_EQ(offset + bytes, sizeof(Block));
  ASSERT_EQ(aclrtLaunchKernelWithHostArgs(add_, 1, nullptr, nullptr, &block_, sizeof(Block), nullptr, 0), ACL_SUCCESS);
  EXPECT_THAT(Result(), ElementsAre(42, 0));
  EXPECT_THAT(Refusal(aclrtLaunchKernelWithHostArgs(add_, 1, nullptr, nullptr, &block_, 16, nullptr, 0)),
              HasSubstr("take 24 bytes, and argsSize is 16"));
  EXPECT_THAT(Refusal(aclrtLaunchKernel(add_, 1, &block_, sizeof(Block), nullptr)), HasSubstr("device memory"));
  block_.small = 3;
  const DeviceBuffer<Block> on_device(1, block_);
  ASSERT_EQ(aclrtLaunchKernel(add_, 1, on_device.data(), sizeof(Block), nullptr), ACL_SUCCESS);
  EXPECT_THAT(Result(), ElementsAre(43, 0));
}

TEST_F(Binaries, HaveTheSpellingsOfTheLowerRuntime) {
  const rtDevBinary_t data = {RT_DEV_BINARY_MAGIC_ELF_AIVEC, 0, Sample().binary.data(), Sample().binary.size()};
  void *handle = nullptr, *stub = nullptr;
  ASSERT_EQ(rtDevBinaryRegister(&data, &handle), RT_ERROR_NONE);
  ASSERT_EQ(rtFunctionRegister(handle, &data, "stub", "Add", 0), RT_ERROR_NONE);
  ASSERT_EQ(rtGetFunctionByName("stub", &stub), RT_ERROR_NONE);
  ASSERT_EQ(rtKernelLaunch(stub, 1, &block_, sizeof(Block), nullptr, nullptr), RT_ERROR_NONE);
  EXPECT_THAT(Result(), ElementsAre(42, 0));
  EXPECT_EQ(rtDevBinaryUnRegister(handle), RT_ERROR_NONE);
}

TEST_F(Binaries, NameWhatIsWrongWithAFile) {
  const auto load = [&](const std::string& data) {
    return Refusal(aclrtBinaryLoadFromData(data.data(), data.size(), nullptr, &binary_));
  };
  std::string damaged = Sample().binary, foreign = Sample().binary;
  damaged[damaged.size() / 2] ^= 1;
  const Elf64_Half ai_core = 0x1029;
  std::memcpy(&foreign[offsetof(Elf64_Ehdr, e_machine)], &ai_core, sizeof(ai_core));
  EXPECT_THAT(load(damaged), HasSubstr("damaged"));
  EXPECT_THAT(load(Sample().binary.substr(0, 5000)), HasSubstr("cut short"));
  EXPECT_THAT(load(foreign), HasSubstr("real device"));
  EXPECT_THAT(load("text"), HasSubstr("ELF"));
  EXPECT_THAT(Refusal(aclrtBinaryLoadFromFile("absent.o", nullptr, &binary_)), HasSubstr("there is no file absent.o"));
}

TEST(RunTimeCompilation, GivesTheDocumentedCodeAndALog) {
  const Compiled broken("\nint x = y;");
  EXPECT_EQ(broken.status, ACL_ERROR_RTC_COMPILATION);
  EXPECT_THAT(broken.log, HasSubstr("mine.asc:2:9: error"));
  EXPECT_EQ(Compiled(kSource, "ops::Take<int>").status, ACL_ERROR_RTC_NAME_EXPR_NOT_VALID);
  EXPECT_EQ(Compiled(kSource, kExpression, "--npu-arch=dav-9").status, ACL_ERROR_RTC_INVALID_OPTION);
  EXPECT_EQ(Compiled("__aicore__ void f(); __global__ __vector__ void k() { f(); }", "k").status,
            ACL_ERROR_RTC_LINKING);
  EXPECT_EQ(aclrtcCompileProg(nullptr, 0, nullptr), ACL_ERROR_RTC_INVALID_PROG);
}

TEST(CoreLimits, AreReadBackUntilTheyAreReset) {
  const auto limit = [](aclrtDevResLimitType type) {
    uint32_t cores = 0;
    EXPECT_EQ(aclrtGetDeviceResLimit(0, type, &cores), ACL_SUCCESS);
    return cores;
  };
  const uint32_t all = limit(ACL_RT_DEV_RES_CUBE_CORE);
  EXPECT_NE(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_CUBE_CORE, all + 1), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_CUBE_CORE, 3), ACL_SUCCESS);
  EXPECT_EQ(limit(ACL_RT_DEV_RES_CUBE_CORE), 3);
  EXPECT_EQ(limit(ACL_RT_DEV_RES_VECTOR_CORE), 2 * all);
  EXPECT_EQ(aclrtResetDeviceResLimit(0), ACL_SUCCESS);
  EXPECT_EQ(limit(ACL_RT_DEV_RES_CUBE_CORE), all);
}

TEST(Launch, HasAStatusWhereOlderCodeAsksForOne) {
  const CommandResult result = Project().CheckSyntax(R"(__global__ __vector__ void k() {}
    int Cast() { return static_cast<int>(k<<<1>>>()); }
    void Plain() { uint32_t status = k<<<1>>>(); return k<<<status + 1>>>(); })");
  EXPECT_EQ(result.errors, "");
}

TEST(AclHeader, LeavesTheNamesOfSimtToHostPrograms) {
  const Project project;
  project.Write("main.cpp",
                "#include \"acl/acl.h\"\nconstexpr int blockDim = 8, warpSize = 1;\ndim3 grid(blockDim, warpSize);");
  const CommandResult result =
      project.Run({"sh", "-c", "eval \"$(belay env)\" && c++ -fsyntax-only -I$ASCEND_HOME_PATH/include main.cpp"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(FatbinLibrary, InstallsABinaryThatCanBeLoaded) {
  const Project project;
  project.Write("k.cpp", "extern \"C\" __global__ __aicore__ void Nothing(int) { static_assert(WIDTH == 3); }");
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(sample)
set(SOC_VERSION Ascend910B1)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_fatbin_library(kernels k.cpp)
ascendc_compile_definitions(kernels PRIVATE WIDTH=3))");
  const CommandResult built = project.Run(
      {"sh", "-c",
       "eval \"$(belay env)\" && cmake -S . -B out && cmake --build out && cmake --install out --prefix ."});
  ASSERT_EQ(built.status, 0) << built;
  aclrtBinHandle binary = nullptr;
  aclrtFuncHandle function = nullptr;
  ASSERT_EQ(aclrtBinaryLoadFromFile((project.folder() / "fatbin/kernels/kernels.o").c_str(), nullptr, &binary),
            ACL_SUCCESS);
  EXPECT_EQ(aclrtBinaryGetFunction(binary, "Nothing", &function), ACL_SUCCESS);
}

}  // namespace
}  // namespace belay::test
