// Addresses and physical memory that a program gets apart, and joins itself. Physical memory is a file with no name.
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/memory.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

constexpr size_t kGranularity = size_t{2} << 20;

struct PhysicalMemory {
  static constexpr const char* kName = "physical memory";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  explicit PhysicalMemory(size_t size) : bytes(size) {}
  PhysicalMemory(const PhysicalMemory&) = delete;
  ~PhysicalMemory() { close(descriptor); }

  const size_t bytes;
  const int descriptor = memfd_create("belay-physical-memory", MFD_CLOEXEC);
};

struct Mappings {
  static Mappings& All() {
    static auto* const all = new Mappings;
    return *all;
  }

  /// The caller holds the lock.
  bool Overlap(const std::byte* start, size_t bytes) const {
    const auto after = sizes.lower_bound(start + bytes);
    return after != sizes.begin() && std::prev(after)->first + std::prev(after)->second > start;
  }

  std::mutex mutex;
  /// By their first addresses.
  std::map<const std::byte*, size_t> sizes;
};

void RequireOnDevice(const aclrtMemLocation& location) {
  Require(location.type == ACL_MEM_LOCATION_TYPE_DEVICE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "Belay has physical memory only on devices");
  RequireDevice(location.id);
}

}  // namespace

bool belay::detail::acl::IsMapped(const std::byte* start, size_t bytes) {
  Mappings& mappings = Mappings::All();
  const std::lock_guard lock(mappings.mutex);
  for (const std::byte* at = start; at < start + bytes;) {
    if (!mappings.Overlap(at, 1)) return false;
    const auto& [first, size] = *std::prev(mappings.sizes.upper_bound(at));
    at = first + size;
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
    Require(expectPtr == nullptr, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay chooses the address itself");
    Require(size <= PTRDIFF_MAX, ACL_ERROR_RT_MEMORY_ALLOCATION, "there are not {} addresses", size);
    Allocate(device, virPtr, RoundUpTo(size, kGranularity), MemoryKind::kReservedAddresses);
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
            "Belay does not share memory between processes");
    Require(size != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
    RequireRoom(RequireDevice(prop->location.id), size);
    PhysicalMemory& memory = Handles<PhysicalMemory>::All().Create(RoundUpTo(size, kGranularity));
    const bool has_room = ftruncate(memory.descriptor, static_cast<off_t>(memory.bytes)) == 0;
    if (!has_room) Handles<PhysicalMemory>::All().Destroy(&memory);
    Require(has_room, ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room for {} bytes, or for another open file",
            size);
    result = &memory;
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Call([&](Device&) { Handles<PhysicalMemory>::All().Destroy(handle); });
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
    Require(ProcessSystem().memory().Map(start, size, memory->descriptor), ACL_ERROR_RT_MEMORY_ALLOCATION,
            "the host refuses another mapping");
    mappings.sizes[start] = size;
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return Call([&](Device&) {
    auto* start = static_cast<std::byte*>(virPtr);
    const std::lock_guard lock(Mappings::All().mutex);
    const auto mapping = Mappings::All().sizes.extract(start);
    Require(!mapping.empty(), ACL_ERROR_RT_PARAM_INVALID, "no mapping starts at {}", virPtr);
    Require(ProcessSystem().memory().Map(start, mapping.mapped(), -1), ACL_ERROR_RT_MEMORY_FREE,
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
