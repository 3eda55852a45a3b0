/* The library that is preloaded into every process of a rank that may have twins. It makes them
   agree on what lies outside MPI: files, clocks and random numbers. See docs/side-effects.md. It
   also takes images of the process, for which see copying.h.

   Without a journal in its environment it does nothing, and every wrapper passes its call on. */
#ifndef HAWSER_TWIN_H
#define HAWSER_TWIN_H
#define _GNU_SOURCE
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

/* All else is hidden. */
#define EXPORT __attribute__((visibility("default")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000, CLOCKS = 16 };

static inline uint64_t mix(uint64_t state, uint64_t value) {
  uint64_t mixed = (state ^ value) * 0x9E3779B97F4A7C15u + 1;
  return mixed ^ (mixed >> 29);
}

uint64_t hash_bytes(uint64_t state, const void *bytes, size_t size);

static inline int64_t nanos_of(struct timespec time) {
  return time.tv_sec * (int64_t)NANOS_PER_SECOND + time.tv_nsec;
}

static inline struct timespec timespec_of(int64_t nanos) {
  return (struct timespec){nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
}

static inline bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* kernel.c: the C library's own wrappers are patched, so the way to the kernel is here. */

/* Returns -errno on failure. */
long kernel_call(long number, long a, long b, long c, long d, long e, long f);
#define KERNEL_(n, a, b, c, d, e, f, ...)                                                          \
  kernel_call(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define KERNEL(...) KERNEL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

/* This host's clock in nanoseconds, or -errno. */
int64_t host_clock(clockid_t clock);

/* The same, plus its `boot_shift`: in a copy, it goes on from the original's. */
int64_t kernel_clock(clockid_t clock);
int64_t boot_shift(clockid_t clock);

/* How many copies lie between the process that was started and this one. */
extern _Atomic uint32_t copies_made;

/* threads.c */

struct thread {
  /* The same on every twin: a hash of the creator's strand and of its count of children. A new
     process, and one that has called exec, has a new one. */
  uint64_t strand;
  uint64_t children;
  /* Above 0 while the thread works for Hawser or the JVM. Threads that it then starts always do. */
  int own_work;
  /* The process's first thread, or the one that runs a Java program's main method. */
  bool is_main;
  /* A main thread that has called MPI_Init. */
  bool calls_mpi;
  /* Its own work is an action of the program's, such as MPI-IO. Threads that it starts share this.
   */
  bool acts_for_program;
  /* Between begin_step and end_step. */
  bool is_in_step;
  /* It has read from standard input, and has yet to count the bytes. */
  bool is_reading_input;
  /* Nothing but the taking of an image has made a system call fail with EINTR. */
  bool was_disturbed;
};
extern THREAD_LOCAL struct thread this_thread;

/* Whether the main thread has started one that might call MPI. Others start theirs at any time. */
extern _Atomic bool has_threads;

/* start.c */

/* Whether this process has a journal. */
extern bool is_twin;

/* Whether twins must agree on what the calling thread does now. */
static inline bool is_programs(void) { return is_twin && this_thread.own_work == 0; }

/* The path of this library. */
const char *own_path(void);

/* 32 bytes that the rank's twins share, and that differ for each rank and each run. */
const uint8_t *rank_secret(void);

/* What all processes of this replica add to each of the host's clocks, by clock id. */
_Atomic int64_t *clock_offsets(void);

/* processes.c */

/* Whether the caller is a new process that still shares its parent's memory. */
bool is_vfork_child(void);

/* halting.c */

/* Waits while the process is halted for a cut. Until `end_step`, no image is taken. It may be
   called again in between. */
void begin_step(void);
/* Does nothing if the thread `was_in_step` before its caller began one. */
void end_step(bool was_in_step);

/* Whether a call that has failed with that error is to be made again, since only an image caused
 * it. */
static inline bool was_disturbed(int error) {
  bool is_due = error == EINTR && this_thread.was_disturbed;
  this_thread.was_disturbed = false;
  return is_due;
}

/* renumbered.c */

/* As a thread begins. */
void avoid_former_ids(void);

/* readings.c */

/* A leader logs the reading in *value and the `size` bytes at `more`, and returns false. A follower
   gets them, and returns true; or false if its leader made no such reading. `topic` tells kinds of
   readings apart. A reading is no more than 1 KiB. */
bool agree_on_reading(uint64_t topic, int64_t *value, void *more, size_t size);

/* installed.c */

/* Reading what lies under this folder is each twin's own affair from now on. */
void add_installed_folder(const char *path);

/* clocks.c */

/* In a rank's first process, before the program runs: sets the offsets from the leader's clocks. */
void start_clocks(void);

/* random.c */

/* The next bytes of the calling thread's strand. */
void draw_random(void *into, size_t size);

/* callers.c */

/* Whether the code at this address is a runtime's, whose calls vary with timing: the JVM's, say. */
bool is_runtime(const void *address);

/* java_callers.c */

/* Whether the thread is in a Java program's JVM, and loads a class or does other work of Hawser's.
 */
bool runs_hawsers_java(void);

/* Whether the code at this address is in the JDK's native libraries, and runs for Hawser. */
bool is_hawsers_java(const void *address);

/* python.c */

/* Called whenever a main thread opens a file, as an interpreter does before it runs a program. */
void notice_python(void);

#endif
