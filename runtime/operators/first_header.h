// Finds the header that a source starts with, which sources that have it in common can share precompiled.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace belay::operators {

/// The header that `source` includes before anything but comments and the headers `<name>` in `already_read`. There is
/// none unless it is found from the source's own folder, and is guarded against a second reading.
std::optional<std::filesystem::path> FirstHeaderOf(const std::filesystem::path& source,
                                                   const std::set<std::string>& already_read);

}  // namespace belay::operators
