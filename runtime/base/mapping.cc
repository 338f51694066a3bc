#include "runtime/base/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

#include <fmt/core.h>
#include <sys/resource.h>
#include "belay/chip/architecture.h"

namespace belay::detail {

constexpr int kMapFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

Mapping::Mapping(size_t bytes, int protection, size_t alignment, uintptr_t wanted_start)
    : size_(RoundUpTo(bytes, PageSize())) {
  void* reserved = mmap(reinterpret_cast<void*>(wanted_start), size_ + alignment, PROT_NONE, kMapFlags, -1, 0);
  if (reserved == MAP_FAILED) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot reserve address space" + DescribeLimit());
  }
  const auto address = reinterpret_cast<uintptr_t>(reserved);
  const size_t lead = alignment == 0 ? 0 : RoundUpTo(address, alignment) - address;
  data_ = static_cast<std::byte*>(reserved) + lead;
  if (lead != 0) munmap(reserved, lead);
  if (alignment != lead) munmap(data_ + size_, alignment - lead);
  if (!Protect(0, size_, protection)) {
    const int cause = errno;
    munmap(data_, size_);
    throw std::system_error(cause, std::generic_category(), "cannot map memory");
  }
}

Mapping::~Mapping() { munmap(data_, size_); }

bool Mapping::Protect(size_t offset, size_t bytes, int protection) const {
  return mprotect(data_ + offset, bytes, protection) == 0;
}

void Mapping::Discard(size_t offset, size_t bytes, int protection) const {
  // Mapping anew also frees the page tables. It fails only at the system's limit on mappings.
  if (mmap(data_ + offset, bytes, protection, kMapFlags | MAP_FIXED, -1, 0) == MAP_FAILED) {
    madvise(data_ + offset, bytes, MADV_DONTNEED);
  }
}

std::string Mapping::DescribeLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return "";
  return fmt::format(
      " (ulimit -v, or RLIMIT_AS, allows {} MiB; Belay reserves far more than it uses, so lift that limit "
      "or give it 16 GiB and four times the device memory)",
      limit.rlim_cur >> 20);
}

size_t Mapping::PageSize() {
  static const auto page_size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return page_size;
}

}  // namespace belay::detail
