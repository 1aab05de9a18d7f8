// Steps that wait for a kernel keep their order and their memory, on a CPU that pretends to
// compile.
#include "base/backlog.h"
#include "base/memory.h"
#include "expect.h"
#include "expr/elementwise.h"
#include "expr/evaluate.h"
#include "runtime/device.h"
#include "runtime/transfer.h"

enum { COUNT = 100, ROUNDS = 20 };

static int programs_run;
static bool fails;

static gpu_status run_late(gpu_scope *scope, const gpu_program *program) {
  if (gpu_take_urgency(scope->context) != GPU_RUN_NOW)
    return GPU_PUT_OFF;
  GPU_REQUIRE(!fails, GPU_OUT_OF_MEMORY, "no room");
  programs_run++;
  return gpu_cpu_backend.run_program(scope, program);
}

// Replaces the reference in *x by one to 2 * x + 1, which is stored.
static gpu_status step(gpu_node **x) {
  gpu_scope scope = gpu_scope_open((*x)->context);
  gpu_node *next = NULL;
  gpu_status status = gpu_binary_number(&scope, GPU_OP_MULTIPLY, *x, 2, &next);
  if (status == GPU_OK)
    status = gpu_binary_number(&scope, GPU_OP_ADD, next, 1, &next);
  if (status == GPU_OK)
    status = gpu_evaluate(next);
  if (status == GPU_OK) {
    gpu_node_release(*x);
    *x = gpu_node_retain(next);
  }
  gpu_scope_close(&scope);
  return status;
}

static gpu_node *after_rounds(gpu_scope *scope, int rounds) {
  gpu_node *x = NULL;
  EXPECT(gpu_constant(scope, GPU_DOUBLE, 0, (gpu_shape){2, (int64_t[]){COUNT, 1}}, &x) == GPU_OK);
  gpu_node_retain(x);
  for (int k = 0; x && k < rounds; k++)
    EXPECT(step(&x) == GPU_OK);
  EXPECT(gpu_scope_keep_node(scope, x) == GPU_OK);
  gpu_node_release(x);
  return x;
}

static gpu_status read_last(gpu_scope *scope, const gpu_node *x, double *last) {
  GPU_REQUIRE(x, GPU_INVALID_INPUT, "no array");
  return gpu_download(scope, last, (const double *)x->array->data + COUNT - 1, sizeof *last);
}

int main(void) {
  static gpu_context context;
  static gpu_backend slow;
  context = gpu_blank_context();
  slow = gpu_cpu_backend;
  slow.puts_off = true;
  slow.run_program = run_late;
  EXPECT(gpu_device_start_with(&context, &slow) == GPU_OK);
  gpu_scope scope = gpu_scope_open(&context);
  double last = 0;

  // Two blocks take turns, though nothing has run.
  const gpu_node *x = after_rounds(&scope, ROUNDS);
  EXPECT(programs_run == 0 && context.backlog.held_count == 1);
  // A failure loses nothing.
  fails = true;
  EXPECT(read_last(&scope, x, &last) == GPU_OUT_OF_MEMORY);
  fails = false;
  EXPECT(read_last(&scope, x, &last) == GPU_OK && last == (1 << ROUNDS) - 1);
  EXPECT(programs_run == ROUNDS && context.backlog.held_count == 0);

  // A long loop does not wait for its end.
  x = after_rounds(&scope, 1000);
  EXPECT(programs_run > 700 && read_last(&scope, x, &last) == GPU_OK && last == 0x1p1000);

  programs_run = 0;
  after_rounds(&scope, ROUNDS);
  EXPECT(gpu_device_reset(&context, 0) == GPU_OK && gpu_wait(&scope) == GPU_OK);
  EXPECT(programs_run == 0 && gpu_device_bytes_in_use(&context) == 0);
  gpu_scope_close(&scope);
  return failures > 0;
}
