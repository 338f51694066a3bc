// printf and assert for kernels. Host code in the same file keeps the C library's behaviour.
#pragma once

#include <assert.h>
#include <stdio.h>

#include <initializer_list>
#include <type_traits>

#include "belay/core/report.h"
#include "belay/numeric/data_type.h"

/// ASCENDC_DUMP=0 silences kernels and turns their assertions off.
#if defined(ASCENDC_DUMP) && ASCENDC_DUMP + 0 == 0
#define BELAY_KERNELS_PRINT false
#else
#define BELAY_KERNELS_PRINT true
#endif

namespace belay::detail {

/// On the device an argument's own type decides how it is read, so `%d` prints an int64_t and `%f` a half.
struct PrintArgument {
  enum class Kind : uint8_t { kSigned, kUnsigned, kReal, kPointer };

  template <typename T>
  PrintArgument(T value) : bytes(sizeof(T)) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      kind = Kind::kPointer;
      integer = reinterpret_cast<uintptr_t>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T> || std::is_class_v<T>) {
      kind = std::is_unsigned_v<T> ? Kind::kUnsigned : Kind::kSigned;
      integer = static_cast<int64_t>(value);
    } else {
      real = static_cast<double>(value);
    }
  }

  Kind kind = Kind::kReal;
  uint8_t bytes;
  uint64_t integer = 0;
  double real = 0;
};

/// Adds to the core's output, which reaches standard output in whole lines. Returns the number of characters.
BELAY_API int PrintFromCore(const char* format, std::initializer_list<PrintArgument> arguments) noexcept;

/// Stops the launch or, in host code, the process.
[[noreturn]] BELAY_API void FailAssertion(const char* condition, const char* file, int line, const char* format,
                                          std::initializer_list<PrintArgument> arguments) noexcept;

/// Named after the macro, since findings name the function that the kernel called.
template <typename... Args>
[[noreturn]] void ascendc_assert(const char* condition, const char* file, int line, const char* format = "",
                                 Args... args) {
  FailAssertion(condition, file, line, format, {args...});
}

template <typename T>
auto PromotedForC(T value) {
  if constexpr (kDataTypeOf<T> == DataType::kHalf || kDataTypeOf<T> == DataType::kBFloat16) {
    return static_cast<double>(value);
  } else {
    return value;
  }
}

template <bool kKernelsPrint, typename... Args>
int Print(const char* format, Args... args) {
  if (current_core != nullptr) return kKernelsPrint ? PrintFromCore(format, {args...}) : 0;
  return fprintf(stdout, format, PromotedForC(args)..., 0);  // The extra argument keeps -Wformat-security quiet.
}

constexpr bool AssertionsAreOn(bool in_kernels, bool on_host) {
  return __builtin_is_constant_evaluated() || (current_core != nullptr ? in_kernels : on_host);
}

}  // namespace belay::detail

#undef printf

/// Prints from a kernel, in whole lines for each core. Each argument is read as its own type, so `%d` takes an int64_t
/// and `%f` a half. Host code gets the C library's behaviour, though overload resolution prefers these forms.
template <typename First, typename... Rest>
static int printf(const char* format, First first, Rest... rest) {
  return belay::detail::Print<BELAY_KERNELS_PRINT>(format, first, rest...);
}

[[maybe_unused]] static inline int printf(const char* format) __attribute__((enable_if(true, ""))) {
  return belay::detail::Print<BELAY_KERNELS_PRINT>(format);
}

#ifdef NDEBUG
#define BELAY_HOST_ASSERTS false
#else
#define BELAY_HOST_ASSERTS true
#endif

/// Stops the launch if the condition is false. A format and its arguments may follow, as for printf. NDEBUG does not
/// affect kernels.
#define ascendc_assert(condition, ...)                                                     \
  (!belay::detail::AssertionsAreOn(BELAY_KERNELS_PRINT, BELAY_HOST_ASSERTS) || (condition) \
       ? void()                                                                            \
       : belay::detail::ascendc_assert(#condition, __FILE__, __LINE__ __VA_OPT__(, ) __VA_ARGS__))
#undef assert
/// Stops the launch with an `assertion` finding if the condition is false. NDEBUG does not affect kernels.
#define assert(...) ascendc_assert(__VA_ARGS__)
