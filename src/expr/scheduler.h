// Decides which nodes stop being deferred, and when. It launches nothing: each function names the
// next node that is due to be stored, or NULL if there is none, and is asked again afterwards.
// Its state is the `scheduler` of the context.
#pragma once

#include "expr/plan.h"

GPU_BEGIN_C

// Before an operation on these operands is built. If it is element-wise, it has so many `results`.
// When nothing is due, `size` gets that of the operands.
gpu_node *gpu_due_before_building(gpu_node *const operands[3], int64_t results,
                                  gpu_kernel_size *size);
// Before the recipe of x is copied into a view of `count` elements, which may have turns.
gpu_node *gpu_due_before_viewing(gpu_node *x, int64_t count, bool turns);
// Whether x is so little work that a stencil should repeat it for each neighbour.
bool gpu_is_worth_repeating(gpu_node *x, int64_t count);
// Before something is built on the parts of a join.
gpu_node *gpu_due_before_splitting(gpu_node *join);
// Before one more sum waits.
gpu_node *gpu_due_before_summing(const gpu_node *terms, unsigned dims);
// Before a plan is launched. If nothing is due, `graph` is left with the plan's nodes.
gpu_node *gpu_due_before_launch(const gpu_plan *plan, gpu_graph *graph);
// Whether a store and all its other results can be launched as they are. If so, `graph` has their
// nodes. False promises nothing.
bool gpu_is_ready_with_others(const gpu_plan *plan, gpu_graph *graph);
// Whether a node of a plan's graph would be due.
bool gpu_is_due_in(const gpu_plan *plan, gpu_node *node);
// When a value goes into a variable. If nothing is due, the memory that it ties up is noted.
gpu_node *gpu_due_when_named(gpu_node *node);
// While small pending values tie up too much memory between them.
gpu_node *gpu_due_for_hoarding(const gpu_context *context);
// While sums that wait are all that keeps large arrays alive.
gpu_node *gpu_due_among_sums(const gpu_context *context);

// Whether a recipe makes far more elements than it reads, as one for all pairs of points does.
bool gpu_is_expansion(gpu_node *node);
// The same, for one that nothing has computed or viewed yet.
bool gpu_is_fresh_expansion(gpu_node *node);
// Whether a product with a few vectors should compute it as it goes.
bool gpu_is_worth_expanding(gpu_node *node);
// Whether a leaf is read across its columns, which takes a kernel of its own to do well.
bool gpu_is_read_across(const gpu_node *leaf);
// A pending value that has outlived its statement without being named, as in struct ("a", x(1)).
gpu_node *gpu_oldest_unnamed(const gpu_context *context);
// Whether this many more bytes would fill over half of the device.
bool gpu_memory_is_tight(const gpu_context *context, size_t bytes);
// Whether storing a pending value would free memory, and disturb no operation that is under way.
bool gpu_storing_frees_memory(gpu_node *node);
// Whether computing the value at so many points may take more than about a second.
bool gpu_takes_long(const gpu_node *value, int64_t points);

GPU_END_C
