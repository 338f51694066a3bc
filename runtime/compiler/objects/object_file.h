#pragma once

#include <libelf.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace belay::compiler {

/// A relocatable 64-bit ELF file that clang has just written. Sections are named by their index.
class ObjectFile {
 public:
  /// A place in one section that refers to a symbol of another. `to_section` is 0 for an undefined symbol.
  struct Reference {
    size_t from_section;
    size_t offset;
    size_t to_section;
  };

  /// Throws Error if it is no such file.
  explicit ObjectFile(std::filesystem::path file);
  ObjectFile(const ObjectFile&) = delete;
  ObjectFile& operator=(const ObjectFile&) = delete;

  size_t section_count() const;
  std::string_view NameOfSection(size_t section) const;

  std::span<const Elf64_Sym> symbols() const { return symbols_; }
  std::string_view NameOf(const Elf64_Sym& symbol) const;
  /// The section that defines one of symbols(), or 0.
  size_t SectionOf(const Elf64_Sym& symbol) const;

  std::vector<Reference> References() const;

  void SetByte(size_t section, size_t offset, uint8_t value);
  void Save() const;

 private:
  const Elf64_Shdr& HeaderOf(size_t section) const;
  template <typename Entry>
  std::span<const Entry> EntriesOf(size_t section) const;

  std::filesystem::path file_;
  std::string bytes_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, &elf_end};
  std::span<const Elf64_Sym> symbols_;
  size_t symbol_names_ = 0;
  /// With more than 65,279 sections, the symbols' section indices move to a table of their own.
  std::span<const Elf64_Word> extended_indices_;
};

}  // namespace belay::compiler
