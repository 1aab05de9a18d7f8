// cuSOLVER.
#include <cusolverDn.h>

#include "cuda/libraries.h"

// From this order on, the polar method finds singular vectors sooner than QR iteration does.
enum { SMALLEST_POLAR_SVD = 256 };
// Before this version, of CUDA 12.0.1, potrf may not report a matrix that has no factor.
enum { FIRST_SOUND_CHOLESKY = 11403 };

static cusolverDnHandle_t solver;
static cusolverDnParams_t defaults;

static gpu_status check_solver(cusolverStatus_t status) {
  GPU_REQUIRE(status == CUSOLVER_STATUS_SUCCESS,
              status == CUSOLVER_STATUS_ALLOC_FAILED ? GPU_OUT_OF_MEMORY : GPU_DEVICE_FAILURE,
              "cuSOLVER failed with status %d", (int)status);
  return GPU_OK;
}

static void close_solver(void) {
  if (defaults)
    cusolverDnDestroyParams(defaults);
  if (solver)
    cusolverDnDestroy(solver);
  defaults = NULL;
  solver = NULL;
}

// The library allocates outside the pool, which may be sitting on all the free memory.
static gpu_status start_solver(void) {
  if (!solver) {
    cuda_at_close(close_solver);
    GPU_TRY(cuda_trim_pool());
    cusolverDnHandle_t handle = NULL;
    GPU_TRY(check_solver(cusolverDnCreate(&handle)));
    solver = handle;
  }
  if (!defaults) {
    cusolverDnParams_t made = NULL;
    GPU_TRY(check_solver(cusolverDnCreateParams(&made)));
    defaults = made;
  }
  return check_solver(cusolverDnSetStream(solver, cuda_launch.stream));
}

static gpu_status new_info(gpu_scope *scope, int **device_info) {
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, 1, sizeof **device_info, device_info));
  return cuda_zero(*device_info, sizeof **device_info);
}

// Waits for the routine, which until then may be using its workspace on the host.
static gpu_status read_info(const int *device_info, int *info) {
  CUDA_TRY(
      cudaMemcpyAsync(info, device_info, sizeof *info, cudaMemcpyDeviceToHost, cuda_launch.stream));
  GPU_TRY(cuda_synchronise());
  GPU_REQUIRE(*info >= 0, GPU_DEVICE_FAILURE, "cuSOLVER refused argument %d", -*info);
  return GPU_OK;
}

typedef struct {
  void *device, *host;
  size_t device_bytes, host_bytes;
  int *device_info;
} workspace;

static gpu_status allocate(gpu_scope *scope, workspace *space) {
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, (int64_t)space->device_bytes, 1, &space->device));
  // cuSOLVER reads parts of its workspace that it has not written.
  GPU_TRY(cuda_zero(space->device, space->device_bytes));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, (int64_t)space->host_bytes, 1, &space->host));
  return new_info(scope, &space->device_info);
}

// The last arguments of each 64-bit routine, and of its query.
#define SIZES_OF(space) &(space).device_bytes, &(space).host_bytes
#define WORKING_IN(space)                                                                          \
  (space).device, (space).device_bytes, (space).host, (space).host_bytes, (space).device_info

// A routine may refuse a size that it cannot index; the host then takes the matrix.
static gpu_status check_query(cusolverStatus_t status) {
  GPU_DECLINE_UNLESS(status != CUSOLVER_STATUS_INVALID_VALUE &&
                     status != CUSOLVER_STATUS_NOT_SUPPORTED);
  return check_solver(status);
}

static cudaDataType real_data_type(gpu_dtype type) {
  return gpu_is_single(type) ? CUDA_R_32F : CUDA_R_64F;
}

gpu_status cuda_lu(gpu_scope *scope, gpu_array *a, int64_t *pivots, bool *singular) {
  GPU_TRY(start_solver());
  const int64_t m = gpu_dim(a, 0), n = gpu_dim(a, 1), steps = gpu_min(m, n);
  const cudaDataType type = cuda_data_type(a->type);
  workspace space = {0};
  int64_t *device_pivots = NULL;
  int info = 0;
  GPU_TRY(check_query(cusolverDnXgetrf_bufferSize(solver, defaults, m, n, type, a->data, m, type,
                                                  SIZES_OF(space))));
  GPU_TRY(allocate(scope, &space));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, sizeof *pivots, &device_pivots));
  GPU_TRY(check_solver(cusolverDnXgetrf(solver, defaults, m, n, type, a->data, m, device_pivots,
                                        type, WORKING_IN(space))));
  CUDA_TRY(cudaMemcpyAsync(pivots, device_pivots, steps * sizeof *pivots, cudaMemcpyDeviceToHost,
                           cuda_launch.stream));
  GPU_TRY(read_info(space.device_info, &info));
  *singular = info > 0;
  return GPU_OK;
}

