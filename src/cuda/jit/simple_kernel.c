#include "cuda/jit/simple_kernel.h"

#include "backend/primitive_table.h"
#include "base/array.h"
#include "cuda/jit/module_cache.h"
#include "math/kernel/shares.h"

_Static_assert((int)GPU_SHARE_GROUP == KERNEL_THREADS, "a group of shares must be one block");

// Threads beyond this many loads of the card take several items each.
enum { USUAL_WAVES = 16 };
// A generous count of the double-precision operations in an element's worth of work.
enum { OPERATIONS_PER_ELEMENT = 8 };

// It is compared as bytes, so it has no padding.
typedef struct {
  const gpu_kernel *kernel;
  uint16_t type, is_wide;
  int32_t variant;
} specialisation;
_Static_assert(sizeof(specialisation) == sizeof(void *) + 8, "padding would spoil the key");

static specialisation specialisation_of(const gpu_kernel_call *call) {
  const gpu_items *items = &call->items;
  return (specialisation){call->kernel, items->type, items->count > UINT32_MAX, items->variant};
}

static void write_source(FILE *out, const void *key) {
  const specialisation *chosen = key;
  const gpu_kernel *kernel = chosen->kernel;
  const gpu_dtype type = chosen->type;
  const gpu_dtype real = gpu_is_complex(type) ? gpu_float_type(gpu_is_single(type), false) : type;
  fprintf(out, "#line 1 \"%s\"\n%s\n", kernel->file, kernel->text);
  fprintf(out, "typedef %s_kernel<%s, %s, (gpu_dtype)%d, %d> chosen;\n", kernel->name,
          gpu_primitive_type_name(type), gpu_primitive_type_name(real), type, chosen->variant);
  fprintf(out, "typedef %s index_t;\n", chosen->is_wide ? "u64" : "u32");
  fprintf(out, "#define ENTRY %s\n#define THREADS %d\n#define JOB_BYTES %zu\n", kernel->name,
          KERNEL_THREADS, kernel->job_bytes);
  fprintf(out, "#include \"kernels/simple/items.cuh\"\n");
}

static const char *entry_name(const void *key) {
  return ((const specialisation *)key)->kernel->name;
}

static const cuda_kernel_kind simple_kind = {write_source, .entry_name = entry_name,
                                             .awaits_earlier = true};

gpu_status cuda_run_kernel(gpu_scope *scope, const gpu_kernel_call *call) {
  const gpu_items *items = &call->items;
  const specialisation chosen = specialisation_of(call);
  const gpu_launch *card = &cuda_of(scope)->launch;
  cuda_kernel kernel;
  GPU_TRY(cuda_find_kernel(scope->context, (cuda_kernel_key){&simple_kind, &chosen, sizeof chosen},
                           &kernel));
  const int64_t most_blocks = (int64_t)(items->waves ? items->waves : USUAL_WAVES) *
                              card->multiprocessors *
                              (card->threads_per_multiprocessor / KERNEL_THREADS);
  const double item_work =
      (double)gpu_max(items->work, 1) * OPERATIONS_PER_ELEMENT * card->double_cost;
  const int64_t most_items = gpu_blocks_in_time(card, item_work * KERNEL_THREADS) * KERNEL_THREADS;
  for (int64_t first = 0; first < items->count; first += most_items) {
    gpu_item_range range = gpu_range_of(items, first, gpu_min(first + most_items, items->count));
    const int64_t blocks = gpu_min(gpu_ceil_div(range.end - first, KERNEL_THREADS), most_blocks);
    GPU_TRY(cuda_launch_kernel(cuda_of(scope), kernel, blocks, 1,
                               (void *[]){&range, (void *)call->job}));
  }
  return GPU_OK;
}

gpu_status cuda_prepare_kernels(gpu_scope *scope, const gpu_kernel_call *calls, int count) {
  specialisation *chosen = NULL;
  cuda_kernel_key *keys = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, count, sizeof *chosen, &chosen));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, count, sizeof *keys, &keys));
  for (int k = 0; k < count; k++) {
    chosen[k] = specialisation_of(&calls[k]);
    keys[k] = (cuda_kernel_key){&simple_kind, &chosen[k], sizeof *chosen};
  }
  return cuda_load_kernels(scope, keys, count);
}

gpu_status cuda_compile_only_call(gpu_context *context, const gpu_kernel_call *call) {
  const specialisation chosen = specialisation_of(call);
  return cuda_compile_only_kernel(context, (cuda_kernel_key){&simple_kind, &chosen, sizeof chosen});
}
