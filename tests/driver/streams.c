/* Streams and graphs. */
#include "stand_in.h"

#include <stdlib.h>
#include <string.h>

struct stream {
  struct context *context;
  uint64_t life;
  bool is_non_blocking;
  struct graph *capture;
  uint64_t needed_in; /* the number of the latest wait that has to see its work */
};

struct operation {
  struct operation *previous, *next;
  struct context *context;
  struct stream *stream; /* NULL for the default one */
  bool is_needed;
  void (*function)(void *data);
  void *to;
  const void *from;
  void *own_bytes;
  size_t size;
  unsigned word;
  int fault;
};

struct list {
  struct operation *first, *last;
};

struct graph {
  struct list operations;
  uint64_t number;
  bool is_invalid;
  int references;
  struct bequest {
    struct bequest *next;
    void (*release)(void *data);
    void *data;
  } *bequests;
};

static struct list pending;
static struct graph *open_capture;
static _Thread_local int capture_mode;

static void *zeroed(size_t size) {
  void *data = calloc(1, size);
  require(data, "it is out of memory");
  return data;
}

static struct context *context_of(const struct stream *stream) {
  require(!stream || (stream->context->is_active && stream->life == stream->context->life),
          "that stream has been destroyed, or its context has");
  return stream ? stream->context : current_context();
}

static int invalidate(struct graph *capture) {
  capture->is_invalid = true;
  return CAPTURE_UNSUPPORTED;
}

bool may_interrupt(void) {
  enum { RELAXED = 2 };
  return !open_capture || capture_mode == RELAXED || !invalidate(open_capture);
}

static int enqueue(struct stream *stream, struct operation operation) {
  require(context_of(stream) == current_context(), "that stream is of another context");
  struct list *list = stream && stream->capture ? &stream->capture->operations : &pending;
  struct operation *added = zeroed(sizeof *added);
  *added = operation;
  added->previous = list->last;
  added->next = NULL;
  added->context = current_context();
  added->stream = stream;
  *(list->last ? &list->last->next : &list->first) = added;
  list->last = added;
  return 0;
}

static void discard(struct list *list, struct operation *operation) {
  *(operation->previous ? &operation->previous->next : &list->first) = operation->next;
  *(operation->next ? &operation->next->previous : &list->last) = operation->previous;
  free(operation->own_bytes);
  free(operation);
}

static void run(const struct operation *operation) {
  if (operation->context->fault)
    return;
  operation->context->fault = operation->fault;
  if (operation->function)
    operation->function(operation->to);
  else if (operation->from)
    memcpy(operation->to, operation->from, operation->size);
  else
    for (size_t i = 0; i < operation->size; i++)
      ((unsigned *)operation->to)[i] = operation->word;
}

static void run_needed(void) {
  for (struct operation *operation = pending.first, *next; operation; operation = next) {
    next = operation->next;
    if (operation->is_needed) {
      run(operation);
      discard(&pending, operation);
    }
  }
}

/* The default stream comes after each stream that blocks, and each of those after it. */
static int run_stream(struct stream *stream) {
  static uint64_t wait;
  struct context *context = context_of(stream);
  bool needs_default = !stream;
  bool needs_blocking = false;
  if (stream)
    stream->needed_in = wait + 1;
  wait++;
  for (struct operation *operation = pending.last; operation; operation = operation->previous) {
    struct stream *own = operation->stream;
    if (operation->context != context)
      continue;
    operation->is_needed =
        own ? own->needed_in == wait || (needs_blocking && !own->is_non_blocking) : needs_default;
    needs_blocking |= operation->is_needed && !own;
    needs_default |= operation->is_needed && own && !own->is_non_blocking;
  }
  run_needed();
  return context->fault;
}

void run_context(struct context *context) {
  for (struct operation *operation = pending.first; operation; operation = operation->next)
    operation->is_needed = operation->context == context;
  run_needed();
}

void drop_context(struct context *context) {
  context->fault = INVALID_CONTEXT;
  run_context(context);
}

int enqueue_kernel(void *stream, int fault) {
  return enqueue(stream, (struct operation){.fault = fault});
}

int cuStreamCreate(struct stream **stream, unsigned flags) {
  enter();
  *stream = zeroed(sizeof **stream);
  **stream = (struct stream){current_context(), current_context()->life, .is_non_blocking = flags};
  return leave(0);
}

/* It is kept, so that a later use is caught. */
int cuStreamDestroy_v2(struct stream *stream) {
  enter();
  run_stream(stream);
  stream->life = 0;
  return leave(0);
}

int cuStreamGetCtx(const struct stream *stream, struct context **context) {
  enter();
  *context = context_of(stream);
  return leave(0);
}

