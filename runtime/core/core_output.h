#pragma once

#include <string>
#include <string_view>

namespace belay::detail {

/// What one core prints. It is written a line at a time, so that the lines of different cores do not mix.
class CoreOutput {
 public:
  void Append(std::string_view text);
  /// Writes an unfinished last line too.
  void Flush();

 private:
  std::string pending_;
};

}  // namespace belay::detail
