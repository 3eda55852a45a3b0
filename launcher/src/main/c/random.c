/* Gives twins the same random numbers without a message: each thread has a ChaCha20 stream, whose
   key is the rank's secret and whose nonce is the thread's strand. */
#include "random.h"
#include "callers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>

enum { BLOCK_WORDS = 16, BLOCK_BYTES = 64, DOUBLE_ROUNDS = 10, MOST_ENTROPY_BYTES = 256 };

static THREAD_LOCAL struct {
  uint64_t strand;
  uint64_t bytes_drawn;
  uint32_t block[BLOCK_WORDS];
} stream;

static inline void step(uint32_t *sum, uint32_t term, uint32_t *mixed, int bits) {
  *sum += term;
  *mixed ^= *sum;
  *mixed = *mixed << bits | *mixed >> (32 - bits);
}

static inline void quarter_round(uint32_t *words, int a, int b, int c, int d) {
  step(&words[a], words[b], &words[d], 16);
  step(&words[c], words[d], &words[b], 12);
  step(&words[a], words[b], &words[d], 8);
  step(&words[c], words[d], &words[b], 7);
}

static void make_block(uint64_t nonce, uint64_t number, uint32_t *block) {
  uint32_t input[BLOCK_WORDS];
  memcpy(input, "expand 32-byte k", 16);
  memcpy(input + 4, rank_secret(), 32);
  memcpy(input + 12, &number, sizeof number);
  memcpy(input + 14, &nonce, sizeof nonce);
  uint32_t words[BLOCK_WORDS];
  memcpy(words, input, sizeof words);
  for (int round = 0; round < DOUBLE_ROUNDS; round++) {
    quarter_round(words, 0, 4, 8, 12);
    quarter_round(words, 1, 5, 9, 13);
    quarter_round(words, 2, 6, 10, 14);
    quarter_round(words, 3, 7, 11, 15);
    quarter_round(words, 0, 5, 10, 15);
    quarter_round(words, 1, 6, 11, 12);
    quarter_round(words, 2, 7, 8, 13);
    quarter_round(words, 3, 4, 9, 14);
  }
  for (int i = 0; i < BLOCK_WORDS; i++) {
    block[i] = words[i] + input[i];
  }
}

void draw_random(void *into, size_t size) {
  if (stream.strand != this_thread.strand) {
    stream.strand = this_thread.strand;
    stream.bytes_drawn = 0;
  }
  for (char *next = into; size > 0;) {
    size_t used = stream.bytes_drawn % BLOCK_BYTES;
    if (used == 0) {
      make_block(stream.strand, stream.bytes_drawn / BLOCK_BYTES, stream.block);
    }
    size_t count = size < BLOCK_BYTES - used ? size : BLOCK_BYTES - used;
    memcpy(next, (char *)stream.block + used, count);
    stream.bytes_drawn += count;
    next += count;
    size -= count;
  }
}

uint64_t derive_random(uint64_t label) {
  uint32_t block[BLOCK_WORDS];
  /* No stream gets as far as this block. */
  make_block(label, UINT64_MAX, block);
  return (uint64_t)block[1] << 32 | block[0];
}

void draw_entropy(void *into, size_t size) {
  for (char *next = into; size > 0;) {
    long count = KERNEL(SYS_getrandom, next, size, 0);
    if (count > 0) {
      next += count;
      size -= (size_t)count;
    } else if (count != -EINTR) {
      static const char message[] = "hawser: the kernel gives no random numbers\n";
      KERNEL(SYS_write, 2, message, sizeof message - 1);
      abort();
    }
  }
}

static bool is_agreed(const void *caller) { return is_programs() && !is_runtime(caller); }

void draw_for(const void *caller, void *into, size_t size) {
  (is_agreed(caller) ? draw_random : draw_entropy)(into, size);
}

EXPORT ssize_t getrandom(void *into, size_t size, unsigned flags) {
  bool is_drawn = into != NULL && is_agreed(CALLER);
  /* Even if it gives nothing, the kernel judges the flags. */
  long result =
      is_drawn && flags == 0 ? 0 : KERNEL(SYS_getrandom, into, is_drawn ? 0 : size, flags);
  if (result < 0) {
    errno = (int)-result;
    return -1;
  }
  if (is_drawn) {
    draw_random(into, size);
    return (ssize_t)size;
  }
  return result;
}

EXPORT int getentropy(void *into, size_t size) {
  if (size > MOST_ENTROPY_BYTES || (into == NULL && size > 0)) {
    errno = size > MOST_ENTROPY_BYTES ? EIO : EFAULT;
    return -1;
  }
  draw_for(CALLER, into, size);
  return 0;
}

static uint32_t word_for(const void *caller) {
  uint32_t word;
  draw_for(caller, &word, sizeof word);
  return word;
}

EXPORT uint32_t arc4random(void) { return word_for(CALLER); }

EXPORT void arc4random_buf(void *into, size_t size) { draw_for(CALLER, into, size); }

EXPORT uint32_t arc4random_uniform(uint32_t bound) {
  if (bound < 2) {
    return 0;
  }
  uint32_t surplus = -bound % bound;
  uint32_t word;
  do {
    word = word_for(CALLER);
  } while (word < surplus);
  return word % bound;
}

/* std::random_device, which would ask the processor, in libstdc++ and in libc++. */

EXPORT unsigned gnu_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned gnu_random_device(void *device) {
  (void)device;
  return word_for(CALLER);
}

EXPORT unsigned llvm_random_device(void *device) __asm__("_ZNSt3__113random_deviceclEv");
unsigned llvm_random_device(void *device) {
  (void)device;
  return word_for(CALLER);
}
