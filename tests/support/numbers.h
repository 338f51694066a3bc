// Elements of any type as exact numbers, so that a model needs no templates.
#pragma once

#include <cstdint>
#include <vector>

#include "belay/numeric/data_type.h"

namespace belay::test {

using detail::DataType;
using Bytes = std::vector<uint8_t>;

/// Holds every value of every element type.
using Exact = long double;

Exact GetElement(const Bytes& bytes, DataType type, size_t index);

/// Stores as a C++ conversion would: floats round to nearest even, and integers keep their low bits.
void SetElement(Bytes& bytes, DataType type, size_t index, Exact value);

Bytes Encode(DataType type, const std::vector<Exact>& values);

/// What SetElement would store.
Exact RoundedAs(DataType type, Exact value);

/// Equal with the same sign, or both NaN.
bool AreIdentical(Exact a, Exact b);

}  // namespace belay::test
