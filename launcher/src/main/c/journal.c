/* The ring of records, and the waits for twins. */
#include "journal.h"
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#define LIES_AT(field, place) _Static_assert(offsetof(struct journal, field) == (place), #field)
LIES_AT(leads, 32);
LIES_AT(has_ended, 80);
LIES_AT(secret, 96);
LIES_AT(carried_from, 160);
LIES_AT(ticks, 208);
LIES_AT(undo_epoch, 216);
LIES_AT(own_head, 256);
LIES_AT(tail, 320);
LIES_AT(reason_bytes, 360);
LIES_AT(split_kinds, 368);
LIES_AT(unshared_bytes, 376);
LIES_AT(reason, 1024);
LIES_AT(unshared, 7680);
LIES_AT(lock, 8192);
LIES_AT(checkpoint_folder, 24576);
LIES_AT(own_folders, 28672);
LIES_AT(ring, 65536);
_Static_assert(sizeof(struct record) == RECORD_UNIT, "no header may wrap round the ring");

enum {
  FIRST_PAUSE_NANOS = 100000,
  /* The launcher cannot open the gate, so without an engine a waiter must look by itself. */
  LONGEST_PAUSE_NANOS = 1000000,
  LONGEST_PAUSE_WITH_ENGINE_NANOS = 20000000,
  /* The engine also stands still during a garbage collection. */
  LEAST_STALL_MILLIS = 20000,
  /* A longer gap between two looks means that the process was suspended. */
  LONGEST_GAP_NANOS = 500000000,
};

struct journal *journal;
static THREAD_LOCAL bool is_holder;
static THREAD_LOCAL int64_t working_since_nanos;

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t committed(void) {
  return larger(journal->launcher.committed, journal->engine.committed);
}

bool leads(void) { return journal->leads && !journal->may_deliver; }

bool has_followers(void) { return committed() != INT64_MAX; }

int64_t inherited_end(void) { return larger(journal->launcher.head, journal->engine.head); }

bool is_unwatched(void) { return !has_followers() && leads() && journal->tail >= inherited_end(); }

bool lock_journal(void) {
  if (is_holder) {
    return false;
  }
  is_holder = true;
  /* Every change is made by one last store, so a holder's death leaves nothing half done. */
  if (pthread_mutex_lock(&journal->lock) == EOWNERDEAD) {
    pthread_mutex_consistent(&journal->lock);
  }
  return true;
}

void unlock_journal(void) {
  pthread_mutex_unlock(&journal->lock);
  is_holder = false;
}

bool holds_journal(void) { return is_holder; }

const struct record *record_at(int64_t offset) {
  return (const struct record *)&journal->ring[offset % RING_BYTES];
}

uint8_t *mark_at(int64_t offset) { return &journal->marks[offset % RING_BYTES / RECORD_UNIT]; }

static size_t before_wrap(size_t place, size_t size) {
  return size < RING_BYTES - place ? size : RING_BYTES - place;
}

void copy_data(int64_t offset, void *into, size_t room) {
  size_t size = record_at(offset)->data_bytes < room ? record_at(offset)->data_bytes : room;
  size_t place = (offset + RECORD_UNIT) % RING_BYTES, first = before_wrap(place, size);
  if (size > 0) {
    memcpy(into, &journal->ring[place], first);
    memcpy((char *)into + first, journal->ring, size - first);
  }
}

/* Readings that no thread has come for would hold the ring up, so the oldest go. */
static void advance_tail(int64_t readings_kept_from) {
  int64_t old = journal->tail, tail = old;
  for (int64_t end = inherited_end(); tail < end;) {
    const struct record *oldest = record_at(tail);
    uint8_t *mark = mark_at(tail);
    if (*mark != TAKEN && !(oldest->kind == READING && tail < readings_kept_from)) {
      break;
    }
    tail += oldest->size;
    atomic_store_explicit(&journal->tail, tail, memory_order_release);
    *mark = UNTAKEN;
  }
  if (tail / (RING_BYTES / 4) != old / (RING_BYTES / 4)) {
    ring_bell();
  }
}

void take(int64_t offset) {
  *mark_at(offset) = TAKEN;
  advance_tail(offset - RING_BYTES / 3);
}

void ring_bell(void) {
  if (journal->carried_from != 0 && atomic_exchange(&journal->bell, 1) == 0) {
    KERNEL(SYS_futex, &journal->bell, FUTEX_WAKE, 1);
  }
}

int64_t try_append(struct record record, const void *data, int64_t most_unread) {
  record.size = (RECORD_UNIT + record.data_bytes + RECORD_UNIT - 1) / RECORD_UNIT * RECORD_UNIT;
  int64_t released = larger(journal->launcher.released, journal->engine.released);
  if (!lock_journal()) {
    return 0;
  }
  int64_t start = larger(journal->own_head, inherited_end()), end = start + record.size;
  if (journal->tail < inherited_end()) {
    advance_tail(end - RING_BYTES / 2);
    released =
        journal->tail < inherited_end() && journal->tail < released ? journal->tail : released;
  }
  bool fits = end - released <= most_unread;
  if (fits) {
    size_t place = (start + RECORD_UNIT) % RING_BYTES;
    size_t first = before_wrap(place, record.data_bytes);
    memcpy(&journal->ring[start % RING_BYTES], &record, sizeof record);
    if (record.data_bytes > 0) {
      memcpy(&journal->ring[place], data, first);
      memcpy(journal->ring, (const char *)data + first, record.data_bytes - first);
    }
    atomic_store_explicit(&journal->own_head, end, memory_order_release);
  }
  unlock_journal();
  if (fits && end / (RING_BYTES / 8) != start / (RING_BYTES / 8)) {
    ring_bell();
  }
  return fits ? end : 0;
}

