#include "src/run/pool.h"

#include <pthread.h>
#include <stdlib.h>

/* The pool grows to the most calls that have run at once. It is never freed, so that calls work
 * from any exit handler. */
static struct sumac_loan *idle;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_pool(void) { pthread_mutex_lock(&lock); }
static void unlock_pool(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void keep_pool_across_forks(void) {
  pthread_atfork(lock_pool, unlock_pool, unlock_pool);
}

struct sumac_loan *sumac_borrow_workspace(void) {
  lock_pool();
  struct sumac_loan *loan = idle;
  if (loan)
    idle = loan->next_idle;
  unlock_pool();
  if (loan)
    return loan;
  loan = malloc(sizeof *loan);
  if (loan)
    loan->workspace = sumac_create_workspace((struct sumac_ordering){.kind = SUMAC_DEFAULT_STREAM});
  if (loan && loan->workspace)
    return loan;
  free(loan);
  return NULL;
}

void sumac_return_workspace(struct sumac_loan *loan) {
  lock_pool();
  loan->next_idle = idle;
  idle = loan;
  unlock_pool();
}
