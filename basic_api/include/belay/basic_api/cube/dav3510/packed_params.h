// The cube's parameters packed into the words that the hardware takes.
#pragma once

#include "belay/basic_api/cube/dav3510/loads.h"

namespace belay::detail {

template <size_t kWords>
class PackedFields {
 public:
  /// These write and read the first and the last 64-bit word as a whole.
  ///@{
  void SetConfig0(uint64_t word) { words_[0] = word; }
  uint64_t GetConfig0() const { return words_[0]; }
  void SetConfig1(uint64_t word) { words_[kWords - 1] = word; }
  uint64_t GetConfig1() const { return words_[kWords - 1]; }
  ///@}

 protected:
  // Bits count on from one word to the next.
  uint64_t Field(int first, int bits) const { return words_[first / 64] >> first % 64 & Ones(bits); }
  void SetField(int first, int bits, uint64_t value) {
    uint64_t& word = words_[first / 64];
    word = (word & ~(Ones(bits) << first % 64)) | (value & Ones(bits)) << first % 64;
  }

 private:
  static constexpr uint64_t Ones(int bits) { return (uint64_t{1} << bits) - 1; }

  uint64_t words_[kWords] = {};
};

}  // namespace belay::detail

#define BELAY_PACKED(Name, Type, first, bits)                                         \
  void Set##Name(Type value) { SetField(first, bits, static_cast<uint64_t>(value)); } \
  Type Get##Name() const { return static_cast<Type>(Field(first, bits)); }

namespace AscendC {

class Load2DBitModeParam : public belay::detail::PackedFields<2> {
 public:
  Load2DBitModeParam() = default;
  Load2DBitModeParam(const LoadData2DParamsV2& p) : transposes_(p.ifTranspose) {
    SetMStartPosition(p.mStartPosition), SetKStartPosition(p.kStartPosition), SetMStep(p.mStep), SetKStep(p.kStep);
    SetSrcStride(p.srcStride), SetDstStride(p.dstStride);
  }

  /// These write and read the field of LoadData2DParamsV2 that has the same name.
  ///@{
  BELAY_PACKED(MStartPosition, uint32_t, 0, 16)
  BELAY_PACKED(KStartPosition, uint32_t, 16, 16)
  BELAY_PACKED(MStep, uint16_t, 32, 8)
  BELAY_PACKED(KStep, uint16_t, 40, 8)
  BELAY_PACKED(SrcStride, int32_t, 64, 16)
  BELAY_PACKED(DstStride, uint16_t, 80, 16)
  void SetIfTranspose(bool transposes) { transposes_ = transposes; }
  uint64_t GetIfTranspose() const { return transposes_ ? 1 : 0; }
  ///@}

 private:
  bool transposes_ = false;
};

/// Loads a rectangle of fractals from L1 into L0A or L0B, from packed parameters.
template <TPosition DstPos, TPosition SrcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& loadDataParams) {
  const Load2DBitModeParam& p = loadDataParams;
  LoadData(dst, src,
           LoadData2DParamsV2(p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(), p.GetKStep(),
                              static_cast<int16_t>(p.GetSrcStride()), p.GetDstStride(), p.GetIfTranspose() != 0, 0));
}

class Load3DBitModeParam : public belay::detail::PackedFields<2> {
 public:
  Load3DBitModeParam() = default;
  template <typename T>
  Load3DBitModeParam(const LoadData3DParamsV2<T>& p) {
    SetKExtension(p.kExtension), SetMExtension(p.mExtension), SetKStartPt(p.kStartPt), SetMStartPt(p.mStartPt);
    SetStrideW(p.strideW), SetStrideH(p.strideH), SetFilterW(p.filterW), SetFilterH(p.filterH);
    SetDilationFilterW(p.dilationFilterW), SetDilationFilterH(p.dilationFilterH), SetChannelSize(p.channelSize);
    SetFilterSizeW(p.filterSizeW), SetFilterSizeH(p.filterSizeH), SetTranspose(p.enTranspose),
        SetFMatrixCtrl(p.fMatrixCtrl);
  }

