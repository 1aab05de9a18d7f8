#include "expr/join.h"

#include <stdlib.h>
#include <string.h>

#include "expr/evaluate.h"
#include "expr/scheduler.h"
#include "expr/siblings.h"

bool gpu_can_join(gpu_node *const *parts, int64_t count, int dim) {
  if (count < 2 || count > GPU_MOST_PARTS || dim >= GPU_MOST_DIMS || !gpu_is_large(parts[0]) ||
      gpu_is_complex(parts[0]->type) || gpu_extent(parts[0], dim) != 1)
    return false;
  bool has_recipe = false;
  for (int k = 0; k < count; k++) {
    if (!gpu_node_is_plain(parts[k]) || parts[k]->work == GPU_WORK_JOIN ||
        parts[k]->type != parts[0]->type || !gpu_equal_shapes(parts[k]->shape, parts[0]->shape))
      return false;
    has_recipe |= parts[k]->operands[0] != NULL;
  }
  return has_recipe;
}

static gpu_plan plan_of_part(const gpu_node *join, int k, gpu_array *array) {
  gpu_node *part = join->parts[k].node;
  gpu_plan plan = {.value = part, .shape = part->shape, .result = array, .takes_siblings = true};
  plan.walk = gpu_dense_walk(join->shape);
  plan.walk.offset = k * plan.walk.stride[join->joined_dim];
  return plan;
}

static void add_part(gpu_plan *plan, gpu_output *others, const gpu_node *join, int k) {
  others[plan->other_count++] =
      (gpu_output){join->parts[k].node, plan->result, k * plan->walk.stride[join->joined_dim]};
}

gpu_status gpu_run_join(gpu_scope *scope, const gpu_node *join, gpu_array **result) {
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, join->type, join->shape, result));
  const int count = gpu_part_count(join);
  gpu_graph graph;
  gpu_output others[GPU_MOST_PARTS - 1];
  gpu_plan plan = plan_of_part(join, 0, *result);
  plan.others = others;
  for (int k = 1; k < count && count <= GPU_MOST_PARTS; k++)
    add_part(&plan, others, join, k);
  if (plan.other_count > 0 && gpu_is_ready_with_others(&plan, &graph))
    return gpu_launch_plan(&plan, &graph);

  for (int k = 1; k < count; k++) {
    plan = plan_of_part(join, k, *result);
    GPU_TRY(gpu_prepare_plan(&plan, &graph));
  }
  for (int k = 0; k < count;) {
    plan = plan_of_part(join, k++, *result);
    GPU_TRY(gpu_prepare_plan(&plan, &graph));
    plan.others = others;
    for (; k < count && gpu_can_also_give(&plan, join->parts[k].node); k++)
      add_part(&plan, others, join, k);
    gpu_graph_of_plan(&plan, &graph);
    GPU_TRY(gpu_launch_plan(&plan, &graph));
  }
  return GPU_OK;
}

gpu_status gpu_join(gpu_scope *scope, gpu_node *const *parts, int count, int dim,
                    gpu_node **result) {
  int64_t dims[GPU_MOST_DIMS];
  memcpy(dims, parts[0]->dims, sizeof dims);
  dims[dim] = count;
  GPU_TRY(gpu_node_new(scope, GPU_NODE_WHOLE, parts[0]->type, (gpu_shape){GPU_MOST_DIMS, dims},
                       result));
  gpu_node *join = *result;
  join->parts = calloc(count, sizeof *join->parts);
  GPU_REQUIRE(join->parts, GPU_OUT_OF_MEMORY, "out of host memory");
  join->work = GPU_WORK_JOIN;
  join->run = gpu_run_join;
  join->joined_dim = dim;
  join->nonnegative = true;
  for (int k = 0; k < count; k++) {
    join->parts[k].node = gpu_node_retain(parts[k]);
    gpu_list_append(&parts[k]->users, &join->parts[k].as_user, join);
    join->nonnegative &= parts[k]->nonnegative;
    join->suspect |= parts[k]->suspect;
  }
  return GPU_OK;
}
