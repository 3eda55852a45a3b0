/* What Java has said of communicators and datatypes. It holds until any handle is freed. */
#include "shortcuts.h"

#include <stdlib.h>

enum { COMMS = 32, TYPES = 128 };

static struct comm comms[COMMS];
static struct type types[TYPES];

static long frees(void) { return __atomic_load_n(&hawser_board.frees, __ATOMIC_RELAXED); }

const struct comm *hawser_comm(long handle) {
  struct comm *comm = &comms[hawser_place_of(handle) % COMMS];
  if (comm->handle != handle || comm->frees != frees()) {
    if (comm->engine_ranks == NULL) {
      comm->engine_ranks = calloc((size_t)hawser_terms->ranks, sizeof *comm->engine_ranks);
    }
    *comm = (struct comm){handle, frees(), 0, 0, comm->engine_ranks};
    if (comm->engine_ranks != NULL) {
      hawser_describe_comm(hawser_current_call(), handle, &comm->context, comm->engine_ranks);
    }
  }
  return comm->size > 0 ? comm : NULL;
}

const struct type *hawser_type(long handle) {
  struct type *type = &types[hawser_place_of(handle) % TYPES];
  if (type->handle != handle || type->frees != frees()) {
    *type = (struct type){handle, frees(), 0, 0};
    hawser_describe_type(hawser_current_call(), handle, &type->bytes);
  }
  return type->bytes > 0 ? type : NULL;
}

long hawser_bytes_of(const long *buffer, long *machine_word) {
  const struct type *type = hawser_type(buffer[2]);
  long bytes = 0;
  if (type == NULL || buffer[1] < 0 || __builtin_mul_overflow(buffer[1], type->bytes, &bytes) ||
      (bytes > 0 && buffer[0] < LOWEST_ADDRESS)) {
    return -1;
  }
  *machine_word = type->machine_word;
  return bytes;
}
