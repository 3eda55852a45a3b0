/* What the kernel and the journal know of a process as a whole, saved for a copy to take up. */
#include "clocks.h"
#include "copying.h"
#ifdef __x86_64__
#include "image.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

enum { SIGNALS = 64, INTERVAL_TIMERS = 3 };

static const clockid_t since_boot[] = {CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC_COARSE,
                                       CLOCK_BOOTTIME};

static struct {
  /* Each is a handler, flags, a restorer and a mask. */
  uint64_t handlers[SIGNALS + 1][4];
  struct prctl_mm_map layout;
  struct itimerval timers[INTERVAL_TIMERS];
  struct rlimit open_files, stack;
  struct processor_time used, used_by_children;
  int64_t clocks[CLOCKS];
  char folder[PATH_MAX];
  uint64_t folder_inode;
  mode_t mask;
  struct journal *journal;
} saved;

/* Those of the latest restorer. */
static char *variables, *variables_end;

static int64_t head_of(const struct journal *of) {
  int64_t delivered = of->launcher.head > of->engine.head ? of->launcher.head : of->engine.head;
  return of->own_head > delivered ? of->own_head : delivered;
}

void journal_bounds(int64_t *head, int64_t *tail) {
  *head = head_of(journal);
  *tail = journal->tail < inherited_end() ? journal->tail : *head;
}

/* Numbered as in proc(5). */
static bool save_layout(void) {
  char *at = read_report("/proc/self/stat");
  uint64_t field[52] = {0};
  unsigned size = 0;
  if (at == NULL || KERNEL(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP_SIZE, &size) < 0) {
    return at != NULL && refuse("runs on a kernel without CONFIG_CHECKPOINT_RESTORE");
  }
  at = strrchr(at, ')') + strlen(") S");
  for (int i = 4; i < 52; i++) {
    field[i] = strtoul(at, &at, 10);
  }
  saved.layout = (struct prctl_mm_map){.start_code = field[26],
                                       .end_code = field[27],
                                       .start_stack = field[28],
                                       .start_data = field[45],
                                       .end_data = field[46],
                                       .start_brk = field[47],
                                       .brk = KERNEL(SYS_brk, 0),
                                       .arg_start = field[48],
                                       .arg_end = field[49],
                                       .exe_fd = -1};
  return true;
}

static int count_timers(void) {
  int count = 0;
  bool is_listed = KERNEL(SYS_access, "/proc/self/timers", R_OK) == 0;
  for (const char *at = is_listed ? read_report("/proc/self/timers") : NULL;
       at != NULL && (at = strstr(at, "ClockID")) != NULL; at++) {
    count++;
  }
  return count;
}

