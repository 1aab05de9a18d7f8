// An expression flattened into the steps of one kernel.
#pragma once

#include "math/expr/ops.h"
#include "math/types.h"

// The limits of any expression.
enum { GPU_MOST_DIMS = 8, GPU_MOST_STEPS = 128, GPU_MOST_READS = 24 };
// One on large arrays may go on up to these, as long as the arguments of its kernel fit.
enum { GPU_MOST_LONG_STEPS = 256, GPU_MOST_LONG_READS = 40 };
// The limits of a program, which may compute several expressions.
enum { GPU_MOST_OUTPUTS = 8, GPU_MOST_SUMS = 4, GPU_MOST_JOINT_STEPS = 384 };
enum {
  GPU_PROGRAM_STEPS = GPU_MOST_JOINT_STEPS + GPU_MOST_OUTPUTS,
  GPU_PROGRAM_ACCESSES = GPU_MOST_LONG_READS + GPU_MOST_OUTPUTS
};

// One element of any type, in its first bytes.
typedef union {
  double doubles[2];
  float singles[2];
  int64_t words[2];
} gpu_scalar;

typedef enum {
  GPU_NO_REDUCTION,
  GPU_SUM,
  GPU_PRODUCT,
  GPU_LEAST,
  GPU_GREATEST,
  GPU_ANY,
  GPU_TWO_NORM,
  // Only on a GPU. The grid is rows, columns and depth, and the outputs are singles: the left
  // factor, the right factor, a gain, and optionally a term to add. Each of `result_pages` pages
  // gets the sum over a part of the depth.
  GPU_MATRIX_PRODUCT
} gpu_reduction;

typedef enum {
  GPU_STEP_LOAD,      // accesses[source]
  GPU_STEP_POSITION,  // the offset that accesses[source] has reached
  GPU_STEP_TAKE,      // accesses[source] at the position operands[0]
  GPU_STEP_CONSTANT,  // constants[source]
  GPU_STEP_PRIMITIVE, // gpu_primitives[source]
  GPU_STEP_SELECT,
  // Random numbers, one for each point. constants[source] has the key and the first block.
  GPU_STEP_UNIFORM,
  GPU_STEP_NORMAL,
  // operands[0] is a further result, which goes to accesses[source] along the first result's
  // strides. These steps come last.
  GPU_STEP_OUTPUT,
} gpu_step_kind;

typedef struct {
  uint8_t kind, type;
  uint16_t source;
  uint16_t operands[3]; // earlier steps
} gpu_step;

// From the coordinate `edge` on, a walk lies `jump` elements further along: so it wraps round, or
// repeats its end. All zeros is no turn.
typedef struct {
  int32_t edge, jump;
} gpu_turn;
enum { GPU_MOST_TURNS = 3 }; // in one walk

typedef struct {
  void *data; // NULL for positions
  int64_t offset, stride[GPU_MOST_DIMS];
  gpu_turn turn[GPU_MOST_DIMS]; // only a load has any
} gpu_access;

// A store can also copy the elements that lie just before and after each run of its first
// dimension. They share sectors of memory with the run's ends, so a kernel of their own would be
// slow.
typedef struct {
  const void *source; // laid out as the result is; NULL if there are no margins
  int32_t before, after;
} gpu_run_ends;

static inline bool gpu_step_draws(const gpu_step *step) {
  return step->kind == GPU_STEP_UNIFORM || step->kind == GPU_STEP_NORMAL;
}

// Whether a card that takes this many times as long in double precision is bound by it in a sum.
static inline bool gpu_doubles_are_slow(int double_cost) {
  return double_cost > 4;
}

// The steps run at every point of a grid. Its first `kept_rank` dimensions number the results, and
// the others are reduced. Every extent is 2 or more.
typedef struct gpu_program {
  int step_count, access_count, constant_count;
  int output_count; // several are all stored, or all summed, and overlap nothing that is read
  bool has_turns, has_draws;
  bool is_stencil;               // it reads each element at several neighbouring points
  int value_step, position_step; // what is stored, and where; position_step is -1 to follow a walk
  int rank, kept_rank;
  int64_t results, length; // the points in the kept and in the reduced dimensions
  int64_t extent[GPU_MOST_DIMS];
  gpu_reduction reduction;
  bool must_finish; // it writes in place, so Ctrl-C must not stop it halfway
  gpu_dtype result_type;
  int64_t result_pages;
  double *extreme_positions; // optional
  gpu_run_ends margins;
  gpu_access accesses[GPU_PROGRAM_ACCESSES]; // the first is the result
  gpu_step steps[GPU_PROGRAM_STEPS];
  gpu_scalar constants[GPU_MOST_JOINT_STEPS];
} gpu_program;
