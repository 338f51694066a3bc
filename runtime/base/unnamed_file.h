#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "belay/export.h"

namespace belay {

/// A file without a name, so that nothing is left of it if the process is killed. All throw std::system_error.
class BELAY_EXPORT UnnamedFile {
 public:
  explicit UnnamedFile(std::filesystem::path folder);
  ~UnnamedFile();
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;

  void Append(std::string_view bytes);
  void Read(uint64_t offset, char* to, size_t bytes) const;
  uint64_t size() const { return size_; }
  /// Gives the folder a file of this name and these contents, whole or not at all. One that it replaces lends it
  /// its permissions.
  void SaveAs(const std::string& name) const;

 private:
  [[noreturn]] void Fail() const;

  std::filesystem::path folder_;
  int descriptor_;
  uint64_t size_ = 0;
};

}  // namespace belay
