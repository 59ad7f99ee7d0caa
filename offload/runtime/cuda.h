/* The CUDA driver API, as far as Sumac needs it. The library does not link the driver. The numbers
 * are those of cuda.h, and each function gives 0 or an error. */
#pragma once

#include <stdbool.h>
#include <sumac/types.h>

enum {
  SUMAC_CUDA_OUT_OF_MEMORY = 2,
  SUMAC_CUDA_NO_BINARY_FOR_GPU = 209,
  SUMAC_CUDA_NOT_READY = 600,

  SUMAC_CUDA_POINTER_CONTEXT = 1,
  SUMAC_CUDA_POINTER_MEMORY_TYPE = 2,
  SUMAC_CUDA_POINTER_BUFFER_ID = 7,
  SUMAC_CUDA_POINTER_IS_MANAGED = 8,
  SUMAC_CUDA_POINTER_DEVICE_ORDINAL = 9,
  SUMAC_CUDA_MEMORY_TYPE_DEVICE = 2,

  SUMAC_CUDA_MULTIPROCESSORS = 16,
  SUMAC_CUDA_MAJOR = 75,
  SUMAC_CUDA_MINOR = 76,
  SUMAC_CUDA_TEAM_BYTES_OF_MULTIPROCESSOR = 81,
  SUMAC_CUDA_PAGEABLE_MEMORY_ACCESS = 88,

  SUMAC_CUDA_FUNCTION_STATIC_TEAM_BYTES = 1,
  SUMAC_CUDA_FUNCTION_REGISTERS = 4,
  SUMAC_CUDA_FUNCTION_MOST_TEAM_BYTES = 8,

  SUMAC_CUDA_SCHEDULING_BITS = 7,
  SUMAC_CUDA_SCHEDULE_BLOCKING = 4,
  SUMAC_CUDA_HOST_PORTABLE = 1,
  SUMAC_CUDA_STREAM_NON_BLOCKING = 1,
  SUMAC_CUDA_STREAM_PER_THREAD = 2, /* the last of the handles that stand for a default stream */
  SUMAC_CUDA_CAPTURE_ACTIVE = 1,
  SUMAC_CUDA_CAPTURE_RELAXED = 2,
  SUMAC_CUDA_NO_DESTRUCTOR_SYNC = 1,
  SUMAC_CUDA_USER_OBJECT_MOVE = 1,
  SUMAC_CUDA_LAUNCH_BUFFER = 1,
  SUMAC_CUDA_LAUNCH_BUFFER_SIZE = 2
};

extern struct sumac_cuda {
  int (*init)(unsigned flags);
  int (*error_name)(int error, const char **name);
  int (*count)(int *count);
  int (*name)(char *name, int capacity, int gpu);
  int (*attribute)(int *value, int attribute, int gpu);
  int (*pointer_attributes)(unsigned count, const int *attributes, void **values,
                            const void *address);

  int (*primary_state)(int gpu, unsigned *flags, int *active);
  int (*set_primary_flags)(int gpu, unsigned flags);
  int (*retain_primary)(void **context, int gpu);
  int (*get_current)(void **context);
  int (*set_current)(void *context);
  int (*current_gpu)(int *gpu);

  int (*allocate)(void **data, size_t bytes);
  int (*free)(void *data);
  int (*allocate_pinned)(void **data, size_t bytes, unsigned flags);
  int (*free_pinned)(void *data);
  int (*copy)(void *to, const void *from, size_t bytes, void *stream);
  int (*fill_words)(void *to, unsigned word, size_t count, void *stream);

  int (*load_module)(void **module, const void *image);
  int (*get_function)(void **function, void *module, const char *name);
  int (*function_attribute)(int *value, int attribute, void *function);
  int (*set_function_attribute)(void *function, int attribute, int value);
  int (*launch)(void *function, unsigned teams, unsigned teams_y, unsigned teams_z,
                unsigned threads, unsigned threads_y, unsigned threads_z, unsigned team_bytes,
                void *stream, void **parameters, void **extra);
  int (*launch_on_host)(void *stream, void (*function)(void *data), void *data);

  int (*create_stream)(void **stream, unsigned flags);
  int (*destroy_stream)(void *stream);
  int (*context_of_stream)(void *stream, void **context);
  int (*query_stream)(void *stream);
  int (*wait_for_stream)(void *stream);

  int (*exchange_capture_mode)(int *mode);
  int (*capture_info)(void *stream, int *state, uint64_t *number, void **graph, void *dependencies,
                      size_t *dependency_count);
  int (*create_user_object)(void **object, void *data, void (*release)(void *data),
                            unsigned references, unsigned flags);
  int (*give_to_graph)(void *graph, void *object, unsigned references, unsigned flags);
} sumac_cuda;

/* Whether the driver loads. That neither starts it nor touches a GPU. */
bool sumac_has_cuda(void);

/* Fails with a message that names the error, unless that is 0. */
sumac_status sumac_cuda_status(int error, const char *action);

/* The thread's context, or NULL; and putting it back. Both do nothing without the driver. */
void *sumac_current_context(void);
void sumac_restore_context(void *context);
