// Which bytes of each memory are undefined, and where that came from.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "runtime/device/site_table.h"
#include "runtime/tools/check/shadow_cells.h"
#include "runtime/tools/check/shadow_map.h"

namespace belay::detail::check {

struct Origin {
  enum class Cause : uint8_t {
    kFreshOnChip,  ///< Nothing has written this on-chip memory.
    kFreshGlobal,  ///< Nothing has written this allocation.
    kUnspecified,  ///< An instruction left scratch or padding.
  };

  Cause cause;
  SiteId made = SiteTable::kUnknown;  ///< For kUnspecified.
  SiteId first_read = SiteTable::kUnknown;
  SiteId stored = SiteTable::kUnknown;  ///< The last store to global memory.

  /// That store moved a lone result, and these bytes only filled its block.
  bool fills_block = false;
  /// In that store, they only ended blocks that start with defined data.
  bool is_padding = false;

  auto operator<=>(const Origin&) const = default;
};

using OriginId = uint32_t;

/// Undefined bytes of one access, counted along its runs.
struct Undefined {
  uint64_t begin;
  uint64_t end;
  OriginId origin;
};

class Definedness {
 public:
  static constexpr OriginId kFreshOnChip = 1;
  static constexpr OriginId kFreshGlobal = 2;

  OriginId Intern(const Origin& origin);
  Origin operator[](OriginId id) const { return origins_[id]; }

  /// Makes fresh the memories that begin with the core.
  void Reset(const Core& core);
  void Forget(const Allocation& allocation) { shadows_.Erase(allocation); }

  /// A quick test of all that lies between the first and the last byte of an access. False says nothing.
  bool IsAllDefined(const Core& core, const Access& access) {
    const auto [shadow, base] = shadows_.Find(core, access);
    if (shadow == nullptr) return false;
    const uint64_t offset = access.start.host - base;
    return shadow->KnowsDefined(offset, access.extent) || LookUpAllDefined(*shadow, offset, access);
  }

  /// The same for some bytes of the core's own UB.
  bool IsAllDefined(const Core& core, std::span<const std::byte> bytes) {
    Shadow& shadow = shadows_.Of(core, Memory::kUb);
    const uint64_t offset = bytes.data() - core.memories[Index(Memory::kUb)];
    if (!shadow.KnowsDefined(offset, bytes.size())) shadow.defined = shadow.cells.ZerosAround(offset);
    return shadow.KnowsDefined(offset, bytes.size());
  }

  /// Leaves in `range`, which lies in one shadow with `access`, only defined bytes.
  void NarrowToDefined(const Core& core, const Access& access, ByteRange& range);

  /// Replaces `found` with the undefined bytes of an access, in order.
  void Find(const Core& core, const Access& access, std::vector<Undefined>& found);
  void Find(const Allocation& allocation, uint64_t offset, uint64_t bytes, std::vector<Undefined>& found);

  /// Whether nothing has written any of these bytes of the core's own `memory` since the core began.
  bool IsAllFresh(const Core& core, Memory memory, const std::byte* start, uint64_t bytes);

  /// Makes an access's bytes defined, except for `undefined`, which is in order.
  void Write(const Core& core, const Access& access, std::span<const Undefined> undefined);
  void Write(const Allocation& allocation, uint64_t offset, uint64_t bytes, std::span<const Undefined> undefined);

 private:
  /// A cell holds the mask of undefined bytes below, and one origin for them above.
  struct Shadow {
    explicit Shadow(uint64_t bytes) : cells(bytes) {}
    bool KnowsDefined(uint64_t offset, uint64_t bytes) const {
      return offset >= defined.first && offset + bytes <= defined.second;
    }

    ShadowCells cells;
    std::pair<uint64_t, uint64_t> defined;  ///< The range that the last look found to be defined.
  };

  static bool LookUpAllDefined(Shadow& shadow, uint64_t offset, const Access& access);
  static void FindInRun(const Shadow& shadow, const std::byte* base, uint64_t offset, uint64_t bytes, uint64_t position,
                        std::vector<Undefined>& found);
  static void WriteRun(Shadow& shadow, uint64_t offset, uint64_t bytes, uint64_t position,
                       std::span<const Undefined>& undefined);

  ShadowMap<Shadow> shadows_;
  std::vector<Origin> origins_ = {{}, {Origin::Cause::kFreshOnChip}, {Origin::Cause::kFreshGlobal}};
  std::map<Origin, OriginId> ids_;
};

}  // namespace belay::detail::check
