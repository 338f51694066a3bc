#include "runtime/compiler/cache/cache.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/log.h"

namespace belay::compiler {
namespace {

constexpr int kMostAttempts = 3;

uintmax_t LimitInBytes() { return uintmax_t{ProcessSettings().cache_mib} << 20; }

/// BELAY_CACHE may name a folder that holds other files too.
bool IsEntry(const fs::path& file) {
  const std::string stem = file.stem();
  return stem.size() == Hash().Hex().size() && stem.find_first_not_of("0123456789abcdef") == std::string::npos &&
         std::ranges::count(std::array{".key", ".pch", ".program", ".sources", ".asc", ".h"}, file.extension()) != 0;
}

fs::path KeyFile(const Hash& key) { return *CacheFolder() / (key.Hex() + ".key"); }

/// Removes the entries that were used longest ago, until the cache is within its limit, and what killed builds have
/// left.
void Trim() {
  static std::once_flag swept;
  std::call_once(swept, [] {
    ScratchFolder::RemoveAbandoned(*CacheFolder());
    ScratchFolder::RemoveAbandoned(fs::temp_directory_path());
  });
  // A build that is under way may have been promised a recent entry.
  const fs::file_time_type recent = fs::file_time_type::clock::now() - std::chrono::minutes(10);
  const uintmax_t limit = LimitInBytes();
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (fs::directory_iterator entry(*CacheFolder(), error), end; entry != end; entry.increment(error)) {
    const fs::file_time_type used = entry->last_write_time(error);
    if (!error && IsEntry(entry->path())) newest_first.emplace(used, entry->path());
  }
  uintmax_t total = 0;
  for (const auto& [used, file] : newest_first) {
    constexpr uintmax_t kDiskBlockBytes = 4096;
    const uintmax_t size = fs::file_size(file, error);
    if (error) continue;
    total += std::max(size, kDiskBlockBytes);
    if (total > limit && used < recent) fs::remove(file, error);
  }
}

/// The entry appears whole or not at all.
void MoveIntoCache(const fs::path& file, const fs::path& entry) {
  for (int attempt = 1;; ++attempt) {
    try {
      const fs::path& cache = RequireCacheFolder();
      std::error_code on_another_disk;
      fs::rename(file, entry, on_another_disk);
      if (!on_another_disk) return;
      const ScratchFolder draft(cache);
      fs::copy_file(file, draft / "entry");
      return fs::rename(draft / "entry", entry);
    } catch (const std::runtime_error&) {
      // The folder may have been deleted between two of the steps.
      if (attempt == kMostAttempts) throw;
    }
  }
}

/// The paths that the cache has given out in this process. Builds use them as inputs.
class EntriesInUse {
 public:
  fs::path Add(fs::path entry) {
    const std::lock_guard lock(mutex_);
    entries_.insert(entry);
    return entry;
  }

  /// Forgets those that have been deleted, and counts all that ever were.
  size_t CountDeleted() {
    const std::lock_guard lock(mutex_);
    deleted_ += std::erase_if(entries_, [](const fs::path& entry) { return !fs::exists(entry); });
    return deleted_;
  }

 private:
  std::mutex mutex_;
  std::set<fs::path> entries_;
  size_t deleted_ = 0;
};

EntriesInUse& InUse() {
  static EntriesInUse entries;
  return entries;
}

}  // namespace

Hash& Hash::Add(std::string_view bytes) {
  const XXH128_hash_t part = XXH3_128bits(bytes.data(), bytes.size());
  const uint64_t chain[] = {low_, high_, part.low64, part.high64};
  const XXH128_hash_t whole = XXH3_128bits(chain, sizeof(chain));
  low_ = whole.low64;
  high_ = whole.high64;
  return *this;
}

Hash& Hash::Add(const Command& words) {
  for (const std::string& word : words) Add(word);
  return *this;
}

Hash& Hash::Add(const Hash& other) {
  const uint64_t words[] = {other.low_, other.high_};
  return Add(std::string_view(reinterpret_cast<const char*>(words), sizeof(words)));
}

std::optional<Hash> Hash::OfContents(std::string_view file) {
  const int descriptor = open(std::string(file).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return std::nullopt;
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  char piece[1 << 16];
  for (ssize_t bytes = 0; (bytes = read(descriptor, piece, sizeof(piece))) > 0;)
    XXH3_128bits_update(state.get(), piece, bytes);
  close(descriptor);
  const XXH128_hash_t digest = XXH3_128bits_digest(state.get());
  return Hash().Add(std::string_view(reinterpret_cast<const char*>(&digest), sizeof(digest)));
}

Hash& Hash::AddIdentity(const fs::path& file) {
  return Add(fmt::format("{} {} {}", fs::canonical(file).string(), fs::file_size(file),
                         fs::last_write_time(file).time_since_epoch().count()));
}

std::string Hash::Hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

std::optional<fs::path> FindInCache(const Hash& key) {
  if (!CacheFolder()) return std::nullopt;
  std::string name;
  std::ifstream(KeyFile(key)) >> name;
  const fs::path entry = *CacheFolder() / fs::path(name).filename();
  if (!IsEntry(entry)) return std::nullopt;
  std::error_code ignored;
  for (const fs::path& file : {KeyFile(key), entry})
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  if (Hash::OfContents(entry.native()).value_or(Hash()).Hex() != entry.stem()) return std::nullopt;
  return InUse().Add(entry);
}

fs::path KeepInCache(const Hash& key, const fs::path& file, std::string_view extension) {
  const fs::path entry = RequireCacheFolder() / Hash::OfContents(file.native()).value().Hex().append(extension);
  Trim();
  const ScratchFolder scratch;
  WriteFile(scratch / "key", entry.filename().string());
  MoveIntoCache(scratch / "key", KeyFile(key));
  MoveIntoCache(file, entry);
  return InUse().Add(entry);
}

fs::path LinksInCache(const Hash& key, const std::map<fs::path, fs::path>& links, const fs::path& empty_folder) {
  const fs::path folder = RequireCacheFolder() / (key.Hex() + ".links");
  fs::create_directories(folder / empty_folder);
  for (const auto& [name, target] : links) {
    // Another process may be making the same link.
    std::error_code ignored;
    const fs::path present = fs::read_symlink(folder / name, ignored);
    if (present == target) continue;
    if (!present.empty()) fs::remove(folder / name, ignored);
    fs::create_directories((folder / name).parent_path(), ignored);
    fs::create_symlink(target, folder / name, ignored);
  }
  InUse().Add(folder / empty_folder);
  return folder;
}

void RetryIfEntriesVanish(const std::function<void()>& steps) {
  for (int attempt = 1;; ++attempt) {
    const size_t deleted_before = InUse().CountDeleted();
    try {
      return steps();
    } catch (...) {
      if (attempt == kMostAttempts || InUse().CountDeleted() == deleted_before) throw;
      Log(LogLevel::kWarning, "files were deleted from the cache during the build, which starts again");
    }
  }
}

}  // namespace belay::compiler
