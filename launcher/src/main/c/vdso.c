/* The C library has the addresses of the vDSO's functions all over its memory. An image holds that
   vDSO as plain pages, which on any kernel can be made to lead to the present one. */
#include "copying.h"
#ifdef __x86_64__
#include "image.h"
#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>

static const struct {
  const char *name;
  uint32_t call;
} functions[] = {{"__vdso_clock_gettime", SYS_clock_gettime},
                 {"__vdso_clock_getres", SYS_clock_getres},
                 {"__vdso_gettimeofday", SYS_gettimeofday},
                 {"__vdso_time", SYS_time},
                 {"__vdso_getcpu", SYS_getcpu},
                 {"__vdso_getrandom", SYS_getrandom}};

static const char *find(const char *vdso, const char *name) {
  if (vdso == NULL) {
    return NULL;
  }
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)vdso;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(vdso + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(vdso + table->sh_offset);
    for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++) {
      if (strcmp(vdso + sections[table->sh_link].sh_offset + symbols[i].st_name, name) == 0) {
        return vdso + symbols[i].st_value;
      }
    }
  }
  return NULL;
}

void redirect_vdso(const void *present) {
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    char *old = (char *)find((const char *)getauxval(AT_SYSINFO_EHDR), functions[i].name);
    /* Random numbers have a state whose form is the kernel's, so they take the system call. */
    const char *new = functions[i].call == SYS_getrandom ? NULL : find(present, functions[i].name);
    if (old == NULL) {
      continue;
    }
    uintptr_t page = (uintptr_t)old & -PAGE;
    KERNEL(SYS_mprotect, page, (uintptr_t)old + 16 - page, PROT_READ | PROT_WRITE);
    if (new != NULL) {
      memcpy(old, "\x48\xB8________\xFF\xE0", 12); /* movabs $new, %rax; jmp *%rax */
      memcpy(old + 2, &new, sizeof new);
    } else {
      memcpy(old, "\xB8____\x0F\x05\xC3", 8); /* mov $call, %eax; syscall; ret */
      memcpy(old + 1, &functions[i].call, sizeof functions[i].call);
    }
    KERNEL(SYS_mprotect, page, (uintptr_t)old + 16 - page, PROT_READ | PROT_EXEC);
  }
}
#endif
