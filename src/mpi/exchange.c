#include "src/mpi/exchange.h"

#include "src/core/float_mode.h"
#include "src/mpi/window.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_BYTES = 3 * PIECE_BYTES };

/* With these, a rank that is out of memory can still tell the others. */
static pthread_mutex_t spare_request_lock = PTHREAD_MUTEX_INITIALIZER;
static sumac_mpi_request spare_request;
static pthread_mutex_t spare_message_lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(16) uint64_t spare_message[HEADER_WORDS + LARGEST_MESSAGE_BYTES / sizeof(uint64_t)];

static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static sumac_mpi_request *idle;

static pthread_once_t objects_once = PTHREAD_ONCE_INIT;
static int objects_code;
static MPI_Op merge_op;
/* An MPI_Op is told only the datatype, so each request has its own, which point back to it. */
static int request_key;

sumac_status sumac_mpi_status(int code) {
  if (code == MPI_SUCCESS)
    return SUMAC_OK;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length;
  MPI_Error_string(code, text, &length);
  return sumac_fail(SUMAC_ERROR_FAULT, "comm: %s", text);
}

sumac_status sumac_mpi_join(MPI_Comm comm, struct group *group) {
  int started = 0;
  int ended = 0;
  int inter = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (!started || ended)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE, "comm: MPI %s",
                      ended ? "has been finalized" : "is not initialized");
  if (comm == MPI_COMM_NULL)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "comm: is MPI_COMM_NULL");
  const sumac_status status = sumac_mpi_status(MPI_Comm_test_inter(comm, &inter));
  if (status != SUMAC_OK)
    return status;
  if (inter)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "comm: is an intercommunicator");
  group->comm = comm;
  MPI_Comm_rank(comm, &group->rank);
  MPI_Comm_size(comm, &group->size);
  return SUMAC_OK;
}

int sumac_mpi_allreduce_in_place(void *data, int count, MPI_Datatype type, MPI_Op op,
                                 const struct group *group, MPI_Request *handle) {
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const int code = handle ? MPI_Iallreduce(MPI_IN_PLACE, data, count, type, op, group->comm, handle)
                          : MPI_Allreduce(MPI_IN_PLACE, data, count, type, op, group->comm);
  sumac_restore_float_mode(mode);
  return code;
}

static int add_up(void *words, int count, const struct group *group) {
  return sumac_mpi_allreduce_in_place(words, count, MPI_UINT64_T, MPI_SUM, group, NULL);
}

int sumac_mpi_complete(MPI_Request *handle, int *done) {
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const int code =
      done ? MPI_Test(handle, done, MPI_STATUS_IGNORE) : MPI_Wait(handle, MPI_STATUS_IGNORE);
  sumac_restore_float_mode(mode);
  return code;
}

sumac_status sumac_mpi_agree(const struct group *group, sumac_status status) {
  uint64_t failures = sumac_mpi_failure_word(group->rank, status);
  const int code = add_up(&failures, 1, group);
  if (code != MPI_SUCCESS)
    return sumac_mpi_status(code);
  return status != SUMAC_OK ? status : sumac_mpi_remote_status(failures);
}

static void release(struct buffer *buffer) {
  free(buffer->data);
  *buffer = (struct buffer){NULL, 0};
}

sumac_status sumac_mpi_reserve(struct buffer *buffer, size_t bytes) {
  if (buffer->data && bytes <= buffer->capacity)
    return SUMAC_OK;
  release(buffer);
  const size_t capacity = (bytes / 64 + 1) * 64;
  buffer->data = aligned_alloc(64, capacity);
  if (!buffer->data)
    return sumac_fail(SUMAC_ERROR_MEMORY, "out: no memory for %zu bytes of accumulators", bytes);
  buffer->capacity = capacity;
  return SUMAC_OK;
}

static void merge_callback(void *left, void *right, int *count, MPI_Datatype *type) {
  const sumac_mpi_request *request = NULL;
  int found = 0;
  MPI_Type_get_attr(*type, request_key, &request, &found);
  /* This may run inside any MPI call of the program's, in any floating-point mode: all arithmetic
   * is in sumac_merge(), which sets its own. A message is one element, which MPI cannot split. */
  if (*count == 1)
    sumac_mpi_merge_messages(found ? &request->layout : NULL, found ? request->group.rank : 0, left,
                             right);
}

