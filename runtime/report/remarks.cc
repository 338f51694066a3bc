#include "runtime/report/remarks.h"

#include "runtime/base/loaded_code.h"
#include "runtime/base/remark_note.h"
#include "runtime/report/suppressions.h"

namespace belay::detail {

std::vector<Finding> RemarksOn(const KernelRecord& kernel, uint64_t thread_stack_bytes) {
  std::vector<Finding> findings;
  if (!kernel.instrumented) return findings;
  for (const char* note : NotesOfModuleAt(&kernel)) {
    const std::optional<Remark> remark = ParseRemark(note);
    if (!remark || remark->unit != kernel.unit || (remark->kernel_line != 0 && remark->kernel_line != kernel.line))
      continue;
    if (remark->thread_stack_bytes != 0 && remark->thread_stack_bytes <= thread_stack_bytes) continue;
    SourceSite site;
    if (remark->line != 0)
      site.frames = {{.file = remark->file, .path = remark->path, .line = remark->line, .function = remark->function}};
    findings.push_back(MakeFinding(ParseKind(remark->kind), kernel, std::move(site), remark->message));
    findings.back().severity = Severity::kWarning;
  }
  return findings;
}

}  // namespace belay::detail
