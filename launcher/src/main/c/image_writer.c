/* Tells what memory can be copied, and writes it out in the form of image.h. */
#include "copying.h"
#ifdef __x86_64__
#include "image.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>

enum {
  BUFFER_BYTES = 256 << 10,
  PAGES_AT_ONCE = 8192,
  READER_PATIENCE_SECONDS = 60,
  /* A larger file is known by its size and time alone. */
  MOST_SUMMED_BYTES = 1 << 30,
};

static const char removed[] = " (deleted)";

/* A line of /proc/self/maps. */
struct mapping {
  uintptr_t start, end, offset;
  int protection;
  bool is_shared;
  const char *path;
};

enum treatment {
  LEFT_OUT,
  UNCOPIABLE,
  /* Only the pages that the process has written go into the image. */
  ANONYMOUS,
  OF_FILE,
  /* All pages do, and the copy needs no file. */
  WHOLE,
};

/* Outside the image, which a checksum could otherwise not agree with. */
static struct writer {
  char bytes[BUFFER_BYTES], input[BUFFER_BYTES];
  uint64_t pages[PAGES_AT_ONCE];
  const struct destination *to;
  long output, page_map, memory, list;
  size_t filled;
  uint32_t sum;
  int error;
  char last_needed[PATH_MAX];
} *const writer = (struct writer *)WRITERS_START;

static char *end_line(char *line) {
  char *end = strchrnul(line, '\n');
  bool is_last = *end == '\0';
  *end = '\0';
  return end + !is_last;
}

static struct mapping parse(char *line) {
  struct mapping mapping = {.start = strtoul(line, &line, 16)};
  mapping.end = strtoul(line + 1, &line, 16);
  mapping.protection = (line[1] == 'r' ? PROT_READ : 0) | (line[2] == 'w' ? PROT_WRITE : 0) |
                       (line[3] == 'x' ? PROT_EXEC : 0);
  mapping.is_shared = line[4] == 's';
  mapping.offset = strtoul(line + 5, &line, 16);
  line = strchr(line + 1, ' ');
  (void)strtoul(line, &line, 10);
  mapping.path = line + strspn(line, " ");
  return mapping;
}

static bool is_removed(const char *path) {
  size_t length = strlen(path);
  return length > strlen(removed) && strcmp(path + length - strlen(removed), removed) == 0;
}

static enum treatment treatment_of(const struct mapping *mapping) {
  const char *path = mapping->path;
  if ((mapping->start >= RESERVED_START && mapping->end <= RESERVED_END) ||
      mapping->start == (uintptr_t)journal || starts_with(path, "[vvar") ||
      starts_with(path, "[vsyscall") || starts_with(path, "[uprobes") ||
      (mapping->is_shared && under(path, journal->checkpoint_folder) != NULL)) {
    return LEFT_OUT;
  } else if (strcmp(path, "[vdso]") == 0 || strstr(path, "/hsperfdata_") != NULL) {
    return WHOLE;
  } else if (mapping->is_shared ? (mapping->protection & PROT_WRITE) || *path != '/' ||
                                      starts_with(path, "/memfd:")
                                : false) {
    return UNCOPIABLE;
  } else if (*path != '/' || starts_with(path, "/dev/zero") ||
             starts_with(path, "/anon_hugepage")) {
    return mapping->start < RESERVED_END && mapping->end > RESERVED_START ? UNCOPIABLE : ANONYMOUS;
  } else if (under(path, "/dev") != NULL && under(path, "/dev/shm") == NULL) {
    return UNCOPIABLE;
  }
  return is_removed(path) || is_hawsers_file(name_of_carried(path)) ? WHOLE : OF_FILE;
}

