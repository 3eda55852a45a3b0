/* The processes of a replica: a wrapper script, the program, and what that starts. Each runs on
   every twin and shares the replica's journal. They know themselves by the leader's process ids. */
#include "callers.h"
#include "copying.h"
#include "java.h"
#include "random.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  /* No real process has an id as large. */
  FIRST_MADE_UP_PID = 1 << 23,
  PIDS = sizeof journal->pids / sizeof *journal->pids,
  PID_TOPIC = 0x706964,
};

static struct {
  pid_t real;
  /* 0 until the program has asked. */
  _Atomic pid_t agreed;
  uint64_t strand;
  bool is_shell;
  /* Whichever of its threads calls exec, the new program is part of the replica. */
  bool is_programs;
} process;

bool is_vfork_child(void) { return KERNEL(SYS_getpid) != process.real; }

bool is_first_process(void) { return journal->pids[0].real == process.real; }

void renew_process(void) {
  process.real = journal->pids[0].real = KERNEL(SYS_getpid);
  journal->pid_count = 1;
}

bool is_shell(void) { return process.is_shell; }

bool may_be_filter(void) { return !process.is_shell && !is_java_live && descriptor_limit() > 0; }

static void before_fork(void) { this_thread.children += is_programs(); }

static void begin_strand(uint64_t strand) {
  this_thread =
      (struct thread){.strand = strand, .is_main = true, .own_work = this_thread.own_work};
  process.strand = strand;
  process.is_programs = this_thread.own_work == 0;
  process.real = KERNEL(SYS_getpid);
}

static void after_fork(void) {
  begin_strand(mix(this_thread.strand, this_thread.children));
  process.agreed = 0;
  forget_fence();
  forget_locks();
  forget_halt();
  forget_former_id();
}

void start_process(const char *lineage) {
  const char *program = program_name();
  process.is_shell = strcmp(program, "sh") == 0 || strcmp(program, "dash") == 0;
  char *rest = (char *)lineage;
  begin_strand(lineage == NULL ? mix(0, 1) : strtoul(rest, &rest, 16));
  if (lineage != NULL) {
    process.agreed = strtoul(rest, &rest, 16);
    adopt_files(rest);
  }
  pthread_atfork(before_fork, NULL, after_fork);
}

/* The first entry stays that of the rank's first process. */
static pid_t name_process(pid_t agreed) {
  pid_t none = 0;
  if (atomic_compare_exchange_strong(&process.agreed, &none, agreed)) {
    uint32_t count = journal->pid_count++;
    int place = count == 0 ? 0 : 1 + (count - 1) % (PIDS - 1);
    journal->pids[place].agreed = 0;
    journal->pids[place].real = process.real;
    journal->pids[place].agreed = agreed;
  }
  return process.agreed;
}

void agree_on_first_pid(void) {
  int64_t pid = process.real;
  agree_on_reading(PID_TOPIC, &pid, NULL, 0);
  name_process(pid);
}

/* One that must not wait for its leader's gets an id that twins can work out for themselves. */
static pid_t agreed_pid(void) {
  if (process.agreed == 0 && is_programs() && this_thread.is_main && !process.is_shell) {
    agree_on_first_pid();
  } else if (process.agreed == 0) {
    name_process(FIRST_MADE_UP_PID + derive_random(mix(process.strand, PID_TOPIC)) % (1 << 30));
  }
  return process.agreed;
}

pid_t real_pid(pid_t agreed) {
  pid_t size = agreed < 0 ? -agreed : agreed, real = size;
  for (uint32_t i = 0; size != 0 && i < PIDS && i < journal->pid_count; i++) {
    real = journal->pids[i].agreed == size ? journal->pids[i].real : real;
  }
  return agreed < 0 ? -real : real;
}

/* Runtimes and drivers name things of this very process by it. */
EXPORT pid_t getpid(void) {
  if (!is_twin || is_vfork_child()) {
    return KERNEL(SYS_getpid);
  }
  enum code code = code_at(CALLER);
  bool is_real = code == JVM_CODE || code == OPENMP_CODE || code == OTHER_RUNTIME_CODE;
  return is_real ? process.real : agreed_pid();
}

