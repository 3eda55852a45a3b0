/* What the library's files share. */
#ifndef HAWSER_H
#define HAWSER_H

#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>

#include <stdint.h>

#define INTERNAL __attribute__((visibility("hidden")))

#include "tables.h"

/* The value of a constant that an interface lacks. */
#define ABSENT INT32_MIN

/* The same in every interface. */
enum { MPI_SUCCESS };

/* abi.c. The program's binary interface, once it is chosen. That is put off until a call needs it,
   since an interpreter may have yet to load the module that tells. */
INTERNAL extern struct abi hawser_abi;
INTERNAL extern const struct abi hawser_abis[];
INTERNAL void hawser_choose_abi(void);
INTERNAL const struct abi *hawser_abi_so_far(void);

/* Between a handle and its Fortran form, given the predefined handles of its kind. */
INTERNAL int hawser_number_of(long handle, const long *predefined, int count);
INTERNAL long hawser_handle_of(int number, const long *predefined, int count, const void *caller);

/* That library reaches into Open MPI's objects, and would crash. */
INTERNAL void hawser_refuse_open_mpi_fortran(const void *caller);
#define CALLER __builtin_return_address(0)

/* Gives a function that is defined as PMPI_x the name MPI_x, which a profiler may take over. */
#define ALIAS(name) extern __typeof__(P##name) name __attribute__((weak, alias("P" #name)))

/* Gives PMPI_x the names MPIX_x and PMPIX_x too. */
#define EXTENSION(name)                                                                            \
  extern __typeof__(PMPI_##name) MPIX_##name __attribute__((weak, alias("PMPI_" #name))),          \
      PMPIX_##name __attribute__((alias("PMPI_" #name)))

#define REQUIRE(call, pointer)                                                                     \
  if ((pointer) == NULL) {                                                                         \
    return hawser_refuse_null(call, #pointer);                                                     \
  }

/* Passes a call to Java. The first of the arguments is the address of the function's name. The bits
   of handles say which of the others are handles. */
INTERNAL int hawser_dispatch(int id, long *arguments, unsigned handles);

/* Whether this is not a child made by fork, nor a thread that is in a call already. */
INTERNAL bool hawser_may_enter_java(void);

/* Makes a call without Java, or returns false and leaves it, or the rest of it, to Java. The count
   is that of the arguments after the name. */
typedef bool hawser_shortcut(int id, long *arguments, int count);
INTERNAL int hawser_try(hawser_shortcut *shortcut, int id, long *arguments, unsigned handles,
                        int count);
INTERNAL hawser_shortcut hawser_send, hawser_start_send, hawser_receive, hawser_start_receive,
    hawser_send_and_receive, hawser_wait, hawser_wait_all, hawser_collective,
    hawser_start_collective, hawser_put, hawser_get, hawser_flush, hawser_pack, hawser_unpack,
    hawser_type_size;

INTERNAL void hawser_note_call_in_java(hawser_shortcut *missed);

/* Lets the calling thread take shortcuts. */
INTERNAL void hawser_note_main_thread(void);

/* Stores left op right in out, with the loop that has that number in NativeLoops. */
INTERNAL void hawser_combine(long loop, const void *left, const void *right, void *out, long bytes);

/* memcpy, for any number of bytes. */
INTERNAL void hawser_copy(void *to, const void *from, long bytes);

INTERNAL void hawser_copy_heap_on_fork(char *address, int file);

/* The name of the function that this thread is in, or NULL. */
INTERNAL const char *hawser_current_call(void);

/* For what no error handler can take, because Java is out of reach. */
INTERNAL __attribute__((noreturn, format(printf, 1, 2))) void hawser_die(const char *format, ...);

/* Starts the JVM, and returns the dispatcher. */
typedef int hawser_dispatcher(int id, const long *arguments);
INTERNAL hawser_dispatcher *hawser_start_jvm(void);
INTERNAL void hawser_attach_thread(void);
INTERNAL void hawser_stop_jvm(void);

/* These two stand on either side of the JVM's start. */
INTERNAL void hawser_lend_signals(void);
INTERNAL void hawser_reclaim_signals(void);

/* sigaction, except that the JVM keeps the signals that it needs. */
int hawser_sigaction(int number, const struct sigaction *action, struct sigaction *old);

/* Whether this process has joined its job, and has not left it. */
INTERNAL bool hawser_is_running(void);
INTERNAL bool hawser_has_twins(void);

#endif
