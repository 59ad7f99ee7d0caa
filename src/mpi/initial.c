#include "src/mpi/initial.h"

#include "src/mpi/steps.h"
#include <string.h>
#include <sumac/detail/long_sum.h>

/* Leaves out the padding of a location, which equal values need not share. */
static size_t significant_bytes(const struct part *part, bool is_accumulator, size_t size) {
  if (!part->locates || size != sizeof(sumac_location_f64))
    return size;
  const sumac_type value = sumac_result_type(part->op, part->input) >> 24 & 15;
  /* Narrow types accumulate in 32 bits. */
  const bool widened = is_accumulator && sumac_type_size(value) < sizeof(int32_t);
  return sizeof(int64_t) + (widened ? sizeof(int32_t) : sumac_type_size(value));
}

/* Selecting every element copies a view of any layout, from anywhere. */
static sumac_status fetch(sumac_queue *q, const sumac_view *view, int64_t count, void *values) {
  static const uint8_t yes = 1;
  static const int64_t no_strides[SUMAC_MAX_RANK];
  int64_t selected = 0;
  const sumac_status status = sumac_select(
      q, *view, sumac_on_host(sumac_strided(&yes, SUMAC_U8, view->rank, view->extents, no_strides)),
      sumac_on_host(sumac_vector(values, view->type, count)), &selected);
  return status
             ? sumac_fail(status, "initial: copying it to the host failed (%s)", sumac_last_error())
             : sumac_mpi_settle(q, status);
}

static void sign_values(sumac_mpi_request *request, bool is_accumulator, size_t size,
                        int64_t count) {
  const struct part *const part = &request->layout.parts[0];
  for (int64_t i = 0; i < count; i++) {
    void *const value = (char *)request->scratch.data + (size_t)i * size;
    /* Equal sums have equal words only once they are carried. */
    if (part->exact && size == sizeof(sumac_exact))
      sumac_long_sum_carry(((sumac_exact *)value)->words);
    sumac_mpi_sign_bytes(&request->layout.signature, TOPIC_INITIAL, value,
                         significant_bytes(part, is_accumulator, size));
  }
}

sumac_status sumac_mpi_take_initial(sumac_mpi_request *request, sumac_queue *q,
                                    const sumac_options *options, sumac_view *initial) {
  *initial = options->initial;
  const int64_t count = sumac_mpi_elements(initial);
  const size_t size = sumac_type_size(initial->type);
  /* The call's own checks refuse a view that is given and has no sound values. */
  if (count <= 0 || size == 0 || size > sizeof request->initial)
    return SUMAC_OK;
  const bool is_accumulator = options->flags & SUMAC_INITIAL_ACCUMULATOR;
  sumac_mpi_sign(&request->layout.signature, TOPIC_INITIAL,
                 (uint64_t)initial->type << 1 | is_accumulator);
  const int64_t piece = count < PIECE_BYTES / (int64_t)size ? count : PIECE_BYTES / (int64_t)size;
  const struct shape shape = sumac_mpi_shape(initial, 0);
  sumac_status status = sumac_mpi_reserve(&request->scratch, (size_t)piece * size);
  for (int64_t first = 0; first < count && !status;) {
    const struct box box = sumac_mpi_box(&shape, first, piece);
    sumac_view some = *initial;
    sumac_mpi_cut(&some, 0, &box, NULL);
    status = fetch(q, &some, box.count, request->scratch.data);
    if (!status)
      sign_values(request, is_accumulator, size, box.count);
    first += box.count;
  }
  if (!status && count == 1)
    *initial = sumac_on_host(
        sumac_scalar(memcpy(&request->initial, request->scratch.data, size), initial->type));
  return status;
}
