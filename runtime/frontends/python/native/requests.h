// What the Python package asks of this library. A request and its answer are JSON; belay/_native.py is the other side.
#pragma once

#include <nlohmann/json.hpp>

namespace belay::python {

using Json = nlohmann::json;

// installation.cc
Json DescribeProcess(const Json& request);
Json FindCached(const Json& request);
Json KeepCached(const Json& request);

// tools.cc
Json Listen(const Json& request);
Json Claim(const Json& request);
Json TakeFindings(const Json& request);
Json AttachTool(const Json& request);
Json DetachTool(const Json& request);
Json Synchronize(const Json& request);
Json TakeProfiles(const Json& request);
Json CompareEstimates(const Json& request);
Json BeginRun(const Json& request);
Json ConcludeRun(const Json& request);

// operator.cc
Json LoadOperator(const Json& request);
Json ReleaseOperator(const Json& request);
Json PlanCall(const Json& request);
Json FinishCall(const Json& request);
Json ReleasePlan(const Json& request);

/// The answer to a request that has thrown the current exception.
Json DescribeCurrentException();

/// Python holds an object of this library by its address.
template <typename T>
Json HandleOf(T* object) {
  return reinterpret_cast<uintptr_t>(object);
}

template <typename T>
T* FromHandle(const Json& handle) {
  return reinterpret_cast<T*>(handle.get<uintptr_t>());
}

}  // namespace belay::python
