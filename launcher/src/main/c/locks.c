/* File locks. Only the leader holds them, so they are free for a moment when it dies. Its heir
   takes them again, but gives up if another process may have used that moment. */
#include "files.h"
#include <string.h>
#include <sys/file.h>

enum { MOST_LOCKS = 64 };

/* The locks that this process holds, or would as a leader. Under the journal's lock. */
static struct held {
  int descriptor, command;
  /* For flock, the command is 0 and the type is its operation. */
  struct flock range;
  bool is_inherited;
} held[MOST_LOCKS];
static _Atomic int held_count, inherited_count;

static struct held wanted_by(const struct call *call) {
  struct held lock = {.descriptor = call->arguments[0]};
  if (call->number == SYS_flock) {
    int operation = call->arguments[1] & ~LOCK_NB;
    lock.range.l_type = operation == LOCK_UN ? F_UNLCK : operation == LOCK_SH ? F_RDLCK : F_WRLCK;
  } else {
    int command = call->arguments[1];
    lock.command = command == F_OFD_SETLK || command == F_OFD_SETLKW ? F_OFD_SETLK : F_SETLK;
    lock.range = *(struct flock *)call->arguments[2];
  }
  return lock;
}

static long try_lock(struct held *lock) {
  int type = lock->range.l_type;
  int operation = type == F_UNLCK ? LOCK_UN : type == F_RDLCK ? LOCK_SH : LOCK_EX;
  return lock->command == 0 ? KERNEL(SYS_flock, lock->descriptor, operation | LOCK_NB)
                            : KERNEL(SYS_fcntl, lock->descriptor, lock->command, &lock->range);
}

static bool covers(const struct flock *outer, const struct flock *inner) {
  return outer->l_start <= inner->l_start &&
         (outer->l_len == 0 ||
          (inner->l_len != 0 && outer->l_start + outer->l_len >= inner->l_start + inner->l_len));
}

static void note_lock(struct held lock) {
  int fences = 0;
  bool is_full = false, is_locked = lock_journal();
  for (int i = held_count - 1; i >= 0; i--) {
    if (held[i].descriptor == lock.descriptor && covers(&lock.range, &held[i].range)) {
      inherited_count -= held[i].is_inherited;
      fences -= !held[i].is_inherited;
      held[i] = held[--held_count];
    }
  }
  if (lock.range.l_type != F_UNLCK && !(is_full = held_count == MOST_LOCKS)) {
    held[held_count++] = lock;
    inherited_count += lock.is_inherited;
    fences += !lock.is_inherited;
  }
  if (is_locked) {
    unlock_journal();
  }
  for (; fences != 0; fences += fences < 0 ? 1 : -1) {
    fences < 0 ? end_fenced() : begin_fenced();
  }
  if (is_full && lock.is_inherited) {
    give_up("held more than %d file locks at once, and was given up", MOST_LOCKS);
  }
}

/* In the note, `detail` says that another process held the lock. An INTENT says so beforehand. */
long serve_lock(const struct call *call) {
  struct held lock = wanted_by(call);
  struct file file = file_at(lock.descriptor);
  struct step step = {.action = LOCK, .descriptor = lock.descriptor};
  step.key = mix(mix(file.id, lock.range.l_type), lock.range.l_start);
  enum kind kind;
  while ((kind = follow(&step)) == INTENT) {
    step.is_patient = true;
  }
  lock.is_inherited = kind == RESULT;
  if (!lock.is_inherited) {
    file = take_over(lock.descriptor);
    /* An heir must not do a write again that others have seen under the lock. */
    if (lock.range.l_type == F_UNLCK) {
      commit_all();
    }
    step.value = try_lock(&lock);
    step.note.detail = step.value == -EAGAIN || step.value == -EACCES;
    if (step.note.detail) {
      record(&step, INTENT, 0);
      step.value = make(call);
    }
    record(&step, RESULT, step.value);
  }
  if (step.note.detail) {
    journal->has_met_held_lock = true;
  }
  if (step.value == 0) {
    file.is_locked = true;
    set_file(lock.descriptor, file);
    note_lock(lock);
  }
  return step.value;
}

void drop_lock(int descriptor) {
  if (file_at(descriptor).is_locked && !is_vfork_child()) {
    if (is_programs()) {
      begin_step();
    }
    if (leads() && !holds_journal()) {
      commit_all();
    }
    note_lock((struct held){.descriptor = descriptor, .range.l_type = F_UNLCK});
  }
}

void take_over_locks(void) {
  while (inherited_count > 0 && lock_journal()) {
    struct held lock = {.descriptor = -1};
    for (int i = 0; i < held_count; i++) {
      lock = held[i].is_inherited ? held[i] : lock;
    }
    unlock_journal();
    if (lock.descriptor < 0) {
      return;
    }
    char path[PATH_MAX];
    bool is_mirror = find_again(lock.descriptor).is_mirror;
    if (try_lock(&lock) < 0 || (journal->has_met_held_lock && !is_mirror)) {
      give_up("could not take over its twin's lock on %s, for which other processes compete",
              path_of(lock.descriptor, path));
    }
    lock.is_inherited = false;
    note_lock(lock);
  }
}

void forget_locks(void) { held_count = inherited_count = 0; }

void inherit_locks(void) {
  for (int i = 0; i < held_count; i++) {
    held[i].is_inherited = true;
  }
  inherited_count = held_count;
}
