#include "core/dtype.h"

#include <float.h>

static const struct {
  size_t size;
  const char *class_name;
} traits[] = {
    [GPU_DOUBLE] = {8, "double"},
    [GPU_SINGLE] = {4, "single"},
    [GPU_COMPLEX_DOUBLE] = {16, "double"},
    [GPU_COMPLEX_SINGLE] = {8, "single"},
    [GPU_INT8] = {1, "int8"},
    [GPU_INT16] = {2, "int16"},
    [GPU_INT32] = {4, "int32"},
    [GPU_INT64] = {8, "int64"},
    [GPU_UINT8] = {1, "uint8"},
    [GPU_UINT16] = {2, "uint16"},
    [GPU_UINT32] = {4, "uint32"},
    [GPU_UINT64] = {8, "uint64"},
    [GPU_LOGICAL] = {1, "logical"},
};

size_t gpu_dtype_size(gpu_dtype type) {
  return traits[type].size;
}

const char *gpu_dtype_class(gpu_dtype type) {
  return traits[type].class_name;
}

gpu_dtype gpu_float_type(bool single, bool is_complex) {
  if (is_complex)
    return single ? GPU_COMPLEX_SINGLE : GPU_COMPLEX_DOUBLE;
  return single ? GPU_SINGLE : GPU_DOUBLE;
}

gpu_dtype gpu_common_float(gpu_dtype a, gpu_dtype b) {
  return gpu_float_type(gpu_is_single(a) || gpu_is_single(b),
                        gpu_is_complex(a) || gpu_is_complex(b));
}

double gpu_epsilon(gpu_dtype type) {
  return gpu_is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

gpu_status gpu_promote(gpu_dtype a, gpu_dtype b, gpu_dtype *result) {
  const bool is_complex = gpu_is_complex(a) || gpu_is_complex(b);
  if (!gpu_is_integer(a) && !gpu_is_integer(b)) {
    *result = gpu_common_float(a, b);
    return GPU_OK;
  }
  *result = gpu_is_integer(a) ? a : b;
  GPU_REQUIRE(!is_complex, GPU_INVALID_INPUT, "cannot combine %s with complex values",
              gpu_dtype_class(*result));
  GPU_REQUIRE(!gpu_is_integer(b) || b == *result, GPU_INVALID_INPUT,
              "cannot combine the integer classes %s and %s", gpu_dtype_class(a),
              gpu_dtype_class(b));
  return GPU_OK;
}
