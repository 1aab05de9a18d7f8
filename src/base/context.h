// Everything that the package knows about one device. A scope, an array, a buffer and a node each
// point to theirs. One thread at a time may use a context.
#pragma once

#include <sys/types.h>

#include "base/event.h"
#include "base/list.h"
#include "math/ops/fourier_job.h"
#include "math/ops/random_state.h"

GPU_BEGIN_C

typedef struct gpu_context gpu_context;

// How much freed memory the device keeps for later arrays.
typedef enum { GPU_CACHE_MAXIMUM, GPU_CACHE_BALANCED, GPU_CACHE_MINIMUM } gpu_cache_policy;

// The source of device memory, which is set when the device starts.
typedef struct {
  gpu_status (*allocate)(gpu_context *context, size_t bytes, void **data);
  void (*release)(gpu_context *context, void *data, size_t bytes);
  gpu_status (*measure_available)(gpu_context *context, size_t *bytes);
} gpu_device_allocator;

typedef struct {
  gpu_device_allocator allocator;
  struct gpu_buffer *live; // the first of a list of all device buffers
  size_t in_use, peak, total;
  size_t limit;        // a cap on `in_use`, which makes a large device behave like a small one
  unsigned generation; // the number of resets
  gpu_cache_policy cache_policy;
  // Frees what can be spared, when an allocation has failed. It may be NULL.
  gpu_status (*reclaim)(gpu_context *context);
  bool is_reclaiming;
} gpu_device_memory;

// What the embedding program supplies.
typedef struct {
  // Host results come from its allocator, so that it can adopt them.
  void *(*allocate)(size_t bytes);
  void (*release)(void *data);
  gpu_status (*check_interrupt)(void); // may be NULL
  // The CPU back end borrows its forward transform, which gives whole spectra. It may be NULL.
  gpu_status (*fourier)(const gpu_fourier_layout *layout, bool from_real, const void *from,
                        void *to);
} gpu_host_services;

typedef struct {
  int index;
  bool is_open;
  bool is_chosen; // by the user; otherwise the workers of a machine share out its cards
  int local_rank; // of this worker on its machine
  int multiprocessors;
  int holders;               // the solvers that are calling user code
  char fallback_reason[512]; // why the CPU stands in for a GPU
  bool fallback_unreported;
} gpu_device_choice;

typedef struct {
  gpu_random_state state;
  bool is_chosen;       // by the user
  pid_t seeded_process; // otherwise, the process that the seed was drawn for
} gpu_global_stream;

// While a routine is being compiled, nodes stand for values that do not exist yet. Nothing is then
// evaluated, and this answers whether a mask holds.
struct gpu_node;
typedef struct {
  gpu_status (*holds)(void *self, struct gpu_node *mask, bool *holds);
  void *self;
} gpu_oracle;

enum { GPU_MOST_TALLIED_BUFFERS = 8 };

// What expr/graph.h has counted since it was last cleared.
typedef struct {
  uint64_t clearings;
  int steps, reads, words, weight;
  bool has_whole_work, lacks_buffers;
  int buffer_count;
  const struct gpu_buffer *buffers[GPU_MOST_TALLIED_BUFFERS];
} gpu_tally;

// The state of deferred evaluation, which expr/scheduler.h reads. The lists are of nodes, oldest
// first.
typedef struct {
  gpu_list pending;        // held by the user's program, and not yet stored
  gpu_list unnamed;        // those of them that have not gone into a variable
  gpu_list hoarding;       // those that keep far more memory alive than they need
  size_t hoarded_bytes;    // by all of those
  gpu_list sums;           // those that wait for others to share their pass, held or not
  struct gpu_node *newest; // the last value that was returned or named, while it lasts
  uint64_t walks;          // through the graph so far; each marks nodes with its number
  struct gpu_node *spare;  // the first of a chain of freed nodes, which are kept for the next
  int spare_count;
  gpu_tally tally;
  int64_t steps_launched;
  bool fusion_is_off; // each of the user's operations is evaluated at once
  bool also_compiles; // each program is also compiled for a GPU
  gpu_oracle oracle;  // usually all NULL
} gpu_scheduler;

enum { GPU_MOST_HELD_BLOCKS = 128 };

// What a step that can wait is being asked to do. It gives GPU_PUT_OFF if it has not run.
typedef enum { GPU_RUN_NOW, GPU_RUN_IF_READY, GPU_ONLY_PREPARE } gpu_urgency;

// The steps that wait for a kernel to be compiled, which base/backlog.h looks after.
typedef struct {
  struct gpu_backlog_entry *first, *last;
  int count;
  double work;
  struct {
    void *data;
    size_t bytes;
  } held[GPU_MOST_HELD_BLOCKS];
  int held_count;
  size_t held_bytes;
  gpu_urgency urgency;
  int steps_under_way; // what they do themselves cannot wait
  bool is_running;
} gpu_backlog;

enum { GPU_SPARE_LISTS = 4 };

struct gpu_context {
  const struct gpu_backend *backend; // NULL until the device first starts
  struct cuda_state *cuda;           // the CUDA back end's own; NULL until that needs it
  gpu_device_choice device;
  gpu_device_memory memory;
  gpu_host_services host;
  gpu_global_stream random;
  gpu_scheduler scheduler;
  gpu_backlog backlog;
  int complex_inverses; // how many inverse Fourier transforms in a row have been complex

  gpu_total totals[GPU_EVENT_KINDS]; // of what has passed the checkpoint
  gpu_observer observer;

  // Of runtime/recording/. The first two are NULL unless work is being recorded, or replayed.
  struct gpu_recorder *recorder;
  struct gpu_player *player;
  int64_t graphs_launched;

  // Every operation opens a scope or two, so their lists are kept for the next.
  struct gpu_owned *spare_lists[GPU_SPARE_LISTS];
  int spare_list_count;
};

// A context with no device started. It must not move once it has been used.
gpu_context gpu_blank_context(void);

GPU_END_C
