// What the compiler has to say about a kernel, kept in an ELF note of its object until the checker launches it.
//
// A build may come from a cache, or be long past, so a warning that was only printed would reach neither --strict nor a
// SARIF file. This header needs no library, because the plug-in of clang includes it too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "belay/base/kernel_record.h"

namespace belay {

struct Remark {
  uint64_t unit = 0;         ///< As in the kernel's record.
  uint32_t kernel_line = 0;  ///< The same, or 0 for every kernel of the unit.
  std::string kind;          ///< The name of a kind of finding.
  std::string file, path;
  int line = 0;  ///< 0 stands for the kernel's own line.
  std::string function;
  std::string message;
  /// For a remark on the stack of a SIMT thread, the size that would suffice. Otherwise 0.
  uint64_t thread_stack_bytes = 0;
};

/// A note holds this word and then the fields, each ended by a zero. The note of a part holds the part's name alone.
inline constexpr std::string_view kRemarkTag = "remark";

/// Assembly that makes the note.
inline std::string AssemblyOf(const Remark& remark) {
  std::string text;
  for (const std::string& field :
       {std::string(kRemarkTag), std::to_string(remark.unit), std::to_string(remark.kernel_line), remark.kind,
        remark.file, remark.path, std::to_string(remark.line), remark.function, remark.message,
        std::to_string(remark.thread_stack_bytes)})
    text.append(field).push_back('\0');
  std::string assembly = ".pushsection .note.belay, \"a\", %note\n.balign 4\n.long " +
                         std::to_string(sizeof(BELAY_NOTE_OWNER)) + ", " + std::to_string(text.size()) +
                         ", 2\n.asciz \"" BELAY_NOTE_OWNER "\"\n.balign 4\n";
  for (const char byte : text) assembly += ".byte " + std::to_string(static_cast<uint8_t>(byte)) + "\n";
  return assembly + ".balign 4\n.popsection\n";
}

/// The remark that the text of one of Belay's notes holds, if it holds one.
inline std::optional<Remark> ParseRemark(const char* text) {
  const auto next = [&text] {
    std::string field = text;
    text += field.size() + 1;
    return field;
  };
  if (next() != kRemarkTag) return std::nullopt;
  return Remark{.unit = std::stoull(next()),
                .kernel_line = static_cast<uint32_t>(std::stoul(next())),
                .kind = next(),
                .file = next(),
                .path = next(),
                .line = std::stoi(next()),
                .function = next(),
                .message = next(),
                .thread_stack_bytes = std::stoull(next())};
}

}  // namespace belay
