#include "runtime/tools/profile/tape.h"

#include <zstd.h>

#include <cstring>
#include <system_error>
#include <utility>

namespace belay::detail::profile {
namespace {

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
    memory_.push_back(static_cast<std::byte*>(std::memcpy(slabs_.Take(size), bytes.data(), size)));
    return {memory_.size() - 1, size, 0, size};
  }
  if (file_ == nullptr) file_ = std::make_unique<UnnamedFile>(folder_);
  packed_.resize(ZSTD_compressBound(size));
  const size_t packed = ZSTD_compress(packed_.data(), packed_.size(), bytes.data(), size, 1);
  RequireSuccess(packed);
  file_->Append({packed_.data(), packed});
  return {file_->size() - packed, size, static_cast<uint32_t>(packed), size};
}

std::span<const std::byte> TapeStore::Get(const Chunk& chunk, std::vector<std::byte>& buffer) const {
  if (chunk.packed_bytes == 0) return {memory_[chunk.offset], chunk.used_bytes};
  buffer.resize(chunk.bytes);
  packed_.resize(chunk.packed_bytes);
  file_->Read(chunk.offset, packed_.data(), packed_.size());
  RequireSuccess(ZSTD_decompress(buffer.data(), buffer.size(), packed_.data(), packed_.size()));
  return {buffer.data(), chunk.used_bytes};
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
  next_chunk_ = 0;
  unread_ = {};
}

bool TapeReader::Next(Op& op) {
  while (unread_.empty()) {
    if (next_chunk_ == tape_->size()) return false;
    unread_ = store_->Get((*tape_)[next_chunk_++], buffer_);
  }
  OpHeader header;
  std::memcpy(&header, unread_.data(), sizeof(header));
  op.site = header.site;
  op.pipe = static_cast<Pipe>(header.pipe);
  op.issuer = static_cast<Issuer>(header.issuer);
  unread_ = unread_.subspan(sizeof(header) + ReadAction(header.action, unread_.data() + sizeof(header), op));
  return true;
}

}  // namespace belay::detail::profile
