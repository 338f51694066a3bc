#include "adv_api/compose/scratch.h"

#include "belay/basic_api/pipe/tpipe.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

uint64_t ExtentOf(const Matrix& matrix) {
  return matrix.rows == 0 ? 0 : matrix.BytesOf(uint64_t{matrix.rows - 1} * matrix.pitch + matrix.columns);
}

bool Overlaps(Address start, uint64_t bytes, const Matrix& matrix) {
  return bytes != 0 && ExtentOf(matrix) != 0 && start.host < matrix.at.host + ExtentOf(matrix) &&
         matrix.at.host < start.host + bytes;
}

uint32_t OffsetOf(Address at) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at.host)); }

}  // namespace

AscendC::LocalTensor<uint8_t> StackScratch() noexcept {
  AscendC::LocalTensor<uint8_t> unused;
  if (RunsHere(Unit::kVector)) AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::LCM>(unused);
  return unused;
}

uint32_t RequireScratch(const AnyTensor& scratch, uint64_t needed) {
  if (scratch.size < needed) {
    Fail(FindingKind::kCapacity, "this call needs at least %lu bytes of scratch space, and has %u", needed,
         scratch.size);
  }
  return scratch.size;
}

void UseScratch(const AnyTensor& scratch, const ScratchRange& need, std::initializer_list<Matrix> operands) {
  if (scratch.size < need.least) {
    Remark(Severity::kError, FindingKind::kCapacity,
           "on the device this call needs at least %lu bytes of scratch space, and has %u", need.least, scratch.size);
  }
  const auto find_within = [&](uint64_t bytes) {
    return std::ranges::find_if(operands, [&](const Matrix& each) { return Overlaps(scratch.at, bytes, each); });
  };
  const uint64_t least = std::min<uint64_t>(need.least, scratch.size);
  if (const Matrix* operand = find_within(least); operand != operands.end()) {
    return Remark(Severity::kError, FindingKind::kBadParameter,
                  "the %lu bytes of scratch space at offset %u of UB overlap the operand at offset %u", least,
                  OffsetOf(scratch.at), OffsetOf(operand->at));
  }
  // A tensor that is a view into a buffer runs on to the buffer's end, over whatever else the kernel keeps there.
  const uint64_t most = std::clamp<uint64_t>(need.most, least, scratch.size);
  Discard(scratch.at, find_within(most) == operands.end() ? most : least);
}

void Run(const ScratchUse& use) noexcept { UseScratch(use.scratch, {use.bytes}, {}); }

void WarnOfSmallScratch(const AnyTensor& scratch, uint64_t documented) {
  if (scratch.size >= documented) return;
  Remark(Severity::kWarning, FindingKind::kCapacity,
         "the host function of this call asks for at least %lu bytes of scratch space, and it has %u", documented,
         scratch.size);
}

void DiscardReusedSource(const Matrix& src, const Matrix& dst) {
  if (!Overlaps(src.at, ExtentOf(src), dst)) Discard(src.at, ExtentOf(src));
}

void RequireApartFromScratch(Address scratch, uint64_t bytes, std::initializer_list<Matrix> operands) {
  for (const Matrix& operand : operands) {
    if (!Overlaps(scratch, bytes, operand)) continue;
    Fail(FindingKind::kBadParameter,
         "the %lu bytes of scratch space at offset %u of UB overlap the operand at offset %u", bytes, OffsetOf(scratch),
         OffsetOf(operand.at));
  }
}

void RequireSameOrApart(const Matrix& dst, const Matrix& src) {
  if (dst.at.host == src.at.host || !Overlaps(dst.at, ExtentOf(dst), src)) return;
  Fail(FindingKind::kBadParameter, "the %lu bytes of the result at offset %u of UB overlap the source at offset %u",
       ExtentOf(dst), OffsetOf(dst.at), OffsetOf(src.at));
}

}  // namespace belay::detail
