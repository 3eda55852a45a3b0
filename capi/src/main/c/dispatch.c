/* The way from any thread of the program into Java. */
#include "hawser.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* The JVM takes about 100 KiB of each stack for guard pages and headroom. */
enum { SMALLEST_STACK_KIB = 256 };

static __thread __attribute__((tls_model("initial-exec"))) struct {
  bool is_attached;
  bool is_main;
  const char *call;
} thread;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static hawser_dispatcher *dispatcher;
static bool is_forked;

void hawser_die(const char *format, ...) {
  char reason[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(reason, sizeof reason, format, values);
  va_end(values);
  if (!is_forked) {
    fflush(stdout);
  }
  dprintf(STDERR_FILENO, "hawser: %s\n", reason);
  _exit(1);
}

const char *hawser_current_call(void) { return thread.call; }

bool hawser_may_enter_java(void) { return !is_forked && thread.call == NULL; }

static void on_fork(void) {
  is_forked = true;
  thread.is_attached = false;
  thread.is_main = false;
}

static void start(void) {
  hawser_choose_abi();
  dispatcher = hawser_start_jvm();
  pthread_atfork(NULL, NULL, on_fork);
}

static size_t stack_kib(void) {
  pthread_attr_t attributes;
  size_t bytes = (size_t)-1;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
  }
  return bytes / 1024;
}

static void attach(const char *call) {
  if (is_forked) {
    hawser_die("%s: called in a child made by fork, which has no part in the job", call);
  }
  size_t kib = stack_kib();
  if (kib < SMALLEST_STACK_KIB) {
    hawser_die("%s: called on a thread with a stack of %zu KiB, but it needs %d KiB", call, kib,
               SMALLEST_STACK_KIB);
  }
  pthread_once(&start_once, start);
  hawser_attach_thread();
  thread.is_attached = true;
}

/* The caller has left the upper half of a narrow handle undefined. */
static void extend_handles(long *arguments, unsigned handles) {
  for (unsigned rest = hawser_abi.handle_bytes == sizeof(int) ? handles : 0; rest != 0;
       rest &= rest - 1) {
    arguments[__builtin_ctz(rest)] = (int)arguments[__builtin_ctz(rest)];
  }
}

int hawser_dispatch(int id, long *arguments, unsigned handles) {
  const char *outer = thread.call;
  const char *call = (const char *)arguments[0];
  if (!thread.is_attached) {
    attach(call);
  }
  extend_handles(arguments, handles);
  thread.call = call;
  int code = dispatcher(id, arguments);
  thread.call = outer;
  return code;
}

void hawser_note_main_thread(void) { thread.is_main = true; }

/* A callback takes no shortcut, since the engine is in the middle of a call. */
int hawser_try(hawser_shortcut *shortcut, int id, long *arguments, unsigned handles, int count) {
  if (thread.is_main && thread.call == NULL && hawser_is_running()) {
    thread.call = (const char *)arguments[0];
    extend_handles(arguments, handles);
    bool is_done = shortcut(id, arguments, count);
    thread.call = NULL;
    if (is_done) {
      return MPI_SUCCESS;
    }
    hawser_note_call_in_java(shortcut);
  }
  return hawser_dispatch(id, arguments, handles);
}