int cuStreamSynchronize(struct stream *stream) {
  enter();
  stand_in_record.waits++;
  if (stream && stream->capture)
    return leave(invalidate(stream->capture));
  return leave(may_interrupt() ? run_stream(stream) : CAPTURE_UNSUPPORTED);
}

/* Its work ends just after the question. */
int cuStreamQuery(struct stream *stream) {
  enter();
  if (stream && stream->capture)
    return leave(invalidate(stream->capture));
  const struct operation *operation = pending.first;
  while (operation && (operation->stream != stream || operation->context != context_of(stream)))
    operation = operation->next;
  const bool had_work = operation;
  const int fault = run_stream(stream);
  return leave(had_work ? NOT_READY : fault);
}

int cuLaunchHostFunc(struct stream *stream, void (*function)(void *data), void *data) {
  enter();
  return leave(enqueue(stream, (struct operation){.function = function, .to = data}));
}

int cuMemsetD32Async(void *to, unsigned word, size_t count, struct stream *stream) {
  enter();
  return leave(enqueue(stream, (struct operation){.to = to, .size = count, .word = word}));
}

/* Pageable memory is read at the call, and written before its return. */
int cuMemcpyAsync(void *to, const void *from, size_t size, struct stream *stream) {
  struct operation copy = {.to = to, .from = from, .size = size};
  enter();
  require(!(stream && stream->capture && (is_pageable(to) || is_pageable(from))),
          "a graph would use pageable memory long after this call");
  if (is_pageable(from))
    copy.from = copy.own_bytes = memcpy(zeroed(size), from, size);
  enqueue(stream, copy);
  stand_in_record.waits += is_pageable(to);
  return leave(is_pageable(to) ? run_stream(stream) : 0);
}

int cuThreadExchangeStreamCaptureMode(int *mode) {
  const int previous = capture_mode;
  capture_mode = *mode;
  *mode = previous;
  return 0;
}

int cuStreamBeginCapture_v2(struct stream *stream, int mode) {
  static uint64_t captures;
  (void)mode;
  enter();
  require(stream && !open_capture, "it captures one stream at a time, and not the default one");
  stream->capture = open_capture = zeroed(sizeof *open_capture);
  *open_capture = (struct graph){.number = captures++, .references = 1};
  return leave(0);
}

int cuStreamGetCaptureInfo_v2(struct stream *stream, int *state, uint64_t *number,
                              struct graph **graph, void *dependencies, size_t *count) {
  (void)dependencies;
  enter();
  require(!count, "it keeps no dependencies");
  context_of(stream);
  *graph = stream ? stream->capture : NULL;
  *state = *graph ? 1 + (*graph)->is_invalid : 0;
  *number = *graph ? (*graph)->number : 0;
  return leave(0);
}

int cuStreamEndCapture(struct stream *stream, struct graph **graph) {
  enter();
  *graph = stream->capture;
  stream->capture = open_capture = NULL;
  return leave((*graph)->is_invalid ? CAPTURE_INVALIDATED : 0);
}

int cuUserObjectCreate(struct bequest **object, void *data, void (*release)(void *data),
                       unsigned references, unsigned flags) {
  (void)references, (void)flags;
  *object = zeroed(sizeof **object);
  **object = (struct bequest){NULL, release, data};
  return 0;
}

int cuGraphRetainUserObject(struct graph *graph, struct bequest *object, unsigned references,
                            unsigned flags) {
  (void)references, (void)flags;
  object->next = graph->bequests;
  graph->bequests = object;
  return 0;
}

int cuGraphInstantiateWithFlags(struct graph **executable, struct graph *graph, uint64_t flags) {
  (void)flags;
  *executable = graph;
  graph->references++;
  return 0;
}

int cuGraphLaunch(const struct graph *graph, struct stream *stream) {
  enter();
  for (const struct operation *node = graph->operations.first; node; node = node->next)
    enqueue(stream, *node);
  return leave(0);
}

int cuGraphDestroy(struct graph *graph) {
  enter();
  if (--graph->references > 0)
    return leave(0);
  if (graph->operations.first)
    run_context(graph->operations.first->context);
  for (struct operation *operation = graph->operations.first, *next; operation; operation = next) {
    next = operation->next;
    discard(&graph->operations, operation);
  }
  for (struct bequest *bequest = graph->bequests, *next; bequest; bequest = next) {
    next = bequest->next;
    bequest->release(bequest->data);
    free(bequest);
  }
  free(graph);
  return leave(0);
}

int cuGraphExecDestroy(struct graph *graph) { return cuGraphDestroy(graph); }
