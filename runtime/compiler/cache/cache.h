// Files that Belay keeps between runs. An entry is named by the hash of its contents, so damage shows, and is found by
// a key: the hash of all that it was made from. It appears whole or not at all, so processes can share the folder, and
// a deleted entry only costs time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/process.h"

namespace belay::compiler {

class Hash {
 public:
  Hash& Add(std::string_view bytes);
  Hash& Add(const Command& words);
  /// Adds what a file holds, or that it cannot be read.
  Hash& AddContents(const std::filesystem::path& file);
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

/// The entry that was kept under `key`, unless it is gone or damaged. It counts as just used.
std::optional<std::filesystem::path> FindInCache(const Hash& key);

/// Moves `file`, which is in a scratch folder within the cache, to an entry. Throws if the cache cannot be written.
std::filesystem::path KeepInCache(const Hash& key, const std::filesystem::path& file, std::string_view extension);

}  // namespace belay::compiler
