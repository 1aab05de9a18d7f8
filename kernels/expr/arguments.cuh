// What every generated kernel starts with. Its source defines, before this: RANK, KEPT_RANK,
// ACCESSES, CONSTANTS, UNROLL, and `index_t`, which has 32 bits when every offset fits.
#pragma once

#include "kernels/simple/overlap.cuh"
#include "math/scalar/types.h"

struct dimension {
  i64 extent;
  u64 magic;
  i64 shift;
};

// Laid out as src/cuda/jit/program.c writes it.
struct arguments {
  i64 results, length;
  dimension dims[RANK];
  struct {
    char *start; // for positions, a number
    i64 stride[RANK];
  } accesses[ACCESSES];
  union {
    u64 words[2];
    f64 doubles[2];
    f32 singles[2];
  } constants[CONSTANTS];
#ifdef TURNS
  struct {
    i32 edge, jump;
  } turns[TURNS];
#endif
#ifdef MARGINS
  const char *margin_source;
  i32 margin_before, margin_after;
#endif
#ifdef LAYOUT_BOXES
  dimension boxes[RANK];
  i64 box_width_bits, box_skew;
#endif
  i64 lanes, splits;
  void *partials;
  unsigned *arrivals;
  f64 *extreme_positions;
  i64 first_group, first_split; // where this launch lies in the whole grid
};

GPU_SCALAR int high_product(int i, u64 magic) {
  return __umulhi(i, (u32)magic);
}
GPU_SCALAR i64 high_product(i64 i, u64 magic) {
  return __umul64hi(i, magic);
}

GPU_SCALAR index_t quotient(index_t i, const dimension &by) {
  return ((unsigned_t)high_product(i, by.magic) + i) >> by.shift;
}

// The coordinates [FIRST, LAST) of point i, dividing by multiplication.
template <int FIRST, int LAST>
GPU_SCALAR void locate(const arguments &p, index_t i, index_t *at) {
#pragma unroll
  for (int d = FIRST; d < LAST; d++) {
    const index_t rest = d + 1 == LAST ? 0 : quotient(i, p.dims[d]);
    at[d] = i - rest * (index_t)p.dims[d].extent;
    i = rest;
  }
}

// The compiler would put each point's loads after the branches of the last one's divisions and
// roots, and the thread would then wait for memory once for every point.
GPU_SCALAR void keep_loads_together() {
  asm volatile("" ::: "memory");
}

GPU_SCALAR unsigned block_group(const arguments &p) {
  return blockIdx.x + (unsigned)p.first_group;
}

template <typename T>
GPU_SCALAR T *global(const arguments &p, int access) {
  return (T *)p.accesses[access].start;
}
