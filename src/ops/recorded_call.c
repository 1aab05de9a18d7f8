#include "ops/recorded_call.h"

#include <stdlib.h>
#include <string.h>

#include "base/backlog.h"
#include "expr/evaluate.h"
#include "expr/pending.h"
#include "ops/random/random.h"
#include "runtime/recording/recorder.h"
#include "runtime/recording/replay.h"
#include "runtime/recording/taped_steps.h"
#include "runtime/transfer.h"

// An input or a result, where the steps have it.
typedef struct {
  void *data;
  gpu_dtype type;
  gpu_shape shape;
  int64_t count;
  bool narrows, suspect, nonnegative;
} slot;

typedef struct {
  slot *items;
  int64_t count;
} slots;

struct gpu_recorded_call {
  gpu_recording *recording;
  gpu_recorder recorder;
  gpu_taping_backend taping;
  slots inputs, results;
  uint64_t blocks_drawn;
  bool inverts, fusion_is_off;
};

static gpu_stream_start stream_now(gpu_context *context) {
  const uint64_t key = gpu_random_key(context);
  return (gpu_stream_start){key, context->random.state.position};
}

static gpu_status note_slots(gpu_scope *keeper, gpu_node *const *stored, int64_t count,
                             slots *noted) {
  GPU_TRY(gpu_scratch(keeper, GPU_HOST, count, sizeof(slot), &noted->items));
  for (int64_t i = 0; i < count; i++) {
    const gpu_node *x = stored[i];
    int64_t *dims = NULL;
    GPU_TRY(gpu_scratch(keeper, GPU_HOST, x->shape.rank, sizeof *dims, &dims));
    memcpy(dims, x->shape.dims, x->shape.rank * sizeof *dims);
    noted->items[i] = (slot){x->array->data, x->type,    {x->shape.rank, dims}, x->count,
                             x->narrows,     x->suspect, x->nonnegative};
  }
  noted->count = count;
  return GPU_OK;
}

static gpu_status copy_of(gpu_scope *scope, const slot *from, gpu_node **result) {
  gpu_array *array = NULL;
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, from->type, from->shape, &array));
  GPU_TRY(gpu_copy_elements(scope, from->type, from->count, from->data, array->data));
  GPU_TRY(gpu_node_of(scope, array, result));
  (*result)->narrows = from->narrows;
  (*result)->suspect = from->suspect;
  (*result)->nonnegative |= from->nonnegative;
  return GPU_OK;
}

static gpu_status copy_results(gpu_scope *scope, const gpu_recorded_call *call, gpu_node **copies) {
  for (int64_t i = 0; i < call->results.count; i++)
    GPU_TRY(copy_of(scope, &call->results.items[i], &copies[i]));
  return GPU_OK;
}

gpu_status gpu_begin_recorded_call(gpu_scope *scope, gpu_node *const *inputs, int64_t count,
                                   void (*on_refusal)(void *data, const char *reason), void *data,
                                   gpu_node **copies, gpu_recorded_call **call) {
  gpu_context *context = scope->context;
  // No work of the caller's may end up on the tape.
  GPU_TRY(gpu_finish_pending(context));
  for (int64_t i = 0; i < count; i++)
    GPU_TRY(gpu_evaluate(inputs[i]));
  gpu_recorded_call *made = *call = calloc(1, sizeof *made);
  GPU_REQUIRE(made, GPU_OUT_OF_MEMORY, "out of host memory");
  GPU_TRY(gpu_recording_new(context, &made->recording));
  for (int64_t i = 0; i < count; i++) {
    const gpu_node *x = inputs[i];
    // The next call's input may be negative.
    const slot given = {x->array->data, x->type, x->shape, x->count, x->narrows, x->suspect, false};
    GPU_TRY(copy_of(scope, &given, &copies[i]));
  }
  GPU_TRY(note_slots(&made->recording->scope, copies, count, &made->inputs));
  GPU_TRY(gpu_finish_backlog(context));
  made->recorder = (gpu_recorder){.recording = made->recording,
                                  .on_refusal = on_refusal,
                                  .data = data,
                                  .stream = stream_now(context)};
  made->inverts = context->random.state.inverts;
  made->fusion_is_off = context->scheduler.fusion_is_off;
  gpu_make_taping_backend(context->backend, &made->taping);
  gpu_start_recorder(&made->recorder, &made->taping.table);
  return GPU_OK;
}

static gpu_status take_results(gpu_scope *scope, gpu_recorded_call *call, gpu_node *const *results,
                               int64_t count, gpu_node **copies) {
  gpu_context *context = scope->context;
  GPU_TRY(gpu_finish_pending(context));
  for (int64_t i = 0; i < count; i++)
    GPU_TRY(gpu_evaluate(results[i]));
  GPU_TRY(note_slots(&call->recording->scope, results, count, &call->results));
  call->blocks_drawn = context->random.state.position - call->recorder.stream.position;
  gpu_pause_recorder(&call->recorder);
  return copy_results(scope, call, copies);
}

gpu_status gpu_take_recorded_results(gpu_scope *scope, gpu_recorded_call *call,
                                     gpu_node *const *results, int64_t count, gpu_node **copies) {
  gpu_context *context = scope->context;
  const gpu_status status =
      context->recorder ? take_results(scope, call, results, count, copies) : GPU_OK;
  if (status == GPU_OUT_OF_MEMORY)
    gpu_refuse_recording(context, "leaves no memory for a copy of its results");
  else
    GPU_TRY(status);
  for (int64_t i = 0; !context->recorder && i < count; i++)
    copies[i] = results[i];
  return GPU_OK;
}

gpu_status gpu_end_recorded_call(gpu_recorded_call *call, bool *can_replay) {
  return gpu_finish_recorder(&call->recorder, call->results.count, can_replay);
}

void gpu_free_recorded_call(gpu_recorded_call *call) {
  if (call && call->recording && call->recording->scope.context->recorder == &call->recorder)
    gpu_refuse_recording(call->recording->scope.context, NULL);
  if (call)
    gpu_recording_free(call->recording);
  free(call);
}

bool gpu_recorded_call_exists(const gpu_recorded_call *call) {
  return gpu_recording_exists(call->recording);
}

bool gpu_recorded_call_fits(const gpu_recorded_call *call, gpu_node *const *inputs) {
  const gpu_context *context = call->recording->scope.context;
  bool fits = gpu_recorded_call_exists(call) &&
              call->inverts == (context->random.state.inverts != 0) &&
              call->fusion_is_off == context->scheduler.fusion_is_off;
  for (int64_t i = 0; fits && i < call->inputs.count; i++) {
    const slot *input = &call->inputs.items[i];
    fits = input->type == inputs[i]->type && gpu_equal_shapes(input->shape, inputs[i]->shape) &&
           input->narrows == inputs[i]->narrows && input->suspect == inputs[i]->suspect;
  }
  return fits;
}

gpu_status gpu_replay_call(gpu_scope *scope, gpu_recorded_call *call, gpu_node *const *inputs,
                           gpu_node **results) {
  for (int64_t i = 0; i < call->inputs.count; i++) {
    const slot *input = &call->inputs.items[i];
    GPU_TRY(gpu_evaluate(inputs[i]));
    GPU_TRY(
        gpu_copy_elements(scope, input->type, input->count, inputs[i]->array->data, input->data));
  }
  GPU_TRY(gpu_replay(scope, call->recording, stream_now(scope->context)));
  GPU_TRY(copy_results(scope, call, results));
  scope->context->random.state.position += call->blocks_drawn;
  return GPU_OK;
}
