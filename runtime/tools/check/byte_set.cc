#include "runtime/tools/check/byte_set.h"

#include <algorithm>
#include <bit>

namespace belay::detail::check {

void ByteSet::Add(const void* start, uint64_t bytes) {
  const uintptr_t end = reinterpret_cast<uintptr_t>(start) + bytes;
  for (auto at = reinterpret_cast<uintptr_t>(start); at < end;) {
    const uintptr_t number = at / kPageBytes, stop = std::min(end, (number + 1) * kPageBytes);
    if (last_page_ == nullptr || number != last_number_) last_page_ = &pages_[last_number_ = number];
    if (last_page_->count != kPageBytes) AddWithinPage(*last_page_, at % kPageBytes, stop - number * kPageBytes);
    at = stop;
  }
}

void ByteSet::AddWithinPage(Page& page, uint64_t first, uint64_t end) {
  const uint64_t before = page.count;
  if (end - first == kPageBytes) {
    page.count = kPageBytes;
  } else {
    if (page.bits == nullptr) page.bits = std::make_unique<Bits>();
    for (uint64_t word = first / 64; word * 64 < end; ++word) {
      const uint64_t low = std::max(first, word * 64), count = std::min(end, word * 64 + 64) - low;
      const uint64_t added = (~uint64_t{0} >> (64 - count) << low % 64) & ~(*page.bits)[word];
      (*page.bits)[word] |= added;
      page.count += added == ~uint64_t{0} ? 64 : std::popcount(added);
    }
  }
  if (page.count == kPageBytes) page.bits.reset();
  size_ += page.count - before;
}

uint64_t ByteSet::CountShared(const ByteSet& other) const {
  if (other.pages_.size() < pages_.size()) return other.CountShared(*this);
  uint64_t shared = 0;
  for (const auto& [number, own] : pages_) {
    const auto found = other.pages_.find(number);
    if (found == other.pages_.end()) continue;
    const Page& theirs = found->second;
    if (own.bits == nullptr || theirs.bits == nullptr) {
      shared += std::min(own.count, theirs.count);
      continue;
    }
    for (size_t word = 0; word < own.bits->size(); ++word)
      shared += std::popcount((*own.bits)[word] & (*theirs.bits)[word]);
  }
  return shared;
}

}  // namespace belay::detail::check
