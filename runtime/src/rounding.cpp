// Arithmetic with directed rounding, done by the hardware in a temporary rounding mode.
#include "unwarp/cuda/rounding.hpp"

#include <cfenv>

namespace unwarp::detail {
namespace {

int mode_for(Rounding rounding) {
  if (rounding == Rounding::toward_zero) return FE_TOWARDZERO;
  return rounding == Rounding::up ? FE_UPWARD : FE_DOWNWARD;
}

// Compilers take arithmetic to be independent of the mode. Reading the operands from volatile
// variables and storing the result in one holds the operation between the two calls.
template <class Operation, class... Reals>
auto in_mode(Rounding rounding, Operation operation, volatile Reals... operands) {
  const int previous = std::fegetround();
  std::fesetround(mode_for(rounding));
  const volatile auto result = operation(operands...);
  std::fesetround(previous);
  return result;
}

}  // namespace

template <class Real>
Real Directed<Real>::add(Rounding rounding, Real left, Real right) {
  return in_mode(rounding, [](Real one, Real other) { return one + other; }, left, right);
}

template <class Real>
Real Directed<Real>::multiply(Rounding rounding, Real left, Real right) {
  return in_mode(rounding, [](Real one, Real other) { return one * other; }, left, right);
}

template <class Real>
Real Directed<Real>::divide(Rounding rounding, Real left, Real right) {
  return in_mode(rounding, [](Real one, Real other) { return one / other; }, left, right);
}

template <class Real>
Real Directed<Real>::root(Rounding rounding, Real value) {
  return in_mode(rounding, [](Real square) { return sqrt(square); }, value);
}

template <class Real>
Real Directed<Real>::multiply_add(Rounding rounding, Real left, Real right, Real addend) {
  const auto fused = [](Real one, Real other, Real third) { return fma(one, other, third); };
  return in_mode(rounding, fused, left, right, addend);
}

template struct Directed<float>;
template struct Directed<double>;

}  // namespace unwarp::detail
