// cuBLAS and cuSOLVER, started when first needed, behind calls that take any floating-point type.
#pragma once

#include <library_types.h>

#include "backend/linalg_steps.h"
#include "backend/preconditioner_steps.h"
#include "cuda/runtime/runtime.h"
#include "kernels/linalg/launch_qr.h"

// Calls the routine for `type`, given in the order of gpu_dtype.
#define BY_TYPE(type, d, s, z, c, ...)                                                             \
  ((type) == GPU_DOUBLE           ? d(__VA_ARGS__)                                                 \
   : (type) == GPU_SINGLE         ? s(__VA_ARGS__)                                                 \
   : (type) == GPU_COMPLEX_DOUBLE ? z(__VA_ARGS__)                                                 \
                                  : c(__VA_ARGS__))

static inline cudaDataType cuda_data_type(gpu_dtype type) {
  return (cudaDataType[]){CUDA_R_64F, CUDA_R_32F, CUDA_C_64F, CUDA_C_32F}[type];
}

// x = T\x or T'\x, for contiguous columns.
gpu_status cuda_substitute(gpu_scope *scope, const gpu_triangle *t, bool adjoint, int64_t columns,
                           void *x);

// c = a*b, or c -= a*b, for each page; with `adjoint`, a' stands for a. c is rows x columns.
typedef struct {
  gpu_dtype type;
  int64_t rows, columns, depth, pages;
  gpu_pages a, b, c;
  bool adjoint, subtract;
} cuda_gemm_job;

gpu_status cuda_gemm(gpu_scope *scope, cuda_gemm_job job);

// Steps of backend/linalg_steps.h.
gpu_status cuda_multiply_add(gpu_scope *scope, const gpu_gemm_job *job);
gpu_status cuda_lu(gpu_scope *scope, gpu_array *a, int64_t *pivots, bool *singular);
gpu_status cuda_cholesky(gpu_scope *scope, gpu_array *a, int64_t *failed_at);
gpu_status cuda_eigen(gpu_scope *scope, gpu_array *a, bool vectors, void *values);
gpu_status cuda_general_eigen(gpu_scope *scope, gpu_array *a, void *vectors, void *values);
gpu_status cuda_svd(gpu_scope *scope, gpu_svd_job *job);

// LAPACK's geqrf and orgqr on one contiguous page of fewer than 2^31 elements.
gpu_status cuda_geqrf(gpu_scope *scope, gpu_dtype type, int rows, int columns, void *a, void *taus);
gpu_status cuda_orgqr(gpu_scope *scope, gpu_dtype type, int rows, int columns, int reflectors,
                      void *a, const void *taus);

static inline gpu_pages cuda_pages_at(gpu_pages pages, gpu_dtype type, int64_t row, int64_t column,
                                      int64_t page) {
  const int64_t offset = row + column * pages.column_stride + page * pages.page_stride;
  if (pages.data)
    pages.data = (char *)pages.data + offset * gpu_dtype_size(type);
  return pages;
}

static inline gpu_status cuda_new_pages(gpu_scope *scope, gpu_dtype type, int64_t rows,
                                        int64_t columns, int64_t pages, gpu_pages *result) {
  *result = gpu_contiguous(NULL, rows, columns);
  return gpu_scratch(scope, GPU_DEVICE, rows * columns * pages, gpu_dtype_size(type),
                     &result->data);
}
