/* The journal: the leader's log of what it did outside MPI, which its twins replay. */
#ifndef HAWSER_JOURNAL_H
#define HAWSER_JOURNAL_H
#include "twin.h"
#include <pthread.h>
#include <stdatomic.h>

enum { RING_BYTES = 1 << 20, RECORD_UNIT = 32, LARGEST_RECORD = 4096 };

struct carrier {
  _Atomic int64_t head, committed, released, reached;
};

/* What a replica's processes remember of a file to which they append. See appends.c. */
struct appended {
  uint64_t inode;
  /* The last append's file id, and the moment of its thread. */
  uint64_t file_id, moment;
  int64_t end;
  bool is_shared, is_in_doubt;
};

struct identity {
  uint64_t device, inode;
};

/* All processes of a replica map this. JournalMemory.java explains the words that it uses. */
struct journal {
  struct carrier launcher;
  _Atomic int64_t leads, lease_end_nanos;
  int64_t patience_millis, compares_data, has_remote_twin;
  _Atomic int64_t stale_kinds, has_ended;
  _Alignas(32) uint8_t secret[32];
  _Alignas(128) struct carrier engine;
  _Atomic int64_t carried_from, may_deliver, decisions, calls, is_overtaken, has_several_callers,
      ticks, undo_epoch;
  _Alignas(128) _Atomic int64_t own_head;
  _Alignas(64) _Atomic int64_t tail;
  _Atomic int64_t arrived, waiters, waiting_since_nanos, worked_nanos, reason_bytes, split_kinds,
      unshared_bytes, input_bytes;
  _Alignas(1024) char reason[1024];
  char installed[5632];
  char unshared[512];

  pthread_mutex_t lock;
  /* Futexes: the engine's progress thread sleeps on the bell, and waiters on the gate. */
  _Atomic uint32_t bell, gate;
  /* The end of the last record that an heir could not work out for itself. */
  _Atomic int64_t unforeseen_end;
  /* The engine's word `decisions` when all was last committed. */
  _Atomic int64_t decisions_committed;
  _Atomic int64_t clock_offsets[CLOCKS];
  _Atomic bool has_met_held_lock;
  char start_folder[4096];
  /* A filter of the installed files that this rank has changed. */
  _Atomic uint8_t changed_installed[512];
  struct {
    _Atomic pid_t agreed, real;
  } pids[256];
  _Atomic uint32_t pid_count;
  /* The leader's file systems of which this replica has a copy of its own. */
  _Atomic uint64_t mirrored[64];
  /* Those that it has probed as a leader. */
  _Atomic uint64_t probed[64];
  struct appended appended[200];
  uint64_t lone_opens;
  /* Whether it was copied from a twin that lives on. */
  bool is_replacement;
  _Atomic int64_t boot_shifts[CLOCKS];
  /* The launcher's three pipes, as the rank's first process found them. */
  struct identity streams[3];

  /* Empty unless the job takes checkpoints. */
  _Alignas(4096) char checkpoint_folder[4096];
  /* Where Hawser keeps what it has built. Each ends with a zero, as in `installed`. */
  char own_folders[4096];

  /* One mark for each unit of the ring, since threads replay their records out of order. */
  _Alignas(32768) uint8_t marks[RING_BYTES / RECORD_UNIT];
  uint8_t ring[RING_BYTES];
};
extern struct journal *journal;

enum kind {
  /* No record is left, and this replica leads. */
  UNDECIDED,
  READING,
  /* A piece of a step's data. An heir may start them over. */
  DATA,
  /* The leader has put a name where it is about to write, to see who shares its file system. */
  PROBE,
  /* The leader is about to do what must not be done twice. */
  INTENT,
  RESULT,
};

enum flag {
  /* Any thread but a main one may take it: pools deal out their work differently on each twin. */
  FOR_ANY_THREAD = 1,
  /* It starts a step. */
  IS_FIRST = 2,
  /* The reading's key holds the count of MPI calls before it. */
  HAS_CALLS = 4,
  /* The leader's thread logs no more readings. */
  IS_LAST = 8,
};

