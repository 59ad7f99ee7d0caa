/* All that the rest of the library sees of the CPU or of the devices: one table each. */
#pragma once

#include "src/core/task.h"
#include <stdio.h>

enum { SUMAC_MAX_DEVICES = 64 };

/* The SUMAC_ variables. */
struct sumac_settings {
  sumac_executor executor;
  enum sumac_isa isa; /* SUMAC_ISAS asks for the best */
  bool directive, verbose;
  bool keep_wait_mode;
};

/* The first member of what an executor keeps for one line of work on one device: its scratch, and
 * the order of its tasks. One thread uses it at a time. */
struct sumac_context {
  const struct sumac_executor_table *executor;
  int device;
};

/* Begins a task whose ports are within the executor's reach, and that it takes. It may return
 * early: tasks of one context run in order, and `wait` ends them. A task with a reply is waited for
 * before the next starts. */
typedef sumac_status sumac_starter(struct sumac_context *context, const struct sumac_task *task);

struct sumac_executor_table {
  /* Called once, ahead of all but `count`. It settles what the settings leave open, and says
   * whether it can do as they ask. */
  bool (*configure)(struct sumac_settings *settings);

  /* Devices, of which the host's table knows nothing. */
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

  /* Memory. Pinned memory is the host's, within a device's reach. NULL if there is none left. */
  void *(*allocate)(int device, bool pinned, size_t bytes);
  void (*free)(int device, bool pinned, void *data);
  /* Done when it returns. A device's takes the host at either end. */
  sumac_status (*copy)(struct sumac_address to, struct sumac_address from, size_t bytes);
  sumac_status (*open)(int device, struct sumac_context **context);
  void (*close)(struct sumac_context *context);

  /* The host's alone: fills in its side of bound->op, which a device's call needs too. With
   * `in_double`, no kernel rounds to a float on the way. */
  void (*bind)(struct sumac_operator *bound, bool in_double);

  /* Whether its kernels do a port's conversion, which is otherwise staged. */
  bool (*takes)(const struct sumac_task *task, int port);
  int64_t longest[SUMAC_KINDS]; /* reduced space of one task; 0 for any */
  sumac_starter *start[SUMAC_KINDS];
  int64_t longest_flat; /* the host's alone: it takes every flat reduction up to this length */
  bool (*takes_flat)(const struct sumac_flat *flat);
  /* As `start`. The host needs no context for it. */
  sumac_status (*flat)(struct sumac_context *context, const struct sumac_flat *flat);
  sumac_status (*wait)(struct sumac_context *context);
};
