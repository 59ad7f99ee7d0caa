/* The host back end of the lane layer: each thread of a team is a fiber, which runs until it must
 * wait for others. The last lane to reach a shuffle or ballot does the work of all its members. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <sumac/emulation.h>

#include "offload/emulation/fiber.h"
#include "src/core/error.h"
#include "src/core/task.h"

#include <fenv.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  STACK_BYTES = 256 << 10,
  GARBAGE = 0xcb,
  /* Loads of one address over and over, in one team, after which it is taken to be stuck. */
  MAX_POLLS = 1 << 26,
  MAX_WARPS = SUMAC_MAX_TEAM_SIZE / 32
};
#define BALLOT SIZE_MAX /* in place of a shuffle's size */

struct warp {
  uint64_t alive, ready, waiting, votes;
  struct thread *threads;
};

struct thread {
  struct sumac_emulated_thread ids;
  struct machine *machine;
  struct warp *warp;
  uint64_t bit;
  /* The shuffle or ballot that it waits at. */
  uint64_t members;
  size_t size;
  const char *value;
  char *result;
  int source;
  const void *polled;
  struct fiber fiber;
};

/* One for each host thread, kept between launches. Its idle fibers wait in run_kernels(). */
struct machine {
  struct fiber host;
  struct thread *running;
  void (*kernel)(void *);
  void *data;
  int warp_count, alive, at_barrier, polls;
  const char *fault;
  struct warp warps[MAX_WARPS];
  char *stacks, *memory;
  size_t stacks_size, memory_size;
  int capacity;
  struct thread threads[];
};

static _Thread_local struct machine *machine_of_thread;
static struct sumac_emulated_thread lone_thread = {
    .team_size = 1, .team_count = 1, .warp_size = 32};

struct sumac_emulated_thread *sumac_emulated_self(void) {
  struct machine *machine = machine_of_thread;
  return machine && machine->running ? &machine->running->ids : &lone_thread;
}

static inline struct thread *first_of(const struct warp *warp, uint64_t lanes) {
  return &warp->threads[__builtin_ctzll(lanes)];
}

static inline void resume(struct thread *self, struct thread *next) {
  next->warp->ready &= ~next->bit;
  self->machine->running = next;
  if (next != self)
    fiber_switch(&self->fiber, &next->fiber);
}

static void leave_team(struct thread *self, const char *fault) {
  self->machine->fault = fault;
  self->machine->running = NULL;
  fiber_switch(&self->fiber, &self->machine->host);
}

/* A warp runs as far ahead of the others as it can, which shows up missing barriers. */
static inline void suspend(struct thread *self) {
  struct machine *machine = self->machine;
  struct warp *warp = self->warp;
  while (!warp->ready) {
    warp = warp + 1 == machine->warps + machine->warp_count ? machine->warps : warp + 1;
    if (warp == self->warp) {
      leave_team(self, machine->alive ? "threads wait at different collectives or barriers" : NULL);
      return;
    }
  }
  resume(self, first_of(warp, warp->ready));
}

/* Staged, because a lane's result may be the value that another lane reads. */
static inline __attribute__((always_inline)) void move_piece(const struct warp *warp,
                                                             uint64_t lanes, size_t at, size_t n) {
  char staged[64][16];
  for (uint64_t rest = lanes; rest; rest &= rest - 1)
    memcpy(staged[__builtin_ctzll(rest)], first_of(warp, rest)->value + at, n);
  for (uint64_t rest = lanes; rest; rest &= rest - 1) {
    const struct thread *thread = first_of(warp, rest);
    if (lanes >> thread->source & 1)
      memcpy(thread->result + at, staged[thread->source], n);
    else
      memset(thread->result + at, GARBAGE, n);
  }
}

static void move_values(const struct warp *warp, uint64_t lanes, size_t size) {
  size_t at = 0;
  for (; at + 16 <= size; at += 16)
    move_piece(warp, lanes, at, 16);
  for (; at + 8 <= size; at += 8)
    move_piece(warp, lanes, at, 8);
  for (; at + 4 <= size; at += 4)
    move_piece(warp, lanes, at, 4);
  for (; at < size; at++)
    move_piece(warp, lanes, at, 1);
}

/* Completes the call that `thread` waits at, unless a member waits at another. */
static void complete(const struct thread *thread) {
  struct warp *warp = thread->warp;
  const uint64_t lanes = thread->members & warp->alive;
  for (uint64_t rest = lanes; rest; rest &= rest - 1)
    if (first_of(warp, rest)->members != thread->members ||
        first_of(warp, rest)->size != thread->size)
      return;
  if (thread->size == BALLOT) {
    const uint64_t votes = warp->votes & lanes;
    for (uint64_t rest = lanes; rest; rest &= rest - 1)
      memcpy(first_of(warp, rest)->result, &votes, sizeof votes);
  } else {
    move_values(warp, lanes, thread->size);
  }
  warp->waiting &= ~lanes;
  warp->ready |= lanes;
}

