// Foresees the pivots of pages so wide that A'*A would be too large. What is left of a column only
// shrinks, so steps can be taken among the longest columns for as long as these stay ahead.
#pragma once

#include "linalg/pivoting/gram.h"

// The columns have their sizes, and are more than the rows. The job gets `taken_at` and `taken`.
gpu_status gpu_take_steps_by_shortlists(gpu_scope *scope, gpu_gram_job *all);
