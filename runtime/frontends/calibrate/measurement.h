// A launch whose time on a device is known.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "runtime/tools/profile/recording.h"

namespace belay::frontends::calibrate {

/// A pipe whose mean busy time the vendor's profiler reports, under the stem of that column's name.
struct MeasuredPipe {
  std::string_view name;
  detail::CoreKind kind;
  detail::Pipe pipe;
};

inline constexpr MeasuredPipe kMeasuredPipes[] = {
    {"aic_mac", detail::CoreKind::kCube, detail::Pipe::kCube},
    {"aic_mte1", detail::CoreKind::kCube, detail::Pipe::kMte1},
    {"aic_mte2", detail::CoreKind::kCube, detail::Pipe::kMte2},
    {"aic_fixpipe", detail::CoreKind::kCube, detail::Pipe::kFixpipe},
    {"aiv_vec", detail::CoreKind::kVector, detail::Pipe::kVector},
    {"aiv_mte2", detail::CoreKind::kVector, detail::Pipe::kMte2},
    {"aiv_mte3", detail::CoreKind::kVector, detail::Pipe::kMte3},
};

/// In microseconds: the whole launch, and then each of kMeasuredPipes, with 0 for those that are not known.
using Times = std::array<double, 1 + std::size(kMeasuredPipes)>;

struct Measurement {
  double us() const { return times[0]; }
  detail::Arch arch() const { return recording.part->arch; }

  std::string program;  ///< The rows of a program are left out together.
  std::string variant;
  std::string size;  ///< Variants are compared only at one size.
  std::string recording_file, source;
  Times times;
  detail::profile::Recording recording;
};

}  // namespace belay::frontends::calibrate
