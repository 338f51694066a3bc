#include "runtime/core/core_output.h"

#include <cstdio>

namespace belay::detail {

void CoreOutput::Append(std::string_view text) {
  // What is pending holds no line break, so only the new text is searched.
  const size_t whole_lines = text.rfind('\n') + 1;
  pending_ += text.substr(0, whole_lines);
  if (whole_lines != 0) Flush();
  pending_ += text.substr(whole_lines);
}

void CoreOutput::Flush() {
  if (pending_.empty()) return;
  std::fwrite(pending_.data(), 1, pending_.size(), stdout);
  pending_.clear();
}

}  // namespace belay::detail
