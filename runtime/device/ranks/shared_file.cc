#include "runtime/device/ranks/shared_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <system_error>

namespace belay::detail::ranks {
namespace {

// Linux numbers its processes below 2^22, which leaves the rest of a key for the other two fields.
constexpr uint32_t kNonceBits = 22, kDescriptorBits = 20;

uint32_t NonceOf(FileKey key) { return static_cast<uint64_t>(key) & ((1U << kNonceBits) - 1); }
int DescriptorOf(FileKey key) {
  return static_cast<int>(static_cast<uint64_t>(key) >> kNonceBits & ((1U << kDescriptorBits) - 1));
}

std::string NameOf(uint32_t nonce) { return fmt::format("belay-shared-{:x}", nonce); }
std::string PathOf(int32_t process, int descriptor) { return fmt::format("/proc/{}/fd/{}", process, descriptor); }

bool LeadsToFile(const std::string& path, FileKey key) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored) == fmt::format("/memfd:{} (deleted)", NameOf(NonceOf(key)));
}

[[noreturn]] void FailTo(const char* deed) {
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot {} memory that ranks share", deed));
}

struct OpenFiles {
  static OpenFiles& All() {
    static auto* const all = new OpenFiles;
    return *all;
  }

  /// The caller holds the lock.
  std::shared_ptr<SharedFile> Add(FileKey key, int descriptor) {
    std::erase_if(files, [](const auto& entry) { return entry.second.expired(); });
    const auto file = std::make_shared<SharedFile>(key, descriptor);
    files[key] = file;
    return file;
  }

  std::mutex mutex;
  std::map<FileKey, std::weak_ptr<SharedFile>> files;
};

}  // namespace

int32_t ProcessOf(FileKey key) {
  return static_cast<int32_t>(static_cast<uint64_t>(key) >> (kNonceBits + kDescriptorBits));
}

std::shared_ptr<SharedFile> SharedFile::Create(uint64_t bytes) {
  const uint32_t nonce = NonceOf(FileKey{std::random_device()()});
  const int descriptor = memfd_create(NameOf(nonce).c_str(), MFD_CLOEXEC);
  if (descriptor < 0) FailTo("create");
  const FileKey key{(static_cast<uint64_t>(getpid()) << kDescriptorBits | descriptor) << kNonceBits | nonce};
  const std::lock_guard lock(OpenFiles::All().mutex);
  std::shared_ptr<SharedFile> file = OpenFiles::All().Add(key, descriptor);
  if (ftruncate(descriptor, static_cast<off_t>(bytes)) != 0) FailTo("size");
  return file;
}

std::shared_ptr<SharedFile> SharedFile::Open(FileKey key) {
  OpenFiles& open_files = OpenFiles::All();
  const std::lock_guard lock(open_files.mutex);
  if (const auto known = open_files.files.find(key); known != open_files.files.end()) {
    if (std::shared_ptr<SharedFile> file = known->second.lock()) return file;
  }
  if (!IsOffered(key)) return nullptr;
  const int descriptor = open(PathOf(ProcessOf(key), DescriptorOf(key)).c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0 && errno != ENOENT) FailTo("open");
  if (descriptor < 0) return nullptr;
  // The maker may have used the descriptor for another file in between.
  if (LeadsToFile(PathOf(getpid(), descriptor), key)) return open_files.Add(key, descriptor);
  close(descriptor);
  return nullptr;
}

bool SharedFile::IsOffered(FileKey key) { return LeadsToFile(PathOf(ProcessOf(key), DescriptorOf(key)), key); }

SharedFile::~SharedFile() {
  for (const auto& [offset, mapping] : mappings_) munmap(mapping.data(), mapping.size());
  close(descriptor_);
}

void SharedFile::Read(uint64_t offset, std::span<std::byte> to) const {
  while (!to.empty()) {
    const ssize_t count = pread(descriptor_, to.data(), to.size(), static_cast<off_t>(offset));
    if (count <= 0) FailTo("read");
    to = to.subspan(count);
    offset += count;
  }
}

void SharedFile::Write(uint64_t offset, std::span<const std::byte> from) const {
  while (!from.empty()) {
    const ssize_t count = pwrite(descriptor_, from.data(), from.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) FailTo("write");
    from = from.subspan(count);
    offset += count;
  }
}

void SharedFile::Discard(uint64_t offset, uint64_t bytes) const {
  fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(bytes));
}

std::byte* SharedFile::Map(uint64_t offset, size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (const auto known = mappings_.find(offset); known != mappings_.end()) return known->second.data();
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor_, static_cast<off_t>(offset));
  if (start == MAP_FAILED) FailTo("map");
  return (mappings_[offset] = {static_cast<std::byte*>(start), bytes}).data();
}

}  // namespace belay::detail::ranks
