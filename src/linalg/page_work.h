// Householder QR of pages, a column at a time, over the back end's lines.
#pragma once

#include "backend/pages_steps.h"

// The workspace that suits the back end, within the cap on memory.
int64_t gpu_round_bytes(gpu_scope *scope);
// Calls `round` on as many of the pages at a time as suit the back end, with job->first_page and
// job->work.pages set, and with a scope of its own. job->work gives the size of a page.
gpu_status gpu_work_in_rounds(gpu_scope *scope, gpu_page_step_job job, int64_t pages,
                              gpu_status (*round)(gpu_scope *scope, gpu_page_step_job *job));
// Allocates job->work for the sizes that it holds.
gpu_status gpu_work_allocate(gpu_scope *scope, gpu_page_step_job *job);

// Runs a step on lines [first, end) of every page, or on its one line, or on its extras.
gpu_status gpu_work_lines(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step,
                          int64_t first, int64_t end);
gpu_status gpu_work_pages(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step);
gpu_status gpu_work_extras(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step);

// Looks for Ctrl-C after one of many steps, each of which passes over so many elements.
gpu_status gpu_let_interrupt_after(gpu_scope *scope, int64_t step, int64_t elements);
// Factors the columns. With `with_extras`, it multiplies the extras by Q' too.
gpu_status gpu_work_factor(gpu_scope *scope, gpu_page_step_job *job, bool pivoting,
                           bool with_extras);
// Multiplies the extras by Q, which is quicker if they are known to be the identity.
gpu_status gpu_work_apply_q(gpu_scope *scope, gpu_page_step_job *job, bool to_identity);
