/* The shortcuts of puts, gets and flushes in a window that this process has mapped. */
#include "shortcuts.h"

#include <string.h>

/* The places of a put's or a get's arguments. */
enum { ORIGIN = 1, RANK = 4, DISPLACEMENT, COUNT, TYPE, WINDOW };

enum { TARGETS = 64 };

/* A program may wait for others by flushing, so the engine must get to serve them. */
enum { FLUSHES_PER_SERVICE = 256 };

struct target {
  long window, rank, synchronizations;
  /* Java fills these in. The unit is 0 unless this rank's epoch on the target is under way. */
  long is_mapped;
  char *memory;
  long bytes, unit, is_passive;
};

static struct target targets[TARGETS];
static unsigned flushes;

static const struct target *open_target(long window, long rank) {
  struct target *target = &targets[(unsigned long)(window * 7 + rank) % TARGETS];
  long synchronizations = __atomic_load_n(&hawser_board.synchronizations, __ATOMIC_RELAXED);
  if (target->window != window || target->rank != rank ||
      (target->is_mapped && (target->unit == 0 || target->synchronizations != synchronizations))) {
    *target = (struct target){.window = window, .rank = rank, .synchronizations = synchronizations};
    hawser_describe_target(hawser_current_call(), window, (int)rank, &target->is_mapped);
  }
  return target->unit > 0 ? target : NULL;
}

/* Where the access lies in the target's memory, or null. Both sides must be of one size. */
static char *locate(const long *arguments, long *bytes) {
  if (!hawser_has_shortcuts()) {
    return NULL;
  }
  const struct target *target = open_target(arguments[WINDOW], arguments[RANK]);
  long unused = 0;
  long start = 0;
  if (target == NULL || arguments[DISPLACEMENT] < 0 ||
      __builtin_mul_overflow(arguments[DISPLACEMENT], target->unit, &start)) {
    return NULL;
  }
  const long far[] = {(long)target->memory, arguments[COUNT], arguments[TYPE]};
  *bytes = hawser_bytes_of(&arguments[ORIGIN], &unused);
  bool fits =
      *bytes >= 0 && *bytes == hawser_bytes_of(far, &unused) && *bytes <= target->bytes - start;
  return fits ? target->memory + start : NULL;
}

bool hawser_put(int id, long *arguments, int count) {
  (void)id, (void)count;
  long bytes = 0;
  char *far = locate(arguments, &bytes);
  if (far != NULL && bytes > 0) {
    memmove(far, (const void *)arguments[ORIGIN], (size_t)bytes);
  }
  return far != NULL;
}

bool hawser_get(int id, long *arguments, int count) {
  (void)id, (void)count;
  long bytes = 0;
  const char *far = locate(arguments, &bytes);
  if (far != NULL && bytes > 0) {
    memmove((void *)arguments[ORIGIN], far, (size_t)bytes);
  }
  return far != NULL;
}

bool hawser_flush(int id, long *arguments, int count) {
  (void)id, (void)count;
  if (!hawser_has_shortcuts() || ++flushes % FLUSHES_PER_SERVICE == 0) {
    return false;
  }
  const struct target *target = open_target(arguments[2], arguments[1]);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return target != NULL && target->is_passive;
}
