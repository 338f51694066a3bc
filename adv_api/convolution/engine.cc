// Cuts a core's share of a convolution into blocks.
#include <optional>
#include <utility>

#include "adv_api/convolution/block.h"

namespace belay::detail::convolution {
namespace {

using AscendC::TPosition;

/// Staging more planes at once saves few instructions, and takes L1 that the kernel may want.
constexpr int64_t kComfortableImageBytes = 128 * 1024;

Address TakeBytes(TPosition position, int64_t bytes) {
  return OnChipAddress(MemoryOf(position), TakeRegion(SourceOf(CurrentPipe(), position), position, bytes).start);
}

void RequireReady(const Engine& engine, const Share& share) {
  const Plan& plan = engine.plan;
  if (engine.staged_planes == 0) Fail(FindingKind::kBadParameter, "call Init first");
  if (share.image.host == nullptr || share.operand.host == nullptr)
    Fail(FindingKind::kBadParameter, "set both operands first");
  if (share.channels < 1 || share.channels > plan.other_planes * kPlaneChannels) {
    Fail(FindingKind::kBadParameter, "this core's share has %ld channels, and must have from 1 to %ld", share.channels,
         plan.other_planes * kPlaneChannels);
  }
  if (share.pixels < 1 || share.first_pixel < 0 || share.first_pixel + share.pixels > plan.result_pixels()) {
    Fail(FindingKind::kBadParameter, "this core's share is %ld pixels from pixel %ld on, and a plane has %ld",
         share.pixels, share.first_pixel, plan.result_pixels());
  }
}

/// A kernel points to the first row that its share reads. This is row 0 of that plane.
Address FirstRowOf(const Plan& plan, const Share& share) {
  const int64_t position = share.first_pixel / plan.width.places * plan.height.stride;
  const int64_t rows = CeilDivide(std::max<int64_t>(position - plan.height.lead, 0), plan.height.spacing);
  return share.image + -rows * plan.width.length * kPixelBytes;
}

/// A block of a gradient: rows of the product, and its columns, which for the filter count fractals.
struct Block {
  Span rows, columns;
};

std::optional<Block> BlockOf(Gradient gradient, const Plan& plan, const Share& share, int64_t index) {
  const bool is_of_input = gradient == Gradient::kOfInput;
  const int64_t rows = is_of_input ? share.pixels : share.channels, height = is_of_input ? plan.pixels : plan.channels;
  const int64_t columns = is_of_input ? share.channels : share.planes * plan.taps();
  const int64_t width = is_of_input ? plan.channels : plan.columns / kPlaneChannels,
                across = CeilDivide(columns, width);
  if (index >= across * CeilDivide(rows, height)) return {};
  return Block{RunOf(index / across, height, rows), RunOf(index % across, width, columns)};
}

}  // namespace

void RequireUnset(bool is_set, const char* name) noexcept {
  if (is_set) Fail(FindingKind::kUnsupported, "%s is reserved, and must be false", name);
}

void Start(Engine& engine, const Plan& plan, DataType type) noexcept {
  const auto is_sound = [](const Axis& axis) {
    return std::min({axis.length, axis.filter, axis.stride, axis.dilation, axis.places, axis.spacing}) > 0;
  };
  const auto is_edge = [](int64_t length) { return length > 0 && length <= 256 && length % kPlaneChannels == 0; };
  if (!is_sound(plan.depth) || !is_sound(plan.height) || !is_sound(plan.width) || plan.planes == 0 ||
      !is_edge(plan.pixels) || !is_edge(plan.columns) || !is_edge(plan.channels))
    Fail(FindingKind::kBadParameter, "this tiling does not come from GetTiling, or GetTiling failed");
  if (engine.staged_planes != 0) Fail(FindingKind::kBadParameter, "a convolution is initialised only once");
  engine.plan = plan;
  engine.type = type;
  if (!RunsHere(Unit::kCube)) return;
  engine.staged_planes =
      std::clamp(kComfortableImageBytes / plan.StagedPlaneBytes(), plan.PlanesInBlock(), plan.planes);
  engine.image = TakeBytes(TPosition::A1, engine.staged_planes * plan.StagedPlaneBytes());
  engine.operand = TakeBytes(TPosition::A1, plan.OperandBytes());
  engine.bias = TakeBytes(TPosition::A1, plan.BiasBytes());
  engine.accumulator = TakeBytes(TPosition::CO1, plan.OperandBytes() / kElementBytes * sizeof(float));
}

void Convolve(const Engine& engine, const Share& share, Address output) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  RequireReady(engine, share);
  const Plan& plan = engine.plan;
  if (share.first_depth < 0 ||
      share.first_depth + plan.depth.Reach(share.depths) > plan.depth.Reach(plan.depth.places)) {
    Fail(FindingKind::kBadParameter, "%ld depths of output from depth %ld of the input on are more than there are",
         share.depths, share.first_depth);
  }
  const int64_t depths_before = std::max<int64_t>(share.first_depth - plan.depth.lead, 0);
  const Address image = FirstRowOf(plan, share) + -depths_before * plan.planes * plan.plane_bytes();
  const int64_t pitch = plan.result_pixels() * kPixelBytes;
  for (int64_t depth = 0; depth < share.depths; ++depth) {
    for (int64_t index = 0; const auto block = BlockOf(Gradient::kOfInput, plan, share, index); ++index) {
      const auto [pixels, channels] = *block;
      MultiplyByWeights(engine, share, image, share.first_depth + depth * plan.depth.stride,
                        {share.first_pixel + pixels.first, pixels.count}, channels, false);
      StoreProduct(
          engine,
          output + (depth * plan.other_planes + channels.first / kPlaneChannels) * pitch + pixels.first * kPixelBytes,
          engine.type, pixels.count, channels.count, pitch, false);
    }
  }
}

