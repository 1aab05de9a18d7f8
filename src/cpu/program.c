// Runs a program on the CPU: each step in turn, over a batch of points that stays in cache.
#include <omp.h>
#include <string.h>

#include "backend/primitive_table.h"
#include "cpu/batch.h"
#include "cpu/cpu.h"
#include "cpu/interrupt.h"
#include "math/ops/random_floats.h"
#include "math/scalar/types.h"
#include "math/squares.h"

enum { POINTS_WORTH_THREADS = 1 << 15, BATCHES_BETWEEN_CHECKS = 32 };

// One thread's state. A batch runs along the dimensions [first, last) of the grid.
typedef struct {
  const gpu_program *program;
  int first, last;
  int64_t base[GPU_PROGRAM_ACCESSES];
  const void *values[GPU_PROGRAM_STEPS];
  cpu_batch *room;
  cpu_interrupt *interrupt;
  unsigned batches;
  bool has_stopped;
} worker;

static bool may_go_on(worker *w) {
  if (++w->batches % BATCHES_BETWEEN_CHECKS == 0)
    w->has_stopped = cpu_is_interrupted(w->interrupt);
  return !w->has_stopped;
}

static int64_t jump_at(gpu_turn turn, int64_t coordinate) {
  return coordinate >= turn.edge ? turn.jump : 0;
}

static int64_t offset_of(const gpu_program *program, int access, int first, int last,
                         int64_t point) {
  int64_t offset = 0;
  for (int d = first; d < last; point /= program->extent[d++])
    offset += point % program->extent[d] * program->accesses[access].stride[d] +
              jump_at(program->accesses[access].turn[d], point % program->extent[d]);
  return offset;
}

// Counts through the coordinates, since dividing for each run is slow when the runs are short.
static void find_places(const worker *w, int access, int64_t point, int count, int64_t *places) {
  const int64_t *extent = w->program->extent, *stride = w->program->accesses[access].stride;
  const bool moves = w->first < w->last;
  const int64_t length = moves ? extent[w->first] : 1, step = moves ? stride[w->first] : 0;
  const gpu_turn *turn = w->program->accesses[access].turn;
  const gpu_turn own_turn = moves ? turn[w->first] : (gpu_turn){0};
  int64_t along = point % length, start = w->base[access], at[GPU_MOST_DIMS] = {0};
  point /= length;
  for (int d = w->first + 1; d < w->last; point /= extent[d++]) {
    at[d] = point % extent[d];
    start += at[d] * stride[d];
  }
  for (int i = 0; i < count; along = 0) {
    int64_t run = start;
    for (int d = w->first + 1; w->program->has_turns && d < w->last; d++)
      run += jump_at(turn[d], at[d]);
    const int64_t end = gpu_min(length, along + count - i);
    for (; along < gpu_min(end, own_turn.edge); along++)
      places[i++] = run + along * step;
    for (run += own_turn.jump; along < end; along++)
      places[i++] = run + along * step;
    for (int d = w->first + 1; d < w->last; d++) {
      start += stride[d];
      if (++at[d] < extent[d])
        break;
      start -= extent[d] * stride[d];
      at[d] = 0;
    }
  }
}

static bool is_contiguous(const worker *w, int access) {
  const gpu_access *walk = &w->program->accesses[access];
  return w->last == w->first + 1 && walk->stride[w->first] == 1 && !walk->turn[w->first].jump;
}

// A batch starts at the start of one of the generator's blocks, and has room to finish its last.
static void draw_batch(const gpu_step *step, const gpu_scalar *stream, int64_t point, int count,
                       char *out) {
  const bool single = step->type == GPU_SINGLE;
  const int each = single ? 4 : 2;
  for (ptrdiff_t block = 0; block * each < count; block++) {
    const gpu_random_floats numbers =
        gpu_usual_floats(stream->words[0], stream->words[1], point / each + block, single,
                         step->kind == GPU_STEP_NORMAL);
    memcpy(out + block * sizeof numbers, &numbers, sizeof numbers);
  }
}

