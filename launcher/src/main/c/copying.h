/* Copies a live process. Its threads are parked, a child made by fork writes the memory out, and
   the restorer turns that image into a process again. See docs/checkpoints.md.

   A parked thread may hold any lock, so nothing here may allocate, or use stdio's streams. */
#ifndef HAWSER_COPYING_H
#define HAWSER_COPYING_H
#include "files.h"

/* The C library's own, for setuid, which no program can block or handle. */
enum { PARKING_SIGNAL = 33 };

/* As in ImageOrder.java. */
enum purpose { TRIAL, REPLACEMENT, CHECKPOINT };

/* copying.c */

/* Gives up on this image, and returns false. The words continue the rank's name. */
bool refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same for a reason that is likely to pass. */
bool put_off(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Zeroed memory that is in the image, and lasts until it is taken or restored. Null after `refuse`.
 */
void *scratch(size_t size);
/* A whole file of /proc in scratch memory, with a zero at its end, or null. */
char *read_report(const char *path);
/* The variable, or in a copy the one that it was started with in its place. */
char *in_this_copy(char *variable);

/* process_state.c */

bool save_process(enum purpose purpose);
/* Where the records end that a copy will hold, and where those begin that it is yet to replay. */
void journal_bounds(int64_t *head, int64_t *tail);
/* In the writer, so that nobody takes it for the rank. */
void hide_command_line(void);
/* The first thing that a copy does, with the restorer's struct arrival. */
void restore_process(const void *arrival, enum purpose purpose);
/* With its name, as the copy was started with it; or null. */
const char *variable_of_copy(const char *name, size_t length);

/* parking.c */

/* Stops every other thread. `release_threads` must follow, whatever this returns. */
bool park_threads(void);
void release_threads(void);
/* Calls `take` with the caller as one of the parked threads. Returns true once more, in each copy.
 */
bool park_self(void (*take)(void));
uintptr_t first_threads_pointer(void);
/* In a copy, whose only thread then becomes the first of those that were parked. */
_Noreturn void revive_threads(void);

/* renumbered.c */

/* In a copy, on each thread. The C library keeps the thread's former id at `kept_id`. */
void note_former_id(int *kept_id);
void forget_former_id(void);

/* open_files.c */

bool save_open_files(void);
/* Writes the mark to both outputs. Returns which have it, as in ImageReport.java. */
int mark_outputs(const char *mark);
/* In the writer. `visit` gets each file that a copy will open by its name. */
void for_each_named_file(void (*visit)(const char *path, const struct stat *status,
                                       bool is_programs));
/* In the writer, which then holds up no reader. A checkpoint needs the program's writes on disk. */
int close_all_files(bool syncs);
void restore_open_files(enum purpose purpose);

/* image_writer.c */

/* Refuses memory that cannot be copied. Returns about how many bytes the image will have, or -1. */
int64_t check_memory(void);

struct destination {
  enum purpose purpose;
  /* A socket that listens, or else the file that `name` is to be. */
  int listener;
  const char *name;
  /* Its entries, with colons between. */
  const char *class_path;
  void (*entry)(const void *arrival);
  void *stack;
};
/* In the child. Returns 0 or an error's number. */
int write_image(const struct destination *to);

/* carried.c */

void set_carried_folder(const char *folder);
/* Where a file or folder of Hawser's is now: at `path`, or at what is put in `room`. */
const char *place_of_carried(const char *path, char room[PATH_MAX]);
/* The opposite. */
const char *name_of_carried(const char *path);

/* vdso.c */

/* In a copy: has the functions of the first host's vDSO jump to those of this kernel's. */
void redirect_vdso(const void *present);

/* lease.c */

int own_timers(void);

/* halting.c */

/* In a child made by fork. */
void forget_halt(void);

/* signals.c */

/* In a copy. */
void renew_held_signals(void);

#endif
