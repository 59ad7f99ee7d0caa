/* Device memory through OpenMP's own routines, so that tests do not rely on Sumac to place data. */
#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include "harness.h"

/* How many devices, counting from 0, Sumac can run on. */
int usable_devices(void);

/* Skips the current test unless there are that many. */
void require_devices(int count);

/* NULL if the device is full. Only a real GPU's driver recognises the pointer. */
void *device_alloc(size_t bytes, int device);
void device_free(void *pointer, int device);

void device_upload(void *destination, const void *source, size_t bytes, int device);
void device_download(void *destination, const void *source, size_t bytes, int device);

/* Whether they are OpenMP's, which those of the stand-in driver are not. */
bool devices_can_map(void);

/* Maps `host`, as `target enter data map(alloc:)` does, and returns the device's copy. */
void *device_map(const void *host, size_t bytes, int device);
void device_unmap(const void *host, void *copy, int device);

/* Host memory that is mapped to device 0 and copied there, if the back end is a device. */
typedef struct mirror {
  void *host, *copy;
  size_t bytes;
} mirror;
mirror mirror_begin(void *host, size_t bytes);
void mirror_send(const mirror *m);
void mirror_fetch(const mirror *m);
void mirror_end(const mirror *m);

/* The OpenMP settings of the calling thread, in the runtime that Sumac was linked with. */
void set_default_device(int device);
int default_device(void);
void set_thread_count(int threads);
int thread_count(void);

/* A new queue. `device` matters only to SUMAC_EXECUTOR_DEVICE. */
sumac_queue *make_queue(sumac_executor executor, int device, bool non_blocking);

#endif
