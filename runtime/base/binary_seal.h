// What tells a binary for aclrtBinaryLoad from any other file.
//
// Such a binary is a shared library, followed by a seal. The dynamic linker trusts what it loads, and would crash on a
// file that was cut short, so the seal has a checksum.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "belay/base/kernel_record.h"

namespace belay {

/// The name of a kernel follows this in the symbol of its KernelHandle.
inline constexpr std::string_view kKernelHandlePrefix = "belay_handle_";

struct BinarySeal {
  /// FNV-1a.
  static constexpr uint64_t ChecksumOf(std::string_view library) {
    uint64_t sum = 0xCBF29CE484222325;
    for (const char byte : library) sum = (sum ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
    return sum;
  }

  bool has_magic() const { return std::memcmp(magic, BinarySeal().magic, sizeof(magic)) == 0; }

  uint64_t checksum = 0;
  uint64_t version = BELAY_ABI;
  char magic[8] = {'B', 'e', 'l', 'a', 'y', 'B', 'i', 'n'};
};

inline std::string Sealed(std::string library) {
  const BinarySeal seal = {.checksum = BinarySeal::ChecksumOf(library)};
  return library.append(reinterpret_cast<const char*>(&seal), sizeof(seal));
}

}  // namespace belay