  /// These write and read the field of LoadData3DParamsV2 that has the same name.
  ///@{
  BELAY_PACKED(KExtension, uint16_t, 0, 16)
  BELAY_PACKED(MExtension, uint16_t, 16, 16)
  BELAY_PACKED(KStartPt, uint16_t, 32, 16)
  BELAY_PACKED(MStartPt, uint16_t, 48, 16)
  BELAY_PACKED(StrideW, uint8_t, 64, 6)
  BELAY_PACKED(StrideH, uint8_t, 70, 6)
  BELAY_PACKED(FilterW, uint8_t, 76, 8)
  BELAY_PACKED(FilterH, uint8_t, 84, 8)
  BELAY_PACKED(DilationFilterW, uint8_t, 92, 8)
  BELAY_PACKED(DilationFilterH, uint8_t, 100, 8)
  BELAY_PACKED(FilterSizeW, bool, 108, 1)
  BELAY_PACKED(FilterSizeH, bool, 109, 1)
  BELAY_PACKED(Transpose, bool, 110, 1)
  BELAY_PACKED(FMatrixCtrl, bool, 111, 1)
  BELAY_PACKED(ChannelSize, uint16_t, 112, 16)
  ///@}
};

/// Takes the feature map, the padding and the repeat from earlier calls.
template <TPosition DstPos, TPosition SrcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& loadDataParams) {
  const Load3DBitModeParam& p = loadDataParams;
  const uint8_t filter[8] = {p.GetStrideW(), p.GetStrideH(),         p.GetFilterW(),
                             p.GetFilterH(), p.GetDilationFilterW(), p.GetDilationFilterH()};
  LoadData(dst, src,
           LoadData3DParamsV2Pro(p.GetChannelSize(), p.GetTranspose(), false, p.GetFilterSizeW(), p.GetFilterSizeH(),
                                 p.GetFMatrixCtrl(), p.GetConfig0(), __builtin_bit_cast(uint64_t, filter)));
}

class SetFMatrixBitModeParams : public belay::detail::PackedFields<1> {
 public:
  SetFMatrixBitModeParams() = default;
  template <typename T>
  SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& p) {
    SetL1H(p.l1H), SetL1W(p.l1W), SetPadList(p.padList);
  }

  /// These write and read the image's height and width, and write its left, right, top and bottom padding.
  ///@{
  BELAY_PACKED(L1H, uint16_t, 0, 16)
  BELAY_PACKED(L1W, uint16_t, 16, 16)
  void SetPadList(const uint8_t pads[4]) {
    for (int i = 0; i < 4; ++i) SetField(32 + 8 * i, 8, pads[i]);
  }
  ///@}
};

/// Sets the image that later image loads unfold, from packed parameters.
inline void SetFmatrix(const SetFMatrixBitModeParams& param, const FmatrixMode& fmatrixMode) {
  using namespace belay::detail;
  FeatureMap image = FeatureMap::Unpack(param.GetConfig0());
  image.height = param.GetL1H();
  image.width = param.GetL1W();
  CurrentCore().cube.feature_maps[fmatrixMode == FmatrixMode::FMATRIX_LEFT ? 0 : 1] = image;
}

/// Mmad and MmadMx take it in place of MmadParams.
class MmadBitModeParams : public belay::detail::PackedFields<1> {
 public:
  MmadBitModeParams() = default;
  MmadBitModeParams(const MmadParams& p) {
    SetM(p.m), SetK(p.k), SetN(p.n), SetUnitFlag(p.unitFlag), SetDisableGemv(p.disableGemv);
    SetCmatrixSource(p.cmatrixSource), SetCmatrixInitVal(p.cmatrixInitVal);
  }
  operator MmadParams() const {
    MmadParams p(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
    p.disableGemv = GetDisableGemv();
    return p;
  }

  /// These write and read the field of MmadParams that has the same name.
  ///@{
  BELAY_PACKED(M, uint16_t, 0, 12)
  BELAY_PACKED(K, uint16_t, 12, 12)
  BELAY_PACKED(N, uint16_t, 24, 12)
  BELAY_PACKED(UnitFlag, uint8_t, 55, 2)
  BELAY_PACKED(DisableGemv, bool, 61, 1)
  BELAY_PACKED(CmatrixSource, bool, 62, 1)
  BELAY_PACKED(CmatrixInitVal, bool, 63, 1)
  ///@}
};

}  // namespace AscendC

#undef BELAY_PACKED
