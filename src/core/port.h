/* An array that a task reads or writes. */
#pragma once

#include "src/core/convert.h"

/* In place of a device number. */
enum { SUMAC_HOST = -1 };

struct sumac_address {
  void *data;
  int device;
  int owner; /* see sumac_executor_table; 0 if it is not known */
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
  bool starts_anew;    /* a selection writes it from its first slot, whatever its tally was */
  int64_t slot_step;   /* see sumac_task.slots */
};

static inline struct sumac_address sumac_address_on(int device, void *data) {
  return (struct sumac_address){data, device, 0};
}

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
  return sumac_address_on(port->device, sumac_element_at(port, offset));
}

static inline struct sumac_address sumac_host_address(void *data) {
  return sumac_address_on(SUMAC_HOST, data);
}