int64_t check_memory(void) {
  char *text = read_report("/proc/self/maps"), *status = read_report("/proc/self/status");
  if (text == NULL || status == NULL) {
    return -1;
  }
  char *anonymous = strstr(status, "RssAnon:");
  int64_t bytes = anonymous == NULL ? 0 : atol(anonymous + strlen("RssAnon:")) << 10;
  while (*text != '\0') {
    char *line = text;
    text = end_line(line);
    struct mapping mapping = parse(line);
    enum treatment treatment = treatment_of(&mapping);
    bytes += treatment == WHOLE ? mapping.end - mapping.start : 0;
    if (treatment == UNCOPIABLE) {
      if (strstr(mapping.path, "java_heap") != NULL) {
        refuse("uses ZGC, whose heap is shared memory");
      } else if (under(mapping.path, "/dev") != NULL && !is_removed(mapping.path)) {
        refuse("has mapped the device %s", mapping.path);
      } else {
        refuse("has a shared mapping of %s", *mapping.path == '/' ? mapping.path : "memory");
      }
      return -1;
    }
  }
  return bytes;
}

static void check(long result) {
  writer->error = writer->error == 0 && result < 0 ? -result : writer->error;
}

static void write_out(const char *bytes, size_t size) {
  for (size_t done = 0; done < size && writer->error == 0;) {
    long written = KERNEL(SYS_write, writer->output, bytes + done, size - done);
    check(written);
    done += written;
  }
}

static void flush(void) {
  write_out(writer->bytes, writer->filled);
  writer->filled = 0;
}

static void put(const void *bytes, size_t size) {
  for (size_t piece; size > 0 && writer->error == 0;
       size -= piece, bytes = (const char *)bytes + piece) {
    char *room = writer->bytes + writer->filled;
    piece = size < BUFFER_BYTES - writer->filled ? size : BUFFER_BYTES - writer->filled;
    writer->sum = crc32c(writer->sum, memcpy(room, bytes, piece), piece);
    if ((writer->filled += piece) == BUFFER_BYTES) {
      flush();
    }
  }
}

/* Past its end a file gives zeros, where its mapping would give SIGBUS. */
static void put_from(long file, uint64_t offset, uint64_t size) {
  for (long piece; size > 0; size -= piece, offset += piece) {
    piece =
        KERNEL(SYS_pread64, file, writer->input, size < BUFFER_BYTES ? size : BUFFER_BYTES, offset);
    if (piece <= 0) {
      piece = size < PAGE ? size : PAGE;
      memset(writer->input, 0, piece);
    }
    put(writer->input, piece);
  }
}

static void put_record(struct image_record record, const char *path) {
  record.path_bytes = path == NULL ? 0 : strlen(path) + 1;
  put(&record, offsetof(struct image_record, seal));
  record.seal = writer->sum;
  put(&record.seal, sizeof record.seal);
  put(path, record.path_bytes);
}

static void put_needed_file(const char *path) {
  if (strcmp(path, writer->last_needed) == 0) {
    return;
  }
  strcpy(writer->last_needed, path);
  struct stat status = {0};
  long file = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY);
  check(KERNEL(SYS_fstat, file, &status) < 0 ? file : 0);
  struct image_record record = {
      .kind = NEEDED_FILE, .size = status.st_size, .time = nanos_of(status.st_mtim)};
  for (long got; record.size <= MOST_SUMMED_BYTES &&
                 (got = KERNEL(SYS_read, file, writer->input, BUFFER_BYTES)) > 0;) {
    record.checksum = crc32c(record.checksum, writer->input, got);
  }
  KERNEL(SYS_close, file);
  put_record(record, path);
}

static void carry_entry(const char *name, void *folder);

static void carry(const char *path) {
  char room[PATH_MAX];
  struct stat status = {0};
  const char *place = place_of_carried(path, room);
  long file = KERNEL(SYS_openat, AT_FDCWD, place, O_RDONLY);
  KERNEL(SYS_fstat, file, &status);
  if (S_ISDIR(status.st_mode)) {
    list_folder(place, carry_entry, (void *)path);
  } else if (S_ISREG(status.st_mode)) {
    put_record((struct image_record){.kind = CARRIED_FILE, .size = status.st_size}, path);
    put_from(file, 0, status.st_size);
  }
  KERNEL(SYS_close, file);
}

