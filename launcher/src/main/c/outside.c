/* The host's name, and the network. */
#include "callers.h"
#include "files.h"
#include <arpa/inet.h>
#include <string.h>
#include <sys/un.h>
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

static bool is_on_network(const struct sockaddr *address) {
  return address != NULL && (address->sa_family == AF_INET || address->sa_family == AF_INET6);
}

/* The other end would see each twin, and answer each in its own way. */
static void check_address(const struct sockaddr *address, const void *caller) {
  const struct sockaddr_in *old = (const struct sockaddr_in *)address;
  const struct sockaddr_in6 *new = (const struct sockaddr_in6 *)address;
  char text[INET6_ADDRSTRLEN] = "";
  if (is_on_network(address) && is_programs_call(caller)) {
    inet_ntop(address->sa_family,
              address->sa_family == AF_INET ? (const void *)&old->sin_addr : &new->sin6_addr, text,
              sizeof text);
    go_alone("the program's own socket, for %s port %d", text, ntohs(old->sin_port));
  }
}

/* Drivers and name services have local daemons, and libraries look for some that are not there. */
static int call_local_server(__typeof__(connect) *next, int socket,
                             const struct sockaddr_un *address, socklen_t size,
                             const void *caller) {
  char path[sizeof address->sun_path + 1] = "";
  size_t start = offsetof(struct sockaddr_un, sun_path);
  if (size > start && size <= sizeof *address && code_at(caller) != OTHER_RUNTIME_CODE &&
      is_programs_call(caller)) {
    memcpy(path, address->sun_path, size - start);
    if (!*path) {
      /* Only a call shows whether anybody has an abstract name. */
      int result = next(socket, (const struct sockaddr *)address, size), error = errno;
      if (result == 0 || error != ECONNREFUSED) {
        go_alone("the program's own socket, for %s", path + 1);
      }
      errno = error;
      return result;
    } else if (KERNEL(SYS_faccessat, AT_FDCWD, path, F_OK) == 0) {
      go_alone("the program's own socket, for %s", path);
    }
  }
  return next(socket, (const struct sockaddr *)address, size);
}

static bool is_stream(int socket) {
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

/* To connect a datagram socket sends nothing, and is a common way to learn one's own address. */
EXPORT int connect(int socket, __CONST_SOCKADDR_ARG given, socklen_t size) {
  static void *_Atomic known;
  __typeof__(connect) *next = hidden_function(&known, "connect", NULL);
  const struct sockaddr *address = given.__sockaddr__;
  if (!is_programs() || address == NULL) {
    return next(socket, given, size);
  } else if (address->sa_family == AF_UNIX) {
    return call_local_server(next, socket, given.__sockaddr_un__, size, CALLER);
  } else if (is_stream(socket)) {
    check_address(address, CALLER);
  } else if (is_on_network(address) && is_programs_call(CALLER)) {
    set_file(socket, (struct file){.id = 1, .is_datagram = true});
  }
  return next(socket, given, size);
}

void note_datagram(int descriptor) {
  go_alone("the datagrams that the program sends");
  set_file(descriptor, (struct file){0});
}

static void check_datagram(int socket, const struct sockaddr *address, const void *caller) {
  if (shared_file_at(socket).is_datagram) {
    note_datagram(socket);
  }
  check_address(address, caller);
}

EXPORT ssize_t send(int socket, const void *bytes, size_t size, int flags) {
  static void *_Atomic known;
  __typeof__(send) *next = hidden_function(&known, "send", NULL);
  check_datagram(socket, NULL, CALLER);
  return next(socket, bytes, size, flags);
}

EXPORT ssize_t sendto(int socket, const void *bytes, size_t size, int flags,
                      __CONST_SOCKADDR_ARG address, socklen_t address_size) {
  static void *_Atomic known;
  __typeof__(sendto) *next = hidden_function(&known, "sendto", NULL);
  check_datagram(socket, address.__sockaddr__, CALLER);
  return next(socket, bytes, size, flags, address, address_size);
}

EXPORT ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
  static void *_Atomic known;
  __typeof__(sendmsg) *next = hidden_function(&known, "sendmsg", NULL);
  check_datagram(socket, message->msg_name, CALLER);
  return next(socket, message, flags);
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
