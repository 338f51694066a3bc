#include "runtime/execute/tile_copy.h"

#include <cstring>

#include "runtime/execute/lookahead.h"

namespace belay::detail {

void CopyTile(Address dst, Address src, size_t bytes) {
  constexpr size_t kStep = Lookahead::kStepBytes;
  const bool loads = src.memory == Memory::kGlobal;
  size_t done = 0;
  if (bytes >= kStep && (loads || dst.memory == Memory::kGlobal)) {
    Lookahead& lookahead = Lookahead::OfThisThread();
    lookahead.NoteTile(loads ? src.host : dst.host, bytes);
    for (; lookahead.has_work() && done + kStep <= bytes; done += kStep) {
      lookahead.Advance();
      std::memmove(dst.host + done, src.host + done, kStep);
    }
  }
  std::memmove(dst.host + done, src.host + done, bytes - done);
}

}  // namespace belay::detail
