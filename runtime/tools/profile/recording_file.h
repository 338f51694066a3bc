// A recording as a file, which can be timed again under other constants.
//
// It starts with the line "belay recording VERSION". Frames of zstd with checksums follow: first a JSON object that
// describes the launch, and then the chunks of each core's tape. It holds amounts and addresses, and none of the
// kernel's data.
#pragma once

#include <filesystem>

#include "runtime/tools/profile/recording.h"

namespace belay::detail::profile {

inline constexpr int kRecordingVersion = 1;

/// Throws std::system_error.
BELAY_EXPORT void SaveRecording(const Recording& recording, const std::filesystem::path& folder,
                                const std::string& name);

/// Throws Error, for a file of another version too.
BELAY_EXPORT Recording LoadRecording(const std::filesystem::path& file);

}  // namespace belay::detail::profile
