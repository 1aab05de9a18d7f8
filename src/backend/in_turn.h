// Launches the steps that can wait in the backlog (base/backlog.h). Each passes the checkpoint when
// it is asked for. None of them is declined once it has been prepared, and none reads host memory.
#pragma once

#include "backend/linalg_steps.h"
#include "backend/preconditioner_steps.h"
#include "math/ops/fourier_job.h"

GPU_BEGIN_C

gpu_status gpu_program_in_turn(gpu_scope *scope, const gpu_program *program);
gpu_status gpu_kernel_in_turn(gpu_scope *scope, const gpu_kernel_call *call);
gpu_status gpu_transform_in_turn(gpu_scope *scope, const gpu_fourier_job *job);
gpu_status gpu_product_in_turn(gpu_scope *scope, const gpu_gemm_job *job);
// x = T\x or T'\x, for contiguous columns.
gpu_status gpu_substitution_in_turn(gpu_scope *scope, const gpu_triangle *t, bool adjoint,
                                    int64_t columns, void *x);
gpu_status gpu_qr_in_turn(gpu_scope *scope, const gpu_qr_job *job);

GPU_END_C
