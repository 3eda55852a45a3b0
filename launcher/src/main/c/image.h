/* The image of a process, as image_writer.c writes it and restorer.c reads it: a header, and then
   records up to one of the kind END. What the kernel knows of the process, such as its threads and
   open files, lies in the image's memory, and the library sets that up again by itself. */
#ifndef HAWSER_IMAGE_H
#define HAWSER_IMAGE_H
#include <cpuid.h>
#include <stddef.h>
#include <stdint.h>

#define IMAGE_MAGIC 0x31474D4952535748u /* HWSRIMG1 */

/* No image has anything in this range of addresses. It holds the restorer, as restorer-options
   says, and then what a copy keeps of it: its environment and the kernel's vDSO. */
#define RESERVED_START 0x200000000000u
#define ENVIRONMENT_START (RESERVED_START + (16u << 20))
#define VDSO_START (RESERVED_START + (32u << 20))
#define WRITERS_START (RESERVED_START + (48u << 20))
#define RESERVED_END (RESERVED_START + (64u << 20))

enum { PAGE = 4096, FEATURE_WORDS = 6, MOST_PATH_BYTES = 4096 };

/* What compiled code may have come to rely on. */
struct processor {
  uint32_t features[FEATURE_WORDS];
  /* Which vector registers there are, and where a signal's frame has those of AVX-512. */
  uint32_t vector_state, vector_layout;
};

struct image_header {
  uint64_t magic;
  struct processor processor;
  /* Where the restorer goes once the memory is back. */
  uint64_t entry, stack, thread_pointer;
};

enum image_kind {
  END = 1,
  /* A file that must be the same: its `size`, `time` and, unless that is 0, its `checksum`. */
  NEEDED_FILE,
  /* One of the class path that must be there. */
  NEEDED_FOLDER,
  /* One of Hawser's own files, whose `size` bytes follow. */
  CARRIED_FILE,
  /* A mapping of `size` bytes at `start`. With a path, it is of that file from `offset` on. */
  REGION,
  /* Changed pages of the latest region, which follow. */
  PAGES,
};

enum region_flag { IS_SHARED = 1, GROWS_DOWN = 2, WANTS_HUGE_PAGES = 4, IS_UNSUMMED = 8 };

/* `path_bytes` follow it, with their zero. A record's `seal` is the CRC32C of all bytes before the
   seal itself, so that no damaged record is acted on. */
struct image_record {
  uint32_t kind, path_bytes, protection, flags;
  uint64_t start, size, offset;
  int64_t time;
  uint32_t checksum, seal;
};

/* The argument of `entry`. */
struct arrival {
  char *environment, *environment_end;
  const void *vdso;
  /* Where the carried files now are, each under its own path. */
  char carried_folder[MOST_PATH_BYTES];
};

__attribute__((target("sse4.2"))) static inline uint32_t crc32c(uint32_t sum, const void *bytes,
                                                                size_t size) {
  typedef uint64_t __attribute__((aligned(1), may_alias)) word;
  const unsigned char *next = bytes;
  uint64_t state = ~sum;
  for (; size >= sizeof(word); size -= sizeof(word), next += sizeof(word)) {
    state = __builtin_ia32_crc32di(state, *(const word *)next);
  }
  for (; size > 0; size--) {
    state = __builtin_ia32_crc32qi(state, *next++);
  }
  return ~(uint32_t)state;
}

/* Only the bits that stand for instructions which a program may use. */
static inline struct processor this_processor(void) {
  enum { HAS_XSAVE_ON = 1 << 27, VECTOR_STATES = 0xE7, AVX512_STATE = 0x20 };
  uint32_t a = 0, b = 0, c = 0, d = 0, high;
  struct processor own = {0};
  __get_cpuid(1, &a, &b, &c, &d);
  own.features[0] = c & 0x72D83203;
  if (c & HAS_XSAVE_ON) {
    __asm__("xgetbv" : "=a"(own.vector_state), "=d"(high) : "c"(0));
    own.vector_state &= VECTOR_STATES;
  }
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d)) {
    own.features[1] = b & 0xF1AF0128;
    own.features[2] = c & 0x00405F42;
    own.features[3] = d & 0x03C04100;
  }
  if (__get_cpuid_count(7, 1, &a, &b, &c, &d)) {
    own.features[4] = a & 0x00800037;
  }
  if (__get_cpuid(0x80000001, &a, &b, &c, &d)) {
    own.features[5] = c & 0x00210961;
  }
  if ((own.vector_state & AVX512_STATE) && __get_cpuid_count(13, 5, &a, &b, &c, &d)) {
    own.vector_layout = b;
  }
  return own;
}

#endif
