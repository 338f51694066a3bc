#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace belay::toolchain {

namespace fs = std::filesystem;

/// These throw Error, with the file's name and the cause.
std::string ReadFile(const fs::path& file);
void WriteFile(const fs::path& file, std::string_view contents);

/// A new private folder, removed with all that it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace belay::toolchain
