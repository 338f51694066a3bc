// Chooses the folder of the cache. Programs are run from it, so nobody else may be able to write there.
#pragma once

#include <filesystem>
#include <optional>

namespace belay::compiler {

/// The first usable one of BELAY_CACHE, the user's cache folder and a temporary folder. Each that is passed over is
/// logged as a warning, with the reason.
const std::optional<std::filesystem::path>& CacheFolder();

/// The same, made again if it has been deleted. Throws Error if there is none.
const std::filesystem::path& RequireCacheFolder();

}  // namespace belay::compiler
