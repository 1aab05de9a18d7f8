// Values on the device, as the nodes of a graph that is evaluated when it is needed.
//
// A node never changes its type, shape or values. Evaluating it replaces its recipe by an array,
// for everyone who holds it. Each function that gives a node leaves it owned by the scope.
#pragma once

#include "base/array.h"
#include "base/memory.h"
#include "math/element.h"
#include "math/expr/program.h"

GPU_BEGIN_C

typedef enum {
  GPU_NODE_STORED,    // the whole of `array`
  GPU_NODE_VIEW,      // the elements of `array` along `walk`
  GPU_NODE_TURNED,    // the same, with the turns of `turn`
  GPU_NODE_CONSTANT,  // `value` everywhere
  GPU_NODE_POSITIONS, // the int64 positions along `walk`
  GPU_NODE_PRIMITIVE, // `primitive` of the operands, which broadcast
  GPU_NODE_SELECT,    // operands[0] ? operands[1] : operands[2]
  GPU_NODE_TAKE,      // the elements of `array` at the positions operands[0]
  GPU_NODE_WHOLE,     // what `run` makes of the operands: work that is not element-wise
  GPU_NODE_REGISTER,  // number `primitive` of a routine; it exists only while an oracle does
} gpu_node_kind;

// The kinds of whole work that can share a kernel with other work. Any of them can also be `run`.
typedef enum {
  GPU_WORK_APART,
  GPU_WORK_SUM,  // of operands[0] over `summed_dims`
  GPU_WORK_DRAW, // random numbers; the words of `value` are the key and the first block
  GPU_WORK_JOIN, // `parts`, each one element thick, side by side along `joined_dim`
} gpu_work_kind;

// Element (i, j, ...) is at offset + i*stride[0] + j*stride[1] + ..., counted in elements.
typedef struct {
  int64_t offset, stride[GPU_MOST_DIMS];
} gpu_walk;

typedef struct gpu_node gpu_node;
typedef gpu_status (*gpu_whole_work)(gpu_scope *scope, const gpu_node *node, gpu_array **result);

// The parts of a join are not its operands, so each may be as large as an expression can be.
typedef struct {
  gpu_node *node;
  gpu_link as_user;
} gpu_joined_part;

struct gpu_node {
  gpu_context *context;
  gpu_node_kind kind;
  gpu_dtype type;
  gpu_shape shape;
  int64_t count;
  bool narrows;          // complex, but real to Octave if every imaginary part turns out to be zero
  bool nonnegative;      // known to hold nothing below zero, so that sqrt and log need not look
  bool lacks_minus_zero; // known to, if it is nonnegative: a quotient by that would be negative
  uint8_t times_as_divisor; // under a root or a logarithm, up to a few
  bool suspect; // made from values among which Inf or NaN was seen; false promises nothing

  // A check has shown that this primitive gives whole numbers in this range.
  struct {
    bool is_known;
    int32_t least, greatest;
  } range;

  gpu_array *array;
  gpu_walk walk;
  gpu_scalar value;
  union {
    int primitive;
    unsigned summed_dims;
    int joined_dim;
    bool draws_normal;
  };
  gpu_work_kind work;
  gpu_node *operands[3];
  gpu_whole_work run;
  union {
    gpu_scalar parameters[2]; // for `run`
    gpu_turn turn[GPU_MOST_DIMS];
    gpu_joined_part *parts; // one for each place along `joined_dim`
  };

  int references;
  int holders;      // the references through which the user's program can see it
  int evaluations;  // under way, which rely on its recipe
  int steps, reads; // of a kernel for this expression, at most
  int passes;       // the kernels and views that have been made from its recipe, checks included
  bool slow;        // has a transcendental function in it
  bool computed;    // some kernel has already computed it without keeping it
  bool is_carried;  // it took over a variable from the value that it is made of, as in x = x + 1
  uint8_t newest_plane; // from 1, of a join that stands for assignments to the planes of an array
  int named_at; // from 1, the least depth of calls at which it was in a variable, if it is large
  unsigned generation;

  gpu_list users;      // the nodes that have it as an operand
  gpu_link as_user[3]; // in the `users` of each operand
  gpu_link as_reader;  // in the `readers` of its array's buffer, or the scheduler's `sums`
  gpu_link as_pending; // in the scheduler's `pending`
  gpu_link as_watched; // in the scheduler's `hoarding` if it has hoarded bytes, else in `unnamed`
  size_t hoarded_bytes;

