/* A libfabric provider called "strict", which demands what RDMA hardware does, and ends the process
   at a breach of libfabric's manual. Its endpoints are Unix sockets in the folder $STRICT_FOLDER.

   It is awkward in each way that is allowed: its queues are short and often busy, it reads a buffer
   late, it writes all over a context, and it reports completions newest first.

   While the folder has a file "silent", it loses everything; with a file "broken", every transfer
   fails. STRICT_LOCKED_BYTES limits the registered memory, and with STRICT_ENDPOINT a region must
   be bound to the endpoint. Replica 0 takes STRICT_SLOW_SECONDS to open a fabric. A process has one
   endpoint at a time. */
#define _GNU_SOURCE
#include "delay.h"

#include <rdma/fi_cm.h>
#include <rdma/fi_rma.h>
#include <rdma/providers/fi_prov.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { TRANSMITS = 3, RECEIVES = 4, INJECT_BYTES = 96, LARGEST = 160 << 10, NAME_BYTES = 24 };
enum { OPERATIONS = 64, REGIONS = 512, PEERS = 256, UNEXPECTED = 512, SCRIBBLE = 0xA5 };

static const uint64_t CAPS =
    FI_MSG | FI_SEND | FI_RECV | FI_RMA | FI_READ | FI_REMOTE_READ | FI_LOCAL_COMM | FI_REMOTE_COMM;

enum kind { UNUSED, MESSAGE, RECEIVE, READ, DATA };

struct datagram {
  enum kind kind;
  int error;
  uint64_t number, address, key, bytes;
  char from[NAME_BYTES];
  char payload[];
};

struct region {
  struct fid_mr fid;
  const char *start;
  size_t bytes;
  uint64_t access;
  bool is_open, is_bound, is_enabled;
};

/* An injected message has no context, and no region. */
struct operation {
  enum kind kind;
  enum { POSTED, SENT, DONE } stage;
  uint64_t number, digest, address, key;
  char *buffer;
  size_t bytes;
  struct region *region;
  fi_addr_t peer;
  void *context;
  int error;
  char injected[INJECT_BYTES];
};

static struct operation operations[OPERATIONS];
static struct region regions[REGIONS];
static char peers[PEERS][NAME_BYTES], own_name[NAME_BYTES];
static struct datagram *unexpected[UNEXPECTED];
static size_t peer_count, locked_bytes;
static uint64_t next_number, first_unexpected, end_unexpected, calls;
static int own_socket = -1, children, bindings;
static bool is_enabled;

static void require(bool holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "strict provider: breach: %s\n", rule);
    _exit(99);
  }
}

static struct sockaddr_un in_folder(const char *name) {
  struct sockaddr_un path = {.sun_family = AF_UNIX};
  snprintf(path.sun_path, sizeof path.sun_path, "%s/%s", getenv("STRICT_FOLDER"), name);
  return path;
}

static bool has_fault(const char *name) {
  struct sockaddr_un path = in_folder(name);
  return access(path.sun_path, F_OK) == 0;
}

static bool binds_regions(void) { return getenv("STRICT_ENDPOINT") != NULL; }

static uint64_t digest_of(const char *bytes, size_t count) {
  uint64_t digest = 0;
  for (size_t i = 0; i < count; i += 1 + i / 256) {
    digest = digest * 31 + (unsigned char)bytes[i];
  }
  return digest;
}

/* Regions */

static bool covers(const struct region *region, const char *start, size_t bytes, uint64_t access) {
  return region->is_open && region->is_enabled && (region->access & access) != 0 &&
         start >= region->start && start + bytes <= region->start + region->bytes;
}

static struct region *checked(void *descriptor, const void *start, size_t bytes, uint64_t access) {
  struct region *region = descriptor;
  require(region >= regions && region < regions + REGIONS, "FI_MR_LOCAL needs a descriptor");
  require(covers(region, start, bytes, access), "a buffer lies in a region that allows the access");
  return region;
}

static int close_region(struct fid *fid) {
  struct region *region = (struct region *)fid;
  require(region->is_open, "a region is closed once");
  for (struct operation *each = operations; each < operations + OPERATIONS; each++) {
    if (each->kind != UNUSED && each->region == region) {
      /* A bound region has to go before its endpoint, whatever is under way. */
      require(binds_regions(), "a region outlasts its transfers");
      is_enabled = false;
    }
  }
  region->is_open = false;
  locked_bytes -= region->bytes;
  children--;
  return 0;
}

