// Copies and fills, by the host at once or by a stream.
#include "runtime/host/acl/memory.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

enum class Place : uint8_t { kPageable, kPinned, kRegistered, kDevice };

Place PlaceOf(const void* address) {
  const Allocation* allocation = ProcessSystem().memory().Near(address);
  if (allocation == nullptr) return Place::kPageable;
  if (!allocation->is_host) return Place::kDevice;
  return allocation->is_registered ? Place::kRegistered : Place::kPinned;
}

/// Memory that acl did not allocate is the caller's to get right.
void RequireAccessible(const char* name, const std::byte* start, size_t bytes) {
  Require(start != nullptr, ACL_ERROR_INVALID_PARAM, "{} is null", name);
  const GlobalMemory& memory = ProcessSystem().memory();
  if (!memory.Contains(start)) return;
  Require(bytes <= PTRDIFF_MAX && memory.index().Covers(start, bytes), ACL_ERROR_RT_PARAM_INVALID,
          "the {} bytes of {} are not within one live allocation", bytes, name);
  Require(!memory.Near(start)->is_reserved || IsMapped(start, bytes), ACL_ERROR_RT_PARAM_INVALID,
          "no memory is mapped to some of the {} bytes of {}", bytes, name);
}

/// Empty if there is nothing to copy.
std::optional<CopyTask> PlanCopy(void* dst, size_t to_pitch, const void* src, size_t from_pitch, size_t width,
                                 size_t rows) {
  if (width == 0 || rows == 0) return std::nullopt;
  Require(rows <= PTRDIFF_MAX / std::max(to_pitch, from_pitch), ACL_ERROR_RT_PARAM_INVALID,
          "{} rows are more than any memory holds", rows);
  const CopyTask copy = {
      static_cast<std::byte*>(dst), static_cast<const std::byte*>(src), width, rows, to_pitch, from_pitch};
  RequireAccessible("dst", copy.to, copy.extent(to_pitch));
  RequireAccessible("src", copy.from, copy.extent(from_pitch));
  return copy;
}

std::optional<CopyTask> PlanRow(void* dst, size_t room, const void* src, size_t count) {
  Require(count <= room, ACL_ERROR_RT_PARAM_INVALID, "count is {}, and the destination holds {}", count, room);
  return PlanCopy(dst, count, src, count, count, 1);
}

std::optional<CopyTask> PlanRows(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                                 size_t height) {
  Require(width <= dpitch && width <= spitch, ACL_ERROR_INVALID_PARAM, "width is {}, more than a pitch", width);
  return PlanCopy(dst, dpitch, src, spitch, width, height);
}

std::optional<CopyTask> PlanFill(void* start, size_t room, int32_t value, size_t count) {
  if (count == 0) return std::nullopt;
  Require(count <= room, ACL_ERROR_RT_PARAM_INVALID, "count is {}, and maxCount is {}", count, room);
  RequireAccessible("devPtr", static_cast<std::byte*>(start), count);
  return CopyTask{.to = static_cast<std::byte*>(start), .width = count, .pattern = {static_cast<std::byte>(value)}};
}

struct Direction {
  aclrtMemcpyKind kind;
  const char* name;
  bool is_from_device, is_to_device;

  bool Fits(const CopyTask& copy) const {
    const auto fits = [](Place place, bool is_device) {
      return place == Place::kRegistered || (place == Place::kDevice) == is_device;
    };
    return fits(PlaceOf(copy.from), is_from_device) && fits(PlaceOf(copy.to), is_to_device);
  }
};

constexpr Direction kDirections[] = {
    {ACL_MEMCPY_HOST_TO_HOST, "ACL_MEMCPY_HOST_TO_HOST", false, false},
    {ACL_MEMCPY_HOST_TO_DEVICE, "ACL_MEMCPY_HOST_TO_DEVICE", false, true},
    {ACL_MEMCPY_DEVICE_TO_HOST, "ACL_MEMCPY_DEVICE_TO_HOST", true, false},
    {ACL_MEMCPY_DEVICE_TO_DEVICE, "ACL_MEMCPY_DEVICE_TO_DEVICE", true, true},
    {ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, "ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE", false, true},
    {ACL_MEMCPY_INNER_DEVICE_TO_DEVICE, "ACL_MEMCPY_INNER_DEVICE_TO_DEVICE", true, true},
    {ACL_MEMCPY_INTER_DEVICE_TO_DEVICE, "ACL_MEMCPY_INTER_DEVICE_TO_DEVICE", true, true},
};

void CheckDirection(const std::optional<CopyTask>& copy, aclrtMemcpyKind kind, Severity severity) {
  if (kind == ACL_MEMCPY_DEFAULT) return;
  const Direction* stated = std::ranges::find(kDirections, kind, &Direction::kind);
  Require(stated != std::end(kDirections), ACL_ERROR_INVALID_PARAM, "{} is no kind of copy", static_cast<int>(kind));
  if (!copy || stated->Fits(*copy)) return;
  const Direction* actual = std::ranges::find_if(kDirections, [&](const Direction& each) { return each.Fits(*copy); });
  ReportToChecker(severity, FindingKind::kBadParameter,
                  fmt::format("this copy says {}, and its pointers call for {}", stated->name, actual->name));
}

