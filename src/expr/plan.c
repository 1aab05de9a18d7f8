#include "expr/plan.h"

#include <string.h>

#include "backend/in_turn.h"
#include "runtime/device.h"

gpu_access gpu_access_of(const gpu_node *node) {
  gpu_access access = {.data = node->array ? node->array->data : NULL};
  if (node->kind == GPU_NODE_TAKE)
    return access;
  access.offset = node->walk.offset;
  for (int d = 0; d < node->shape.rank; d++)
    access.stride[d] = node->dims[d] == 1 ? 0 : node->walk.stride[d];
  if (node->kind == GPU_NODE_TURNED)
    memcpy(access.turn, node->turn, sizeof access.turn);
  return access;
}

void gpu_graph_of_plan(const gpu_plan *plan, gpu_graph *graph) {
  gpu_graph_of((gpu_node *[GPU_MOST_ROOTS]){plan->value, plan->positions}, graph);
  for (int k = 0; k < plan->other_count; k++)
    gpu_graph_add(plan->others[k].value, graph);
}

// Gives the step that computes the node. Equal steps are merged; constants only when they are the
// same node, so that the program does not depend on their values.
static int emit(gpu_program *program, const gpu_node *node, const uint16_t *step_at_place) {
  gpu_step step = {.type = node->type};
  for (int i = 0; i < 3 && node->operands[i]; i++)
    step.operands[i] = step_at_place[node->operands[i]->place];
  // An equal step would come after the operands.
  int first_alike = (int)gpu_max(step.operands[0], gpu_max(step.operands[1], step.operands[2]));
  if (node->kind == GPU_NODE_CONSTANT || node->work == GPU_WORK_DRAW) {
    step.kind = node->kind == GPU_NODE_CONSTANT ? GPU_STEP_CONSTANT
                : node->draws_normal            ? GPU_STEP_NORMAL
                                                : GPU_STEP_UNIFORM;
    program->has_draws |= node->work == GPU_WORK_DRAW;
    first_alike = program->step_count;
    step.source = program->constant_count++;
    program->constants[step.source] = node->value;
  } else if (node->kind == GPU_NODE_PRIMITIVE || node->kind == GPU_NODE_SELECT) {
    step.kind = node->kind == GPU_NODE_SELECT ? GPU_STEP_SELECT : GPU_STEP_PRIMITIVE;
    step.source = node->primitive;
  } else {
    step.kind = node->kind == GPU_NODE_POSITIONS ? GPU_STEP_POSITION
                : node->kind == GPU_NODE_TAKE    ? GPU_STEP_TAKE
                                                 : GPU_STEP_LOAD;
    program->has_turns |= node->kind == GPU_NODE_TURNED;
    const gpu_access access = gpu_access_of(node);
    program->accesses[program->access_count] = access;
    for (step.source = 1; memcmp(&program->accesses[step.source], &access, sizeof access) != 0;)
      step.source++;
    program->access_count += step.source == program->access_count;
  }
  for (int s = first_alike; s < program->step_count; s++)
    if (memcmp(&program->steps[s], &step, sizeof step) == 0)
      return s;
  program->steps[program->step_count] = step;
  return program->step_count++;
}

int64_t gpu_add_dimensions(gpu_grid_walks grid, gpu_shape shape, unsigned dims,
                           const gpu_access *given) {
  const int first = *grid.rank;
  int64_t points = 1;
  for (int d = 0; d < shape.rank; d++) {
    const int64_t extent = shape.dims[d];
    if (extent == 1 || !(dims >> d & 1))
      continue;
    points *= extent;
    const int last = *grid.rank - 1;
    bool merges = last >= first;
    for (int a = 0; merges && a < grid.access_count; a++)
      merges = given[a].stride[d] == grid.accesses[a].stride[last] * grid.extent[last] &&
               !given[a].turn[d].jump && !grid.accesses[a].turn[last].jump;
    if (merges) {
      grid.extent[last] *= extent;
      continue;
    }
    for (int a = 0; a < grid.access_count; a++) {
      grid.accesses[a].stride[*grid.rank] = given[a].stride[d];
      grid.accesses[a].turn[*grid.rank] = given[a].turn[d];
    }
    grid.extent[(*grid.rank)++] = extent;
  }
  return points;
}

