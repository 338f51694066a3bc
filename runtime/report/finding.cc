#include "runtime/report/finding.h"

#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <set>

namespace belay::detail {
namespace {

std::string QuoteLine(const SourceFrame& frame) {
  std::ifstream file(frame.path);
  std::string text;
  for (int line = 0; line < frame.line; ++line) {
    if (!std::getline(file, text)) return {};
  }
  if (text.ends_with('\r')) text.pop_back();
  return fmt::format("{:>5} | {}\n", frame.line, text);
}

std::string FormatNote(const SourceFrame& frame, const std::string& message) {
  return fmt::format("{}:{}: note: {}\n", frame.file, frame.line, message);
}

std::string FormatCallers(const SourceSite& site) {
  std::string text;
  for (size_t i = 1; i < site.frames.size(); ++i) {
    const bool recurses =
        site.frames[i].line == site.frames[i - 1].line && site.frames[i].path == site.frames[i - 1].path;
    if (recurses) continue;
    text += FormatNote(site.frames[i], fmt::format("in {}, called from here", site.frames[i - 1].function));
  }
  return text;
}

}  // namespace

Finding MakeFinding(FindingKind kind, const KernelRecord& kernel, SourceSite site, std::string message) {
  return {.kind = kind,
          .site = std::move(site),
          .message = std::move(message),
          .kernel = kernel.name,
          .kernel_frame = {kernel.file, kernel.file, static_cast<int>(kernel.line), kernel.name}};
}

std::string WithCallName(const SourceSite& site, const std::string& message) {
  return site.api_call.empty() ? message : site.api_call + ": " + message;
}

std::string IdentityOf(const Finding& finding, const SourceSite& other_site) {
  const auto line_of = [&](const SourceSite& site) {
    return fmt::format("{}:{}", finding.FrameOf(site).path, finding.FrameOf(site).line);
  };
  // In a loop, two lines race both ways round.
  const std::set<std::string> lines = {line_of(finding.site), line_of(other_site)};
  // Every limit is reported at the kernel's own line, so only the message tells two apart.
  const std::string_view detail = finding.kind == FindingKind::kIncomplete ? std::string_view(finding.message) : "";
  return fmt::format("{} {}{} {} {} {}", NameOf(finding.kind), static_cast<int>(finding.severity),
                     static_cast<int>(finding.effect), *lines.begin(), *lines.rbegin(), detail);
}

std::string Format(const Finding& finding, const Note& note) {
  // A note at the finding's own place, such as its cure, need not repeat the callers.
  const std::string callers = FormatCallers(note.site);
  const bool is_same_place =
      callers == FormatCallers(finding.site) && finding.FrameOf(note.site).line == finding.FrameOf(finding.site).line;
  return FormatNote(finding.FrameOf(note.site), note.message) + (is_same_place ? "" : callers);
}

std::string Format(const Finding& finding) {
  const SourceFrame& frame = finding.FrameOf(finding.site);
  std::string text =
      fmt::format("{}:{}: {}: [{}] {}\n", frame.file, frame.line,
                  finding.severity == Severity::kError ? "error" : "warning", NameOf(finding.kind), finding.message);
  text += QuoteLine(frame) + FormatCallers(finding.site);
  for (const Note& note : finding.notes) text += Format(finding, note);
  if (finding.kernel.empty()) return text + "  in host code\n";
  return text + fmt::format("  in kernel {}{}{}\n", finding.kernel, finding.cores.empty() ? "" : ", ", finding.cores);
}

void Print(const Finding& finding) {
  std::fflush(stdout);
  std::fputs(Format(finding).c_str(), stderr);
}

void PrintAsConsequence(const Finding& finding) {
  const std::string message = fmt::format("for the same reason, {}", finding.message);
  std::fputs(FormatNote(finding.FrameOf(finding.site), message).c_str(), stderr);
}

}  // namespace belay::detail
