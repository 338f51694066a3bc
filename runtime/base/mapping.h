#pragma once

#include <cstddef>
#include <cstdint>

#include <string>
#include "belay/export.h"

namespace belay::detail {

/// Owns a range of address space, whose pages take memory only once touched.
class BELAY_EXPORT Mapping {
 public:
  /// `protection` is as for mmap, and `alignment` is 0 or a power of two. It starts at `wanted_start` if that
  /// is free. Throws std::system_error.
  Mapping(size_t bytes, int protection, size_t alignment = 0, uintptr_t wanted_start = 0);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  bool Contains(const void* address) const { return address >= data_ && address < data_ + size_; }

  /// Returns false if the system refuses.
  [[nodiscard]] bool Protect(size_t offset, size_t bytes, int protection) const;
  /// Gives pages back to the system. They read as zero afterwards.
  void Discard(size_t offset, size_t bytes, int protection) const;

  static size_t PageSize();
  /// For a message on a lack of room: the limit on the address space, in brackets, or "" if there is none.
  static std::string DescribeLimit();

 private:
  std::byte* data_;
  size_t size_;
};

}  // namespace belay::detail
