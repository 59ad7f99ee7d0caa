/* A context on a device: its scratch and its stream. */
#pragma once

#include "offload/runtime/constants.h"
#include "offload/runtime/tuning.h"
#include "src/core/executor.h"

enum {
  SUMAC_TICKETS = 1 << 16,
  SUMAC_SHARED_EXACT_SUMS = 1024,
  SUMAC_PARTIAL_BYTES = 3 << 20,
  SUMAC_NODE_BYTES = 2 << 20,
  SUMAC_ZEROED_BYTES = SUMAC_TICKETS * sizeof(uint32_t) +
                       SUMAC_SHARED_EXACT_SUMS * sizeof(sumac_exact) + SUMAC_NODE_BYTES,
  SUMAC_CACHED_FUNCTIONS = 512
};

/* In device memory: what one launch leaves for the next. */
struct sumac_handover {
  sumac_any_value carries[2]; /* of a scan's passes, in turn */
  struct sumac_layout runs;   /* of the segments that a selection has found */
  int64_t last_offset;        /* of those */
  struct sumac_halt halt;
  uint32_t doubts; /* see sumac_launch */
};

/* In pinned memory: what kernels tell the host. */
struct sumac_mailbox {
  /* The result of SUMAC_LAUNCH_TAGGED. No word has an epoch above the context's. */
  _Atomic uint64_t tagged[SUMAC_MOST_TAGGED_BYTES / 4];
  struct sumac_refusal refusal;
  uint32_t sift_again;
  sumac_any_value untagged;
  _Alignas(16) char constants[SUMAC_PINNED_CONSTANTS][SUMAC_CONSTANT_BYTES];
};

struct sumac_device {
  struct sumac_context context;
  int number, multiprocessors;
  struct sumac_tuning tuning;

  bool is_direct;
  uint64_t life;
  void *cuda_context; /* NULL on any other vendor's device */
  struct sumac_ordering ordering;
  void *stream;

  /* Device memory. Tickets and exact sums are zero between kernels. Partials hold anything. Nodes
   * hold only the tagged words of nodes.h, none with an epoch above this one. */
  uint32_t *tickets;
  sumac_exact *exact_sums;
  uint64_t *nodes;
  void *partials;
  struct sumac_handover *handover;
  uint32_t epoch;

  struct sumac_mailbox *mailbox;
  /* The one result that the next wait owes the host. */
  struct sumac_debt {
    struct sumac_delivery {
      void *to;
      size_t offset, size;
    } parts[2];
    size_t size;    /* 0 if there is none */
    uint32_t epoch; /* 0 if it is not tagged */
    bool is_last;   /* nothing has started since its kernel */
  } debt;

  struct sumac_constants constants;
  uint32_t removed_binaries;
  struct sumac_cached_function {
    const void *region;
    void *function;
    int team_bytes; /* 0 until it is asked for */
  } functions[SUMAC_CACHED_FUNCTIONS];
};

static inline struct sumac_device *sumac_device_of(struct sumac_context *context) {
  return (struct sumac_device *)context;
}

static inline bool sumac_is_recording(const struct sumac_device *device) {
  return device->ordering.kind == SUMAC_RECORDING;
}

sumac_status sumac_open_device(int owner, struct sumac_ordering ordering,
                               struct sumac_context **context);
void sumac_close_device(struct sumac_context *context);

/* How many nodes of this size there is room for: each word holds four of its bytes. */
static inline int64_t sumac_most_nodes(int64_t size) {
  return SUMAC_NODE_BYTES / ((size + 3) / 4 * 8);
}

/* How many tiles can look back in one launch. The upper levels add a thirty-first to their nodes.
 */
static inline int64_t sumac_most_tiles(int64_t size) { return sumac_most_nodes(size) / 32 * 31; }

/* The flags that carry a fresh epoch, for one launch that publishes nodes or tags its result. */
sumac_status sumac_device_next_epoch(struct sumac_device *device, int64_t *flags);

/* Numbers a launch that may refuse its data. From here on, kernels look whether one has. */
sumac_status sumac_begin_check(struct sumac_device *device, uint32_t *check);
sumac_status sumac_resume_device(struct sumac_context *context);
