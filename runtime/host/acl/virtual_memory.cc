// Addresses and physical memory that a program gets apart, and joins itself. Physical memory is a file with no name.
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>

#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/memory.h"
#include "runtime/host/acl/sharing.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

constexpr size_t kGranularity = size_t{2} << 20;

struct PhysicalMemory {
  static constexpr const char* kName = "physical memory";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  /// Only the process that made it counts it against a device.
  PhysicalMemory(Device& holder, std::shared_ptr<ranks::Segment> given, bool was_imported)
      : device(holder), segment(std::move(given)), is_imported(was_imported) {
    if (!is_imported) device.CountAsAllocated(static_cast<ptrdiff_t>(bytes));
    if (is_imported) device.peers().Attach(segment);
  }
  PhysicalMemory(const PhysicalMemory&) = delete;
  ~PhysicalMemory() {
    if (!is_imported) device.CountAsAllocated(-static_cast<ptrdiff_t>(bytes));
    if (is_shared) device.peers().Detach(*segment);
  }

  Device& device;
  const std::shared_ptr<ranks::Segment> segment;
  const size_t bytes = segment->header().data_bytes;
  const bool is_imported;
  bool is_shared = is_imported;
};

/// It keeps its memory alive.
struct Mapped {
  /// From now on, kernels that use it may have to wait for other processes.
  void Share(std::byte* start) const {
    device->peers().Attach(memory->segment);
    const std::string owner = OwnerOf(*memory->segment, *device);
    device->Show({start, memory->bytes, memory->segment, 0, fmt::format("the physical memory of {}", owner)});
  }

  std::shared_ptr<PhysicalMemory> memory;
  /// Of the addresses.
  Device* device;
};

struct Mappings {
  static Mappings& All() {
    static auto* const all = new Mappings;
    return *all;
  }

  /// The caller holds the lock.
  bool Overlap(const std::byte* start, size_t bytes) const {
    const auto after = mapped.lower_bound(start + bytes);
    return after != mapped.begin() && std::prev(after)->first + std::prev(after)->second.memory->bytes > start;
  }

  std::mutex mutex;
  /// By their first addresses.
  std::map<std::byte*, Mapped, std::less<>> mapped;
};

void RequireOnDevice(const aclrtMemLocation& location) {
  Require(location.type == ACL_MEM_LOCATION_TYPE_DEVICE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "Belay has physical memory only on devices");
  RequireDevice(location.id);
}

/// A fabric handle names the machine too, and a plain one has no room for that.
struct FabricHandle {
  ranks::FileKey key;
  uint64_t machine;
};

bool IsFabric(aclrtMemSharedHandleType type) {
  Require(type == ACL_MEM_SHARE_HANDLE_TYPE_DEFAULT || type == ACL_MEM_SHARE_HANDLE_TYPE_FABRIC,
          ACL_ERROR_INVALID_PARAM, "{} is no type of shareable handle", Index(type));
  return type == ACL_MEM_SHARE_HANDLE_TYPE_FABRIC;
}

ranks::FileKey KeyOf(const void* handle, aclrtMemSharedHandleType type) {
  FabricHandle read = {.machine = ranks::ThisMachine()};
  std::memcpy(&read, &Input(static_cast<const std::byte*>(handle), "shareableHandle"),
              IsFabric(type) ? sizeof(read) : sizeof(read.key));
  Require(read.machine == ranks::ThisMachine(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "the handle is from another machine, whose memory Belay cannot map");
  return read.key;
}

ranks::FileKey Export(aclrtDrvMemHandle handle, uint64_t flags) {
  const std::shared_ptr<PhysicalMemory> memory = Handles<PhysicalMemory>::All().Get(handle);
  Require(flags <= ACL_RT_VMM_EXPORT_FLAG_DISABLE_PID_VALIDATION, ACL_ERROR_INVALID_PARAM,
          "flags is {}, and must be 0 or 1", flags);
  Require(!memory->is_imported, ACL_ERROR_RT_PARAM_INVALID, "the memory is another process's");
  const std::lock_guard lock(Mappings::All().mutex);
  if (!std::exchange(memory->is_shared, true)) {
    memory->device.peers().Attach(memory->segment);
    for (const auto& [start, mapped] : Mappings::All().mapped) {
      if (mapped.memory == memory) mapped.Share(start);
    }
  }
  Offer(*memory->segment, flags == ACL_RT_VMM_EXPORT_FLAG_DISABLE_PID_VALIDATION);
  return memory->segment->key();
}

aclrtDrvMemHandle Import(ranks::FileKey key, Device& device) {
  Require(ranks::ProcessOf(key) != getpid(), ACL_ERROR_RT_PARAM_INVALID, "a process cannot import its own handle");
  return &Handles<PhysicalMemory>::All().Create(device, OpenOffer(key, ranks::Segment::Purpose::kPhysicalMemory),
                                                /*was_imported=*/true);
}

}  // namespace

