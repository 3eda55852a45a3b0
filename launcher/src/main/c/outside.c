/* The host's name, and the network. */
#include "callers.h"
#include "journal.h"
#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { HOST_TOPIC = 0x686f7374 };

static bool is_programs_call(const void *caller) {
  return is_programs() && !is_hawsers_java(caller);
}

static void name_host(struct utsname *host, const void *caller) {
  int64_t unused = 0;
  KERNEL(SYS_uname, host);
  if (is_programs_call(caller) && journal->has_remote_twin) {
    agree_on_reading(HOST_TOPIC, &unused, host, sizeof *host);
  }
}

EXPORT int uname(struct utsname *host) {
  name_host(host, CALLER);
  return 0;
}

EXPORT int gethostname(char *name, size_t room) {
  struct utsname host;
  name_host(&host, CALLER);
  size_t size = strlen(host.nodename) + 1;
  memcpy(name, host.nodename, size < room ? size : room);
  errno = size > room ? ENAMETOOLONG : errno;
  return size > room ? -1 : 0;
}

/* The other end would see each twin, and answer each in its own way. */
static void check_address(const struct sockaddr *address, const void *caller) {
  if (address == NULL || (address->sa_family != AF_INET && address->sa_family != AF_INET6) ||
      !is_programs_call(caller)) {
    return;
  }
  const struct sockaddr_in *old = (const struct sockaddr_in *)address;
  const struct sockaddr_in6 *new = (const struct sockaddr_in6 *)address;
  char text[INET6_ADDRSTRLEN] = "";
  inet_ntop(address->sa_family,
            address->sa_family == AF_INET ? (const void *)&old->sin_addr : &new->sin6_addr, text,
            sizeof text);
  go_alone("the program's own socket, for %s port %d", text, ntohs(old->sin_port));
}

static bool is_stream(int socket) {
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

/* To connect a datagram socket sends nothing, and is a common way to learn one's own address. */
EXPORT int connect(int socket, __CONST_SOCKADDR_ARG address, socklen_t size) {
  static void *_Atomic known;
  __typeof__(connect) *next = hidden_function(&known, "connect", NULL);
  if (is_programs() && is_stream(socket)) {
    check_address(address.__sockaddr__, CALLER);
  }
  return next(socket, address, size);
}

EXPORT int listen(int socket, int backlog) {
  struct sockaddr_storage address = {0};
  socklen_t size = sizeof address;
  if (is_programs() && getsockname(socket, (struct sockaddr *)&address, &size) == 0) {
    check_address((struct sockaddr *)&address, CALLER);
  }
  long result = KERNEL(SYS_listen, socket, backlog);
  errno = result < 0 ? -result : errno;
  return result < 0 ? -1 : 0;
}