static void carry_entry(const char *name, void *folder) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
  carry(path);
}

/* The program's files are listed beside a checkpoint's image, for OpenFiles.java to check. */
static void put_open_file(const char *path, const struct stat *status, bool is_programs) {
  if (is_hawsers_file(path)) {
    if (strstr(writer->to->class_path, path) == NULL) {
      carry(path);
    }
  } else if (is_installed(path) && (status->st_mode & S_IFMT) == S_IFREG &&
             !belongs_to_process(path)) {
    put_needed_file(path);
  } else if (is_programs && writer->list > 0) {
    int size = snprintf(writer->input, BUFFER_BYTES, "%ld %ld %s", (long)status->st_size,
                        (long)nanos_of(status->st_mtim), path);
    long written = KERNEL(SYS_write, writer->list, writer->input, size + 1);
    check(written >= 0 && written <= size ? -ENOSPC : written);
  }
}

static void put_files(void) {
  char entry[PATH_MAX];
  for (const char *rest = writer->to->class_path; *rest != '\0'; rest += *rest == ':') {
    int length = strcspn(rest, ":");
    snprintf(entry, sizeof entry, "%.*s", length, rest);
    struct stat status = {0};
    KERNEL(SYS_stat, entry, &status);
    if (is_hawsers_file(entry)) {
      carry(entry);
    } else if (S_ISREG(status.st_mode)) {
      put_needed_file(entry);
    } else if (S_ISDIR(status.st_mode) && *entry == '/') {
      put_record((struct image_record){.kind = NEEDED_FOLDER}, entry);
    }
    rest += length;
  }
  for_each_named_file(put_open_file);
}

static void put_pages(const struct mapping *mapping, uintptr_t start, size_t size, bool are_sound) {
  bool is_readable = are_sound && (mapping->protection & PROT_READ);
  /* The job waits for a replacement, whose image is never at rest where it could be damaged. */
  bool is_direct = is_readable && writer->to->purpose == REPLACEMENT && size >= BUFFER_BYTES;
  put_record(
      (struct image_record){
          .kind = PAGES, .flags = is_direct ? IS_UNSUMMED : 0, .start = start, .size = size},
      NULL);
  if (is_direct) {
    flush();
    write_out((const char *)start, size);
  } else if (is_readable) {
    put((const void *)start, size);
  } else {
    put_from(writer->memory, start, size);
  }
}

/* Bits 63 and 62 say that a page is in memory or in swap, and bit 61 that it is still its file's.
 */
static void put_changed_pages(const struct mapping *mapping) {
  for (uintptr_t at = mapping->start; at < mapping->end; at += PAGES_AT_ONCE * PAGE) {
    size_t count =
        (mapping->end - at) / PAGE < PAGES_AT_ONCE ? (mapping->end - at) / PAGE : PAGES_AT_ONCE;
    long size = count * sizeof *writer->pages;
    check(KERNEL(SYS_pread64, writer->page_map, writer->pages, size,
                 at / PAGE * sizeof *writer->pages) == size
              ? 0
              : -EACCES);
    for (size_t first = 0, end; first < count; first = end + 1) {
      for (end = first;
           end < count && writer->pages[end] >> 62 != 0 && !(writer->pages[end] >> 61 & 1);) {
        end++;
      }
      if (end > first) {
        put_pages(mapping, at + first * PAGE, (end - first) * PAGE, true);
      }
    }
  }
}

