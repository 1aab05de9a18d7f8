// Wraps the running back end and the host allocator, so that any one call of them can fail.
#pragma once

#include "math/portable.h"

GPU_BEGIN_C

// Fails call number `first` from now, counted from 1, and with `lasting` every later one too.
void fail_from(int64_t first, bool lasting);
// Takes the wrapping off. The name of what failed first, or NULL if no call got that far.
const char *stop_failing(void);

// Whether it did.
bool lose_context(void);

GPU_END_C
