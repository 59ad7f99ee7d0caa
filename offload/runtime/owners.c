#include "offload/runtime/owners.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/openmp.h"
#include "src/core/error.h"
#include "src/core/float_mode.h"
#include <pthread.h>

/* A context that is reset keeps its handle, and a new one may get the handle of one that is gone.
 * But no allocation outlives its context, and none gets another's number. So the number of a small
 * one is the owner's life. */
static struct owner {
  void *_Atomic context;
  _Atomic int device;
  void *_Atomic canary;
  _Atomic uint64_t life;
  void *side_stream;
} owners[SUMAC_OWNERS];

enum { FIRST_OTHER = SUMAC_MAX_DEVICES + 1 };
static _Atomic int owner_end = FIRST_OTHER;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int sumac_device_of_owner(int owner) {
  return owner < FIRST_OTHER ? owner - 1 : owners[owner].device;
}

void *sumac_context_of(int owner) { return owners[owner].context; }
void *sumac_side_stream(int owner) { return owners[owner].side_stream; }

static int ordinal_of(int device) { return (int)sumac_known_device(device)->handle; }

static uint64_t number_of_allocation(const void *address) {
  static const int attribute = SUMAC_CUDA_POINTER_BUFFER_ID;
  uint64_t number = 0;
  void *value = &number;
  return address && sumac_cuda.pointer_attributes(1, &attribute, &value, address) == 0 ? number : 0;
}

uint64_t sumac_life_of(int owner) {
  /* A forked child has no devices, and must leave its parent's alone. */
  if (sumac_count_devices() == 0)
    return 0;
  if (sumac_known_device(sumac_device_of_owner(owner))->vendor != &sumac_nvidia)
    return 1;
  const uint64_t life = owners[owner].life;
  return number_of_allocation(owners[owner].canary) == life ? life : 0;
}

/* Retaining a primary context that is not active would start it. */
static bool is_primary(int device, void *context) {
  struct owner *primary = &owners[sumac_primary_owner(device)];
  unsigned flags = 0;
  int active = 0;
  void *handle = NULL;
  if (!sumac_life_of(sumac_primary_owner(device)) &&
      sumac_cuda.primary_state(ordinal_of(device), &flags, &active) == 0 && active &&
      sumac_cuda.retain_primary(&handle, ordinal_of(device)) == 0)
    primary->context = handle;
  return primary->context == context;
}

static int look_up(int device, const void *context) {
  if (owners[sumac_primary_owner(device)].context == context)
    return sumac_primary_owner(device);
  for (int owner = FIRST_OTHER; owner < owner_end; owner++)
    if (owners[owner].context == context && owners[owner].device == device)
      return owner;
  return 0;
}

/* With no number left, the primary context serves: it can reach the other's memory. */
static int admit(int device, void *context) {
  if (is_primary(device, context))
    return sumac_primary_owner(device);
  int owner = owner_end;
  for (int old = FIRST_OTHER; owner == SUMAC_OWNERS && old < SUMAC_OWNERS; old++)
    if (owners[old].life && !sumac_life_of(old))
      owner = old;
  if (owner == SUMAC_OWNERS)
    return sumac_primary_owner(device);
  owners[owner].device = device;
  owners[owner].context = context;
  owners[owner].life = 0;
  owner_end += owner == owner_end;
  return owner;
}

int sumac_find_owner(int device, void *context) {
  if (!sumac_is_direct(device))
    return sumac_primary_owner(device);
  const bool is_threads = !context;
  context = is_threads ? sumac_current_context() : context;
  int owner = context ? look_up(device, context) : sumac_primary_owner(device);
  if (owner)
    return owner;
  int ordinal = -1;
  if (is_threads && (sumac_cuda.current_gpu(&ordinal) != 0 || ordinal != ordinal_of(device)))
    return sumac_primary_owner(device);
  pthread_mutex_lock(&lock);
  owner = look_up(device, context);
  owner = owner ? owner : admit(device, context);
  pthread_mutex_unlock(&lock);
  return owner;
}

int sumac_owner_for(int device) { return sumac_find_owner(device, NULL); }

/* libomptarget asks for blocking waits, which add 20 to 150 microseconds to each. */
static void speed_up_waits(int ordinal) {
  unsigned flags = 0;
  int active = 0;
  if (!sumac_device_settings.keep_wait_mode && sumac_has_openmp() &&
      sumac_cuda.primary_state(ordinal, &flags, &active) == 0 &&
      (flags & SUMAC_CUDA_SCHEDULING_BITS) == SUMAC_CUDA_SCHEDULE_BLOCKING)
    sumac_cuda.set_primary_flags(ordinal, flags & ~(unsigned)SUMAC_CUDA_SCHEDULING_BITS);
}

static sumac_status begin_life(int number) {
  struct owner *owner = &owners[number];
  const int device = sumac_device_of_owner(number);
  if (owner->life && !sumac_is_direct(device))
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "device: %d has been reset, which OpenMP's runtime does not survive", device);
  void *context = owner->context;
  int error = 0;
  if (number < FIRST_OTHER) {
    error = sumac_cuda.retain_primary(&context, ordinal_of(device));
    speed_up_waits(ordinal_of(device));
  }
  void *canary = NULL;
  if (!error)
    error = sumac_cuda.set_current(context);
  if (!error)
    error = sumac_cuda.allocate(&canary, 1);
  if (!error)
    error = sumac_cuda.create_stream(&owner->side_stream, SUMAC_CUDA_STREAM_NON_BLOCKING);
  if (error)
    return sumac_cuda_status(error, "starting its context");
  owner->context = context;
  owner->canary = canary;
  owner->life = number_of_allocation(canary);
  return SUMAC_OK;
}

sumac_status sumac_enter(int owner, struct sumac_visit *visit) {
  *visit = (struct sumac_visit){
      .is_cuda = sumac_known_device(sumac_device_of_owner(owner))->vendor == &sumac_nvidia,
      .capture_mode = SUMAC_CUDA_CAPTURE_RELAXED};
  if (!visit->is_cuda)
    return SUMAC_OK;
  visit->context = sumac_current_context();
  sumac_cuda.exchange_capture_mode(&visit->capture_mode);
  sumac_status status = SUMAC_OK;
  if (!sumac_life_of(owner)) {
    pthread_mutex_lock(&lock);
    /* A driver that starts up may compute. */
    const sumac_float_mode mode = sumac_enter_default_float_mode();
    status = sumac_life_of(owner) ? SUMAC_OK : begin_life(owner);
    sumac_restore_float_mode(mode);
    pthread_mutex_unlock(&lock);
  }
  if (status)
    sumac_leave(visit);
  else
    sumac_restore_context(owners[owner].context);
  return status;
}

void sumac_leave(const struct sumac_visit *visit) {
  if (!visit->is_cuda)
    return;
  int mode = visit->capture_mode;
  sumac_cuda.exchange_capture_mode(&mode);
  sumac_restore_context(visit->context);
}
