/* What a rank gets from its place among the others. */
#include "src/core/float_mode.h"
#include "src/mpi/exchange.h"

sumac_status sumac_mpi_first_index(int64_t n, int64_t *first_index, MPI_Comm comm) {
  struct group group;
  sumac_status status = sumac_mpi_join(comm, &group);
  if (status != SUMAC_OK)
    return status;
  /* In halves, so that an overflow shows. */
  const uint64_t count = n < 0 ? 0 : (uint64_t)n;
  const uint64_t mine[2] = {(uint32_t)count, count >> 32};
  uint64_t through_mine[2] = {0, 0};
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  status = sumac_mpi_status(MPI_Scan(mine, through_mine, 2, MPI_UINT64_T, MPI_SUM, comm));
  sumac_restore_float_mode(mode);
  const uint64_t high = through_mine[1] + (through_mine[0] >> 32);
  if (n < 0)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "n: is negative");
  else if (!first_index)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "first_index: null pointer");
  else if (high > INT32_MAX)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "n: the sum up to this rank overflows");
  status = sumac_mpi_agree(&group, status);
  if (status == SUMAC_OK && first_index)
    *first_index = (int64_t)(high << 32 | (uint32_t)through_mine[0]) - n;
  return status;
}

static sumac_status rank_on_node(MPI_Comm comm, int *rank) {
  MPI_Comm node;
  const int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  if (code != MPI_SUCCESS)
    return sumac_mpi_status(code);
  MPI_Comm_rank(node, rank);
  return sumac_mpi_status(MPI_Comm_free(&node));
}

sumac_status sumac_mpi_pick_device(int *device, MPI_Comm comm) {
  struct group group;
  sumac_status status = sumac_mpi_join(comm, &group);
  if (status != SUMAC_OK)
    return status;
  int place = 0;
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  status = rank_on_node(comm, &place);
  sumac_restore_float_mode(mode);
  if (!device)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "device: null pointer");
  status = sumac_mpi_agree(&group, status);
  if (status != SUMAC_OK || !device)
    return status;

  const int count = sumac_device_count();
  int usable = 0;
  for (int d = 0; d < count; d++)
    usable += sumac_device_check(d) == SUMAC_OK;
  for (int d = 0, seen = 0; d < count && usable > 0; d++)
    if (sumac_device_check(d) == SUMAC_OK && seen++ == place % usable) {
      *device = d;
      return SUMAC_OK;
    }
  /* For its account of why not. */
  sumac_device_check(0);
  return SUMAC_ERROR_UNAVAILABLE;
}