static int bind_region(struct fid *fid, struct fid *to, uint64_t flags) {
  require(binds_regions() && to->fclass == FI_CLASS_EP, "only FI_MR_ENDPOINT binds a region");
  ((struct region *)fid)->is_bound = true;
  return 0;
}

static int control_region(struct fid *fid, int command, void *argument) {
  struct region *region = (struct region *)fid;
  require(command == FI_ENABLE && region->is_bound, "a region is bound and then enabled");
  region->is_enabled = true;
  return 0;
}

static int register_memory(struct fid *domain, const void *start, size_t bytes, uint64_t access,
                           uint64_t offset, uint64_t key, uint64_t flags, struct fid_mr **result,
                           void *context) {
  static struct fi_ops ops = {
      .size = sizeof ops, .close = close_region, .bind = bind_region, .control = control_region};
  const char *limit = getenv("STRICT_LOCKED_BYTES");
  uintptr_t page = (uintptr_t)start & -(uintptr_t)getpagesize();
  require(offset == 0 && flags == 0, "a registration has no offset and no flags");
  require((access & FI_REMOTE_WRITE) == 0, "Hawser lets nobody write");
  require(msync((void *)page, (uintptr_t)start + bytes - page, MS_ASYNC) == 0,
          "FI_MR_ALLOCATED needs mapped memory");
  if (limit != NULL && locked_bytes + bytes > strtoull(limit, NULL, 10)) {
    return -FI_ENOMEM;
  }
  struct region *region = regions;
  while (region->is_open) {
    require(++region < regions + REGIONS, "the number of regions is bounded");
  }
  *region = (struct region){
      {{FI_CLASS_MR, context, &ops}, region, ++next_number * 7919},
      start,
      bytes,
      access,
      .is_open = true,
      .is_enabled = !binds_regions(),
  };
  locked_bytes += bytes;
  children++;
  *result = &region->fid;
  return 0;
}

/* Transfers */

static ssize_t post(struct operation wanted) {
  require(is_enabled, "only an enabled endpoint transfers");
  require(wanted.kind == RECEIVE || wanted.peer < peer_count, "an address was inserted");
  require(wanted.bytes <= LARGEST, "a transfer keeps to max_msg_size");
  require(wanted.context != NULL || wanted.region == NULL, "FI_CONTEXT2 needs a context");
  struct operation *vacant = NULL;
  int queued = 0;
  for (struct operation *each = operations; each < operations + OPERATIONS; each++) {
    if (each->kind == UNUSED) {
      vacant = each;
    } else {
      queued += (each->kind == RECEIVE) == (wanted.kind == RECEIVE);
      require(each->context == NULL || wanted.context == NULL ||
                  labs((char *)each->context - (char *)wanted.context) >=
                      (long)sizeof(struct fi_context2),
              "each transfer has a whole context of its own");
    }
  }
  if (++calls % 7 == 0 || queued == (wanted.kind == RECEIVE ? RECEIVES : TRANSMITS)) {
    return -FI_EAGAIN;
  }
  *vacant = wanted;
  vacant->number = ++next_number;
  if (wanted.context == NULL) {
    vacant->buffer = memcpy(vacant->injected, wanted.buffer, wanted.bytes);
  } else {
    memset(wanted.context, SCRIBBLE, sizeof(struct fi_context2));
  }
  vacant->digest = wanted.kind == MESSAGE ? digest_of(wanted.buffer, wanted.bytes) : 0;
  return 0;
}

static ssize_t post_receive(struct fid_ep *endpoint, void *buffer, size_t bytes, void *descriptor,
                            fi_addr_t peer, void *context) {
  return post((struct operation){RECEIVE, .buffer = buffer, .bytes = bytes, .context = context,
                                 .region = checked(descriptor, buffer, bytes, FI_RECV)});
}

static ssize_t post_send(struct fid_ep *endpoint, const void *buffer, size_t bytes,
                         void *descriptor, fi_addr_t peer, void *context) {
  return post((struct operation){MESSAGE, .buffer = (char *)buffer, .bytes = bytes, .peer = peer,
                                 .context = context,
                                 .region = checked(descriptor, buffer, bytes, FI_SEND)});
}

static ssize_t inject(struct fid_ep *endpoint, const void *buffer, size_t bytes, fi_addr_t peer) {
  require(bytes <= INJECT_BYTES, "an injected message keeps to inject_size");
  return post((struct operation){MESSAGE, .buffer = (char *)buffer, .bytes = bytes, .peer = peer});
}

