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

std::vector<bool> FindSectionsThatReach(const ObjectFile& object, size_t target) {
  std::vector<std::vector<size_t>> users(object.section_count());
  for (const ObjectFile::Reference& reference : object.References())
    users[reference.to_section].push_back(reference.from_section);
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
  for (const auto& [section, offset, target] : object.References()) {
    const bool is_entry = offset % sizeof(KernelRecord) == offsetof(KernelRecord, entry);
    if (!is_entry || object.NameOfSection(section) != records) continue;
    const size_t record = offset - offsetof(KernelRecord, entry);
    object.SetByte(section, record + offsetof(KernelRecord, reaches_own_unit), reaches[target] ? 1 : 0);
  }
  object.Save();
}

bool HasCubeInstructions(const ObjectFile& object) { return FindMark(object, CoreKind::kCube) != 0; }

}  // namespace belay::compiler
