#pragma once

#include <elf.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace belay::compiler {

/// A relocatable 64-bit ELF file that clang has just written.
class ObjectFile {
 public:
  explicit ObjectFile(std::filesystem::path file);

  std::span<const Elf64_Shdr> sections() const;
  std::span<const Elf64_Sym> symbols() const { return EntriesOf<Elf64_Sym>(sections()[symbol_table_]); }
  std::string_view NameOf(const Elf64_Shdr& section) const;
  std::string_view NameOf(const Elf64_Sym& symbol) const;
  /// The index of the section that defines the symbol, or 0.
  size_t SectionOf(const Elf64_Sym& symbol) const;

  template <typename Entry>
  std::span<const Entry> EntriesOf(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const Entry*>(bytes_.data() + section.sh_offset), section.sh_size / sizeof(Entry)};
  }

  void SetByte(const Elf64_Shdr& section, size_t offset, uint8_t value) {
    bytes_.at(section.sh_offset + offset) = static_cast<char>(value);
  }
  void Save() const;

 private:
  const Elf64_Ehdr& header() const { return *reinterpret_cast<const Elf64_Ehdr*>(bytes_.data()); }

  std::filesystem::path file_;
  std::string bytes_;
  size_t symbol_table_ = 0;
  size_t extended_indices_ = 0;
};

}  // namespace belay::compiler