static ssize_t post_read(struct fid_ep *endpoint, void *buffer, size_t bytes, void *descriptor,
                         fi_addr_t peer, uint64_t address, uint64_t key, void *context) {
  return post((struct operation){READ, .buffer = buffer, .bytes = bytes, .peer = peer,
                                 .address = address, .key = key, .context = context,
                                 .region = checked(descriptor, buffer, bytes, FI_READ)});
}

/* Returns 0, or errno. */
static int transmit(struct datagram head, const char *to, const void *payload, size_t bytes) {
  struct sockaddr_un path = in_folder(to);
  struct iovec parts[] = {{&head, sizeof head}, {(void *)payload, bytes}};
  struct msghdr message = {&path, sizeof path, parts, 2, NULL, 0, 0};
  memcpy(head.from, own_name, NAME_BYTES);
  int error = sendmsg(own_socket, &message, MSG_DONTWAIT) < 0 ? errno : 0;
  require(error != EFAULT, "registered memory stays mapped");
  return error;
}

static struct operation *oldest_posted(bool is_receive) {
  struct operation *oldest = NULL;
  for (struct operation *each = operations; each < operations + OPERATIONS; each++) {
    if (each->kind != UNUSED && each->stage == POSTED && (each->kind == RECEIVE) == is_receive &&
        (oldest == NULL || each->number < oldest->number)) {
      oldest = each;
    }
  }
  return oldest;
}

static void transmit_posted(bool is_broken) {
  for (struct operation *next = oldest_posted(false); next != NULL; next = oldest_posted(false)) {
    bool is_read = next->kind == READ;
    require(is_read || next->digest == digest_of(next->buffer, next->bytes),
            "a buffer is left alone until its send completes");
    struct datagram head = {next->kind, 0, next->number, next->address, next->key, next->bytes, ""};
    int error =
        is_broken ? EIO : transmit(head, peers[next->peer], next->buffer, is_read ? 0 : head.bytes);
    if (error == EAGAIN) {
      return;
    }
    next->error = error;
    next->stage = is_read && error == 0 ? SENT : DONE;
    next->kind = next->context == NULL && error == 0 ? UNUSED : next->kind;
  }
}

/* Returns whether it is done with. A key that has been closed is no breach, but gives nothing. */
static bool serve_read(struct datagram request) {
  const char *start = (const char *)(uintptr_t)request.address;
  struct datagram answer = {DATA, EACCES, request.number, 0, 0, request.bytes, ""};
  for (struct region *each = regions; each < regions + REGIONS; each++) {
    if (each->is_open && each->fid.key == request.key) {
      require(covers(each, start, request.bytes, FI_REMOTE_READ),
              "a read names a virtual address in a region that allows it");
      answer.error = 0;
    }
  }
  return transmit(answer, request.from, start, answer.error == 0 ? request.bytes : 0) != EAGAIN;
}

static void take_data(const struct datagram *answer) {
  for (struct operation *each = operations; each < operations + OPERATIONS; each++) {
    if (each->kind == READ && each->number == answer->number) {
      memcpy(each->buffer, answer->payload, answer->error == 0 ? each->bytes : 0);
      each->error = answer->error;
      each->stage = DONE;
    }
  }
}

static struct datagram requests[OPERATIONS];
static int request_count;

