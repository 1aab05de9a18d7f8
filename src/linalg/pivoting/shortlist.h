// Foresees the pivots of a page so wide that A'*A would be too large. What is left of a column only
// shrinks, so steps can be taken among the longest columns for as long as these stay ahead.
#pragma once

#include "linalg/pivoting/gram.h"

// The one page has been scaled, and has over twice as many columns as rows. It gets its `taken_at`.
gpu_status gpu_take_steps_by_shortlists(gpu_scope *scope, gpu_gram_job *all);
