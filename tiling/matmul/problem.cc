#include "tiling/matmul/problem.h"

#include <algorithm>
#include <numeric>
#include "tiling/platform/figures.h"

namespace belay::detail {

using matmul_tiling::CubeFormat;
using matmul_tiling::TPosition;
using HostType = matmul_tiling::DataType;

namespace {

/// Rounding a length up must not overflow a tiling's fields.
constexpr int64_t kLongestAxis = int64_t{1} << 30;
constexpr int64_t kMostCores = 1 << 16;
/// The longest side of one Mmad is 4095.
constexpr int64_t kLongestBase = 4032;

/// 0 for a type that the cube unit neither reads nor writes.
int64_t BitsOf(HostType type) {
  switch (type) {
    case HostType::DT_INT4:
    case HostType::DT_FLOAT4_E2M1:
    case HostType::DT_FLOAT4_E1M2:
      return 4;
    case HostType::DT_INT8:
    case HostType::DT_UINT8:
    case HostType::DT_HIFLOAT8:
    case HostType::DT_FLOAT8_E4M3FN:
    case HostType::DT_FLOAT8_E5M2:
      return 8;
    case HostType::DT_FLOAT16:
    case HostType::DT_BF16:
    case HostType::DT_BFLOAT16:
      return 16;
    case HostType::DT_FLOAT:
    case HostType::DT_INT32:
      return 32;
    default:
      return 0;
  }
}

bool IsSmallFloat(HostType type) {
  using enum HostType;
  return type == DT_HIFLOAT8 || type == DT_FLOAT8_E4M3FN || type == DT_FLOAT8_E5M2 || type == DT_FLOAT4_E2M1 ||
         type == DT_FLOAT4_E1M2;
}

bool IsInL1(TPosition at) { return at == TPosition::TSCM || at == TPosition::A1 || at == TPosition::B1; }
bool IsInUb(TPosition at) { return at == TPosition::VECIN || at == TPosition::VECOUT || at == TPosition::VECCALC; }

OperandTraits TraitsOf(char name, const MatrixRequest& matrix, bool k_is_inner) {
  if (BitsOf(matrix.type) == 0 || matrix.type == HostType::DT_INT32 || matrix.type == HostType::DT_UINT8) {
    throw NoTiling("the type of {} must be int4, int8 or a float", name);
  }
  return {BitsOf(matrix.type), k_is_inner != (matrix.format == CubeFormat::COLUMN_MAJOR), IsInL1(matrix.position)};
}

Choices ChoicesOf(const LengthRequest& asked, int64_t unit, int64_t most) {
  if (asked.multiple > 0) unit = std::lcm(unit, asked.multiple);
  if (asked.most > 0) most = std::min<int64_t>(most, asked.most);
  return {unit, RoundUpTo<int64_t>(std::max(asked.least, 1), unit), most / unit * unit};
}

/// `base_unit` is what the search prefers, and `least_unit` what a fixed base length must be a multiple of.
Axis AxisOf(char name, const AxisRequest& asked, int32_t original, int64_t single_unit, int64_t base_unit,
            int64_t least_unit, int64_t longest_base) {
  const int64_t length = asked.length == -1 ? original : asked.length;
  if (length <= 0 || length > kLongestAxis || original < 0) {
    throw NoTiling("{} is {}, and must be from 1 to {}; set it with SetShape or SetOrgShape", name,
                   original < 0 ? original : length, kLongestAxis);
  }
  Axis axis = {length, ChoicesOf(asked.single, single_unit, INT32_MAX), asked.single.exact > 0,
               ChoicesOf(asked.base, base_unit, longest_base)};
  if (asked.single.most > 0) axis.single.most = asked.single.most;
  if (axis.single_is_fixed) axis.single = {1, asked.single.exact, asked.single.exact};
  if (const int64_t fixed = asked.base.exact; fixed > 0) {
    axis.base = {RoundUpTo(fixed, least_unit), RoundUpTo(fixed, least_unit), RoundUpTo(fixed, least_unit)};
    if (axis.base.most > longest_base)
      throw NoTiling("base{} is {}, and the most that fits is {}", name, fixed, longest_base);
  }
  if (axis.base.least > axis.base.most)
    throw NoTiling("no base{} is from {} to {}", name, axis.base.least, axis.base.most);
  return axis;
}

}  // namespace

Problem ProblemOf(const MatmulRequest& request) {
  const ProductTraits traits = {TraitsOf('A', request.a, !request.a.transposed),
                                TraitsOf('B', request.b, request.b.transposed),
                                request.given.isBias != 0,
                                request.quant_vector,
                                request.sparse,
                                request.is_scaled};
  const bool has_small_floats = IsSmallFloat(request.a.type);
  if ((has_small_floats || request.is_scaled) && !ArchitectureOf(request.chip.socVersion).has_small_floats)
    throw NoTiling("only dav-3510 multiplies floats of 8 or 4 bits");
  if (request.is_scaled && !has_small_floats) throw NoTiling("MXMODE takes operands of fp8 or fp4");
  const int64_t c_bits = BitsOf(request.c.type);
  if (traits.a.bits != traits.b.bits) throw NoTiling("A and B must have the same type");
  if (c_bits < 8) throw NoTiling("the type of C must be int8, int32 or a float of at least 8 bits");
  if (request.a.type == HostType::DT_INT4 && request.a.transposed) throw NoTiling("an int4 A cannot be transposed");
  if (request.sparse && (traits.b.bits != 8 || !request.b.transposed))
    throw NoTiling("a sparse B must be int8, and transposed");
  if (request.cores <= 0 || request.cores > kMostCores)
    throw NoTiling("SetDim gave {} cores, and there must be from 1 to {}", request.cores, kMostCores);

  // A fractal of 8-bit C is 32 columns wide.
  const int64_t c_unit = request.c.format == CubeFormat::NZ && c_bits == 8 ? 32 : kFractalEdge;
  const int64_t m_unit = traits.a.outer_unit(), n_unit = std::max(traits.b.outer_unit(), c_unit);
  const int64_t least_k =
      request.is_scaled ? 64 : std::max(traits.a.k_unit(), traits.b.k_unit()) * (request.sparse ? 2 : 1);
  const int64_t k_unit = request.a.format == CubeFormat::VECTOR ? std::max(least_k, traits.a.c0()) : least_k;
  int64_t longest_n = kLongestBase;
  if (traits.has_bias) longest_n = std::min<int64_t>(longest_n, request.bias_table_bytes / 4);
  // The fixpipe buffer holds 2 KiB of 8-byte operands.
  if (traits.has_quant_vector) longest_n = std::min<int64_t>(longest_n, 256);

  const matmul_tiling::PlatformInfo& allowed = request.allowed;
  const auto bytes = [](uint64_t size) { return static_cast<int64_t>(std::min<uint64_t>(size, INT32_MAX)); };
  Problem problem = {AxisOf('M', request.m, request.given.M, m_unit, m_unit, kFractalEdge, kLongestBase),
                     AxisOf('N', request.n, request.given.N, n_unit, n_unit, c_unit, longest_n),
                     AxisOf('K', request.k, request.given.Ka, k_unit, k_unit, k_unit, kLongestBase),
                     traits,
                     request.cores,
                     bytes(allowed.l1Size),
                     bytes(allowed.l0ASize),
                     bytes(allowed.l0BSize),
                     bytes(allowed.l0CSize) / 4,
                     c_bits};
  if (IsInUb(request.c.position))
    problem.block_elements = std::min(problem.block_elements, bytes(allowed.ubSize) * 8 / c_bits);
  const auto cuts_anywhere = [&](const MatrixRequest& operand, const AxisRequest& axis) {
    const auto is_plain = [](const MatrixRequest& matrix) {
      return matrix.format == CubeFormat::ND && matrix.position == TPosition::GM && BitsOf(matrix.type) >= 8;
    };
    return is_plain(operand) && is_plain(request.c) && !request.sparse && !request.is_scaled &&
           axis.single.exact <= 0 && axis.single.multiple <= 0 && axis.single.least <= 0;
  };
  problem.m.cuts_anywhere = cuts_anywhere(request.a, request.m);
  problem.n.cuts_anywhere = cuts_anywhere(request.b, request.n);
  const auto keep_whole = [](Axis& axis) {
    if (!axis.single_is_fixed) axis.single = {1, axis.length, axis.length};
  };
  if (!request.splits_k) keep_whole(problem.k);
  // The kernel has laid out all of an operand that it keeps in L1.
  if (traits.a.in_l1) keep_whole(problem.m);
  if (traits.b.in_l1) keep_whole(problem.n);
  return problem;
}

}  // namespace belay::detail