static void take_datagrams(bool is_silent) {
  static _Alignas(struct datagram) char bytes[sizeof(struct datagram) + LARGEST];
  const struct datagram *head = (struct datagram *)bytes;
  for (ssize_t size; (size = recv(own_socket, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;) {
    if (is_silent) {
      continue;
    } else if (head->kind == DATA) {
      take_data(head);
    } else if (head->kind == READ) {
      require(request_count < OPERATIONS, "the reads in flight are bounded");
      requests[request_count++] = *head;
    } else {
      require(end_unexpected - first_unexpected < UNEXPECTED, "unexpected messages are bounded");
      unexpected[end_unexpected++ % UNEXPECTED] = memcpy(malloc(size), bytes, size);
    }
  }
}

static void progress(void) {
  bool is_silent = has_fault("silent");
  take_datagrams(is_silent);
  if (!is_silent) {
    transmit_posted(has_fault("broken"));
  }
  while (request_count > 0 && serve_read(requests[request_count - 1])) {
    request_count--;
  }
  for (struct operation *receive;
       first_unexpected < end_unexpected && (receive = oldest_posted(true)) != NULL;) {
    struct datagram *message = unexpected[first_unexpected++ % UNEXPECTED];
    require(message->bytes <= receive->bytes, "a message fits its receive");
    memcpy(receive->buffer, message->payload, message->bytes);
    receive->bytes = message->bytes;
    receive->stage = DONE;
    free(message);
  }
}

/* The completion queue */

static struct operation *newest_done(bool has_failed) {
  struct operation *newest = NULL;
  for (struct operation *each = operations; each < operations + OPERATIONS; each++) {
    if (each->kind != UNUSED && each->stage == DONE && (each->error != 0) == has_failed &&
        (newest == NULL || each->number > newest->number)) {
      newest = each;
    }
  }
  return newest;
}

static void *retire(struct operation *done) {
  for (size_t i = 0; done->context != NULL && i < sizeof(struct fi_context2); i++) {
    require(((unsigned char *)done->context)[i] == SCRIBBLE, "a context is the provider's");
  }
  done->kind = UNUSED;
  return done->context;
}

static ssize_t read_queue(struct fid_cq *queue, void *entries, size_t count) {
  require(is_enabled, "a queue is read while its endpoint is open");
  progress();
  if (newest_done(true) != NULL) {
    return -FI_EAVAIL;
  }
  size_t found = 0;
  for (struct operation *done; found < count && (done = newest_done(false)) != NULL; found++) {
    /* The length is defined only for a receive. */
    size_t bytes = done->kind == RECEIVE ? done->bytes : (size_t)-1;
    ((struct fi_cq_msg_entry *)entries)[found] = (struct fi_cq_msg_entry){retire(done), 0, bytes};
  }
  return found > 0 ? (ssize_t)found : -FI_EAGAIN;
}

static ssize_t read_error(struct fid_cq *queue, struct fi_cq_err_entry *entry, uint64_t flags) {
  struct operation *failed = newest_done(true);
  require(failed != NULL && entry->err_data_size == 0, "an error is read after FI_EAVAIL");
  *entry = (struct fi_cq_err_entry){.err = failed->error, .op_context = retire(failed)};
  return 1;
}

/* Objects */

static int close_object(struct fid *fid) {
  if (fid->fclass == FI_CLASS_EP) {
    for (struct region *each = regions; each < regions + REGIONS; each++) {
      require(!each->is_open || !each->is_bound, "a bound region is closed before its endpoint");
    }
    struct sockaddr_un path = in_folder(own_name);
    unlink(path.sun_path);
    close(own_socket);
    memset(operations, 0, sizeof operations);
    while (first_unexpected < end_unexpected) {
      free(unexpected[first_unexpected++ % UNEXPECTED]);
    }
    own_socket = -1;
    is_enabled = false;
    bindings = request_count = peer_count = 0;
  }
  require(own_socket < 0, "an endpoint is closed before what it uses");
  require(fid->fclass != FI_CLASS_DOMAIN || children == 0, "a domain is closed last");
  children -= fid->fclass != FI_CLASS_DOMAIN && fid->fclass != FI_CLASS_FABRIC;
  return 0;
}

static int bind_object(struct fid *fid, struct fid *other, uint64_t flags) {
  require(other->fclass == FI_CLASS_AV || flags == (FI_TRANSMIT | FI_RECV), "both ways complete");
  bindings++;
  return 0;
}

static int control_object(struct fid *fid, int command, void *argument) {
  require(command == FI_ENABLE && bindings == 2, "an endpoint is bound and then enabled");
  is_enabled = true;
  return 0;
}

static struct fi_ops object_ops = {.size = sizeof object_ops,
                                   .close = close_object,
                                   .bind = bind_object,
                                   .control = control_object};

static int get_name(fid_t fid, void *name, size_t *bytes) {
  require(is_enabled && *bytes >= NAME_BYTES, "an enabled endpoint is asked for its name");
  memcpy(name, own_name, *bytes = NAME_BYTES);
  return 0;
}

static int insert(struct fid_av *vector, const void *name, size_t count, fi_addr_t *result,
                  uint64_t flags, void *context) {
  for (size_t i = 0; i < peer_count; i++) {
    require(memcmp(peers[i], name, NAME_BYTES) != 0, "an address is inserted once");
  }
  require(count == 1 && peer_count < PEERS, "the addresses are bounded");
  memcpy(peers[peer_count], name, NAME_BYTES);
  *result = peer_count++;
  return 1;
}

static int open_vector(struct fid_domain *domain, struct fi_av_attr *attributes,
                       struct fid_av **result, void *context) {
  static struct fi_ops_av ops = {.size = sizeof ops, .insert = insert};
  static struct fid_av vector = {{FI_CLASS_AV, NULL, &object_ops}, &ops};
  children++;
  *result = &vector;
  return 0;
}

static int open_queue(struct fid_domain *domain, struct fi_cq_attr *attributes,
                      struct fid_cq **result, void *context) {
  static struct fi_ops_cq ops = {.size = sizeof ops, .read = read_queue, .readerr = read_error};
  static struct fid_cq queue = {{FI_CLASS_CQ, NULL, &object_ops}, &ops};
  require(attributes->format == FI_CQ_FORMAT_MSG, "the queue's format is the one that is served");
  require(attributes->size >= TRANSMITS + RECEIVES, "the queue cannot overrun");
  children++;
  *result = &queue;
  return 0;
}

static int open_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **result,
                         void *context) {
  static struct fi_ops_cm names = {.size = sizeof names, .getname = get_name};
  static struct fi_ops_msg messages = {
      .size = sizeof messages, .recv = post_receive, .send = post_send, .inject = inject};
  static struct fi_ops_rma reads = {.size = sizeof reads, .read = post_read};
  static struct fid_ep endpoint = {
      {FI_CLASS_EP, NULL, &object_ops}, .cm = &names, .msg = &messages, .rma = &reads};
  require(own_socket < 0, "the last endpoint was closed");
  own_socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  struct sockaddr_un path;
  do {
    snprintf(own_name, sizeof own_name, "%x.%x", (unsigned)getpid(), (unsigned)++next_number);
    path = in_folder(own_name);
  } while (bind(own_socket, (struct sockaddr *)&path, sizeof path) != 0 && errno == EADDRINUSE);
  children++;
  *result = &endpoint;
  return 0;
}

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **result,
                       void *context) {
  static struct fi_ops_domain ops = {
      .size = sizeof ops, .av_open = open_vector, .cq_open = open_queue, .endpoint = open_endpoint};
  static struct fi_ops_mr memory = {.size = sizeof memory, .reg = register_memory};
  static struct fid_domain domain = {{FI_CLASS_DOMAIN, NULL, &object_ops}, &ops, &memory};
  *result = &domain;
  return 0;
}

