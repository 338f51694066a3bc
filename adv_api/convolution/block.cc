#include "adv_api/convolution/block.h"

#include <utility>

#include "adv_api/matmul/operand_feed.h"

namespace belay::detail::convolution {
namespace {

using AscendC::HardEvent;

constexpr uint32_t kElementBits = 8 * kElementBytes;

uint16_t Narrow(int64_t count) { return static_cast<uint16_t>(count); }

void CopyRuns(Address dst, Address src, int64_t count, int64_t bytes, int64_t dst_pitch, int64_t src_pitch) {
  for (int64_t done = 0; done < count; done += kMaxBursts) {
    Issue(BurstCopy{dst + done * dst_pitch,
                    src + done * src_pitch,
                    static_cast<uint32_t>(std::min<int64_t>(kMaxBursts, count - done)),
                    static_cast<uint64_t>(bytes),
                    static_cast<uint64_t>(dst_pitch),
                    static_cast<uint64_t>(src_pitch),
                    kElementBits,
                    {}});
  }
}

void Clear(Address dst, int64_t bytes) {
  Issue(MatrixFill{dst, 1, Narrow(bytes / kBlockBytes), 0, kElementBits, 0});
  AscendC::PipeBarrier<PIPE_MTE2>();
}

/// The rows of the padded image that a run of the filter's places covers, as L1 holds them.
class StagedImage {
 public:
  StagedImage(const Engine& engine, Span pixels)
      : engine_(engine), plan_(engine.plan), pixels_(pixels), width_(plan_.width.Reach(plan_.width.places)) {
    const int64_t first = pixels.first / plan_.width.places, last = (pixels.end() - 1) / plan_.width.places;
    rows_ = {first * plan_.height.stride, plan_.height.Reach(last - first + 1)};
  }

  /// A null `src` stands for planes of padding.
  void Load(Address src, int64_t planes) {
    planes_ = planes;
    const int64_t row_bytes = width_ * kPixelBytes, plane_bytes = rows_.count * row_bytes;
    const int64_t first = plan_.height.ElementsBefore(rows_.first),
                  rows = plan_.height.ElementsBefore(rows_.end()) - first;
    const int64_t columns = plan_.width.ElementsBefore(width_);
    if (src.host == nullptr || rows != rows_.count || columns != width_) Clear(engine_.image, planes * plane_bytes);
    if (src.host == nullptr || columns == 0) return;
    const int64_t dst_pitch = plan_.height.spacing * row_bytes, src_pitch = plan_.width.length * kPixelBytes;
    for (int64_t plane = 0; plane < planes; ++plane) {
      const Address to = engine_.image + plane * plane_bytes +
                         (plan_.height.PositionOf(first) - rows_.first) * row_bytes + plan_.width.lead * kPixelBytes;
      const Address from = src + plane * plan_.plane_bytes() + first * src_pitch;
      if (plan_.width.spacing == 1) {
        CopyRuns(to, from, rows, columns * kPixelBytes, dst_pitch, src_pitch);
        continue;
      }
      for (int64_t row = 0; row < rows; ++row)
        CopyRuns(to + row * dst_pitch, from + row * src_pitch, columns, kPixelBytes, plan_.width.spacing * kPixelBytes,
                 kPixelBytes);
    }
  }

  /// `columns` counts fractals from the first staged plane.
  void Unfold(Memory to, Span columns) const {
    // The instruction's own count of columns is narrow, so it starts from the plane that holds the first.
    const int64_t skipped = columns.first / plan_.taps();
    const auto of_axes = [&](int64_t Axis::* field) {
      return Extent2D{Narrow(plan_.height.*field), Narrow(plan_.width.*field)};
    };
    Issue(ImageToColumns{
        .dst = OnChipAddress(to, 0),
        .src = engine_.image + skipped * rows_.count * width_ * kPixelBytes,
        .element_bits = kElementBits,
        .channels = Narrow(std::min(planes_ - skipped, plan_.PlanesInBlock()) * kPlaneChannels),
        .window = {Narrow(pixels_.first % plan_.width.places), Narrow(columns.first % plan_.taps() * kPlaneChannels),
                   Narrow(pixels_.count), Narrow(columns.count * kPlaneChannels)},
        .filter = of_axes(&Axis::filter),
        .stride = of_axes(&Axis::stride),
        .dilation = of_axes(&Axis::dilation),
        .transposes = false,
        .image = {Narrow(rows_.count), Narrow(width_)},
        .padding = 0,
        .boundary = 0,
        .repeat = {}});
  }