bool save_process(enum purpose purpose) {
  siginfo_t child;
  struct stat folder;
  if (!is_first_process()) {
    return refuse("was started by a script that waits for it; start it with exec");
  } else if (purpose == REPLACEMENT && journal->unshared_bytes != 0) {
    return refuse("has used %s", journal->unshared);
  } else if (KERNEL(SYS_waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != -ECHILD) {
    return put_off("has a child process");
  } else if (count_timers() > own_timers()) {
    return refuse("has a timer of timer_create");
  } else if (KERNEL(SYS_getcwd, saved.folder, sizeof saved.folder) < 0 ||
             KERNEL(SYS_stat, ".", &folder) < 0) {
    return refuse("stands in a directory that has been removed");
  } else if (!save_layout() || (saved.journal = scratch(sizeof *journal)) == NULL) {
    return false;
  }
  saved.folder_inode = folder.st_ino;
  for (int number = 1; number <= SIGNALS; number++) {
    KERNEL(SYS_rt_sigaction, number, NULL, saved.handlers[number], sizeof(uint64_t));
  }
  for (int timer = 0; timer < INTERVAL_TIMERS; timer++) {
    KERNEL(SYS_getitimer, timer, &saved.timers[timer]);
  }
  KERNEL(SYS_getrlimit, RLIMIT_NOFILE, &saved.open_files);
  KERNEL(SYS_getrlimit, RLIMIT_STACK, &saved.stack);
  KERNEL(SYS_umask, saved.mask = KERNEL(SYS_umask, 0));
  saved.used = processor_time_of(RUSAGE_SELF);
  saved.used_by_children = processor_time_of(RUSAGE_CHILDREN);
  for (clockid_t clock = 0; clock < CLOCKS; clock++) {
    saved.clocks[clock] = kernel_clock(clock);
  }
  if (purpose == REPLACEMENT) {
    memset(journal->probed, 0, sizeof journal->probed); /* The copy may be on a third host. */
  }
  memcpy(saved.journal, journal, sizeof *journal);
  return true;
}

const char *variable_of_copy(const char *name, size_t length) {
  for (const char *each = variables; each < variables_end; each += strlen(each) + 1) {
    if (strncmp(each, name, length) == 0 && each[length] == '=') {
      return each;
    }
  }
  return NULL;
}

static const char *value_of(const char *name) {
  const char *variable = variable_of_copy(name, strlen(name));
  return variable == NULL ? "" : variable + strlen(name) + 1;
}

#define KEEP_FROM(first, end)                                                                      \
  memcpy((char *)journal + offsetof(struct journal, first),                                        \
         (const char *)old + offsetof(struct journal, first),                                      \
         offsetof(struct journal, end) - offsetof(struct journal, first))

/* The launcher has made the new one, and has filled in its own words. */
static void restore_journal(enum purpose purpose) {
  const struct journal *old = saved.journal;
  map_journal(value_of("HAWSER_JOURNAL"), journal);
  KEEP_FROM(secret, engine);
  KEEP_FROM(carried_from, own_head);
  KEEP_FROM(installed, unshared);
  KEEP_FROM(unforeseen_end, streams);
  KEEP_FROM(own_folders, marks);
  prepare_journal();
  journal->may_deliver = 1;
  journal->input_bytes = old->input_bytes;
  journal->is_replacement = purpose == REPLACEMENT;
  journal->has_met_held_lock &= purpose == REPLACEMENT;
  memset(journal->mirrored, 0, sizeof journal->mirrored);
  memset(journal->probed, 0, sizeof journal->probed);
  int64_t inherited = old->launcher.head > old->engine.head ? old->launcher.head : old->engine.head;
  for (int64_t at = journal->tail; at < head_of(old); at += RECORD_UNIT) {
    memcpy(&journal->ring[at % RING_BYTES], &old->ring[at % RING_BYTES], RECORD_UNIT);
  }
  for (int64_t at = journal->tail; at < head_of(old); at += record_at(at)->size) {
    *mark_at(at) = at < inherited ? old->marks[at % RING_BYTES / RECORD_UNIT] : TAKEN;
  }
  for (size_t i = 0; i < sizeof journal->appended / sizeof *journal->appended; i++) {
    journal->appended[i].is_in_doubt |= !journal->leads && !journal->appended[i].is_shared;
  }
}

/* A twin's clocks have run on meanwhile. A job that is resumed has stood still. */
static void restore_clocks(enum purpose purpose) {
  int64_t passed = host_clock(CLOCK_REALTIME) - saved.clocks[CLOCK_REALTIME];
  for (size_t i = 0; i < sizeof since_boot / sizeof *since_boot; i++) {
    clockid_t clock = since_boot[i];
    journal->boot_shifts[clock] = saved.clocks[clock] - host_clock(clock) +
                                  (purpose == REPLACEMENT && passed > 0 ? passed : 0);
  }
  go_on_from(RUSAGE_SELF, saved.used);
  go_on_from(RUSAGE_CHILDREN, saved.used_by_children);
}

/* So that ps shows which replica this is, and the launcher finds its own mark in /proc. */
static void restore_layout(void) {
  static const char option[] = "-Dhawser.replica=";
  const char *replica = value_of("HAWSER_REPLICA");
  for (char *word = (char *)saved.layout.arg_start; word < (char *)saved.layout.arg_end;
       word += strlen(word) + 1) {
    if (starts_with(word, option) && strlen(word) == strlen(option) + strlen(replica)) {
      strcpy(word + strlen(option), replica);
    }
  }
  saved.layout.env_start = (uintptr_t)variables;
  saved.layout.env_end = (uintptr_t)variables_end;
  long result = KERNEL(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, &saved.layout, sizeof saved.layout);
  if (result < 0) {
    give_up("could not be restored: this kernel does not take its layout (%s)", strerror(-result));
  }
}

void hide_command_line(void) {
  struct prctl_mm_map layout = saved.layout;
  layout.arg_end = layout.env_start = layout.env_end = layout.arg_start;
  KERNEL(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout);
}

static void raise_limit(int resource, const struct rlimit *wanted) {
  struct rlimit now;
  KERNEL(SYS_getrlimit, resource, &now);
  now.rlim_cur = wanted->rlim_cur < now.rlim_max ? wanted->rlim_cur : now.rlim_max;
  KERNEL(SYS_setrlimit, resource, &now);
}

void restore_process(const void *from_restorer, enum purpose purpose) {
  const struct arrival *arrival = from_restorer;
  struct stat folder;
  copies_made++;
  variables = arrival->environment;
  variables_end = arrival->environment_end;
  redirect_vdso(arrival->vdso);
  set_carried_folder(arrival->carried_folder);
  KERNEL(SYS_munmap, RESERVED_START, ENVIRONMENT_START - RESERVED_START);
  restore_journal(purpose);
  renew_process();
  restore_layout();
  restore_clocks(purpose);
  if (KERNEL(SYS_chdir, saved.folder) < 0 || KERNEL(SYS_stat, ".", &folder) < 0 ||
      (purpose == REPLACEMENT && folder.st_ino != saved.folder_inode)) {
    give_up("could not be restored: this host does not share its directory %s", saved.folder);
  }
  raise_limit(RLIMIT_NOFILE, &saved.open_files);
  raise_limit(RLIMIT_STACK, &saved.stack);
  KERNEL(SYS_umask, saved.mask);
  for (int number = 1; number <= SIGNALS; number++) {
    KERNEL(SYS_rt_sigaction, number, saved.handlers[number], NULL, sizeof(uint64_t));
  }
  for (int timer = 0; timer < INTERVAL_TIMERS; timer++) {
    KERNEL(SYS_setitimer, timer, &saved.timers[timer]);
  }
}
#endif
