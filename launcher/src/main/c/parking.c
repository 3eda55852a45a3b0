/* Stops threads in a signal's handler, where the kernel has put all their registers on their own
   stacks. In a copy, new threads jump back into those handlers and return from them. */
#include "clocks.h"
#include "copying.h"
#ifdef __x86_64__
#include "image.h"
#include <asm/prctl.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
  PATIENCE_NANOS = NANOS_PER_SECOND,
  PAUSE_NANOS = 100000,
  /* A thread that could not stop where it was gets the signal again after so many pauses. */
  PAUSES_PER_SIGNAL = 16,
  SYSCALL_OPCODE = 0x050F,
  MOST_VDSO_BYTES = 2 * PAGE,
  RSEQ_CALL = 334,
  RSEQ_BYTES = 32,
  RSEQ_SIGNATURE = 0x53053053,
};

/* It lies on its thread's stack. */
struct parked {
  struct parked *next;
  pid_t id;
  uintptr_t thread_pointer;
  int *kept_id;
  void *robust_list;
  size_t robust_bytes;
  char name[16];
  struct processor_time used;
  void *jump[5];
  /* Enough for a new thread to get as far as the jump. */
  _Alignas(16) char first_stack[512];
};

/* As the kernel has it. */
struct handler {
  void (*code)(int, siginfo_t *, void *);
  unsigned long flags;
  void *restorer;
  uint64_t mask;
};

static struct parked *_Atomic all, *first;
static struct handler former;
/* Odd while threads are to park. */
static _Atomic uint32_t phase;
static _Atomic int unrevived;
static const ptrdiff_t *rseq_offset;
static const unsigned *rseq_size;
static uintptr_t vdso;

static void enlist(struct parked *self) {
  self->id = KERNEL(SYS_gettid);
  self->used = processor_time_of(RUSAGE_THREAD);
  KERNEL(SYS_arch_prctl, ARCH_GET_FS, &self->thread_pointer);
  KERNEL(SYS_prctl, PR_GET_TID_ADDRESS, &self->kept_id);
  KERNEL(SYS_get_robust_list, 0, &self->robust_list, &self->robust_bytes);
  KERNEL(SYS_prctl, PR_GET_NAME, self->name);
  if (self->id == KERNEL(SYS_getpid)) {
    first = self;
  }
  self->next = all;
  while (!atomic_compare_exchange_weak(&all, &self->next, self)) {
  }
}

static void settle_in(const struct parked *self) {
  KERNEL(SYS_set_tid_address, self->kept_id);
  KERNEL(SYS_set_robust_list, self->robust_list, self->robust_bytes);
  KERNEL(SYS_prctl, PR_SET_NAME, self->name);
  if (rseq_offset != NULL && rseq_size != NULL && *rseq_size > 0) {
    KERNEL(RSEQ_CALL, self->thread_pointer + *rseq_offset, RSEQ_BYTES, 0, RSEQ_SIGNATURE);
  }
  note_former_id(self->kept_id);
  renew_deadline();
  go_on_from(RUSAGE_THREAD, self->used);
  unrevived--;
}

/* Another kernel has other code in its vDSO. */
static bool may_stop_at(uintptr_t place) {
  return place - vdso >= MOST_VDSO_BYTES && (place < RESERVED_START || place >= RESERVED_END) &&
         (!this_thread.is_reading_input || *(const uint16_t *)place == SYSCALL_OPCODE);
}

static void note_disturbance(const ucontext_t *context) {
  const greg_t *registers = context->uc_mcontext.gregs;
  uint64_t pending = 0, blocked;
  memcpy(&blocked, &context->uc_sigmask, sizeof blocked);
  KERNEL(SYS_rt_sigpending, &pending, sizeof pending);
  /* The kernel leaves the address to return to in RCX. */
  if (registers[REG_RAX] == -EINTR && registers[REG_RCX] == registers[REG_RIP]) {
    this_thread.was_disturbed = (pending & ~blocked & ~(1ul << (PARKING_SIGNAL - 1))) == 0;
  }
}