static inline bool all_wait(const struct warp *warp, uint64_t members) {
  return !(members & warp->alive & ~warp->waiting);
}

static inline void meet(struct thread *self, uint64_t members, void *result, size_t size) {
  if (!(members & self->bit))
    leave_team(self, "a lane is not among the members of its own shuffle, ballot or barrier");
  self->members = members;
  self->result = result;
  self->size = size;
  self->warp->waiting |= self->bit;
  if (all_wait(self->warp, members))
    complete(self);
  suspend(self);
}

/* A region that runs on the host has no other lanes, and no way to return a status. */
static void require_lone(uint64_t members) {
  if (members == 1)
    return;
  (void)fputs("sumac: a warp or team call in a region that runs on the host, where there are no "
              "lanes; launch it through <sumac/define_kernel.h>\n",
              stderr);
  abort();
}

void sumac_emulated_shuffle(struct sumac_emulated_thread *self, uint64_t members, void *result,
                            const void *value, size_t size, int source) {
  if (self == &lone_thread) {
    require_lone(members);
    memmove(result, value, size);
    return;
  }
  struct thread *thread = (struct thread *)self;
  thread->value = value;
  thread->source = source;
  meet(thread, members, result, size);
}

uint64_t sumac_emulated_ballot(struct sumac_emulated_thread *self, uint64_t members,
                               int predicate) {
  if (self == &lone_thread) {
    require_lone(members);
    return predicate != 0;
  }
  struct thread *thread = (struct thread *)self;
  thread->warp->votes = (thread->warp->votes & ~thread->bit) | (predicate ? thread->bit : 0);
  uint64_t votes = 0;
  meet(thread, members, &votes, BALLOT);
  return votes; /* NOLINT(clang-analyzer-core.StackAddressEscape): not used after the meeting */
}

static void open_barrier_if_full(struct machine *machine) {
  if (machine->at_barrier < machine->alive)
    return;
  machine->at_barrier = 0;
  for (int w = 0; w < machine->warp_count; w++)
    machine->warps[w].ready = machine->warps[w].alive;
}

void sumac_emulated_barrier(struct sumac_emulated_thread *self) {
  if (self == &lone_thread)
    return;
  struct thread *thread = (struct thread *)self;
  thread->machine->at_barrier++;
  open_barrier_if_full(thread->machine);
  suspend(thread);
}

/* A thread that loads one address again may be waiting for a store, so the others get a turn. */
void sumac_emulated_poll(struct sumac_emulated_thread *self, const void *address) {
  if (self == &lone_thread)
    return;
  struct thread *thread = (struct thread *)self;
  struct machine *machine = thread->machine;
  if (address != thread->polled) {
    thread->polled = address;
    return;
  }
  if (++machine->polls == MAX_POLLS)
    leave_team(thread, "a thread waits for a store that no thread of its team makes");
  thread->warp->ready |= thread->bit;
  struct warp *warp = thread->warp;
  uint64_t lanes = warp->ready & -(thread->bit << 1);
  while (!lanes) {
    warp = warp + 1 == machine->warps + machine->warp_count ? machine->warps : warp + 1;
    lanes = warp->ready;
  }
  resume(thread, first_of(warp, lanes));
}

static void run_kernels(void) {
  struct machine *machine = machine_of_thread;
  struct thread *self = machine->running;
  fiber_arrive(&self->fiber, NULL);
  for (;;) {
    machine->kernel(machine->data);
    struct warp *warp = self->warp;
    warp->alive &= ~self->bit;
    machine->alive--;
    for (uint64_t rest = warp->waiting; rest; rest &= (rest - 1) & warp->waiting)
      if (all_wait(warp, first_of(warp, rest)->members))
        complete(first_of(warp, rest));
    open_barrier_if_full(machine);
    suspend(self);
  }
}

static void destroy_machine(void *pointer) {
  struct machine *machine = pointer;
  if (!machine)
    return;
  ASAN_UNPOISON_MEMORY_REGION(machine->stacks, machine->stacks_size);
  munmap(machine->stacks, machine->stacks_size);
  free(machine->memory);
  free(machine);
  machine_of_thread = NULL;
}

static struct machine *create_machine(int threads) {
  struct machine *machine = calloc(1, sizeof *machine + (size_t)threads * sizeof(struct thread));
  if (!machine)
    return NULL;
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), stride = page + STACK_BYTES + page;
  machine->capacity = threads;
  machine->stacks_size = (size_t)threads * stride;
  machine->stacks = mmap(NULL, machine->stacks_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (machine->stacks == MAP_FAILED) {
    free(machine);
    return NULL;
  }
  for (size_t t = 0; t < (size_t)threads; t++) {
    char *guard = machine->stacks + t * stride;
    if (mprotect(guard, page, PROT_NONE) != 0) {
      destroy_machine(machine);
      return NULL;
    }
    /* Stacks that all ended on a page would compete for a few sets of the cache. */
    const size_t stagger = t * 320 % 2048;
    machine->threads[t].machine = machine;
    fiber_create(&machine->threads[t].fiber, guard + page, STACK_BYTES + page - stagger,
                 run_kernels);
  }
  return machine;
}

