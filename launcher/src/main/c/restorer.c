/* A program of its own, with no C library: it becomes the process of which it is given an image.

     hawser-restorer IMAGE FOLDER   loads a file or a socket, and puts the carried files in FOLDER
     hawser-restorer IMAGE          only checks that it could, and says why not on standard error */
#define _GNU_SOURCE
#include "image.h"
#include "system_call.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <linux/wait.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

#define KERNEL_(n, a, b, c, d, e, f, ...)                                                          \
  system_call(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define KERNEL(...) KERNEL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

enum {
  CHUNK_BYTES = 256 << 10,
  POPULATE_FOR_WRITING = 23,
  /* As in struct journal. */
  REASON_BYTES_AT = 360,
  REASON_AT = 1024,
  MOST_REASON_BYTES = 1000,
};

#define END_OF_ADDRESSES 0x7ffffffff000u

static _Alignas(16) char stack[1 << 16] __attribute__((used));
static char chunk[CHUNK_BYTES], path[MOST_PATH_BYTES], text[3 * MOST_PATH_BYTES];
static char image_name[MOST_PATH_BYTES];
static struct arrival arrival;
static struct image_header header;
static struct image_record record, region;
static bool only_checks, is_region_opened;
static long image;
static uint32_t sum;

static char *append(char *to, const char *more) {
  while ((*to = *more++) != '\0') {
    to++;
  }
  return to;
}

static const char *after(const char *whole, const char *start) {
  while (*start != '\0' && *whole == *start) {
    whole++, start++;
  }
  return *start == '\0' ? whole : NULL;
}

static uint64_t number_at(const char **at, unsigned base) {
  for (uint64_t value = 0;; ++*at) {
    unsigned digit = **at >= 'a' ? **at - 'a' + 10 : **at - '0';
    if (digit >= base || (**at > '9' && **at < 'a')) {
      return value;
    }
    value = value * base + digit;
  }
}

/* The launcher ends a replica whose journal has a reason. See open_journal in start.c. */
static void tell_journal(const char *place, long length) {
  long offset = number_at(&place, 10), file = -1;
  while (file < 0 && *place++ == ':') {
    char *end = chunk;
    while (*place != ':' && *place != '\0') {
      *end++ = *place++;
    }
    *end = '\0';
    file = KERNEL(SYS_open, chunk, O_WRONLY);
  }
  length = length < MOST_REASON_BYTES ? length : MOST_REASON_BYTES;
  if (KERNEL(SYS_pwrite64, file, text, length, offset + REASON_AT) == length) {
    KERNEL(SYS_pwrite64, file, &length, sizeof length, offset + REASON_BYTES_AT);
    for (;;) {
      KERNEL(SYS_pause);
    }
  }
}

static _Noreturn void refuse(const char *before, const char *name, const char *rest) {
  char *end = append(text, only_checks ? "" : "could not be restored: ");
  end = append(append(append(end, before), name), rest);
  for (char *each = arrival.environment; !only_checks && each < arrival.environment_end; each++) {
    const char *place = each[-1] == '\0' ? after(each, "HAWSER_JOURNAL=") : NULL;
    if (place != NULL) {
      tell_journal(place, end - text);
    }
  }
  KERNEL(SYS_write, 2, text, append(end, "\n") - text);
  for (;;) {
    KERNEL(SYS_exit_group, 1);
  }
}

static void open_image(void) {
  static struct sockaddr_un address = {.sun_family = AF_UNIX};
  image = KERNEL(SYS_open, image_name, O_RDONLY);
  if (image == -ENXIO && append(text, image_name) - text < (long)sizeof address.sun_path) {
    append(address.sun_path, image_name);
    image = KERNEL(SYS_socket, AF_UNIX, SOCK_STREAM);
    image = KERNEL(SYS_connect, image, &address, sizeof address) < 0 ? -1 : image;
  }
  if (image < 0) {
    refuse("the image ", image_name, " cannot be read");
  }
}

static void read_bytes(void *into, size_t size, bool are_summed) {
  for (char *next = into; size > 0;) {
    long got = KERNEL(SYS_read, image, next, size < CHUNK_BYTES ? size : CHUNK_BYTES);
    if (got <= 0) {
      refuse("the image ", image_name, got == 0 ? " is cut short" : " cannot be read");
    }
    sum = are_summed ? crc32c(sum, next, got) : sum;
    next += got;
    size -= got;
  }
}

static void read_image(void *into, size_t size) { read_bytes(into, size, true); }

/* To a file, unless that is negative. */
static bool pass_on(uint64_t size, long file) {
  bool is_whole = true;
  for (long piece; size > 0; size -= piece) {
    piece = size < CHUNK_BYTES ? size : CHUNK_BYTES;
    read_image(chunk, piece);
    is_whole &= file < 0 || KERNEL(SYS_write, file, chunk, piece) == piece;
  }
  return is_whole;
}

static void read_record(void) {
  read_image(&record, offsetof(struct image_record, seal));
  uint32_t expected = sum;
  read_image(&record.seal, sizeof record.seal);
  if (record.seal != expected || record.path_bytes > sizeof path) {
    refuse("the image ", image_name, " is damaged");
  }
  *path = '\0';
  read_image(path, record.path_bytes);
}

/* Whatever seems wrong may only be a flipped bit, which the next seal shows. */
static _Noreturn void refuse_if_sound(const char *before, const char *name, const char *rest) {
  static char kept[MOST_PATH_BYTES];
  path[sizeof path - 1] = '\0';
  append(kept, name);
  read_record();
  refuse(before, kept, rest);
}

static void check_processor(void) {
  struct processor own = this_processor(), *needed = &header.processor;
  for (int i = 0; i < FEATURE_WORDS; i++) {
    if (needed->features[i] & ~own.features[i]) {
      refuse_if_sound("this host's CPU lacks instructions that the program's had", "", "");
    }
  }
  if (own.vector_state != needed->vector_state || own.vector_layout != needed->vector_layout) {
    refuse_if_sound("this host's CPU has other vector registers than the program's had", "", "");
  }
}

static void check_file(void) {
  static struct stat status;
  long file = KERNEL(SYS_open, path, O_RDONLY);
  if (KERNEL(SYS_fstat, file, &status) < 0) {
    refuse_if_sound("the program has loaded ", path, ", which is missing");
  }
  bool is_same = (uint64_t)status.st_size == record.size;
  if (is_same && status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec != record.time) {
    uint32_t own = 0;
    for (long got; (got = KERNEL(SYS_read, file, chunk, CHUNK_BYTES)) > 0;) {
      own = crc32c(own, chunk, got);
    }
    is_same = record.checksum != 0 && own == record.checksum;
  }
  KERNEL(SYS_close, file);
  if (!is_same) {
    refuse_if_sound("the program has loaded ", path, ", which has changed");
  }
}

/* Other processes on this host bring the same files, so each appears at one stroke. */
static void unpack_file(void) {
  static char whole[2 * MOST_PATH_BYTES], draft[2 * MOST_PATH_BYTES + 16];
  char *end = append(append(whole, arrival.carried_folder), path);
  if (only_checks || KERNEL(SYS_access, whole, F_OK) == 0) {
    pass_on(record.size, -1);
    return;
  }
  for (char *slash = whole + 1; slash < end; slash++) {
    if (*slash == '/') {
      *slash = '\0';
      KERNEL(SYS_mkdir, whole, 0700);
      *slash = '/';
    }
  }
  end = append(append(draft, whole), ".");
  for (long pid = KERNEL(SYS_getpid); pid > 0; pid /= 10) {
    *end++ = '0' + pid % 10;
  }
  *end = '\0';
  long file = KERNEL(SYS_open, draft, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!pass_on(record.size, file) || KERNEL(SYS_close, file) < 0 ||
      KERNEL(SYS_rename, draft, whole) < 0) {
    refuse("there is no room for ", whole, "");
  }
}

static void close_region(void) {
  if (is_region_opened) {
    KERNEL(SYS_mprotect, region.start, region.size, region.protection);
  }
  is_region_opened = false;
}

static void map_region(void) {
  close_region();
  region = record;
  long file = *path == '\0' ? -1 : KERNEL(SYS_open, path, O_RDONLY);
  int flags = MAP_FIXED | MAP_NORESERVE | (record.flags & IS_SHARED ? MAP_SHARED : MAP_PRIVATE) |
              (record.flags & GROWS_DOWN ? MAP_GROWSDOWN : 0) | (*path == '\0' ? MAP_ANONYMOUS : 0);
  if (KERNEL(SYS_mmap, record.start, record.size, record.protection, flags, file, record.offset) <
      0) {
    refuse(*path == '\0' ? "this host has too little memory" : "it cannot map ", path, "");
  }
  KERNEL(SYS_close, file);
  if (record.flags & WANTS_HUGE_PAGES) {
    KERNEL(SYS_madvise, record.start, record.size, MADV_HUGEPAGE);
  }
}

/* New pages cost more than to fill them, so a second process gets some. It needs no stack. */
static long populate_beside(uint64_t start, uint64_t size) {
  long helper;
  register long kept_start __asm__("r12") = start, kept_size __asm__("r13") = size;
  __asm__ volatile("syscall; test %%rax, %%rax; jnz 1f;"
                   "mov %%r12, %%rdi; mov %%r13, %%rsi; mov %[advice], %%edx;"
                   "mov %[advise], %%eax; syscall;"
                   "mov %[exit], %%eax; syscall; 1:"
                   : "=a"(helper)
                   : "a"(SYS_clone), "D"(CLONE_VM | CLONE_FILES), "S"(0), "r"(kept_start),
                     "r"(kept_size), [advice] "i"(POPULATE_FOR_WRITING), [advise] "i"(SYS_madvise),
                     [exit] "i"(SYS_exit)
                   : "rcx", "r11", "memory");
  return helper;
}

static void load_pages(void) {
  /* No more than a socket holds, so that its writer works meanwhile. */
  enum { STEP_BYTES = 256 << 10, LEAST_SHARED_BYTES = 8 << 20 };
  if (!(region.protection & PROT_WRITE) && !is_region_opened) {
    is_region_opened = true;
    KERNEL(SYS_mprotect, region.start, region.size, PROT_READ | PROT_WRITE);
  }
  uint64_t own = record.size / 3 & -STEP_BYTES;
  long helper = record.size < LEAST_SHARED_BYTES
                    ? -1
                    : populate_beside(record.start + own, record.size - own);
  for (uint64_t done = 0, piece; done < record.size; done += piece) {
    piece = record.size - done < STEP_BYTES ? record.size - done : STEP_BYTES;
    KERNEL(SYS_madvise, record.start + done, piece, POPULATE_FOR_WRITING);
    read_bytes((char *)record.start + done, piece, !(record.flags & IS_UNSUMMED));
  }
  if (helper > 0) {
    KERNEL(SYS_wait4, helper, NULL, __WALL);
  }
}

/* The vDSO finds its data by their distance, so all its parts move together. */
static void clear_addresses(void) {
  long file = KERNEL(SYS_open, "/proc/self/maps", O_RDONLY);
  long size = KERNEL(SYS_read, file, chunk, CHUNK_BYTES - 1);
  KERNEL(SYS_close, file);
  chunk[size < 0 ? 0 : size] = '\0';
  uint64_t first = 0;
  for (const char *at = chunk; *at != '\0'; at++) {
    uint64_t start = number_at(&at, 16);
    at++;
    uint64_t bytes = number_at(&at, 16) - start;
    for (; *at != '\n'; at++) {
      if (after(at, " [vvar") || after(at, " [vdso]")) {
        first = first == 0 ? start : first;
        long moved = KERNEL(SYS_mremap, start, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                            VDSO_START + start - first);
        if (moved < 0) {
          refuse("this kernel does not let a process move its vDSO", "", "");
        }
        arrival.vdso = after(at, " [vdso]") ? (const void *)moved : arrival.vdso;
      }
    }
  }
  KERNEL(SYS_munmap, 0, RESERVED_START);
  KERNEL(SYS_munmap, RESERVED_END, END_OF_ADDRESSES - RESERVED_END);
}

static void keep_environment(char **variables) {
  KERNEL(SYS_mmap, ENVIRONMENT_START, VDSO_START - ENVIRONMENT_START, PROT_READ | PROT_WRITE,
         MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  char *end = arrival.environment = (char *)ENVIRONMENT_START + 1;
  for (; *variables != NULL; variables++) {
    end = append(end, *variables) + 1;
  }
  arrival.environment_end = end;
}

__attribute__((used)) static void restore(long *start) {
  long count = start[0];
  char **words = (char **)start + 1;
  uint64_t all = -1;
  only_checks = count < 3;
  append(image_name, count < 2 ? "" : words[1]);
  append(arrival.carried_folder, only_checks ? "" : words[2]);
  keep_environment(words + count + 1);
  KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &all, NULL, sizeof all);
  if (!(this_processor().features[0] & bit_SSE4_2)) {
    refuse("this host's CPU lacks SSE 4.2", "", "");
  }
  open_image();
  read_image(&header, sizeof header);
  if (header.magic != IMAGE_MAGIC) {
    refuse("the image ", image_name, " is damaged");
  }
  check_processor();
  clear_addresses();
  for (read_record(); record.kind != END; read_record()) {
    if (record.kind == NEEDED_FILE) {
      check_file();
    } else if (record.kind == NEEDED_FOLDER && KERNEL(SYS_access, path, F_OK) < 0) {
      refuse_if_sound("the program's class path has ", path, ", which is missing");
    } else if (record.kind == CARRIED_FILE) {
      unpack_file();
    } else if (only_checks) {
      pass_on(record.kind == PAGES ? record.size : 0, -1);
    } else if (record.kind == REGION) {
      map_region();
    } else if (record.kind == PAGES) {
      load_pages();
    }
  }
  if (only_checks) {
    KERNEL(SYS_exit_group, 0);
  }
  close_region();
  KERNEL(SYS_close, image);
  KERNEL(SYS_arch_prctl, 0x1002 /* ARCH_SET_FS */, header.thread_pointer);
  __asm__ volatile("mov %0, %%rsp; call *%1"
                   :
                   : "r"(header.stack), "r"(header.entry), "D"(&arrival)
                   : "memory");
}

__asm__(".text; .globl _start; _start: mov %rsp, %rdi; lea stack+65536(%rip), %rsp; call restore");
