#pragma once

#include <optional>
#include <set>
#include <string>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// A source as the vendor's pass for the host would see it. It is preprocessed at most once, and only if one of the
/// user's files names a macro of the device.
class HostText {
 public:
  HostText(const Options& options, const Input& source) : options_(options), source_(source) {}

  /// The preprocessed text of a pass, with the host's form of the host's code.
  std::string JoinWith(std::string device_text);

  /// The files that the host's text was made from.
  const std::set<std::string>& files() const { return files_; }

 private:
  bool IsNeeded(const std::string& device_text) const;
  std::string Preprocess();

  const Options& options_;
  const Input& source_;
  std::optional<std::string> text_;  ///< Empty if the device's text serves for both.
  std::set<std::string> files_;
};

}  // namespace belay::compiler
