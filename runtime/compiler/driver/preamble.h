// The leading part of a source that is worth precompiling.
//
// It is cut from the preprocessed text, so every macro has had its effect and nothing is added that the source did not
// include. A precompiled header made from it, and found again by its hash, cannot change what the source means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace belay::compiler {

struct SplitSource {
  /// Everything up to the end of the SDK's headers and of the system headers right after them. It has no trace of a
  /// file that added no code, so sources that include the same headers share it.
  std::string preamble;
  std::string rest;
};

std::optional<SplitSource> SplitAtPreamble(std::string_view preprocessed);

}  // namespace belay::compiler
