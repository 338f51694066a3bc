#include "runtime/compiler/cache/cache_folder.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"

namespace belay::compiler {
namespace {

/// Many systems give each user a group of their own, and let it write to every new folder.
bool IsPrivateGroup(gid_t id) {
  const passwd* user = getpwuid(geteuid());
  const group* members = getgrgid(id);
  return user != nullptr && members != nullptr && user->pw_gid == id &&
         std::strcmp(user->pw_name, members->gr_name) == 0 && members->gr_mem[0] == nullptr;
}

/// Makes the folder if it is missing. Returns why it cannot be used, if it cannot.
std::optional<std::string> Prepare(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder.parent_path(), error);
  if (error) return error.message();
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) return std::strerror(errno);
  struct stat link = {};
  struct stat status = {};
  if (lstat(folder.c_str(), &link) != 0 || stat(folder.c_str(), &status) != 0) return std::strerror(errno);
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  if (status.st_uid != geteuid() || (link.st_uid != geteuid() && link.st_uid != 0)) return "another user owns it";
  if ((status.st_mode & S_IWOTH) != 0 || ((status.st_mode & S_IWGRP) != 0 && !IsPrivateGroup(status.st_gid)))
    return "others can write to it; empty it and run chmod go-w on it";
  if (access(folder.c_str(), R_OK | W_OK | X_OK) != 0) return std::strerror(errno);
  return std::nullopt;
}

std::optional<fs::path> TryFolder(std::string_view variable, const fs::path& name) {
  fs::path folder = fs::absolute(name);
  if (!folder.has_filename()) folder = folder.parent_path();
  const std::optional<std::string> obstacle = Prepare(folder);
  if (!obstacle) return folder;
  Log(LogLevel::kWarning, "the cache cannot be in {}, which {} gives: {}", folder.string(), variable, *obstacle);
  return std::nullopt;
}

std::optional<fs::path> ChooseFolder() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"BELAY_CACHE", ""}, {"XDG_CACHE_HOME", "belay"}, {"HOME", ".cache/belay"}};
  for (const auto& [variable, below] : kPlaces) {
    const std::string value = Variable(variable);
    if (value.empty()) continue;
    if (std::optional<fs::path> folder = TryFolder(variable, fs::path(value) / below)) return folder;
  }
  return TryFolder("TMPDIR", fs::temp_directory_path() / fmt::format("belay-cache-{}", geteuid()));
}

}  // namespace

const std::optional<fs::path>& CacheFolder() {
  static const std::optional<fs::path> folder = ChooseFolder();
  return folder;
}

const fs::path& RequireCacheFolder() {
  if (!CacheFolder()) throw Error("there is no folder to build in; set BELAY_CACHE to one that only you can write");
  if (const std::optional<std::string> obstacle = Prepare(*CacheFolder()))
    throw Error("the cache can no longer be in {}: {}", CacheFolder()->string(), *obstacle);
  return *CacheFolder();
}

}  // namespace belay::compiler