enum mark { UNTAKEN, TAKEN, ADVANCED };

/* The data follow, and then padding up to a unit. */
struct record {
  uint16_t size;
  uint8_t kind, flags;
  uint16_t data_bytes, action;
  uint64_t strand, key;
  int64_t value;
};

/* journal.c */

bool leads(void);
bool has_followers(void);
/* The end of what its seniors have logged. */
int64_t inherited_end(void);
/* Whether this replica is alone and has replayed all, so that it has nothing to log or to follow.
 */
bool is_unwatched(void);

/* False in a signal handler that has interrupted the holder. */
bool lock_journal(void);
void unlock_journal(void);
bool holds_journal(void);

/* Under the lock. */
const struct record *record_at(int64_t offset);
uint8_t *mark_at(int64_t offset);
void copy_data(int64_t offset, void *into, size_t room);
void take(int64_t offset);

/* Returns the record's end, or 0 if more than `most_unread` bytes would lie unread. */
int64_t try_append(struct record record, const void *data, int64_t most_unread);
/* Waits for room. */
int64_t append(struct record record, const void *data);

/* Waits until every twin holds all records and all of the engine's decisions so far. */
void commit_all(void);
/* The same, but for records that an heir would come to by itself. */
void commit_unforeseen(void);
/* Waits until every twin's program has called `arrive` for the record that ends there. */
void meet(int64_t end);
void arrive(int64_t end);

/* A wait for a twin. Call `idle` until the condition holds, and then `end_wait`. */
struct wait {
  int64_t since_nanos, pause_nanos;
  uint32_t gate;
  int64_t ticks, stalled_nanos;
  /* When the waiter last looked, and for how long it has been stopped in between. */
  int64_t looked_nanos, stopped_nanos;
  /* The twin is waiting for another process, so it is not to blame. */
  bool is_patient;
};
void idle(struct wait *wait);
void end_wait(const struct wait *wait);
int64_t waited_millis(const struct wait *wait);

void ring_bell(void);

/* Has the launcher end this replica. The words continue the replica's name. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* steps.c */

enum action {
  READ_CLOCK,
  OPEN,
  READ,
  WRITE,
  EXAMINE,
  LIST,
  CHANGE,
  CREATE,
  REMOVE,
  RENAME,
  LOCK,
  ENTER,
  MAP
};

struct note {
  uint64_t inode, volume;
  int64_t size, detail;
};

/* One call of the program. Its records are some DATA, a PROBE, an INTENT, and then its RESULT. */
struct step {
  enum action action;
  /* A hash of the call's arguments. */
  uint64_t key;
  /* What the call is about, for messages: a name, or else a descriptor. */
  const char *name;
  int descriptor;
  /* Where a follower puts the DATA. */
  void *data;
  size_t room;
  /* Its result does not depend on what other ranks have written. */
  bool is_blind;
  /* As in a wait. */
  bool is_patient;

  /* Of the latest record. */
  int64_t value, end;
  struct note note;
  /* The end of a write that an heir has already allowed for. */
  bool is_advanced;

  uint64_t strand;
};

/* How many steps other than writes this thread has begun. */
uint64_t steps_but_writes(void);

/* Replays the step's next record, and returns its kind. */
enum kind follow(struct step *step);
void record_data(struct step *step, const void *data, size_t size);
/* Logs the step's note with `value`, and returns that. */
long record(struct step *step, enum kind kind, long value);
/* The same for a RESULT that an heir would get by doing the call again. */
long record_foreseen(struct step *step, long value);

/* Adds up the inherited writes to a file that other threads have yet to replay, once. */
int64_t unreplayed_bytes(uint64_t file_id);

/* Before something that twins cannot share: the rank goes on with its leader alone. */
void go_alone(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* lease.c: between these, the kernel kills this process once its host's lease has run out. */

void begin_fenced(void);
void end_fenced(void);
void forget_fence(void);
/* In a copy, which has no timer and holds no lock. */
void renew_fence(void);

#endif
