/* Names each of the program's threads in the same way on every twin. */
#include "callers.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

THREAD_LOCAL struct thread this_thread;
_Atomic bool has_threads;

struct start {
  void *(*routine)(void *);
  void *argument;
  struct thread thread;
};

static void *run(void *given) {
  struct start start = *(struct start *)given;
  this_thread = start.thread;
  free(given);
  avoid_former_ids();
  return start.routine(start.argument);
}

/* Nearly every Python program has the threads of these two libraries, which never call MPI. */
static bool may_call_mpi(const void *routine) {
  Dl_info found;
  return dladdr(routine, &found) == 0 || (strstr(found.dli_fname, "openblas") == NULL &&
                                          strstr(found.dli_fname, "/libhawser.so") == NULL);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument) {
  static void *_Atomic known;
  __typeof__(pthread_create) *create = hidden_function(&known, "pthread_create", NULL);
  if (!is_twin) {
    return create(thread, attributes, routine, argument);
  }
  struct start *start = malloc(sizeof *start);
  if (start == NULL) {
    return EAGAIN;
  }
  *start = (struct start){
      routine, argument, {.own_work = 1, .acts_for_program = this_thread.acts_for_program}};
  if (is_programs() && !is_runtime(routine)) {
    start->thread = (struct thread){.strand = mix(this_thread.strand, ++this_thread.children)};
    if (this_thread.is_main && !has_threads && may_call_mpi(routine)) {
      has_threads = true;
    }
  }
  int error = create(thread, attributes, run, start);
  if (error != 0) {
    free(start);
  }
  return error;
}
