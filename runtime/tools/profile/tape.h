// The ops of each core, kept until its launch ends. Cores run one after another here and side by side on the device, so
// timing cannot start sooner.
#pragma once

#include <cstring>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "runtime/base/slabs.h"
#include "runtime/base/unnamed_file.h"
#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

/// Holds the chunks of a launch's tapes: the first in memory, and the rest compressed in a file that has no name.
class BELAY_EXPORT TapeStore {
 public:
  struct Chunk {
    uint64_t offset;  ///< In the file, or its number among those in memory.
    uint32_t bytes;
    uint32_t packed_bytes;  ///< 0 if it is in memory.
    uint32_t used_bytes;
  };

  explicit TapeStore(std::filesystem::path spill_folder, size_t memory_bytes = size_t{32} << 20)
      : folder_(std::move(spill_folder)), memory_left_(memory_bytes) {}

  /// Both throw std::system_error if the file fails.
  Chunk Put(std::span<const std::byte> bytes);
  std::span<const std::byte> Get(const Chunk& chunk, std::vector<std::byte>& buffer) const;

 private:
  std::filesystem::path folder_;
  size_t memory_left_;
  Slabs slabs_;
  std::vector<const std::byte*> memory_;
  std::unique_ptr<UnnamedFile> file_;
  mutable std::string packed_;
};

using Tape = std::vector<TapeStore::Chunk>;

/// On a tape, an op is this and then its action.
struct OpHeader {
  SiteId site;
  uint8_t pipe : 6, issuer : 2;
  uint8_t action;
};
static_assert(kPipeCount <= 1U << 6 && std::variant_size_v<decltype(Op::action)> <= UINT8_MAX);

class BELAY_EXPORT TapeWriter {
 public:
  struct Position {
    size_t chunk;
    uint32_t offset;
  };

  TapeWriter(TapeStore& store, Tape& tape) : store_(&store), tape_(&tape) {}

  void Append(const Op& op) {
    const OpHeader header = {op.site, static_cast<uint8_t>(op.pipe), static_cast<uint8_t>(op.issuer),
                             static_cast<uint8_t>(op.action.index())};
    if (buffer_.size() < used_ + sizeof(Op)) Grow();
    std::byte* const end = buffer_.data() + used_;
    std::memcpy(end, &header, sizeof(header));
    std::visit(
        [&](const auto& action) {
          std::memcpy(end + sizeof(header), &action, sizeof(action));
          used_ += sizeof(header) + sizeof(action);
        },
        op.action);
    if (used_ >= kChunkBytes) Flush();
  }
  Position position() const { return {tape_->size(), used_}; }
  /// Forgets what has been appended since.
  void Rewind(Position position);
  void Flush();

 private:
  static constexpr size_t kChunkBytes = 64 * kKiB;

  [[gnu::noinline]] void Grow() { buffer_.resize(2 * used_ + 4 * sizeof(Op)); }

  TapeStore* store_;
  Tape* tape_;
  std::vector<std::byte> buffer_;
  uint32_t used_ = 0;
};

class BELAY_EXPORT TapeReader {
 public:
  void Open(const TapeStore& store, const Tape& tape);
  /// Returns false at the end.
  bool Next(Op& op);

 private:
  const TapeStore* store_ = nullptr;
  const Tape* tape_ = nullptr;
  size_t next_chunk_ = 0;
  std::span<const std::byte> unread_;
  std::vector<std::byte> buffer_;
};

}  // namespace belay::detail::profile