 private:
  const Engine& engine_;
  const Plan& plan_;
  Span pixels_, rows_ = {};
  int64_t width_, planes_ = 0;
};

/// Loads the weights for some columns of the unfolded image, at one depth of the filter, into L1.
void StageWeights(const Engine& engine, Address weights, int64_t depth, Span columns, Span channels, bool is_reversed) {
  const Plan& plan = engine.plan;
  const int64_t strips = PlanesOf(channels.count), first_strip = channels.first / kPlaneChannels, taps = plan.taps();
  // FRACTAL_Z_3D has a fractal for each depth, plane of the input, tap and plane of the output, in that order.
  if (!is_reversed) {
    const int64_t pitch = plan.other_planes * kFractalBytes;
    return CopyRuns(engine.operand,
                    weights + (depth * plan.planes * taps + columns.first) * pitch + first_strip * kFractalBytes,
                    columns.count, strips * kFractalBytes, strips * kFractalBytes, pitch);
  }
  const int64_t pitch = taps * plan.planes * kFractalBytes;
  const Address first = weights + ((plan.depth.filter - 1 - depth) * plan.other_planes + first_strip) * pitch;
  for (int64_t i = 0; i < columns.count; ++i) {
    const int64_t plane = (columns.first + i) / taps, tap = taps - 1 - (columns.first + i) % taps;
    CopyRuns(engine.operand + i * strips * kFractalBytes, first + (tap * plan.planes + plane) * kFractalBytes, strips,
             kFractalBytes, kFractalBytes, pitch);
  }
}

void LoadBias(const Engine& engine, const Share& share, Span channels) {
  const int64_t element_bytes = BitsOf(share.bias_type) / 8;
  Clear(engine.bias, engine.plan.BiasBytes());
  gemm::LoadRow(engine.bias, share.bias + channels.first * element_bytes, channels.count * element_bytes);
  OrderPipes(HardEvent::MTE2_MTE1);
  const Address table = OnChipAddress(Memory::kBias, 0);
  const uint32_t unit = CurrentCore().chip().bias_copy_unit;
  const Bursts shape = {1, RoundUpTo<uint64_t>(channels.count * element_bytes, AlignmentOf(Memory::kBias)) / unit};
  if (element_bytes == kElementBytes)
    return Issue(BiasWidening{table, engine.bias, shape, share.bias_type, CurrentCore().arch});
  Issue(BurstCopy::OfBlocks(table, engine.bias, shape, 32, {}, unit));
}

/// Multiplies what L0A and L0B have just been given, and frees them and L1 for the next step.
void Multiply(const Engine& engine, int64_t m, int64_t n, int64_t k, Addend addend) {
  OrderPipes(HardEvent::MTE1_M);
  OrderPipes(HardEvent::MTE1_MTE2);
  MatrixMultiply insn = {engine.type,
                         engine.accumulator,
                         OnChipAddress(Memory::kL0A, 0),
                         OnChipAddress(Memory::kL0B, 0),
                         Narrow(m),
                         Narrow(n),
                         Narrow(k),
                         addend};
  insn.bias = OnChipAddress(Memory::kBias, 0);
  insn.takes_row = false;
  Issue(insn);
  OrderPipes(HardEvent::M_MTE1);
}

}  // namespace

void MultiplyByWeights(const Engine& engine, const Share& share, Address image, int64_t position, Span pixels,
                       Span channels, bool is_reversed) {
  const Plan& plan = engine.plan;
  const int64_t planes = is_reversed ? share.planes : plan.planes, strips = PlanesOf(channels.count);
  Addend addend = share.bias.host != nullptr ? Addend::kBias : Addend::kZero;
  if (addend == Addend::kBias) LoadBias(engine, share, channels);
  StagedImage staged(engine, pixels);
  for (int64_t depth = 0; depth < plan.depth.filter; ++depth) {
    const int64_t at = position + depth * plan.depth.dilation, element = plan.depth.ElementsBefore(at);
    const bool is_padding = plan.depth.ElementsBefore(at + 1) == element;
    // Padding adds nothing, but a block that meets nothing else must still be written.
    if (is_padding && (addend == Addend::kDestination || depth + 1 < plan.depth.filter)) continue;
    for (int64_t first = 0; first < planes; first += engine.staged_planes) {
      const int64_t count = std::min(engine.staged_planes, planes - first), block = plan.columns / kPlaneChannels;
      staged.Load(is_padding ? Address{} : image + (element * plan.planes + first) * plan.plane_bytes(), count);
      for (int64_t step = 0; step * block < count * plan.taps(); ++step) {
        const Span columns = RunOf(step, block, count * plan.taps());
        StageWeights(engine, share.operand, depth, {first * plan.taps() + columns.first, columns.count}, channels,
                     is_reversed);
        OrderPipes(HardEvent::MTE2_MTE1);
        staged.Unfold(Memory::kL0A, columns);
        Issue(FractalLoad{OnChipAddress(Memory::kL0B, 0),
                          engine.operand,
                          kElementBits,
                          {0, static_cast<uint8_t>(columns.count * strips), 1, 0},
                          is_reversed});
        Multiply(engine, pixels.count, strips * kPlaneChannels, columns.count * kPlaneChannels,
                 std::exchange(addend, Addend::kDestination));
      }
    }
  }
}

void MultiplyByGradient(const Engine& engine, const Share& share, Address image, Span channels, Span columns) {
  const Plan& plan = engine.plan;
  const int64_t first_plane = columns.first / plan.taps(), planes = (columns.end() - 1) / plan.taps() + 1 - first_plane;
  const int64_t strips = PlanesOf(channels.count), strip_bytes = plan.result_pixels() * kPixelBytes;
  for (int64_t step = 0; step * plan.pixels < share.pixels; ++step) {
    const Span pixels = RunOf(step, plan.pixels, share.pixels, share.first_pixel);
    StagedImage staged(engine, pixels);
    staged.Load(image + first_plane * plan.plane_bytes(), planes);
    CopyRuns(engine.operand,
             share.operand + channels.first / kPlaneChannels * strip_bytes + step * plan.pixels * kPixelBytes, strips,
             pixels.count * kPixelBytes, pixels.count * kPixelBytes, strip_bytes);
    OrderPipes(HardEvent::MTE2_MTE1);
    const uint16_t length = Narrow(pixels.count), width = Narrow(strips * kPlaneChannels);
    Issue(ImageToColumns{OnChipAddress(Memory::kL0A, 0),
                         engine.operand,
                         kElementBits,
                         width,
                         {0, 0, length, width},
                         {1, 1},
                         {1, 1},
                         {1, 1},
                         /*transposes=*/true,
                         {1, length},
                         0,
                         0,
                         {}});
    staged.Unfold(Memory::kL0B, {columns.first % plan.taps(), columns.count});
    Multiply(engine, channels.count, columns.count * kPlaneChannels, pixels.count,
             step == 0 ? Addend::kZero : Addend::kDestination);
  }
}

void StoreProduct(const Engine& engine, Address dst, DataType type, int64_t rows, int64_t columns, int64_t pitch,
                  bool adds) {
  OrderPipes(HardEvent::M_FIX);
  ProductStore insn = {dst,
                       engine.accumulator,
                       type,
                       DataType::kFloat,
                       Narrow(rows),
                       Narrow(columns),
                       Narrow(RoundUpTo(rows, kPlaneChannels)),
                       static_cast<uint32_t>(pitch / kBlockBytes),
                       ProductLayout::kStrips,
                       type == DataType::kFloat  ? NoQuant
                       : type == DataType::kHalf ? F322F16
                                                 : F322BF16,
                       false,
                       UnitFlag::kOff};
  if (adds) {
    insn.atomic.operation = AtomicOperation::kAdd;
    insn.atomic.type = type;
  }
  Issue(insn);
  OrderPipes(HardEvent::FIX_M);
}

}  // namespace belay::detail::convolution
