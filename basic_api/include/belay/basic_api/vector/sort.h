// Sorting, in descending order and stable, of 8-byte records: a score in the low bytes, and an index in the high four.
#pragma once

#include "belay/basic_api/vector/reduce.h"
#include "belay/isa/vector_sort.h"

namespace AscendC {

struct MrgSort4Info {
  constexpr MrgSort4Info() {}
  constexpr MrgSort4Info(const uint16_t lengths[4], bool stops, uint16_t valid_lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid_lists),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[4] = {};     ///< In records.
  bool ifExhaustedSuspension = false;  ///< Stop when any list ends.
  uint16_t validBit = 0;               ///< A bit for each list that takes part.
  uint8_t repeatTimes = 1;             ///< Each repeat moves every operand on by the lists' total length.
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace belay::detail {

template <typename T>
constexpr DataType ScoreType() {
  static_assert(Takes<AscendC::PrimT<T>>(kSortTypes), "scores are half or float on " BELAY_ARCH_NAME);
  return kDataTypeOf<AscendC::PrimT<T>>;
}

/// Merges the sorted groups of 32 records in `records` into one list, in the same place.
BELAY_API void MergeGroups(DataType type, Address records, Address scratch, uint32_t groups) noexcept;
BELAY_API void SplitRecords(DataType type, Address scores, Address indices, Address records, int32_t groups) noexcept;

}  // namespace belay::detail

#define BELAY_REFUSE_PROPOSALS(Name)                                                                                   \
  template <typename T, typename... Rest>                                                                              \
  void Name(const LocalTensor<T>&, const Rest&...) {                                                                   \
    static_assert(belay::detail::kRefused<T>, #Name " does not exist on " BELAY_ARCH_NAME "; use Sort32 and MrgSort"); \
  }

namespace AscendC {

/// Makes records of the scores `src0` and the indices `src1`, and sorts each group of 32.
template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime) {
  using namespace belay::detail;
  Issue(GroupSort{ScoreType<T>(), AddressOf(dst), AddressOf(src0), AddressOf(src1), static_cast<uint32_t>(repeatTime)});
}

/// Merges up to four sorted lists of records into one, in descending order.
template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  using namespace belay::detail;
  const uint16_t* lengths = params.elementLengths;
  Issue(ListMerge{ScoreType<T>(),
                  AddressOf(dst),
                  {AddressOf(src.src1), AddressOf(src.src2), AddressOf(src.src3), AddressOf(src.src4)},
                  {lengths[0], lengths[1], lengths[2], lengths[3]},
                  params.validBit,
                  params.ifExhaustedSuspension,
                  params.repeatTimes,
                  &CurrentCore().vector.results});
}

/// Gives the records that the last MrgSort took from each list.
inline void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                             uint16_t& mrgSortList4) {
  const uint16_t* merged = belay::detail::ReadVectorResults().merged;
  mrgSortList1 = merged[0];
  mrgSortList2 = merged[1];
  mrgSortList3 = merged[2];
  mrgSortList4 = merged[3];
}

/// Sets `sortedNum` only if the merge may stop early.
template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], uint16_t validBit, int32_t repeatTime) {
  using namespace belay::detail;
  MrgSort(dst, sortList,
          MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeatTime)));
  if (!isExhaustedSuspension || !RunsHere(Unit::kVector)) return;
  const uint16_t* merged = ReadVectorResults().merged;
  for (uint32_t list = 0; list < kMergeWays; ++list) sortedNum[list] = merged[list];
}

/// Prepares scores for Sort. These chips sort scores as they are, so `concat` just becomes another name for `src`.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int32_t /*repeatTime*/) {
  concat = src;
}

/// Sorts `repeatTime` groups of 32: together if `isFullSort`, for which `tmp` must be as large as `dst`.
template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime) {
  using namespace belay::detail;
  Sort32(dst, concat, index, repeatTime);
  if constexpr (isFullSort) MergeGroups(ScoreType<T>(), AddressOf(dst), AddressOf(tmp), repeatTime);
}

/// Splits `repeatTime` groups of 32 records into scores and indices.
template <typename T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime) {
  using namespace belay::detail;
  MarkReaches<Unit::kVector>();
  SplitRecords(ScoreType<T>(), AddressOf(dstValue), AddressOf(dstIndex), AddressOf(sorted), repeatTime);
}

/// Gives the elements of T that `elemCount` records take.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (8 * belay::detail::kSortRecordBytes / BitsOf(belay::detail::ScoreType<T>()));
}

/// Gives the offset, in elements of T, of record number `elemOffset`.
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

BELAY_REFUSE_PROPOSALS(MrgSort4)
BELAY_REFUSE_PROPOSALS(RpSort16)
BELAY_REFUSE_PROPOSALS(ProposalConcat)
BELAY_REFUSE_PROPOSALS(ProposalExtract)

}  // namespace AscendC

#undef BELAY_REFUSE_PROPOSALS
