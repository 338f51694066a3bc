#include "runtime/device/ranks/presence.h"

#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstring>

namespace belay::detail::ranks {
namespace {

constexpr uint32_t kVersion = 0x50520001;

template <size_t kSize>
void Store(char (&to)[kSize], const std::string& text) {
  to[text.copy(to, kSize - 1)] = '\0';
}

template <size_t kSize>
std::string Load(const char (&from)[kSize]) {
  return {from, strnlen(from, kSize)};
}

}  // namespace

SharedNote SharedNote::Of(const Note& note) {
  SharedNote shared = {};
  Store(shared.message, note.message);
  if (note.site.frames.empty()) return shared;
  const SourceFrame& frame = note.site.frames.front();
  Store(shared.file, frame.file);
  Store(shared.path, frame.path);
  Store(shared.function, frame.function);
  shared.line = frame.line;
  return shared;
}

Note SharedNote::ToNote() const {
  Note note = {.message = Load(message)};
  if (file[0] != '\0') note.site.frames.push_back({Load(file), Load(path), line, Load(function)});
  return note;
}

std::shared_ptr<Presence> Presence::Create(int32_t device) {
  static_assert(sizeof(Page) <= kLedgerOffset);
  const auto presence = std::make_shared<Presence>(SharedFile::Create(kLedgerOffset));
  presence->page().version = kVersion;
  presence->page().device = device;
  return presence;
}

std::shared_ptr<Presence> Presence::Open(FileKey key) {
  std::shared_ptr<SharedFile> file = SharedFile::Open(key);
  return file != nullptr ? std::make_shared<Presence>(std::move(file)) : nullptr;
}

std::string Presence::Name() const {
  if (const uint32_t rank = page_.rank_plus_one; rank != 0) return fmt::format("rank {}", rank - 1);
  return fmt::format("device {} of process {}", page_.device, ProcessOf(key()));
}

bool Presence::IsAlive() const {
  return !page_.has_exited && (ProcessOf(key()) == getpid() || SharedFile::IsOffered(key()));
}

Mood Presence::MoodOf(uint64_t status) const {
  return static_cast<uint32_t>(status) == page_.doorbell ? static_cast<Mood>(status >> 32) : Mood::kBusy;
}

void Presence::Ring() const {
  ++page_.doorbell;
  if (page_.sleepers != 0) syscall(SYS_futex, &page_.doorbell, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

void Presence::Sleep(uint32_t heard, std::chrono::nanoseconds longest) const {
  if (longest.count() <= 0) return;
  const timespec timeout = {longest.count() / std::nano::den, longest.count() % std::nano::den};
  ++page_.sleepers;
  syscall(SYS_futex, &page_.doorbell, FUTEX_WAIT, heard, &timeout, nullptr, 0);
  --page_.sleepers;
}

}  // namespace belay::detail::ranks
