// One call of an AI CPU operator, as Belay hands it to the library that holds the kernel and opbase's framework.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace belay::detail {

struct CpuTensor {
  std::string name;
  /// The framework numbers types and formats as `ge` does.
  int32_t type = 0, format = 0;
  std::vector<int64_t> shape;
  void* data = nullptr;
  uint64_t bytes = 0;
};

using CpuAttribute = std::variant<bool, int64_t, float, std::string, std::vector<bool>, std::vector<int64_t>,
                                  std::vector<float>, std::vector<std::vector<int64_t>>>;

struct CpuNode {
  std::string type;
  std::vector<CpuTensor> inputs, outputs;
  std::map<std::string, CpuAttribute> attributes;
  /// Set by a run that succeeds: the shape that the kernel has left in each output.
  std::vector<std::vector<int64_t>> final_shapes;
};

}  // namespace belay::detail
