/* Logs and replays the program's calls. A main thread must make the same calls as its leader's, in
   the same order. Other threads take the oldest record of such a call, whichever thread made it. */
#include "files.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A twin's later MPI calls show that it has passed this point, unless other threads make them. */
enum { OVERTAKEN_PATIENCE_MILLIS = 1000 };

static const char *const verbs[] = {
    [READ_CLOCK] = "read a clock",
    [OPEN] = "open",
    [READ] = "read",
    [WRITE] = "write to",
    [EXAMINE] = "look up",
    [LIST] = "list",
    [CHANGE] = "change",
    [CREATE] = "create",
    [REMOVE] = "remove",
    [RENAME] = "rename",
    [LOCK] = "lock",
    [ENTER] = "enter",
    [MAP] = "map",

};

static THREAD_LOCAL struct {
  uint64_t strand;
  /* On a main thread, no untaken record of the strand lies before this. */
  int64_t cursor;
  uint64_t steps_but_writes;
} self;

uint64_t steps_but_writes(void) { return self.steps_but_writes; }

uint64_t hash_bytes(uint64_t state, const void *bytes, size_t size) {
  const char *next = bytes;
  uint64_t lanes[4] = {state, size}, words[4];
  for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
    memcpy(words, next, sizeof words);
    lanes[0] = mix(lanes[0], words[0]);
    lanes[1] = mix(lanes[1], words[1]);
    lanes[2] = mix(lanes[2], words[2]);
    lanes[3] = mix(lanes[3], words[3]);
  }
  memset(words, 0, sizeof words);
  if (size > 0) {
    memcpy(words, next, size);
  }
  for (int i = 0; i < 4; i++) {
    state = mix(mix(state + i, lanes[i]), words[i]);
  }
  return state;
}

/* `theirs` is null if the leader did nothing at this point. */
static _Noreturn void diverge(const struct step *step, const struct record *theirs) {
  char path[PATH_MAX];
  const char *name = step->name != NULL ? step->name : path_of(step->descriptor, path);
  if (theirs != NULL && theirs->action == WRITE && step->action == WRITE) {
    give_up("was to write other data to %s than its twin, and was given up (look for uninitialized "
            "memory, addresses, or threads that race)",
            name);
  }
  char other[64] = "did not";
  if (theirs != NULL) {
    snprintf(other, sizeof other, "went to %s something else", verbs[theirs->action]);
  }
  give_up("went to %s %s where its twin %s, and was given up", verbs[step->action], name, other);
}

static bool fits(const struct step *step, const struct record *record) {
  return record->action == step->action && record->key == step->key;
}

/* Returns the offset of the step's next record or -1, and goes on from *at the next time. The first
   record of this thread's twin that does not fit goes to *other, until another thread takes it. */
static int64_t find(const struct step *step, int64_t *at, struct record *other, int64_t *other_at) {
  if (other->size != 0 && (*other_at < journal->tail || *mark_at(*other_at) == TAKEN)) {
    other->size = 0;
  }
  for (int64_t end = inherited_end(); (*at = *at < journal->tail ? journal->tail : *at) < end;) {
    int64_t here = *at;
    const struct record *record = record_at(here);
    bool is_own = record->strand == this_thread.strand;
    *at += record->size;
    if (*mark_at(here) == TAKEN) {
      continue;
    } else if (record->kind == READING) {
      if (record->strand == 0 || (is_own && this_thread.is_main)) {
        take(here);
      }
    } else if (step->strand != 0) {
      if (record->strand == step->strand && !(record->flags & IS_FIRST) && fits(step, record)) {
        return here;
      }
    } else if (this_thread.is_main ? is_own : record->flags == (FOR_ANY_THREAD | IS_FIRST)) {
      if (fits(step, record)) {
        return here;
      } else if (is_own && other->size == 0) {
        *other = *record;
        *other_at = here;
      }
      if (this_thread.is_main) {
        return -1;
      }
    }
  }
  return -1;
}

static enum kind replay(struct step *step, int64_t at) {
  struct record record = *record_at(at);
  step->strand = record.strand;
  step->end = at + record.size;
  if (record.kind == DATA && (size_t)record.value < step->room) {
    copy_data(at, (char *)step->data + record.value, step->room - record.value);
  } else if (record.kind != DATA) {
    step->value = record.value;
    step->is_advanced = *mark_at(at) == ADVANCED;
    copy_data(at, &step->note, sizeof step->note);
  }
  take(at);
  return record.kind;
}

