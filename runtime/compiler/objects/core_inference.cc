#include "runtime/compiler/objects/core_inference.h"

#include <algorithm>
#include <vector>

#include "belay/base/kernel_record.h"

namespace belay::compiler {
namespace {

using detail::CoreKind;
using detail::KernelRecord;

/// The section of the mark that MarkReaches refers to, or 0.
size_t FindMark(const ObjectFile& object, CoreKind kind) {
  const std::string_view name = kind == CoreKind::kCube ? "belay_reaches_cube" : "belay_reaches_vector";
  const auto mark =
      std::ranges::find(object.symbols(), name, [&](const Elf64_Sym& symbol) { return object.NameOf(symbol); });
  return mark != object.symbols().end() ? object.SectionOf(*mark) : 0;
}

/// Calls `visit(from, offset, to)` for each reference from a place in one section to another section.
template <typename Visit>
void ForEachReference(const ObjectFile& object, Visit visit) {
  for (const Elf64_Shdr& section : object.sections()) {
    if (section.sh_type != SHT_RELA) continue;
    for (const Elf64_Rela& reference : object.EntriesOf<Elf64_Rela>(section)) {
      visit(section.sh_info, reference.r_offset, object.SectionOf(object.symbols()[ELF64_R_SYM(reference.r_info)]));
    }
  }
}

std::vector<bool> FindSectionsThatReach(const ObjectFile& object, size_t target) {
  std::vector<std::vector<size_t>> users(object.sections().size());
  ForEachReference(object, [&](size_t from, size_t /*offset*/, size_t to) { users[to].push_back(from); });
  std::vector<bool> reaches(users.size());
  for (std::vector<size_t> pending = {target}; !pending.empty();) {
    const size_t section = pending.back();
    pending.pop_back();
    if (section == 0 || reaches[section]) continue;
    reaches[section] = true;
    pending.insert(pending.end(), users[section].begin(), users[section].end());
  }
  return reaches;
}

}  // namespace

void RecordReachedUnits(ObjectFile& object, CoreKind pass) {
  const std::vector<bool> reaches = FindSectionsThatReach(object, FindMark(object, pass));
  const std::string_view records = pass == CoreKind::kCube ? kCubeKernelsSection : kInferredKernelsSection;
  ForEachReference(object, [&](size_t from, size_t offset, size_t to) {
    const Elf64_Shdr& section = object.sections()[from];
    if (offset % sizeof(KernelRecord) != offsetof(KernelRecord, entry) || object.NameOf(section) != records) return;
    object.SetByte(section, offset - offsetof(KernelRecord, entry) + offsetof(KernelRecord, reaches_own_unit),
                   reaches[to] ? 1 : 0);
  });
  object.Save();
}

bool HasCubeInstructions(const ObjectFile& object) { return FindMark(object, CoreKind::kCube) != 0; }

}  // namespace belay::compiler
