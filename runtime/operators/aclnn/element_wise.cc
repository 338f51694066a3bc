#include "runtime/operators/aclnn/element_wise.h"

#include <cmath>
#include <cstring>

#include "belay/host/for_frameworks.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/operators/elements.h"

namespace belay::operators {
namespace {

using detail::TensorBytes;
using detail::UndefinedBytes;

/// A tensor, laid over the axes of the output.
struct Walk {
  Walk(const aclTensor& tensor, const std::vector<int64_t>& shape)
      : start(AddressForRun(tensor)), element_bytes(ge::GetSizeInBytes(1, tensor.type)), strides(shape.size()) {
    if (Elements(tensor.type).bits_per_number() < 8)
      throw Error("a tensor of {} must be contiguous", NameOf(tensor.type));
    if (start == nullptr && !tensor.IsEmpty()) throw Error("a tensor has no data");
    const size_t rank = tensor.view_shape.GetDimNum();
    for (size_t axis = 0; axis < rank; ++axis) {
      if (tensor.strides[axis] < 0) throw Error("a tensor has a negative stride");
      if (tensor.view_shape[axis] != 1) strides[shape.size() - rank + axis] = tensor.strides[axis];
    }
    bytes = TensorBytes::OfTensor(start, element_bytes, shape, strides);
  }

  std::byte* start;
  int64_t element_bytes;
  std::vector<int64_t> strides;
  TensorBytes bytes;
};

/// Calls `visit(the place in each of the tensors)` for each element.
template <typename Visit>
void ForEachElement(const std::vector<int64_t>& shape, const std::vector<Walk>& walks, Visit visit) {
  if (std::ranges::count(shape, 0) != 0) return;
  std::vector<std::byte*> places;
  for (const Walk& walk : walks) places.push_back(walk.start);
  for (std::vector<int64_t> index(shape.size());;) {
    visit(places);
    size_t axis = shape.size();
    for (bool carries = true; carries;) {
      if (axis-- == 0) return;
      carries = ++index[axis] == shape[axis];
      const int64_t steps = carries ? 1 - std::exchange(index[axis], 0) : 1;
      for (size_t i = 0; i < walks.size(); ++i) places[i] += steps * walks[i].strides[axis] * walks[i].element_bytes;
    }
  }
}

/// The first of `walks` is the output.
std::vector<UndefinedBytes> Compute(const std::vector<int64_t>& shape, const std::vector<Walk>& walks,
                                    const ElementFunction& function) {
  std::vector<UndefinedBytes> sources, results;
  for (const Walk& input : std::span(walks).subspan(1))
    std::ranges::copy(detail::FindUndefined(input.bytes), std::back_inserter(sources));
  std::ranges::sort(sources, {}, &UndefinedBytes::start);
  ForEachElement(shape, walks, [&](const std::vector<std::byte*>& places) {
    function(places[0], {places.data() + 1, places.size() - 1});
    for (size_t i = 1; i < places.size() && !sources.empty(); ++i) {
      const auto after =
          std::ranges::lower_bound(sources, places[i] + walks[i].element_bytes, {}, &UndefinedBytes::start);
      if (after == sources.begin() || std::prev(after)->start + std::prev(after)->bytes <= places[i]) continue;
      const uint32_t origin = std::prev(after)->origin;
      if (results.empty() || results.back().start + results.back().bytes != places[0] ||
          results.back().origin != origin)
        results.push_back({places[0], 0, origin});
      results.back().bytes += walks[0].element_bytes;
      return;
    }
  });
  return results;
}

}  // namespace

void SubmitElementWise(const std::string& name, const aclTensor& output, const std::vector<aclTensor>& inputs,
                       const ElementFunction& function, aclrtStream stream) {
  const std::vector<int64_t> shape = ExtentsOf(output.view_shape);
  std::vector<Walk> walks = {Walk(output, shape)};
  detail::StreamWork work = {.name = name, .writes = {walks[0].bytes}};
  for (const aclTensor& input : inputs) work.reads.push_back(walks.emplace_back(input, shape).bytes);
  // The copies of the tensors keep an executor's own memory for as long as the task lives.
  work.run = [shape, walks, function, output, inputs] { return Compute(shape, walks, function); };
  RequireSuccess(detail::SubmitWork(stream, std::move(work)));
}

void SubmitCopy(const aclTensor& to, const aclTensor& from, aclrtStream stream) {
  if (op::IsContiguous(&to) && op::IsContiguous(&from) && to.Numel() == from.Numel()) {
    const int64_t count = op::IsPrivateFormat(from.storage_format) ? from.Size() : from.Numel();
    if (count == 0 || AddressForRun(to) == AddressForRun(from)) return;
    CopyOnStream(AddressForRun(to), AddressForRun(from), ge::GetSizeInBytes(count, from.type), stream);
    return RequireSuccess(detail::KeepUntilDone(stream, std::make_shared<std::pair<aclTensor, aclTensor>>(to, from)));
  }
  const size_t bytes = ge::GetSizeInBytes(1, to.type);
  SubmitElementWise(
      "a copy", to, {from},
      [bytes](std::byte* result, std::span<const std::byte* const> inputs) { std::memcpy(result, inputs[0], bytes); },
      stream);
}

void CopyNow(const aclTensor& to, const aclTensor& from) {
  const std::vector<int64_t> shape = ExtentsOf(to.view_shape);
  const std::vector<Walk> walks = {Walk(to, shape), Walk(from, shape)};
  ForEachElement(shape, walks, [&](const std::vector<std::byte*>& places) {
    CopyBytes(places[0], places[1], walks[0].element_bytes);
  });
}

void StoreNumber(std::byte* element, ge::DataType type, long double value) {
  const Elements elements(type);
  if (type == ge::DT_BOOL) value = value != 0 ? 1 : 0;
  if (elements.is_integer())
    value = std::isnan(value) ? 0 : std::clamp(std::trunc(value), elements.lowest(), elements.highest());
  elements.Set(element, 0, value);
}

}  // namespace belay::operators