static void run_steps(worker *w, int64_t point, int count) {
  const gpu_program *program = w->program;
  int64_t places[CPU_BATCH];
  for (int s = 0; s < program->step_count; s++) {
    const gpu_step *step = &program->steps[s];
    const size_t size = gpu_dtype_size(step->type);
    const void *a = w->values[step->operands[0]], *b = w->values[step->operands[1]];
    char *out = (char *)w->room[s];
    w->values[s] = out;
    if (step->kind == GPU_STEP_PRIMITIVE) {
      const gpu_primitive *row = &gpu_primitives[step->source];
      row->loop(count, a, row->b == GPU_NO_TYPE ? a : b, out);
    } else if (step->kind == GPU_STEP_SELECT) {
      cpu_choose(size, count, a, b, w->values[step->operands[2]], out);
    } else if (step->kind == GPU_STEP_POSITION) {
      find_places(w, step->source, point, count, (int64_t *)out);
    } else if (step->kind == GPU_STEP_TAKE) {
      cpu_collect(size, count, program->accesses[step->source].data, a, out);
    } else if (step->kind == GPU_STEP_LOAD && is_contiguous(w, step->source)) {
      w->values[s] = (char *)program->accesses[step->source].data +
                     (w->base[step->source] + point) * (int64_t)size;
    } else if (step->kind == GPU_STEP_LOAD) {
      find_places(w, step->source, point, count, places);
      cpu_collect(size, count, program->accesses[step->source].data, places, out);
    } else if (gpu_step_draws(step)) {
      draw_batch(step, &program->constants[step->source], point, count, out);
    }
  }
}

// Where one of the results comes from, and where it goes.
typedef struct {
  int step, access;
} output;

static output output_of(const gpu_program *program, int k) {
  if (k == 0)
    return (output){program->value_step, 0};
  const gpu_step *step = &program->steps[program->step_count - program->output_count + k];
  return (output){step->operands[0], step->source};
}

static void store_output(const worker *w, output own, int64_t point, int count) {
  const gpu_program *program = w->program;
  const size_t size = gpu_dtype_size(program->steps[own.step].type);
  const char *values = w->values[own.step];
  char *result = program->accesses[own.access].data;
  int64_t places[CPU_BATCH];
  if (program->position_step >= 0) {
    cpu_spread(size, count, values, w->values[program->position_step], result);
  } else if (is_contiguous(w, own.access)) {
    memmove(result + (w->base[own.access] + point) * (int64_t)size, values, count * size);
  } else {
    find_places(w, own.access, point, count, places);
    cpu_spread(size, count, values, places, result);
  }
}

// Those of the runs that start in a batch.
static void copy_margins(const gpu_program *program, int64_t point, int count) {
  const gpu_run_ends margins = program->margins;
  const int64_t size = (int64_t)gpu_dtype_size(program->result_type), run = program->extent[0];
  const char *source = margins.source;
  char *result = program->accesses[0].data;
  for (int64_t first = gpu_ceil_div(point, run) * run; first < point + count; first += run) {
    const int64_t start =
        program->accesses[0].offset + offset_of(program, 0, 0, program->rank, first);
    const int64_t before = (start - margins.before) * size, after = (start + run) * size;
    memcpy(result + before, source + before, margins.before * size);
    memcpy(result + after, source + after, margins.after * size);
  }
}

static void store_batch(worker *w, int64_t point) {
  const int count = (int)gpu_min(CPU_BATCH, w->program->results - point);
  run_steps(w, point, count);
  for (int k = 0; k < w->program->output_count; k++)
    store_output(w, output_of(w->program, k), point, count);
  if (w->program->margins.source)
    copy_margins(w->program, point, count);
}

typedef struct {
  union {
    f64 f64;
    c64 c64;
    i64 i64;
    u64 u64;
    flag flag;
  };
  int64_t place;
  gpu_squares squares;
} total;

static void accumulate(gpu_reduction reduction, gpu_dtype type, const void *values, int64_t point,
                       int count, total *t) {
#define EXTREME(T)                                                                                 \
  for (int i = 0; i < count; i++)                                                                  \
    if (point + i == 0 || GPU_DISPLACES(reduction == GPU_GREATEST, ((const T *)values)[i],         \
                                        point + i, t->T, t->place))                                \
      *t = (total) {                                                                               \
        .T = ((const T *)values)[i], .place = point + i                                            \
      }
  const f64 *reals = values;
  const c64 *pairs = values;
  const int parts = gpu_is_complex(type) ? 2 : 1;
  if (reduction == GPU_ANY) {
    t->flag |= memchr(values, 1, count) != NULL;
  } else if (reduction == GPU_TWO_NORM) {
    gpu_squares squares = gpu_no_squares();
    for (int i = 0; i < count * parts; i++)
      gpu_squares_add(&squares, reals[i]);
    gpu_squares_merge(&t->squares, squares);
  } else if (reduction == GPU_SUM) {
    f64 sums[2] = {0, 0};
    for (int part = 0; part < parts; part++)
      for (int i = 0; i < count; i++)
        sums[part] += reals[i * parts + part];
    t->c64 = make_c64(t->c64.re + sums[0], t->c64.im + sums[1]);
  } else if (reduction == GPU_PRODUCT) {
    for (int i = 0; i < count; i++)
      t->c64 =
          gpu_is_complex(type) ? multiply_c64(t->c64, pairs[i]) : make_c64(t->f64 * reals[i], 0);
  } else if (type == GPU_DOUBLE) {
    EXTREME(f64);
  } else if (type == GPU_INT64) {
    EXTREME(i64); // NOLINT(misc-redundant-expression): no integer is NaN
  } else {
    EXTREME(u64); // NOLINT(misc-redundant-expression)
  }
}