void CopyNow(const std::optional<CopyTask>& copy, aclrtMemcpyKind kind) {
  // The vendor's runtime takes the direction of such a copy from its pointers.
  CheckDirection(copy, kind, Severity::kWarning);
  RequireDirectCallsAllowed();
  if (copy) ProcessSystem().CopyForHost(*copy);
}

void CopyLater(const std::shared_ptr<Stream>& stream, const std::optional<CopyTask>& copy, aclrtMemcpyKind kind) {
  Require(kind != ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "a stream cannot copy from the host to the host; use aclrtMemcpy");
  CheckDirection(copy, kind, Severity::kError);
  if (!copy) return;
  const bool is_pageable =
      PlaceOf(copy->to) == Place::kPageable || (copy->from != nullptr && PlaceOf(copy->from) == Place::kPageable);
  if (is_pageable) RequireDirectCallsAllowed();
  Enqueue(stream, {*copy});
  // With memory that is not pinned, the call returns only when the copy is done.
  if (is_pageable && Graph::Capturing(*stream) == nullptr) Drain(stream);
}

struct Batch {
  void **dsts, **srcs;
  size_t *rooms, *sizes, count;
  aclrtMemcpyBatchAttr* attributes;
  size_t *firsts, attribute_count;
};

/// Checks all of it before anything is copied. `failed` names the copy that is at fault, if one is.
std::vector<CopyTask> PlanBatch(const Batch& batch, size_t& failed) {
  failed = SIZE_MAX;
  Require(batch.dsts != nullptr && batch.srcs != nullptr && batch.rooms != nullptr && batch.sizes != nullptr &&
              batch.attributes != nullptr && batch.firsts != nullptr,
          ACL_ERROR_INVALID_PARAM, "one of the arrays is null");
  const std::span firsts(batch.firsts, batch.attribute_count);
  Require(!firsts.empty() && firsts.front() == 0 && firsts.back() < batch.count &&
              std::ranges::adjacent_find(firsts, std::greater_equal()) == firsts.end(),
          ACL_ERROR_INVALID_PARAM, "attrsIndexes must start at 0, rise, and stay below numBatches");
  const bool is_to_device = batch.attributes->dstLoc.type == ACL_MEM_LOCATION_TYPE_DEVICE;
  const Direction& direction = *std::ranges::find(
      kDirections, is_to_device ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST, &Direction::kind);
  std::vector<CopyTask> copies;
  for (failed = 0; failed < batch.count; ++failed) {
    const aclrtMemcpyBatchAttr& stated =
        batch.attributes[std::ranges::upper_bound(firsts, failed) - firsts.begin() - 1];
    const std::optional<CopyTask> copy =
        PlanRow(batch.dsts[failed], batch.rooms[failed], batch.srcs[failed], batch.sizes[failed]);
    Require((stated.dstLoc.type == ACL_MEM_LOCATION_TYPE_DEVICE) == is_to_device &&
                (stated.srcLoc.type == ACL_MEM_LOCATION_TYPE_DEVICE) != is_to_device &&
                (!copy || direction.Fits(*copy)),
            ACL_ERROR_RT_PARAM_INVALID, "copy {} is not {}; a batch goes one way, between the host and a device",
            failed, direction.name);
    if (copy) copies.push_back(*copy);
  }
  failed = SIZE_MAX;
  return copies;
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Call([&](Device&) { CopyNow(PlanRow(dst, destMax, src, count), kind); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Call(
      [&](Device& device) { CopyLater(RequireStream(device, stream), PlanRow(dst, destMax, src, count), kind); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return Call([&](Device&) { CopyNow(PlanRows(dst, dpitch, src, spitch, width, height), kind); });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return Call([&](Device& device) {
    CopyLater(RequireStream(device, stream), PlanRows(dst, dpitch, src, spitch, width, height), kind);
  });
}

aclError aclrtMemcpyBatch(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                          aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs, size_t* failIndex) {
  return Call([&](Device&) {
    for (const CopyTask& copy :
         PlanBatch({dsts, srcs, destMaxs, sizes, numBatches, attrs, attrsIndexes, numAttrs}, Output(failIndex)))
      CopyNow(copy, ACL_MEMCPY_DEFAULT);
  });
}

aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                               aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs, size_t* failIndex,
                               aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> target = RequireStream(device, stream);
    for (const CopyTask& copy :
         PlanBatch({dsts, srcs, destMaxs, sizes, numBatches, attrs, attrsIndexes, numAttrs}, Output(failIndex)))
      CopyLater(target, copy, ACL_MEMCPY_DEFAULT);
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Call([&](Device&) { CopyNow(PlanFill(devPtr, maxCount, value, count), ACL_MEMCPY_DEFAULT); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Call([&](Device& device) {
    CopyLater(RequireStream(device, stream), PlanFill(devPtr, maxCount, value, count), ACL_MEMCPY_DEFAULT);
  });
}
