// Stands in for the lookup in the vendor's bank of tuned tilings. It is compiled after the repository's own
// runtime_kb_api.h.

namespace RuntimeKb {

/// Belay has no bank, so it answers as a toolkit does for a shape that nobody has tuned.
uint32_t QueryBank(const void* /*key*/, size_t /*key_bytes*/, const std::string& /*op_type*/,
                   const std::string& /*soc_version*/, uint32_t /*cores*/, tuningtiling::TuningTilingDefPtr& tiling) {
  constexpr uint32_t kNoSuchKey = 1;
  tiling = nullptr;
  return kNoSuchKey;
}

}  // namespace RuntimeKb
