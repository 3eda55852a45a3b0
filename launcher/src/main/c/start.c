/* Joins the replica, before any other library's constructor can read a clock or a file. */
#include "files.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

bool is_twin;
static char variable[256];
static const char *library, *program = "";

const char *own_path(void) { return library; }

const char *program_name(void) { return program; }

const char *journal_variable(void) { return variable; }

const uint8_t *rank_secret(void) { return journal->secret; }

_Atomic int64_t *clock_offsets(void) { return journal->clock_offsets; }

/* The C library has yet to set `environ`. */
static const char *value_of(char **environment, const char *start) {
  while (*environment != NULL && !starts_with(*environment, start)) {
    environment++;
  }
  return *environment == NULL ? NULL : *environment + strlen(start);
}

/* The place is an offset and two paths, with colons between. A container may hide the second path,
   or a user namespace the first, which may also be the same. */
static long open_journal(const char *paths) {
  char first[sizeof variable];
  const char *second = strchr(paths, ':') == NULL ? paths : strchr(paths, ':') + 1;
  snprintf(first, sizeof first, "%.*s", (int)strcspn(paths, ":"), paths);
  long file = KERNEL(SYS_openat, AT_FDCWD, second, O_RDWR | O_CLOEXEC);
  return file >= 0 ? file : KERNEL(SYS_openat, AT_FDCWD, first, O_RDWR | O_CLOEXEC);
}

void map_journal(const char *place, void *wanted) {
  char *path, complaint[256];
  long offset = strtol(place, &path, 10);
  long file = open_journal(path + (*path == ':'));
  long address = file < 0 ? file
                          : KERNEL(SYS_mmap, wanted, sizeof *journal, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | (wanted == NULL ? 0 : MAP_FIXED), file, offset);
  if (address < 0) {
    snprintf(complaint, sizeof complaint, "hawser: %.64s cannot join its replica (error %ld)\n",
             program, -address);
    KERNEL(SYS_write, 2, complaint, strlen(complaint));
    KERNEL(SYS_exit_group, 1);
  }
  KERNEL(SYS_close, file);
  journal = (struct journal *)address;
  snprintf(variable, sizeof variable, JOURNAL_VARIABLE "%s", place);
}

void prepare_journal(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&journal->lock, &attributes);
  for (int stream = 0; stream < 3; stream++) {
    struct stat status = {0};
    KERNEL(SYS_fstat, stream, &status);
    journal->streams[stream] = (struct identity){status.st_dev, status.st_ino};
  }
}

__attribute__((constructor)) static void start(int count, char **arguments, char **environment) {
  const char *place = value_of(environment, JOURNAL_VARIABLE);
  const char *lineage = value_of(environment, LINEAGE_VARIABLE);
  Dl_info self;
  if (place == NULL || dladdr(&is_twin, &self) == 0) {
    return;
  }
  library = self.dli_fname;
  if (count > 0) {
    program = strrchr(arguments[0], '/') == NULL ? arguments[0] : strrchr(arguments[0], '/') + 1;
  }
  map_journal(place, NULL);
  if (lineage == NULL) {
    prepare_journal();
    KERNEL(SYS_getcwd, journal->start_folder, sizeof journal->start_folder);
  }
  start_process(lineage);
  patch_wrappers();
  is_twin = true;
  keeps_changes = *journal->checkpoint_folder != '\0';
  if (lineage == NULL) {
    agree_on_first_pid();
    start_clocks();
    probe_start_folder();
  }
}
