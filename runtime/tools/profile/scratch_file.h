#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "belay/export.h"

namespace belay::detail::profile {

/// A file without a name, so that nothing is left of it if the process is killed. All throw std::system_error.
class BELAY_EXPORT ScratchFile {
 public:
  explicit ScratchFile(std::filesystem::path folder);
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  void Append(std::string_view bytes);
  void Read(uint64_t offset, char* to, size_t bytes) const;
  uint64_t size() const { return size_; }
  /// Gives the folder a file of this name and these contents, whole or not at all.
  void SaveAs(const std::string& name) const;

 private:
  [[noreturn]] void Fail() const;

  std::filesystem::path folder_;
  int descriptor_;
  uint64_t size_ = 0;
};

}  // namespace belay::detail::profile
