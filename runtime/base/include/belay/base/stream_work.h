// Work that the host's processor does on a device's behalf, such as a built-in operator of a framework.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace belay::detail {

/// The bytes of a strided tensor: a run, repeated along each axis.
struct TensorBytes {
  struct Axis {
    uint64_t count;
    uint64_t stride;  ///< In bytes.
  };

  /// Strides are in elements, and none is negative. The runs are as long as they can be, in no particular order.
  template <typename Extents>
  static TensorBytes OfTensor(const void* start, uint64_t element_bytes, const Extents& shape, const Extents& strides) {
    TensorBytes region = {static_cast<std::byte*>(const_cast<void*>(start)), element_bytes, {}};
    std::vector<Axis>& axes = region.axes;
    for (size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] == 0) return {region.start, 0, {}};
      if (shape[i] != 1 && strides[i] != 0)
        axes.push_back({static_cast<uint64_t>(shape[i]), strides[i] * element_bytes});
    }
    std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) { return a.stride > b.stride; });
    for (; !axes.empty() && axes.back().stride == region.run_bytes; axes.pop_back())
      region.run_bytes *= axes.back().count;
    return region;
  }

  /// From the first byte to the last.
  uint64_t extent() const {
    uint64_t bytes = run_bytes;
    for (const Axis& axis : axes) bytes += (axis.count - 1) * axis.stride;
    return bytes;
  }

  /// Calls `visit(start of the run)`.
  template <typename Visit>
  void ForEachRun(const Visit& visit, size_t first_axis = 0, uint64_t offset = 0) const {
    if (run_bytes == 0) return;
    if (first_axis == axes.size()) return visit(start + offset);
    for (uint64_t i = 0; i < axes[first_axis].count; ++i)
      ForEachRun(visit, first_axis + 1, offset + i * axes[first_axis].stride);
  }

  std::byte* start;
  uint64_t run_bytes;
  std::vector<Axis> axes;
};

/// Device memory that the checker knows to hold no defined value.
struct UndefinedBytes {
  std::byte* start;
  uint64_t bytes;
  /// The checker's own number for where they came from.
  uint32_t origin;
};

/// A task of a stream. The checker takes it to touch these bytes and no others.
struct StreamWork {
  /// For findings, such as "aten::add".
  std::string name;
  std::vector<TensorBytes> reads, writes;
  /// Returns those of the written bytes that it has made from undefined ones. It may give no task to a stream. If it
  /// throws std::exception, the stream fails with that text.
  std::function<std::vector<UndefinedBytes>()> run;
};

}  // namespace belay::detail
