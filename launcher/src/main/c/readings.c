/* Readings of clocks and the like. They change nothing, and a runtime may take one more on one twin
   than on the other, so twins that fall out of step only resort to their own until the next file
   call or MPI call. If that makes a difference, the comparison of their data shows it. */
#include "journal.h"

/* How long a thread other than a main one waits for a twin that may have no such thread. */
enum { SIDE_THREAD_PATIENCE_MILLIS = 1000 };

static THREAD_LOCAL struct {
  uint64_t strand;
  /* No untaken record of the strand lies before this. */
  int64_t cursor;
  bool is_out_of_step;
} self;

enum finding { NOTHING_YET, FOUND, NOT_MADE };

static bool is_own(int64_t at) {
  const struct record *record = record_at(at);
  return record->strand == this_thread.strand && !(record->flags & FOR_ANY_THREAD) &&
         *mark_at(at) != TAKEN;
}

static enum finding find(const struct record *wanted, int64_t *value, void *more) {
  int64_t end = inherited_end(), first_other = -1;
  int64_t at = self.cursor > journal->tail ? self.cursor : journal->tail;
  for (; at < end; at = at < journal->tail ? journal->tail : at + record_at(at)->size) {
    if (!is_own(at)) {
      self.cursor = first_other < 0 ? at + record_at(at)->size : self.cursor;
      continue;
    }
    struct record record = *record_at(at);
    bool has_calls = record.flags & wanted->flags & HAS_CALLS;
    int32_t calls_ahead = has_calls ? (int32_t)((record.key >> 32) - (wanted->key >> 32)) : 0;
    if (record.kind != READING || calls_ahead > 0) {
      return NOT_MADE;
    } else if (record.flags & IS_LAST) {
      self.is_out_of_step = true;
      return NOT_MADE;
    } else if (calls_ahead == 0 && (uint32_t)record.key == (uint32_t)wanted->key) {
      *value = record.value;
      copy_data(at, more, wanted->data_bytes);
      for (int64_t passed = first_other; passed >= 0 && passed < at;
           passed += record_at(passed)->size) {
        *mark_at(passed) = is_own(passed) ? TAKEN : *mark_at(passed);
      }
      self.cursor = at + record.size;
      take(at);
      return FOUND;
    } else if (calls_ahead < 0) {
      *mark_at(at) = TAKEN;
    } else if (first_other < 0) {
      first_other = at;
    }
  }
  return first_other < 0 ? NOTHING_YET : NOT_MADE;
}

static enum finding follow_reading(const struct record *wanted, int64_t *value, void *more) {
  struct wait wait = {0};
  enum finding finding = NOT_MADE;
  for (;; idle(&wait)) {
    /* Both come after the records that they concern. */
    bool is_leader = leads();
    bool is_overtaken = (wanted->flags & HAS_CALLS) && journal->is_overtaken;
    if (journal->tail >= inherited_end()) {
      finding = NOTHING_YET;
    } else if (lock_journal()) {
      finding = find(wanted, value, more);
      unlock_journal();
    }
    if (finding != NOTHING_YET || is_leader) {
      break;
    }
    self.is_out_of_step =
        !this_thread.is_main && waited_millis(&wait) > SIDE_THREAD_PATIENCE_MILLIS;
    if (is_overtaken || self.is_out_of_step) {
      finding = NOT_MADE;
      break;
    }
  }
  end_wait(&wait);
  return finding;
}

/* Half of the ring is kept for main threads. */
static bool log_on_side_thread(struct record reading, const void *more) {
  struct wait wait = {0};
  while (try_append(reading, more, RING_BYTES / 2) == 0 && has_followers()) {
    if (waited_millis(&wait) > SIDE_THREAD_PATIENCE_MILLIS) {
      reading.flags |= IS_LAST;
      append(reading, more);
      break;
    }
    idle(&wait);
  }
  end_wait(&wait);
  return !(reading.flags & IS_LAST);
}

static bool agree(uint64_t topic, int64_t *value, void *more, size_t size) {
  struct record reading = {.kind = READING, .data_bytes = size, .strand = this_thread.strand};
  reading.key = (uint32_t)mix(topic, size);
  if (this_thread.calls_mpi && journal->carried_from != 0 && !journal->has_several_callers) {
    reading.flags = HAS_CALLS;
    reading.key |= (uint64_t)journal->calls << 32;
  }
  enum finding finding = follow_reading(&reading, value, more);
  if (finding == NOTHING_YET && has_followers()) {
    reading.value = *value;
    if (this_thread.is_main) {
      append(reading, more);
    } else {
      self.is_out_of_step = !log_on_side_thread(reading, more);
    }
    atomic_store_explicit(&journal->unforeseen_end, journal->own_head, memory_order_release);
  }
  return finding == FOUND;
}

bool agree_on_reading(uint64_t topic, int64_t *value, void *more, size_t size) {
  if (self.strand != this_thread.strand) {
    self = (__typeof__(self)){.strand = this_thread.strand};
  }
  if (self.is_out_of_step || holds_journal()) {
    return false;
  }
  bool was_in_step = this_thread.is_in_step;
  begin_step();
  /* Only within the step does a leader that is alone stay so. */
  bool is_leaders = !is_unwatched() && agree(topic, value, more, size);
  end_step(was_in_step);
  return is_leaders;
}
