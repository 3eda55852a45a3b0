/* A copy's threads have new ids, but the C library keeps the former ones: they stand in every lock
   that is held, and in the registers of threads that wait for one. So the few functions that give
   an id to the kernel are told the real one. */
#include "callers.h"
#include "copying.h"
#include <signal.h>

enum { MOST_FORMER_IDS = 4096, UNLIKE_ANY_ID = 1 << 29 };

struct ids {
  int *kept;
  pid_t real;
};
static THREAD_LOCAL struct ids own;

static _Atomic pid_t former_ids[MOST_FORMER_IDS];
static _Atomic unsigned former_count;
static ptrdiff_t kept_id_at;

void note_former_id(int *kept_id) {
  if (own.real == 0) {
    former_ids[former_count++ % MOST_FORMER_IDS] = *kept_id;
  }
  own = (struct ids){kept_id, KERNEL(SYS_gettid)};
  kept_id_at = (char *)kept_id - (char *)pthread_self();
}

void forget_former_id(void) { own = (struct ids){0}; }

void avoid_former_ids(void) {
  int *kept = (int *)((char *)pthread_self() + kept_id_at);
  for (unsigned i = 0; i < former_count && i < MOST_FORMER_IDS; i++) {
    if (former_ids[i] == *kept) {
      own = (struct ids){kept, *kept};
      *kept |= UNLIKE_ANY_ID;
    }
  }
}

/* Each thread's variables lie equally far from its pthread_t. An ended thread keeps the id 0. */
static struct ids ids_of(pthread_t thread) {
  struct ids ids = *(struct ids *)((char *)thread + ((char *)&own - (char *)pthread_self()));
  return ids.real != 0 && *ids.kept != 0 ? ids : (struct ids){0};
}

EXPORT int pthread_kill(pthread_t thread, int number) {
  static void *_Atomic known;
  __typeof__(pthread_kill) *next = hidden_function(&known, "pthread_kill", NULL);
  pid_t real = ids_of(thread).real;
  return real == 0 ? next(thread, number) : -KERNEL(SYS_tgkill, KERNEL(SYS_getpid), real, number);
}

EXPORT int pthread_getcpuclockid(pthread_t thread, clockid_t *clock) {
  enum { OF_THREAD_SCHEDULED = 6 };
  static void *_Atomic known;
  __typeof__(pthread_getcpuclockid) *next = hidden_function(&known, "pthread_getcpuclockid", NULL);
  pid_t real = ids_of(thread).real;
  *clock = (clockid_t)(~(unsigned)real << 3 | OF_THREAD_SCHEDULED);
  return real == 0 ? next(thread, clock) : 0;
}

/* The rest are rare, and mostly for the caller itself, so the real id is lent to them. */
#define WITH_REAL_ID(name, version, parameters, ...)                                               \
  EXPORT int name parameters {                                                                     \
    static void *_Atomic known;                                                                    \
    __typeof__(name) *next = hidden_function(&known, #name, version);                              \
    struct ids ids = ids_of(thread);                                                               \
    int former = ids.real == 0 ? 0 : __atomic_exchange_n(ids.kept, ids.real, __ATOMIC_SEQ_CST);    \
    int result = next(__VA_ARGS__);                                                                \
    if (ids.real != 0) {                                                                           \
      __sync_bool_compare_and_swap(ids.kept, ids.real, former);                                    \
    }                                                                                              \
    return result;                                                                                 \
  }

#ifdef __x86_64__
WITH_REAL_ID(pthread_getaffinity_np, "GLIBC_2.3.4", (pthread_t thread, size_t size, cpu_set_t *set),
             thread, size, set)
WITH_REAL_ID(pthread_setaffinity_np, "GLIBC_2.3.4",
             (pthread_t thread, size_t size, const cpu_set_t *set), thread, size, set)
WITH_REAL_ID(pthread_getattr_np, NULL, (pthread_t thread, pthread_attr_t *into), thread, into)
WITH_REAL_ID(pthread_getname_np, NULL, (pthread_t thread, char *name, size_t room), thread, name,
             room)
WITH_REAL_ID(pthread_setname_np, NULL, (pthread_t thread, const char *name), thread, name)
WITH_REAL_ID(pthread_getschedparam, NULL, (pthread_t thread, int *policy, struct sched_param *into),
             thread, policy, into)
WITH_REAL_ID(pthread_setschedparam, NULL,
             (pthread_t thread, int policy, const struct sched_param *to), thread, policy, to)
WITH_REAL_ID(pthread_setschedprio, NULL, (pthread_t thread, int priority), thread, priority)
WITH_REAL_ID(pthread_sigqueue, NULL, (pthread_t thread, int number, const union sigval value),
             thread, number, value)
WITH_REAL_ID(pthread_cancel, NULL, (pthread_t thread), thread)
#endif