static void park(int number, siginfo_t *info, void *context) {
  if (info->si_code != SI_QUEUE) {
    former.code(number, info, context);
    return;
  }
  note_disturbance(context);
  volatile uint32_t mine = phase;
  if (mine % 2 == 1 && may_stop_at(((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP])) {
    struct parked self;
    __builtin_setjmp(self.jump) == 0 ? enlist(&self) : settle_in(&self);
    while (phase == mine) {
      KERNEL(SYS_futex, &phase, FUTEX_WAIT_PRIVATE, mine);
    }
  }
}

static void prepare(void) {
  enum { HAS_RESTORER = 0x04000000 };
  struct handler now;
  KERNEL(SYS_rt_sigaction, PARKING_SIGNAL, NULL, &now, sizeof now.mask);
  if (now.code != park) {
    former = now;
    now = (struct handler){park, SA_SIGINFO | SA_RESTART | HAS_RESTORER, now.restorer, -1};
    KERNEL(SYS_rt_sigaction, PARKING_SIGNAL, &now, NULL, sizeof now.mask);
    rseq_offset = dlsym(RTLD_DEFAULT, "__rseq_offset");
    rseq_size = dlsym(RTLD_DEFAULT, "__rseq_size");
    vdso = getauxval(AT_SYSINFO_EHDR);
  }
}

struct look {
  bool signals;
  pid_t running;
};

static void look_at(const char *name, void *work) {
  struct look *look = work;
  pid_t id = atoi(name);
  const struct parked *found = all;
  while (found != NULL && found->id != id) {
    found = found->next;
  }
  if (found == NULL && id != KERNEL(SYS_gettid)) {
    look->running = id;
    if (look->signals) {
      siginfo_t info = {.si_signo = PARKING_SIGNAL, .si_code = SI_QUEUE};
      KERNEL(SYS_rt_tgsigqueueinfo, KERNEL(SYS_getpid), id, PARKING_SIGNAL, &info);
    }
  }
}

/* A listing misses threads while others end, so it counts only when nothing ran during it. */
bool park_threads(void) {
  prepare();
  all = first = NULL;
  phase++;
  int64_t start = host_clock(CLOCK_MONOTONIC);
  for (int pauses = 0, clean_looks = 0; clean_looks < 2; pauses++) {
    struct look look = {.signals = pauses % PAUSES_PER_SIGNAL == 0};
    list_folder("/proc/self/task", look_at, &look);
    clean_looks = look.running == 0 ? clean_looks + 1 : 0;
    if (look.running != 0 && host_clock(CLOCK_MONOTONIC) - start > PATIENCE_NANOS) {
      return put_off("has a thread that does not stop, with the id %d", look.running);
    } else if (look.running != 0) {
      KERNEL(SYS_nanosleep, (&(struct timespec){0, PAUSE_NANOS}));
    }
  }
  return first != NULL && first->kept_id != NULL
             ? true
             : refuse("runs on a kernel that does not tell of its threads");
}

void release_threads(void) {
  phase++;
  KERNEL(SYS_futex, &phase, FUTEX_WAKE_PRIVATE, INT_MAX);
}

__attribute__((noinline)) bool park_self(void (*take)(void)) {
  struct parked self = {0};
  if (__builtin_setjmp(self.jump) == 0) {
    enlist(&self);
    take();
    return false;
  }
  settle_in(&self);
  while (unrevived > 0) {
    KERNEL(SYS_nanosleep, (&(struct timespec){0, PAUSE_NANOS}));
  }
  return true;
}

uintptr_t first_threads_pointer(void) { return first->thread_pointer; }

static int jump_back(void *parked) { __builtin_longjmp(((struct parked *)parked)->jump, 1); }

void revive_threads(void) {
  enum {
    AS_THREAD = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                CLONE_SETTLS
  };
  for (const struct parked *each = all; each != NULL; each = each->next) {
    unrevived++;
  }
  for (struct parked *each = all; each != NULL; each = each->next) {
    char *stack = each->first_stack + sizeof each->first_stack;
    if (each != first && clone(jump_back, stack, AS_THREAD, each, NULL, each->thread_pointer) < 0) {
      give_up("could not be restored: it may not start all its threads (ulimit -u)");
    }
  }
  jump_back(first);
  __builtin_unreachable();
}
#endif
