// Starts the team kernels for QR.
#pragma once

#include "base/array.h"
#include "math/linalg/reflection_job.h"

static inline void *gpu_qr_element(const gpu_qr_job *qr, const void *data, int64_t place) {
  return (char *)data + place * (int64_t)gpu_dtype_size(qr->type);
}

// As in Octave, P is double if it is a matrix.
static inline gpu_dtype gpu_type_of_p(gpu_dtype type, bool is_matrix) {
  return gpu_float_type(!is_matrix && gpu_is_single(type), false);
}

// Device memory for so many elements in each page.
static inline gpu_status gpu_new_for_pages(gpu_scope *scope, const gpu_qr_job *qr, int64_t elements,
                                           void **result) {
  return gpu_scratch(scope, GPU_DEVICE, elements * qr->pages, gpu_dtype_size(qr->type), result);
}

// Pivots by whichever of the methods below suits the pages.
gpu_status gpu_pivot_pages(gpu_scope *scope, const gpu_reflection_job *job);
// The same, without rounds.
gpu_status gpu_pivot_directly(gpu_scope *scope, const gpu_reflection_job *job);

typedef gpu_status (*gpu_pivoting_method)(gpu_scope *scope, const gpu_reflection_job *job);

// Pivots so many pages at once, each part in a scope of its own.
gpu_status gpu_pivot_by_parts(gpu_scope *scope, const gpu_reflection_job *job, int64_t at_once,
                              gpu_pivoting_method method);

// Whether a team can hold one of these pages.
bool gpu_team_holds_page(gpu_scope *scope, const gpu_qr_job *job);
// It pivots if the job has a P.
gpu_status gpu_reflect_pages(gpu_scope *scope, const gpu_reflection_job *job);
// So few teams leave a card idle while they wait for far memory.
enum { GPU_FEW_LARGE_PAGES = 16 };
// Pivots larger pages, each with one team.
bool gpu_suits_large_pages(gpu_scope *scope, const gpu_qr_job *job);
// Whether so much of a page stays in that team's near memory that no other way is quicker.
bool gpu_page_is_mostly_near(gpu_scope *scope, const gpu_qr_job *job);
gpu_status gpu_pivot_large_pages(gpu_scope *scope, const gpu_reflection_job *job);
// Pivots pages of any size whose sides fit into 30 bits, with a launch for each step.
gpu_status gpu_pivot_step_by_step(gpu_scope *scope, const gpu_reflection_job *job);
// Pivots by forecasts and plain QR, which suits larger pages whose R is not tall.
bool gpu_suits_rounds(gpu_scope *scope, const gpu_qr_job *job);
gpu_status gpu_pivot_in_rounds(gpu_scope *scope, const gpu_reflection_job *job);
