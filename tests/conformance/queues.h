/* The queue that a trial runs on. It is drawn at random, unless TEST_QUEUE is `stream`, or `graph`
 * to have each call captured and replayed. */
#ifndef TESTS_QUEUES_H
#define TESTS_QUEUES_H

#include "trial.h"

/* Sets t->queue, for arrays that have been sent. */
void begin_on_queue(trial *t);

/* Runs the call to its end, and gives its status or else that of the wait. */
sumac_status end_on_queue(trial *t, sumac_status status);

const char *name_of_queue(const trial *t);

#endif
