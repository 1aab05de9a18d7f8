#include "cuda/jit/team_kernel.h"

#include "backend/primitive_table.h"
#include "base/array.h"
#include "base/memory.h"
#include "cuda/jit/module_cache.h"

enum { WARP = 32, USUAL_BLOCK = 128 };
// A block of small teams shrinks until it needs no more shared memory than this.
enum { USUAL_BLOCK_BYTES = 16 << 10 };
// The shared memory of the sums across warps, and that which the driver keeps for a block.
enum { SET_ASIDE_BYTES = 3 << 10 };
// Workspace in global memory is for at most this many warps on each multiprocessor.
enum { MOST_FAR_WARPS = 128 };
// A generous count of the operations that go with a multiplication.
enum { OPERATIONS_PER_PRODUCT = 16 };

// It is compared as bytes, so it has no padding.
typedef struct {
  const gpu_team_kernel *kernel;
  gpu_team_shape shape;
  uint16_t type, workspace_is_near;
} specialisation;
_Static_assert(sizeof(specialisation) == sizeof(void *) + sizeof(gpu_team_shape) + 4,
               "padding would spoil the key");

static int largest_block(int threads) {
  return threads > WARP ? threads : USUAL_BLOCK;
}

static void write_source(FILE *out, const void *key) {
  const specialisation *chosen = key;
  const gpu_dtype type = chosen->type;
  fprintf(out, "#define GPU_THREADS %d\n", chosen->shape.threads);
  fprintf(out, "#define GPU_MOST_OWNED %d\n#define FEWEST_BLOCKS %d\n",
          (int)gpu_max(chosen->shape.owned, 1), chosen->shape.fewest_blocks);
  for (int k = 0; k < GPU_FIXED_COUNT; k++)
    fprintf(out, "#define GPU_FIXED_%d %d\n", k, chosen->shape.fixed[k]);
  fprintf(out, "#include \"math/kernel/team.h\"\ntypedef %s T;\ntypedef %s R;\n",
          gpu_primitive_type_name(type),
          gpu_primitive_type_name(gpu_float_type(gpu_is_single(type), false)));
  fprintf(out, "#define TYPE ((gpu_dtype)%d)\n#define TYPED(name) own_##name\n#include \"%s\"\n",
          type, chosen->kernel->header);
  fprintf(out, "#define ENTRY %s\n#define BLOCK_THREADS %d\n#define JOB_BYTES %zu\n",
          chosen->kernel->name, largest_block(chosen->shape.threads), chosen->kernel->job_bytes);
  fprintf(out, "#define WORKSPACE_IS_NEAR %d\n#include \"kernels/simple/teams.cuh\"\n",
          chosen->workspace_is_near);
}

static const char *entry_name(const void *key) {
  return ((const specialisation *)key)->kernel->name;
}

static const cuda_kernel_kind team_kind = {write_source, entry_name, .sizes_own_blocks = true,
                                           .awaits_earlier = true};

int64_t cuda_most_near_bytes(gpu_scope *scope) {
  return cuda_of(scope)->launch.shared_per_block - SET_ASIDE_BYTES;
}

static bool workspace_fits(const gpu_launch *card, const gpu_teams *teams) {
  const int64_t in_block = gpu_max(WARP / teams->shape.threads, 1);
  const int64_t bytes =
      in_block * (int64_t)gpu_team_room(gpu_team_room(teams->near_bytes) + teams->workspace_bytes) +
      SET_ASIDE_BYTES;
  return teams->workspace_bytes == 0 ||
         (bytes <= card->shared_per_block &&
          bytes * teams->shape.fewest_blocks <= card->shared_per_multiprocessor);
}

gpu_status cuda_run_teams(gpu_scope *scope, const gpu_team_call *call) {
  const gpu_teams *teams = &call->teams;
  const gpu_launch *card = &cuda_of(scope)->launch;
  const int threads = teams->shape.threads;
  const bool is_near = workspace_fits(card, teams);
  const size_t near = gpu_team_room(teams->near_bytes), far = gpu_team_room(teams->workspace_bytes);
  const size_t team_bytes = gpu_team_room(is_near ? near + teams->workspace_bytes : near);
  int block = largest_block(threads);
  while (threads <= WARP && block > WARP && block / threads * team_bytes > USUAL_BLOCK_BYTES)
    block /= 2;
  const int in_block = block / threads;

  const double block_work =
      (double)gpu_max(teams->work, 1) * in_block * OPERATIONS_PER_PRODUCT * card->double_cost;
  int64_t most = gpu_min(gpu_blocks_in_time(card, block_work) * in_block, INT32_MAX);
  most = gpu_min(most, teams->count);
  void *workspace = NULL;
  if (!is_near) {
    most = gpu_min(most, (int64_t)card->multiprocessors * MOST_FAR_WARPS * WARP / threads);
    most = gpu_max(gpu_min(most, (int64_t)(gpu_memory_headroom(scope->context) / 4 / far)), 1);
    most = gpu_max(gpu_min(most, (int64_t)(gpu_device_capacity(scope->context) / 64 / far)), 1);
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, most, far, &workspace));
  }

  const specialisation chosen = {call->kernel, teams->shape, teams->type, is_near};
  cuda_kernel kernel;
  GPU_TRY(cuda_find_kernel(scope->context, (cuda_kernel_key){&team_kind, &chosen, sizeof chosen},
                           &kernel));
  kernel.threads = block;
  kernel.shared_bytes = (int)(in_block * team_bytes);
  int near_units = (int)(near / GPU_TEAM_ALIGNMENT),
      team_units = (int)(team_bytes / GPU_TEAM_ALIGNMENT);
  int64_t far_units = (int64_t)(far / GPU_TEAM_ALIGNMENT);
  const int64_t end = call->first + teams->count;
  for (int64_t first = call->first; first < end; first += most) {
    int count = (int)gpu_min(most, end - first);
    GPU_TRY(cuda_launch_kernel(cuda_of(scope), kernel, gpu_ceil_div(count, in_block), 1,
                               (void *[]){&first, &count, &near_units, &team_units, &workspace,
                                          &far_units, (void *)call->job}));
  }
  return GPU_OK;
}

gpu_status cuda_compile_only_teams(gpu_context *context, const gpu_team_call *call,
                                   bool workspace_is_near) {
  const specialisation chosen = {call->kernel, call->teams.shape, call->teams.type,
                                 workspace_is_near};
  return cuda_compile_only_kernel(context, (cuda_kernel_key){&team_kind, &chosen, sizeof chosen});
}
