#include "backend/primitive_table.h"

#include "math/expr/primitives.h"
#include "math/scalar/complex_inverse.h"
#include "math/scalar/integer.h"
#include "math/scalar/single.h"
#include "math/scalar/special.h"

// A unary loop is given its one operand twice.
typedef flag none;

#define LOOP(op, R, A, B, expression)                                                              \
  static void op##_##R##_##A##_##B(int count, const void *as, const void *bs, void *results) {     \
    for (int i = 0; i < count; i++) {                                                              \
      const A a = ((const A *)as)[i];                                                              \
      __attribute__((unused)) const B b = ((const B *)bs)[i];                                      \
      ((R *)results)[i] = (expression);                                                            \
    }                                                                                              \
  }
GPU_PRIMITIVES(LOOP) // NOLINT: the conversions are the point

#define TYPES(X)                                                                                   \
  X(f64, GPU_DOUBLE)                                                                               \
  X(f32, GPU_SINGLE)                                                                               \
  X(c64, GPU_COMPLEX_DOUBLE)                                                                       \
  X(c32, GPU_COMPLEX_SINGLE)                                                                       \
  X(i8, GPU_INT8)                                                                                  \
  X(i16, GPU_INT16)                                                                                \
  X(i32, GPU_INT32)                                                                                \
  X(i64, GPU_INT64)                                                                                \
  X(u8, GPU_UINT8)                                                                                 \
  X(u16, GPU_UINT16)                                                                               \
  X(u32, GPU_UINT32)                                                                               \
  X(u64, GPU_UINT64)                                                                               \
  X(flag, GPU_LOGICAL)                                                                             \
  X(none, GPU_NO_TYPE)

#define CODE(name, type) TYPE_##name = (type),
enum { TYPES(CODE) };

#define ROW(op, R, A, B, expression)                                                               \
  {GPU_OP_##op,         (gpu_dtype)TYPE_##R, (gpu_dtype)TYPE_##A,                                  \
   (gpu_dtype)TYPE_##B, #expression,         op##_##R##_##A##_##B},
const gpu_primitive gpu_primitives[] = {GPU_PRIMITIVES(ROW)};

#define NUMBERED(name, traits) NUMBER_OF_##name,
enum { GPU_OPERATIONS(NUMBERED) OPERATION_COUNT };

enum { PRIMITIVE_COUNT = sizeof gpu_primitives / sizeof *gpu_primitives };

// Every operation of a user's program looks one up, so the rows of one operation and first operand
// are chained. The links count from 1.
static int16_t first_row[OPERATION_COUNT][GPU_NO_TYPE + 1], next_row[PRIMITIVE_COUNT];

__attribute__((constructor)) static void index_primitives(void) {
  for (int16_t link = PRIMITIVE_COUNT; link > 0; link--) {
    const gpu_primitive *row = &gpu_primitives[link - 1];
    next_row[link - 1] = first_row[row->op][row->a];
    first_row[row->op][row->a] = link;
  }
}

int gpu_find_primitive(gpu_op op, gpu_dtype result, gpu_dtype a, gpu_dtype b) {
  int i = first_row[op][a] - 1;
  while (i >= 0 && (gpu_primitives[i].b != b ||
                    (result != GPU_NO_TYPE && gpu_primitives[i].result != result)))
    i = next_row[i] - 1;
  return i;
}

const char *gpu_primitive_type_name(gpu_dtype type) {
#define NAME(name, type) [type] = #name,
  static const char *const names[] = {TYPES(NAME)};
  return names[type];
}
