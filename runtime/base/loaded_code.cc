#include "runtime/base/loaded_code.h"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include <utility>
#include "belay/base/kernel_record.h"
#include "runtime/base/error.h"

namespace belay {
namespace {

using ProgramHeader = ElfW(Phdr);
using Visitor = std::function<void(const dl_phdr_info& module, std::span<const ProgramHeader> headers)>;

void ForEachModule(Visitor visit) {
  const auto call = [](dl_phdr_info* module, size_t /*size*/, void* visitor) {
    (*static_cast<Visitor*>(visitor))(*module, {module->dlpi_phdr, module->dlpi_phnum});
    return 0;
  };
  dl_iterate_phdr(call, &visit);
}

std::span<const std::byte> BytesOf(const dl_phdr_info& module, const ProgramHeader& header) {
  return {reinterpret_cast<const std::byte*>(module.dlpi_addr + header.p_vaddr), header.p_memsz};
}

void AppendSegments(const dl_phdr_info& module, std::span<const ProgramHeader> headers, std::vector<Segment>& all) {
  for (const ProgramHeader& header : headers) {
    if (header.p_type == PT_LOAD) all.push_back({BytesOf(module, header), (header.p_flags & PF_W) != 0});
  }
}

/// Calls `visit(text)` for each of Belay's notes in a segment of notes.
template <typename Visit>
void ForEachNote(std::span<const std::byte> notes, size_t alignment, Visit visit) {
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes.size();) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(&notes[at]);
    const char* owner = reinterpret_cast<const char*>(note + 1);
    const size_t text = detail::RoundUpTo(at + sizeof(*note) + note->n_namesz, alignment);
    if (note->n_namesz == sizeof(BELAY_NOTE_OWNER) && std::strcmp(owner, BELAY_NOTE_OWNER) == 0)
      visit(reinterpret_cast<const char*>(&notes[text]));
    at = detail::RoundUpTo(text + note->n_descsz, alignment);
  }
}

template <typename Visit>
void ForEachNoteOf(const dl_phdr_info& module, std::span<const ProgramHeader> headers, Visit visit) {
  for (const ProgramHeader& header : headers) {
    if (header.p_type == PT_NOTE) ForEachNote(BytesOf(module, header), std::max<size_t>(header.p_align, 4), visit);
  }
}

}  // namespace

std::vector<Segment> LoadedSegments() {
  std::vector<Segment> segments;
  ForEachModule([&](const dl_phdr_info& module, std::span<const ProgramHeader> headers) {
    AppendSegments(module, headers, segments);
    const auto variables = std::ranges::find(headers, PT_TLS, &ProgramHeader::p_type);
    if (variables != headers.end() && module.dlpi_tls_data != nullptr)
      segments.push_back({{static_cast<const std::byte*>(module.dlpi_tls_data), variables->p_memsz}, true});
  });
  return segments;
}

std::vector<Segment> SegmentsOfModuleAt(const void* address) {
  std::vector<Segment> found;
  ForEachModule([&](const dl_phdr_info& module, std::span<const ProgramHeader> headers) {
    std::vector<Segment> own;
    AppendSegments(module, headers, own);
    if (std::ranges::any_of(own, [&](const Segment& segment) { return segment.Contains(address); })) found = own;
  });
  return found;
}

std::vector<const char*> NotesOfModuleAt(const void* address) {
  std::vector<const char*> notes;
  ForEachModule([&](const dl_phdr_info& module, std::span<const ProgramHeader> headers) {
    const auto holds_address = [&](const ProgramHeader& header) {
      return header.p_type == PT_LOAD && Segment{.bytes = BytesOf(module, header)}.Contains(address);
    };
    if (std::ranges::any_of(headers, holds_address))
      ForEachNoteOf(module, headers, [&](const char* text) { notes.push_back(text); });
  });
  return notes;
}

namespace {

/// A number that grows whenever a module is loaded or unloaded.
uint64_t CountModuleChanges() {
  uint64_t changes = 0;
  const auto read = [](dl_phdr_info* module, size_t /*size*/, void* result) {
    *static_cast<uint64_t*>(result) = module->dlpi_adds + module->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(read, &changes);
  return changes;
}

const detail::Part* FindPartInNotes() {
  using detail::FindPart;
  const auto usual_part = [](detail::Arch arch) { return FindPart(detail::ArchitectureOf(arch).default_part); };
  const detail::Part* chosen = usual_part(detail::kDefaultArch);
  const auto consider = [&](const char* name) {
    const detail::Part* part = FindPart(name);
    if (part == nullptr) return;
    const bool is_newer = detail::Index(part->arch) > detail::Index(chosen->arch);
    if (is_newer || chosen == usual_part(part->arch)) chosen = part;
  };
  ForEachModule([&](const dl_phdr_info& module, std::span<const ProgramHeader> headers) {
    ForEachNoteOf(module, headers, consider);
  });
  return chosen;
}

}  // namespace

const detail::Part& PartOfLoadedKernels() {
  // Each launch asks, and reading the notes would take longer than a short launch does.
  thread_local uint64_t known_changes = 0;
  thread_local const detail::Part* part = nullptr;
  if (const uint64_t changes = CountModuleChanges(); std::exchange(known_changes, changes) != changes)
    part = FindPartInNotes();
  return *part;
}

const detail::Part* PartNamedBy(const std::string& soc) {
  if (soc.empty()) return nullptr;
  const detail::Part* part = detail::FindPart(soc);
  if (part == nullptr) throw Error("BELAY_SOC={} is no known part; `belay info` lists them", soc);
  return part;
}

}  // namespace belay
