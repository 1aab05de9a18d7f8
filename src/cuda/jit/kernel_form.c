#include "cuda/jit/kernel_form.h"

#include <stdlib.h>
#include <string.h>

#include "backend/primitive_table.h"

// Room is left for the points past the end that the last blocks count to.
enum { NARROW_LIMIT = INT32_MAX - (1 << 27), MOST_STAGED = 2 };

static bool needs_wide_offsets(const gpu_program *program) {
  bool wide = program->results > NARROW_LIMIT || program->length > NARROW_LIMIT;
  for (int a = 0; a < program->access_count; a++) {
    double span = 0;
    for (int d = 0; d < program->rank; d++)
      span += fabs((double)program->accesses[a].stride[d]) * (double)(program->extent[d] - 1);
    for (int d = 0; program->has_turns && d < program->rank; d++)
      span += fabs((double)program->accesses[a].turn[d].jump);
    wide |= span > NARROW_LIMIT;
  }
  return wide;
}

// The dimension along which an access moves least, or -1 if it stays put.
static int closest_dimension(const gpu_program *program, int access) {
  const int64_t *stride = program->accesses[access].stride;
  int closest = -1;
  for (int d = 0; d < program->rank; d++)
    if (stride[d] != 0 && (closest < 0 || llabs(stride[d]) < llabs(stride[closest])))
      closest = d;
  return closest;
}

static int64_t elements_read(const gpu_program *program, int access) {
  int64_t count = 1;
  for (int d = 0; d < program->rank; d++)
    count *= program->accesses[access].stride[d] != 0 ? program->extent[d] : 1;
  return count;
}

static void consider_staging(const gpu_program *program, int access, kernel_form *form) {
  const int d = closest_dimension(program, access);
  if (d > 0 && program->accesses[access].stride[0] != 0 && (!form->across || form->across == d) &&
      gpu_min(program->extent[0], program->extent[d]) >= KERNEL_TILE / 2 &&
      __builtin_popcount(form->staged) < MOST_STAGED && access < 32) {
    form->across = d;
    form->staged |= 1u << access;
  }
}

static kernel_boxes boxes_of_width(const gpu_program *program, int unroll, int width_bits) {
  const int width = 1 << width_bits, height = KERNEL_THREADS / width;
  const int64_t *extent = program->extent;
  kernel_boxes boxes = {width_bits, .skew = (int)(program->accesses[0].offset % 32)};
  boxes.counts[0] = gpu_ceil_div(extent[0], width);
  if (extent[0] + boxes.skew > boxes.counts[0] * width)
    boxes.skew = 0;
  boxes.counts[1] = gpu_ceil_div(extent[1], program->rank == 2 ? height * unroll : height);
  boxes.counts[2] = program->rank == 2 ? 1 : gpu_ceil_div(extent[2], unroll);
  boxes.blocks = boxes.counts[0] * boxes.counts[1] * boxes.counts[2];
  return boxes;
}

// Wide boxes read longer runs of memory, and are given up only to save many idle threads.
kernel_boxes cuda_plan_boxes(const gpu_program *program, int unroll) {
  kernel_boxes best = boxes_of_width(program, unroll, program->rank == 2 ? 7 : 6);
  for (int width_bits = best.width_bits - 1; width_bits >= 5; width_bits--) {
    const kernel_boxes boxes = boxes_of_width(program, unroll, width_bits);
    best = boxes.blocks < best.blocks - best.blocks / 16 ? boxes : best;
  }
  return best;
}

static bool suits_boxes(const gpu_program *program, const kernel_form *form) {
  if (!(program->is_stencil || program->has_turns) || form->is_wide || program->rank < 2 ||
      program->rank > 3 || program->accesses[0].stride[0] != 1)
    return false;
  const int64_t points =
      cuda_plan_boxes(program, form->unroll).blocks * KERNEL_THREADS * form->unroll;
  return points <= program->results + program->results / 4;
}

