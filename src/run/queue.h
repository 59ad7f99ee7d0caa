/* Running a call's work on a queue. */
#pragma once

#include "src/run/work.h"

/* For checked options, whose device is resolved. `stream` is the caller's, or NULL for none. */
sumac_status sumac_open_queue(sumac_queue_options own, const struct sumac_ordering *stream,
                              sumac_queue **queue);

/* Runs the work now or, on a non-blocking queue, leaves it on a stream or to a thread. */
sumac_status sumac_submit(sumac_queue *q, const struct sumac_work *work);

/* The same for a flat task. */
sumac_status sumac_submit_flat(sumac_queue *q, struct sumac_flat *flat);

/* Waits for the queue's work, and leaves any failure for sumac_queue_wait(). */
void sumac_drain(sumac_queue *q);

/* What the queue was created with, its device resolved; the defaults for NULL. */
const sumac_queue_options *sumac_options_of(const sumac_queue *q);

/* The caller's stream, or NULL if the queue is on none. */
const struct sumac_ordering *sumac_stream_of(const sumac_queue *q);
