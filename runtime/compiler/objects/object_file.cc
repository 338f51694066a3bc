#include "runtime/compiler/objects/object_file.h"

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::compiler {

ObjectFile::ObjectFile(fs::path file) : file_(std::move(file)), bytes_(ReadFile(file_)) {
  if (!bytes_.starts_with(ELFMAG) || bytes_.size() < sizeof(Elf64_Ehdr) || header().e_ident[EI_CLASS] != ELFCLASS64) {
    throw Error("the compiler wrote no 64-bit ELF object; remove options such as -m32 and -emit-llvm");
  }
  for (size_t i = 0; i < sections().size(); ++i) {
    if (sections()[i].sh_type == SHT_SYMTAB) symbol_table_ = i;
    if (sections()[i].sh_type == SHT_SYMTAB_SHNDX) extended_indices_ = i;
  }
}

// With more than 65,279 sections, counts and indices move out of their 16-bit fields.

std::span<const Elf64_Shdr> ObjectFile::sections() const {
  const auto* first = reinterpret_cast<const Elf64_Shdr*>(bytes_.data() + header().e_shoff);
  return {first, header().e_shnum != 0 ? header().e_shnum : first->sh_size};
}

std::string_view ObjectFile::NameOf(const Elf64_Shdr& section) const {
  const size_t names = header().e_shstrndx != SHN_XINDEX ? header().e_shstrndx : sections()[0].sh_link;
  return bytes_.data() + sections()[names].sh_offset + section.sh_name;
}

std::string_view ObjectFile::NameOf(const Elf64_Sym& symbol) const {
  return bytes_.data() + sections()[sections()[symbol_table_].sh_link].sh_offset + symbol.st_name;
}

size_t ObjectFile::SectionOf(const Elf64_Sym& symbol) const {
  if (symbol.st_shndx == SHN_XINDEX)
    return EntriesOf<Elf64_Word>(sections()[extended_indices_])[&symbol - symbols().data()];
  return symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
}

void ObjectFile::Save() const { WriteFile(file_, bytes_); }

}  // namespace belay::compiler
