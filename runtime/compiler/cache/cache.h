// Files that Belay keeps between runs. An entry is named by the hash of its contents, so damage shows, and is found by
// a key: the hash of all that it was made from. It appears whole or not at all, so processes can share the folder, and
// a deleted entry only costs time.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/process.h"
#include "runtime/compiler/cache/cache_folder.h"

namespace belay::compiler {

class Hash {
 public:
  /// Empty if the file cannot be opened.
  static std::optional<Hash> OfContents(std::string_view file);

  Hash& Add(std::string_view bytes);
  Hash& Add(const Command& words);
  Hash& Add(const Hash& other);
  /// Stands for a large file, such as the compiler, by its name, size and time.
  Hash& AddIdentity(const std::filesystem::path& file);

  uint64_t number() const { return low_; }
  std::string Hex() const;

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

/// The entry that was kept under `key`, unless it is gone or damaged. It counts as just used.
std::optional<std::filesystem::path> FindInCache(const Hash& key);

/// Moves `file` to an entry. Build it outside the cache, which may be deleted meanwhile.
/// Throws if the cache cannot be written.
std::filesystem::path KeepInCache(const Hash& key, const std::filesystem::path& file, std::string_view extension);

/// A folder in the cache that holds these symbolic links, by name, and `empty_folder`. Its name depends on
/// `key` alone, so that a new link changes no command that names the folder.
std::filesystem::path LinksInCache(const Hash& key, const std::map<std::filesystem::path, std::filesystem::path>& links,
                                   const std::filesystem::path& empty_folder);

/// Runs `steps`, which use entries as inputs, and runs them again if they fail because one was deleted.
void RetryIfEntriesVanish(const std::function<void()>& steps);

}  // namespace belay::compiler
