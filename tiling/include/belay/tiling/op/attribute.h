// The value of an operator's attribute.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "belay/tiling/op/buffers.h"

namespace belay::detail {

enum class AttributeType : uint8_t { kBool, kInt, kFloat, kString, kBoolList, kIntList, kFloatList, kIntLists };

/// Holds a value in the form that gert::RuntimeAttrs hands out. Copies share it.
class Attribute {
 public:
  explicit Attribute(bool value) : type_(AttributeType::kBool) { Keep(&value, sizeof(value)); }
  explicit Attribute(int64_t value) : type_(AttributeType::kInt) { Keep(&value, sizeof(value)); }
  explicit Attribute(float value) : type_(AttributeType::kFloat) { Keep(&value, sizeof(value)); }
  explicit Attribute(const char* text) : type_(AttributeType::kString) { Keep(text, std::strlen(text)); }
  explicit Attribute(const std::vector<bool>& list) : type_(AttributeType::kBoolList) { KeepList(list); }
  explicit Attribute(const std::vector<int64_t>& list) : type_(AttributeType::kIntList) { KeepList(list); }
  explicit Attribute(const std::vector<float>& list) : type_(AttributeType::kFloatList) { KeepList(list); }
  explicit Attribute(const std::vector<std::vector<int64_t>>& lists) : type_(AttributeType::kIntLists) {
    std::vector<const void*> rows;
    for (const std::vector<int64_t>& list : lists) rows.push_back(KeepList(list));
    KeepList(rows);
  }

  AttributeType type() const { return type_; }
  const void* data() const { return blocks_.back().get(); }

 private:
  /// Zeros follow, since host code reads attributes as wider types than they have.
  void Keep(const void* bytes, size_t count) {
    blocks_.emplace_back(new uint8_t[count + sizeof(int64_t)]());
    std::memcpy(blocks_.back().get(), bytes, count);
  }

  template <typename T>
  const void* KeepList(const std::vector<T>& list) {
    blocks_.emplace_back(gert::ContinuousVector::Create<T>(list.size() + 1));
    auto* const vector = reinterpret_cast<gert::ContinuousVector*>(blocks_.back().get());
    vector->SetSize(list.size());
    std::copy(list.begin(), list.end(), static_cast<T*>(vector->MutableData()));
    return vector;
  }

  AttributeType type_;
  std::vector<std::shared_ptr<uint8_t[]>> blocks_;
};

}  // namespace belay::detail
