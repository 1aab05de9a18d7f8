#include "cuda/jit/program.h"

#include "base/array.h"
#include "cuda/jit/kernel_form.h"
#include "cuda/jit/packed.h"
#include "cuda/runtime/launch_pieces.h"
#include "cuda/runtime/runtime.h"
#include "math/squares.h"

static void write_source(FILE *out, const void *form) {
  cuda_write_fused_source(out, form);
}

static const char *entry_name(const void *key) {
  const kernel_form *form = key;
  return form->reduction == GPU_MATRIX_PRODUCT ? "fused_product"
         : form->reduction != GPU_NO_REDUCTION ? "fused_reduce"
         : form->across                        ? "fused_tiles"
         : form->layout != LAYOUT_PLAIN        ? "fused_joint"
                                               : "fused_store";
}

static double point_work(const void *form, int double_cost) {
  return cuda_point_work(form, double_cost);
}

static cuda_kernel_key key_of(const kernel_form *form) {
  static const cuda_kernel_kind fused = {write_source, entry_name, .point_work = point_work,
                                         .awaits_earlier = true};
  return (cuda_kernel_key){&fused, form, kernel_form_bytes(form)};
}

static void pack_turns(const gpu_program *program, const kernel_form *form, cuda_packed *p) {
  const uint8_t *slot = form->turn_slots;
  for (const gpu_step *step = program->steps; step < program->steps + program->step_count; step++)
    for (int d = 0; step->kind == GPU_STEP_LOAD && d < program->rank; d++) {
      const gpu_turn *turn = &program->accesses[step->source].turn[d];
      if (turn->jump != 0)
        memcpy(&p->words[p->count + *slot++], turn, sizeof *turn);
    }
  p->count += form->turn_count;
}

static void pack(const gpu_program *program, const kernel_form *form, cuda_packed *p) {
  size_t sizes[GPU_PROGRAM_ACCESSES] = {gpu_dtype_size(program->result_type)};
  for (const gpu_step *step = program->steps; step < program->steps + program->step_count; step++)
    if (step->kind == GPU_STEP_LOAD || step->kind == GPU_STEP_OUTPUT)
      sizes[step->source] = gpu_dtype_size(step->type);
    else if (step->kind == GPU_STEP_POSITION || step->kind == GPU_STEP_TAKE)
      sizes[step->source] = 1;
  p->count = 0;
  cuda_put(p, program->results);
  cuda_put(p, program->length);
  cuda_put_extents(p, program->extent, program->rank, form->is_wide);
  for (int a = 0; a < program->access_count; a++)
    cuda_put_access(p, &program->accesses[a], sizes[a], program->rank);
  cuda_put_constants(p, program->constants, program->constant_count);
  if (form->turn_count > 0)
    pack_turns(program, form, p);
  if (form->has_margins) {
    cuda_put(p,
             (intptr_t)program->margins.source + program->accesses[0].offset * (int64_t)sizes[0]);
    cuda_put(p, program->margins.before | (int64_t)program->margins.after << 32);
  }
}

// Gives the number of blocks.
static int64_t pack_boxes(const gpu_program *program, const kernel_form *form, cuda_packed *p) {
  const kernel_boxes boxes = cuda_plan_boxes(program, form->unroll);
  cuda_put_extents(p, boxes.counts, program->rank, false);
  cuda_put(p, boxes.width_bits);
  cuda_put(p, boxes.skew);
  return boxes.blocks;
}

static int64_t floor_power_of_two(int64_t n) {
  return gpu_ceil_power_of_two(gpu_max(n, 1) + 1) / 2;
}

