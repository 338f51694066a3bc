#include "runtime/toolchain/cache.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <chrono>
#include <cstdlib>
#include <map>

#include "runtime/toolchain/files.h"

namespace belay::toolchain {
namespace {

constexpr uintmax_t kCacheLimitBytes = uintmax_t{2} << 30;

/// Programs are run from the cache, so a folder that another user owns is of no use.
bool Prepare(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  struct stat status = {};
  return stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() && access(folder.c_str(), W_OK | X_OK) == 0;
}

std::optional<fs::path> ChooseFolder() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"BELAY_CACHE", ""}, {"XDG_CACHE_HOME", "belay"}, {"HOME", ".cache/belay"}};
  for (const auto& [variable, below] : kPlaces) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0' && Prepare(fs::path(value) / below))
      return fs::absolute(fs::path(value) / below);
  }
  const fs::path temporary = fs::temp_directory_path() / fmt::format("belay-cache-{}", geteuid());
  return Prepare(temporary) ? std::optional(temporary) : std::nullopt;
}

/// BELAY_CACHE may name a folder that holds other files too.
bool IsEntry(const fs::path& file) {
  const std::string stem = file.stem();
  return stem.size() == Hash().Hex().size() && stem.find_first_not_of("0123456789abcdef") == std::string::npos &&
         (file.extension() == ".pch" || file.extension() == ".program" || file.extension() == ".sources" ||
          file.extension() == ".asc" || file.extension() == ".h");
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

Hash& Hash::AddIdentity(const fs::path& file) {
  return Add(fmt::format("{} {} {}", fs::canonical(file).string(), fs::file_size(file),
                         fs::last_write_time(file).time_since_epoch().count()));
}

std::string Hash::Hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

const std::optional<fs::path>& CacheFolder() {
  static const std::optional<fs::path> folder = ChooseFolder();
  return folder;
}

bool UseCacheEntry(const fs::path& entry) {
  std::error_code error;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), error);
  return fs::exists(entry, error);
}

void TrimCache() {
  if (!CacheFolder()) return;
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(*CacheFolder(), error)) {
    if (IsEntry(entry.path())) newest_first.emplace(entry.last_write_time(error), entry.path());
  }
  uintmax_t total = 0;
  for (const auto& [time, file] : newest_first) {
    const uintmax_t size = fs::file_size(file, error);
    if (!error && (total += size) > kCacheLimitBytes) fs::remove(file, error);
  }
}

}  // namespace belay::toolchain
