// Initializers, casts, pointers, lambdas, templates and jumps behave as in host C++.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "same_as_host.cuh"

enum class Kind : unsigned char { small = 1, large = 200 };
struct Settings {
  int first, second = 4;
  short steps[3];
  Kind kind;
};
struct Span {
  int from, to;
  BOTH Span(int from, int to = 50) : from(from), to(to) {}
};

BOTH long long initializers(int t, const int *in) {
  static const short table[2][3] = {{1, -2}, {4, 5, 6}};
  constexpr float halves[] = {0.5f, 1, 1.5};
  Settings flat = {t, 2, 3, 4}, named{.first = 9, .kind = Kind::large}, none = Settings();
  int grid[3][2] = {1, 2, t}, zeros[40] = {}, scalar{}, braced = {in[t]};
  const char word[8] = "a\0\n\xfe";
  Span spans[] = {{t, 2}, {3}};
  long long sum = table[t & 1][t % 3] + 2 * halves[t % 3] + grid[t % 3][t & 1] + zeros[t % 40];
  for (int step : flat.steps) sum = sum * 5 + step;
  for (int step : {2, t, 3}) sum = sum * 3 + step;
  sum = sum * 7 + named.second + (int)named.kind + none.second + none.first + scalar + braced;
  return sum * 3 + word[t % 8] + "xyz"[t % 4] + spans[t & 1].to + (flat.kind < named.kind);
}

BOTH void exchange(int &a, int &b) { std::swap(a, b); }

BOTH long long pointers_and_casts(int t, const int *in) {
  float number = in[t] * 0.25f;
  int local[4] = {1, 2, 3, t}, *walker = local, copied;
  const int *end = in + t + 3, *begin = &in[t];
  *walker++ += 5, *++walker *= 2, walker -= t & 1;
  exchange(local[0], walker[1]);
  memcpy(&copied, &number, sizeof copied);
  reinterpret_cast<unsigned &>(number) ^= 0x80000000u;
  float4 quad = make_float4(1, 2, 3, number);
  (t & 1 ? local[0] : local[2]) = 77;
  const int &copy = (int)local[2], &alias = local[2];
  local[2] += 1000;
  unsigned char small = 250;
  small += t, small >>= 1;
  return (long long)copied + (int)(&quad.x)[t % 4] + (end - begin) + (2)[begin] + local[t % 4] +
         copy * 3 + alias + small + (int8_t)(t * 9) + ((const uint8_t *)in)[t] + !!walker +
         ((uintptr_t)end - (uintptr_t)in) + int(true);
}

struct Scaler {
  int factor;
  BOTH int apply(int to) const {
    return [=](int extra) { return factor * to + extra; }(1) + [*this] { return factor; }();
  }
};
template <class Visit>
BOTH void repeat(int count, Visit visit) {
  for (int i = 0; i < count; ++i) visit(i);
}

BOTH long long lambdas(int t, const int *in) {
  int sum = 0, base = in[t];
  const int fixed = 3;
  auto counter = [n = t + 1, base]() mutable { return n += base; };
  auto generic = [&sum, &alias = base](auto by) { sum += by * fixed + alias; };
  base = 2;
  counter();
  generic(1), generic(2.5);
  repeat(t % 5, [&](int i) { repeat(2, [&, i](int j) { sum += i * j + counter(); }); });
  return sum + Scaler{t}.apply(base);
}

template <class... Values>
BOTH auto total(Values... values) { return (values + ... + sizeof...(values)); }
template <int N>
BOTH int unrolled(int x) {
  if constexpr (N == 0) return x;
  else return unrolled<N - 1>(x * 2 + N);
}
template <class T>
BOTH T shifted(T x, T by = T(3), int *unused = nullptr) { return unused ? T() : x + by; }
BOTH constexpr int square(int x) { return x * x; }
BOTH int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
BOTH int is_odd(int n);
BOTH int is_even(int n) { return n == 0 || is_odd(n - 1); }
BOTH int is_odd(int n) { return n != 0 && is_even(n - 1); }

BOTH long long templates_and_library(int t, const int *in) {
  constexpr int area = square(5);
  std::array<int, 3> three = {t, 5, in[t]};
  auto [low, high] = std::make_pair(std::min(t, in[t]), std::max<long>(t, 9));
  long long sum = total(t, 2u, 'a') + unrolled<3>(t) + shifted(t) + shifted(1.5, 2.0) + area;
  for (int value : three) sum += std::abs(value) + three[t % 3];
  sum += std::clamp(in[t], 0, 40) + std::numeric_limits<short>::max() + (int)std::sqrt(4.0f * t);
  sum += std::isinf(std::numeric_limits<float>::infinity() * (t + 1)) + std::isnan(0.5 * t);
  return sum + low * high + gcd(t, 36) * 1000 + gcd(12, 18) + is_even(t) + offsetof(Settings, kind);
}

#define FOREVER(step) for (;; step)
#define SMALLER(a, b) ({ __typeof__(a) first = (a), second = (b); first < second ? first : second; })

BOTH long long statements(int t, const int *in) {
  int i = 0, sum = 0;
  FOREVER(++i) if (i > t % 4) break;
  for (sum = i;;) if (++sum > 6) break;
  for (; i < 9;) i += 2;
  if (i = in[t]; i > 5) sum += i;
  if (int odd = t & 1) sum += odd; else sum -= 2;
  while (int left = 3 - i++ % 4) if ((sum += left) > 90) break;
  switch (int key = t % 6) {
    int late;
    default: sum *= 2;
    case 1: late = key; sum += late; break;
    case 2: case 3: { sum = -sum; if (t > 20) break; }
    case 4: sum += SMALLER(t++, 30);
  }
retry:
  for (int a = 0; a < 3; ++a)
    for (int b = 0; b < 3; ++b)
      if (a * 3 + b == t % 11) goto found; else sum += b;
  if (++t % 11 > 8) goto retry;
found:
  return sum * 100 + t;
}

int main() {
  return verdict(AGREES(initializers) & AGREES(pointers_and_casts) & AGREES(lambdas) &
                 AGREES(templates_and_library) & AGREES(statements));
}
