/* The shortcut of every collective: once a program has made a call a few times with the same
   arguments, Java plans it, and from then on its steps are taken here. */
#include "shortcuts.h"

#include <string.h>

enum { SETS = 64, WAYS = 4, MOST_ARGUMENTS = 9, CALLS_BEFORE_PLANNING = 2 };

/* The id of a non-blocking collective follows that of its blocking form, whose plan it shares. */
enum { NON_BLOCKING_ID = 2 };

/* A number in one of the call's arrays, on which the plan rests. */
struct guard {
  const void *address;
  long width, value;
};

struct known_call {
  long hash, id, frees, arguments[MOST_ARGUMENTS];
  long calls, last_use;
  /* Java fills these in. There is no plan if only the engine can make the call. */
  const struct plan *plan;
  const struct guard *guards;
  long guard_count;
};

static struct known_call known_calls[SETS * WAYS];
static long uses;

static bool is_under_way(const struct known_call *call) {
  for (long i = 0; i < hawser_board.held_count; i++) {
    const struct held *request = &hawser_board.held[i];
    if (request->plan_number == call - known_calls && !request->is_done) {
      return true;
    }
  }
  return false;
}

static bool guards_hold(const struct known_call *call) {
  for (long i = 0; i < call->guard_count; i++) {
    const struct guard *guard = &call->guards[i];
    long value =
        guard->width == sizeof(int) ? *(const int *)guard->address : *(const long *)guard->address;
    if (value != guard->value) {
      return false;
    }
  }
  return true;
}

/* The entry for the call, which takes the place of the oldest if it is new. */
static struct known_call *look_up(long id, const long *arguments, int count) {
  long frees = __atomic_load_n(&hawser_board.frees, __ATOMIC_RELAXED);
  unsigned long hash = (unsigned long)id;
  for (int i = 0; i < count; i++) {
    hash = (hash << 7 | hash >> 57) ^ (unsigned long)arguments[i];
  }
  hash *= 0x9e3779b97f4a7c15;
  struct known_call *set = &known_calls[(hash >> 32) % SETS * WAYS];
  struct known_call *oldest = set;
  size_t bytes = (size_t)count * sizeof *arguments;
  for (struct known_call *call = set; call < set + WAYS; call++) {
    if (call->hash == (long)hash && call->id == id && call->frees == frees &&
        memcmp(call->arguments, arguments, bytes) == 0 && guards_hold(call)) {
      return call;
    }
    oldest = call->last_use < oldest->last_use ? call : oldest;
  }
  if (is_under_way(oldest)) {
    return NULL;
  }
  *oldest = (struct known_call){.hash = (long)hash, .id = id, .frees = frees};
  memcpy(oldest->arguments, arguments, bytes);
  return oldest;
}

/* Enters the loan and takes the first steps, unless it returns null. The communicator comes last.
 */
static struct held *start(int id, const long *arguments, int count, bool blocks,
                          enum outcome *outcome) {
  struct known_call *call = hawser_has_shortcuts() ? look_up(id, arguments + 1, count) : NULL;
  if (call == NULL) {
    return NULL;
  }
  call->last_use = ++uses;
  if (call->calls++ == CALLS_BEFORE_PLANNING) {
    hawser_plan(hawser_current_call(), (int)(call - known_calls), id, arguments, &call->plan);
  }
  if (call->plan == NULL || !hawser_enter_loan()) {
    return NULL;
  }
  /* Two runs of a plan would share its temporaries. */
  struct held *request = is_under_way(call) ? NULL : hawser_hold(blocks, arguments[count]);
  if (request == NULL) {
    hawser_leave_loan(false);
    return NULL;
  }
  const struct plan *plan = call->plan;
  request->plan = plan;
  request->plan_number = call - known_calls;
  request->next_step = 0;
  request->sequence = ++plan->sequences[!blocks];
  unsigned long number = blocks ? 1 : (unsigned long)request->sequence + 1;
  request->context = plan->context ^ (long)(number * (unsigned long)plan->context_spread);
  *outcome = hawser_run_plan(request);
  return request;
}

bool hawser_collective(int id, long *arguments, int count) {
  enum outcome outcome = STUCK;
  struct held *request = start(id, arguments, count, true, &outcome);
  if (request == NULL) {
    return false;
  } else if (outcome != STUCK && hawser_await(request)) {
    hawser_release(request);
    hawser_leave_loan(true);
    return true;
  }
  /* The engine starts the steps that are left, and the call in Java then only waits for them. */
  hawser_leave_loan(false);
  hawser_end_loan(hawser_current_call());
  return false;
}

bool hawser_start_collective(int id, long *arguments, int count) {
  void *handle = (void *)arguments[count];
  enum outcome outcome = STUCK;
  struct held *request =
      handle == NULL ? NULL : start(id - NON_BLOCKING_ID, arguments, count - 1, false, &outcome);
  if (request == NULL) {
    return false;
  }
  hawser_write_handle(handle, 0, request->handle);
  hawser_leave_loan(outcome != STUCK);
  if (outcome == STUCK) {
    hawser_end_loan(hawser_current_call());
  }
  return true;
}
