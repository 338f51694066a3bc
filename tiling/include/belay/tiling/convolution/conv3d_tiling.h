// Finds the tilings of the convolutions. GetTiling returns 0, or logs why and returns -1.
#pragma once

#include "belay/tiling/convolution/detail/request.h"
#include "belay/tiling/host_names.h"
#include "belay/tiling/routines/detail/tiling_output.h"

namespace Conv3dTilingApi {

using belay::detail::convolution::PlatformInfo;

class BELAY_TILING_API Conv3dTiling : public belay::detail::convolution::TilingBase {
 public:
  using TilingBase::TilingBase;

  /// Sets the input's channels, depth, height and width.
  void SetOrgInputShape(int64_t orgCi, int64_t orgDi, int64_t orgHi, int64_t orgWi) {
    request_.input = {1, orgCi, {orgDi, orgHi, orgWi}};
  }
  /// Sets the number of output channels, and the filter's depth, height and width.
  void SetOrgWeightShape(int64_t orgCo, int64_t orgKd, int64_t orgKh, int64_t orgKw) {
    request_.weight = {orgCo, 0, {orgKd, orgKh, orgKw}};
  }
  /// Sets the part of the weights that one core takes. A core takes every input channel and the whole filter.
  void SetSingleWeightShape(int64_t singleCi, int64_t singleKd, int64_t singleKh, int64_t singleKw) {
    single_weight_ = {1, singleCi, {singleKd, singleKh, singleKw}};
  }
  /// Sets the part of the output that one core computes. `singleM` counts pixels of the output, row after row.
  void SetSingleOutputShape(int64_t singleCo, int64_t singleDo, int64_t singleM) {
    single_output_ = {singleCo, singleDo, singleM};
  }
  /// These give the position, the format and the element type of the bias and of the output.
  ///@{
  void SetBiasType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format, ConvCommonApi::ConvDtype dtype) {
    request_.bias_type = {pos, format, dtype};
  }
  void SetOutputType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format, ConvCommonApi::ConvDtype dtype) {
    request_.output_type = {pos, format, dtype};
  }
  ///@}
  /// Sets the number of groups. GetTiling refuses any but 1.
  void SetGroups(int64_t groups) { groups_ = groups; }

  /// Fills the tiling and returns 0, or logs which limit is broken and returns -1.
  int64_t GetTiling(BELAY_TILING_OUTPUT(TConv3DApiTiling) tiling) const;

 private:
  std::optional<belay::detail::convolution::TensorExtents> single_weight_;
  std::optional<std::array<int64_t, 3>> single_output_;
  int64_t groups_ = 1;
};

}  // namespace Conv3dTilingApi

namespace ConvBackpropApi {

using belay::detail::convolution::PlatformInfo;

/// Also serves a transposed convolution, which gives SetOutputPadding in place of SetInputShape.
class BELAY_TILING_API Conv3DBpInputTiling : public belay::detail::convolution::TilingBase {
 public:
  using TilingBase::TilingBase;

  /// These set the shapes of the weights, of the input and of the output's gradient. Each fails if it contradicts an
  /// earlier one.
  ///@{
  bool SetWeightShape(int64_t cout, int64_t cin, int64_t d, int64_t h, int64_t w);
  bool SetInputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w);
  bool SetGradOutputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w);
  ///@}
  /// Sets what a transposed convolution adds to its result along each axis, in place of SetInputShape.
  bool SetOutputPadding(int64_t outputPadD, int64_t outputPadH, int64_t outputPadW);
  /// Gives the position, the format and the element type of the output's gradient.
  void SetGradOutputType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format,
                         ConvCommonApi::ConvDtype dtype) {
    request_.output_type = {pos, format, dtype};
  }

  /// Fills the tiling and returns 0, or logs which limit is broken and returns -1.
  int64_t GetTiling(BELAY_TILING_OUTPUT(Conv3DBackpropInputTilingData) tiling) const;

 private:
  std::optional<belay::detail::convolution::Extents> output_padding_;
};

class BELAY_TILING_API Conv3dBpFilterTiling : public belay::detail::convolution::TilingBase {
 public:
  using TilingBase::TilingBase;

  /// These set the shapes of the weights, of the input and of the output's gradient.
  ///@{
  void SetWeightShape(int64_t cout, int64_t cin, int64_t d, int64_t h, int64_t w) {
    request_.weight = {cout, cin, {d, h, w}};
  }
  void SetInputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w) { request_.input = {n, c, {d, h, w}}; }
  void SetGradOutputShape(int64_t n, int64_t c, int64_t d, int64_t h, int64_t w) {
    request_.output = {n, c, {d, h, w}};
  }
  ///@}
  /// Gives the position, the format and the element type of the output's gradient.
  void SetGradOutputType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format,
                         ConvCommonApi::ConvDtype dtype) {
    request_.output_type = {pos, format, dtype};
  }

  /// Fills the tiling and returns 0, or logs which limit is broken and returns -1.
  int64_t GetTiling(BELAY_TILING_OUTPUT(Conv3DBackpropFilterTilingData) tiling) const;
};

}  // namespace ConvBackpropApi