static int free_objects(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  while (idle) {
    sumac_mpi_request *const request = idle;
    idle = request->next_idle;
    for (int i = 0; i < CACHED_DATATYPES; i++)
      if (request->datatypes[i].words != 0)
        MPI_Type_free(&request->datatypes[i].type);
    sumac_queue_destroy(request->cpu_queue);
    release(&request->message);
    release(&request->scratch);
    release(&request->arguments);
    free(request);
  }
  MPI_Type_free_keyval(&request_key);
  return MPI_Op_free(&merge_op);
}

/* MPI_Finalize() starts by deleting the attributes of MPI_COMM_SELF. */
static void create_objects(void) {
  int finalize_key;
  /* Declared not to commute, so that MPI keeps the ranks in order. */
  int code = MPI_Op_create(merge_callback, 0, &merge_op);
  if (code == MPI_SUCCESS)
    code =
        MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &request_key, NULL);
  if (code == MPI_SUCCESS)
    code = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_objects, &finalize_key, NULL);
  if (code == MPI_SUCCESS)
    code = MPI_Comm_set_attr(MPI_COMM_SELF, finalize_key, NULL);
  if (code == MPI_SUCCESS)
    code = MPI_Comm_free_keyval(&finalize_key);
  objects_code = code;
}

static int create_datatype(int64_t words, MPI_Datatype *type) {
  const int code = MPI_Type_contiguous((int)words, MPI_UINT64_T, type);
  return code == MPI_SUCCESS ? MPI_Type_commit(type) : code;
}

static int find_datatype(sumac_mpi_request *request, MPI_Datatype *type) {
  const int64_t words = sumac_mpi_words(&request->layout);
  for (int i = 0; i < CACHED_DATATYPES; i++)
    if (request->datatypes[i].words == words) {
      *type = request->datatypes[i].type;
      return MPI_SUCCESS;
    }
  const int code = create_datatype(words, type);
  if (code != MPI_SUCCESS)
    return code;
  const int slot = request->oldest_datatype;
  request->oldest_datatype = (slot + 1) % CACHED_DATATYPES;
  if (request->datatypes[slot].words != 0)
    MPI_Type_free(&request->datatypes[slot].type);
  request->datatypes[slot].words = words;
  request->datatypes[slot].type = *type;
  return MPI_Type_set_attr(*type, request_key, request);
}

int sumac_mpi_allreduce_one_sum(const struct packing *packing, uint64_t *message,
                                const struct group *group) {
  if (sumac_mpi_needs_window(packing)) {
    struct window window;
    sumac_mpi_fill_window(packing, message, &window);
    const int code = add_up(&window, WINDOW_WORDS, group);
    if (code != MPI_SUCCESS || sumac_mpi_take_window(packing, &window, group->size, message))
      return code;
  }
  return add_up(message, MESSAGE_SUM + sumac_mpi_packed_words(packing), group);
}

/* `type` serves a layout that is not summable. It blocks if `handle` is NULL. */
static int allreduce(const struct layout *layout, uint64_t *message, MPI_Datatype type,
                     const struct group *group, MPI_Request *handle) {
  if (!handle && layout->summable && layout->part_count == 1 && layout->parts[0].count == 1)
    return sumac_mpi_allreduce_one_sum(&layout->parts[0].packing, message, group);
  const int count = layout->summable ? (int)sumac_mpi_words(layout) : 1;
  MPI_Op op = layout->summable ? MPI_SUM : merge_op;
  if (layout->summable)
    type = MPI_UINT64_T;
  return sumac_mpi_allreduce_in_place(message, count, type, op, group, handle);
}

static void send_spare_message(const struct group *group, const struct layout *layout) {
  MPI_Datatype type;
  if (create_datatype(sumac_mpi_words(layout), &type) != MPI_SUCCESS)
    return;
  pthread_mutex_lock(&spare_message_lock);
  spare_message[HEADER_FAILURES] = sumac_mpi_failure_word(group->rank, SUMAC_ERROR_MEMORY);
  /* A non-blocking collective matches only its own kind. */
  MPI_Request handle = MPI_REQUEST_NULL;
  if (allreduce(layout, spare_message, type, group, layout->pace == BLOCKING ? NULL : &handle) ==
      MPI_SUCCESS)
    sumac_mpi_complete(&handle, NULL);
  pthread_mutex_unlock(&spare_message_lock);
  MPI_Type_free(&type);
}