static int open_fabric(struct fi_fabric_attr *attributes, struct fid_fabric **result,
                       void *context) {
  static struct fi_ops_fabric ops = {.size = sizeof ops, .domain = open_domain};
  static struct fid_fabric fabric = {{FI_CLASS_FABRIC, NULL, &object_ops}, &ops, 0};
  const char *seconds = getenv("STRICT_SLOW_SECONDS"), *replica = getenv("HAWSER_REPLICA");
  if (seconds != NULL && replica != NULL && strcmp(replica, "0") == 0) {
    delay_millis(1000L * atoi(seconds));
  }
  *result = &fabric;
  return 0;
}

static int get_info(uint32_t version, const char *node, const char *service, uint64_t flags,
                    const struct fi_info *hints, struct fi_info **result) {
  int modes = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY |
              (binds_regions() ? FI_MR_ENDPOINT : 0);
  if (hints == NULL || hints->ep_attr->type != FI_EP_RDM || (hints->caps & ~CAPS) != 0 ||
      (hints->mode & FI_CONTEXT2) == 0 || (hints->domain_attr->mr_mode & modes) != modes) {
    return -FI_ENODATA;
  }
  struct fi_info *info = *result = fi_allocinfo();
  info->caps = CAPS;
  info->mode = FI_CONTEXT2;
  info->ep_attr->type = FI_EP_RDM;
  info->ep_attr->max_msg_size = LARGEST;
  info->tx_attr->size = TRANSMITS;
  info->tx_attr->inject_size = INJECT_BYTES;
  info->rx_attr->size = RECEIVES;
  info->domain_attr->mr_mode = modes;
  info->domain_attr->name = strdup("strict");
  info->fabric_attr->name = strdup("strict");
  return 0;
}

struct fi_provider *fi_prov_ini(void) {
  static struct fi_provider provider = {.version = FI_VERSION(1, 0),
                                        .fi_version = FI_VERSION(1, 18),
                                        .name = "strict",
                                        .getinfo = get_info,
                                        .fabric = open_fabric};
  return &provider;
}
