// The element types that kernels seldom compute with: bytes, unsigned and 64-bit integers, and complex numbers. Plain
// loops serve them, which the compiler vectorises once for all hosts.
#pragma once

#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_compare.h"
#include "belay/isa/vector_multiply_add.h"
#include "belay/isa/vector_reduce.h"
#include "belay/isa/vector_unary.h"

namespace belay::detail {

/// Calls `visit(T{})` for the integer type that `type` names.
template <class Visit>
void VisitInteger(DataType type, Visit visit) {
  const auto visit_among = [&]<typename... Types>() { ((type == kDataTypeOf<Types> ? visit(Types{}) : void()), ...); };
  visit_among.template operator()<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>();
}

void ExecutePlainly(const VectorBinary& insn);
void ExecutePlainly(const VectorUnary& insn);
void ExecutePlainly(const VectorMultiplyAdd& insn);
void ExecutePlainly(const VectorCompare& insn);
void ExecutePlainly(const VectorSelect& insn);
void ExecutePlainly(const VectorReduce& insn);

}  // namespace belay::detail
