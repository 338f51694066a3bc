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

constexpr const char* kFlushCure = "write it back with DataCacheCleanAndInvalid before the other side reads";

uintptr_t LineOf(const void* address) { return reinterpret_cast<uintptr_t>(address) / kLineBytes * kLineBytes; }

/// The bytes of `line` that lie in [start, start + bytes).
uint64_t BytesInLine(uintptr_t line, const std::byte* start, uint64_t bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(start);
  const auto below = [&](uintptr_t end) {
    if (end <= line) return uint64_t{0};
    return end - line >= kLineBytes ? ~uint64_t{0} : (uint64_t{1} << (end - line)) - 1;
  };
  return below(begin + bytes) & ~below(begin);
}

/// The sizes of ordinary elements need no call.
bool AreEqual(const std::byte* a, const std::byte* b, size_t bytes) {
  if (bytes == 4) return std::memcmp(a, b, 4) == 0;
  return bytes == 2 ? std::memcmp(a, b, 2) == 0 : std::memcmp(a, b, bytes) == 0;
}

class CacheObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override {
    Cache& cache = caches_[core];
    cache.dirty.clear();
    cache.lines.DropAll();
    if (cache.grid_lines != nullptr) cache.grid_lines->DropAll();
  }

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (const auto* flush = std::get_if<CacheFlush>(&footprint.control)) return Flush(core, *flush);
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory != Memory::kGlobal) continue;
      if (footprint.uses_grid_cache) LoadThroughGridCache(core, access);
      const bool is_cached = scalar != nullptr && !scalar->bypasses_cache;
      if (!stores_.empty()) {
        const bool is_copy = footprint.pipe != Pipe::kScalar && !core.is_in_thread();
        if (access.reads()) FindUnflushed(core, access, footprint.pipe, /*sees_own_cache=*/is_cached);
        if (access.writes() && is_copy) FindUndoneCopy(core, access, footprint.pipe);
      }
      if (!is_cached || !core.run().allocations().Covers(scalar->at.host, scalar->bytes)) continue;
      if (scalar->kind == ScalarAccess::Kind::kStore && ReportSharedLine(core, *scalar)) continue;
      if (scalar->kind == ScalarAccess::Kind::kStore) {
        Store(core, *scalar);
      } else {
        Load(core, *scalar);
      }
    }
  }

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& footprint) override {
    return {.each_access = std::holds_alternative<ScalarAccess>(footprint.control) &&
                           footprint.accesses().front().start.memory == Memory::kGlobal};
  }

  /// Keeps a run away from the lines of stores that it might not see.
  void NarrowRun(const Core& core, const Footprint& footprint, ByteRange& quiet) override {
    const Access& access = footprint.accesses().front();
    if (access.start.memory != Memory::kGlobal) return;
    const bool sees_own_cache = std::holds_alternative<ScalarAccess>(footprint.control);
    ForEachStoredLine(quiet.Like(access), [&](uintptr_t line, CoreId writer, const Stored& stored, uint64_t /*bytes*/) {
      if ((writer == IdOf(core.place) && sees_own_cache) || IsVisible(core, writer, stored)) return;
      auto* const start = reinterpret_cast<std::byte*>(line);
      quiet.Intersect(start <= access.start.host ? ByteRange{start + kLineBytes, quiet.end}
                                                 : ByteRange{quiet.begin, start});
    });
  }

  void OnAccessInRun(const Core& core, const Footprint& footprint) override {
    const ScalarAccess& scalar = *std::get_if<ScalarAccess>(&footprint.control);
    if (scalar.kind == ScalarAccess::Kind::kStore) {
      Store(core, scalar);
    } else {
      Load(core, scalar);
    }
  }

  /// Nothing writes the cache back after a part of a SuperKernel that has turned that off.
  void OnCoreEnd(const Core& core) override {
    const std::optional<FusedPart>& part = core.run().plan().fused_part;
    if (!part || part->flushes_cache) return;
    for (const uintptr_t line : caches_[core].dirty) {
      const auto stored = stores_.find({line, IdOf(core.place)});
      if (stored == stores_.end() || stored->second.flushed != 0) continue;
      const SiteId site = stored->second.site;
      reporter_.Report(&core.place, {Severity::kError, FindingKind::kCacheCoherence, site}, [&] {
        return Explanation{
            "this store is still in the cache when the __sk__ function ends, and SK_BIND has turned off the flush "
            "there",
            {{site, "write it back with DataCacheCleanAndInvalid"}}};
      });
    }
  }

  // The cache is written back when the kernel ends, but nothing in this launch is ordered after that.
  void OnLaunchEnd(const KernelRun& /*run*/) override {
    if (stores_.size() == kMostStoredLines) reporter_.ReportIncomplete(Limit::kStoredLines);
    stores_.clear();
    latest_store_ = stores_.end();
  }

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
    uint64_t own_bytes = 0;  ///< Those that the core may have stored, which are never stale.
    SiteId site = SiteTable::kUnknown;
    Stored* stored = nullptr;  ///< Null until the core stores into the line.
    std::byte contents[kLineBytes];
  };

  /// The lines that a core's cache may still hold. The device's way of choosing a line to evict is not documented, so
  /// this keeps lines about as long as any cache of its size could: in large sets, which a hash spreads them over,
  /// and from which the least recently used goes first.
  class CachedLines {
   public:
    [[gnu::always_inline]] Line* Find(uintptr_t address) {
      Set& set = SetOf(address);
      uint8_t& way = LikelyWayOf(address);
      if (set.addresses[way] != address) [[unlikely]] {
        const size_t found = std::ranges::find(set.addresses, address) - set.addresses.begin();
        if (found == kWays) return nullptr;
        way = found;
      }
      if (set.last_uses[way] <= dropped_at_) return nullptr;
      set.last_uses[way] = ++uses_;
      return &set.lines[way];
    }

    /// Makes room for a line that Find does not find.
    Line& Insert(uintptr_t address) {
      Drop(address);
      Set& set = SetOf(address);
      const size_t way = std::ranges::min_element(set.last_uses) - set.last_uses.begin();
      LikelyWayOf(address) = way;
      set.addresses[way] = address;
      set.last_uses[way] = ++uses_;
      return set.lines[way];
    }

    void Drop(uintptr_t address) {
      Set& set = SetOf(address);
      const size_t way = std::ranges::find(set.addresses, address) - set.addresses.begin();
      if (way == kWays) return;
      set.addresses[way] = 0;
      set.last_uses[way] = 0;
    }

    void DropAll() { dropped_at_ = uses_; }

   private:
    static constexpr size_t kWays = 16;

    struct Set {
      std::array<uintptr_t, kWays> addresses = {};
      std::array<uint64_t, kWays> last_uses = {};
      std::array<Line, kWays> lines;
    };

    /// Neighbouring lines go to different sets, and so do the first lines of different allocations.
    Set& SetOf(uintptr_t address) {
      return sets_[(address / kLineBytes + (address >> AllocationIndex::kPageShift)) % sets_.size()];
    }

    /// Where the line was last found, unless another has taken over its entry. It spares the host a search.
    uint8_t& LikelyWayOf(uintptr_t address) {
      return likely_ways_[(address / kLineBytes + 331 * (address >> AllocationIndex::kPageShift)) %
                          likely_ways_.size()];
    }

    std::array<Set, kCacheLines / kWays> sets_;
    std::array<uint8_t, 4 * kCacheLines> likely_ways_ = {};
    uint64_t uses_ = 0;
    uint64_t dropped_at_ = 0;  ///< Lines that were last used by then are gone.
  };

  struct Cache {
    CachedLines lines;
    std::unique_ptr<CachedLines> grid_lines;
    std::vector<uintptr_t> dirty;
  };

  bool IsVisible(const Core& core, CoreId writer, const Stored& stored) {
    if (stored.flushed == 0) return false;
    return writer == IdOf(core.place) || clocks_[core].Orders({writer, Pipe::kScalar, stored.flushed}, Pipe::kScalar);
  }

  [[gnu::always_inline]] Line& Fill(const Core& core, uintptr_t address) {
    CachedLines& lines = caches_[core].lines;
    Line* cached = lines.Find(address);
    return cached != nullptr ? *cached : Fetch(core, lines, address);
  }

  [[gnu::noinline]] Line& Fetch(const Core& core, CachedLines& lines, uintptr_t address) {
    Line& line = lines.Insert(address);
    line.own_bytes = 0;
    line.site = sites_.Current(core, Pipe::kScalar);
    line.stored = nullptr;
    std::memcpy(line.contents, reinterpret_cast<const void*>(address), kLineBytes);
    return line;
  }

  [[gnu::always_inline]] void Load(const Core& core, const ScalarAccess& load) {
    const uintptr_t address = LineOf(load.at.host);
    Line& line = Fill(core, address);
    const size_t first = reinterpret_cast<uintptr_t>(load.at.host) - address;
    if (!AreEqual(line.contents + first, load.at.host, std::min<size_t>(load.bytes, kLineBytes - first)) &&
        (BytesInLine(address, load.at.host, load.bytes) & line.own_bytes) == 0)
      ReportStale(core, line);
    // Without instrumentation, the core's own stores through references and raw pointers look like another's.
    if (load.kind == ScalarAccess::Kind::kReference) line.own_bytes |= BytesInLine(address, load.at.host, load.bytes);
  }

  [[gnu::noinline]] void ReportStale(const Core& core, const Line& line) {
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, line.site}, [&] {
      return Explanation{
          fmt::format("{} reads bytes that have changed since this core cached their line, so on the device it gets "
                      "the old value",
                      sites_.CallAt(site)),
          {{line.site, "the line was cached here"}, {site, "drop it with DataCacheCleanAndInvalid before this read"}}};
    });
  }

  /// Returns whether another core stores into the same line. The store then counts only for the core's own loads.
  bool ReportSharedLine(const Core& core, const ScalarAccess& store) {
    const uintptr_t address = LineOf(store.at.host);
    const uint64_t bytes = BytesInLine(address, store.at.host, store.bytes);
    const CoreId id = IdOf(core.place);
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    for (auto other = stores_.lower_bound({address, 0}); other != stores_.end() && other->first.first == address;
         ++other) {
      const auto& [key, stored] = *other;
      // Stores to the very same bytes are a race, or equal and harmless.
      if (key.second == id || stored.bytes == bytes || IsVisible(core, key.second, stored)) continue;
      reporter_.Report(
          core, {Severity::kError, FindingKind::kCacheCoherence, site, stored.site, Variant::kSharedLine}, [&] {
            return Explanation{
                fmt::format("{} stores into a 64-byte line that {} also stores into; each writes the whole "
                            "line back, so one undoes the other",
                            sites_.CallAt(site), NameCores(PlaceOf(key.second, core.place))),
                {{stored.site, "the other store is here"},
                 {site, "give each core its own 64-byte lines, or write with DataCopyPad"}}};
          });
      Fill(core, address).own_bytes |= bytes;
      return true;
    }
    return false;
  }

  [[gnu::always_inline]] void Store(const Core& core, const ScalarAccess& store) {
    const uintptr_t address = LineOf(store.at.host);
    const uint64_t bytes = BytesInLine(address, store.at.host, store.bytes);
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    Line& line = Fill(core, address);
    line.own_bytes |= bytes;
    if (stores_.size() == kMostStoredLines) return;
    if (line.stored == nullptr) {
      // Stores mostly go on to the next line, which the hint then finds with no search.
      const auto hint = latest_store_ != stores_.end() ? std::next(latest_store_) : latest_store_;
      latest_store_ = stores_.try_emplace(hint, {address, IdOf(core.place)});
      line.stored = &latest_store_->second;
    }
    Stored& stored = *line.stored;
    if (stored.bytes == 0 || stored.flushed != 0) caches_[core].dirty.push_back(address);
    stored = {.bytes = stored.flushed != 0 ? bytes : stored.bytes | bytes,
              .site = site,
              .stored_at = clocks_[core].Issue(Pipe::kScalar).epoch,
              .flushed = 0};
  }

  /// Multi-dimensional copies have a read-only cache of the same size, which nothing keeps coherent either.
  void LoadThroughGridCache(const Core& core, const Access& read) {
    if (!core.run().allocations().Covers(read.start.host, read.extent)) return;
    std::unique_ptr<CachedLines>& lines = caches_[core].grid_lines;
    if (lines == nullptr) lines = std::make_unique<CachedLines>();
    const SiteId site = sites_.Current(core, Pipe::kMte2);
    read.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const auto begin = reinterpret_cast<uintptr_t>(read.start.host + offset);
      for (uintptr_t address = LineOf(read.start.host + offset); address < begin + bytes; address += kLineBytes) {
        const auto* memory = reinterpret_cast<const std::byte*>(address);
        Line* line = lines->Find(address);
        if (line != nullptr) {
          const uint64_t first = std::max(begin, address) - address,
                         end = std::min(begin + bytes - address, kLineBytes);
          if (std::memcmp(line->contents + first, memory + first, end - first) == 0) continue;
          reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, line->site}, [&] {
            return Explanation{
                WithCallName(sites_.Locate(site),
                             "the source has changed since the cache of multi-dimensional copies took it"),
                {{line->site, "cached here"}, {site, "drop that cache first, with NdDmaDci or asc_ndim_copy_dci"}}};
          });
        } else {
          line = &lines->Insert(address);
        }
        line->site = site;
        std::memcpy(line->contents, memory, kLineBytes);
      }
    });
  }

  void Flush(const Core& core, const CacheFlush& flush) {
    if (flush.of_grid_copies) {
      if (caches_[core].grid_lines != nullptr) caches_[core].grid_lines->DropAll();
      return;
    }
    Cache& cache = caches_[core];
    const Timestamp now = clocks_[core].Issue(Pipe::kScalar);
    const auto write_back = [&](uintptr_t line) {
      const auto stored = stores_.find({line, now.core});
      if (stored != stores_.end() && stored->second.flushed == 0) stored->second.flushed = now.epoch;
    };
    if (flush.whole_cache) {
      std::ranges::for_each(std::exchange(cache.dirty, {}), write_back);
      cache.lines.DropAll();
    } else {
      const uintptr_t line = LineOf(flush.at);
      write_back(line);
      if (!cache.dirty.empty() && cache.dirty.back() == line) cache.dirty.pop_back();
      cache.lines.Drop(line);
    }
    // The flush ends before the scalar unit issues anything more.
    clocks_[core].Acquire(Pipe::kScalar, clocks_[core].Release(Pipe::kScalar));
  }

  /// Calls `visit(line, writer, stored, bytes)` for each core's stores to each line that an access touches, with the
  /// bytes of that line that the access touches.
  template <typename Visit>
  void ForEachStoredLine(const Access& access, Visit visit) const {
    const auto in_range = [&](Stores::const_iterator at, const std::byte* end) {
      return at != stores_.end() && at->first.first < reinterpret_cast<uintptr_t>(end);
    };
    if (!in_range(stores_.lower_bound({LineOf(access.start.host), 0}), access.start.host + access.extent)) return;
    access.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const std::byte* start = access.start.host + offset;
      for (auto at = stores_.lower_bound({LineOf(start), 0}); in_range(at, start + bytes); ++at) {
        const auto& [line, writer] = at->first;
        visit(line, writer, at->second, BytesInLine(line, start, bytes));
      }
    });
  }

  void FindUnflushed(const Core& core, const Access& read, Pipe pipe, bool sees_own_cache) {
    ForEachStoredLine(read, [&](uintptr_t /*line*/, CoreId writer, const Stored& stored, uint64_t bytes) {
      const bool is_own = writer == IdOf(core.place);
      if ((stored.bytes & bytes) == 0 || (is_own && sees_own_cache) || IsVisible(core, writer, stored)) return;
      // A flushed store that this read is not ordered after is a race or a polled flag, which is not judged here.
      if (stored.flushed != 0 && !clocks_[core].Orders({writer, Pipe::kScalar, stored.stored_at}, Pipe::kScalar))
        return;
      const SiteId site = sites_.Current(core, pipe);
      reporter_.Report(
          core, {Severity::kError, FindingKind::kCacheCoherence, site, stored.site, Variant::kUnflushedStore}, [&] {
            return Explanation{
                fmt::format("{} reads global memory whose new value may still be in the data cache of {}",
                            sites_.CallAt(site), NameCores(PlaceOf(writer, core.place))),
                {{stored.site, fmt::format("stored here; {}", kFlushCure)}}};
          });
    });
  }

  /// A line is written back whole, at the latest when the kernel ends, over whatever a copy has put there meanwhile.
  void FindUndoneCopy(const Core& core, const Access& write, Pipe pipe) {
    ForEachStoredLine(write, [&](uintptr_t /*line*/, CoreId writer, const Stored& stored, uint64_t /*bytes*/) {
      if (stored.flushed != 0) return;
      const SiteId site = sites_.Current(core, pipe);
      reporter_.Report(
          core, {Severity::kError, FindingKind::kCacheCoherence, site, stored.site, Variant::kCopyUndone}, [&] {
            return Explanation{
                fmt::format("{} writes into a 64-byte line that may still be in the data cache of {}; when "
                            "that line is written back, it undoes the copy",
                            sites_.CallAt(site), NameCores(PlaceOf(writer, core.place))),
                {{stored.site, "stored here; write it back with DataCacheCleanAndInvalid before the copy"}}};
          });
    });
  }

  Stores stores_;
  Stores::iterator latest_store_ = stores_.end();
  PerCore<Cache> caches_;
};

}  // namespace

std::unique_ptr<Observer> MakeCacheObserver(Context& context) { return std::make_unique<CacheObserver>(context); }

}  // namespace belay::detail::check
