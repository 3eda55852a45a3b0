/* Holds back the program's handlers for the signals with which schedulers warn, so that twins can
   run them in the same MPI call. HeldSignals.java is the other half. */
#include "callers.h"
#include "copying.h"
#include "java.h"

#include <jni.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

static struct sigaction wanted[SIGTERM + 1];
static _Atomic int caught[SIGTERM + 1];

/* The process that is between Init and Finalize. Its children have their own signals. */
static _Atomic pid_t holder;

static bool is_warning(int number) {
  return number == SIGUSR1 || number == SIGUSR2 || number == SIGTERM;
}

static int next_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  static void *_Atomic known;
  __typeof__(sigaction) *next = hidden_function(&known, "sigaction", NULL);
  return next(number, action, old);
}

static void run(int number, siginfo_t *info, void *context) {
  struct sigaction action = wanted[number];
  if (action.sa_flags & SA_RESETHAND) {
    next_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  }
  if (action.sa_handler == SIG_DFL) {
    next_sigaction(number, &action, NULL);
    raise(number);
  } else if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

/* A scheduler warns every process, and the job's last checkpoint needs them all alive. */
static bool is_for_checkpoint(int number) {
  return number == SIGTERM && keeps_changes && holder == KERNEL(SYS_getpid);
}

static void hold(int number, siginfo_t *info, void *context) {
  if (holder == KERNEL(SYS_getpid)) {
    caught[number]++;
    this_thread.was_disturbed |= is_for_checkpoint(number);
  } else {
    run(number, info, context);
  }
}

static int install(int number, const struct sigaction *action, struct sigaction *old,
                   const void *caller) {
  struct sigaction before;
  /* What libfabric installs, the engine takes away again at once. */
  if (!is_twin || !is_warning(number) || is_vfork_child() ||
      (this_thread.own_work > 0 && code_at(caller) == OTHER_RUNTIME_CODE) ||
      next_sigaction(number, NULL, &before) != 0) {
    return next_sigaction(number, action, old);
  }
  bool was_held = before.sa_sigaction == hold;
  before = was_held ? wanted[number] : before;
  if (action != NULL) {
    struct sigaction given = *action;
    /* A JVM installs handlers of its own as it starts, and later those of the program. */
    bool is_jvms = code_at(caller) == JVM_CODE && !(is_java_live && (is_programs() || was_held));
    if (given.sa_handler != SIG_IGN &&
        (is_for_checkpoint(number) || (given.sa_handler != SIG_DFL && !is_jvms))) {
      wanted[number] = given;
      given.sa_sigaction = hold;
      given.sa_flags |= is_for_checkpoint(number) ? SA_RESTART : 0;
      given.sa_flags = (int)((given.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    }
    if (next_sigaction(number, &given, NULL) != 0) {
      return -1;
    }
  }
  if (old != NULL) {
    *old = before;
  }
  return 0;
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return install(number, action, old, CALLER);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags, const void *caller) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
  return install(number, &action, &old, caller) == 0 ? old.sa_handler : SIG_ERR;
}

EXPORT sighandler_t signal(int number, sighandler_t handler) {
  return set_handler(number, handler, SA_RESTART, CALLER);
}

/* What signal stands for in a program that is compiled as strict ISO C. */
EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER), CALLER);
}

EXPORT void METHOD(holdSignals)(UNUSED JNIEnv *env, UNUSED jclass type, jboolean holds) {
  struct sigaction now;
  holder = holds ? KERNEL(SYS_getpid) : 0;
  if (is_for_checkpoint(SIGTERM) && install(SIGTERM, NULL, &now, NULL) == 0) {
    install(SIGTERM, &now, NULL, NULL);
  }
}

/* The SIGTERM that has led to a checkpoint was not meant for the job that goes on from it. */
void renew_held_signals(void) {
  holder = holder == 0 ? 0 : KERNEL(SYS_getpid);
  caught[SIGTERM] = journal->is_replacement ? caught[SIGTERM] : 0;
}

EXPORT jint METHOD(countCaught)(UNUSED JNIEnv *env, UNUSED jclass type, jint number) {
  return caught[number];
}

/* A program that has dropped its handler meanwhile gets what it has asked for instead. */
EXPORT void METHOD(runHandler)(UNUSED JNIEnv *env, UNUSED jclass type, jint number) {
  struct sigaction now;
  if (next_sigaction(number, NULL, &now) == 0 && now.sa_sigaction == hold) {
    ucontext_t context = {0};
    run(number, &(siginfo_t){.si_signo = number, .si_code = SI_USER}, &context);
  } else {
    raise(number);
  }
}