gpu_status cuda_cholesky(gpu_scope *scope, gpu_array *a, int64_t *failed_at) {
  int version = 0;
  GPU_TRY(check_solver(cusolverGetVersion(&version)));
  GPU_DECLINE_UNLESS(version >= FIRST_SOUND_CHOLESKY);
  GPU_TRY(start_solver());
  const int64_t n = gpu_dim(a, 0);
  const cudaDataType type = cuda_data_type(a->type);
  workspace space = {0};
  int info = 0;
  GPU_TRY(check_query(cusolverDnXpotrf_bufferSize(solver, defaults, CUBLAS_FILL_MODE_LOWER, n, type,
                                                  a->data, n, type, SIZES_OF(space))));
  GPU_TRY(allocate(scope, &space));
  GPU_TRY(check_solver(cusolverDnXpotrf(solver, defaults, CUBLAS_FILL_MODE_LOWER, n, type, a->data,
                                        n, type, WORKING_IN(space))));
  GPU_TRY(read_info(space.device_info, &info));
  *failed_at = info;
  return GPU_OK;
}

gpu_status cuda_eigen(gpu_scope *scope, gpu_array *a, bool vectors, void *values) {
  GPU_TRY(start_solver());
  const int64_t n = gpu_dim(a, 0);
  const cudaDataType type = cuda_data_type(a->type), real = real_data_type(a->type);
  const cusolverEigMode_t mode = vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  workspace space = {0};
  int info = 0;
  GPU_TRY(check_query(cusolverDnXsyevd_bufferSize(solver, defaults, mode, CUBLAS_FILL_MODE_LOWER, n,
                                                  type, a->data, n, real, values, type,
                                                  SIZES_OF(space))));
  GPU_TRY(allocate(scope, &space));
  GPU_TRY(check_solver(cusolverDnXsyevd(solver, defaults, mode, CUBLAS_FILL_MODE_LOWER, n, type,
                                        a->data, n, real, values, type, WORKING_IN(space))));
  GPU_TRY(read_info(space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0);
  return GPU_OK;
}

// Works on a copy, and declines if it had to perturb the matrix, as it does a nearly singular one.
static gpu_status svd_by_polar_form(gpu_scope *scope, const gpu_svd_job *job) {
  const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
  const cudaDataType type = cuda_data_type(job->a->type), real = real_data_type(job->a->type);
  const int economy = job->full ? 0 : 1;
  workspace space = {0};
  void *a = NULL;
  double perturbation = 0;
  int info = 0;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, m * n, gpu_dtype_size(job->a->type), &a));
  CUDA_TRY(cudaMemcpyAsync(a, job->a->data, gpu_array_bytes(job->a), cudaMemcpyDeviceToDevice,
                           cuda_launch.stream));
  GPU_TRY(check_query(cusolverDnXgesvdp_bufferSize(
      solver, defaults, CUSOLVER_EIG_MODE_VECTOR, economy, m, n, type, a, m, real, job->values,
      type, job->u, m, type, job->v, n, type, SIZES_OF(space))));
  GPU_TRY(allocate(scope, &space));
  GPU_TRY(check_solver(cusolverDnXgesvdp(solver, defaults, CUSOLVER_EIG_MODE_VECTOR, economy, m, n,
                                         type, a, m, real, job->values, type, job->u, m, type,
                                         job->v, n, type, WORKING_IN(space), &perturbation)));
  GPU_TRY(read_info(space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0 && perturbation == 0);
  return GPU_OK;
}