bool belay::detail::acl::IsMapped(const std::byte* start, size_t bytes) {
  Mappings& mappings = Mappings::All();
  const std::lock_guard lock(mappings.mutex);
  for (const std::byte* at = start; at < start + bytes;) {
    if (!mappings.Overlap(at, 1)) return false;
    const auto& [first, mapped] = *std::prev(mappings.mapped.upper_bound(at));
    at = first + mapped.memory->bytes;
  }
  return true;
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop, aclrtMemGranularityOptions option,
                                          size_t* granularity) {
  return Call([&](Device&) {
    RequireOnDevice(Input(prop, "prop").location);
    Require(Index(option) <= ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED, ACL_ERROR_INVALID_PARAM,
            "{} is no kind of granularity", Index(option));
    Output(granularity) = kGranularity;
  });
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr, uint64_t flags) {
  return Call([&](Device& device) {
    RequireZero(alignment, "alignment");
    Require(flags <= 1, ACL_ERROR_INVALID_PARAM, "flags is {}, and must be 0 or 1", flags);
    Require(size <= PTRDIFF_MAX, ACL_ERROR_RT_MEMORY_ALLOCATION, "there are not {} addresses", size);
    if (expectPtr == nullptr)
      return Allocate(device, virPtr, RoundUpTo(size, kGranularity), MemoryKind::kReservedAddresses);
    void*& result = Output(virPtr);
    Require(size != 0 && device.Allocate(RoundUpTo(size, kGranularity), MemoryKind::kReservedAddresses,
                                         static_cast<std::byte*>(expectPtr)) != nullptr,
            ACL_ERROR_RT_MEMORY_ALLOCATION,
            "the {} bytes at {} are not free, or not among Belay's addresses, which end at 0x180000000000", size,
            expectPtr);
    result = expectPtr;
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return Call([&](Device&) {
    const Allocation& addresses = RequireAllocation(virPtr, MemoryKind::kReservedAddresses);
    const std::lock_guard lock(Mappings::All().mutex);
    Require(!Mappings::All().Overlap(addresses.start, addresses.bytes), ACL_ERROR_RT_PARAM_INVALID,
            "memory is still mapped there; call aclrtUnmapMem first");
    Free(addresses);
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size, const aclrtPhysicalMemProp* prop, uint64_t flags) {
  return Call([&](Device&) {
    aclrtDrvMemHandle& result = Output(handle);
    RequireZero(flags, "flags");
    RequireOnDevice(Input(prop, "prop").location);
    Require(prop->handleType == ACL_MEM_HANDLE_TYPE_NONE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "Belay has only ACL_MEM_HANDLE_TYPE_NONE");
    Require(size != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
    Device& device = RequireDevice(prop->location.id);
    RequireRoom(device, size);
    result = &Handles<PhysicalMemory>::All().Create(
        device, ranks::Segment::Create(ranks::Segment::Purpose::kPhysicalMemory, RoundUpTo(size, kGranularity)),
        /*was_imported=*/false);
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Call([&](Device&) {
    const std::shared_ptr<PhysicalMemory> memory = Handles<PhysicalMemory>::All().Get(handle);
    if (!memory->is_imported) memory->segment->header().is_exported = false;
    Handles<PhysicalMemory>::All().Destroy(handle);
  });
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle, uint64_t flags) {
  return Call([&](Device& device) {
    RequireZero(offset, "offset");
    RequireZero(flags, "flags");
    const std::shared_ptr<PhysicalMemory> memory = Handles<PhysicalMemory>::All().Get(handle);
    Require(size == memory->bytes, ACL_ERROR_RT_PARAM_INVALID, "the size is {}, and that of the physical memory is {}",
            size, memory->bytes);
    auto* start = static_cast<std::byte*>(virPtr);
    const Allocation* addresses = device.memory().Near(start);
    Require(addresses != nullptr && addresses->is_reserved && device.memory().index().Covers(start, size) &&
                (start - addresses->start) % kGranularity == 0,
            ACL_ERROR_RT_PARAM_INVALID, "the {} bytes at {} are not reserved, or not a multiple of {} from the start",
            size, virPtr, kGranularity);
    Mappings& mappings = Mappings::All();
    const std::lock_guard lock(mappings.mutex);
    Require(!mappings.Overlap(start, size), ACL_ERROR_RT_PARAM_INVALID, "memory is mapped there already");
    Require(
        ProcessSystem().memory().Map(start, size, memory->segment->file().descriptor(), ranks::Segment::kDataOffset),
        ACL_ERROR_RT_MEMORY_ALLOCATION, "the host refuses another mapping");
    const Mapped& mapped = mappings.mapped[start] = {memory, &ProcessDevice(addresses->device)};
    if (memory->is_shared) mapped.Share(start);
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return Call([&](Device&) {
    auto* start = static_cast<std::byte*>(virPtr);
    const std::lock_guard lock(Mappings::All().mutex);
    const auto mapping = Mappings::All().mapped.extract(start);
    Require(!mapping.empty(), ACL_ERROR_RT_PARAM_INVALID, "no mapping starts at {}", virPtr);
    const auto& [memory, device] = mapping.mapped();
    if (memory->is_shared) {
      device->peers().RemoveView(start);
      device->peers().Detach(*memory->segment);
    }
    Require(ProcessSystem().memory().Map(start, memory->bytes, -1), ACL_ERROR_RT_MEMORY_FREE,
            "the host refuses to remove the mapping");
  });
}

aclError aclrtMemSetAccess(void* virPtr, size_t size, aclrtMemAccessDesc* desc, size_t count) {
  return Call([&](Device&) {
    Require(size != 0 && size <= PTRDIFF_MAX && IsMapped(static_cast<std::byte*>(virPtr), size),
            ACL_ERROR_RT_PARAM_INVALID, "the {} bytes at {} are not mapped", size, virPtr);
    for (const aclrtMemAccessDesc& access : std::span(&Input(desc, "desc"), count)) {
      RequireOnDevice(access.location);
      Require(access.flags == ACL_RT_MEM_ACCESS_FLAGS_READWRITE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              "Belay cannot make mapped memory read-only or inaccessible");
    }
  });
}

aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType handleType, uint64_t flags,
                                         uint64_t* shareableHandle) {
  return Call([&](Device&) {
    uint64_t& result = Output(shareableHandle);
    RequireZero(handleType, "handleType");
    result = static_cast<uint64_t>(Export(handle, flags));
  });
}

aclError aclrtMemExportToShareableHandleV2(aclrtDrvMemHandle handle, uint64_t flags, aclrtMemSharedHandleType shareType,
                                           void* shareableHandle) {
  return Call([&](Device&) {
    std::byte* const result = &Output(static_cast<std::byte*>(shareableHandle));
    const bool is_fabric = IsFabric(shareType);
    const FabricHandle made = {Export(handle, flags), ranks::ThisMachine()};
    if (is_fabric) std::memset(result, 0, sizeof(aclrtMemFabricHandle));
    std::memcpy(result, &made, is_fabric ? sizeof(made) : sizeof(made.key));
  });
}

aclError aclrtMemSetPidToShareableHandle(uint64_t shareableHandle, int32_t* pid, size_t pidNum) {
  return Call([&](Device&) { AdmitImporters(ranks::FileKey{shareableHandle}, pid, pidNum); });
}

aclError aclrtMemSetPidToShareableHandleV2(void* shareableHandle, aclrtMemSharedHandleType shareType, int32_t* pid,
                                           size_t pidNum) {
  return Call([&](Device&) { AdmitImporters(KeyOf(shareableHandle, shareType), pid, pidNum); });
}

aclError aclrtMemImportFromShareableHandle(uint64_t shareableHandle, int32_t deviceId, aclrtDrvMemHandle* handle) {
  return Call([&](Device&) {
    aclrtDrvMemHandle& result = Output(handle);
    result = Import(ranks::FileKey{shareableHandle}, RequireDevice(deviceId));
  });
}

aclError aclrtMemImportFromShareableHandleV2(void* shareableHandle, aclrtMemSharedHandleType shareType, uint64_t flags,
                                             aclrtDrvMemHandle* handle) {
  return Call([&](Device& device) {
    aclrtDrvMemHandle& result = Output(handle);
    RequireZero(flags, "flags");
    result = Import(KeyOf(shareableHandle, shareType), device);
  });
}