sumac_status sumac_mpi_open(MPI_Comm comm, enum pace pace, sumac_mpi_request **request) {
  struct group group;
  const sumac_status status = sumac_mpi_join(comm, &group);
  if (status != SUMAC_OK)
    return status;
  pthread_once(&objects_once, create_objects);
  if (objects_code != MPI_SUCCESS)
    return sumac_mpi_status(objects_code);
  pthread_mutex_lock(&idle_lock);
  sumac_mpi_request *opened = idle;
  if (opened)
    idle = opened->next_idle;
  pthread_mutex_unlock(&idle_lock);
  if (!opened)
    opened = calloc(1, sizeof *opened);
  if (!opened) {
    pthread_mutex_lock(&spare_request_lock);
    opened = &spare_request;
  }
  opened->group = group;
  sumac_mpi_begin_layout(&opened->layout, group.size, pace);
  *request = opened;
  return SUMAC_OK;
}

sumac_status sumac_mpi_begin_message(sumac_mpi_request *request) {
  const size_t bytes = (size_t)sumac_mpi_words(&request->layout) * sizeof(uint64_t);
  if (request != &spare_request && sumac_mpi_reserve(&request->message, bytes) == SUMAC_OK) {
    memset(request->message.data, 0, bytes);
    return SUMAC_OK;
  }
  send_spare_message(&request->group, &request->layout);
  sumac_mpi_close(request);
  return sumac_fail(SUMAC_ERROR_MEMORY, "comm: no memory for a message of %zu bytes", bytes);
}

static void write_header(const struct layout *layout, uint64_t failure_word, uint64_t *message) {
  sumac_mpi_write_header(&layout->signature, failure_word, message);
  if (!layout->summable)
    message[HEADER_RANKS] = 1;
}

sumac_status sumac_mpi_send(sumac_mpi_request *request, sumac_status status) {
  const struct layout *const layout = &request->layout;
  uint64_t *const message = request->message.data;
  write_header(layout, sumac_mpi_failure_word(request->group.rank, status), message);
  request->status = status;
  if (status != SUMAC_OK)
    snprintf(request->why, sizeof request->why, "%s", sumac_last_error());
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int code = layout->summable ? MPI_SUCCESS : find_datatype(request, &type);
  if (code == MPI_SUCCESS)
    code = allreduce(layout, message, type, &request->group,
                     layout->pace == BLOCKING ? NULL : &request->handle);
  return sumac_mpi_status(code);
}

sumac_status sumac_mpi_verdict(const sumac_mpi_request *request) {
  if (request->status != SUMAC_OK)
    return sumac_fail(request->status, "%s", request->why);
  const uint64_t *const message = request->message.data;
  const sumac_status status =
      sumac_mpi_check_header(&request->layout.signature, message, request->group.size);
  return status != SUMAC_OK ? status : sumac_mpi_check_numbering(&request->layout, message);
}

sumac_status sumac_mpi_prefix(sumac_mpi_request *request, uint64_t *message) {
  write_header(&request->layout, 0, message);
  MPI_Datatype type;
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  int code = find_datatype(request, &type);
  if (code == MPI_SUCCESS)
    code = MPI_Exscan(MPI_IN_PLACE, message, 1, type, merge_op, request->group.comm);
  sumac_restore_float_mode(mode);
  return sumac_mpi_status(code);
}

void sumac_mpi_close(sumac_mpi_request *request) {
  if (request == &spare_request) {
    pthread_mutex_unlock(&spare_request_lock);
    return;
  }
  if (request->message.capacity + request->scratch.capacity > KEPT_BYTES) {
    release(&request->message);
    release(&request->scratch);
  }
  pthread_mutex_lock(&idle_lock);
  request->next_idle = idle;
  idle = request;
  pthread_mutex_unlock(&idle_lock);
}