static gpu_status svd_by_iteration(gpu_scope *scope, gpu_svd_job *job) {
  const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
  const cudaDataType type = cuda_data_type(job->a->type), real = real_data_type(job->a->type);
  const signed char mode = (signed char)(!job->u ? 'N' : job->full ? 'A' : 'S');
  workspace space = {0};
  int info = 0;
  GPU_TRY(check_query(cusolverDnXgesvd_bufferSize(solver, defaults, mode, mode, m, n, type,
                                                  job->a->data, m, real, job->values, type, job->u,
                                                  m, type, job->v, n, type, SIZES_OF(space))));
  GPU_TRY(allocate(scope, &space));
  GPU_TRY(check_solver(cusolverDnXgesvd(solver, defaults, mode, mode, m, n, type, job->a->data, m,
                                        real, job->values, type, job->u, m, type, job->v, n, type,
                                        WORKING_IN(space))));
  GPU_TRY(read_info(space.device_info, &info));
  GPU_DECLINE_UNLESS(info == 0);
  job->gave_adjoint = true;
  return GPU_OK;
}

gpu_status cuda_svd(gpu_scope *scope, gpu_svd_job *job) {
  GPU_TRY(start_solver());
  if (job->u) {
    // cuSOLVER copies the factors about before it has filled them.
    const int64_t m = gpu_dim(job->a, 0), n = gpu_dim(job->a, 1);
    GPU_TRY(cuda_zero(job->u, m * (job->full ? m : n) * gpu_dtype_size(job->a->type)));
    GPU_TRY(cuda_zero(job->v, n * n * gpu_dtype_size(job->a->type)));
  }
  if (job->u && gpu_dim(job->a, 1) >= SMALLEST_POLAR_SVD) {
    gpu_scope attempt = {0};
    const gpu_status status = svd_by_polar_form(&attempt, job);
    gpu_scope_close(&attempt);
    if (status != GPU_DECLINED && status != GPU_OUT_OF_MEMORY)
      return status;
  }
  return svd_by_iteration(scope, job);
}

typedef struct {
  gpu_dtype type;
  int rows, columns;
  int reflectors; // negative to factor
  void *a, *taus;
} lapack_job;

static gpu_status run_lapack(gpu_scope *scope, lapack_job job) {
  GPU_TRY(start_solver());
  const int m = job.rows, n = job.columns, k = job.reflectors;
  int size = 0, info = 0, *device_info = NULL;
  void *work = NULL;
  GPU_TRY(check_solver(k < 0 ? BY_TYPE(job.type, cusolverDnDgeqrf_bufferSize,
                                       cusolverDnSgeqrf_bufferSize, cusolverDnZgeqrf_bufferSize,
                                       cusolverDnCgeqrf_bufferSize, solver, m, n, job.a, m, &size)
                             : BY_TYPE(job.type, cusolverDnDorgqr_bufferSize,
                                       cusolverDnSorgqr_bufferSize, cusolverDnZungqr_bufferSize,
                                       cusolverDnCungqr_bufferSize, solver, m, n, k, job.a, m,
                                       job.taus, &size)));
  GPU_REQUIRE(size >= 0, GPU_OUT_OF_MEMORY,
              "a %dx%d factor needs more workspace than cuSOLVER can address", m, n);
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, size, gpu_dtype_size(job.type), &work));
  // geqrf reads parts of these before it writes them.
  GPU_TRY(cuda_zero(work, size * gpu_dtype_size(job.type)));
  if (k < 0)
    GPU_TRY(cuda_zero(job.taus, gpu_min(m, n) * gpu_dtype_size(job.type)));
  GPU_TRY(new_info(scope, &device_info));
  GPU_TRY(check_solver(k < 0 ? BY_TYPE(job.type, cusolverDnDgeqrf, cusolverDnSgeqrf,
                                       cusolverDnZgeqrf, cusolverDnCgeqrf, solver, m, n, job.a, m,
                                       job.taus, work, size, device_info)
                             : BY_TYPE(job.type, cusolverDnDorgqr, cusolverDnSorgqr,
                                       cusolverDnZungqr, cusolverDnCungqr, solver, m, n, k, job.a,
                                       m, job.taus, work, size, device_info)));
  return read_info(device_info, &info);
}

static gpu_status run_lapack_in_scope(lapack_job job) {
  gpu_scope scope = {0};
  const gpu_status status = run_lapack(&scope, job);
  gpu_scope_close(&scope);
  return status;
}

gpu_status cuda_geqrf(gpu_dtype type, int rows, int columns, void *a, void *taus) {
  return run_lapack_in_scope((lapack_job){type, rows, columns, -1, a, taus});
}

gpu_status cuda_orgqr(gpu_dtype type, int rows, int columns, int reflectors, void *a,
                      const void *taus) {
  return run_lapack_in_scope((lapack_job){type, rows, columns, reflectors, a, (void *)taus});
}