  uint64_t last_visit; // what the walks of graph.h leave behind
  int place;
  gpu_node *next_found;
  uint64_t tallied_at; // over the tally's `clearings` while it counts there

  int64_t dims[GPU_MOST_DIMS];
};

gpu_node *gpu_node_retain(gpu_node *node);
void gpu_node_release(gpu_node *node);
gpu_status gpu_scope_keep_node(gpu_scope *scope, gpu_node *node);
gpu_node *gpu_node_hold(gpu_node *node);
void gpu_node_let_go(gpu_node *node);
static inline bool gpu_node_is_pending(const gpu_node *node) {
  return node->as_pending.item;
}
// False once the device has been reset.
bool gpu_node_exists(const gpu_node *node);

// Only plain nodes can be operands. The others, sparse or of many dimensions, are always stored.
static inline bool gpu_node_is_plain(const gpu_node *node) {
  return node->shape.rank <= GPU_MOST_DIMS &&
         !(node->kind == GPU_NODE_STORED && gpu_is_sparse(node->array));
}
// Below this size, what several statements could share costs less than the kernels that would have
// to be compiled for it.
enum { GPU_LARGE = 1 << 14 };
static inline bool gpu_is_large(const gpu_node *node) {
  return node->count >= GPU_LARGE;
}
static inline int gpu_part_count(const gpu_node *node) {
  return node->work == GPU_WORK_JOIN ? (int)node->dims[node->joined_dim] : 0;
}
static inline bool gpu_is_assembled(const gpu_node *node) {
  return node->work == GPU_WORK_JOIN && node->newest_plane > 0;
}
static inline int64_t gpu_extent(const gpu_node *node, int64_t d) {
  return d < node->shape.rank ? node->shape.dims[d] : 1;
}
static inline gpu_element gpu_constant_value(const gpu_node *constant) {
  return gpu_load_element(constant->type, &constant->value, 0);
}

// False promises nothing.
bool gpu_is_known_finite(const gpu_node *node);

// A host array is uploaded, unless it is 1x1. A device array must not be written to afterwards.
gpu_status gpu_node_of(gpu_scope *scope, gpu_array *array, gpu_node **result);
// Looks for Inf and NaN in the first few thousand elements of the host array that a node copies.
void gpu_glance_at(const gpu_array *source, gpu_node *copy);
// `value` is rounded and saturated to the type.
gpu_status gpu_constant(gpu_scope *scope, gpu_dtype type, double value, gpu_shape shape,
                        gpu_node **result);
gpu_status gpu_constant_of(gpu_scope *scope, gpu_dtype type, gpu_scalar value, gpu_shape shape,
                           gpu_node **result);
// A 1x1 double.
gpu_status gpu_number(gpu_scope *scope, double value, gpu_node **result);
gpu_status gpu_positions(gpu_scope *scope, gpu_shape shape, const gpu_walk *walk,
                         gpu_node **result);

// For the files that make nodes: a blank one, to be completed by gpu_node_attach and
// gpu_node_set_array.
gpu_status gpu_node_new(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type, gpu_shape shape,
                        gpu_node **result);
// The model must be plain.
gpu_status gpu_node_shaped_like(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type,
                                const gpu_node *model, gpu_node **result);
void gpu_node_set_array(gpu_node *node, gpu_array *array);
// Replaces the recipe of a node by the elements of an array: all of them, or those along a walk.
void gpu_node_replace(gpu_node *node, gpu_array *array, const gpu_walk *walk);
// Keeps the scheduler's lists in step with the node's kind, holders and existence.
void gpu_node_update_lists(gpu_node *node);
// Takes every node out of the tally of graph.h.
void gpu_clear_tally(gpu_context *context);
// Records that a pending value has been named, and how many bytes it hoards.
void gpu_node_note_hoard(gpu_node *node, size_t bytes);

// The walk through a contiguous array.
gpu_walk gpu_dense_walk(gpu_shape shape);
bool gpu_same_walks(gpu_shape shape, const gpu_walk *a, const gpu_walk *b);
// Whether the node is the first elements of its array, or all of them, in order.
bool gpu_is_start_of_array(const gpu_node *node);

GPU_END_C
