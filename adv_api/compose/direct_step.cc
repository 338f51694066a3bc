#include "belay/adv_api/detail/direct_step.h"

#include <algorithm>

#include "adv_api/compose/matrix.h"
#include "belay/isa/library_step.h"

namespace belay::detail {
namespace {

/// Fails unless the tensor holds the span.
LibraryStep::Run RunOf(const Span& span) {
  if (!span.tensor.is_present) return {};
  const Matrix held = RowOf(span.name, span.tensor, std::min<uint64_t>(span.first + span.count, UINT32_MAX));
  return {span.name, held.at + held.BytesOf(span.first), BitsOf(held.type), held.BytesOf(span.count),
          span.first != 0 || span.count == 1};
}

}  // namespace

void Run(const DirectStep& step) noexcept {
  LibraryStep insn = {{}, {}, step.operands.is_element_wise, step.run, step.body};
  std::ranges::transform(step.operands.results, insn.writes, RunOf);
  std::ranges::transform(step.operands.sources, insn.reads, RunOf);
  Issue(insn);
}

}  // namespace belay::detail