// How many threads share a result: enough for whole lines of memory to be read together, and more
// while the card would otherwise stand idle.
static int choose_lanes(const gpu_program *program, const kernel_form *form, int resident) {
  const int64_t most = gpu_min(floor_power_of_two(program->length / form->unroll), KERNEL_THREADS);
  int64_t lanes = 1, limit = most;
  if (form->lanes_adjacent) {
    lanes = gpu_max(floor_power_of_two(program->length / 64), 32);
  } else if (program->kept_rank > 0) {
    lanes = gpu_max(KERNEL_THREADS / gpu_ceil_power_of_two(program->extent[0]), 1);
    limit = gpu_min(most, gpu_max(lanes, KERNEL_THREADS / 32));
  }
  while (lanes < limit &&
         program->results / form->results_each * lanes < (int64_t)resident * KERNEL_THREADS / 2)
    lanes *= 2;
  return (int)gpu_max(gpu_min(lanes, limit), 1);
}

typedef struct {
  cuda_state *cuda;
  cuda_kernel kernel;
  cuda_packed *arguments;     // all but the last two
  gpu_scope *interrupt_scope; // NULL if the work must finish
} ready_kernel;

static gpu_status launch_piece(void *context, grid_piece piece) {
  const ready_kernel *ready = context;
  if (ready->interrupt_scope && (piece.first_group > 0 || piece.first_split > 0))
    GPU_TRY(cuda_let_interrupt(ready->interrupt_scope));
  cuda_packed *p = ready->arguments;
  p->words[p->count] = piece.first_group;
  p->words[p->count + 1] = piece.first_split;
  return cuda_launch_kernel(ready->cuda, ready->kernel, piece.groups, (int)piece.splits,
                            (void *[]){p->words});
}

static grid_piece piece_in_time(gpu_scope *scope, int64_t groups, int64_t splits,
                                double block_work) {
  return largest_piece(groups, splits, gpu_blocks_in_time(&cuda_of(scope)->launch, block_work),
                       GPU_MOST_SPLIT_TILES);
}

static gpu_status launch_grid(ready_kernel ready, int64_t groups, int64_t splits,
                              grid_piece largest) {
  GPU_REQUIRE(groups <= INT32_MAX, GPU_OUT_OF_MEMORY, "the array is too large for one kernel");
  return launch_in_pieces(groups, splits, largest, launch_piece, &ready);
}

// The fewest splits that keep a block's work short, as far as the kernel's indices can count them.
static int64_t splits_in_time(gpu_scope *scope, const kernel_form *form, double group_work,
                              int64_t rounds) {
  const int64_t most = gpu_min(rounds, form->is_wide ? 1 << 22 : 1 << 15);
  const double wanted = 1 + group_work / gpu_most_block_work(&cuda_of(scope)->launch);
  return wanted < (double)most ? (int64_t)wanted : most;
}

// Where arithmetic sets the pace, a multiprocessor with one block more than another ends that much
// later. Several waves even that out, if each block still has enough to do.
static int64_t blocks_wanted(const kernel_form *form, int64_t resident, int64_t groups,
                             int64_t rounds) {
  enum { MOST_WAVES = 4, USUAL_ROUNDS = 100, FEWEST_ROUNDS = 40 };
  if (form->results_each == 1)
    return resident;
  const int64_t rounds_each = groups * rounds / resident;
  const bool is_uneven = resident % groups > resident / 8 && rounds_each / 2 >= FEWEST_ROUNDS;
  return resident * gpu_max(gpu_min(rounds_each / USUAL_ROUNDS, MOST_WAVES), is_uneven ? 2 : 1);
}