static void describe_loads(const gpu_program *program, kernel_form *form) {
  gpu_turn distinct[sizeof form->turn_slots];
  int turns = 0;
  for (gpu_step *step = form->steps; step < form->steps + form->step_count; step++) {
    if (step->kind != GPU_STEP_LOAD)
      continue;
    const gpu_access *access = &program->accesses[step->source];
    step->operands[LOAD_FIRST_TURN] = turns;
    for (int d = 0; d < program->rank; d++) {
      if (access->turn[d].jump == 0)
        continue;
      step->operands[LOAD_TURNS] |= 1 << d;
      distinct[form->turn_count] = access->turn[d];
      uint8_t *slot = &form->turn_slots[turns++];
      while (memcmp(&distinct[*slot], &access->turn[d], sizeof *distinct) != 0)
        ++*slot;
      form->turn_count += *slot == form->turn_count;
    }
    while (memcmp(program->accesses[step->operands[LOAD_STRIDES]].stride, access->stride,
                  program->rank * sizeof *access->stride) != 0)
      step->operands[LOAD_STRIDES]++;
  }
}

typedef struct {
  int words, weight; // of the loads at a point, and of the arithmetic
  int draws_per_block;
} step_costs;

static step_costs costs_of(const kernel_form *form) {
  step_costs costs = {0};
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++) {
    if (step->kind == GPU_STEP_LOAD)
      costs.words += (int)gpu_ceil_div((int64_t)gpu_dtype_size(step->type), 4);
    else if (step->kind == GPU_STEP_PRIMITIVE)
      costs.weight += gpu_op_weight(gpu_primitives[step->source].op);
    else if (gpu_step_draws(step))
      costs.draws_per_block = (int)gpu_max(costs.draws_per_block, step->type == GPU_SINGLE ? 4 : 2);
  }
  return costs;
}

// As many points for each thread as leave their loads in registers, and the code short.
static void choose_layout(const gpu_program *program, kernel_form *form) {
  const step_costs costs = costs_of(form);
  const int words = costs.words, weight = costs.weight, draws_per_block = costs.draws_per_block;
  const int for_loads = words <= 2 ? 8 : words <= 14 ? 4 : words <= 28 ? 2 : 1;
  const int for_work = weight <= 8 ? 8 : weight <= 40 ? 4 : weight <= 64 ? 2 : 1;
  form->unroll = draws_per_block ? draws_per_block : (int)gpu_min(for_loads, for_work);
  form->layout = draws_per_block              ? LAYOUT_ADJACENT
                 : suits_boxes(program, form) ? LAYOUT_BOXES
                                              : LAYOUT_SPREAD;
}

enum { LARGE_TILE, SHALLOW_TILE, DEEP_TILE, SMALL_TILE };
const product_tile cuda_product_tiles[] = {
    {4, 8, 64, 2}, {2, 8, 64, 3}, {2, 8, 128, 2}, {1, 4, 256, 1}};

int64_t cuda_count_product_tiles(const gpu_program *program, product_tile tile) {
  return gpu_ceil_div(program->extent[0], (int64_t)8 * tile.down) *
         gpu_ceil_div(program->extent[1], (int64_t)4 * tile.across);
}

static bool fills(const gpu_program *program, int tile, int64_t least_blocks) {
  const product_tile size = cuda_product_tiles[tile];
  return program->extent[0] > (int64_t)4 * size.down &&
         program->extent[1] > (int64_t)2 * size.across &&
         cuda_count_product_tiles(program, size) * program->result_pages >= least_blocks;
}

// The largest tile that still gives a large card enough blocks. It is the same on all cards, and so
// are the bits.
static void choose_product_tile(const gpu_program *program, kernel_form *form) {
  enum { TWO_EACH = 256, ONE_IN_TWO = 64, SHALLOW = 256 };
  form->product_tile = fills(program, LARGE_TILE, TWO_EACH)                    ? LARGE_TILE
                       : program->length < cuda_product_tiles[DEEP_TILE].depth ? SHALLOW_TILE
                       : !fills(program, DEEP_TILE, ONE_IN_TWO)                ? SMALL_TILE
                       : program->length <= SHALLOW                            ? SHALLOW_TILE
                                                                               : DEEP_TILE;
  for (int side = 0; side < 2; side++) {
    form->runs_along_depth[side] = true;
    for (int a = 1; a < program->access_count; a++)
      if (program->accesses[a].stride[2] != 0 && closest_dimension(program, a) == side)
        form->runs_along_depth[side] = false;
  }
}

static bool widens_singles(const kernel_form *form, int s) {
  const gpu_step *step = &form->steps[s];
  return step->kind == GPU_STEP_PRIMITIVE && gpu_primitives[step->source].op == GPU_OP_CAST &&
         gpu_is_single(form->steps[step->operands[0]].type);
}

