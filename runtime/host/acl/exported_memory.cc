// Allocations that other processes import by a key. At its first export an allocation moves into a file, in place.
#include <map>
#include <mutex>
#include <set>

#include "runtime/device/crash_handler.h"
#include "runtime/host/acl/memory.h"
#include "runtime/host/acl/sharing.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct Export {
  std::shared_ptr<ranks::Segment> segment;
  /// Those that are not closed.
  std::set<std::string> keys;
};

struct Import {
  std::shared_ptr<ranks::Segment> segment;
  const Allocation* view;
};

struct Registry {
  static Registry& All() {
    static auto* const all = new Registry;
    return *all;
  }

  std::mutex mutex;
  std::map<const Allocation*, Export> exports;
  std::multimap<std::string, Import> imports;
};

size_t PagesFor(size_t bytes) { return RoundUpTo(bytes + 2 * kBlockBytes, Mapping::PageSize()); }

std::shared_ptr<ranks::Segment> CopyToSegment(const Allocation& allocation) {
  auto segment = ranks::Segment::Create(ranks::Segment::Purpose::kExportedMemory, PagesFor(allocation.bytes));
  const AccessForDevice access;
  constexpr size_t kChunkBytes = size_t{64} << 10;
  for (size_t at = 0; at < allocation.bytes; at += kChunkBytes) {
    const std::vector chunk(allocation.start + at, allocation.start + std::min(at + kChunkBytes, allocation.bytes));
    // What nothing has touched goes on taking no memory.
    if (std::ranges::any_of(chunk, [](std::byte each) { return each != std::byte{}; }))
      segment->file().Write(ranks::Segment::kDataOffset + at, chunk);
  }
  return segment;
}

void Withdraw(const Allocation& allocation, ranks::Segment& segment) {
  ranks::Peers& peers = ProcessDevice(allocation.device).peers();
  segment.header().is_exported = false;
  peers.Release(segment);
  peers.RemoveView(allocation.start);
  peers.Detach(segment);
}

}  // namespace

void belay::detail::acl::EndExport(const Allocation& allocation) {
  const std::lock_guard lock(Registry::All().mutex);
  const auto ended = Registry::All().exports.extract(&allocation);
  if (!ended.empty() && !ended.mapped().keys.empty()) Withdraw(allocation, *ended.mapped().segment);
}

aclError aclrtIpcMemGetExportKey(void* devPtr, size_t size, char* key, size_t len, uint64_t flags) {
  return Call([&](Device& current) {
    RequireRoomForKey(key, len);
    Require(flags <= ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION, ACL_ERROR_INVALID_PARAM,
            "flags is {}, and must be 0 or 1", flags);
    const auto* const start = static_cast<const std::byte*>(devPtr);
    const Allocation* const near = current.memory().Near(start);
    Require(near != nullptr && start >= near->start && start < near->end() && size != 0 &&
                size <= static_cast<size_t>(near->end() - start),
            ACL_ERROR_RT_PARAM_INVALID, "the {} bytes at {} are not within one live allocation", size, devPtr);
    const Allocation& allocation = RequireAllocation(near->start, MemoryKind::kDevice);
    Device& device = ProcessDevice(allocation.device);
    const std::lock_guard lock(Registry::All().mutex);
    Export& exported = Registry::All().exports[&allocation];
    if (exported.segment == nullptr) exported.segment = CopyToSegment(allocation);
    if (exported.keys.empty()) {
      device.peers().Attach(exported.segment);
      device.Show({allocation.start, PagesFor(allocation.bytes), exported.segment, 0,
                   fmt::format("the exported memory of {}", OwnerOf(*exported.segment, device))});
    }
    Offer(*exported.segment, flags == ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION);
    WriteKey({exported.segment->key(), static_cast<uint64_t>(start - allocation.start), size}, key, len);
    exported.keys.insert(key);
  });
}

aclError aclrtIpcMemSetImportPid(const char* key, int32_t* pid, size_t num) {
  return Call([&](Device&) { AdmitImporters(ReadKey(key).file, pid, num); });
}

aclError aclrtIpcMemImportByKey(void** devPtr, const char* key, uint64_t flags) {
  return Call([&](Device& device) {
    void*& result = Output(devPtr);
    Require(flags <= ACL_RT_IPC_MEM_IMPORT_FLAG_ENABLE_PEER_ACCESS, ACL_ERROR_INVALID_PARAM,
            "flags is {}, and must be 0 or 1", flags);
    const Key part = ReadKey(key);
    const std::shared_ptr<ranks::Segment> segment = OpenOffer(part.file, ranks::Segment::Purpose::kExportedMemory);
    const uint64_t room = segment->header().data_bytes;
    Require(part.offset < room && part.bytes < room - part.offset, ACL_ERROR_RT_PARAM_INVALID, "the key is damaged");
    const uint64_t lead = part.offset % Mapping::PageSize(), first_page = part.offset - lead;
    const Allocation* const view = device.Allocate(lead + part.bytes, MemoryKind::kImported);
    Require(view != nullptr, ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room for {} bytes", part.bytes);
    device.peers().Attach(segment);
    device.Show({view->start, PagesFor(view->bytes), segment, first_page,
                 fmt::format("the exported memory of {}", OwnerOf(*segment, device))});
    const std::lock_guard lock(Registry::All().mutex);
    Registry::All().imports.emplace(key, Import{segment, view});
    result = view->start + lead;
  });
}

aclError aclrtIpcMemClose(const char* key) {
  return Call([&](Device&) {
    ReadKey(key);
    Registry& registry = Registry::All();
    const std::lock_guard lock(registry.mutex);
    if (const auto closed = registry.imports.extract(key); !closed.empty()) {
      const auto& [segment, view] = closed.mapped();
      Device& device = ProcessDevice(view->device);
      device.peers().RemoveView(view->start);
      device.Free(*view);
      return device.peers().Detach(*segment);
    }
    for (auto& [allocation, exported] : registry.exports) {
      if (exported.keys.erase(key) == 0) continue;
      if (exported.keys.empty()) Withdraw(*allocation, *exported.segment);
      return;
    }
    throw Failure{ACL_ERROR_RT_PARAM_INVALID,
                  "this process has neither exported nor imported that key, or has closed it"};
  });
}
