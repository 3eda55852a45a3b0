/* The receives and collectives that are under way during a loan, in the order of their start. When
   the loan ends, the engine takes over those that are left. */
#include "shortcuts.h"

#include <sched.h>
#include <string.h>
#include <time.h>

/* As in Backoff. The engine does the longer waits, in which a rank sleeps and answers questions. */
enum { SPINS = 384, SPINS_PER_CHECK = 128, LONGEST_WAIT_NANOS = 5000000 };

/* A handle also counts the requests so far, so that a stale one is unlikely to name another. */
enum { USE_MASK = 0xFFFFFF & -MOST_HELD };

static unsigned uses;

/* The lane of a collective that could not send. To serve it finds it stuck again. */
static struct lane nowhere;

struct held *hawser_hold(bool blocks, long comm) {
  long index = hawser_board.held_count;
  if (index == MOST_HELD) {
    return NULL;
  }
  hawser_board.held_count++;
  struct held *request = &hawser_board.held[index];
  uses += MOST_HELD;
  request->handle =
      blocks ? hawser_abi.MPI_REQUEST_NULL : HELD_REQUESTS | (long)(uses & USE_MASK) | index;
  request->comm = comm;
  request->is_done = false;
  request->plan_number = -1;
  request->plan = NULL;
  return request;
}

void hawser_release(struct held *request) {
  request->handle = 0;
  request->is_done = true;
  while (hawser_board.held_count > 0 &&
         hawser_board.held[hawser_board.held_count - 1].handle == 0) {
    hawser_board.held_count--;
  }
}

struct held *hawser_find_held(long handle) {
  long index = handle & (MOST_HELD - 1);
  struct held *request = &hawser_board.held[index];
  return handle < 0 && index < hawser_board.held_count && request->handle == handle ? request
                                                                                    : NULL;
}

enum outcome hawser_run_plan(struct held *request) {
  const struct plan *plan = request->plan;
  for (; request->next_step < plan->length; request->next_step++) {
    const struct step *step = &plan->steps[request->next_step];
    int tag = (int)((step->tag + request->sequence * plan->tag_per_call) & INT32_MAX);
    if (step->kind == SEND) {
      struct envelope message = {request->context, step->bytes, tag, 0};
      if (!hawser_lane_send(hawser_lane(step->rank), &message, step->address)) {
        request->lane = &nowhere;
        return STUCK;
      }
    } else if (step->kind == RECEIVE) {
      request->lane = hawser_lane(step->rank);
      request->room = step->address;
      request->bytes = step->bytes;
      request->tag = tag;
      return NOT_YET;
    } else if (step->kind == COPY) {
      memmove(step->address, step->left, (size_t)step->bytes);
    } else if (step->kind == COMBINE) {
      hawser_combine(step->loop, step->left, step->right, step->address, step->bytes);
    }
  }
  request->is_done = true;
  return DONE;
}

/* A collective's receive matches any tag, and the engine complains of a wrong one. */
static struct held *first_match(const struct lane *lane, const struct envelope *message) {
  for (long i = 0; i < hawser_board.held_count; i++) {
    struct held *request = &hawser_board.held[i];
    if (!request->is_done && request->lane == lane && request->context == message->context &&
        (request->plan != NULL || request->tag == ANY_TAG || request->tag == message->tag)) {
      return request;
    }
  }
  return NULL;
}

static bool takes_as_it_is(const struct held *request, const struct envelope *message) {
  if (request->plan != NULL) {
    return message->tag == request->tag && message->bytes == request->bytes;
  }
  return message->bytes <= request->bytes &&
         (request->machine_word == 0 || request->machine_word == message->machine_word);
}

/* Gives the lane's next message to its receive. */
static enum outcome serve(struct lane *lane) {
  struct envelope message;
  enum outcome outcome = hawser_lane_peek(lane, &message);
  if (outcome != DONE) {
    return outcome;
  }
  struct held *request = first_match(lane, &message);
  if (request == NULL || !takes_as_it_is(request, &message)) {
    return STUCK;
  } else if ((outcome = hawser_lane_take(lane, message.bytes, request->room)) != DONE) {
    return outcome;
  } else if (request->plan != NULL) {
    request->next_step++;
    return hawser_run_plan(request) == STUCK ? STUCK : DONE;
  }
  request->tag = message.tag;
  request->bytes = message.bytes;
  request->is_done = true;
  return DONE;
}

static enum outcome serve_all(const struct held *awaited) {
  const struct lane *empty = NULL;
  for (long i = 0; i < hawser_board.held_count; i++) {
    struct held *request = &hawser_board.held[i];
    if (!request->is_done && request->lane != empty && request->lane != awaited->lane) {
      enum outcome outcome = serve(request->lane);
      if (outcome != NOT_YET) {
        return outcome;
      }
      empty = request->lane;
    }
  }
  return NOT_YET;
}

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void pause_core(void) {
#if defined __x86_64__
  __builtin_ia32_pause();
#elif defined __aarch64__
  __asm__ volatile("yield");
#endif
}

bool hawser_await(const struct held *request) {
  long first_look = hawser_terms->has_core_to_itself ? 0 : SPINS;
  long deadline = 0;
  for (long look = first_look; !request->is_done; look++) {
    enum outcome outcome = serve(request->lane);
    outcome = outcome == NOT_YET ? serve_all(request) : outcome;
    if (outcome == STUCK) {
      return false;
    } else if (outcome == DONE) {
      continue;
    } else if (look >= SPINS || look % SPINS_PER_CHECK == SPINS_PER_CHECK - 1) {
      deadline = deadline == 0 ? nanoseconds() + LONGEST_WAIT_NANOS : deadline;
      if (hawser_is_loan_wanted() || hawser_lanes_are_jammed() || nanoseconds() > deadline) {
        return false;
      }
    }
    if (look < SPINS) {
      pause_core();
    } else {
      sched_yield();
    }
  }
  return true;
}