// Singles are reduced as doubles, but need not be: a GeForce takes 64 times as long over those.
static void avoid_doubles(int double_cost, kernel_form *form) {
  const bool is_extreme = form->reduction == GPU_LEAST || form->reduction == GPU_GREATEST;
  if (is_extreme && widens_singles(form, form->value_step))
    form->value_step = (int16_t)form->steps[form->value_step].operands[0];
  form->sums_singles = form->reduction == GPU_SUM && gpu_doubles_are_slow(double_cost);
  for (int k = 0; form->sums_singles && k < form->output_count; k++)
    form->sums_singles = widens_singles(form, kernel_output_step(form, k));
}

// As in a sum over all pairs of points: each load moves either with the results or along their
// lines, so arithmetic sets the pace.
static bool is_over_pairs(const gpu_program *program, const kernel_form *form) {
  enum { LEAST_RESULTS = 1024, LEAST_PAIRS = 1 << 22, LEAST_LENGTH = 8 };
  for (int a = 1; a < program->access_count; a++) {
    const unsigned along = form->strides[a] >> 2 * program->kept_rank;
    if (along != 0 && form->strides[a] != along << 2 * program->kept_rank)
      return false;
  }
  return program->results >= LEAST_RESULTS && program->length >= LEAST_LENGTH &&
         program->length >= LEAST_PAIRS / program->results;
}

// The compiler then drops the tests of an exponent, which cost as much as the power, and half of
// the work of 1 / x.
static void write_in_constants(const gpu_program *program, kernel_form *form) {
  enum { MOST_HALVES = 16 };
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++) {
    if (step->kind != GPU_STEP_PRIMITIVE)
      continue;
    const gpu_op op = gpu_primitives[step->source].op;
    gpu_step *constant = &form->steps[step->operands[op == GPU_OP_POWER]];
    if (constant->kind != GPU_STEP_CONSTANT || constant->type != GPU_SINGLE)
      continue;
    const float halves = 2 * program->constants[constant->source].singles[0];
    if (op == GPU_OP_POWER ? fabsf(halves) <= MOST_HALVES && halves == floorf(halves)
                           : op == GPU_OP_DIVIDE && halves == 2)
      constant->operands[CONSTANT_HALVES] = (uint16_t)(int16_t)halves;
  }
}

const char *cuda_quick_function(const kernel_form *form, const gpu_step *step) {
  if (step->kind != GPU_STEP_PRIMITIVE || step->type != GPU_SINGLE)
    return NULL;
  const gpu_op op = gpu_primitives[step->source].op;
  const gpu_step *first = &form->steps[step->operands[0]];
  const bool is_one = first->kind == GPU_STEP_CONSTANT && first->operands[CONSTANT_HALVES] == 2;
  if (op == GPU_OP_DIVIDE)
    return is_one ? "quick_inverse" : "quick_quotient";
  return op == GPU_OP_SQRT ? "quick_root" : NULL;
}

// A value that is not sure must not choose what is read.
static bool can_try_quickly(const kernel_form *form) {
  bool gains = false, takes = false;
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++) {
    gains |= cuda_quick_function(form, step) != NULL;
    takes |= step->kind == GPU_STEP_TAKE;
  }
  return gains && !takes && form->results_each > 1 && !form->sums_singles;
}

static void share_loads(const gpu_program *program, kernel_form *form) {
  const step_costs costs = costs_of(form);
  form->results_each = costs.words <= 8 && costs.weight <= 64 ? 4 : costs.weight <= 128 ? 2 : 1;
  form->unroll = costs.weight <= 16 ? 2 : 1;
  form->lanes_adjacent = false;
  form->tries_quickly = can_try_quickly(form);
  write_in_constants(program, form);
}

static void shape_reduction(const gpu_program *program, int double_cost, kernel_form *form) {
  form->results_each = 1;
  avoid_doubles(double_cost, form);
  if (is_over_pairs(program, form))
    share_loads(program, form);
}

