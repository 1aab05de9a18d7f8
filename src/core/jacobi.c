// Jacobi sweeps for Poisson's equation, and when to test them for convergence.
#include "core/jacobi.h"
#include "core/device.h"
#include "core/relaxation_steps.h"

// Testing a large grid costs about two thirds of a pass, so at its longest gap it adds under 2%.
// On a small grid the wait for the answer dominates, and only a longer gap hides it.
enum { LARGE_GRID_GAP = 50 * GPU_SWEEPS_PER_PASS, SMALL_GRID_GAP = 500 * GPU_SWEEPS_PER_PASS };
// A sweep takes about as long as one of SMALL_GRID_CELLS, however few cells there are.
enum { SMALL_GRID_CELLS = 1 << 18, MOST_SWEEPS_ON_CHIP = 1000 * GPU_SWEEPS_PER_PASS };
// About 30 ms of GPU work, or some seconds of one core's.
#define CELL_UPDATES_BETWEEN_WAITS 2e10

typedef struct {
  gpu_grid_state state;
  bool on_chip;
  double queued_updates;
  const gpu_progress *progress;
  gpu_solution *result;
} sweeper;

static void set_weights(gpu_grid *grid, const gpu_jacobi_problem *problem) {
  const double row_square = problem->grid.row_spacing * problem->grid.row_spacing;
  const double column_square = problem->grid.column_spacing * problem->grid.column_spacing;
  grid->weighted = problem->omega != 1 || row_square != column_square;
  grid->source_weight = row_square;
  if (grid->weighted) {
    grid->vertical_weight = problem->omega / 2 * column_square / (row_square + column_square);
    grid->horizontal_weight = problem->omega / 2 * row_square / (row_square + column_square);
    grid->source_weight = grid->vertical_weight * row_square;
    grid->own_weight = 1 - problem->omega;
  }
}

static int64_t sweep_cost(const sweeper *self) {
  return gpu_max(self->state.current->count, SMALL_GRID_CELLS);
}

static gpu_status queue_sweeps(gpu_scope *scope, gpu_grid_state *state, int sweeps) {
  const void *from = state->current->data;
  GPU_TRY(gpu_advance_grid(scope, state));
  if (sweeps <= GPU_SWEEPS_PER_PASS)
    return gpu_backend_in_use->jacobi(&state->grid, from, state->current->data, sweeps);
  // The passes write the two arrays in turn, so only the parity of their number matters.
  void *other = NULL;
  for (int64_t turns = 1 + gpu_ceil_div(sweeps, GPU_SWEEPS_PER_PASS) % 2; turns > 0; turns--) {
    other = state->current->data;
    GPU_TRY(gpu_advance_grid(scope, state));
  }
  return gpu_backend_in_use->relaxation->sweep_on_chip(&state->grid, from, state->current->data,
                                                       other, sweeps);
}

static gpu_status sweep(gpu_scope *scope, sweeper *self, int64_t sweeps) {
  while (sweeps > 0) {
    const int batch =
        (int)gpu_min(sweeps, self->on_chip ? MOST_SWEEPS_ON_CHIP : GPU_SWEEPS_PER_PASS);
    GPU_TRY(queue_sweeps(scope, &self->state, batch));
    sweeps -= batch;
    // Bounds the queue, so that Ctrl-C is not followed by a long wait.
    self->queued_updates += (double)sweep_cost(self) * batch;
    if (self->queued_updates > CELL_UPDATES_BETWEEN_WAITS) {
      GPU_TRY(gpu_backend_in_use->synchronise());
      self->queued_updates = 0;
    }
    self->result->iterations += batch;
    GPU_TRY(
        gpu_solver_poll(self->progress, self->result->iterations, self->result->relative_residual));
  }
  return GPU_OK;
}

static int64_t longest_gap(const sweeper *self) {
  return gpu_max((int64_t)SMALL_GRID_GAP * SMALL_GRID_CELLS / sweep_cost(self), LARGE_GRID_GAP);
}

// The iteration matrix is symmetric, so the residual never falls faster than it last did: the
// sweeps that this rate would need cannot overshoot the goal.
static int64_t next_gap(int64_t gap, int64_t longest, double before, double now, double goal) {
  const double needed =
      now < before ? (double)gap * log(goal / now) / log(now / before) : 2.0 * (double)gap;
  const int64_t passes = (int64_t)fmin(needed, (double)longest) / GPU_SWEEPS_PER_PASS;
  return gpu_max(passes, 1) * GPU_SWEEPS_PER_PASS;
}

static gpu_status solve(gpu_scope *scope, const gpu_grid_problem *problem, sweeper *self,
                        gpu_solution *result) {
  double reference = 0, norm = 0, before = 0;
  GPU_TRY(gpu_grid_norm(&self->state, true, &reference));
  if (reference == 0)
    reference = 1;
  const bool may_stop_early = problem->tolerance > 0;
  int64_t gap = may_stop_early ? GPU_SWEEPS_PER_PASS : problem->max_iterations;
  for (;;) {
    GPU_TRY(gpu_grid_norm(&self->state, false, &norm));
    GPU_TRY(gpu_record_residual(scope, norm, reference, problem->tolerance, result));
    if (result->iterations == problem->max_iterations ||
        (may_stop_early && result->flag != GPU_OUT_OF_ITERATIONS))
      return GPU_OK;
    if (result->iterations > 0)
      gap = next_gap(gap, longest_gap(self), before, norm, problem->tolerance * reference);
    gap = gpu_min(gap, problem->max_iterations - result->iterations);
    GPU_TRY(sweep(scope, self, gap));
    before = norm;
  }
}

gpu_status gpu_jacobi(gpu_scope *scope, const gpu_jacobi_problem *problem, gpu_solution *result) {
  sweeper self = {.progress = &problem->grid.progress, .result = result};
  *result = (gpu_solution){.relative_residual = NAN};
  GPU_TRY(gpu_prepare_grid(scope, &problem->grid, &self.state));
  set_weights(&self.state.grid, problem);
  if (gpu_backend_in_use->relaxation->fits_on_chip)
    GPU_TRY(gpu_backend_in_use->relaxation->fits_on_chip(&self.state.grid, &self.on_chip));
  if (problem->grid.tolerance > 0 || problem->wants_report)
    GPU_TRY(solve(scope, &problem->grid, &self, result));
  else
    GPU_TRY(sweep(scope, &self, problem->grid.max_iterations));
  result->solution = self.state.current;
  return GPU_OK;
}
