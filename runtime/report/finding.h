// What Belay tells the user about a kernel, and how it is printed.
#pragma once

#include <string>
#include <vector>

#include "belay/base/kernel_record.h"
#include "belay/core/report.h"
#include "runtime/report/source_site.h"

namespace belay::detail {

struct Note {
  SourceSite site;
  std::string message;
};

struct Finding {
  Severity severity = Severity::kError;
  FindingKind kind;
  SourceSite site;
  std::string message;
  std::vector<Note> notes;
  std::string kernel;
  SourceFrame kernel_frame;  ///< Stands in for a site without line information.
  std::string cores;

  /// The line that `at` stands for.
  const SourceFrame& FrameOf(const SourceSite& at) const {
    return at.frames.empty() ? kernel_frame : at.frames.front();
  }
};

/// A finding at `site`, with the kernel's name and line filled in.
Finding MakeFinding(FindingKind kind, const KernelRecord& kernel, SourceSite site, std::string message);

/// "DataCopy: message", if the call is known.
std::string WithCallName(const SourceSite& site, const std::string& message);

/// "vector core 3", or "vector core 3 (and 2 more cores)".
std::string NameCores(const CorePlace& first, size_t others = 0);

BELAY_API std::string Format(const Finding& finding);

/// Writes to standard error, after what the program has written to standard output.
void Print(const Finding& finding);

}  // namespace belay::detail
