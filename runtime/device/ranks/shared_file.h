// Memory that several processes of one user can reach.
//
// It is a file with no name. Another process opens it through /proc, by the descriptor that its maker holds, so the
// operating system decides who may, and nothing is left behind however the processes end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>

namespace belay::detail::ranks {

/// Names a SharedFile for as long as its maker holds it: the process, the descriptor and a random number. Never 0.
enum class FileKey : uint64_t {};

int32_t ProcessOf(FileKey key);

/// Only the pages that are written take memory. Thread-safe. Failures of the host throw std::system_error.
class SharedFile {
 public:
  static std::shared_ptr<SharedFile> Create(uint64_t bytes);
  /// Null if the key names nothing any more. A process has one object for each file.
  static std::shared_ptr<SharedFile> Open(FileKey key);
  /// False once the maker has let go of the file, or has ended.
  static bool IsOffered(FileKey key);

  SharedFile(FileKey key, int descriptor) : key_(key), descriptor_(descriptor) {}
  SharedFile(const SharedFile&) = delete;
  ~SharedFile();

  FileKey key() const { return key_; }
  int descriptor() const { return descriptor_; }

  void Read(uint64_t offset, std::span<std::byte> to) const;
  void Write(uint64_t offset, std::span<const std::byte> from) const;
  /// Gives pages back to the system. They read as zero afterwards.
  void Discard(uint64_t offset, uint64_t bytes) const;

  /// The mapping lasts as long as this object. A second call for the same offset gives the same one.
  std::byte* Map(uint64_t offset, size_t bytes);
  template <typename T>
  T& MapAs(uint64_t offset = 0) {
    return *reinterpret_cast<T*>(Map(offset, sizeof(T)));
  }

 private:
  const FileKey key_;
  const int descriptor_;
  std::mutex mutex_;
  std::map<uint64_t, std::span<std::byte>> mappings_;
};

/// The bytes of a plain object, for a file or a socket.
template <typename T>
std::span<const std::byte> BytesOfObject(const T& object) {
  return std::as_bytes(std::span(&object, 1));
}
template <typename T>
std::span<std::byte> WritableBytesOf(T& object) {
  return std::as_writable_bytes(std::span(&object, 1));
}

}  // namespace belay::detail::ranks
