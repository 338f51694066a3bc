// The bounds-checked memory functions that host code gets from the vendor's tiling headers.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;
#define EOK 0

/// Copies nothing, and returns an error, if a pointer is null or `count` exceeds `capacity`.
inline errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t count) {
  if (dst == nullptr || src == nullptr) return EINVAL;
  if (capacity == 0 || count > capacity) return ERANGE;
  std::memmove(dst, src, count);
  return EOK;
}

/// If `count` exceeds `capacity`, fills only that much and returns an error.
inline errno_t memset_s(void* dst, size_t capacity, int value, size_t count) {
  if (dst == nullptr) return EINVAL;
  std::memset(dst, value, count < capacity ? count : capacity);
  return capacity == 0 || count > capacity ? ERANGE : EOK;
}
