// Shows which elements of an output a kernel never wrote, without the checker.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/frontends/op/array.h"

namespace belay::frontends {

/// What an output's memory holds before the kernel runs. On the device it holds whatever was there last, so a kernel
/// may not count on zeros. Here each element starts far from its expected value, or else as noise.
class OutputFiller {
 public:
  /// `expected` may be null.
  OutputFiller(ge::DataType type, const std::vector<int64_t>& shape, const Array* expected);

  const std::vector<uint8_t>& bytes() const { return filler_.bytes; }

  /// Says what the kernel left unwritten in `result`, such as "was never written". Without expected values a few
  /// elements may equal the noise by chance, so only an output that is untouched as a whole is reported.
  std::optional<std::string> FindUnwritten(const Array& result) const;

 private:
  Array filler_;
  size_t numbers_expected_ = 0;
};

}  // namespace belay::frontends