static pthread_key_t machine_key;
static bool have_key;
static void create_key(void) { have_key = pthread_key_create(&machine_key, destroy_machine) == 0; }

/* With 0 threads, by none. */
static void replace_machine(int threads) {
  destroy_machine(machine_of_thread);
  machine_of_thread = threads ? create_machine(threads) : NULL;
  if (pthread_setspecific(machine_key, machine_of_thread) != 0)
    destroy_machine(machine_of_thread);
}

static struct machine *machine_for(int threads, size_t team_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_key);
  if (have_key && (!machine_of_thread || machine_of_thread->capacity < threads))
    replace_machine(threads);
  struct machine *machine = machine_of_thread;
  if (!machine)
    return NULL;
  if (!machine->memory || machine->memory_size < team_bytes) {
    void *memory;
    /* A sanitizer's allocator would abort on an absurd size. */
    if (team_bytes > INT32_MAX || posix_memalign(&memory, 16, team_bytes ? team_bytes : 1) != 0)
      return NULL;
    free(machine->memory);
    machine->memory = memory;
    machine->memory_size = team_bytes;
  }
  ASAN_POISON_MEMORY_REGION(machine->memory, machine->memory_size);
  ASAN_UNPOISON_MEMORY_REGION(machine->memory, team_bytes);
  return machine;
}

static void run_team(struct machine *machine, struct sumac_emulated_thread ids) {
  machine->warp_count = 0;
  machine->alive = ids.team_size;
  machine->at_barrier = machine->polls = 0;
  struct warp *warp = machine->warps;
  for (ids.id = 0; ids.id < ids.team_size; ids.id++) {
    struct thread *thread = &machine->threads[ids.id];
    const int lane = ids.id & (ids.warp_size - 1);
    if (lane == 0) {
      warp = &machine->warps[machine->warp_count++];
      *warp = (struct warp){.threads = thread};
    }
    thread->ids = ids;
    thread->warp = warp;
    thread->bit = UINT64_C(1) << lane;
    thread->polled = NULL;
    warp->ready = warp->alive |= thread->bit;
  }
  machine->running = machine->threads;
  machine->warps[0].ready &= ~UINT64_C(1);
  fiber_switch(&machine->host, &machine->running->fiber);
}

int sumac_emulated_lanes(void) {
  const char *text = getenv("SUMAC_EMULATED_LANES");
  if (!text || !*text || strcmp(text, "32") == 0)
    return 32;
  return strcmp(text, "64") == 0 ? 64 : 0;
}

sumac_status sumac_emulate(int lanes, int teams, int threads, size_t team_bytes,
                           void (*kernel)(void *), void *data) {
  if (lanes != 0 && lanes != 32 && lanes != 64)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "lanes: %d is not 32, 64 or 0", lanes);
  const sumac_status status = sumac_check_grid(teams, threads, SUMAC_MAX_TEAM_SIZE);
  if (status != SUMAC_OK)
    return status;
  if (!kernel)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "kernel: null pointer");
  if (machine_of_thread && machine_of_thread->running)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "kernel: launched from inside another kernel");
  lanes = lanes ? lanes : sumac_emulated_lanes();
  if (!lanes)
    return sumac_fail(SUMAC_ERROR_ENVIRONMENT, "SUMAC_EMULATED_LANES: neither 32 nor 64");
  struct machine *machine = machine_for(threads, team_bytes);
  if (!machine)
    return sumac_fail(SUMAC_ERROR_MEMORY,
                      "emulation: out of host memory for %d threads and %zu bytes of team memory",
                      threads, team_bytes);

  machine->kernel = kernel;
  machine->data = data;
  fenv_t environment;
  fegetenv(&environment);
  fesetenv(FE_DFL_ENV);
  int team = teams;
  while (team > 0 && !machine->fault) {
    memset(machine->memory, GARBAGE, team_bytes);
    run_team(machine, (struct sumac_emulated_thread){.team_size = threads,
                                                     .team_id = --team,
                                                     .team_count = teams,
                                                     .warp_size = lanes,
                                                     .team_memory = machine->memory});
  }
  fesetenv(&environment);

  const char *fault = machine->fault;
  if (!fault)
    return SUMAC_OK;
  replace_machine(0); /* its fibers are stuck in mid-kernel */
  return sumac_fail(SUMAC_ERROR_FAULT, "kernel: deadlock in team %d: %s", team, fault);
}
