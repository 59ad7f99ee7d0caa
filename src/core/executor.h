/* All that the rest of the library sees of the CPU or of the devices: one table each. */
#pragma once

#include "src/core/task.h"
#include <stdio.h>

/* An *owner* holds a device's memory and runs its work. On NVIDIA that is a CUDA context, of which
 * a device may have several, and which the program may destroy. Their numbers start at 1, and 0 is
 * the host's. */
enum { SUMAC_MAX_DEVICES = 64, SUMAC_OWNERS = 128 };

/* The SUMAC_ variables. */
struct sumac_settings {
  sumac_executor executor;
  enum sumac_isa isa; /* SUMAC_ISAS asks for the best */
  bool directive, verbose;
  bool keep_wait_mode;
  bool through_openmp; /* NVIDIA too */
};

/* What a context's work is ordered on. */
struct sumac_ordering {
  enum {
    SUMAC_DEFAULT_STREAM,
    SUMAC_OWN_STREAM, /* which follows the default one */
    SUMAC_CALLERS_STREAM,
    SUMAC_RECORDING /* the caller's, while it is captured in a graph */
  } kind;
  void *stream; /* the caller's, and where it is */
  int device, owner;
  uint64_t life;
};

/* The first member of what an executor keeps for one line of work with one owner: its scratch, and
 * the order of its tasks. One thread uses it at a time. */
struct sumac_context {
  const struct sumac_executor_table *executor;
  int owner;
  bool runs_ahead; /* nothing may wait in the middle of a task, and no wait need follow it */
  /* A device's task that finds bad data says so here, and those behind it do nothing. */
  struct sumac_refusal *refusal;
  uint32_t checks; /* how many tasks that could have started since the last `resume` */
};

/* Begins a task whose ports are within the executor's reach, and that it takes. It may return
 * early: tasks of one context run in order, and `wait` ends them. */
typedef sumac_status sumac_starter(struct sumac_context *context, const struct sumac_task *task);

/* Streams, which only devices have. */
struct sumac_stream_table {
  /* Whether work for the device can run ahead of the host. If not, just `adopt` and `await` serve.
   */
  bool (*run_ahead)(int device);
  /* Fills in the device and owner of a caller's stream; SUMAC_HOST if it does not tell them. */
  sumac_status (*adopt)(struct sumac_ordering *ordering);
  sumac_status (*await)(const struct sumac_ordering *ordering);
  bool (*has_ended)(const struct sumac_ordering *ordering);
  /* Gives the number of the capture that the stream is in, or 0. */
  sumac_status (*capture)(const struct sumac_ordering *ordering, uint64_t *number);
  /* Has the graph of that capture call release(data), on any thread, once it can run no more. */
  sumac_status (*bequeath)(const struct sumac_ordering *ordering, void (*release)(void *data),
                           void *data);
  /* Has another thread call function(data) in order with the context's tasks. One that `checks`
   * may write the context's refusal. */
  sumac_status (*then)(struct sumac_context *context, void (*function)(void *data), void *data,
                       bool checks);
  bool (*is_idle)(struct sumac_context *context);
};

struct sumac_executor_table {
  /* Called once, ahead of all the rest. It settles what the settings leave open, and says whether
   * it can do as they ask. */
  bool (*configure)(struct sumac_settings *settings);

  /* Devices, of which the host's table knows nothing. */
  bool (*may_hold_data)(void); /* false if all addresses are the host's. It starts no driver */
  int (*count)(void);
  int (*default_device)(void);
  /* Whether kernels built for `architectures` (NULL: the library's own) can run there. If not, the
   * message says why and what to do. Nothing below may be given an unchecked device. */
  sumac_status (*check)(int device, const char *architectures);
  bool (*is_usable)(int device); /* the same for the library's own, with no message */
  void (*describe)(FILE *text);
  /* Finds the home of the bytes at->data + low .. high - 1: the device that they are allocated on
   * or, if there is a `view` of them, mapped to, or else the host. Of several mappings it takes the
   * one on at->device. */
  sumac_status (*locate)(const char *name, struct sumac_address *at, int64_t low, int64_t high,
                         const sumac_view *view);
  /* Whether the program's mappings to the device are the host's memory itself, and so cannot be
   * told from the rest of it. */
  bool (*has_unified_memory)(void);
  int (*owner_for)(int device); /* where no operand tells: the thread's, or else the primary one */
  /* A number that changes when the owner loses all that it holds, and is 0 until it is next used.
   */
  uint64_t (*life)(int owner);
  const struct sumac_stream_table *streams;

  /* Memory. Pinned memory is the host's, within a device's reach. NULL if there is none left. */
  void *(*allocate)(int owner, bool pinned, size_t bytes);
  void (*free)(int owner, bool pinned, void *data);
  sumac_status (*open)(int owner, struct sumac_ordering ordering, struct sumac_context **context);
  void (*close)(struct sumac_context *context);
  /* A device's alone, as `start`. Either end may be the host, unless it runs ahead. */
  sumac_status (*copy)(struct sumac_context *context, struct sumac_address to,
                       struct sumac_address from, size_t bytes);

  /* The host's alone: fills in its side of bound->op, which a device's call needs too. With
   * `in_double`, no kernel rounds to a float on the way. */
  void (*bind)(struct sumac_operator *bound, bool in_double);

  /* Whether its kernels do a port's conversion, which is otherwise staged. */
  bool (*takes)(const struct sumac_task *task, int port);
  /* Whether it finds the quantiles of such lines best in one task, and not in rounds. */
  bool (*takes_whole_lines)(int device, const struct sumac_plan *plan);
  bool (*finds_runs)(const sumac_op *op); /* a device's alone: whether it does SUMAC_RUNS */
  int64_t longest[SUMAC_KINDS];           /* reduced space of one task; 0 for any */
  sumac_starter *start[SUMAC_KINDS];
  int64_t longest_flat; /* the host's alone: it takes every flat reduction up to this length */
  bool (*takes_flat)(const struct sumac_flat *flat);
  /* As `start`. The host needs no context for it. Running ahead, the result must stay there. */
  sumac_status (*flat)(struct sumac_context *context, const struct sumac_flat *flat);
  sumac_status (*wait)(struct sumac_context *context);
  /* After a wait that followed some checks: lets tasks run again, whatever those found. */
  sumac_status (*resume)(struct sumac_context *context);
};
