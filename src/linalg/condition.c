#include "linalg/condition.h"

#include "backend/in_turn.h"
#include "expr/evaluate.h"
#include "linalg/matrices.h"
#include "math/expr/program.h"
#include "runtime/device.h"
#include "runtime/transfer.h"

// For a random g, norm (a\g, 1) is on average at least about norm (inv (a), 1), and falls short of
// that by a factor t with a chance of about 1/t. Even then a\g leans towards the null space of a
// nearly singular a, which a solve with a' shows. So two solves clear all but doubtful matrices.
#define SCREENING_MARGIN 1e4
enum { QUICK_CLIMBS = 2, MOST_CLIMBS = 4 };

gpu_status gpu_survey_matrix(gpu_scope *scope, const gpu_array *a, gpu_survey *survey) {
  gpu_survey_job job = {a->type, gpu_dim(a, 0), a->data, NULL};
  gpu_survey *columns = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, job.order, sizeof *columns, &job.columns));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, job.order, sizeof *columns, &columns));
  GPU_TRY(GPU_LAUNCH(scope, linalg->survey, &job));
  GPU_TRY(gpu_download(scope, columns, job.columns, job.order * sizeof *columns));
  *survey = (gpu_survey){0};
  for (int64_t j = 0; j < job.order; j++) {
    if (!isfinite(columns[j].norm))
      return GPU_DECLINE("the matrix has Inf or NaN");
    survey->norm = fmax(survey->norm, columns[j].norm);
    survey->findings |= columns[j].findings;
  }
  return GPU_OK;
}

gpu_status gpu_take_square(gpu_scope *scope, gpu_node **a, gpu_survey *survey) {
  gpu_array *stored = NULL;
  GPU_TRY(gpu_take_matrix(scope, a));
  GPU_DECLINE_UNLESS(gpu_extent(*a, 0) == gpu_extent(*a, 1));
  GPU_TRY(gpu_node_array(scope, *a, &stored));
  return gpu_survey_matrix(scope, stored, survey);
}

gpu_triangles gpu_triangles_of_lu(const gpu_array *lu) {
  const int64_t n = gpu_dim(lu, 0);
  const gpu_triangle lower = {lu->type, n, n, lu->data, .lower = true, .unit = true};
  const gpu_triangle upper = {lu->type, n, n, lu->data, .lower = false, .unit = false};
  return (gpu_triangles){2, {lower, upper}, {false, false}};
}

gpu_status gpu_substitute(gpu_scope *scope, const gpu_triangles *a, bool adjoint, int64_t columns,
                          void *x) {
  for (int step = 0; step < a->count; step++) {
    const int i = adjoint ? a->count - 1 - step : step;
    GPU_TRY(
        gpu_substitution_in_turn(scope, &a->triangles[i], a->adjoint[i] != adjoint, columns, x));
  }
  return GPU_OK;
}

typedef struct {
  const gpu_triangles *a;
  gpu_array *host, *device;
  double size;     // of the elements of a right-hand side
  double sum;      // of the magnitudes of the last solution
  int64_t largest; // where the largest of them is
} probe;

// Solves with the host's vector, and replaces it by the signs of the solution.
static gpu_status solve(gpu_scope *scope, probe *p, bool adjoint) {
  const gpu_dtype type = p->host->type;
  const size_t bytes = gpu_array_bytes(p->host);
  GPU_TRY(gpu_upload(scope, p->device->data, p->host->data, bytes));
  GPU_TRY(gpu_substitute(scope, p->a, adjoint, 1, p->device->data));
  GPU_TRY(gpu_download(scope, p->host->data, p->device->data, bytes));
  double peak = -1;
  p->sum = 0;
  for (int64_t i = 0; i < p->host->count; i++) {
    const gpu_element x = gpu_load_element(type, p->host->data, i);
    const double size = hypot(x.re, x.im);
    p->sum += size;
    if (size > peak) {
      peak = size;
      p->largest = i;
    }
    gpu_store_element(type, p->host->data, i,
                      size > 0 ? gpu_make_element(x.re / size * p->size, x.im / size * p->size, 0)
                               : gpu_make_element(p->size, 0, 0));
  }
  return isfinite(p->sum) ? GPU_OK : GPU_DECLINE("the condition estimate overflowed");
}

static gpu_status new_probe(gpu_scope *scope, const gpu_triangles *a, double size, probe *p) {
  const gpu_triangle *first = &a->triangles[0];
  *p = (probe){.a = a, .size = size};
  GPU_TRY(gpu_matrix_new(scope, GPU_HOST, first->type, first->order, 1, &p->host));
  return gpu_matrix_new(scope, GPU_DEVICE, first->type, first->order, 1, &p->device);
}

