#include "runtime/profile/tape.h"

#include <zstd.h>

#include <cstring>
#include <system_error>
#include <utility>

namespace belay::detail::profile {
namespace {

constexpr size_t kChunkBytes = 64 * kKiB;

struct Header {
  SiteId site;
  uint8_t pipe : 7, is_implied : 1;
  uint8_t action;
};

void RequireSuccess(size_t zstd_result) {
  if (ZSTD_isError(zstd_result) != 0)
    throw std::system_error(EIO, std::generic_category(), ZSTD_getErrorName(zstd_result));
}

/// Reads the action that has number `index`, and returns its size.
template <size_t kIndex = 0>
size_t ReadAction(size_t index, const std::byte* from, Op& op) {
  if constexpr (kIndex + 1 < std::variant_size_v<decltype(op.action)>) {
    if (index != kIndex) return ReadAction<kIndex + 1>(index, from, op);
  }
  auto& action = op.action.emplace<kIndex>();
  std::memcpy(&action, from, sizeof(action));
  return sizeof(action);
}

}  // namespace

TapeStore::Chunk TapeStore::Put(std::span<const std::byte> bytes) {
  const auto size = static_cast<uint32_t>(bytes.size());
  if (size <= memory_left_) {
    memory_left_ -= size;
    memory_.emplace_back(bytes.begin(), bytes.end());
    return {memory_.size() - 1, size, 0, size};
  }
  if (file_ == nullptr) file_ = std::make_unique<ScratchFile>(folder_);
  packed_.resize(ZSTD_compressBound(size));
  const size_t packed = ZSTD_compress(packed_.data(), packed_.size(), bytes.data(), size, 1);
  RequireSuccess(packed);
  file_->Append({packed_.data(), packed});
  return {file_->size() - packed, size, static_cast<uint32_t>(packed), size};
}

void TapeStore::Get(const Chunk& chunk, std::vector<std::byte>& bytes) const {
  bytes.resize(chunk.bytes);
  if (chunk.packed_bytes == 0) {
    std::memcpy(bytes.data(), memory_[chunk.offset].data(), chunk.bytes);
  } else {
    packed_.resize(chunk.packed_bytes);
    file_->Read(chunk.offset, packed_.data(), packed_.size());
    RequireSuccess(ZSTD_decompress(bytes.data(), bytes.size(), packed_.data(), packed_.size()));
  }
  bytes.resize(chunk.used_bytes);
}

void TapeWriter::Append(const Op& op) {
  const Header header = {op.site, static_cast<uint8_t>(op.pipe), op.is_implied,
                         static_cast<uint8_t>(op.action.index())};
  std::visit(
      [&](const auto& action) {
        if (buffer_.size() < used_ + sizeof(Op)) buffer_.resize(2 * used_ + 4 * sizeof(Op));
        std::memcpy(&buffer_[used_], &header, sizeof(header));
        std::memcpy(&buffer_[used_ + sizeof(header)], &action, sizeof(action));
        used_ += sizeof(header) + sizeof(action);
      },
      op.action);
  if (used_ >= kChunkBytes) Flush();
}

void TapeWriter::Rewind(Position position) {
  used_ = position.chunk == tape_->size() ? position.offset : 0;
  if (position.chunk == tape_->size()) return;
  tape_->resize(position.chunk + 1);
  tape_->back().used_bytes = position.offset;
}

void TapeWriter::Flush() {
  if (used_ != 0) tape_->push_back(store_->Put({buffer_.data(), std::exchange(used_, 0)}));
}

void TapeReader::Open(const TapeStore& store, const Tape& tape) {
  store_ = &store;
  tape_ = &tape;
  next_chunk_ = offset_ = 0;
  buffer_.clear();
}

bool TapeReader::Next(Op& op) {
  while (offset_ == buffer_.size()) {
    if (next_chunk_ == tape_->size()) return false;
    store_->Get((*tape_)[next_chunk_++], buffer_);
    offset_ = 0;
  }
  Header header;
  std::memcpy(&header, &buffer_[offset_], sizeof(header));
  op.site = header.site;
  op.pipe = static_cast<Pipe>(header.pipe);
  op.is_implied = header.is_implied != 0;
  offset_ += sizeof(header);
  offset_ += ReadAction(header.action, &buffer_[offset_], op);
  return true;
}

}  // namespace belay::detail::profile
