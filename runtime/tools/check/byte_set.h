#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>

namespace belay::detail::check {

/// A set of addresses. It takes a bit for each byte of a page that is partly in it, and next to nothing for a whole
/// page.
class ByteSet {
 public:
  void Add(const void* start, uint64_t bytes);

  bool empty() const { return pages_.empty(); }
  uint64_t CountShared(const ByteSet& other) const;
  bool Includes(const ByteSet& other) const { return CountShared(other) == other.size_; }

 private:
  static constexpr uint64_t kPageBytes = 16 << 10;
  using Bits = std::array<uint64_t, kPageBytes / 64>;

  struct Page {
    uint64_t count = 0;
    /// Null once all of the page is in the set.
    std::unique_ptr<Bits> bits;
  };

  void AddWithinPage(Page& page, uint64_t first, uint64_t end);

  std::unordered_map<uintptr_t, Page> pages_;
  uint64_t size_ = 0;
  uintptr_t last_number_ = 0;
  Page* last_page_ = nullptr;
};

}  // namespace belay::detail::check