EXPORT pid_t getppid(void) {
  pid_t real = KERNEL(SYS_getppid), agreed = real;
  for (uint32_t i = 0; is_twin && i < PIDS && i < journal->pid_count; i++) {
    agreed = journal->pids[i].real == real ? journal->pids[i].agreed : agreed;
  }
  return agreed;
}

/* Says why the loader would not put this library into the program, if it would not. */
static const char *why_out_of_reach(const char *path) {
  struct stat status;
  Elf64_Ehdr header;
  long file = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  const char *reason = NULL;
  if (KERNEL(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0 &&
      (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
       ((status.st_mode & S_ISGID) && status.st_gid != getgid()))) {
    reason = "runs as another user";
  } else if (KERNEL(SYS_pread64, file, &header, sizeof header) == sizeof header &&
             memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && strstr(path, "/ld-") == NULL) {
    reason = header.e_ident[EI_CLASS] == ELFCLASS64 ? "is linked statically" : "has 32 bits";
    for (int i = 0; header.e_ident[EI_CLASS] == ELFCLASS64 && i < header.e_phnum; i++) {
      Elf64_Phdr part = {0};
      KERNEL(SYS_pread64, file, &part, sizeof part, header.e_phoff + i * sizeof part);
      reason = part.p_type == PT_INTERP ? NULL : reason;
    }
  }
  KERNEL(SYS_close, file);
  return reason;
}

/* A program may clear its environment, but that does not take its children out of the replica. What
   Hawser's own work starts is no part of it. */
static long exec_with(char **variables, const char *path, char *const arguments[],
                      char *const environment[]) {
  const char *preloads = "";
  size_t count = 0;
  for (; environment != NULL && *environment != NULL; environment++) {
    if (starts_with(*environment, "LD_PRELOAD=")) {
      preloads = strchr(*environment, '=') + 1;
    } else if (!starts_with(*environment, LINEAGE_VARIABLE) &&
               !starts_with(*environment, JOURNAL_VARIABLE)) {
      variables[count++] = in_this_copy(*environment);
    }
  }
  char preload[strlen(preloads) + strlen(own_path()) + 16], lineage[2048];
  bool has_own = strstr(preloads, own_path()) != NULL;
  snprintf(preload, sizeof preload, "LD_PRELOAD=%s%s%s", has_own ? "" : own_path(),
           has_own || !*preloads ? "" : ":", preloads);
  variables[count++] = preload;
  if (is_vfork_child() ? is_programs() : process.is_programs) {
    int length =
        sprintf(lineage, LINEAGE_VARIABLE "%lx %x", mix(this_thread.strand, ++this_thread.children),
                is_vfork_child() ? 0 : process.agreed);
    describe_files(lineage + length, sizeof lineage - length);
    variables[count++] = lineage;
    variables[count++] = (char *)journal_variable();
  }
  variables[count] = NULL;
  return KERNEL(SYS_execve, path, arguments, variables);
}

long serve_exec(const char *path, char *const arguments[], char *const environment[]) {
  enum { MOST_ON_STACK = 512, ADDED = 4 };
  /* A search of PATH may take more tries on one host than on another, which must not count. */
  long allowed = KERNEL(SYS_faccessat, AT_FDCWD, path, X_OK);
  if (allowed < 0) {
    return allowed;
  }
  const char *reason = is_programs() ? why_out_of_reach(path) : NULL;
  if (reason != NULL) {
    go_alone("the program %s, which %s", path, reason);
  }
  size_t count = 0;
  while (environment != NULL && environment[count] != NULL) {
    count++;
  }
  /* A child of posix_spawn has a small stack. */
  char *on_stack[MOST_ON_STACK + ADDED];
  long variables = count <= MOST_ON_STACK
                       ? (long)on_stack
                       : KERNEL(SYS_mmap, NULL, (count + ADDED) * sizeof(char *),
                                PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  return variables < 0 ? variables : exec_with((char **)variables, path, arguments, environment);
}
