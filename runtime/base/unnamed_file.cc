#include "runtime/base/unnamed_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

namespace belay {

UnnamedFile::UnnamedFile(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::string name = folder_ / ".belay-XXXXXX";
  descriptor_ = mkstemp(name.data());
  if (descriptor_ < 0) Fail();
  unlink(name.c_str());
}

UnnamedFile::~UnnamedFile() { close(descriptor_); }

void UnnamedFile::Fail() const {
  throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(), "cannot write to " + folder_.string());
}

void UnnamedFile::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_));
    if (written <= 0) Fail();
    size_ += written;
    bytes.remove_prefix(written);
  }
}

void UnnamedFile::Read(uint64_t offset, char* to, size_t bytes) const {
  if (pread(descriptor_, to, bytes, static_cast<off_t>(offset)) != static_cast<ssize_t>(bytes)) Fail();
}

void UnnamedFile::SaveAs(const std::string& name) const {
  const std::filesystem::path partial = folder_ / fmt::format(".{}.{}", name, getpid());
  std::ofstream stream(partial, std::ios::binary);
  std::string buffer(size_t{1} << 16, '\0');
  for (uint64_t offset = 0; offset < size_ && stream; offset += buffer.size()) {
    buffer.resize(std::min<uint64_t>(buffer.size(), size_ - offset));
    Read(offset, buffer.data(), buffer.size());
    stream << buffer;
  }
  stream.close();
  std::error_code absent;
  const std::filesystem::path target = std::filesystem::weakly_canonical(folder_ / name);
  if (const auto earlier = std::filesystem::status(target, absent); !absent)
    std::filesystem::permissions(partial, earlier.permissions());
  if (stream && std::rename(partial.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  unlink(partial.c_str());
  errno = cause;
  Fail();
}

}  // namespace belay
