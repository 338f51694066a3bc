#include <fmt/format.h>

#include <algorithm>

#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

constexpr size_t kMostLoops = 4;

/// The bytes in an element, if the token names a call that makes an address register from strides alone.
int AddressWidthOf(const Token& token) {
  for (const std::string_view prefix : {"asc_update_addr_reg_b", "asc_create_iter_reg_b"}) {
    if (!token.text.starts_with(prefix)) continue;
    const std::string_view bits = token.text.substr(prefix.size());
    return bits == "8" ? 1 : bits == "16" ? 2 : bits == "32" ? 4 : 0;
  }
  return 0;
}

/// The counters of the `for` loops around `at`, innermost first. A loop that does not start by setting one gives "0".
std::vector<std::string_view> CountersAround(const TokenList& tokens, size_t body, size_t at) {
  std::vector<std::string_view> counters;
  for (size_t loop = at; loop-- > body;) {
    if (tokens[loop] != "for" || SkipStatement(tokens, loop) <= at) continue;
    size_t sign = loop + 2;
    while (sign < tokens[loop + 1].partner && tokens[sign] != "=" && tokens[sign] != ";") sign = tokens.Skip(sign);
    // __VEC_SCOPE__ is a loop too.
    if (tokens[loop + 3] == "belay_entered") break;
    counters.push_back(tokens[sign] == "=" ? tokens[sign - 1].text : "0");
  }
  return counters;
}

void SupplyLoopCounters(const TokenList& tokens, size_t body, size_t call, Editor& editor) {
  const size_t open = call + 1, close = tokens[open].partner;
  size_t strides = 1;
  for (size_t at = open + 1; at < close; at = tokens.Skip(at)) strides += tokens[at] == "," ? 1 : 0;
  if (strides > kMostLoops) editor.Refuse(call, "an address register follows at most four loops");
  std::vector<std::string_view> counters = CountersAround(tokens, body, call);
  counters.resize(kMostLoops, "0");
  editor.Replace(call, "belay_address_in_loops");
  editor.InsertAfter(open, fmt::format("{}, {}, ", AddressWidthOf(tokens[call]), fmt::join(counters, ", ")));
  for (; strides < kMostLoops; ++strides) editor.InsertBefore(close, ", 0");
}

}  // namespace

void RewriteVectorFunction(const TokenList& tokens, const DeviceFunction& function, Editor& editor) {
  if (HasMarker(tokens, function, "__simd_vf__")) {
    editor.InsertAfter(function.body,
                       " const __typeof__(belay_begin_vector_scope()) belay_entered_function "
                       "__attribute__((cleanup(belay_leave_vector_function))) = belay_begin_vector_scope(); "
                       "if (!belay_entered_function) return; ");
  }
  for (size_t at = function.body; at < tokens[function.body].partner; ++at) {
    if (AddressWidthOf(tokens[at]) != 0 && tokens[at + 1] == "(") SupplyLoopCounters(tokens, function.body, at, editor);
  }
}

}  // namespace belay::compiler
