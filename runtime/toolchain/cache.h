// Files that Belay keeps between runs. An entry's name is a hash of all that it was made from, and it appears whole or
// not at all, so processes can share the folder and a deleted entry only costs time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/toolchain/process.h"

namespace belay::toolchain {

class Hash {
 public:
  Hash& Add(std::string_view bytes);
  Hash& Add(const Command& words);
  /// Stands for a large file, such as the compiler, by its name, size and time.
  Hash& AddIdentity(const std::filesystem::path& file);

  uint64_t number() const { return low_; }
  std::string Hex() const;

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

/// BELAY_CACHE, or a folder of the user's. Empty if none can be written.
const std::optional<std::filesystem::path>& CacheFolder();

/// Whether the entry exists. If so it counts as just used.
bool UseCacheEntry(const std::filesystem::path& entry);

/// Removes the entries that were used longest ago, until the cache is within its limit.
void TrimCache();

}  // namespace belay::toolchain
