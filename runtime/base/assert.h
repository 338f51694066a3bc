#pragma once

#include <cstdio>
#include <cstdlib>

namespace belay::detail {

[[noreturn, gnu::cold]] inline void FailAssertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "belay: internal error at %s:%d: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace belay::detail

/// States an invariant of Belay's own code, in every kind of build. No kernel or input may be able to break one.
#define BELAY_ASSERT(condition)                               \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() \
                                                     : ::belay::detail::FailAssertion(#condition, __FILE__, __LINE__))
