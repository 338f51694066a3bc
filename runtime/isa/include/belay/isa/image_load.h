// The load that preprocesses an image on its way from global memory to L1.
#pragma once

#include "belay/isa/image_registers.h"
#include "belay/isa/instruction.h"

namespace belay::detail {

struct ImageCrop {
  uint16_t width, height, left, top, source_width;
  uint16_t pad_top, pad_bottom, pad_left, pad_right;
};

struct ImageLoad {
  static constexpr Unit kUnit = Unit::kCube;

  Address dst;
  DataType type;
  ImageCrop crop;
  ImageSource source;
};

BELAY_API void Describe(const ImageLoad& insn, Footprint& footprint);
BELAY_API void Execute(const ImageLoad& insn);

}  // namespace belay::detail
