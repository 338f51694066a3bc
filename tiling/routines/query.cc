#include "tiling/routines/query.h"

#include <fmt/format.h>

#include <algorithm>

#include "belay/tiling/routines/functions.h"
#include "belay/tiling/routines/register_routines.h"
#include "tiling/log.h"
#include "tiling/platform/figures.h"

namespace belay::detail {

bool TilesForRegisters() {
  return ArchitectureOf(platform_ascendc::PlatformAscendCManager::GetInstance()->GetSocVersion()).has_vector_registers;
}

void Query::Require(bool holds, std::string_view reason) {
  if (!holds && is_valid_) LogRefusal(function_, reason);
  is_valid_ = is_valid_ && holds;
}

uint32_t Query::Count(const ge::Shape& shape) {
  const std::vector<int64_t> dims = shape.GetDims();
  const int64_t size = shape.GetShapeSize();
  const char* fault = size == 0                    ? "is empty"
                      : std::ranges::min(dims) < 0 ? "has a negative extent"
                                                   : "has too many elements";
  Require(size > 0 && size <= UINT32_MAX, fmt::format("the shape [{}] {}", fmt::join(dims, ", "), fault));
  return is_valid_ ? size : 1;
}

uint32_t Query::Axis(const ge::Shape& shape, size_t rank, size_t index) {
  Require(shape.GetDimNum() == rank, fmt::format("the shape has {} axes, and must have {}", shape.GetDimNum(), rank));
  Count(ge::Shape({shape.GetDim(index)}));
  return is_valid_ ? shape.GetDim(index) : 1;
}

Extents Query::Rows(const ge::Shape& shape) {
  const uint32_t count = Count(shape);
  const uint32_t columns = is_valid_ ? shape.GetDim(shape.GetDimNum() - 1) : 1;
  return {count / columns, columns};
}

uint32_t Query::TypeSize(uint32_t bytes, uint32_t smallest) {
  Require(bytes >= smallest && (bytes == 1 || bytes == 2 || bytes == 4),
          fmt::format("it takes no element type of {} bytes", bytes));
  return is_valid_ ? bytes : 4;
}

ScratchSizes Query::Sizes(uint64_t max_bytes, uint64_t min_bytes) {
  Require(max_bytes <= UINT32_MAX, fmt::format("{} bytes of scratch space do not fit in 32 bits", max_bytes));
  return is_valid_ ? ScratchSizes{static_cast<uint32_t>(max_bytes), static_cast<uint32_t>(min_bytes), true}
                   : ScratchSizes{};
}

uint32_t Query::RowsPerPass(const RowScratch& need, uint32_t rows, uint32_t bytes) {
  Require(bytes >= need.MinBytes(),
          fmt::format("it needs at least {} bytes of scratch space, and is given {}", need.MinBytes(), bytes));
  return is_valid_ ? need.RowsIn(bytes, rows) : 1;
}

bool SizeFunctionScratch(const char* function, const FunctionScratchByType& need, const ge::Shape& shape,
                         uint32_t type_size, bool reuses_source, uint32_t& max_bytes, uint32_t& min_bytes) {
  Query query(function);
  if (need.in_registers.differs && TilesForRegisters()) {
    const uint64_t bytes = uint64_t{query.Count(shape)} * need.PerElementInRegisters(type_size);
    return query.Sizes({bytes}).Store(max_bytes, min_bytes);
  }
  const FunctionScratch scratch = need.For(query.TypeSize(type_size), reuses_source);
  return query.Sizes(scratch.MaxBytes(query.Count(shape)), scratch.min_bytes).Store(max_bytes, min_bytes);
}

void SizeScratchByCount(const char* function, const ge::Shape& shape, uint64_t (*bytes_for)(uint64_t count),
                        uint32_t& max_bytes, uint32_t& min_bytes) {
  Query query(function);
  const uint32_t count = query.Count(shape);
  query.Sizes({bytes_for != nullptr ? bytes_for(count) : 0}).Store(max_bytes, min_bytes);
}

void FactorFunctionScratch(const char* function, const FunctionScratchByType& need, uint32_t type_size,
                           uint32_t& factor, uint32_t& extra_bytes) {
  Query query(function);
  const uint32_t bytes = query.TypeSize(type_size);
  const bool differs = need.in_registers.differs && TilesForRegisters();
  const FunctionScratch scratch = differs ? FunctionScratch{need.PerElementInRegisters(bytes), 0} : need.For(bytes);
  factor = query.is_valid() ? CeilDivide(scratch.per_element, bytes) : 0;
  extra_bytes = query.is_valid() ? scratch.fixed : 0;
}

}  // namespace belay::detail
