/* The commonest calls, made without entering Java, which is slow until its compilers have run.
   MPI's rules stay there: Java vouches for each handle, and plans each collective. Whatever is
   unusual or wrong, or has to wait for long, is left to it. Only the thread that called MPI_Init
   comes here. */
#ifndef HAWSER_SHORTCUTS_H
#define HAWSER_SHORTCUTS_H

#include "lanes.h"

/* The handles of requests that Java has not made: see HeldRequests. */
enum { FINISHED_REQUEST = (int)0xf8000000, HELD_REQUESTS = (int)0xf4000000, MOST_HELD = 128 };

/* As in the engine. */
enum { ANY_TAG = -1 };

static inline long hawser_read_handle(const void *handles, long index) {
  return hawser_abi.handle_bytes == sizeof(int) ? ((const int *)handles)[index]
                                                : ((const long *)handles)[index];
}

static inline void hawser_write_handle(void *handles, long index, long handle) {
  if (hawser_abi.handle_bytes == sizeof(int)) {
    ((int *)handles)[index] = (int)handle;
  } else {
    ((long *)handles)[index] = handle;
  }
}

/* For a cache. Handles may be consecutive numbers or aligned addresses. */
static inline unsigned hawser_place_of(long handle) { return (unsigned)handle * 0x9e3779b9u >> 16; }

/* No program has memory below this address. */
enum { LOWEST_ADDRESS = 4096 };

enum { SEND, RECEIVE, COPY, COMBINE, WAIT };

/* These two are core.collective.Plan. */
struct step {
  long kind, bytes;
  char *address;
  union {
    struct {
      long rank, tag;
    };
    struct {
      const char *left, *right;
    };
  };
  long loop;
};

struct plan {
  long *sequences;
  long context, context_spread, tag_per_call, length;
  struct step steps[];
};

/* A receive or a collective that has begun here. Up to source, it is what HeldRequests reads. */
struct held {
  /* MPI_REQUEST_NULL in a blocking call, and 0 once it is released. */
  long handle;
  long comm, is_done;
  /* Java's number for its plan, or -1 for a receive. */
  long plan_number, next_step, sequence;
  /* What it is to receive next, and then the tag and the size of what a receive has got. */
  char *room;
  long count, type, tag, bytes, source;
  long context, machine_word;
  struct lane *lane;
  const struct plan *plan;
};

enum { IN_ENGINE, LENT, IN_USE };

/* What Java reads and writes too: see Shortcuts. */
struct board {
  long loan;
  /* These count the handles that have been freed, and the calls that open or close an epoch. */
  long frees, synchronizations;
  long held_count;
  struct held held[MOST_HELD];
};

INTERNAL extern struct board hawser_board;

/* loan.c. Lanes and held requests are used only between these two, and Java is not called then. */
INTERNAL bool hawser_enter_loan(void);
INTERNAL void hawser_leave_loan(bool has_served);

/* Like hawser_enter_loan, without asking for a new one. */
INTERNAL bool hawser_reenter_loan(void);
INTERNAL bool hawser_is_loan_wanted(void);

/* Whether this job can have shortcuts, and the program has made enough calls to repay them. */
INTERNAL bool hawser_has_shortcuts(void);

/* held.c. Returns null if too many are held. */
INTERNAL struct held *hawser_hold(bool blocks, long comm);
INTERNAL void hawser_release(struct held *request);
INTERNAL struct held *hawser_find_held(long handle);

/* Takes a collective's steps up to its next receive. */
INTERNAL enum outcome hawser_run_plan(struct held *request);

/* Serves all held requests until that one is done. Returns false if the engine must go on. */
INTERNAL bool hawser_await(const struct held *request);

/* handles.c. Each returns null for a handle that has no shortcut. */
struct comm {
  long handle, frees, context, size;
  int *engine_ranks;
};

struct type {
  long handle, frees, bytes, machine_word;
};

INTERNAL const struct comm *hawser_comm(long handle);
INTERNAL const struct type *hawser_type(long handle);

/* The size of a buffer that is an address, a count and a datatype; -1 if it has no shortcut. */
INTERNAL long hawser_bytes_of(const long *buffer, long *machine_word);

#endif