static void check_divergence(const struct step *step, const struct wait *wait,
                             const struct record *other, int64_t *overtaken_millis) {
  int64_t waited = waited_millis(wait);
  bool is_certain = this_thread.calls_mpi && !journal->has_several_callers;
  if (other->size != 0 && waited > journal->patience_millis) {
    diverge(step, other);
  } else if (!this_thread.is_main || !journal->is_overtaken || journal->carried_from == 0) {
    *overtaken_millis = waited;
  } else if (waited - *overtaken_millis >
             (is_certain ? OVERTAKEN_PATIENCE_MILLIS : journal->patience_millis)) {
    diverge(step, NULL);
  }
}

enum kind follow(struct step *step) {
  begin_step();
  if (self.strand != this_thread.strand) {
    self = (__typeof__(self)){.strand = this_thread.strand};
  }
  self.steps_but_writes += step->strand == 0 && step->action != WRITE;
  struct wait wait = {.is_patient = step->is_patient};
  struct record other = {0};
  int64_t at = step->strand != 0 ? step->end : this_thread.is_main ? self.cursor : 0;
  int64_t other_at = 0, overtaken_millis = 0;
  enum kind kind = UNDECIDED;
  for (;;) {
    bool is_leader = leads();
    kind = UNDECIDED;
    if (journal->tail < inherited_end()) {
      lock_journal();
      int64_t found = find(step, &at, &other, &other_at);
      kind = found < 0 ? UNDECIDED : replay(step, found);
      unlock_journal();
      self.cursor = at;
    } else {
      other.size = 0;
    }
    if (other.size != 0 && this_thread.is_main) {
      diverge(step, &other);
    } else if (kind == DATA) {
      end_wait(&wait);
      wait = (struct wait){0};
      other.size = overtaken_millis = 0;
    } else if (kind != UNDECIDED || is_leader) {
      break;
    } else {
      check_divergence(step, &wait, &other, &overtaken_millis);
      idle(&wait);
    }
  }
  end_wait(&wait);
  if (kind == UNDECIDED) {
    check_fresh(step);
  }
  return kind;
}

static void append_to(struct step *step, enum kind kind, long value, const void *data,
                      size_t size) {
  struct record record = {.kind = kind, .data_bytes = size, .action = step->action};
  record.flags = (this_thread.is_main ? 0 : FOR_ANY_THREAD) | (step->strand == 0 ? IS_FIRST : 0);
  step->strand = step->strand == 0 ? this_thread.strand : step->strand;
  record.strand = step->strand;
  record.key = step->key;
  record.value = value;
  step->end = append(record, data);
}

void record_data(struct step *step, const void *data, size_t size) {
  enum { PIECE = LARGEST_RECORD - RECORD_UNIT };
  for (size_t done = 0; done < size && has_followers(); done += PIECE) {
    append_to(step, DATA, done, (const char *)data + done,
              size - done < PIECE ? size - done : PIECE);
  }
}

long record_foreseen(struct step *step, long value) {
  append_to(step, RESULT, value, &step->note, sizeof step->note);
  return value;
}

long record(struct step *step, enum kind kind, long value) {
  append_to(step, kind, value, &step->note, sizeof step->note);
  journal->unforeseen_end = journal->own_head;
  return value;
}

int64_t unreplayed_bytes(uint64_t file_id) {
  int64_t bytes = 0;
  if (journal->tail < inherited_end() && lock_journal()) {
    for (int64_t at = journal->tail; at < inherited_end(); at += record_at(at)->size) {
      const struct record *record = record_at(at);
      struct note note = {0};
      if (record->kind == RESULT && record->action == WRITE && *mark_at(at) == UNTAKEN) {
        copy_data(at, &note, sizeof note);
      }
      if ((uint64_t)note.detail == file_id && record->value > 0) {
        bytes += record->value;
        *mark_at(at) = ADVANCED;
      }
    }
    unlock_journal();
  }
  return bytes;
}

/* The followers end first. Had one outlived its leader, it would repeat what cannot be, and hide
   the leader's last output. */
void go_alone(const char *format, ...) {
  char what[sizeof journal->unshared];
  va_list values;
  va_start(values, format);
  vsnprintf(what, sizeof what, format, values);
  va_end(values);
  bool was_in_step = this_thread.is_in_step;
  begin_step();
  if (!leads()) {
    give_up("was given up, since replicas cannot share %s", what);
  } else if (journal->unshared_bytes == 0 && lock_journal()) {
    strcpy(journal->unshared, what);
    journal->unshared_bytes = strlen(what);
    unlock_journal();
  }
  struct wait wait = {.is_patient = true};
  while (has_followers()) {
    idle(&wait);
  }
  end_wait(&wait);
  end_step(was_in_step);
}
