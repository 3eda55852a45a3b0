/* Plain files. The leader does each call and logs its result and the data read. A follower takes
   those, and keeps a descriptor at the same place so that it can take over. Functions that stand
   for a system call return -errno on failure. */
#ifndef HAWSER_FILES_H
#define HAWSER_FILES_H
#include "journal.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

/* Older headers lack these. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_faccessat2
#define SYS_faccessat2 439
#endif

/* How the names begin that a leader makes for a moment, and that no listing shows. */
#define OWN_NAME ".hawser-twin-"

/* A system call and its arguments. */
struct call {
  long number, arguments[6];
};

static inline long make(const struct call *call) {
  const long *a = call->arguments;
  return kernel_call(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static inline long make_fenced(const struct call *call) {
  begin_fenced();
  long result = make(call);
  end_fenced();
  return result;
}

/* descriptors.c */

struct file {
  /* The same on every twin, for each time that a file is opened; 0 if twins need not agree. */
  uint64_t id;
  /* As on the replica that opened it. */
  uint64_t inode;
  bool is_random : 1;
  /* It was opened by following, and is not yet ready to be led with. */
  bool is_inherited : 1;
  /* The file was not to be found, so the descriptor is of a stand-in that describes it. */
  bool is_stand_in : 1;
  /* This replica writes a copy on a file system of its own. */
  bool is_mirror : 1;
  /* A write could be lost with this host's cache, after twins have taken it as done. */
  bool is_cached : 1;
  bool is_locked : 1;
  /* A socket that has an address to send to, and has yet to. */
  bool is_datagram : 1;
  /* An action of the program's has opened it. */
  bool is_actions : 1;
};

/* What twins know of the descriptor, whichever thread asks. */
struct file file_at(long descriptor);
void set_file(long descriptor, struct file file);
/* The id is 0 unless twins must agree on this thread's use of the descriptor. */
struct file shared_file_at(long descriptor);
void forget_files(unsigned first, unsigned last);
int descriptor_limit(void);
void describe_files(char *text, size_t room);
void adopt_files(const char *text);
const char *path_of(int descriptor, char path[PATH_MAX]);
/* Which of the launcher's pipes it is, from 0 to 2, or else -1. */
int stream_at(int descriptor);

/* installed.c */

struct name {
  int folder;
  const char *given;
  /* The same on twins whose hosts start them in different folders. */
  uint64_t key;
  char absolute[PATH_MAX];
};

/* Returns whether twins must agree on this thread's use of that name. */
bool resolve(struct name *name, long folder, const char *given, bool changes);
bool is_random_device(const char *path);
bool is_installed(const char *path);
/* Whether even changes to it are each twin's own. */
bool belongs_to_process(const char *path);
/* Whether it is one of those that Hawser has built, which an image carries. */
bool is_hawsers_file(const char *path);
/* What follows the folder in the path, or null. */
const char *under(const char *path, const char *folder);
/* With its last slash. */
void folder_of(const struct name *name, char path[PATH_MAX]);
/* A name in the same folder that no program uses. */
void own_name_beside(const struct name *name, uint64_t label, char path[PATH_MAX]);

/* volumes.c */

/* Like `follow`, for a step that changes something at the name. For a leader it fills in the note's
   volume. It never returns PROBE. */
enum kind follow_change(struct step *step, const struct name *name);
bool is_mirrored(uint64_t volume);
/* Gives up unless this replica's own copy took the change. */
void check_mirrored(long result, const char *name);
/* In a rank's first process: learns whether its twins share the folder in which it starts. */
void probe_start_folder(void);
/* For a leader: gives up if the step could miss what another rank has written at another site. */
void check_fresh(const struct step *step);
/* Whether other hosts may have mounted its file system. */
bool is_networked(int descriptor);
bool has_cache_of_its_own(int descriptor);

/* opening.c */

long serve_open(long folder, const char *path, int flags, mode_t mode);
long serve_close(int descriptor);
/* Turns a stand-in into the file, or gives up. */
struct file find_again(int descriptor);
/* For a file of that type and size that is not to be found here. */
long make_stand_in(const char *path, int flags, const struct note *note);
/* Before a leader's call: makes an inherited descriptor good for it. */
struct file take_over(int descriptor);

/* contents.c */

long serve_read(int descriptor, const struct iovec *parts, int count, off_t offset);
long serve_write(int descriptor, const struct iovec *parts, int count, off_t offset);
/* Standard input is each twin's own, but must come in the same pieces. */
long serve_piped_read(char *into, size_t room);
/* A read on which twins need not agree. */
long read_unshared(const struct call *call);
/* Whether another descriptor than 0 may be of standard input. */
extern _Atomic bool may_alias_input;
long serve_list(int descriptor, char *entries, size_t room);
long serve_copy(int from, off_t *from_offset, int to, off_t *to_offset, size_t size);
long serve_map(const struct call *call);

/* appends.c */

long lead_append(struct step *step, bool has_intent, const struct iovec *parts, int count);
void note_append(const struct step *step);
/* Before any other write to the file. Returns whether that ends a run of appends. */
bool end_appends(uint64_t inode);

/* names.c */

/* The call changes nothing, and fills `data`: as many bytes as it returns, or else all. */
long serve_query(const struct call *call, long folder, const char *path, void *data, size_t room);
/* The call may be done twice. Without a path it is on the descriptor `folder`. */
long serve_change(const struct call *call, long folder, const char *path);
/* For all of these the call's arguments at `at` are the folder and the new name. */
long serve_create(const struct call *call, int at);
long serve_link(const struct call *call);
long serve_rename(const struct call *call);
long serve_remove(const struct call *call);
long serve_enter(const struct call *call, long folder, const char *path);
/* For a leader: makes the name so that its heir can tell who did. */
long lead_creation(struct step *step, bool has_intent, const struct name *name, struct call call,
                   int at);

/* locks.c */

long serve_lock(const struct call *call);
/* Before the descriptor is closed. */
void drop_lock(int descriptor);
void take_over_locks(void);
void forget_locks(void);
/* In a copy, which holds none of its original's. */
void inherit_locks(void);

/* undo.c */

/* Whether the job takes checkpoints. */
extern bool keeps_changes;
bool may_change_files(long number);
/* Makes the call, once what it would overwrite is kept. */
long make_undoably(const struct call *call);
/* In a copy. */
void forget_kept_changes(void);

/* carried.c */

/* In a copy: if the call looks for one of Hawser's files, `own` looks among those that were
 * carried. */
bool to_carried_file(const struct call *call, struct call *own, char path[PATH_MAX]);

/* folders.c */

/* Calls `visit` with each name in the folder but . and .., and needs no allocator. */
void list_folder(const char *path, void (*visit)(const char *name, void *work), void *work);

/* outside.c */

/* Before a send on a descriptor that `is_datagram`. */
void note_datagram(int descriptor);

/* calls.c */

/* Any system call, as the program should see it. */
long route(const struct call *call);
#define CALL_(n, a, b, c, d, e, f, ...)                                                            \
  (&(struct call){n, {(long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)}})
#define CALL(...) CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

/* wrappers.c */

void patch_wrappers(void);

/* patch.c */

struct patch {
  const char *name;
  void *replacement;
};
void patch_libc(const struct patch *patches, size_t count);

/* start.c */

#define JOURNAL_VARIABLE "HAWSER_JOURNAL="
/* What a process passes on through exec: the new strand, its agreed id, and its open files. */
#define LINEAGE_VARIABLE "HAWSER_LINEAGE="

const char *program_name(void);
/* As it came, with its name. */
const char *journal_variable(void);
/* Maps the journal that the variable's value names, at `address` unless that is null. */
void map_journal(const char *place, void *address);
/* In a rank's first process. */
void prepare_journal(void);

/* processes.c */

long serve_exec(const char *path, char *const arguments[], char *const environment[]);
/* Continues the lineage that the variable describes. With null, this is the rank's first process.
 */
void start_process(const char *lineage);
void agree_on_first_pid(void);
pid_t real_pid(pid_t agreed);
/* Whether the launcher has started this very process, and no script in between waits for it. */
bool is_first_process(void);
/* In a copy. */
void renew_process(void);
bool is_shell(void);
/* Whether this process may copy its standard input to a file piece by piece, as tee does. */
bool may_be_filter(void);

#endif
