#include "belay/c_api/simt/detail/functions.h"

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "belay/c_api/simt/memory.h"

namespace belay::detail::simt {
namespace {

namespace policies = boost::math::policies;
using Quietly = policies::policy<policies::overflow_error<policies::ignore_error>,
                                 policies::domain_error<policies::ignore_error>, policies::promote_double<false>>;

double SinOfHalfTurns(double x) {
  const double reduced = std::remainder(x, 2);
  if (reduced == std::trunc(reduced)) return std::copysign(0, x);
  return std::sin(std::numbers::pi * (std::fabs(reduced) > 0.5 ? std::copysign(1, reduced) - reduced : reduced));
}

double CosOfHalfTurns(double x) { return std::sin(std::numbers::pi * (0.5 - std::fabs(std::remainder(x, 2)))); }

double InverseErfc(double x) { return std::isnan(x) ? x : boost::math::erfc_inv(x, Quietly()); }

/// Beyond this, either Bessel function overflows a float, and the C++ library would throw.
double BesselI(int order, double x) { return std::fabs(x) > 100 ? HUGE_VAL : std::cyl_bessel_i(order, std::fabs(x)); }

}  // namespace

#define BELAY_SIMT_DEFINE(Name, name) \
  float Name(float x) noexcept { return static_cast<float>(::name(double{x})); }
BELAY_SIMT_WIDE_FUNCTIONS(BELAY_SIMT_DEFINE)
#undef BELAY_SIMT_DEFINE

float Sinpi(float x) noexcept { return SinOfHalfTurns(x); }
float Cospi(float x) noexcept { return CosOfHalfTurns(x); }
float Tanpi(float x) noexcept { return SinOfHalfTurns(x) / CosOfHalfTurns(x); }
float Rcbrt(float x) noexcept { return 1 / std::cbrt(double{x}); }
float Erfinv(float x) noexcept { return std::isnan(x) || x == 0 ? x : boost::math::erf_inv(double{x}, Quietly()); }
float Erfcinv(float x) noexcept { return InverseErfc(x); }
float Normcdf(float x) noexcept { return std::erfc(-x / std::numbers::sqrt2) / 2; }
float Normcdfinv(float x) noexcept { return 0 - std::numbers::sqrt2 * InverseErfc(2.0 * x); }
float CylBesselI0(float x) noexcept { return BesselI(0, x); }
float CylBesselI1(float x) noexcept { return std::copysign(BesselI(1, x), x); }
float Jn(int n, float x) noexcept { return n < 0 ? NAN : ::jn(n, x); }
float Yn(int n, float x) noexcept { return n < 0 ? NAN : ::yn(n, x); }

float Lgamma(float x) noexcept {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

float Erfcx(float x) noexcept {
  const double square = double{x} * x;
  if (!(x > 25)) return std::exp(square) * std::erfc(double{x});
  // The asymptotic series, where the two factors would overflow and vanish.
  const double step = 1 / (2 * square);
  return std::numbers::inv_sqrtpi / x * (1 - step * (1 - 3 * step * (1 - 5 * step)));
}

float FusedForNarrowing(float x, float y, float z) noexcept {
  // Rounding to odd keeps, in the last bit, whether anything was lost.
  const double product = double{x} * y, sum = product + z, z_part = sum - product;
  const double lost = (product - (sum - z_part)) + (z - z_part);
  const double nudged = std::isfinite(sum) && lost != 0 ? std::nextafter(sum, std::copysign(HUGE_VAL, lost)) : sum;
  return RoundTo<float>(nudged, Rounding::kOdd);
}

uint64_t ConvertForThread(uint64_t bits, DataType dst, DataType src, Rounding rounding, bool saturates) noexcept {
  if (dst == src && IsFloat(dst))
    return BitsFor(RoundToIntegral(ValueOf(bits, src), rounding), dst, rounding, Overflow::kPass);
  const Saturation mode = current_core != nullptr ? current_core->vector.saturation : Saturation{};
  const bool clamps = IsInteger(dst) || (mode.is_global ? mode.floats : saturates);
  return ConvertBits(bits, dst, src, rounding,
                     !clamps          ? Overflow::kPass
                     : mode.keeps_nan ? Overflow::kClampKeepingNan
                                      : Overflow::kClamp);
}

AddressSpace SpaceOf(const volatile void* pointer) noexcept {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address - reinterpret_cast<uintptr_t>(CurrentCore().memories[Index(Memory::kUb)]) <
      CurrentCore().chip().CapacityOf(Memory::kUb))
    return AddressSpace::kUb;
  return IsOnThreadStack(pointer) ? AddressSpace::kStack : AddressSpace::kGlobal;
}

}  // namespace belay::detail::simt
