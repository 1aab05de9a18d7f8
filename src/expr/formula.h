// Writes a long expression as nested calls. After a failure every step gives NULL, and gpu_f_finish
// reports it.
#pragma once

#include "expr/elementwise.h"
#include "expr/reduce.h"
#include "expr/view.h"

typedef struct {
  gpu_scope *scope;
  gpu_status status;
} gpu_formula;

#define GPU_F_STEP(f, function, ...)                                                               \
  gpu_node *made = NULL;                                                                           \
  if ((f)->status == GPU_OK)                                                                       \
    (f)->status = function((f)->scope, __VA_ARGS__, &made);                                        \
  return (f)->status == GPU_OK ? made : NULL

static inline gpu_node *gpu_f_number(gpu_formula *f, double value) {
  GPU_F_STEP(f, gpu_number, value);
}
static inline gpu_node *gpu_f_scalar(gpu_formula *f, gpu_dtype type, double value) {
  const int64_t dims[] = {1, 1};
  GPU_F_STEP(f, gpu_constant, type, value, (gpu_shape){2, dims});
}
static inline gpu_node *gpu_f_array(gpu_formula *f, gpu_array *array) {
  GPU_F_STEP(f, gpu_node_of, array);
}
static inline gpu_node *gpu_f_unary(gpu_formula *f, gpu_op op, gpu_node *x) {
  GPU_F_STEP(f, gpu_unary, op, x);
}
static inline gpu_node *gpu_f_binary(gpu_formula *f, gpu_op op, gpu_node *a, gpu_node *b) {
  GPU_F_STEP(f, gpu_binary, op, a, b);
}
static inline gpu_node *gpu_f_with(gpu_formula *f, gpu_op op, gpu_node *a, double b) {
  GPU_F_STEP(f, gpu_binary_number, op, a, b);
}
// A primitive: a root or power made so never waits to see whether it goes complex.
static inline gpu_node *gpu_f_apply(gpu_formula *f, gpu_op op, gpu_node *a, gpu_node *b) {
  GPU_F_STEP(f, gpu_apply, op, a, b);
}
static inline gpu_node *gpu_f_cast(gpu_formula *f, gpu_dtype type, gpu_node *x) {
  GPU_F_STEP(f, gpu_cast, type, x);
}
static inline gpu_node *gpu_f_select(gpu_formula *f, gpu_node *mask, gpu_node *yes, gpu_node *no) {
  GPU_F_STEP(f, gpu_select, mask, yes, no);
}
static inline gpu_node *gpu_f_take(gpu_formula *f, gpu_node *source, gpu_node *positions) {
  GPU_F_STEP(f, gpu_take, source, positions);
}
static inline gpu_node *gpu_f_positions(gpu_formula *f, gpu_shape shape, const gpu_walk *walk) {
  GPU_F_STEP(f, gpu_positions, shape, walk);
}

// `position` may be NULL.
static inline gpu_node *gpu_f_locate(gpu_formula *f, gpu_reduction reduction, gpu_node *x,
                                     unsigned dims, gpu_node **position) {
  gpu_node *made = NULL;
  if (f->status == GPU_OK)
    f->status = gpu_reduce(f->scope, reduction, x, dims, &made, position);
  return f->status == GPU_OK ? made : NULL;
}
static inline gpu_node *gpu_f_reduce(gpu_formula *f, gpu_reduction reduction, gpu_node *x,
                                     unsigned dims) {
  return gpu_f_locate(f, reduction, x, dims, NULL);
}

// x in double precision, real or complex as it is.
static inline gpu_node *gpu_f_widen(gpu_formula *f, gpu_node *x) {
  return x ? gpu_f_cast(f, gpu_float_type(false, gpu_is_complex(x->type)), x) : NULL;
}

// x, with `value` where the mask holds.
static inline gpu_node *gpu_f_replace(gpu_formula *f, gpu_node *x, gpu_node *mask, double value) {
  return x ? gpu_f_select(f, mask, gpu_f_cast(f, x->type, gpu_f_number(f, value)), x) : NULL;
}

// The squared magnitude of a floating-point x.
static inline gpu_node *gpu_f_square(gpu_formula *f, gpu_node *x) {
  if (!x || !gpu_is_complex(x->type))
    return gpu_f_binary(f, GPU_OP_MULTIPLY, x, x);
  gpu_node *re = gpu_f_unary(f, GPU_OP_REAL, x), *im = gpu_f_unary(f, GPU_OP_IMAG, x);
  return gpu_f_binary(f, GPU_OP_ADD, gpu_f_binary(f, GPU_OP_MULTIPLY, re, re),
                      gpu_f_binary(f, GPU_OP_MULTIPLY, im, im));
}

// What orders complex numbers of one magnitude: the angle, with -pi counted as pi.
static inline gpu_node *gpu_f_ordering_angle(gpu_formula *f, gpu_node *x) {
  const double pi = 3.14159265358979323846;
  gpu_node *angle = gpu_f_unary(f, GPU_OP_ANGLE, x);
  return gpu_f_replace(f, angle, gpu_f_with(f, GPU_OP_LESS_EQUAL, angle, -pi), pi);
}

static inline gpu_status gpu_f_finish(const gpu_formula *f, gpu_node *value, gpu_node **result) {
  *result = value;
  return f->status;
}
