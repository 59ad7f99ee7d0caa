/* An array that a task reads or writes. */
#pragma once

#include "src/core/convert.h"

/* In place of a device number. */
enum { SUMAC_HOST = -1 };

struct sumac_address {
  void *data;
  int device;
};

struct sumac_port {
  void *data; /* valid on `device`; NULL if the port is absent */
  int device;
  sumac_type type; /* as the caller gave it. Executors go by the conversion */
  /* From the array's elements to those that the kernel takes or, if it is written, the other way.
   */
  struct sumac_conversion conversion;
  bool written;
  bool is_constant;    /* one value in host memory, which any executor takes as it is */
  bool is_overwritten; /* through another port, so the task must read a copy */
  int64_t slot_step;   /* see sumac_task.slots */
};

/* One that needs no conversion. */
static inline struct sumac_port sumac_make_port(void *data, int device, sumac_type type,
                                                bool written) {
  return (struct sumac_port){
      data, device, type, sumac_copy_of((int32_t)sumac_size_of(type)), written, .slot_step = 1};
}

/* The bytes of one of the array's elements. */
static inline int sumac_port_size(const struct sumac_port *port) {
  return port->written ? port->conversion.to_size : port->conversion.from_size;
}

/* NULL if the port is absent. */
static inline void *sumac_element_at(const struct sumac_port *port, int64_t offset) {
  return port->data ? (char *)port->data + offset * sumac_port_size(port) : NULL;
}

static inline struct sumac_address sumac_address_at(const struct sumac_port *port, int64_t offset) {
  return (struct sumac_address){sumac_element_at(port, offset), port->device};
}

static inline struct sumac_address sumac_host_address(void *data) {
  return (struct sumac_address){data, SUMAC_HOST};
}
