#include "src/run/graphs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct graph {
  struct graph *next;
  const sumac_queue *q; /* NULL once that is destroyed */
  uint64_t capture;
  struct sumac_workspace *workspace;
  _Atomic bool is_gone;
};

static struct graph *graphs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The driver calls this, and must not be called back. */
static void mark_gone(void *graph) { ((struct graph *)graph)->is_gone = true; }

/* Those of other queues stay, with any failure that their next wait should report. */
static void free_gone(const sumac_queue *q) {
  for (struct graph **link = &graphs; *link;) {
    struct graph *graph = *link;
    if (graph->is_gone && (!graph->q || graph->q == q)) {
      *link = graph->next;
      sumac_destroy_workspace(graph->workspace);
      free(graph);
    } else {
      link = &graph->next;
    }
  }
}

static sumac_status add(const sumac_queue *q, struct sumac_ordering ordering, uint64_t capture) {
  ordering.kind = SUMAC_RECORDING;
  struct graph *graph = malloc(sizeof *graph);
  struct sumac_workspace *workspace = graph ? sumac_create_workspace(ordering) : NULL;
  if (!workspace) {
    free(graph);
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory");
  }
  *graph = (struct graph){graphs, q, capture, workspace, false};
  graphs = graph;
  const sumac_status status = sumac_devices->streams->bequeath(&ordering, mark_gone, graph);
  if (status)
    graph->capture = 0;
  return status;
}

sumac_status sumac_get_graph_workspace(const sumac_queue *q, const struct sumac_ordering *stream,
                                       uint64_t capture, struct sumac_workspace **workspace) {
  pthread_mutex_lock(&lock);
  struct graph *graph = graphs;
  while (graph && (graph->q != q || graph->capture != capture))
    graph = graph->next;
  sumac_status status = SUMAC_OK;
  if (!graph) {
    free_gone(q);
    status = add(q, *stream, capture);
    graph = graphs;
  }
  *workspace = status ? NULL : graph->workspace;
  pthread_mutex_unlock(&lock);
  return status;
}

sumac_status sumac_take_graph_failure(const sumac_queue *q) {
  sumac_status status = SUMAC_OK;
  pthread_mutex_lock(&lock);
  for (const struct graph *graph = graphs; graph && !status; graph = graph->next)
    if (graph->q == q)
      status = sumac_take_replay_failure(graph->workspace);
  if (!status)
    free_gone(q);
  pthread_mutex_unlock(&lock);
  return status;
}

void sumac_disown_graphs(const sumac_queue *q) {
  pthread_mutex_lock(&lock);
  for (struct graph *graph = graphs; graph; graph = graph->next)
    if (graph->q == q)
      graph->q = NULL;
  free_gone(NULL);
  pthread_mutex_unlock(&lock);
}
