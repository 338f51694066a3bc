#include "runtime/tools/check/shadow_cells.h"

#include <sys/mman.h>

#include <utility>

namespace belay::detail::check {

ShadowCells::ShadowCells(uint64_t bytes)
    : bytes_(bytes),
      // The other three arrays together are shorter than the last.
      storage_(2 * BlocksFor(bytes) * sizeof(Cell), PROT_READ | PROT_WRITE),
      used_words_(reinterpret_cast<uint64_t*>(storage_.data())),
      marks_(used_words_ + BlocksFor(bytes) / kChunkBlocks),
      round_cells_(marks_ + BlocksFor(bytes) / kWordBits),
      other_cells_(round_cells_ + BlocksFor(bytes) / kRoundBlocks) {}

void ShadowCells::NoteWritten(uint64_t chunk) {
  first_written_chunk_ = std::min(first_written_chunk_, chunk);
  end_of_written_chunks_ = std::max(end_of_written_chunks_, chunk + 1);
}

void ShadowCells::Clear() {
  for (uint64_t chunk = first_written_chunk_; chunk < end_of_written_chunks_; ++chunk) {
    if (std::exchange(used_words_[chunk], 0) != 0) CellAt(chunk * kChunkBlocks) = 0;
  }
  first_written_chunk_ = UINT64_MAX;
  end_of_written_chunks_ = 0;
}

}  // namespace belay::detail::check
