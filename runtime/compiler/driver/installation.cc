#include "runtime/compiler/driver/installation.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"

namespace belay::compiler {
namespace {

constexpr int kOldestClang = 19;
constexpr int kNewestClangSought = 30;

bool IsProgram(const fs::path& file) { return access(file.c_str(), X_OK) == 0 && !fs::is_directory(file); }

/// This code is in a command, in the runner that lies beside the layout, or in the aclnn library.
fs::path FindLayout() {
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  Dl_info module = {};
  dladdr(reinterpret_cast<void*>(&FindLayout), &module);
  std::error_code unnamed;
  const fs::path module_folder = fs::canonical(module.dli_fname, unnamed).parent_path();
  if (!unnamed && fs::exists(module_folder / "belay/layout.json", unnamed)) return module_folder / "belay/layout.json";
  if (program_folder.filename() == "belay" && fs::exists(program_folder / "layout.json"))
    return program_folder / "layout.json";
  return (program_folder / BELAY_LAYOUT_FROM_PROGRAMS).lexically_normal();
}

Installation Load() {
  const fs::path file = FindLayout();
  try {
    const nlohmann::json layout = nlohmann::json::parse(ReadFile(file));
    const fs::path prefix = fs::canonical(file.parent_path() / layout.at("prefix").get<std::string>());
    const auto resolve = [&](const nlohmann::json& folder) {
      return (prefix / folder.get<std::string>()).lexically_normal();
    };
    Installation installation = {layout.at("version"),           prefix,
                                 resolve(layout.at("programs")), resolve(layout.at("libraries")),
                                 resolve(layout.at("toolkit")),  layout.at("compiler"),
                                 layout.at("shared_flags"),      {}};
    for (const nlohmann::json& entry : layout.at("layers")) {
      Layer& layer = installation.layers.emplace_back(entry.at("name"), entry.at("version"));
      for (const nlohmann::json& folder : entry.at("includes")) layer.include_folders.push_back(resolve(folder));
    }
    return installation;
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} is damaged ({}); install Belay again", file.string(), error.what());
  }
}

}  // namespace

std::string FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return IsProgram(name) ? name : "";
  std::istringstream folders(Variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const fs::path file = fs::path(folder) / name; IsProgram(file)) return file;
  }
  return {};
}

const Installation& Installation::Get() {
  static const Installation installation = Load();
  return installation;
}

std::string Installation::FindCompiler() const {
  if (const std::string& chosen = ProcessSettings().clang; !chosen.empty()) {
    const std::string found = FindProgram(chosen);
    if (found.empty())
      throw Error("BELAY_CLANG names {}, which is not a program; set it to clang++ {} or newer, or unset it", chosen,
                  kOldestClang);
    return found;
  }
  std::string found = FindProgram(built_with);
  for (int major = kOldestClang; found.empty() && major <= kNewestClangSought; ++major)
    found = FindProgram(fmt::format("clang++-{}", major));
  if (found.empty())
    throw Error("cannot find the compiler {}; install clang {} or newer, or name it in BELAY_CLANG", built_with,
                kOldestClang);
  return found;
}

std::string Installation::FindTool(const std::string& name, const std::string& fallback) const {
  const std::string beside_clang = FindProgram(fs::canonical(FindCompiler()).parent_path() / name);
  return beside_clang.empty() && !fallback.empty() ? FindProgram(fallback) : beside_clang;
}

}  // namespace belay::compiler
