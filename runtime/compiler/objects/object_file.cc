#include "runtime/compiler/objects/object_file.h"

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::compiler {
namespace {

template <typename T>
T* Require(T* result) {
  if (result == nullptr) throw Error("cannot read the compiler's object: {}", elf_errmsg(-1));
  return result;
}

}  // namespace

const Elf64_Shdr& ObjectFile::HeaderOf(size_t section) const {
  return *Require(elf64_getshdr(elf_getscn(elf_.get(), section)));
}

template <typename Entry>
std::span<const Entry> ObjectFile::EntriesOf(size_t section) const {
  const Elf_Data* data = Require(elf_getdata(elf_getscn(elf_.get(), section), nullptr));
  return {static_cast<const Entry*>(data->d_buf), data->d_size / sizeof(Entry)};
}

ObjectFile::ObjectFile(fs::path file) : file_(std::move(file)), bytes_(ReadFile(file_)) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
  if (elf64_getehdr(elf_.get()) == nullptr)
    throw Error("the compiler wrote no 64-bit ELF object; remove options such as -m32 and -emit-llvm");
  for (size_t section = 0, count = section_count(); section < count; ++section) {
    const Elf64_Shdr& header = HeaderOf(section);
    if (header.sh_type == SHT_SYMTAB) {
      symbols_ = EntriesOf<Elf64_Sym>(section);
      symbol_names_ = header.sh_link;
    } else if (header.sh_type == SHT_SYMTAB_SHNDX) {
      extended_indices_ = EntriesOf<Elf64_Word>(section);
    }
  }
}

size_t ObjectFile::section_count() const {
  size_t count = 0;
  elf_getshdrnum(elf_.get(), &count);
  return count;
}

std::string_view ObjectFile::NameOfSection(size_t section) const {
  size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  return Require(elf_strptr(elf_.get(), names, HeaderOf(section).sh_name));
}

std::string_view ObjectFile::NameOf(const Elf64_Sym& symbol) const {
  return Require(elf_strptr(elf_.get(), symbol_names_, symbol.st_name));
}

size_t ObjectFile::SectionOf(const Elf64_Sym& symbol) const {
  if (symbol.st_shndx == SHN_XINDEX) return extended_indices_[&symbol - symbols_.data()];
  return symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
}

std::vector<ObjectFile::Reference> ObjectFile::References() const {
  std::vector<Reference> references;
  for (size_t section = 0, count = section_count(); section < count; ++section) {
    const Elf64_Shdr& header = HeaderOf(section);
    if (header.sh_type != SHT_RELA) continue;
    for (const Elf64_Rela& relocation : EntriesOf<Elf64_Rela>(section)) {
      references.push_back({.from_section = header.sh_info,
                            .offset = relocation.r_offset,
                            .to_section = SectionOf(symbols_[ELF64_R_SYM(relocation.r_info)])});
    }
  }
  return references;
}

void ObjectFile::SetByte(size_t section, size_t offset, uint8_t value) {
  bytes_.at(HeaderOf(section).sh_offset + offset) = static_cast<char>(value);
}

void ObjectFile::Save() const { WriteFile(file_, bytes_); }

}  // namespace belay::compiler
