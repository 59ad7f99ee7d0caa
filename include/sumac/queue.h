/* Queues and devices. Part of <sumac/sumac.h>. */
#ifndef SUMAC_QUEUE_H
#define SUMAC_QUEUE_H

#include <sumac/types.h>

/* A queue chooses the executor, owns the scratch memory, and runs its calls in order. Any thread
 * may use it; separate queues run at the same time. */
typedef struct sumac_queue sumac_queue;

typedef enum sumac_executor {
  /* Where the main input lives, unless SUMAC_EXECUTOR says otherwise. */
  SUMAC_EXECUTOR_AUTO = 0,
  /* The CPU. Operands on a device, mapped ones too, are staged from and to it. */
  SUMAC_EXECUTOR_CPU = 1,
  /* One device. Host operands are staged to it, and it never falls back to the CPU. */
  SUMAC_EXECUTOR_DEVICE = 2
} sumac_executor;

/* For `device`: the calling thread's OpenMP default device when the queue is created. */
#define SUMAC_DEFAULT_DEVICE (-1)

/* All zero is the default: automatic and blocking. */
typedef struct sumac_queue_options {
  size_t size;      /* sizeof(sumac_queue_options); 0 stands for its size in release 1.0 */
  int32_t executor; /* a sumac_executor */
  int32_t device;   /* the OpenMP device number; must be 0 without SUMAC_EXECUTOR_DEVICE */
  /* Nonzero: calls check their arguments and return; the work runs later, in order. Arrays,
   * initial values and results must then outlive the work, but views and options need not. A call
   * waits while 1024 earlier ones have yet to run. */
  int32_t non_blocking;
  /* A sumac_memory that stands for SUMAC_MEMORY_AUTO in every array given to this queue.
   * SUMAC_MEMORY_DEVICE needs SUMAC_EXECUTOR_DEVICE. */
  int32_t memory;
} sumac_queue_options;

/* Makes a queue. `options` may be NULL. */
SUMAC_API sumac_status sumac_queue_create(const sumac_queue_options *options, sumac_queue **queue);

/* Makes a queue on a cudaStream_t or a hipStream_t, which must outlive it. Its calls are ordered on
 * that stream. On a CUDA stream they return at once, and can be captured in a graph. Results in
 * host memory are valid after sumac_queue_wait(), which also reports bad data. */
SUMAC_API sumac_status sumac_queue_on_stream(void *stream, sumac_queue **queue);

/* The queue that stands for OpenMP's if(target: condition). That is NULL if the condition holds.
 * Otherwise its calls run on the CPU, on the host's copy of a mapped array. Like NULL, it blocks,
 * serves any number of threads at once, and need not be destroyed. */
SUMAC_API sumac_queue *sumac_if_target(int condition);

/* Waits for the queue's work, frees the queue and returns what the wait did. NULL is allowed. */
SUMAC_API sumac_status sumac_queue_destroy(sumac_queue *q);

/* Returns when all earlier calls have run, with the first failure among them, which it clears.
 * Calls that are queued behind a failure are dropped, since they may depend on its result. */
SUMAC_API sumac_status sumac_queue_wait(sumac_queue *q);

/* Sets *done to whether sumac_queue_wait() would return at once. It clears no failure. */
SUMAC_API sumac_status sumac_queue_poll(sumac_queue *q, int *done);

/* Queues a call of function(data). A status other than SUMAC_OK fails the queue. The function
 * must not wait for, or submit to, the queue that runs it. On a CUDA stream it runs as a host
 * function, and so must call neither CUDA nor Sumac. */
SUMAC_API sumac_status sumac_queue_call(sumac_queue *q, sumac_status (*function)(void *data),
                                        void *data);

/* Allocates memory on the queue's executor. For an automatic queue (or NULL) that is the default
 * device if Sumac can run there, and else the host. A queue whose `memory` is SUMAC_MEMORY_HOST
 * always allocates on the host. Every call recognises the pointer. */
SUMAC_API sumac_status sumac_alloc(sumac_queue *q, size_t bytes, void **pointer);

/* Waits for the queue's work, then frees what sumac_alloc() gave. NULL is allowed. */
SUMAC_API sumac_status sumac_free(sumac_queue *q, void *pointer);

/* Copies bytes, in order with the queue's other calls. Each side may be host memory or a device
 * allocation. A mapped host address means the host copy. The two must not overlap. */
SUMAC_API sumac_status sumac_copy(sumac_queue *q, void *destination, const void *source,
                                  size_t bytes);

/* How many devices there are; 0 in a CPU-only build. They have OpenMP's numbers in a program that
 * has `target` regions, and else CUDA's. */
SUMAC_API int sumac_device_count(void);

/* SUMAC_OK if the library can run on `device`, which may be SUMAC_DEFAULT_DEVICE; else
 * sumac_last_error() says why and what to do. */
SUMAC_API sumac_status sumac_device_check(int device);

/* Writes what sumac-info prints (devices, built architectures, ISA, executor) as snprintf would,
 * and the length of the whole text to *length unless that is NULL. */
SUMAC_API sumac_status sumac_describe(char *text, size_t capacity, size_t *length);

#endif
