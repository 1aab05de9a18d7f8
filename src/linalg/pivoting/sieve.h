// Picks about the greatest keys of each page, far sooner than a sort would.
#pragma once

#include "base/scope.h"

// All is on the device. A page's keys differ from each other, unless they are 0.
typedef struct {
  int count, pages;
  int room; // for the keys that a page keeps: at most 1024
  const uint64_t *keys;
  unsigned long long *dropped; // by page: it rises to the greatest key that is not kept
} gpu_sieve;

// The keys that are kept stay in order. They fill 7/8 or more of the room, if there are so many,
// and zeros follow them.
gpu_status gpu_sieve_keys(gpu_scope *scope, gpu_sieve sieve, const uint64_t **kept);
