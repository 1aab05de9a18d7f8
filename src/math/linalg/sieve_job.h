// Picks the greatest of a page's keys, which differ from each other unless they are 0. A team has a
// stretch of one page's.
#pragma once

#include "math/kernel/team_call.h"

enum { GPU_SIEVE_STRETCH = 4096 };

typedef struct {
  int count, stretches, room; // of keys in a page, of teams for them, and of keys from each team
  const uint64_t *keys;
  uint64_t *kept;
  unsigned long long *dropped;
} gpu_sieve_job;