bool Iterate(Gradient gradient, const Engine& engine, const Share& share, Progress& progress) noexcept {
  if (!RunsHere(Unit::kCube)) return false;
  RequireReady(engine, share);
  const Plan& plan = engine.plan;
  if (share.planes < 1 || share.planes > plan.planes)
    Fail(FindingKind::kBadParameter, "this core's share has %ld planes of 16 channels, and must have from 1 to %ld",
         share.planes, plan.planes);
  if (progress.isFirstIter_) {
    progress = {.isFirstIter_ = false};
  } else if (progress.has_ended) {
    Fail(FindingKind::kBadParameter,
         "Iterate has finished its share; set ctx.isFirstIter_ to true before the next one");
  } else {
    ++progress.block;
  }
  const std::optional<Block> block = BlockOf(gradient, plan, share, progress.block);
  progress.has_product = block.has_value();
  progress.has_ended = !block;
  if (!block) return false;
  if (gradient == Gradient::kOfFilter) {
    MultiplyByGradient(engine, share, FirstRowOf(plan, share), block->rows, block->columns);
  } else {
    MultiplyByWeights(engine, share, FirstRowOf(plan, share), share.first_depth,
                      {share.first_pixel + block->rows.first, block->rows.count}, block->columns, true);
  }
  return true;
}

void StoreBlock(Gradient gradient, const Engine& engine, const Share& share, Progress& progress, Address output,
                uint8_t atomic) noexcept {
  if (!RunsHere(Unit::kCube)) return;
  const Plan& plan = engine.plan;
  const std::optional<Block> block =
      std::exchange(progress.has_product, false) ? BlockOf(gradient, plan, share, progress.block) : std::nullopt;
  if (!block) Fail(FindingKind::kBadParameter, "there is no block to store; call Iterate first");
  if (atomic > 1) Fail(FindingKind::kBadParameter, "enAtomic is %d, and must be 0 or 1", atomic);
  const auto [rows, columns] = *block;
  if (gradient == Gradient::kOfFilter) {
    const int64_t pitch = plan.other_planes * kPlaneChannels * kProductRowBytes;
    return StoreProduct(engine, output + columns.first * pitch + rows.first * kProductRowBytes, DataType::kFloat,
                        rows.count, columns.count * kPlaneChannels, pitch, atomic == 1);
  }
  const int64_t pitch = plan.result_pixels() * kPixelBytes,
                plane = share.first_depth * plan.other_planes + columns.first / kPlaneChannels;
  StoreProduct(engine, output + plane * pitch + rows.first * kPixelBytes, engine.type, rows.count, columns.count, pitch,
               atomic == 1);
}

}  // namespace belay::detail::convolution
