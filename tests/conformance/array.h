/* An operand: guarded host memory for the test, and a copy wherever the library is to find it. */
#ifndef TESTS_ARRAY_H
#define TESTS_ARRAY_H

#include "layout.h"
#include "number.h"

typedef enum placement {
  PLACE_HOST,
  PLACE_STATED_HOST,
  PLACE_STATED_DEVICE, /* on a host device this is the guarded memory itself */
  PLACE_ALLOCATED,     /* a device address that the library has to recognise */
  PLACE_MAPPED,        /* the host copy holds junk */
  PLACEMENT_COUNT
} placement;

extern const char *const PLACEMENT_NAMES[PLACEMENT_COUNT];

/* Where an array lies between its guard pages. */
typedef struct position {
  bool at_end;
  size_t gap; /* bytes between the guard page and the array */
} position;

/* Fills the margins of an input, where it reads as NaN or -1, and the whole of an output. */
enum { POISON = 0xff, UNWRITTEN = 0xa5 };

typedef struct array {
  const char *name;
  sumac_view local; /* for the test */
  sumac_view view;  /* for the library, after array_send() */
  placement placement;
  bool is_output;

  void *lowest; /* the element with the least address */
  int64_t span; /* how many elements' worth of memory begin there */
  char *block;  /* the span and its margins */
  size_t bytes;
  char *allocation, *device_block, *stale_block;
} array;

/* Gives memory to an array whose name, `local` (but for its data), placement and role are set. */
void array_create(array *a, position where);
void array_destroy(array *a);

void array_send(array *a);

/* Brings an output back. False if the library wrote to the host copy of a mapped array. */
bool array_fetch(array *a);

/* A dense copy of the elements, with the axes whose bits are set running fastest. */
void *array_elements(const array *a, unsigned last_axes);

void array_set(array *a, int64_t index, number value);

bool is_filled_with(const void *memory, size_t bytes, int byte);

#endif