static gpu_status launch_reduction(gpu_scope *scope, const gpu_program *program,
                                   const kernel_form *form, cuda_kernel kernel, cuda_packed *p) {
  const int lanes = choose_lanes(program, form, kernel.resident_blocks);
  const int width = KERNEL_THREADS / lanes * form->results_each;
  const int64_t groups = gpu_ceil_div(program->results, width);
  const int64_t worth_splitting = program->length / ((int64_t)lanes * form->unroll * 4);
  const int64_t rounds = gpu_ceil_div(program->length, (int64_t)lanes * form->unroll);
  const double group_work = (double)rounds * form->unroll * lanes * width * kernel.point_work;
  const int64_t blocks = blocks_wanted(form, kernel.resident_blocks, groups, rounds);
  const int64_t splits = gpu_max(gpu_min(blocks / groups, worth_splitting),
                                 splits_in_time(scope, form, group_work, rounds));
  const grid_piece largest = piece_in_time(scope, groups, splits, group_work / (double)splits);
  const size_t total_size = program->reduction == GPU_TWO_NORM
                                ? sizeof(gpu_squares)
                                : program->output_count * sizeof(gpu_scalar);
  void *partials = NULL;
  if (splits > 1) {
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, largest.groups * splits * width, total_size, &partials));
    // An allocation that has to reclaim memory runs other kernels, which may unload this one.
    GPU_TRY(cuda_find_kernel(scope->context, key_of(form), &kernel));
  }
  cuda_put(p, lanes);
  cuda_put(p, splits);
  cuda_put(p, (intptr_t)partials);
  cuda_put(p, (intptr_t)cuda_of(scope)->launch.block_sums->tile_arrivals);
  cuda_put(p, (intptr_t)program->extreme_positions);
  const gpu_status status =
      launch_grid((ready_kernel){cuda_of(scope), kernel, p, scope}, groups, splits, largest);
  // The last split of a group clears its counter, and may not have been launched.
  gpu_block_sums *sums = cuda_of(scope)->launch.block_sums;
  if (status == GPU_HOST_EXCEPTION)
    GPU_TRY(cuda_zero(scope, sums->tile_arrivals, sizeof sums->tile_arrivals));
  return status;
}

static gpu_status launch_product(gpu_scope *scope, const gpu_program *program,
                                 const kernel_form *form, cuda_kernel kernel, cuda_packed *p) {
  const product_tile tile = cuda_product_tiles[form->product_tile];
  const int64_t tiles = cuda_count_product_tiles(program, tile), splits = program->result_pages;
  const double block_work =
      (double)gpu_ceil_div(program->length, splits) *
      (64 * tile.down * tile.across + kernel.point_work * (8 * tile.down + 4 * tile.across));
  const int64_t last_words[] = {0, splits, 0, 0, 0};
  for (int k = 0; k < 5; k++)
    cuda_put(p, last_words[k]);
  return launch_grid((ready_kernel){cuda_of(scope), kernel, p, scope}, tiles, splits,
                     piece_in_time(scope, tiles, splits, block_work));
}

static int64_t count_tiles(const gpu_program *program, int across) {
  int64_t tiles = 1;
  for (int d = 0; d < program->rank; d++)
    tiles *= gpu_ceil_div(program->extent[d], d == 0 || d == across ? KERNEL_TILE : 1);
  return tiles;
}

gpu_status cuda_run_program(gpu_scope *scope, const gpu_program *program) {
  kernel_form form;
  cuda_kernel kernel;
  cuda_packed p;
  cuda_choose_form(program, cuda_of(scope)->launch.double_cost, &form);
  GPU_TRY(cuda_find_kernel(scope->context, key_of(&form), &kernel));
  pack(program, &form, &p);
  if (program->reduction == GPU_MATRIX_PRODUCT)
    return launch_product(scope, program, &form, kernel, &p);
  if (program->reduction != GPU_NO_REDUCTION)
    return launch_reduction(scope, program, &form, kernel, &p);
  const int64_t blocks =
      form.layout == LAYOUT_BOXES ? pack_boxes(program, &form, &p)
      : form.across               ? count_tiles(program, form.across)
                    : gpu_ceil_div(program->results, (int64_t)KERNEL_THREADS * form.unroll);
  for (int unused = 0; unused < 5; unused++)
    cuda_put(&p, 0);
  const double block_work = kernel.point_work * KERNEL_THREADS * form.unroll;
  const ready_kernel ready = {cuda_of(scope), kernel, &p, program->must_finish ? NULL : scope};
  return launch_grid(ready, blocks, 1, piece_in_time(scope, blocks, 1, block_work));
}

gpu_status cuda_compile_only_program(gpu_context *context, const gpu_program *program) {
  enum { DOUBLE_COST_OF_GEFORCE = 64 };
  kernel_form form;
  cuda_choose_form(program, DOUBLE_COST_OF_GEFORCE, &form);
  return cuda_compile_only_kernel(context, key_of(&form));
}
