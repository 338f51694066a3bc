#include "runtime/compiler/cache/cache.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::compiler {
namespace {

uintmax_t LimitInBytes() {
  constexpr uintmax_t kUsualMebibytes = 2048;
  const char* setting = std::getenv("BELAY_CACHE_MIB");
  if (setting == nullptr || *setting == '\0') return kUsualMebibytes << 20;
  uint32_t mebibytes = 0;
  const char* end = setting + std::strlen(setting);
  if (std::from_chars(setting, end, mebibytes) != std::from_chars_result{end, {}})
    throw Error("BELAY_CACHE_MIB is '{}', and must be a whole number", setting);
  return uintmax_t{mebibytes} << 20;
}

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
         std::ranges::count(std::array{".key", ".pch", ".program", ".sources", ".asc", ".h"}, file.extension()) != 0;
}

fs::path KeyFile(const Hash& key) { return *CacheFolder() / (key.Hex() + ".key"); }

/// Removes the entries that were used longest ago, until the cache is within its limit, and what killed builds have
/// left.
void Trim() {
  // A build that is under way may have been promised a recent entry.
  const fs::file_time_type now = fs::file_time_type::clock::now(), recent = now - std::chrono::minutes(10);
  const uintmax_t limit = LimitInBytes();
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(*CacheFolder(), error)) {
    const fs::file_time_type used = entry.last_write_time(error);
    if (error) continue;
    if (IsEntry(entry.path())) newest_first.emplace(used, entry.path());
    if (ScratchFolder::IsOne(entry.path()) && used < now - std::chrono::days(1)) fs::remove_all(entry.path(), error);
  }
  uintmax_t total = 0;
  for (const auto& [used, file] : newest_first) {
    constexpr uintmax_t kDiskBlockBytes = 4096;
    const uintmax_t size = fs::file_size(file, error);
    if (!error && (total += std::max(size, kDiskBlockBytes)) > limit && used < recent) fs::remove(file, error);
  }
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

Hash& Hash::AddContents(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return Add("missing");
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  char piece[1 << 16];
  for (ssize_t bytes = 0; (bytes = read(descriptor, piece, sizeof(piece))) > 0;)
    XXH3_128bits_update(state.get(), piece, bytes);
  close(descriptor);
  const XXH128_hash_t digest = XXH3_128bits_digest(state.get());
  return Add(std::string_view(reinterpret_cast<const char*>(&digest), sizeof(digest)));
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

std::optional<fs::path> FindInCache(const Hash& key) {
  std::string name;
  std::ifstream(KeyFile(key)) >> name;
  const fs::path entry = *CacheFolder() / fs::path(name).filename();
  if (!IsEntry(entry)) return std::nullopt;
  std::error_code ignored;
  for (const fs::path& file : {KeyFile(key), entry})
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  return Hash().AddContents(entry).Hex() == entry.stem() ? std::optional(entry) : std::nullopt;
}

fs::path KeepInCache(const Hash& key, const fs::path& file, std::string_view extension) {
  fs::path entry = *CacheFolder() / Hash().AddContents(file).Hex().append(extension);
  fs::rename(file, entry);
  ReplaceFile(KeyFile(key), entry.filename().string());
  Trim();
  return entry;
}

}  // namespace belay::compiler
