package org.hawser.internal.recording;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** One process's calls and messages, packed into chunks. Times are on its host's clock. */
public final class Events {
  /** Calls that overlap, in different threads, lie in different lanes. One more ends it all. */
  public static final int MAX_LANES = 1024;

  private static final int CHUNK_BYTES = 256 << 10;

  private static final int CALL = 0;
  private static final int SEND = 1;
  private static final int RECEIVE = 2;
  private static final int COMMUNICATOR = 3;

  /**
   * The time from a call's start to its return.
   *
   * @param call its place in {@link Totals#calls}
   * @param count more than 1 for a run of polls
   */
  public record Call(int lane, int call, long start, long end, long count) {}

  /**
   * One end of a message.
   *
   * @param feeder for a receive, the peer's replica that it came from
   * @param number counts the messages from one rank to another
   * @param tag negative for a message of Hawser's own, as in a collective
   */
  public record Message(
      boolean isSend,
      long time,
      int peer,
      int feeder,
      long number,
      String communicator,
      int tag,
      long bytes) {
    public Message at(long otherTime) {
      return new Message(isSend, otherTime, peer, feeder, number, communicator, tag, bytes);
    }
  }

  public interface Reader {
    void onCall(Call call);

    void onMessage(Message message);
  }

  private final Packer open = new Packer();
  private final List<byte[]> sealed = new ArrayList<>();
  private final long limit;
  private long count;
  private long dropped;
  private long latest;

  Events(long limit) {
    this.limit = limit;
  }

  /** For a reader that has had none of the chunks so far. Those still count towards the limit. */
  void startOver() {
    var _ = take();
    latest = 0;
  }

  boolean isFull() {
    return count == limit;
  }

  long dropped() {
    return dropped;
  }

  void drop() {
    dropped++;
  }

  void addCall(int lane, int call, long start, long end, long repeats) {
    count = lane < MAX_LANES ? count : limit;
    if (isFull()) {
      drop();
    } else {
      begin(CALL, end).number(lane).number(call).number(end - start).number(repeats);
    }
  }

  /** There must be room. {@code communicator} counts the calls of {@link #addCommunicator}. */
  void addMessage(
      boolean isSend,
      long time,
      int peer,
      int feeder,
      long number,
      int communicator,
      int tag,
      long bytes) {
    begin(isSend ? SEND : RECEIVE, time).number(peer).number(feeder).number(number);
    open.number(communicator).number(tag).number(bytes);
  }

  void addCommunicator(String name) {
    open.number(COMMUNICATOR).text(name);
  }

  private Packer begin(int kind, long time) {
    if (open.size() >= CHUNK_BYTES) {
      sealed.add(open.take());
    }
    count++;
    open.number(kind).number(time - latest);
    latest = time;
    return open;
  }

  /** The chunks since the last call: at least one, which may be empty. */
  List<byte[]> take() {
    List<byte[]> chunks = new ArrayList<>(sealed);
    sealed.clear();
    chunks.add(open.take());
    return chunks;
  }

  /** Reads a process's chunks from the first on. It has made {@code calls} different calls. */
  public static void read(List<byte[]> chunks, int calls, Reader reader) throws ProtocolException {
    List<String> communicators = new ArrayList<>();
    long time = 0;
    for (byte[] chunk : chunks) {
      Unpacker in = new Unpacker(chunk);
      while (in.hasMore()) {
        int kind = in.below(COMMUNICATOR + 1);
        if (kind == COMMUNICATOR) {
          communicators.add(in.text());
          continue;
        }
        time += in.number();
        if (kind == CALL) {
          reader.onCall(
              new Call(
                  in.below(MAX_LANES), in.below(calls), time - in.number(), time, in.number()));
        } else {
          reader.onMessage(
              new Message(
                  kind == SEND,
                  time,
                  in.below(Integer.MAX_VALUE),
                  in.below(Character.MAX_VALUE),
                  in.number(),
                  communicators.get(in.below(communicators.size())),
                  (int) in.number(),
                  in.number()));
        }
      }
    }
  }
}
