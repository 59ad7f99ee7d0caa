/* The CUDA driver as a caller uses it: the real one, or the stand-in of ../driver. */
#ifndef TESTS_CUDA_H
#define TESTS_CUDA_H

#include "driver/stand_in.h"
#include "harness.h"

extern struct cuda {
  int (*init)(unsigned flags);
  int (*count)(int *count);
  int (*retain_primary)(void **context, int gpu);
  int (*reset_primary)(int gpu);
  int (*primary_state)(int gpu, unsigned *flags, int *active);
  int (*create_context)(void **context, unsigned flags, int gpu);
  int (*destroy_context)(void *context);
  int (*get_current)(void **context);
  int (*set_current)(void *context);
  int (*allocate)(void **data, size_t bytes);
  int (*allocate_managed)(void **data, size_t bytes, unsigned flags);
  int (*free)(void *data);
  int (*copy)(void *to, const void *from, size_t bytes, void *stream);
  int (*fill_words)(void *to, unsigned word, size_t count, void *stream);
  int (*launch_on_host)(void *stream, void (*function)(void *data), void *data);
  int (*create_stream)(void **stream, unsigned flags);
  int (*destroy_stream)(void *stream);
  int (*wait)(void *stream);
  int (*begin_capture)(void *stream, int mode);
  int (*end_capture)(void *stream, void **graph);
  int (*instantiate)(void **executable, void *graph, uint64_t flags);
  int (*launch_graph)(void *executable, void *stream);
  int (*destroy_graph)(void *graph);
  int (*destroy_executable)(void *executable);
} cuda;

/* Fills that in, and does not start the driver. False if there is none. */
bool load_cuda(void);

/* NULL unless the driver is the stand-in. */
struct stand_in_record *stand_in(void);

/* Makes the GPU's primary context current, and gives it. Skips the test if there is no such GPU. */
void *use_gpu(int gpu);

void *current_cuda_context(void);

/* One that does not follow the default stream. */
void *make_stream(void);

/* Ends the stream's capture, and gives a graph that can be launched. */
void *end_capture(void *stream);

/* Whether streams run ahead of the host, which through libomptarget they do not. */
bool runs_ahead(void);

#endif
