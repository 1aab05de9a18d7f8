// Eigenvalues and singular values, by cuSOLVER.
#include "cuda/libraries/dense_solver.h"
#include "cuda/runtime/staging.h"

// From this order on, the polar method finds singular vectors sooner than QR iteration does.
enum { SMALLEST_POLAR_SVD = 256 };

static cudaDataType real_data_type(gpu_dtype type) {
  return gpu_is_single(type) ? CUDA_R_32F : CUDA_R_64F;
}

gpu_status cuda_eigen(gpu_scope *scope, gpu_array *a, bool vectors, void *values) {
  GPU_TRY(cuda_start_solver(scope));
  const int64_t n = gpu_dim(a, 0);
  const cudaDataType type = cuda_data_type(a->type), real = real_data_type(a->type);
  const cusolverEigMode_t mode = vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  cuda_workspace space = {0};
  int info = 0;
  GPU_TRY(cuda_check_query(cusolverDnXsyevd_bufferSize(SOLVER_OF(scope), mode,
                                                       CUBLAS_FILL_MODE_LOWER, n, type, a->data, n,
                                                       real, values, type, SIZES_OF(space))));
  GPU_TRY(cuda_allocate_workspace(scope, &space));
  GPU_TRY(
      cuda_check_solver(cusolverDnXsyevd(SOLVER_OF(scope), mode, CUBLAS_FILL_MODE_LOWER, n, type,
                                         a->data, n, real, values, type, WORKING_IN(space))));
  GPU_TRY(cuda_read_info(scope, space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0);
  return GPU_OK;
}

#if CUSOLVER_VERSION >= 11701
// geev works partly on the host, and copies many small blocks to and fro. The staging memory is
// pinned, and is kept for the next call, so it serves only up to this size.
enum { MOST_PINNED_BYTES = 128 << 20 };

gpu_status cuda_general_eigen(gpu_scope *scope, gpu_array *a, void *vectors, void *values) {
  GPU_TRY(cuda_start_solver(scope));
  const int64_t n = gpu_dim(a, 0);
  const gpu_dtype value_type = gpu_float_type(gpu_is_single(a->type), true);
  const cudaDataType type = cuda_data_type(a->type), pair = cuda_data_type(value_type);
  const cusolverEigMode_t none = CUSOLVER_EIG_MODE_NOVECTOR;
  const cusolverEigMode_t mode = vectors ? CUSOLVER_EIG_MODE_VECTOR : none;
  cuda_workspace space = {0};
  int info = 0;
  GPU_TRY(cuda_check_query(cusolverDnXgeev_bufferSize(SOLVER_OF(scope), none, mode, n, type,
                                                      a->data, n, pair, values, type, NULL, n, type,
                                                      vectors, n, type, SIZES_OF(space))));
  GPU_TRY(cuda_allocate_workspace(scope, &space));
  if (space.host_bytes > 0 && space.host_bytes <= MOST_PINNED_BYTES)
    GPU_TRY(cuda_staging(scope->context, GPU_HOST, space.host_bytes, &space.host));
  GPU_TRY(cuda_zero(scope, values, n * gpu_dtype_size(value_type)));
  if (vectors)
    GPU_TRY(cuda_zero(scope, vectors, gpu_array_bytes(a)));
  const cusolverStatus_t status =
      cusolverDnXgeev(SOLVER_OF(scope), none, mode, n, type, a->data, n, pair, values, type, NULL,
                      n, type, vectors, n, type, WORKING_IN(space));
  // Even after a failure, copies may be under way to the host's workspace.
  GPU_TRY(cuda_read_info(scope, space.device_info, &info));
  if (info > 0 || (status == CUSOLVER_STATUS_INTERNAL_ERROR && !cuda_is_nearly_full()))
    return GPU_DECLINE("cuSOLVER did not find the eigenvalues");
  return cuda_check_query(status);
}
#else
gpu_status cuda_general_eigen(gpu_scope *scope, gpu_array *a, void *vectors, void *values) {
  (void)scope, (void)a, (void)vectors, (void)values;
  return GPU_DECLINE("a matrix that is not Hermitian needs CUDA 12.6.2 or later");
}
#endif

// Works on a copy, and declines if it had to perturb the matrix, as it does a nearly singular one.
static gpu_status svd_by_polar_form(gpu_scope *scope, const gpu_svd_job *job) {
  const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
  const cudaDataType type = cuda_data_type(job->a->type), real = real_data_type(job->a->type);
  const int economy = job->full ? 0 : 1;
  cuda_workspace space = {0};
  void *a = NULL;
  double perturbation = 0;
  int info = 0;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, m * n, gpu_dtype_size(job->a->type), &a));
  CUDA_TRY(cudaMemcpyAsync(a, job->a->data, gpu_array_bytes(job->a), cudaMemcpyDeviceToDevice,
                           cuda_launch_of(scope)->stream));
  GPU_TRY(cuda_check_query(cusolverDnXgesvdp_bufferSize(
      SOLVER_OF(scope), CUSOLVER_EIG_MODE_VECTOR, economy, m, n, type, a, m, real, job->values,
      type, job->u, m, type, job->v, n, type, SIZES_OF(space))));
  GPU_TRY(cuda_allocate_workspace(scope, &space));
  GPU_TRY(cuda_check_solver(cusolverDnXgesvdp(
      SOLVER_OF(scope), CUSOLVER_EIG_MODE_VECTOR, economy, m, n, type, a, m, real, job->values,
      type, job->u, m, type, job->v, n, type, WORKING_IN(space), &perturbation)));
  GPU_TRY(cuda_read_info(scope, space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0 && perturbation == 0);
  return GPU_OK;
}

static gpu_status svd_by_iteration(gpu_scope *scope, gpu_svd_job *job) {
  const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
  const cudaDataType type = cuda_data_type(job->a->type), real = real_data_type(job->a->type);
  const signed char mode = (signed char)(!job->u ? 'N' : job->full ? 'A' : 'S');
  cuda_workspace space = {0};
  int info = 0;
  GPU_TRY(cuda_check_query(cusolverDnXgesvd_bufferSize(
      SOLVER_OF(scope), mode, mode, m, n, type, job->a->data, m, real, job->values, type, job->u, m,
      type, job->v, n, type, SIZES_OF(space))));
  GPU_TRY(cuda_allocate_workspace(scope, &space));
  GPU_TRY(cuda_check_solver(cusolverDnXgesvd(SOLVER_OF(scope), mode, mode, m, n, type, job->a->data,
                                             m, real, job->values, type, job->u, m, type, job->v, n,
                                             type, WORKING_IN(space))));
  GPU_TRY(cuda_read_info(scope, space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0);
  job->gave_adjoint = true;
  return GPU_OK;
}

gpu_status cuda_svd(gpu_scope *scope, gpu_svd_job *job) {
  GPU_TRY(cuda_start_solver(scope));
  if (job->u) {
    // cuSOLVER copies the factors about before it has filled them.
    const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
    GPU_TRY(cuda_zero(scope, job->u, m * (job->full ? m : n) * gpu_dtype_size(job->a->type)));
    GPU_TRY(cuda_zero(scope, job->v, n * n * gpu_dtype_size(job->a->type)));
  }
  if (job->u && gpu_dim(job->a, 1) >= SMALLEST_POLAR_SVD) {
    gpu_scope attempt = gpu_scope_open(scope->context);
    const gpu_status status = svd_by_polar_form(&attempt, job);
    gpu_scope_close(&attempt);
    if (status != GPU_DECLINED && status != GPU_OUT_OF_MEMORY)
      return status;
  }
  return svd_by_iteration(scope, job);
}
