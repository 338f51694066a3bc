#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace belay::compiler {

struct Layer {
  std::string name;
  std::string version;
  std::vector<std::filesystem::path> include_folders;
};

/// The program of this name, which is sought on PATH unless it has a slash. Empty if there is none.
std::string FindProgram(const std::string& name);

/// Where the parts of this Belay are, in a build tree or under an install prefix. It is found from the running
/// program's own place, so a prefix may be moved.
struct Installation {
  static const Installation& Get();

  /// The clang to run. Throws Error if there is none.
  std::string FindCompiler() const;
  /// A tool that comes with that clang, such as llvm-objcopy, or else `fallback` from PATH. Empty if there is neither.
  std::string FindTool(const std::string& name, const std::string& fallback) const;

  std::string version;
  std::filesystem::path prefix;
  std::filesystem::path program_folder;
  std::filesystem::path library_folder;
  /// Stands in for the vendor's toolkit: the value of ASCEND_HOME_PATH.
  std::filesystem::path toolkit_folder;
  std::string built_with;
  /// Flags that Belay's libraries were built with and that programs must share, such as sanitizers.
  std::vector<std::string> shared_flags;
  /// From the lowest up.
  std::vector<Layer> layers;
};

}  // namespace belay::compiler
