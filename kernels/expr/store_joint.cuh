// Stores several results at once, or one that wraps round, is a stencil, or draws random numbers.
// As in store.cuh, a point beyond the end repeats the last one instead of branching.

#ifdef LAYOUT_BOXES
// A thread's points follow each other along the last dimension.
GPU_SCALAR void place_points(const arguments &p, index_t (*at)[RANK], bool *inside) {
  index_t first[RANK], box = block_group(p);
#pragma unroll
  for (int d = 0; d < RANK; d++) {
    const index_t rest = d + 1 == RANK ? 0 : quotient(box, p.boxes[d]);
    first[d] = box - rest * (index_t)p.boxes[d].extent;
    box = rest;
  }
  const int bits = (int)p.box_width_bits, thread = threadIdx.x;
  first[0] = (first[0] << bits) + (thread & ((1 << bits) - 1)) - (index_t)p.box_skew;
  first[1] = (first[1] << (THREAD_BITS - bits)) + (thread >> bits);
  first[RANK - 1] *= UNROLL;
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    inside[u] = true;
#pragma unroll
    for (int d = 0; d < RANK; d++) {
      const unsigned_t wanted = first[d] + (d + 1 == RANK ? u : 0);
      const unsigned_t last = (unsigned_t)p.dims[d].extent - 1;
      inside[u] &= wanted <= last;
      at[u][d] = min(wanted, last);
    }
  }
}
#else
#ifdef LAYOUT_ADJACENT
#define THREAD_SPACING UNROLL
#define POINT_SPACING 1
#else
#define THREAD_SPACING 1
#define POINT_SPACING THREADS
#endif
GPU_SCALAR index_t first_point(const arguments &p) {
  return block_group(p) * (index_t)(THREADS * UNROLL) + threadIdx.x * THREAD_SPACING;
}

GPU_SCALAR void place_points(const arguments &p, index_t (*at)[RANK], bool *inside) {
  const index_t first = first_point(p), last = (index_t)p.results - 1;
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    locate<0, RANK>(p, min(first + u * POINT_SPACING, last), at[u]);
    inside[u] = first + u * POINT_SPACING <= last;
  }
}
#endif

#ifdef DRAWS
#include "math/ops/random_floats.h"

// Out of line, so that a kernel with many draws is quick to compile.
template <bool SINGLE, bool NORMAL>
GPU_SCALAR_COLD gpu_random_floats draw_block(u64 key, u64 block) {
  return gpu_usual_floats(key, block, 0, SINGLE, NORMAL);
}

template <typename T, bool NORMAL>
GPU_SCALAR void draw(const arguments &p, int constant, T *numbers) {
  constexpr int EACH = sizeof(gpu_random_floats) / sizeof(T);
  const u64 *stream = p.constants[constant].words;
#pragma unroll
  for (int b = 0; b < UNROLL / EACH; b++) {
    const gpu_random_floats block = draw_block<EACH == 4, NORMAL>(
        stream[0], stream[1] + ((unsigned_t)first_point(p) / EACH + b));
#pragma unroll
    for (int k = 0; k < EACH; k++)
      numbers[b * EACH + k] = EACH == 4 ? (T)block.singles[k] : (T)block.doubles[k % 2];
  }
}
#endif

#ifdef MARGINS
// A point at an end of a run copies what lies beyond it. A run has at least two points.
GPU_SCALAR void copy_margins(const arguments &p, const index_t (*at)[RANK], const bool *inside) {
  typedef decltype(value_t::o0) element;
  const index_t last = (index_t)p.dims[0].extent - 1;
  int thickness[UNROLL], thickest = 0;
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    thickness[u] = !inside[u]         ? 0
                   : at[u][0] == 0    ? p.margin_before
                   : at[u][0] == last ? p.margin_after
                                      : 0;
    thickest = max(thickest, thickness[u]);
  }
#pragma unroll 1
  for (int k = 1; k <= thickest; k++) {
    index_t offsets[UNROLL];
    element copied[UNROLL];
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
      offsets[u] = result_offset(p, at[u]) + (k > thickness[u] ? 0 : at[u][0] == 0 ? -k : k);
      copied[u] = ((const element *)p.margin_source)[offsets[u]];
    }
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
      if (k <= thickness[u])
        global<element>(p, 0)[offsets[u]] = copied[u];
  }
}
#endif

extern "C" __global__ void __launch_bounds__(THREADS) fused_joint(const arguments p) {
  index_t at[UNROLL][RANK];
  bool inside[UNROLL];
  loaded in[UNROLL];
  place_points(p, at, inside);
#ifdef DRAWS
#define DRAW(T, name, is_normal, constant)                                                         \
  T name[UNROLL];                                                                                  \
  draw<T, is_normal>(p, constant, name);                                                           \
  _Pragma("unroll") for (int u = 0; u < UNROLL; u++) in[u].name = name[u];
  DRAWS(DRAW)
#endif
  await_earlier_kernels();
#pragma unroll
  for (int u = 0; u < UNROLL; u++)
    load(p, at[u], in[u]);
  keep_loads_together();
  value_t values[UNROLL];
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    value_t *unused;
    values[u] = compute(p, at[u], in[u], unused);
  }
#pragma unroll
  for (int u = 0; u < UNROLL; u++)
    if (inside[u])
      store(p, result_offset(p, at[u]), values[u]);
#ifdef MARGINS
  copy_margins(p, at, inside);
#endif
}