static void set_element(probe *p, int64_t i, double value) {
  gpu_store_element(p->host->type, p->host->data, i, gpu_make_element(p->size * value, 0, 0));
}

static gpu_status solve_with_random(gpu_scope *scope, probe *p) {
  uint64_t state = 1;
  for (int64_t i = 0; i < p->host->count; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator
    set_element(p, i, (double)(state >> 11) * 0x1p-51 - 2);
  }
  return solve(scope, p, false);
}

// Hager's method: climb towards the largest column of the inverse.
static gpu_status climb(gpu_scope *scope, probe *p, int steps, double *inverse_norm) {
  for (int64_t step = 0, column = -1; step < steps; step++) {
    GPU_TRY(solve(scope, p, true));
    if (p->largest == column)
      break;
    column = p->largest;
    for (int64_t i = 0; i < p->host->count; i++)
      set_element(p, i, i == column);
    GPU_TRY(solve(scope, p, false));
    GPU_DECLINE_UNLESS(p->sum > 0);
    if (p->sum <= *inverse_norm)
      break;
    *inverse_norm = p->sum;
  }
  return GPU_OK;
}

// Higham's choice of a first and a last vector, so that the estimate is the one that Octave gives.
static gpu_status estimate_inverse_norm(gpu_scope *scope, probe *p, double *inverse_norm) {
  const int64_t n = p->host->count;
  for (int64_t i = 0; i < n; i++)
    set_element(p, i, 1 / (double)n);
  GPU_TRY(solve(scope, p, false));
  *inverse_norm = p->sum;
  if (n == 1)
    return GPU_OK;
  GPU_TRY(climb(scope, p, MOST_CLIMBS, inverse_norm));
  for (int64_t i = 0; i < n; i++)
    set_element(p, i, (i % 2 ? -1 : 1) * (1 + (double)i / (double)(n - 1)));
  GPU_TRY(solve(scope, p, false));
  *inverse_norm = fmax(*inverse_norm, p->sum / (1.5 * (double)n));
  return GPU_OK;
}

gpu_status gpu_estimate_condition(gpu_scope *scope, const gpu_triangles *a, double norm,
                                  double *rcond) {
  // Vectors of the size of the matrix keep the solutions within range.
  const double size = gpu_double_binade(norm) / 4;
  probe p;
  double inverse_norm = 0;
  GPU_TRY(new_probe(scope, a, size, &p));
  const gpu_status status = estimate_inverse_norm(scope, &p, &inverse_norm);
  *rcond = status == GPU_OK && inverse_norm > 0 ? size / norm / inverse_norm : 0;
  return status == GPU_DECLINED ? GPU_OK : status;
}

// The 2-norm of the adjoint's solution for the host's vector, which is left as it is.
static gpu_status adjoint_length(gpu_scope *scope, const probe *p, double *length) {
  const gpu_dtype type = p->host->type;
  const int64_t n = p->host->count;
  gpu_array *square = NULL;
  gpu_scalar found = {0};
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE, type, 1, 1, &square));
  GPU_TRY(gpu_upload(scope, p->device->data, p->host->data, gpu_array_bytes(p->host)));
  GPU_TRY(gpu_substitute(scope, p->a, true, 1, p->device->data));
  const gpu_gemm_job job = {type,
                            1,
                            1,
                            n,
                            1,
                            .a = {p->device->data, n, 0, GPU_ADJOINT},
                            .b = {p->device->data, n, 0, GPU_AS_STORED},
                            .c = square->data,
                            .c_column_stride = 1,
                            .alpha = 1};
  GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add, &job));
  GPU_TRY(gpu_download(scope, &found, square->data, gpu_dtype_size(type)));
  *length = sqrt(gpu_load_element(type, &found, 0).re);
  return GPU_OK;
}

gpu_status gpu_require_condition(gpu_scope *scope, const gpu_triangles *a, double norm,
                                 double least) {
  probe p;
  GPU_TRY(new_probe(scope, a, 1, &p));
  GPU_TRY(solve_with_random(scope, &p));
  const double most = 1 / (norm * least) / SCREENING_MARGIN;
  double length = 0;
  if (p.sum > 0 && p.sum < most)
    GPU_TRY(adjoint_length(scope, &p, &length));
  if (length > 0 && length < most)
    return GPU_OK;
  double inverse_norm = 0;
  GPU_TRY(climb(scope, &p, QUICK_CLIMBS, &inverse_norm));
  return norm * inverse_norm * least < 1 ? GPU_OK : GPU_DECLINE("the matrix is nearly singular");
}
