/* The shortcuts of point-to-point calls, and of waits. */
#include "shortcuts.h"

/* The places of a send's or a receive's arguments. A Sendrecv has two sets, with one communicator.
 */
enum { BUFFER = 1, COUNT, TYPE, PEER, TAG, COMM, RESULT, SECOND_SET = TAG };

struct transfer {
  struct envelope envelope;
  struct lane *lane;
};

static bool check(const long *arguments, long comm_handle, bool takes_any_tag,
                  struct transfer *checked) {
  long machine_word = 0;
  long bytes = hawser_bytes_of(&arguments[BUFFER], &machine_word);
  const struct comm *comm = hawser_comm(comm_handle);
  long peer = arguments[PEER];
  bool is_any_tag = takes_any_tag && arguments[TAG] == hawser_abi.MPI_ANY_TAG;
  if (bytes < 0 || comm == NULL || peer < 0 || peer >= comm->size ||
      (arguments[TAG] < 0 && !is_any_tag)) {
    return false;
  }
  int tag = is_any_tag ? ANY_TAG : (int)arguments[TAG];
  *checked = (struct transfer){{comm->context, bytes, tag, (int)machine_word},
                               hawser_lane(comm->engine_ranks[peer])};
  return true;
}

static bool check_send(const long *arguments, long comm, struct transfer *checked) {
  return hawser_has_shortcuts() && check(arguments, comm, false, checked) &&
         (hawser_terms->largest_message == 0 ||
          checked->envelope.bytes <= hawser_terms->largest_message);
}

static bool check_receive(const long *arguments, long comm, struct transfer *checked) {
  return hawser_has_shortcuts() && check(arguments, comm, true, checked);
}

static struct held *post(const long *arguments, long comm, const struct transfer *checked,
                         bool blocks) {
  struct held *request = checked->lane->in == NULL ? NULL : hawser_hold(blocks, comm);
  if (request != NULL) {
    request->room = (char *)arguments[BUFFER];
    request->count = arguments[COUNT];
    request->type = arguments[TYPE];
    request->source = arguments[PEER];
    request->tag = checked->envelope.tag;
    request->bytes = checked->envelope.bytes;
    request->context = checked->envelope.context;
    request->machine_word = checked->envelope.machine_word;
    request->lane = checked->lane;
  }
  return request;
}

static bool is_ignored(long status) { return status == hawser_abi.MPI_STATUS_IGNORE; }

static bool is_missing(long status) { return status == 0 && !is_ignored(status); }

/* Null stands for a request that was finished from the start. The size lies as Statuses says. */
static void write_status(long status, const struct held *request) {
  bool is_receive = request != NULL && request->plan == NULL;
  if (!is_ignored(status)) {
    int *fields = (int *)status;
    int *size = (int *)(status + hawser_abi.status_size_offset);
    size[0] = is_receive ? (int)request->bytes : 0;
    size[1] = 0;
    fields[hawser_abi.MPI_F_SOURCE] =
        (int)(is_receive ? request->source : hawser_abi.MPI_ANY_SOURCE);
    fields[hawser_abi.MPI_F_TAG] = (int)(is_receive ? request->tag : hawser_abi.MPI_ANY_TAG);
  }
}

/* If it fails, nothing has been taken, and Java can make the receive anew. */
static bool receive(const long *arguments, long comm, const struct transfer *checked, long status) {
  struct held *request = post(arguments, comm, checked, true);
  if (request == NULL) {
    return false;
  }
  bool has_message = hawser_await(request);
  if (has_message) {
    write_status(status, request);
  }
  hawser_release(request);
  return has_message;
}

static bool leave(bool is_done) {
  hawser_leave_loan(is_done);
  return is_done;
}

bool hawser_send(int id, long *arguments, int count) {
  (void)id, (void)count;
  struct transfer send;
  return check_send(arguments, arguments[COMM], &send) && hawser_enter_loan() &&
         leave(hawser_lane_send(send.lane, &send.envelope, (void *)arguments[BUFFER]));
}

bool hawser_start_send(int id, long *arguments, int count) {
  void *handle = (void *)arguments[RESULT];
  if (handle == NULL || !hawser_send(id, arguments, count)) {
    return false;
  }
  hawser_write_handle(handle, 0, FINISHED_REQUEST);
  return true;
}

bool hawser_receive(int id, long *arguments, int count) {
  (void)id, (void)count;
  struct transfer checked;
  return !is_missing(arguments[RESULT]) && check_receive(arguments, arguments[COMM], &checked) &&
         hawser_enter_loan() &&
         leave(receive(arguments, arguments[COMM], &checked, arguments[RESULT]));
}

bool hawser_start_receive(int id, long *arguments, int count) {
  (void)id, (void)count;
  struct transfer checked;
  void *handle = (void *)arguments[RESULT];
  if (handle == NULL || !check_receive(arguments, arguments[COMM], &checked) ||
      !hawser_enter_loan()) {
    return false;
  }
  const struct held *request = post(arguments, arguments[COMM], &checked, false);
  if (request != NULL) {
    hawser_write_handle(handle, 0, request->handle);
  }
  hawser_leave_loan(false);
  return request != NULL;
}

bool hawser_send_and_receive(int id, long *arguments, int count) {
  (void)id, (void)count;
  const long *second = &arguments[SECOND_SET];
  struct transfer send;
  struct transfer checked;
  if (is_missing(second[RESULT]) || !check_send(arguments, second[COMM], &send) ||
      !check_receive(second, second[COMM], &checked) || !hawser_enter_loan()) {
    return false;
  } else if (!hawser_lane_send(send.lane, &send.envelope, (void *)arguments[BUFFER])) {
    return leave(false);
  }
  /* What is left for Java, should the receive fail. */
  arguments[COUNT] = 0;
  arguments[PEER] = hawser_abi.MPI_PROC_NULL;
  return leave(receive(second, second[COMM], &checked, second[RESULT]));
}

static bool await_held(const void *handles, long count) {
  for (long i = 0; i < count; i++) {
    long handle = hawser_read_handle(handles, i);
    if (handle != FINISHED_REQUEST && handle != hawser_abi.MPI_REQUEST_NULL &&
        hawser_find_held(handle) == NULL) {
      return false;
    }
  }
  for (long i = 0; i < count; i++) {
    const struct held *request = hawser_find_held(hawser_read_handle(handles, i));
    if (request != NULL && !hawser_await(request)) {
      return false;
    }
  }
  return true;
}

static bool await(void *handles, long count, long statuses) {
  if (handles == NULL || is_missing(statuses) || count < 0 || !hawser_reenter_loan()) {
    return false;
  } else if (!await_held(handles, count)) {
    return leave(false);
  }
  for (long i = 0; i < count; i++) {
    long status = is_ignored(statuses) ? statuses : statuses + i * hawser_abi.status_bytes;
    long handle = hawser_read_handle(handles, i);
    struct held *request = hawser_find_held(handle);
    write_status(status, request);
    if (request != NULL) {
      hawser_release(request);
    } else if (handle == hawser_abi.MPI_REQUEST_NULL && !is_ignored(status)) {
      ((int *)status)[hawser_abi.MPI_F_ERROR] = MPI_SUCCESS;
    }
    hawser_write_handle(handles, i, hawser_abi.MPI_REQUEST_NULL);
  }
  return leave(true);
}

bool hawser_wait(int id, long *arguments, int count) {
  (void)id, (void)count;
  return await((void *)arguments[1], 1, arguments[2]);
}

bool hawser_wait_all(int id, long *arguments, int count) {
  (void)id, (void)count;
  return await((void *)arguments[2], arguments[1], arguments[3]);
}
