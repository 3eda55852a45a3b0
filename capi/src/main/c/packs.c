/* MPI_Pack and MPI_Unpack. Java describes a datatype when it is used for the second time. */
#include "shortcuts.h"

#include <stdlib.h>
#include <string.h>

/* As in datatype.CopyPattern. */
struct pattern {
  long size, extent, first_byte;
  long runs[];
};

struct known {
  long type, comm, changes;
  bool is_described;
  /* Null if Java must do the work. */
  const struct pattern *pattern;
};

enum { KNOWN = 32 };

static struct known known[KNOWN];

/* Java counts here whatever may have outdated a pattern. */
static long changes;

/* Or else the oldest. Types that take turns must not drive each other out, as by a hash. */
static struct known *entry_for(long type, long comm) {
  static unsigned entered;
  for (int i = 0; i < KNOWN; i++) {
    if (known[i].type == type && known[i].comm == comm) {
      return &known[i];
    }
  }
  return &known[entered++ % KNOWN];
}

static const struct pattern *pattern_of(long type, long comm) {
  struct known *entry = entry_for(type, comm);
  long now = __atomic_load_n(&changes, __ATOMIC_RELAXED);
  if (entry->type != type || entry->comm != comm || entry->changes != now) {
    *entry = (struct known){type, comm, now, false, NULL};
  } else if (!entry->is_described) {
    entry->is_described = true;
    hawser_describe_pack(hawser_current_call(), type, comm, &changes, &entry->pattern);
  }
  return entry->pattern;
}

#define INLINE static inline __attribute__((always_inline))

INLINE void move(char *item, char *packed, long length, bool packs) {
  memcpy(packs ? packed : item, packs ? item : packed, (size_t)length);
}

/* Given a constant length, the compiler makes a load and a store of each block. */
INLINE void move_run(const long *run, char *item, char *packed, long length, bool packs) {
  long count = run[1];
  if (count < 0) {
    _Pragma("GCC unroll 4") for (long i = 0; i < -count; i++) {
      move(item + run[2 + i], packed + i * length, length, packs);
    }
    return;
  }
  char *first = item + run[2];
  long stride = run[3];
  _Pragma("GCC unroll 4") for (long i = 0; i < count; i++) {
    move(first + i * stride, packed + i * length, length, packs);
  }
}

INLINE void move_item(const long *run, char *item, char *packed, bool packs) {
  for (; run[0] != 0; run += run[1] < 0 ? 2 - run[1] : 4) {
    if (run[0] == 8) {
      move_run(run, item, packed, 8, packs);
    } else if (run[0] == 4) {
      move_run(run, item, packed, 4, packs);
    } else {
      move_run(run, item, packed, run[0], packs);
    }
    packed += run[0] * labs(run[1]);
  }
}

/* The items are an address, a count and a datatype. The packed bytes are an address, a size and
   the address of a position. */
INLINE bool move_items(const long *items, const long *packed, long comm, bool is_wide, bool packs) {
  const struct pattern *pattern = items[1] > 0 ? pattern_of(items[2], comm) : NULL;
  if (pattern == NULL || packed[0] < LOWEST_ADDRESS || packed[2] == 0) {
    return false;
  }
  long position = is_wide ? *(long *)packed[2] : *(int *)packed[2];
  long bytes = 0, span = 0, first = 0;
  if (__builtin_mul_overflow(items[1], pattern->size, &bytes) ||
      __builtin_mul_overflow(items[1], pattern->extent, &span) ||
      __builtin_add_overflow(items[0], pattern->first_byte, &first) || first < LOWEST_ADDRESS ||
      items[0] == hawser_abi.MPI_IN_PLACE || position < 0 || position > packed[1] ||
      bytes > packed[1] - position) {
    return false;
  }
  char *place = (char *)packed[0] + position;
  if (pattern->runs[0] == 0) {
    move((char *)first, place, bytes, packs);
  }
  for (long i = 0; pattern->runs[0] != 0 && i < items[1]; i++) {
    char *item = (char *)(items[0] + i * pattern->extent);
    move_item(pattern->runs, item, place + i * pattern->size, packs);
  }
  if (is_wide) {
    *(long *)packed[2] = position + bytes;
  } else {
    *(int *)packed[2] = (int)(position + bytes);
  }
  return true;
}

/* The large-count form of a function has the odd id. */
bool hawser_pack(int id, long *arguments, int count) {
  return move_items(&arguments[1], &arguments[4], arguments[count], id % 2 != 0, true);
}

bool hawser_unpack(int id, long *arguments, int count) {
  return move_items(&arguments[4], &arguments[1], arguments[count], id % 2 != 0, false);
}
