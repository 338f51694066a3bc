#include "runtime/compiler/driver/host_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/clang_flags.h"
#include "runtime/compiler/rewrite/host_view.h"
#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {

std::string HostText::JoinWith(std::string device_text) {
  if (!text_) text_ = IsNeeded(device_text) ? Preprocess() : "";
  return text_->empty() ? std::move(device_text) : JoinHostView(device_text, *text_);
}

bool HostText::IsNeeded(const std::string& device_text) const {
  // An operator's kernel has no host code, and the vendor's CPU mode has only one pass.
  if (options_.filter || IsForCpuDebugging(options_)) return false;
  return std::ranges::any_of(options_.preprocessor_flags, NamesDeviceMacro) ||
         std::ranges::any_of(ListUserFiles(device_text), [](const std::string& file) {
           return fs::is_regular_file(file) && NamesDeviceMacro(ReadFile(file));
         });
}

std::string HostText::Preprocess() {
  const ScratchFolder scratch;
  Command command = PreprocessCommandForHost(options_, source_);
  Append(command, {"-w", source_.text});
  if (const int status = Run(command, {.output = scratch / "text", .errors = scratch / "errors"}); status != 0) {
    // The vendor's tools may compile any other kind of source for the device alone, so an #error there proves nothing.
    if (!source_.is_asc || !options_.instrumented) return "";
    fmt::print(stderr, "{}belay: note: this is in the pass for the host, which defines no __NPU_ARCH__\n",
               ReadFile(scratch / "errors"));
    throw ToolFailed{status};
  }
  std::string text = ReadFile(scratch / "text");
  const TokenList tokens(text);
  for (const Section& section : tokens.sections()) {
    if (section.step == Section::Step::kEnter && !section.quoted_name.starts_with("\"<"))
      files_.insert(section.FileName());
  }
  return text;
}

}  // namespace belay::compiler
