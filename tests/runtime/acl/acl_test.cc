#include <array>

#include "belay/core/report.h"
#include "belay/host/launch.h"
#include "runtime/host/for_libraries.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void LaunchFailingKernel(aclrtStream stream) {
  const detail::KernelRecord record = {
      .abi = BELAY_ABI, .name = "failing", .file = __FILE__, .arch = 2201, .vector_cores = 1, .entry = [](const void*) {
        detail::Fail(detail::FindingKind::kAssertion, "on purpose");
      }};
  detail::ConfigureLaunch(1, 0, stream);
  belay_launch_here(&record, nullptr, 0);
  EXPECT_THAT(TakeFindings(), HasSubstr("on purpose"));
}

TEST(Acl, InitialisesAgainOnlyAfterFinalising) {
  EXPECT_EQ(aclInit("absent.json"), ACL_ERROR_INVALID_FILE);
  EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE);
  EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
  EXPECT_EQ(aclInit(""), ACL_SUCCESS);
}

TEST(Acl, KeepsACurrentContextForTheThread) {
  int32_t device = -1;
  aclrtContext context = nullptr;
  EXPECT_EQ(aclrtSetDevice(-1), ACL_ERROR_RT_INVALID_DEVICEID);
  ASSERT_EQ(aclrtCreateContext(&context, 3), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDevice(&device), ACL_SUCCESS);
  EXPECT_EQ(device, 3);
  EXPECT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_EQ(aclrtSetCurrentContext(context), ACL_ERROR_RT_CONTEXT_NULL);
}

TEST(Acl, KeepsADeviceUntilItIsResetAsOftenAsItWasSet) {
  int32_t device = -1;
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDevice(&device), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL);
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDeviceForce(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL);
}

TEST(Acl, KeepsOptionsForTheProcessAndForEachContext) {
  int64_t value = -1;
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value), ACL_ERROR_RT_SYSPARAMOPT_NOT_SET);
  EXPECT_EQ(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value), ACL_SUCCESS);
  EXPECT_EQ(value, 0);
  EXPECT_EQ(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 1), ACL_SUCCESS);
  EXPECT_EQ(detail::DeterminismLevel(), 1);
  EXPECT_EQ(aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0), ACL_SUCCESS);
  EXPECT_EQ(detail::DeterminismLevel(), 0);
  EXPECT_EQ(aclrtSetSysParamOpt(ACL_OPT_ENABLE_DEBUG_KERNEL, 2), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
}

TEST(Acl, GivesTheErrorCodeOfTheKindOfCoreThatFailed) {
  const auto fail = [] { detail::Fail(detail::FindingKind::kAssertion, "on purpose"); };
  EXPECT_THAT(TryKernel({.cube = 1, .vector = 0}, fail), HasSubstr("failed with 507015"));
  EXPECT_THAT(TryKernel({.cube = 0, .vector = 1}, fail), HasSubstr("failed with 507035"));
}

TEST(Acl, HasTheDocumentedCodesOfTheSmallFloats) {
  EXPECT_EQ(ACL_HIFLOAT8, 34);
  EXPECT_EQ(ACL_FLOAT8_E4M3FN, 36);
  EXPECT_EQ(ACL_FLOAT4_E1M2, 41);
  EXPECT_EQ(aclDataTypeSize(ACL_FLOAT8_E5M2), 1);
}

TEST(Acl, KeepsAPointerAndASizeInADataBuffer) {
  int first = 0, second = 0;
  aclDataBuffer* buffer = aclCreateDataBuffer(&first, 4);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), &first);
  EXPECT_EQ(aclUpdateDataBuffer(buffer, &second, 2), ACL_SUCCESS);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), &second);
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 2);
  EXPECT_EQ(aclDestroyDataBuffer(buffer), ACL_SUCCESS);
  EXPECT_EQ(aclDestroyDataBuffer(nullptr), ACL_ERROR_INVALID_PARAM);
}

TEST(Acl, DescribesTheDefaultPart) {
  int64_t cores = 0;
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B1");
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(cores, 48);
}

TEST(Acl, CopiesAndFillsWithinAllocationsOnly) {
  const DeviceBuffer<uint8_t> buffer(6, 1);
  const std::array<uint8_t, 4096> host = {7, 8, 9};
  EXPECT_EQ(aclrtMemsetAsync(buffer.data() + 4, 2, 0x102, 2, nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy2d(buffer.data(), 2, host.data(), 1, 1, 2, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_NE(aclrtMemcpy(buffer.data(), 2, host.data(), 3, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_NE(aclrtMemcpy(buffer.data(), host.size(), host.data(), host.size(), ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_THAT(aclGetRecentErrMsg(),
              HasSubstr("aclrtMemcpy failed with 107000: the 4096 bytes of dst are not within one live allocation"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_THAT(buffer.Read(), ElementsAre(7, 1, 8, 1, 2, 2));
}

TEST(Acl, RefusesBadAllocationsAndFrees) {
  void* memory = nullptr;
  EXPECT_EQ(aclrtMalloc(&memory, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMalloc(&memory, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtMallocHost(&memory, SIZE_MAX), ACL_ERROR_RT_MEMORY_ALLOCATION);
  ASSERT_EQ(aclrtMallocHost(&memory, 8), ACL_SUCCESS);
  EXPECT_NE(aclrtFree(memory), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreeHost(memory), ACL_SUCCESS);
  EXPECT_NE(aclrtFreeHost(memory), ACL_SUCCESS);
}

TEST(Acl, GivesZeroedMemoryAfterTheArenaWrapsAround) {
  for (int i = 0; i < 40; ++i) {
    uint8_t* memory = nullptr;
    WithoutChecker([&] {
      ASSERT_EQ(aclrtMalloc(reinterpret_cast<void**>(&memory), size_t{32} << 30, ACL_MEM_MALLOC_HUGE_FIRST),
                ACL_SUCCESS);
      EXPECT_EQ(std::exchange(memory[0], 1), 0);
      EXPECT_EQ(aclrtFree(memory), ACL_SUCCESS);
    });
  }
}

TEST(Acl, ReturnsAKernelsErrorOnceFromItsOwnStream) {
  aclrtStream stream = nullptr;
  ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
  LaunchFailingKernel(stream);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
  LaunchFailingKernel(stream);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_STREAM_CONTEXT);
}

TEST(Acl, OrdersEventsAndPassesOnErrorsFromBeforeThem) {
  aclrtEvent before = nullptr, after = nullptr;
  float milliseconds = -1;
  ASSERT_EQ(aclrtCreateEvent(&before), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEvent(&after), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, before, after), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  aclrtRecordEvent(before, nullptr);
  LaunchFailingKernel(nullptr);
  aclrtRecordEvent(after, nullptr);
  EXPECT_EQ(aclrtSynchronizeEvent(before), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeEvent(after), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, before, after), ACL_SUCCESS);
  EXPECT_GT(milliseconds, 0);
}

TEST(Acl, ConvertsFloat16AsIeee754Does) {
  EXPECT_EQ(aclFloatToFloat16(1.0f), 0x3C00);
  EXPECT_EQ(aclFloatToFloat16(2049.0f), 0x6800);
  EXPECT_EQ(aclFloatToFloat16(65520.0f), 0x7C00);
  EXPECT_EQ(aclFloat16ToFloat(0x8001), -0x1p-24f);
}

}  // namespace
}  // namespace belay::test
