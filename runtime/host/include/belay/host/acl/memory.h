// Memory, and copies. The policy and the attribute choose among page sizes and kinds of memory, of which there is one.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST,
  ACL_MEM_MALLOC_HUGE_ONLY,
  ACL_MEM_MALLOC_NORMAL_ONLY,  //
  ACL_MEM_MALLOC_HUGE_FIRST_P2P,
  ACL_MEM_MALLOC_HUGE_ONLY_P2P,
  ACL_MEM_MALLOC_NORMAL_ONLY_P2P,  //
  ACL_MEM_MALLOC_HUGE1G_ONLY,
  ACL_MEM_MALLOC_HUGE1G_ONLY_P2P,  //
  ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
  ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000
} aclrtMemMallocPolicy;

typedef enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,  //
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT,
  ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE,
  ACL_MEMCPY_INNER_DEVICE_TO_DEVICE,
  ACL_MEMCPY_INTER_DEVICE_TO_DEVICE
} aclrtMemcpyKind;

typedef enum aclrtMemAttr {
  ACL_DDR_MEM,
  ACL_HBM_MEM,
  ACL_DDR_MEM_HUGE,
  ACL_DDR_MEM_NORMAL,
  ACL_HBM_MEM_HUGE,
  ACL_HBM_MEM_NORMAL
} aclrtMemAttr;

/// Allocates `size` bytes of device memory. The device rounds that up to 32 bytes, and dav-2201 adds 32 more: the
/// checker warns of an access to the extra bytes, and reports an error beyond them. The contents are undefined.
BELAY_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
/// Is aclrtMalloc without the 32 further bytes.
BELAY_API aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
/// Frees device memory. The checker reports a task that may still be using it.
BELAY_API aclError aclrtFree(void* devPtr);
/// These allocate and free pinned memory on the host, which an asynchronous copy can use while the host goes on.
///@{
BELAY_API aclError aclrtMallocHost(void** hostPtr, size_t size);
BELAY_API aclError aclrtFreeHost(void* hostPtr);
///@}
/// Gives the free and the total bytes of the device's memory.
BELAY_API aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

/// Copies `count` bytes into a destination of `destMax` bytes, and returns when that is done. It does not wait for
/// streams. The addresses decide the direction, and the checker warns of a `kind` that disagrees.
BELAY_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind);
/// Adds the same copy to the stream. If the host's memory is not pinned, it returns only when the copy is done.
/// ACL_MEMCPY_HOST_TO_HOST is refused.
BELAY_API aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                    aclrtStream stream);
/// These copy `height` rows of `width` bytes. The pitches are the bytes from the start of one row to that of the next.
///@{
BELAY_API aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                                 aclrtMemcpyKind kind);
BELAY_API aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                                      size_t height, aclrtMemcpyKind kind, aclrtStream stream);
///@}
/// Sets `count` bytes to the low byte of `value`.
BELAY_API aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count);
/// Adds the same fill to the stream.
BELAY_API aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream);

typedef enum aclrtMemLocationType {
  ACL_MEM_LOCATION_TYPE_HOST,
  ACL_MEM_LOCATION_TYPE_DEVICE,
  ACL_MEM_LOCATION_TYPE_UNREGISTERED
} aclrtMemLocationType;

typedef struct aclrtMemLocation {
  uint32_t id;
  aclrtMemLocationType type;
} aclrtMemLocation;

typedef struct aclrtPtrAttributes {
  aclrtMemLocation location;
  uint32_t pageSize;
  uint32_t rsv[4];
} aclrtPtrAttributes;

/// Says whether an address is in the host's memory or a device's, and which device's.
BELAY_API aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes);

typedef struct aclrtMemcpyBatchAttr {
  aclrtMemLocation dstLoc, srcLoc;
  uint8_t rsv[16];
} aclrtMemcpyBatchAttr;

/// Makes several copies in one call. `attrs[k]` describes the copies from `attrsIndexes[k]` on. All must go one way,
/// between the host and a device.
BELAY_API aclError aclrtMemcpyBatch(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                                    aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs,
                                    size_t* failIndex);
/// Adds the same copies to the stream.
BELAY_API aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                                         aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs,
                                         size_t* failIndex, aclrtStream stream);

// Kernels may use host memory once it is registered. That must be a whole allocation from aclrtMallocHost.

#define ACL_HOST_REG_MAPPED 0x2U
#define ACL_HOST_REG_PINNED 0x10000000U

typedef enum aclrtHostRegisterType { ACL_HOST_REGISTER_MAPPED } aclrtHostRegisterType;

/// These let kernels use a whole allocation from aclrtMallocHost. The checker reports a kernel that uses pinned memory
/// without this.
///@{
BELAY_API aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr);
BELAY_API aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag);
///@}
/// Gives the address by which kernels reach registered memory.
BELAY_API aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag);
/// Takes a registration back.
BELAY_API aclError aclrtHostUnregister(void* ptr);

// Virtual memory: addresses and physical memory are got apart, in units of 2 MiB, and joined by aclrtMapMem.

typedef enum aclrtMemHandleType { ACL_MEM_HANDLE_TYPE_NONE } aclrtMemHandleType;
typedef enum aclrtMemAllocationType { ACL_MEM_ALLOCATION_TYPE_PINNED } aclrtMemAllocationType;
typedef enum aclrtMemGranularityOptions {
  ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM,
  ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED
} aclrtMemGranularityOptions;
typedef enum aclrtMemAccessFlags {
  ACL_RT_MEM_ACCESS_FLAGS_NONE,
  ACL_RT_MEM_ACCESS_FLAGS_READ,
  ACL_RT_MEM_ACCESS_FLAGS_READWRITE = 3
} aclrtMemAccessFlags;

typedef struct aclrtPhysicalMemProp {
  aclrtMemHandleType handleType;
  aclrtMemAllocationType allocationType;
  aclrtMemAttr memAttr;
  aclrtMemLocation location;
  uint64_t reserve;
} aclrtPhysicalMemProp;

typedef struct aclrtMemAccessDesc {
  aclrtMemAccessFlags flags;
  aclrtMemLocation location;
  uint8_t rsv[12];
} aclrtMemAccessDesc;

/// Gives the unit of virtual and physical memory, which is 2 MiB.
BELAY_API aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop, aclrtMemGranularityOptions option,
                                                    size_t* granularity);
/// These reserve a range of device addresses with no memory behind it, and release it.
///@{
BELAY_API aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                          uint64_t flags);
BELAY_API aclError aclrtReleaseMemAddress(void* virPtr);
///@}
/// These allocate and free physical memory, which counts against its device.
///@{
BELAY_API aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size, const aclrtPhysicalMemProp* prop,
                                       uint64_t flags);
BELAY_API aclError aclrtFreePhysical(aclrtDrvMemHandle handle);
///@}
/// These put physical memory behind reserved addresses, and take it away.
///@{
BELAY_API aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle, uint64_t flags);
BELAY_API aclError aclrtUnmapMem(void* virPtr);
///@}
/// Sets who may use mapped memory. Mapped memory can be read and written, and any other access is refused.
BELAY_API aclError aclrtMemSetAccess(void* virPtr, size_t size, aclrtMemAccessDesc* desc, size_t count);

#ifdef __cplusplus
}
#endif