static void put_region(const struct mapping *mapping, bool is_changed, const char *flags) {
  enum treatment treatment = treatment_of(mapping);
  if (treatment == LEFT_OUT) {
    return;
  }
  struct image_record record = {.kind = REGION,
                                .start = mapping->start,
                                .size = mapping->end - mapping->start,
                                .protection = mapping->protection};
  record.flags =
      (strstr(flags, " gd") ? GROWS_DOWN : 0) | (strstr(flags, " hg") ? WANTS_HUGE_PAGES : 0);
  if (treatment == OF_FILE) {
    put_needed_file(mapping->path);
    record.flags |= mapping->is_shared ? IS_SHARED : 0;
    record.offset = mapping->offset;
  }
  put_record(record, treatment == OF_FILE ? mapping->path : NULL);
  if (treatment == WHOLE) {
    put_pages(mapping, mapping->start, record.size, false);
  } else if (is_changed) {
    put_changed_pages(mapping);
  }
}

/* In smaps, each mapping's line is followed by some of the form "Name: value", with VmFlags last.
 */
static void put_memory(void) {
  static const char *const counts[] = {
      "Anonymous:", "Swap:", "Private_Hugetlb:", "Shared_Hugetlb:"};
  char text[2 * PATH_MAX] = "", heading[PATH_MAX + 128] = "";
  long file = KERNEL(SYS_openat, AT_FDCWD, "/proc/self/smaps", O_RDONLY);
  check(file);
  bool is_changed = false;
  for (long kept = 0, got;
       (got = KERNEL(SYS_read, file, text + kept, sizeof text - 1 - kept)) > 0;) {
    text[kept + got] = '\0';
    char *line = text;
    for (char *next; strchr(line, '\n') != NULL; line = next) {
      next = end_line(line);
      if (*heading == '\0') {
        snprintf(heading, sizeof heading, "%.*s", (int)sizeof heading - 1, line);
        is_changed = false;
      } else if (starts_with(line, "VmFlags:")) {
        struct mapping mapping = parse(heading);
        put_region(&mapping, is_changed, line);
        *heading = '\0';
      }
      for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        is_changed |= starts_with(line, counts[i]) && atol(line + strlen(counts[i])) > 0;
      }
    }
    kept = strlen(line);
    memmove(text, line, kept);
  }
}

static long create(const char *name, const char *ending) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s%s", journal->checkpoint_folder, name, ending);
  long file = KERNEL(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  check(file);
  return file;
}

int write_image(const struct destination *to) {
  long mapped = KERNEL(SYS_mmap, writer, sizeof *writer, PROT_READ | PROT_WRITE,
                       MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (mapped < 0) {
    return -mapped;
  }
  writer->to = to;
  if (to->purpose == CHECKPOINT) {
    check(-close_all_files(true));
    writer->output = create(to->name, ".image");
    writer->list = create(to->name, ".open");
  } else {
    close_all_files(false);
    KERNEL(SYS_setsockopt, to->listener, SOL_SOCKET, SO_RCVTIMEO,
           (&(struct timeval){.tv_sec = READER_PATIENCE_SECONDS}), sizeof(struct timeval));
    check(writer->output = KERNEL(SYS_accept, to->listener));
    KERNEL(SYS_unlink, to->name);
    KERNEL(SYS_setsockopt, writer->output, SOL_SOCKET, SO_SNDBUF, &(int){4 * BUFFER_BYTES},
           sizeof(int));
  }
  check(writer->page_map = KERNEL(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY));
  check(writer->memory = KERNEL(SYS_openat, AT_FDCWD, "/proc/self/mem", O_RDONLY));
  struct image_header header = {IMAGE_MAGIC, this_processor(), (uintptr_t)to->entry,
                                (uintptr_t)to->stack, first_threads_pointer()};
  put(&header, sizeof header);
  put_files();
  put_memory();
  put_record((struct image_record){.kind = END}, NULL);
  flush();
  if (to->purpose == CHECKPOINT) {
    check(KERNEL(SYS_fsync, writer->list));
    check(KERNEL(SYS_fsync, writer->output));
  }
  return writer->error;
}
#endif
