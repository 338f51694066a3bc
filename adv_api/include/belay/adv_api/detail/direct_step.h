// dav-3510 computes many routines in its vector registers, without scratch space. Here each is one instruction, which
// declares its operands and runs a plain loop.
#pragma once

#include "belay/adv_api/detail/routine.h"

namespace belay::detail {

/// Elements of a tensor. One of an absent tensor is left out.
struct Span {
  template <typename T>
  T* As() const {
    return reinterpret_cast<T*>(tensor.at.host) + first;
  }

  const char* name = nullptr;
  AnyTensor tensor = {};
  uint64_t count = 0, first = 0;
};

struct DirectOperands {
  Span results[2], sources[4];
  bool is_element_wise = false;  ///< Whether the n-th result depends on the n-th element of each source alone.
};

struct DirectStep {
  const DirectOperands& operands;
  void (*run)(const void* body);
  const void* body;
};

BELAY_API void Run(const DirectStep& step) noexcept;

/// Calls `body` once its operands are known to be in bounds.
template <typename Body>
void RunDirectly(const DirectOperands& operands, const Body& body) {
  RunRoutine(DirectStep{operands, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body});
}

/// A source that is a tensor, or one value for every element.
template <typename T>
struct ElementSource {
  ElementSource(const AscendC::LocalTensor<T>& elements) : tensor(elements) {}
  template <typename Value, typename = decltype(static_cast<T>(std::declval<Value>()))>
  ElementSource(Value scalar) : value(static_cast<T>(scalar)) {}

  T operator[](uint32_t index) const {
    return tensor.is_present ? reinterpret_cast<const T*>(tensor.at.host)[index] : value;
  }

  AnyTensor tensor;
  T value = {};
};

/// dst[i] = function(sources[i]...)
template <typename T, typename Function, typename... Elements>
void MapElements(const AscendC::LocalTensor<T>& dst, uint32_t count, Function function,
                 const ElementSource<Elements>&... sources) {
  const Span result = {"dst", dst, count};
  RunDirectly({{result}, {Span{"a source", sources.tensor, count}...}, true}, [&] {
    for (uint32_t i = 0; i < count; ++i) result.As<T>()[i] = static_cast<T>(function(sources[i]...));
  });
}

}  // namespace belay::detail
