// A product in pieces equals the whole one, and every piece keeps within the limits.
#include "cuda/gemm_pieces.h"
#include "expect.h"

enum { LARGEST = 7, ROOM = LARGEST * (LARGEST + 1) };
static const gemm_limits limits = {3, 5};

static double element(gpu_gemm_factor factor, int64_t i, int64_t j) {
  const double *values = factor.data;
  return values[factor.form == GPU_AS_STORED ? i + j * factor.column_stride
                                             : j + i * factor.column_stride];
}

static gpu_status multiply(const gpu_gemm_job *job) {
  for (int64_t j = 0; j < job->columns; j++)
    for (int64_t i = 0; i < job->rows; i++) {
      double *c = (double *)job->c + i + j * job->c_column_stride;
      *c = job->adds ? *c : 0;
      for (int64_t k = 0; k < job->depth; k++)
        *c += job->alpha * element(job->a, i, k) * element(job->b, k, j);
    }
  return GPU_OK;
}

static bool fits(int64_t stride, int64_t stored_rows) {
  return stored_rows <= stride && stride <= limits.widest;
}

static gpu_status multiply_piece(const gpu_gemm_job *job) {
  EXPECT(gpu_max(gpu_max(job->rows, job->columns), job->depth) <= limits.longest);
  EXPECT(fits(job->a.column_stride, job->a.form == GPU_AS_STORED ? job->rows : job->depth));
  EXPECT(fits(job->b.column_stride, job->b.form == GPU_AS_STORED ? job->depth : job->columns));
  EXPECT(fits(job->c_column_stride, job->rows));
  return multiply(job);
}

static void check(int64_t m, int64_t n, int64_t k, bool a_turned, bool b_turned, bool adds) {
  double a[ROOM], b[ROOM], whole[ROOM], pieces[ROOM];
  for (int i = 0; i < ROOM; i++) {
    a[i] = i * i % 23;
    b[i] = 9 - i * 7 % 19;
    whole[i] = pieces[i] = i;
  }
  gpu_gemm_job job = {
      GPU_DOUBLE,
      m,
      n,
      k,
      1,
      .a = {a, (a_turned ? k : m) + 1, 0, a_turned ? GPU_ADJOINT : GPU_AS_STORED},
      .b = {b, (b_turned ? n : k) + 1, 0, b_turned ? GPU_TRANSPOSED : GPU_AS_STORED},
      .c = whole,
      .c_column_stride = m,
      .alpha = 2,
      .adds = adds};
  multiply(&job);
  job.c = pieces;
  EXPECT(gemm_in_pieces(&job, limits, multiply_piece) == GPU_OK);
  int wrong = 0;
  for (int i = 0; i < ROOM; i++)
    wrong += whole[i] != pieces[i];
  EXPECT(wrong == 0);
}

int main(void) {
  for (int m = 1; m <= LARGEST; m++)
    for (int n = 1; n <= LARGEST; n++)
      for (int k = 0; k <= LARGEST; k++)
        for (int choices = 0; choices < 8; choices++)
          check(m, n, k, choices & 1, choices & 2, choices & 4);
  return failures > 0;
}
