// The Jacobi iteration for A*x = b.
#include <inttypes.h>

#include "core/convert.h"
#include "core/device.h"
#include "core/jacobi.h"
#include "core/relaxation_steps.h"
#include "core/transfer.h"

// Rows of unlike scale can raise the residual at first, so growth is measured from these sweeps.
enum { SETTLING_SWEEPS = 10 };
// A test waits for the device, so tests thin out, at the price of up to a sixteenth more sweeps.
enum { SWEEPS_PER_GAP = 16, LONGEST_GAP = 100, MOST_VALUES_IN_A_GAP = 1 << 28 };

typedef struct {
  gpu_matrix matrix;
  gpu_splitting job;
  gpu_array *x[2], *product;
} iteration;

static gpu_status check_system(const gpu_jacobi_system *system, gpu_dtype *type) {
  const gpu_array *a = system->matrix, *b = system->b, *start = system->start;
  *type = GPU_DOUBLE;
  GPU_TRY(gpu_join_float_type("A", a, type));
  GPU_TRY(gpu_join_float_type("B", b, type));
  GPU_REQUIRE(a->shape.rank == 2 && gpu_dim(a, 0) == gpu_dim(a, 1), GPU_INVALID_INPUT,
              "A must be a square matrix when B is a column, not %s", gpu_size_of(a->shape).text);
  GPU_REQUIRE(gpu_dim(b, 0) == gpu_dim(a, 0), GPU_NONCONFORMANT,
              "B (%s) must have as many rows as A (%s)", gpu_size_of(b->shape).text,
              gpu_size_of(a->shape).text);
  if (!start)
    return GPU_OK;
  GPU_REQUIRE(gpu_same_shape(start, b), GPU_NONCONFORMANT, "X0 (%s) must be the size of B (%s)",
              gpu_size_of(start->shape).text, gpu_size_of(b->shape).text);
  return gpu_join_float_type("X0", start, type);
}

static gpu_status take_diagonal(gpu_scope *scope, const gpu_array *a, gpu_splitting *job) {
  gpu_array *diagonal = NULL;
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE, job->type, job->count, 1, &diagonal));
  job->diagonal = diagonal->data;
  job->values = a->data;
  if (gpu_is_sparse(a)) {
    job->column_starts = a->column_starts->data;
    job->row_indices = a->row_indices->data;
  }
  GPU_TRY(gpu_backend_in_use->relaxation->take_diagonal(job));
  GPU_TRY(gpu_make_readable(scope, GPU_HOST, &diagonal));
  for (int64_t i = 0; i < job->count; i++) {
    const gpu_element value = gpu_load_element(job->type, diagonal->data, i);
    GPU_REQUIRE(value.re != 0 || value.im != 0, GPU_INVALID_INPUT,
                "A must have no zero on its diagonal, but A(%" PRId64 ",%" PRId64 ") is zero",
                i + 1, i + 1);
  }
  return GPU_OK;
}

static gpu_status prepare(gpu_scope *scope, const gpu_jacobi_system *system, iteration *self) {
  gpu_array *a = system->matrix, *b = system->b;
  gpu_splitting *job = &self->job;
  GPU_TRY(check_system(system, &job->type));
  const gpu_place place =
      gpu_working_place(gpu_result_place((gpu_array *[]){a, b, system->start}, 3));
  job->count = gpu_dim(a, 0);
  job->omega = system->omega;
  GPU_TRY(gpu_make_type(scope, job->type, &a));
  GPU_TRY(gpu_make_readable(scope, GPU_DEVICE, &a));
  GPU_TRY(take_diagonal(scope, a, job));
  self->matrix.array = a;
  // A re-laid dense matrix serves only LSQR's fused step, so none is asked for.
  GPU_TRY(gpu_backend_in_use->prepare_matrix(scope, 1, &self->matrix));
  GPU_TRY(gpu_make_operand(scope, job->type, &b));
  job->b = b->data;
  gpu_array **const vectors[] = {&self->x[0], &self->x[1], &self->product};
  for (int i = 0; i < 3; i++) {
    GPU_TRY(gpu_matrix_new(scope, place, job->type, job->count, 1, vectors[i]));
    GPU_TRY(gpu_backend_in_use->zero((*vectors[i])->data, gpu_array_bytes(*vectors[i])));
  }
  job->product = self->product->data;
  return GPU_OK;
}

static int64_t gap_after(const iteration *self, int64_t sweeps) {
  const int64_t longest = gpu_min(LONGEST_GAP, MOST_VALUES_IN_A_GAP / self->matrix.array->count);
  return gpu_max(gpu_min(sweeps / SWEEPS_PER_GAP, longest), 1);
}

static gpu_status relax(iteration *self, int64_t sweep, double *norm) {
  self->job.x = self->x[sweep % 2]->data;
  self->job.next_x = self->x[1 - sweep % 2]->data;
  return gpu_backend_in_use->relaxation->relax(&self->job, norm);
}

gpu_status gpu_jacobi_matrix(gpu_scope *scope, const gpu_jacobi_system *system,
                             gpu_solution *result) {
  iteration self = {0};
  *result = (gpu_solution){0};
  GPU_TRY(prepare(scope, system, &self));
  const gpu_dtype type = self.job.type;
  // x and its product are still zero, so this residual is b.
  double reference = 0, norm = 0, early_norm = 0;
  GPU_TRY(relax(&self, 0, &reference));
  gpu_array *start = system->start;
  GPU_TRY(gpu_make_operand(scope, type, &start));
  if (start)
    GPU_TRY(gpu_convert(self.job.count, type, start->data, type, self.x[0]->data));

  for (int64_t next_test = 0;; result->iterations++) {
    result->solution = self.x[result->iterations % 2];
    GPU_TRY(gpu_backend_in_use->multiply(&self.matrix, false, result->solution->data,
                                         self.product->data));
    if (result->iterations < next_test) {
      GPU_TRY(relax(&self, result->iterations, NULL));
      continue;
    }
    GPU_TRY(relax(&self, result->iterations, &norm));
    GPU_TRY(gpu_record_residual(scope, norm, reference, system->tolerance, result));
    if (result->iterations <= SETTLING_SWEEPS)
      early_norm = fmax(early_norm, norm);
    // By now rounding has erased b from the iterate.
    if (norm * gpu_epsilon(type) > fmax(early_norm, reference))
      result->flag = GPU_BREAKDOWN;
    if (result->iterations == system->max_iterations ||
        (system->tolerance > 0 && result->flag != GPU_OUT_OF_ITERATIONS))
      return GPU_OK;
    GPU_TRY(gpu_solver_poll(&system->progress, result->iterations, result->relative_residual));
    next_test = gpu_min(next_test + gap_after(&self, next_test), system->max_iterations);
  }
}