static void emit_output(gpu_program *program, const gpu_output *output, int value_step) {
  gpu_access *access = &program->accesses[program->access_count];
  *access = program->accesses[0];
  access->data = output->result->data;
  access->offset = output->offset;
  program->steps[program->step_count++] =
      (gpu_step){GPU_STEP_OUTPUT, output->result->type, program->access_count++, {value_step}};
}

static void build(gpu_program *program, const gpu_plan *plan, const gpu_graph *graph) {
  program->step_count = program->constant_count = program->rank = 0;
  program->has_turns = program->has_draws = false;
  program->access_count = 1;
  program->accesses[0] = (gpu_access){.data = plan->result->data};
  if (!plan->positions) {
    program->accesses[0].offset = plan->walk.offset;
    memcpy(program->accesses[0].stride, plan->walk.stride, sizeof plan->walk.stride);
  }
  uint16_t step_at_place[GPU_MOST_JOINT_STEPS] = {0};
  for (int place = 0; place < graph->count; place++) {
    gpu_node *node = graph->nodes[place];
    node->computed |= !plan->is_check;
    node->passes += node->operands[0] != NULL;
    step_at_place[place] = emit(program, node, step_at_place);
  }
  program->value_step = step_at_place[plan->value->place];
  program->position_step = plan->positions ? step_at_place[plan->positions->place] : -1;
  for (int k = 0; k < plan->other_count; k++)
    emit_output(program, &plan->others[k], step_at_place[plan->others[k].value->place]);
  program->output_count = 1 + plan->other_count;
  program->is_stencil = plan->is_stencil;
  program->margins = plan->margins;
  program->must_finish = plan->must_finish;
  program->reduction = plan->reduction;
  program->result_type = plan->result->type;
  program->extreme_positions = plan->extreme_positions;

  gpu_access given[GPU_PROGRAM_ACCESSES];
  memcpy(given, program->accesses, program->access_count * sizeof *given);
  const gpu_grid_walks grid = {program->accesses, program->access_count, program->extent,
                               &program->rank};
  unsigned kept = ~plan->reduced_dims;
  program->results = 1;
  if (plan->reduction == GPU_MATRIX_PRODUCT) {
    // Rows and columns must not merge.
    program->results = gpu_add_dimensions(grid, plan->shape, 1, given);
    program->result_pages = gpu_dim(plan->result, 2);
    kept &= ~1u;
  }
  program->results *= gpu_add_dimensions(grid, plan->shape, kept, given);
  program->kept_rank = program->rank;
  program->length = gpu_add_dimensions(grid, plan->shape, plan->reduced_dims, given);
}

gpu_status gpu_launch_plan(const gpu_plan *plan, const gpu_graph *graph) {
  gpu_context *context = plan->value->context;
  if (context->scheduler.oracle.holds)
    return GPU_DECLINE("it needs the values of whole arrays");
  gpu_program program;
  build(&program, plan, graph);
  if (program.results == 0 || program.length == 0)
    return GPU_OK;
  context->scheduler.steps_launched += program.step_count;
#ifdef GPU_HAVE_CUDA
  if (context->scheduler.also_compiles)
    GPU_TRY(gpu_cuda_backend.compile_only_program(context, &program));
#endif
  gpu_scope scope = gpu_scope_open(context);
  const gpu_status status = gpu_program_in_turn(&scope, &program);
  gpu_scope_close(&scope);
  return status;
}

gpu_status gpu_also_compile_kernels(gpu_context *context, bool on) {
#ifndef GPU_HAVE_CUDA
  GPU_REQUIRE(!on, GPU_NO_DEVICE, "the package was built without CUDA");
#endif
  context->scheduler.also_compiles = on;
  return GPU_OK;
}
