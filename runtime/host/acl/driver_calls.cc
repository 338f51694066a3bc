// Calls of the layers below acl, which the shmem library finds with dlsym. No public header declares them. Each is its
// acl counterpart under another name, and returns acl's codes.
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/host/acl/sharing.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct DriverMemoryProperties {
  uint32_t is_on_device, device, module, page_type, memory_type;
  uint64_t reserved;
};

struct ShareAttribute {
  uint32_t admits_everyone, reserved[8];
};

constexpr int kFabricHandle = 1;

/// The driver numbers devices as the machine does.
aclError ToAcl(const DriverMemoryProperties* given, aclrtPhysicalMemProp& properties) {
  if (given == nullptr) return ACL_ERROR_INVALID_PARAM;
  int32_t device = 0;
  const aclError status = aclrtGetUserDevIdByLogicDevId(static_cast<int32_t>(given->device), &device);
  properties = {.location = {static_cast<uint32_t>(device),
                             given->is_on_device != 0 ? ACL_MEM_LOCATION_TYPE_DEVICE : ACL_MEM_LOCATION_TYPE_HOST}};
  return status;
}

aclError ReadHandle(int type, const aclrtMemFabricHandle* handle, uint64_t& shareable) {
  return Call([&](Device&) {
    Require(type == kFabricHandle, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay's driver has only fabric handles");
    std::memcpy(&shareable, Input(handle, "the handle").data, sizeof(shareable));
  });
}

/// These calls close an import by its address.
struct ImportedKeys {
  static ImportedKeys& All() {
    static auto* const all = new ImportedKeys;
    return *all;
  }

  std::mutex mutex;
  std::map<const void*, std::string> keys;
};

}  // namespace

extern "C" {

BELAY_API aclError halMemAddressReserve(void** start, size_t size, size_t alignment, void* wanted, uint64_t flags) {
  return aclrtReserveMemAddress(start, size, alignment, wanted, flags);
}

BELAY_API aclError halMemAddressFree(void* start) { return aclrtReleaseMemAddress(start); }

BELAY_API aclError halMemCreate(aclrtDrvMemHandle* handle, size_t size, const DriverMemoryProperties* given,
                                uint64_t flags) {
  aclrtPhysicalMemProp properties;
  const aclError status = ToAcl(given, properties);
  return status != ACL_SUCCESS ? status : aclrtMallocPhysical(handle, size, &properties, flags);
}

BELAY_API aclError halMemGetAllocationGranularity(const DriverMemoryProperties* given,
                                                  aclrtMemGranularityOptions option, size_t* granularity) {
  aclrtPhysicalMemProp properties;
  const aclError status = ToAcl(given, properties);
  return status != ACL_SUCCESS ? status : aclrtMemGetAllocationGranularity(&properties, option, granularity);
}

BELAY_API aclError halMemRelease(aclrtDrvMemHandle handle) { return aclrtFreePhysical(handle); }

BELAY_API aclError halMemMap(void* start, size_t size, size_t offset, aclrtDrvMemHandle handle, uint64_t flags) {
  return aclrtMapMem(start, size, offset, handle, flags);
}

BELAY_API aclError halMemUnmap(void* start) { return aclrtUnmapMem(start); }

BELAY_API aclError halMemExportToShareableHandleV2(aclrtDrvMemHandle handle, int type, uint64_t flags,
                                                   aclrtMemFabricHandle* shareable) {
  if (type != kFabricHandle) return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
  return aclrtMemExportToShareableHandleV2(handle, flags, ACL_MEM_SHARE_HANDLE_TYPE_FABRIC, shareable);
}

BELAY_API aclError halMemTransShareableHandle(int type, const aclrtMemFabricHandle* handle, uint32_t* server,
                                              uint64_t* shareable) {
  if (server == nullptr || shareable == nullptr) return ACL_ERROR_INVALID_PARAM;
  *server = 0;
  return ReadHandle(type, handle, *shareable);
}

BELAY_API aclError halMemShareHandleSetAttribute(uint64_t shareable, int type, ShareAttribute attribute) {
  return Call([&](Device&) {
    RequireZero(type, "the type of the attribute");
    const std::shared_ptr<ranks::Segment> segment =
        OpenOffer(ranks::FileKey{shareable}, ranks::Segment::Purpose::kPhysicalMemory);
    segment->header().admits_everyone = attribute.admits_everyone != 0;
  });
}

BELAY_API aclError halMemImportFromShareableHandleV2(int type, const aclrtMemFabricHandle* handle, uint32_t device,
                                                     aclrtDrvMemHandle* imported) {
  uint64_t shareable = 0;
  int32_t id = 0;
  if (const aclError status = ReadHandle(type, handle, shareable); status != ACL_SUCCESS) return status;
  if (const aclError status = aclrtGetUserDevIdByLogicDevId(static_cast<int32_t>(device), &id); status != ACL_SUCCESS)
    return status;
  return aclrtMemImportFromShareableHandle(shareable, id, imported);
}

BELAY_API aclError rtDeviceGetBareTgid(int32_t* pid) { return aclrtDeviceGetBareTgid(pid); }

BELAY_API aclError rtGetLogicDevIdByUserDevId(int32_t id, int32_t* logical) {
  return aclrtGetLogicDevIdByUserDevId(id, logical);
}

/// Belay has only what places a device in a cluster: its number there, its machine, and the pod of that machine.
BELAY_API aclError rtGetDeviceInfo(uint32_t id, int32_t module, int32_t kind, int64_t* value) {
  return Call([&](Device&) {
    constexpr int32_t kNumber = 26, kMachine = 27, kPod = 29, kMachineBits = 10;
    Require(module == 0 && (kind == kNumber || kind == kMachine || kind == kPod), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "Belay has no information {} on module {}", kind, module);
    const uint32_t device = PhysicalDeviceOf(RequireDevice(id).id());
    // The last such number stands for none.
    const auto machine = static_cast<int64_t>(ranks::ThisMachine() % ((1U << kMachineBits) - 1));
    Output(value) = kind == kNumber ? machine << 22 | device : machine;
  });
}

BELAY_API aclError rtIpcSetMemoryName(const void* start, uint64_t bytes, char* name, uint32_t room) {
  return aclrtIpcMemGetExportKey(const_cast<void*>(start), bytes, name, room, ACL_RT_IPC_MEM_EXPORT_FLAG_DEFAULT);
}

BELAY_API aclError rtSetIpcMemorySuperPodPid(const char* name, uint32_t /*device*/, int32_t* pids, int32_t count) {
  return aclrtIpcMemSetImportPid(name, pids, count);
}

BELAY_API aclError rtIpcDestroyMemoryName(const char* name) { return aclrtIpcMemClose(name); }

BELAY_API aclError rtIpcOpenMemory(void** start, const char* name) {
  const aclError status = aclrtIpcMemImportByKey(start, name, ACL_RT_IPC_MEM_IMPORT_FLAG_DEFAULT);
  const std::lock_guard lock(ImportedKeys::All().mutex);
  if (status == ACL_SUCCESS) ImportedKeys::All().keys[*start] = name;
  return status;
}

BELAY_API aclError rtIpcCloseMemory(const void* start) {
  const std::lock_guard lock(ImportedKeys::All().mutex);
  const auto imported = ImportedKeys::All().keys.extract(start);
  return imported.empty() ? ACL_ERROR_RT_PARAM_INVALID : aclrtIpcMemClose(imported.mapped().c_str());
}

}  // extern "C"
