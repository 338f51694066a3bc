// The ops of each core, kept until its launch ends. Cores run one after another here and side by side on the device, so
// timing cannot start sooner.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "runtime/profile/op.h"
#include "runtime/profile/scratch_file.h"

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
  void Get(const Chunk& chunk, std::vector<std::byte>& bytes) const;

 private:
  std::filesystem::path folder_;
  size_t memory_left_;
  std::vector<std::vector<std::byte>> memory_;
  std::unique_ptr<ScratchFile> file_;
  mutable std::string packed_;
};

using Tape = std::vector<TapeStore::Chunk>;

class BELAY_EXPORT TapeWriter {
 public:
  struct Position {
    size_t chunk;
    uint32_t offset;
  };

  TapeWriter(TapeStore& store, Tape& tape) : store_(&store), tape_(&tape) {}

  void Append(const Op& op);
  Position position() const { return {tape_->size(), used_}; }
  /// Forgets what has been appended since.
  void Rewind(Position position);
  void Flush();

 private:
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
  size_t next_chunk_ = 0, offset_ = 0;
  std::vector<std::byte> buffer_;
};

}  // namespace belay::detail::profile