void cuda_choose_form(const gpu_program *program, int double_cost, kernel_form *form) {
  memset(form, 0, offsetof(kernel_form, steps));
  form->rank = program->rank;
  form->kept_rank = program->kept_rank;
  form->access_count = program->access_count;
  form->constant_count = program->constant_count;
  form->output_count = program->output_count;
  form->reduction = program->reduction;
  form->result_type = program->result_type;
  form->is_wide = needs_wide_offsets(program);
  form->step_count = (int16_t)program->step_count;
  form->value_step = (int16_t)program->value_step;
  form->position_step = (int16_t)program->position_step;
  memcpy(form->steps, program->steps, program->step_count * sizeof(gpu_step));
  for (int a = 0; a < program->access_count; a++)
    for (int d = 0; d < program->rank; d++) {
      const int64_t stride = program->accesses[a].stride[d];
      form->strides[a] |= (stride == 0 || stride == 1 ? stride : STRIDE_ANY) << 2 * d;
    }

  form->has_margins = program->margins.source;
  const bool must_be_joint = program->output_count > 1 || program->has_draws || form->has_margins;
  size_t bytes = 0;
  int64_t votes_for_adjacent = 0;
  bool slow = false;
  for (const gpu_step *step = program->steps; step < program->steps + program->step_count; step++) {
    slow |=
        step->kind == GPU_STEP_PRIMITIVE && gpu_op_has(gpu_primitives[step->source].op, GPU_SLOW);
    const int d = step->kind == GPU_STEP_LOAD ? closest_dimension(program, step->source) : -1;
    if (d < 0)
      continue;
    bytes += gpu_dtype_size(step->type);
    votes_for_adjacent += (d >= program->kept_rank ? 1 : -1) * elements_read(program, step->source);
    if (program->reduction == GPU_NO_REDUCTION && !must_be_joint)
      consider_staging(program, step->source, form);
  }
  form->lanes_adjacent =
      program->reduction != GPU_NO_REDUCTION && (program->kept_rank == 0 || votes_for_adjacent > 0);
  // Some 32 bytes in flight for each thread fill the memory system.
  const int unroll = bytes <= 4 ? 8 : bytes <= 16 ? 4 : 2;
  form->unroll = form->across         ? KERNEL_TILE * KERNEL_TILE / KERNEL_THREADS
                 : program->rank == 0 ? 1
                 : program->step_count > (slow ? 2 : 32) ? unroll / 2
                                                         : unroll;
  if (program->reduction == GPU_MATRIX_PRODUCT)
    choose_product_tile(program, form);
  else if (program->reduction != GPU_NO_REDUCTION)
    shape_reduction(program, double_cost, form);
  else if (must_be_joint || ((program->has_turns || program->is_stencil) && !form->across &&
                             program->position_step < 0))
    choose_layout(program, form);
  if (program->has_turns || form->layout != LAYOUT_PLAIN)
    describe_loads(program, form);
}

static bool is_double(gpu_dtype type) {
  return type == GPU_DOUBLE || type == GPU_COMPLEX_DOUBLE;
}

static double primitive_work(const gpu_primitive *row, int double_cost) {
  const bool divides = gpu_op_has(row->op, GPU_DIVIDES);
  const bool is_complex = gpu_is_complex(row->result) || gpu_is_complex(row->a);
  const bool is_slow = gpu_op_has(row->op, GPU_SLOW) || (is_complex && row->op == GPU_OP_ABS);
  // Integers, and the slow functions of singles, may be computed in double precision.
  const bool in_double = is_slow || is_double(row->result) || is_double(row->a) ||
                         is_double(row->b) || gpu_is_integer(row->result);
  return (is_slow   ? 100.0
          : divides ? 20
                    : 1) *
         (is_complex ? 4 : 1) * (in_double ? double_cost : 1);
}

double cuda_point_work(const kernel_form *form, int double_cost) {
  enum { WORK_PER_BYTE = 2, SCATTERED_ACCESS = 128, WORK_PER_DIMENSION = 4, DRAW = 100 };
  double work = WORK_PER_DIMENSION * (form->rank + 1);
  if (form->reduction != GPU_NO_REDUCTION)
    work += 4 * double_cost * form->output_count;
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++)
    if (step->kind == GPU_STEP_PRIMITIVE)
      work += primitive_work(&gpu_primitives[step->source], double_cost);
    else if (gpu_step_draws(step))
      work += DRAW * (is_double(step->type) ? double_cost : 1);
    else if (step->kind == GPU_STEP_LOAD || step->kind == GPU_STEP_OUTPUT)
      work += WORK_PER_BYTE * (double)gpu_dtype_size(step->type);
    else
      work += step->kind == GPU_STEP_TAKE ? SCATTERED_ACCESS : 1;
  return work;
}
