// What decides the text of a generated kernel. Sizes, addresses and scalars are not part of it.
#pragma once

#include "cuda/jit/module_cache.h"
#include "math/expr/program.h"

enum { KERNEL_TILE = 32 };

typedef enum { STRIDE_ZERO, STRIDE_ONE, STRIDE_ANY } stride_kind;

// Which points the threads of a store take, in kernels/expr/store_joint.cuh.
typedef enum {
  LAYOUT_PLAIN,    // that frame is not used
  LAYOUT_SPREAD,   // a thread's points are a block's width apart
  LAYOUT_ADJACENT, // they follow each other, so that one block of random bits serves several
  LAYOUT_BOXES,    // a block takes a box of the grid, so that neighbours are found in its cache
} kernel_layout;

// The results in each lane of kernels/expr/matrix_product.cuh, and the depth of a block's round.
typedef struct {
  int down, across, depth, fewest_blocks;
} product_tile;
extern const product_tile cuda_product_tiles[];

// In a form, a load has no operands, and keeps these in their place.
enum {
  LOAD_FIRST_TURN, // in `turn_slots`
  LOAD_TURNS,      // a bit for each dimension that has one
  LOAD_STRIDES,    // the first access with the same strides, so that they share their arithmetic
};

// A constant has no operands either. A small exponent, or a numerator of 1, may be written into the
// kernel, as this many halves.
enum { CONSTANT_HALVES };

// It is compared and hashed as bytes, up to the end of the steps in use.
typedef struct {
  uint8_t rank, kept_rank, access_count, constant_count;
  uint8_t reduction, result_type, unroll;
  bool is_wide;         // an offset may need more than 31 bits
  bool lanes_adjacent;  // neighbouring threads of a reduction share a result
  uint8_t results_each; // of a thread of a reduction; several share what it loads
  uint8_t across;       // the dimension along which staged loads are contiguous, or 0 for none
  uint8_t layout, output_count, turn_count;
  bool sums_singles;  // in pairs of singles, as the card is slow in double precision
  bool tries_quickly; // it first takes quotients and roots from kernels/expr/quick_singles.cuh
  bool has_margins;
  uint8_t product_tile;
  bool runs_along_depth[2]; // in memory, for each factor of a product
  int16_t step_count, value_step, position_step;
  uint32_t staged;                        // a bit for each access
  uint16_t strides[GPU_PROGRAM_ACCESSES]; // two bits for each dimension: its stride_kind
  // Where the turns of the loads are among the arguments. Equal ones share a place, and arithmetic.
  uint8_t turn_slots[GPU_MOST_LONG_READS * GPU_MOST_TURNS];
  gpu_step steps[GPU_PROGRAM_STEPS];
} kernel_form;

static inline size_t kernel_form_bytes(const kernel_form *form) {
  return offsetof(kernel_form, steps) + form->step_count * sizeof(gpu_step);
}

static inline stride_kind kernel_stride(const kernel_form *form, int access, int d) {
  return form->strides[access] >> 2 * d & 3;
}

// The function of kernels/expr/quick_singles.cuh that can stand for a step, or NULL.
const char *cuda_quick_function(const kernel_form *form, const gpu_step *step);

// The step that computes one of the results.
static inline int kernel_output_step(const kernel_form *form, int k) {
  return k == 0 ? form->value_step
                : form->steps[form->step_count - form->output_count + k].operands[0];
}

// How the blocks of LAYOUT_BOXES cover a grid.
typedef struct {
  int width_bits; // of the threads along the first dimension
  int skew;       // the boxes start this far before the grid, so that their stores are aligned
  int64_t counts[3];
  int64_t blocks;
} kernel_boxes;

kernel_boxes cuda_plan_boxes(const gpu_program *program, int unroll);
int64_t cuda_count_product_tiles(const gpu_program *program, product_tile tile);
// `double_cost` is how many times slower the card is in double precision.
void cuda_choose_form(const gpu_program *program, int double_cost, kernel_form *form);
// A generous count of the single-precision operations, or their like in time, at each point.
double cuda_point_work(const kernel_form *form, int double_cost);
void cuda_write_fused_source(FILE *out, const kernel_form *form);
