#include "cuda/jit/qr_tiles.h"

#include "backend/primitive_table.h"
#include "base/dtype.h"
#include "cuda/jit/module_cache.h"
#include "cuda/runtime/runtime.h"
#include "kernels/linalg/launch_qr.h"

enum { WARP = 32, SMALLEST_BLOCK = 64, LARGEST_TEAM = 512 };
enum { MOST_SLOTS = 16 }; // the rows or the columns of one thread

// It is compared as bytes.
typedef struct {
  uint8_t type, row_threads, column_threads;
  uint8_t rows, columns; // in each thread
} tile_form;

static int team_of(tile_form form) {
  return form.row_threads * form.column_threads;
}

// Two teams may share a warp, and then keep in step.
static int block_of(tile_form form) {
  const int team = team_of(form);
  return team <= WARP ? SMALLEST_BLOCK : team % WARP == 0 ? team : 2 * team;
}

static bool is_staged(tile_form form) {
  return GPU_IS_STAGED(form.row_threads, team_of(form));
}

static int words_of(tile_form form, int elements) {
  return elements * (int)gpu_dtype_size(form.type) / 4;
}

// The threads of a multiprocessor that a tile's registers leave room for.
static int resident_threads(tile_form form) {
  const int words = words_of(form, form.rows * form.columns);
  return words <= 72 ? 512 : words <= 108 ? 384 : 256;
}

// A thread holds a reflector too. More elements would take well over a second to compile.
static bool can_run(tile_form form) {
  const int elements = form.rows * form.columns;
  return elements <= (gpu_is_complex(form.type) ? 50 : 54) && words_of(form, elements) <= 144 &&
         words_of(form, elements + form.rows) <= 180 && block_of(form) <= resident_threads(form);
}

// The time of a step, with weights that were fitted to the times of an H100.
static double cost_of(tile_form form) {
  const int team = team_of(form), elements = form.rows * form.columns;
  const int shuffles = form.columns * __builtin_ctz(form.row_threads);
  const int staging = form.type == GPU_SINGLE && is_staged(form) ? elements / 2 : 0;
  const int fixed = 16 + 8 * (team > WARP) + 8 * (team != gpu_ceil_power_of_two(team));
  const int running = resident_threads(form) / block_of(form) * block_of(form);
  return team * (elements + 2 * form.rows + shuffles + staging + fixed) * (1 + 128.0 / running);
}

// A team is a part of a warp that divides it, or a whole number of half warps.
static int next_across(int down, int across) {
  return down * across < WARP ? 2 * across : across + (int)gpu_ceil_div(WARP / 2, down);
}

// The cheapest tile that holds the page, or one of no threads.
static tile_form closest_fit(gpu_dtype type, int64_t rows, int64_t columns) {
  tile_form best = {0};
  double least = INFINITY;
  for (int down = 1; down <= WARP; down *= 2) {
    const int64_t height = gpu_max(gpu_ceil_div(rows, down), 1);
    for (int across = 1; height <= MOST_SLOTS && across <= 4 * down && across < 2 * columns;
         across = next_across(down, across)) {
      const int64_t width = gpu_ceil_div(columns, across);
      const tile_form form = {type, down, across, height, width};
      if (width <= MOST_SLOTS && can_run(form) && cost_of(form) < least) {
        best = form;
        least = cost_of(form);
      }
    }
  }
  return best;
}

// The tallest with plain slots, or one of no threads.
static tile_form plain_tile(gpu_dtype type, int64_t columns) {
  const int64_t across = gpu_ceil_power_of_two(gpu_ceil_div(columns, GPU_PLAIN_COLUMNS));
  tile_form form = {type, .rows = GPU_PLAIN_ROWS, .columns = GPU_PLAIN_COLUMNS};
  const int64_t down = gpu_min(resident_threads(form) / across, WARP);
  if (2 * down >= across) {
    form.row_threads = down;
    form.column_threads = across;
  }
  return form;
}

static bool is_compiled_in(tile_form form) {
  return form.rows == GPU_PLAIN_ROWS && form.columns == GPU_PLAIN_COLUMNS &&
         gpu_has_plain_tiles(form.type, form.row_threads, form.column_threads);
}

int cuda_plain_tile_rows(gpu_dtype type, int64_t columns) {
  return plain_tile(type, columns).row_threads * GPU_PLAIN_ROWS;
}

