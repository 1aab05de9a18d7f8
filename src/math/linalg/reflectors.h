// What the team kernels for QR have in common. Each body includes it.
#include "math/element.h"
#include "math/linalg/page_scalars.h"
#include "math/linalg/reflection_job.h"

// Runs over a page of so many rows and columns, in the order of memory.
#define FOR_ELEMENTS(k, i, c, rows, columns)                                                       \
  for (int k = team->member, i = (k) % (rows), c = (k) / (rows); (k) < (rows) * (columns);         \
       (k) += GPU_THREADS, (i) += GPU_THREADS % (rows),                                            \
           (c) += GPU_THREADS / (rows) + ((i) >= (rows)), (i) -= (i) >= (rows) ? (rows) : 0)

// Runs over the loads that a thread has in flight, whose count the body defines as RUN.
#define FOR_RUN(r) GPU_UNROLLED for (int r = 0; (r) < RUN; (r)++)

// An element of an array that is complex if T is.
GPU_INLINE T TYPED(widened)(bool is_single, const void *data, int64_t i) {
  const gpu_element x = gpu_load_element(gpu_float_type(is_single, IS_COMPLEX), data, i);
  return GPU_NUMBER(x.re, x.im);
}

// A power of two near the largest element whose bits the lanes have raised.
GPU_INLINE R TYPED(size_of_column)(gpu_team *team, int lanes, unsigned bits) {
  return TYPED(binade)(gpu_lanes_sum(team, lanes, TYPED(of_leading_bits)(bits) / (R)lanes));
}

// Sorts as the length of a column does, where `square` is that of the column over its size. Its
// place takes the `last` bits, so that of equal columns the first wins.
GPU_INLINE uint64_t TYPED(pivot_key)(double square, R size, int place, uint64_t last) {
  const uint64_t length =
      square == 0 ? 0 : gpu_magnitude_bits(square) / 2 + gpu_magnitude_bits(size);
  return ((length | last) + 1) | (last - place);
}

// Gives the first element of u, which is the column less its image. The reflector is I -
// weight*u*u'.
GPU_SCALAR T TYPED(make_reflector)(T alpha, R rest, T *weight, R *diagonal) {
  T gap = TYPED(of_real)(0);
  *weight = gap;
  R beta = gpu_re(alpha);
  rest = IS_COMPLEX ? gpu_times_plus(gpu_im(alpha), gpu_im(alpha), rest) : rest;
  if (!(rest < GPU_NEGLIGIBLE_SQUARES(R))) {
    beta = -copysign(sqrt(gpu_times_plus(beta, beta, rest)), beta);
    gap = gpu_minus(alpha, TYPED(of_real)(beta));
    *weight = IS_COMPLEX
                  ? TYPED(scaled)(TYPED(scaled)(gap, 1 / TYPED(add_square)(0, gap)), -1 / beta)
                  : TYPED(of_real)(-1 / (beta * gpu_re(gap)));
  }
  *diagonal = beta;
  return gap;
}

// Undoes the scaling of x's column, and makes the diagonal of its row positive.
GPU_INLINE T TYPED(element_of_r)(T x, bool is_diagonal, R diagonal, R size) {
  return TYPED(add_scaled)(TYPED(of_real)(0), is_diagonal ? TYPED(of_real)(diagonal) : x,
                           diagonal < 0 ? -size : size);
}

GPU_SCALAR void TYPED(store_p)(gpu_team *team, const gpu_reflection_job *job, const int *origins,
                               int64_t page) {
  const int n = (int)job->qr.columns;
  if (job->p_is_matrix) {
    GPU_UNROLL(1)
    FOR_ELEMENTS(k, i, c, n, n)((double *)job->p)[page * n * n + k] = i == origins[c];
  } else {
    GPU_FOR_SHARE(c, 0, n)((R *)job->p)[page * n + c] = (R)(origins[c] + 1);
  }
}
