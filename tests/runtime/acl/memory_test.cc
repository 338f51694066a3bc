#include <array>

#include "tests/support/checking.h"

namespace belay::test {
namespace {

using testing::ElementsAre;

constexpr size_t kPage = size_t{2} << 20;
constexpr aclrtMemLocation kHost = {0, ACL_MEM_LOCATION_TYPE_HOST}, kDevice = {0, ACL_MEM_LOCATION_TYPE_DEVICE};

TEST(Memory, ShowsOnePhysicalAllocationWhereverItIsMapped) {
  aclrtPhysicalMemProp properties = {.memAttr = ACL_HBM_MEM_HUGE, .location = kDevice};
  aclrtMemAccessDesc access = {ACL_RT_MEM_ACCESS_FLAGS_READWRITE, kDevice};
  size_t granularity = 0;
  char* addresses = nullptr;
  aclrtDrvMemHandle physical = nullptr;
  const int written = 42;
  int read = 0;
  EXPECT_EQ(aclrtMemGetAllocationGranularity(&properties, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM, &granularity),
            ACL_SUCCESS);
  EXPECT_EQ(granularity, kPage);
  ASSERT_EQ(aclrtReserveMemAddress(reinterpret_cast<void**>(&addresses), 2 * kPage, 0, nullptr, 0), ACL_SUCCESS);
  ASSERT_EQ(aclrtMallocPhysical(&physical, kPage, &properties, 0), ACL_SUCCESS);
  EXPECT_NE(aclrtMemcpy(addresses, 4, &written, 4, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_NE(aclrtMapMem(addresses + 4096, kPage, 0, physical, 0), ACL_SUCCESS);
  ASSERT_EQ(aclrtMapMem(addresses, kPage, 0, physical, 0), ACL_SUCCESS);
  EXPECT_NE(aclrtMapMem(addresses, kPage, 0, physical, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemSetAccess(addresses, kPage, &access, 1), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(addresses + 8, 4, &written, 4, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(aclrtUnmapMem(addresses), ACL_SUCCESS);
  ASSERT_EQ(aclrtMapMem(addresses + kPage, kPage, 0, physical, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(&read, 4, addresses + kPage + 8, 4, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
  EXPECT_EQ(read, written);
  EXPECT_NE(aclrtReleaseMemAddress(addresses), ACL_SUCCESS);
  EXPECT_EQ(aclrtUnmapMem(addresses + kPage), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreePhysical(physical), ACL_SUCCESS);
  EXPECT_NE(aclrtFree(addresses), ACL_SUCCESS);
  EXPECT_EQ(aclrtReleaseMemAddress(addresses), ACL_SUCCESS);
}

TEST(Memory, CopiesABatchThatGoesOneWayAndNamesTheCopyThatDoesNot) {
  const DeviceBuffer<uint8_t> device(4);
  std::array<uint8_t, 3> host = {7, 8, 9};
  void* targets[] = {device.data() + 3, device.data()};
  void* sources[] = {&host[0], &host[1]};
  size_t sizes[] = {1, 2}, first = 0, failed = 0;
  aclrtMemcpyBatchAttr to_device = {kDevice, kHost};
  EXPECT_EQ(aclrtMemcpyBatchAsync(targets, sizes, sources, sizes, 2, &to_device, &first, 1, &failed, nullptr),
            ACL_SUCCESS);
  EXPECT_EQ(failed, SIZE_MAX);
  EXPECT_THAT(device.Read(), ElementsAre(8, 9, 0, 7));

  host[0] = 1;
  std::swap(targets[1], sources[1]);
  EXPECT_EQ(aclrtMemcpyBatch(targets, sizes, sources, sizes, 2, &to_device, &first, 1, &failed),
            ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(failed, 1);
  EXPECT_THAT(device.Read(), ElementsAre(8, 9, 0, 7));
}

TEST(Memory, RefusesToCopyBetweenHostAddressesOnAStream) {
  int to = 0;
  const int from = 1;
  EXPECT_EQ(aclrtMemcpyAsync(&to, 4, &from, 4, ACL_MEMCPY_HOST_TO_HOST, nullptr), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_EQ(to, 0);
}

TEST(Memory, SaysWhereAPointerLeadsAndWhetherItIsRegistered) {
  const DeviceBuffer<int> device(1);
  void *pinned = nullptr, *mapped = nullptr;
  ASSERT_EQ(aclrtMallocHost(&pinned, 4096), ACL_SUCCESS);
  const auto type_of = [](const void* pointer) {
    aclrtPtrAttributes attributes = {};
    EXPECT_EQ(aclrtPointerGetAttributes(pointer, &attributes), ACL_SUCCESS);
    return attributes.location.type;
  };
  EXPECT_EQ(type_of(device.data()), ACL_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(type_of(pinned), ACL_MEM_LOCATION_TYPE_HOST);
  EXPECT_EQ(type_of(&mapped), ACL_MEM_LOCATION_TYPE_UNREGISTERED);
  EXPECT_EQ(aclrtHostGetDevicePointer(pinned, &mapped, 0), ACL_ERROR_HOST_MEMORY_NOT_REGISTERED);
  EXPECT_EQ(aclrtHostRegisterV2(pinned, 4096, ACL_HOST_REG_MAPPED), ACL_SUCCESS);
  EXPECT_EQ(aclrtHostRegisterV2(pinned, 4096, ACL_HOST_REG_MAPPED), ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_EQ(aclrtHostGetDevicePointer(pinned, &mapped, 0), ACL_SUCCESS);
  EXPECT_EQ(mapped, pinned);
  EXPECT_EQ(aclrtHostUnregister(pinned), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreeHost(pinned), ACL_SUCCESS);
}

}  // namespace
}  // namespace belay::test