// Teams that a large card runs all at once would end no sooner if they were smaller.
static tile_form form_for(gpu_dtype type, int64_t rows, int64_t columns, int64_t pages) {
  enum { FEW_THREADS = 1 << 16 };
  const tile_form plain = plain_tile(type, columns);
  if (pages > FEW_THREADS / (team_of(plain) > 0 ? team_of(plain) : LARGEST_TEAM))
    return closest_fit(type, rows, columns);
  return rows <= cuda_plain_tile_rows(type, columns) ? plain : (tile_form){0};
}

bool cuda_tile_holds(gpu_dtype type, int64_t rows, int64_t columns, int64_t pages) {
  return team_of(form_for(type, rows, columns, pages)) > 0;
}

static int widest_of(const gpu_tile_job *job) {
  return (int)gpu_max(job->columns, job->q.data ? job->r_rows : 0);
}

static tile_form form_of(const gpu_tile_job *job) {
  return job->leaves > 1 ? plain_tile(job->type, job->columns)
                         : form_for(job->type, job->rows, widest_of(job), job->all_pages);
}

static void write_source(FILE *out, const void *key) {
  const tile_form form = *(const tile_form *)key;
  fprintf(out, "#include \"kernels/linalg/qr_tiles.cuh\"\n");
  fprintf(out, "extern \"C\" __global__ void __launch_bounds__(%d, %d)\n", block_of(form),
          resident_threads(form) / block_of(form));
  fprintf(out, "factor_tiles(const __grid_constant__ gpu_tile_job job, gpu_tile_plan plan) {\n");
  fprintf(out, "  factor_page<%s, %d, %d, %d, %d>(job, plan);\n}\n",
          gpu_primitive_type_name(form.type), form.row_threads, form.column_threads, form.rows,
          form.columns);
}

static const char *entry_name(const void *key) {
  (void)key;
  return "factor_tiles";
}

static cuda_kernel_key key_of(const tile_form *form) {
  static const cuda_kernel_kind tiles = {write_source, entry_name, .sizes_own_blocks = true};
  return (cuda_kernel_key){&tiles, form, sizeof *form};
}

static gpu_tile_launch size_launch(const gpu_launch *card, const gpu_tile_job *job,
                                   tile_form form) {
  const int team = team_of(form), teams = block_of(form) / team;
  const int size = (int)gpu_dtype_size(job->type);
  const int box = gpu_reflector_box(team, form.rows * form.row_threads);
  // Keeping every reflector in shared memory lets Q be formed with no barrier. That is done only if
  // it does not reduce the number of teams that run at once.
  const int all_boxes = (int)gpu_min(job->rows, job->columns) * box;
  const bool keeps_reflectors =
      job->q.data && !is_staged(form) &&
      resident_threads(form) / team * (all_boxes + 1) * size <= card->shared_per_block;
  const int staging = is_staged(form) ? (int)job->rows * widest_of(job) : 0;
  // An odd distance between teams spreads them over the banks.
  const int region = (int)gpu_max(staging, keeps_reflectors ? all_boxes : 2 * box) | 1;
  return (gpu_tile_launch){gpu_ceil_div(job->pages * job->leaves, teams),
                           block_of(form),
                           teams * region * size,
                           form.row_threads,
                           form.column_threads,
                           {region, keeps_reflectors}};
}

gpu_status cuda_factor_tiles(gpu_scope *scope, const gpu_tile_job *job) {
  const tile_form form = form_of(job);
  GPU_DECLINE_UNLESS(team_of(form) > 0);
  gpu_tile_launch size = size_launch(cuda_launch_of(scope), job, form);
  if (is_compiled_in(form)) {
    CUDA_TRY(gpu_launch_plain_tiles(cuda_launch_of(scope), job, &size));
    return GPU_OK;
  }
  cuda_kernel kernel;
  GPU_TRY(cuda_find_kernel(scope->context, key_of(&form), &kernel));
  kernel.threads = size.threads;
  kernel.shared_bytes = size.shared_bytes;
  return cuda_launch_kernel(cuda_of(scope), kernel, size.blocks, 1,
                            (void *[]){(void *)job, &size.plan});
}

gpu_status cuda_compile_only_tiles(gpu_context *context, const gpu_tile_job *job) {
  const tile_form form = form_of(job);
  return cuda_compile_only_kernel(context, key_of(&form));
}