int64_t append(struct record record, const void *data) {
  struct wait wait = {0};
  int64_t end = 0;
  while (has_followers() && (end = try_append(record, data, RING_BYTES)) == 0) {
    idle(&wait);
  }
  end_wait(&wait);
  return end;
}

static void await_commit(int64_t end) {
  struct wait wait = {0};
  while (committed() < end) {
    idle(&wait);
  }
  end_wait(&wait);
}

/* The engine's decisions are committed once a record that comes after them is. */
static bool commit_decisions(void) {
  int64_t decisions = journal->decisions;
  if (decisions == journal->decisions_committed) {
    return false;
  }
  await_commit(append((struct record){.kind = READING}, NULL));
  journal->decisions_committed = decisions;
  return true;
}

/* An heir must also pass on what it has inherited, before it acts on that. */
void commit_all(void) {
  if (has_followers() && !commit_decisions()) {
    await_commit(larger(journal->own_head, inherited_end()));
  }
}

void commit_unforeseen(void) {
  if (has_followers() && !commit_decisions()) {
    await_commit(larger(journal->unforeseen_end, inherited_end()));
  }
}

void meet(int64_t end) {
  struct wait wait = {0};
  while (larger(journal->launcher.reached, journal->engine.reached) < end) {
    idle(&wait);
  }
  end_wait(&wait);
}

void arrive(int64_t end) {
  for (int64_t old = journal->arrived; old < end;) {
    if (atomic_compare_exchange_weak(&journal->arrived, &old, end)) {
      break;
    }
  }
  ring_bell();
}

/* The engine stands still if this very thread has been interrupted inside it. Time in which the
   process was stopped does not count. */
static void check_engine(struct wait *wait) {
  bool is_stalled = this_thread.calls_mpi && journal->carried_from && journal->ticks == wait->ticks;
  wait->ticks = journal->ticks;
  wait->stalled_nanos = is_stalled ? wait->stalled_nanos + wait->pause_nanos : 0;
  if (wait->stalled_nanos / NANOS_PER_MILLI > journal->patience_millis + LEAST_STALL_MILLIS) {
    give_up(
        "used a file or a clock in a signal handler that had interrupted MPI, and was given up");
  }
}

/* The first call only announces the waiter, who then looks once more. */
void idle(struct wait *wait) {
  if (wait->since_nanos == 0) {
    wait->since_nanos = kernel_clock(CLOCK_MONOTONIC);
    wait->pause_nanos = FIRST_PAUSE_NANOS;
    journal->waiters++;
    if (this_thread.is_main && !wait->is_patient) {
      journal->worked_nanos = working_since_nanos ? wait->since_nanos - working_since_nanos : 0;
      journal->waiting_since_nanos = host_clock(CLOCK_MONOTONIC);
    }
    ring_bell();
  } else {
    bool has_engine = journal->carried_from != 0;
    int64_t longest = has_engine ? LONGEST_PAUSE_WITH_ENGINE_NANOS : LONGEST_PAUSE_NANOS;
    wait->pause_nanos = has_engine || wait->pause_nanos > longest ? longest : wait->pause_nanos;
    struct timespec pause = {0, wait->pause_nanos};
    if (KERNEL(SYS_futex, &journal->gate, FUTEX_WAIT, wait->gate, &pause) == -ETIMEDOUT) {
      check_engine(wait);
    }
    wait->pause_nanos += wait->pause_nanos / 4;
  }
  int64_t now = kernel_clock(CLOCK_MONOTONIC);
  if (wait->looked_nanos != 0 && now - wait->looked_nanos > LONGEST_GAP_NANOS) {
    wait->stopped_nanos += now - wait->looked_nanos;
  }
  wait->looked_nanos = now;
  wait->gate = journal->gate;
}

void end_wait(const struct wait *wait) {
  if (wait->since_nanos != 0) {
    journal->waiters--;
    if (this_thread.is_main) {
      journal->waiting_since_nanos = 0;
      working_since_nanos = kernel_clock(CLOCK_MONOTONIC);
    }
  }
}

int64_t waited_millis(const struct wait *wait) {
  return (wait->looked_nanos - wait->since_nanos - wait->stopped_nanos) / NANOS_PER_MILLI;
}

void give_up(const char *format, ...) {
  char reason[sizeof journal->reason];
  va_list values;
  va_start(values, format);
  vsnprintf(reason, sizeof reason, format, values);
  va_end(values);
  bool is_locked = lock_journal();
  if (journal->reason_bytes == 0) {
    strcpy(journal->reason, reason);
    journal->reason_bytes = strlen(reason);
  }
  if (is_locked) {
    unlock_journal();
  }
  if (this_thread.is_main) {
    journal->waiting_since_nanos = 0;
  }
  for (;;) {
    KERNEL(SYS_ppoll);
  }
}