static void store_total(const gpu_program *program, int access, int64_t result, int conversion,
                        const total *t) {
  const size_t size = gpu_dtype_size(program->result_type);
  char *out = (char *)program->accesses[access].data + result * size;
  if (program->reduction == GPU_TWO_NORM)
    *(f64 *)out = gpu_squares_norm(t->squares);
  else if (conversion >= 0)
    gpu_primitives[conversion].loop(1, t, t, out);
  else
    memcpy(out, t, size);
  if (program->extreme_positions)
    program->extreme_positions[result] = (double)(t->place + 1);
}

static void reduce_one(worker *w, int64_t result, int conversion) {
  const gpu_program *program = w->program;
  for (int a = 0; a < program->access_count; a++)
    w->base[a] = program->accesses[a].offset + offset_of(program, a, 0, program->kept_rank, result);
  total totals[GPU_MOST_SUMS];
  for (int k = 0; k < program->output_count; k++)
    totals[k] = (total){.c64 = {program->reduction == GPU_PRODUCT, 0}};
  for (int64_t point = 0; point < program->length && may_go_on(w); point += CPU_BATCH) {
    const int count = (int)gpu_min(CPU_BATCH, program->length - point);
    run_steps(w, point, count);
    for (int k = 0; k < program->output_count; k++)
      accumulate(program->reduction, program->steps[program->value_step].type,
                 w->values[output_of(program, k).step], point, count, &totals[k]);
  }
  for (int k = 0; k < program->output_count; k++)
    store_total(program, output_of(program, k).access, result, conversion, &totals[k]);
}

static worker new_worker(const gpu_program *program, cpu_batch *room) {
  const bool reduces = program->reduction != GPU_NO_REDUCTION;
  worker w = {program, reduces ? program->kept_rank : 0, program->rank, .room = room};
  for (int a = 0; a < program->access_count; a++)
    w.base[a] = program->accesses[a].offset;
  for (int s = 0; s < program->step_count; s++)
    if (program->steps[s].kind == GPU_STEP_CONSTANT)
      cpu_fill_batch(gpu_dtype_size(program->steps[s].type),
                     &program->constants[program->steps[s].source], room[s]);
  return w;
}

gpu_status cpu_run_program(gpu_scope *scope, const gpu_program *program) {
  const bool reduces = program->reduction != GPU_NO_REDUCTION;
  const int64_t tasks = reduces ? program->results : gpu_ceil_div(program->results, CPU_BATCH);
  const int threads = program->results * program->length < POINTS_WORTH_THREADS
                          ? 1
                          : (int)gpu_min(omp_get_max_threads(), tasks);
  const int conversion = gpu_find_primitive(GPU_OP_CAST, program->result_type,
                                            program->steps[program->value_step].type, GPU_NO_TYPE);
  cpu_batch *room = NULL;
  GPU_TRY(
      gpu_scratch(scope, GPU_HOST, (int64_t)threads * program->step_count, sizeof *room, &room));
  cpu_interrupt interrupt = {program->must_finish ? NULL : scope, GPU_OK};
#pragma omp parallel num_threads(threads)
  {
    worker w = new_worker(program, room + (ptrdiff_t)omp_get_thread_num() * program->step_count);
    w.interrupt = &interrupt;
    const int64_t share = gpu_ceil_div(tasks, omp_get_num_threads());
    const int64_t first = share * omp_get_thread_num(), end = gpu_min(first + share, tasks);
    for (int64_t task = first; task < end && may_go_on(&w); task++)
      if (reduces)
        reduce_one(&w, task, conversion);
      else
        store_batch(&w, task * CPU_BATCH);
  }
  return interrupt.status;
}
