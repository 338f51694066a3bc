#include "runtime/device/division.h"

#include <cstddef>
#include <cstdint>

namespace belay::detail {

#if defined(__x86_64__)
namespace {

/// The bytes of an operand's encoding, from its ModRM byte on.
size_t OperandLength(const uint8_t* code) {
  const int mode = code[0] >> 6;
  if (mode == 3) return 1;
  const bool has_index_byte = (code[0] & 7) == 4;
  const int base = code[has_index_byte ? 1 : 0] & 7;
  const size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
  return (has_index_byte ? 2 : 1) + displacement;
}

}  // namespace

bool FinishTrappedDivision(ucontext_t& context) {
  greg_t* registers = context.uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  int bits = 32;
  for (; *code >= 0x64 && *code <= 0x67; ++code) bits = *code == 0x66 ? 16 : bits;
  if ((*code & 0xF0) == 0x40) bits = (*code++ & 8) != 0 ? 64 : bits;
  if ((*code & 0xFE) != 0xF6 || (code[1] & 0x30) != 0x30) return false;
  if (*code == 0xF6) bits = 8;

  // A zero divisor gives 0 and leaves the dividend over. The one signed overflow, the least value over -1, wraps.
  const uint64_t dividend = static_cast<uint64_t>(registers[REG_RAX]) & (UINT64_MAX >> (64 - bits));
  const bool overflows = (code[1] & 8) != 0 && dividend == uint64_t{1} << (bits - 1);
  const auto quotient = static_cast<greg_t>(overflows ? dividend : 0);
  const auto remainder = static_cast<greg_t>(overflows ? 0 : dividend);
  const greg_t kept = bits <= 16 ? ~greg_t{0xFFFF} : 0;
  registers[REG_RAX] = (registers[REG_RAX] & kept) | quotient | (bits == 8 ? remainder << 8 : 0);
  if (bits != 8) registers[REG_RDX] = (registers[REG_RDX] & kept) | remainder;
  registers[REG_RIP] = reinterpret_cast<greg_t>(code + 1 + OperandLength(code + 1));
  return true;
}
#else
bool FinishTrappedDivision(ucontext_t& /*context*/) { return false; }
#endif

}  // namespace belay::detail
