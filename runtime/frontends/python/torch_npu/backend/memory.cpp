// Each tensor is an allocation of its own and of its exact size, since a caching allocator would hide overruns and
// stale reads. Programs do rely on the order in which such an allocator reuses memory, so that is kept: a tensor's
// memory outlives it until the next allocation on its stream, and is then freed after that stream's earlier work.
#include <torch/library.h>

#include <map>
#include <mutex>

#include "backend.h"

namespace belay::backend {
namespace {

struct Block {
  void* start;
  size_t bytes;
  c10::Device device;
  /// The stream that allocated device memory, and then those that are recorded as using the block.
  std::vector<aclrtStream> streams;
};

struct Usage {
  int64_t bytes = 0, peak_bytes = 0;
};

class Blocks {
 public:
  /// Never destroyed, since extensions keep tensors in statics.
  static Blocks& All() {
    static auto* const all = new Blocks;
    return *all;
  }

  /// On the CPU, that is pinned memory.
  c10::DataPtr Allocate(size_t bytes, c10::Device device) {
    if (bytes == 0) return {nullptr, device};
    const aclrtStream stream = device.is_cpu() ? nullptr : CurrentStream(device);
    FreeUnused([&](const Block& block) { return block.device.is_cpu() || block.streams.front() == stream; });
    void* start = nullptr;
    const aclError status =
        device.is_cpu() ? aclrtMallocHost(&start, bytes) : aclrtMalloc(&start, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    TORCH_CHECK_WITH(OutOfMemoryError, status == ACL_SUCCESS, aclGetRecentErrMsg());

    const std::shared_ptr<Block> block(new Block{start, bytes, device}, [this](Block* unused) { Retire(unused); });
    {
      const std::lock_guard lock(mutex_);
      live_[start] = block;
      Usage& usage = usage_[device.index()];
      usage.bytes += static_cast<int64_t>(bytes);
      usage.peak_bytes = std::max(usage.peak_bytes, usage.bytes);
    }
    if (stream != nullptr) RecordUse(start, stream);
    const auto release = [](void* owner) { delete static_cast<std::shared_ptr<Block>*>(owner); };
    return {start, new std::shared_ptr<Block>(block), release, device};
  }

  std::shared_ptr<Block> Find(const void* address) {
    std::shared_ptr<Block> block;
    if (const std::lock_guard lock(mutex_); live_.upper_bound(address) != live_.begin())
      block = std::prev(live_.upper_bound(address))->second.lock();
    return block != nullptr && address < static_cast<const char*>(block->start) + block->bytes ? block : nullptr;
  }

  void RecordUse(const void* address, aclrtStream stream) {
    const std::shared_ptr<Block> block = Find(address);
    if (block == nullptr) return;
    // A graph owns the memory that is allocated or recorded while it is captured.
    if (IsCapturing(stream)) NPU_CHECK_ERROR(detail::KeepUntilDone(stream, block));
    const std::lock_guard lock(mutex_);
    if (std::ranges::count(block->streams, stream) == 0) block->streams.push_back(stream);
  }

  template <typename Predicate>
  void FreeUnused(Predicate is_chosen) {
    std::vector<Block> chosen;
    {
      const std::lock_guard lock(mutex_);
      std::erase_if(unused_, [&](const Block& block) {
        if (!is_chosen(block) || std::ranges::any_of(block.streams, IsCapturing)) return false;
        chosen.push_back(block);
        return true;
      });
    }
    for (const Block& block : chosen) Free(block);
  }

  Usage UsageOf(c10::DeviceIndex device, bool resets_peak) {
    const std::lock_guard lock(mutex_);
    if (resets_peak) usage_[device].peak_bytes = usage_[device].bytes;
    return usage_[device];
  }

 private:
  /// This may run within a stream's task, so it gives the streams nothing.
  void Retire(Block* block) {
    const std::unique_ptr<Block> owner(block);
    const std::lock_guard lock(mutex_);
    live_.erase(block->start);
    usage_[block->device.index()].bytes -= static_cast<int64_t>(block->bytes);
    unused_.push_back(*block);
  }

  static void Free(const Block& block) {
    if (block.streams.empty()) return NPU_CHECK_ERROR(aclrtFreeHost(block.start));
    if (block.streams.size() == 1) return NPU_CHECK_ERROR(detail::FreeOnStream(block.streams.front(), block.start));
    // A stream of the allocator's own waits for the others, so that none of the program's has to wait for another.
    static const aclrtStream waiter = [] {
      aclrtStream stream = nullptr;
      NPU_CHECK_ERROR(aclrtCreateStream(&stream));
      return stream;
    }();
    for (const aclrtStream stream : block.streams) {
      aclrtEvent event = nullptr;
      NPU_CHECK_ERROR(aclrtCreateEvent(&event));
      NPU_CHECK_ERROR(aclrtRecordEvent(event, stream));
      NPU_CHECK_ERROR(aclrtStreamWaitEvent(waiter, event));
      NPU_CHECK_ERROR(aclrtDestroyEvent(event));
    }
    NPU_CHECK_ERROR(detail::FreeOnStream(waiter, block.start));
  }

  std::mutex mutex_;
  std::map<const void*, std::weak_ptr<Block>> live_;
  std::vector<Block> unused_;
  std::map<c10::DeviceIndex, Usage> usage_;
};

class Allocator final : public c10::Allocator {
 public:
  explicit Allocator(c10::DeviceType type) : type_(type) {}

  c10::DataPtr allocate(size_t bytes) override {
    return Blocks::All().Allocate(bytes, type_ == kNpu ? c10::Device(kNpu, c10_npu::current_device()) : c10::kCPU);
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    if (type_ != kNpu) return default_copy_data(to, from, bytes);
    NPU_CHECK_ERROR(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT, CurrentStream(kNpu)));
  }

 private:
  const c10::DeviceType type_;
};

[[maybe_unused]] const bool has_allocator = (c10::SetAllocator(kNpu, DeviceAllocator()), true);

TORCH_LIBRARY_FRAGMENT(belay, library) {
  library.def("empty_cache() -> ()", [] { Blocks::All().FreeUnused([](const Block&) { return true; }); });
  library.def("memory_usage(int device, bool resets_peak) -> (int, int)", [](int64_t device, bool resets_peak) {
    const Usage usage = Blocks::All().UsageOf(static_cast<c10::DeviceIndex>(device), resets_peak);
    return std::tuple(usage.bytes, usage.peak_bytes);
  });
}

}  // namespace

c10::Allocator* DeviceAllocator() {
  static auto* const allocator = new Allocator(kNpu);
  return allocator;
}

c10::Allocator* PinnedAllocator() {
  static auto* const allocator = new Allocator(c10::kCPU);
  return allocator;
}

bool IsPinned(const void* address) {
  aclrtPtrAttributes attributes = {};
  return address != nullptr && aclrtPointerGetAttributes(address, &attributes) == ACL_SUCCESS &&
         attributes.location.type == ACL_MEM_LOCATION_TYPE_HOST;
}

void RecordUse(const void* address, aclrtStream stream) { Blocks::All().RecordUse(address, stream); }

}  // namespace belay::backend
