/* Signals and queues. All work is done when it is submitted, so nothing ever waits. */
#include "stand_in.h"

struct hsa_record hsa_record;

struct queue {
  hsa_queue_t public;
  uint64_t agent;
  _Atomic uint64_t written, read;
};

struct signal {
  _Atomic hsa_signal_value_t value;
  struct queue *queue; /* if it is a doorbell */
};

static struct signal *signal_of(hsa_signal_t signal) { return (struct signal *)signal.handle; }

void complete(hsa_signal_t signal) {
  if (signal.handle)
    signal_of(signal)->value--;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *signal) {
  struct signal *made = calloc(1, sizeof *made);
  require(made, "out of memory");
  made->value = initial_value;
  signal->handle = (uintptr_t)made;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  free(signal_of(signal));
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t signal) {
  return signal_of(signal)->value;
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint,
                                             hsa_wait_state_t wait_state_hint) {
  require(signal_of(signal)->value == compare_value, "a wait would never end");
  return compare_value;
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  signal_of(signal)->value = value;
}

void hsa_signal_subtract_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  signal_of(signal)->value -= value;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void *arg) {
  handler(signal_of(signal)->value, arg);
  return HSA_STATUS_SUCCESS;
}

static void launch(const struct queue *queue, const hsa_kernel_dispatch_packet_t *packet) {
  enum { MOST_TEAM_BYTES = 64 << 10, MOST_THREADS = 1024 };
  require(owner_of((void *)packet->kernel_object) == queue->agent, "a kernel is another GPU's");
  require(packet->group_segment_size <= MOST_TEAM_BYTES, "a team asks for too much memory");
  require(packet->workgroup_size_x > 0 && packet->workgroup_size_x <= MOST_THREADS,
          "a team has a bad size");
  require(packet->grid_size_x > 0, "a launch has no teams");
  hsa_record.launches++;
  hsa_record.last_agent = queue->agent;
}

/* libomptarget rings doorbells with this, and nothing else. */
void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  struct queue *queue = signal_of(signal)->queue;
  require(queue, "a signal is no doorbell");
  for (; queue->read <= (uint64_t)value; queue->read++) {
    const hsa_kernel_dispatch_packet_t *packet =
        (hsa_kernel_dispatch_packet_t *)queue->public.base_address +
        queue->read % queue->public.size;
    if ((uint8_t)packet->header == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      launch(queue, packet);
    complete(packet->completion_signal);
  }
}

hsa_status_t
hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                 void (*callback)(hsa_status_t status, hsa_queue_t *source, void *data), void *data,
                 uint32_t private_segment_size, uint32_t group_segment_size, hsa_queue_t **queue) {
  struct queue *made = calloc(1, sizeof *made + size * sizeof(hsa_kernel_dispatch_packet_t));
  require(made, "out of memory");
  made->public = (hsa_queue_t){.base_address = made + 1, .size = size};
  made->agent = agent.handle;
  hsa_amd_signal_create(0, 0, NULL, 0, &made->public.doorbell_signal);
  signal_of(made->public.doorbell_signal)->queue = made;
  *queue = &made->public;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *queue) {
  hsa_signal_destroy(queue->doorbell_signal);
  free(queue);
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *queue) {
  return ((const struct queue *)queue)->read;
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *queue, uint64_t value) {
  return (((struct queue *)queue)->written += value) - value;
}
