// The scalar unit reaches global memory through a private write-back cache. Copies bypass it, and nothing keeps it
// coherent.
#include <bit>
#include <cstring>
#include <map>

#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

constexpr uint64_t kLineBytes = 64;
constexpr uint64_t kCacheLines = 32 * kKiB / kLineBytes;
/// Stores to further lines are not followed, which bounds the memory used.
constexpr size_t kMostStores = size_t{1} << 19;

constexpr const char* kFlushCure = "write it back with DataCacheCleanAndInvalid before the other side reads";

uintptr_t LineOf(const void* address) { return reinterpret_cast<uintptr_t>(address) / kLineBytes * kLineBytes; }

/// The bytes of `line` that lie in [start, start + bytes).
uint64_t BytesInLine(uintptr_t line, const std::byte* start, uint64_t bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(start);
  const auto below = [&](uintptr_t end) {
    return end <= line ? 0 : end - line >= kLineBytes ? ~uint64_t{0} : (uint64_t{1} << (end - line)) - 1;
  };
  return below(begin + bytes) & ~below(begin);
}

class CacheObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override {
    Cache& cache = caches_[core];
    cache.dirty.clear();
    cache.DropAll();
  }

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (const auto* flush = std::get_if<CacheFlush>(&footprint.control)) return Flush(core, *flush);
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory != Memory::kGlobal) continue;
      if (access.reads() && !stores_.empty())
        FindUnflushed(core, access, footprint.pipe, scalar != nullptr && !scalar->bypasses_cache);
      if (scalar == nullptr || scalar->bypasses_cache ||
          !core.run().allocations().Covers(scalar->at.host, scalar->bytes))
        continue;
      scalar->kind == ScalarAccess::Kind::kStore ? Store(core, *scalar) : Load(core, *scalar);
    }
  }

  // The cache is written back when the kernel ends, but nothing in this launch is ordered after that.
  void OnLaunchEnd(const KernelRun& /*run*/) override { stores_.clear(); }

 private:
  /// What one core has stored in one line.
  struct Stored {
    uint64_t bytes = 0;
    SiteId site = SiteTable::kUnknown;
    Epoch stored_at = 0;
    Epoch flushed = 0;  ///< When it was written back, or 0.
  };

  using Stores = std::map<std::pair<uintptr_t, CoreId>, Stored>;

  struct Line {
    uintptr_t address = 0;
    uint64_t generation = 0;
    uint64_t own_bytes = 0;  ///< Those that the core may have stored, which are never stale.
    SiteId site = SiteTable::kUnknown;
    std::byte contents[kLineBytes];
  };

  /// Direct-mapped, so it forgets lines at least as soon as the device's would.
  struct Cache {
    Line& SlotOf(uintptr_t line) { return lines[line / kLineBytes % kCacheLines]; }
    void DropAll() { ++generation; }

    std::array<Line, kCacheLines> lines;
    uint64_t generation = 1;
    std::vector<uintptr_t> dirty;
  };

  bool IsVisible(const Core& core, CoreId writer, const Stored& stored) {
    if (stored.flushed == 0) return false;
    return writer == IdOf(core.place) || clocks_[core].Orders({writer, Pipe::kScalar, stored.flushed}, Pipe::kScalar);
  }

  Line& Fill(const Core& core, uintptr_t address) {
    Cache& cache = caches_[core];
    Line& line = cache.SlotOf(address);
    if (line.address != address || line.generation != cache.generation) {
      line = {address, cache.generation, 0, sites_.Current(core, Pipe::kScalar), {}};
      std::memcpy(line.contents, reinterpret_cast<const void*>(address), kLineBytes);
    }
    return line;
  }

  void Load(const Core& core, const ScalarAccess& load) {
    const uintptr_t address = LineOf(load.at.host);
    Line& line = Fill(core, address);
    const uint64_t wanted = BytesInLine(address, load.at.host, load.bytes);
    const size_t first = std::countr_zero(wanted);
    const bool is_stale =
        (wanted & line.own_bytes) == 0 && std::memcmp(line.contents + first, load.at.host, std::popcount(wanted)) != 0;
    // Without instrumentation, the core's own stores through references and raw pointers look like another's.
    if (load.kind == ScalarAccess::Kind::kReference) line.own_bytes |= wanted;
    if (!is_stale) return;
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, line.site}, [&] {
      return Explanation{
          fmt::format("{} reads bytes that have changed since this core cached their line, so on the device it gets "
                      "the old value",
                      sites_.CallAt(site)),
          {{line.site, "the line was cached here"}, {site, "drop it with DataCacheCleanAndInvalid before this read"}}};
    });
  }

  void Store(const Core& core, const ScalarAccess& store) {
    const uintptr_t address = LineOf(store.at.host);
    const uint64_t bytes = BytesInLine(address, store.at.host, store.bytes);
    const CoreId id = IdOf(core.place);
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    Fill(core, address).own_bytes |= bytes;
    for (auto other = stores_.lower_bound({address, 0}); other != stores_.end() && other->first.first == address;
         ++other) {
      const auto& [key, stored] = *other;
      // Stores to the very same bytes are a race, or equal and harmless.
      if (key.second == id || stored.bytes == bytes || IsVisible(core, key.second, stored)) continue;
      reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, stored.site, 1}, [&] {
        return Explanation{fmt::format("{} stores into a 64-byte line that {} also stores into; each writes the whole "
                                       "line back, so one undoes the other",
                                       sites_.CallAt(site), NameCores(PlaceOf(key.second, core.place))),
                           {{stored.site, "the other store is here"},
                            {site, "give each core its own 64-byte lines, or write with DataCopyPad"}}};
      });
      return;
    }
    if (stores_.size() >= kMostStores) return;
    Stored& stored = stores_[{address, id}];
    if (stored.bytes == 0 || stored.flushed != 0) caches_[core].dirty.push_back(address);
    stored = {stored.flushed != 0 ? bytes : stored.bytes | bytes, site, clocks_[core].Issue(Pipe::kScalar).epoch, 0};
  }

  void Flush(const Core& core, const CacheFlush& flush) {
    Cache& cache = caches_[core];
    const Moment now = clocks_[core].Issue(Pipe::kScalar);
    const auto write_back = [&](uintptr_t line) {
      const auto stored = stores_.find({line, now.core});
      if (stored != stores_.end() && stored->second.flushed == 0) stored->second.flushed = now.epoch;
    };
    if (flush.whole_cache) {
      std::ranges::for_each(std::exchange(cache.dirty, {}), write_back);
      cache.DropAll();
    } else {
      const uintptr_t line = LineOf(flush.at);
      write_back(line);
      if (!cache.dirty.empty() && cache.dirty.back() == line) cache.dirty.pop_back();
      if (cache.SlotOf(line).address == line) cache.SlotOf(line).generation = 0;
    }
    // The flush ends before the scalar unit issues anything more.
    clocks_[core].Acquire(Pipe::kScalar, clocks_[core].Release(Pipe::kScalar));
  }

  void FindUnflushed(const Core& core, const Access& read, Pipe pipe, bool sees_own_cache) {
    const auto in_range = [&](Stores::iterator at, const std::byte* end) {
      return at != stores_.end() && at->first.first < reinterpret_cast<uintptr_t>(end);
    };
    if (!in_range(stores_.lower_bound({LineOf(read.start.host), 0}), read.start.host + read.extent)) return;
    read.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const std::byte* start = read.start.host + offset;
      for (auto at = stores_.lower_bound({LineOf(start), 0}); in_range(at, start + bytes); ++at) {
        const auto& [line, writer] = at->first;
        const Stored& stored = at->second;
        const bool is_own = writer == IdOf(core.place);
        if ((stored.bytes & BytesInLine(line, start, bytes)) == 0 || (is_own && sees_own_cache) ||
            IsVisible(core, writer, stored))
          continue;
        const SiteId site = sites_.Current(core, pipe);
        // A flushed store that this read is not ordered after is a race or a polled flag, which is not judged here.
        if (stored.flushed != 0 && !clocks_[core].Orders({writer, Pipe::kScalar, stored.stored_at}, Pipe::kScalar))
          continue;
        reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, stored.site, 2}, [&] {
          return Explanation{fmt::format("{} reads global memory whose new value may still be in the data cache of {}",
                                         sites_.CallAt(site), NameCores(PlaceOf(writer, core.place))),
                             {{stored.site, fmt::format("stored here; {}", kFlushCure)}}};
        });
      }
    });
  }

  Stores stores_;
  PerCore<Cache> caches_;
};

}  // namespace

std::unique_ptr<Observer> MakeCacheObserver(Context& context) { return std::make_unique<CacheObserver>(context); }

}  // namespace belay::detail::check
