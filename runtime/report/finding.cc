#include "runtime/report/finding.h"

#include <fmt/core.h>

#include <cstdio>
#include <fstream>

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

std::string NameCores(const CorePlace& first, size_t others) {
  const std::string name = fmt::format("{} core {}", NameOf(first.kind), first.index());
  return others == 0 ? name : fmt::format("{} (and {} more core{})", name, others, others == 1 ? "" : "s");
}

std::string Format(const Finding& finding) {
  const SourceFrame& frame = finding.FrameOf(finding.site);
  std::string text =
      fmt::format("{}:{}: {}: [{}] {}\n", frame.file, frame.line,
                  finding.severity == Severity::kError ? "error" : "warning", NameOf(finding.kind), finding.message);
  text += QuoteLine(frame) + FormatCallers(finding.site);
  for (const Note& note : finding.notes)
    text += FormatNote(finding.FrameOf(note.site), note.message) + FormatCallers(note.site);
  return text + fmt::format("  in kernel {}{}{}\n", finding.kernel, finding.cores.empty() ? "" : ", ", finding.cores);
}

void Print(const Finding& finding) {
  std::fflush(stdout);
  std::fputs(Format(finding).c_str(), stderr);
}

}  // namespace belay::detail
