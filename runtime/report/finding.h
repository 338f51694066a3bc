// What Belay tells the user about a kernel, and how it is printed.
#pragma once

#include <string>
#include <vector>

#include "belay/base/kernel_record.h"
#include "belay/export.h"
#include "belay/isa/finding_kind.h"
#include "runtime/report/source_site.h"

namespace belay::detail {

struct Note {
  SourceSite site;
  std::string message;
};

/// What a finding did to the run, besides being reported.
enum class Effect : uint8_t { kNone, kSkipsInstruction, kStopsLaunch };

struct Finding {
  Severity severity = Severity::kError;
  FindingKind kind;
  Effect effect = Effect::kNone;
  SourceSite site;
  std::string message;
  std::vector<Note> notes;
  std::string kernel;  ///< Empty for a finding in host code.
  /// Stands in for a site without line information.
  SourceFrame kernel_frame = {.file = "(code built without -g)", .path = "(code built without -g)"};
  std::string cores;
  /// Findings that one edit would cure have the same text here, and reach their sink in a row. It may be empty.
  std::string cause;

  /// The line that `at` stands for.
  const SourceFrame& FrameOf(const SourceSite& at) const {
    return at.frames.empty() ? kernel_frame : at.frames.front();
  }
};

/// A finding at `site`, with the kernel's name and line filled in.
Finding MakeFinding(FindingKind kind, const KernelRecord& kernel, SourceSite site, std::string message);

/// "DataCopy: message", if the call is known.
std::string WithCallName(const SourceSite& site, const std::string& message);

/// A text that is the same for two findings if they have one kind and one pair of lines. `other_site` is the other side
/// of a race.
std::string IdentityOf(const Finding& finding, const SourceSite& other_site = {});

BELAY_API std::string Format(const Finding& finding);
std::string Format(const Finding& finding, const Note& note);

/// Writes to standard error, after what the program has written to standard output.
void Print(const Finding& finding);
/// Writes one line, for a finding that has the cause of the one before it.
void PrintAsConsequence(const Finding& finding);

}  // namespace belay::detail
