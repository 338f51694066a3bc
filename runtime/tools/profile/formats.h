// The forms in which a profile is written.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "runtime/tools/profile/kernel_profile.h"
#include "runtime/tools/profile/source_files.h"

namespace belay::detail::profile {

/// For the terminal. `launches` of the kernel were alike.
std::string TableOf(const KernelProfile& profile, uint64_t launches);

/// An entry of summary.json.
nlohmann::ordered_json SummaryOf(const KernelProfile& profile, SourceFiles& sources, size_t most_lines = 50);

/// Events of the Chrome trace format, each followed by a comma. The launch is one process, and starts at `start_us`.
std::string TraceEventsOf(const KernelProfile& profile, uint64_t launch, double start_us);

/// A page that needs no other file.
std::string ReportOf(std::span<const KernelProfile> profiles, SourceFiles& files);

/// Bytes that are not UTF-8, which a source file or its name may hold, become replacement characters.
inline std::string Dump(const nlohmann::ordered_json& json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

inline std::string NameOf(const CoreTotals& core) {
  return std::string(detail::NameOf(core.kind)) + " core " + std::to_string(core.index);
}

}  // namespace belay::detail::profile
