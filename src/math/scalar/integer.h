// Saturating integer arithmetic. Up to 32 bits, double holds every result well enough.
#pragma once

#include "math/scalar/real.h"

#define I64_MAX 0x7fffffffffffffffll
#define I64_MIN (-I64_MAX - 1)
#define U64_MAX 0xffffffffffffffffull

typedef unsigned __int128 u128;

GPU_SCALAR f64 saturate(f64 x, f64 least, f64 most) {
  return isnan(x) ? 0 : x < least ? least : x > most ? most : round(x);
}

// A whole number as a sign and a size, which saturates at 2^64 - 1.
typedef struct {
  bool negative;
  u64 size;
} whole;

GPU_SCALAR whole make_whole(bool negative, u128 size) {
  const whole w = {negative, size > U64_MAX ? U64_MAX : (u64)size};
  return w;
}
GPU_SCALAR whole whole_i64(i64 x) {
  return make_whole(x < 0, x < 0 ? 0 - (u64)x : (u64)x);
}
GPU_SCALAR whole whole_u64(u64 x) {
  return make_whole(false, x);
}
GPU_SCALAR whole whole_f64(f64 x) {
  return make_whole(x < 0, isnan(x) ? 0 : fabs(x) < 0x1p64 ? (u64)round(fabs(x)) : U64_MAX);
}
GPU_SCALAR i64 to_i64(whole w) {
  return w.size > I64_MAX ? (w.negative ? I64_MIN : I64_MAX)
         : w.negative     ? -(i64)w.size
                          : (i64)w.size;
}
GPU_SCALAR u64 to_u64(whole w) {
  return w.negative ? 0 : w.size;
}

GPU_SCALAR whole whole_negative(whole a) {
  return make_whole(!a.negative, a.size);
}
GPU_SCALAR whole whole_sum(whole a, whole b) {
  if (a.negative == b.negative)
    return make_whole(a.negative, (u128)a.size + b.size);
  return a.size > b.size ? make_whole(a.negative, a.size - b.size)
                         : make_whole(b.negative, b.size - a.size);
}
GPU_SCALAR whole whole_product(whole a, whole b) {
  return make_whole(a.negative != b.negative, (u128)a.size * b.size);
}
GPU_SCALAR whole whole_quotient(whole a, whole b) {
  if (b.size == 0)
    return make_whole(a.negative, a.size > 0 ? U64_MAX : 0);
  const u64 rest = a.size % b.size;
  return make_whole(a.negative != b.negative, a.size / b.size + (rest >= b.size - rest ? 1 : 0));
}
GPU_SCALAR whole whole_rem(whole a, whole b) {
  return make_whole(a.negative, b.size > 0 ? a.size % b.size : 0);
}
GPU_SCALAR whole whole_mod(whole a, whole b) {
  const whole rest = b.size > 0 ? whole_rem(a, b) : a;
  return rest.size > 0 && a.negative != b.negative ? whole_sum(rest, b) : rest;
}

GPU_SCALAR_COLD whole whole_power(whole a, whole n) {
  whole power = make_whole(false, n.negative && n.size > 0 && a.size != 1 ? 0 : 1);
  for (; n.size > 0; n.size /= 2, a = whole_product(a, a))
    if (n.size % 2)
      power = whole_product(power, a);
  return power;
}

GPU_SCALAR whole whole_real_power(whole a, f64 y) {
  return y >= 0 && y < 64 && y == floor(y)
             ? whole_power(a, whole_f64(y))
             : whole_f64(power_f64(a.negative ? -(f64)a.size : (f64)a.size, y));
}

// A 64-bit integer, or a double, is "split" into the nearest double and what that leaves out.
GPU_SCALAR c64 split_whole(whole w) {
  const f64 high = (f64)(w.size >> 32) * 0x1p32, low = (f64)(u32)w.size, sum = high + low;
  return scale_c64(make_c64(sum, low - (sum - high)), w.negative ? -1 : 1);
}

GPU_SCALAR f64 order_split(c64 a, c64 b) {
  return a.re != b.re ? a.re - b.re : a.im - b.im;
}

// Octave mixes 64-bit integers with doubles in x86's extended precision: each result is rounded to
// 64 bits, and then to a whole number. An `extended` is bits * 2^exponent.
typedef struct {
  bool negative;
  u128 bits;
  int exponent;
} extended;

// With its leading bit at 2^63.
GPU_SCALAR extended extend(c64 split) {
  extended x = {split.re < 0, 0, 0};
  x.bits = (u128)(frexp(fabs(split.re), &x.exponent) * 0x1p64);
  x.exponent -= 64;
  x.bits += (u128)(i64)ldexp(x.negative ? -split.im : split.im, -x.exponent);
  if (x.bits >> 63 == 0) {
    x.bits *= 2;
    x.exponent--;
  }
  return x;
}

// Keeps a trace of what is shifted out in the last bit, for rounding.
GPU_SCALAR u128 shift_down(u128 bits, int places) {
  return places > 127 ? bits != 0 : bits >> places | (bits >> places << places != bits);
}

GPU_SCALAR_COLD whole round_extended(extended x) {
  int extra = 0;
  while (x.bits >> extra > U64_MAX)
    extra++;
  if (extra > 0) {
    const u128 half = (u128)1 << (extra - 1);
    x.bits = (x.bits + (half - 1) + (x.bits >> extra & 1)) >> extra;
    x.exponent += extra;
  }
  if (x.exponent >= 0)
    return make_whole(x.negative, x.bits << (x.exponent < 63 ? x.exponent : 63));
  return make_whole(x.negative, x.exponent < -66 ? 0 : ((x.bits >> (-x.exponent - 1)) + 1) / 2);
}

GPU_SCALAR bool has_no_bits(c64 split) {
  return split.re == 0 || !isfinite(split.re);
}

GPU_SCALAR_COLD whole split_sum(c64 a, c64 b) {
  if (!isfinite(a.re + b.re) || (a.re == 0 && b.re == 0))
    return whole_f64(a.re + b.re);
  const bool a_leads = fabs(a.re) >= fabs(b.re);
  extended sum = extend(a_leads ? a : b);
  const extended other = extend(a_leads ? b : a);
  const int gap = sum.exponent - other.exponent;
  // Two numbers with the same nearest double may differ by one in exponent, either way.
  const u128 part = other.bits == 0 ? 0 : shift_down(other.bits << 62, gap + 1);
  sum.bits <<= 61;
  sum.exponent -= 61;
  if (sum.negative == other.negative) {
    sum.bits += part;
  } else if (sum.bits >= part) {
    sum.bits -= part;
  } else {
    sum.bits = part - sum.bits;
    sum.negative = other.negative;
  }
  return round_extended(sum);
}

GPU_SCALAR_COLD whole split_product(c64 a, c64 b) {
  if (has_no_bits(a) || has_no_bits(b))
    return whole_f64(a.re * b.re);
  const extended x = extend(a), y = extend(b);
  const extended product = {x.negative != y.negative, x.bits * y.bits, x.exponent + y.exponent};
  return round_extended(product);
}

GPU_SCALAR_COLD whole split_quotient(c64 a, c64 b) {
  if (has_no_bits(a) || has_no_bits(b))
    return whole_f64(a.re / b.re);
  const extended x = extend(a), y = extend(b);
  const u128 first = (x.bits << 64) / y.bits, rest = ((x.bits << 64) - first * y.bits) << 4;
  const u128 second = rest / y.bits;
  const extended quotient = {x.negative != y.negative,
                             first << 4 | second | (second * y.bits != rest),
                             x.exponent - y.exponent - 68};
  return round_extended(quotient);
}
