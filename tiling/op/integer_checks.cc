#include "belay/tiling/op/integer_checks.h"

#include <cstdint>
#include <cstdio>
#include <string_view>
#include <utility>

namespace belay::detail {
namespace {

// These two are laid out as clang passes them to its handlers.

struct IntegerType {
  unsigned bits() const { return 1U << (info >> 1); }
  bool is_signed() const { return (info & 1) != 0; }

  uint16_t kind, info;
};

struct CheckedSite {
  const char* file;
  uint32_t line, column;
  const IntegerType* type;
  const IntegerType* result_type;  ///< Only a conversion has it.
};

thread_local std::optional<IntegerFault> first_fault;

/// Hashes and the patterns of all ones overflow on purpose, and are larger than any count of elements or bytes.
bool MayBeCount(long double value) { return value >= 0x1p31L && value < 0x1p48L; }

long double ValueOf(const IntegerType& type, uintptr_t bits) {
  if (!type.is_signed()) return bits;
  const unsigned spare = 64 - type.bits();
  return static_cast<int64_t>(bits << spare) >> spare;
}

void Note(const CheckedSite& site, long double value, const IntegerType& type) {
  const std::string_view file = site.file;
  if (first_fault || !MayBeCount(value) || file.starts_with("/usr/") || file.find("/include/belay/") != file.npos)
    return;
  first_fault = {.place = std::string(file) + ":" + std::to_string(site.line),
                 .message = std::to_string(static_cast<uint64_t>(value)) + " is cut to " +
                            (type.is_signed() ? "a signed" : "an unsigned") + " integer of " +
                            std::to_string(type.bits()) + " bits"};
  // The tiling function may go on to crash on the wrong number.
  std::fprintf(stderr, "%s: note: %s\n", first_fault->place.c_str(), first_fault->message.c_str());
}

}  // namespace

std::optional<IntegerFault> TakeIntegerFault() { return std::exchange(first_fault, std::nullopt); }

// Host code reaches these in place of the handlers of UndefinedBehaviorSanitizer.
extern "C" {

BELAY_TILING_API void belay_tiling_hook_implicit_conversion(const CheckedSite* site, uintptr_t from, uintptr_t /*to*/) {
  if (site->type->bits() == 64) Note(*site, ValueOf(*site->type, from), *site->result_type);
}

BELAY_TILING_API void belay_tiling_hook_mul_overflow(const CheckedSite* site, uintptr_t lhs, uintptr_t rhs) {
  if (site->type->bits() == 32) Note(*site, ValueOf(*site->type, lhs) * ValueOf(*site->type, rhs), *site->type);
}

BELAY_TILING_API void belay_tiling_hook_add_overflow(const CheckedSite* site, uintptr_t lhs, uintptr_t rhs) {
  // Unsigned sums wrap on purpose, as in `n + -1`.
  if (site->type->bits() == 32 && site->type->is_signed())
    Note(*site, ValueOf(*site->type, lhs) + ValueOf(*site->type, rhs), *site->type);
}

/// A difference or a negation never makes a count too large, but clang checks those along with sums and products.
BELAY_TILING_API void belay_tiling_hook_other_overflow() {}
}

}  // namespace belay::detail
