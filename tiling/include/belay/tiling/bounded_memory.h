// The bounds-checked memory functions that host code gets from the vendor's tiling headers.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstring>

using errno_t = int;
#define EOK 0
/// Callers cut longer copies into pieces of this size.
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

/// Copies nothing, and returns an error, if a pointer is null or `count` exceeds `capacity`.
inline errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t count) {
  if (dst == nullptr || src == nullptr) return EINVAL;
  if (capacity == 0 || count > capacity) return ERANGE;
  std::memmove(dst, src, count);
  return EOK;
}

/// Fills `count` bytes. If `count` exceeds `capacity`, fills only that much and returns an error.
inline errno_t memset_s(void* dst, size_t capacity, int value, size_t count) {
  if (dst == nullptr) return EINVAL;
  std::memset(dst, value, count < capacity ? count : capacity);
  return capacity == 0 || count > capacity ? ERANGE : EOK;
}

/// Is memcpy_s, for ranges that may overlap.
inline errno_t memmove_s(void* dst, size_t capacity, const void* src, size_t count) {
  return memcpy_s(dst, capacity, src, count);
}

/// These copy or append a string. If it does not fit in `capacity` bytes with its terminator, they leave an empty
/// string and return an error.
///@{
inline errno_t strncpy_s(char* dst, size_t capacity, const char* src, size_t count) {
  if (dst == nullptr || src == nullptr) return EINVAL;
  if (capacity == 0) return ERANGE;
  const size_t length = strnlen(src, count);
  const bool fits = length < capacity;
  if (fits) std::memmove(dst, src, length);
  dst[fits ? length : 0] = '\0';
  return fits ? EOK : ERANGE;
}

inline errno_t strcpy_s(char* dst, size_t capacity, const char* src) { return strncpy_s(dst, capacity, src, capacity); }

inline errno_t strcat_s(char* dst, size_t capacity, const char* src) {
  if (dst == nullptr) return EINVAL;
  const size_t length = strnlen(dst, capacity);
  const errno_t status = strcpy_s(dst + length, capacity - length, src);
  if (status != EOK && capacity != 0) dst[0] = '\0';
  return status;
}
///@}

/// Writes at most `count` characters. Returns their number, or -1 if the text was cut short.
inline int vsnprintf_s(char* dst, size_t capacity, size_t count, const char* format, va_list arguments) {
  if (dst == nullptr || format == nullptr || capacity == 0) return -1;
  const size_t room = count < capacity ? count + 1 : capacity;
  const int length = std::vsnprintf(dst, room, format, arguments);
  return static_cast<size_t>(length) < room ? length : -1;
}

/// These format as vsnprintf_s does, from their own arguments.
///@{
inline int snprintf_s(char* dst, size_t capacity, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(dst, capacity, count, format, arguments);
  va_end(arguments);
  return length;
}

inline int sprintf_s(char* dst, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(dst, capacity, capacity, format, arguments);
  va_end(arguments);
  return length;
}
///@}
