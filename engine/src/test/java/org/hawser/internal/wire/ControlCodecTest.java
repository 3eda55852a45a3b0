package org.hawser.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.hawser.internal.inspect.Activity;
import org.hawser.internal.inspect.CallExcerpt;
import org.hawser.internal.inspect.DivergenceNotice;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.Route;
import org.hawser.internal.job.SpawnedProgram;
import org.junit.jupiter.api.Test;

class ControlCodecTest {
  private static final int KIND_AT = Integer.BYTES;

  private static final CallExcerpt CALLS =
      new CallExcerpt(List.of(new CallExcerpt.Call(1, -2, 3, "a send on ä")));
  private static final Wiring WIRING =
      new Wiring(
          9,
          new int[] {0, 1, 1, 0},
          new int[] {0, 1, 1, 0},
          BitSet.valueOf(new long[] {6}),
          LinkChoice.OFI,
          "^lo",
          50000,
          65535,
          10,
          Compression.ON);
  private static final List<ControlMessage> SAMPLES =
      List.of(
          new ControlMessage.Hello(3, 1),
          new ControlMessage.Welcome(
              new JobShape(new int[] {2, 1}), WIRING, 2, "/p/ä", -7, 250, true, false, 7),
          new ControlMessage.Heartbeat(),
          new ControlMessage.Position(7, true),
          new ControlMessage.Outlive(8),
          new ControlMessage.Exiting(8, -1, true, CALLS),
          new ControlMessage.Diverged(new DivergenceNotice(1, "differed", CALLS)),
          new ControlMessage.Recall(256, 1),
          new ControlMessage.Pooled(true, false),
          new ControlMessage.Restart(3),
          new ControlMessage.Recalled(CALLS),
          new ControlMessage.Verdict(1, 5, true),
          new ControlMessage.Listening(new byte[] {1}),
          new ControlMessage.Locate(4),
          new ControlMessage.Machine(255),
          new ControlMessage.WhichMachine(4),
          new ControlMessage.Machines(4, 6, 255),
          new ControlMessage.Located(4, new byte[] {1, 2}),
          new ControlMessage.Unreachable(4, "refused"),
          new ControlMessage.CallMe(4, 1),
          new ControlMessage.Connecting(),
          new ControlMessage.Twins(List.of(new byte[] {1}, new byte[] {2, 3})),
          new ControlMessage.Spawn(
              "port", List.of(new SpawnedProgram("a", List.of("b"), 2, null)), "/c"),
          new ControlMessage.SpawnEnded("port", 7),
          new ControlMessage.Warning("ä"),
          new ControlMessage.Traffic(List.of(new LinkCounts(1, Route.RELAYED, "", 9, 2, 0))),
          new ControlMessage.LongWait(),
          new ControlMessage.Recorded(new byte[] {1}, new byte[] {2, 3}),
          new ControlMessage.Flush(),
          new ControlMessage.Clock(-1, 2),
          new ControlMessage.Inspect(3),
          new ControlMessage.Inspected(
              3,
              new Snapshot(
                  new Snapshot.Standstill(1, 2, 3, 4),
                  List.of(new Activity("recv", "A.java:1", true, List.of())),
                  List.of(new PendingMessage(PendingMessage.Role.UNRECEIVED, 1, 2, "W")),
                  "")),
          new ControlMessage.Applied(2),
          new ControlMessage.Finished(Long.MIN_VALUE),
          new ControlMessage.Serve(),
          new ControlMessage.Caught(10, 2),
          new ControlMessage.Hold(),
          new ControlMessage.Holding(1L << 40),
          new ControlMessage.Deliver(15, 1, 7),
          new ControlMessage.Quiesce(),
          new ControlMessage.Quiet(),
          new ControlMessage.Retire(),
          new ControlMessage.Release(),
          new ControlMessage.Halt(1),
          new ControlMessage.Halted(2),
          new ControlMessage.Drain(3),
          new ControlMessage.Drained(4, -5),
          new ControlMessage.Leaving(6),
          new ControlMessage.GoOn(),
          new ControlMessage.Unplug(new ImageOrder(ImageOrder.Purpose.CHECKPOINT, "name", "mark")),
          new ControlMessage.Unplugged(new ImageReport("why", true, 3, 4, 5, 6, 7)),
          new ControlMessage.Rejoin(JobView.first(new JobShape(new int[] {2, 1})), WIRING, "/m", 2),
          new ControlMessage.Rejoined(),
          new ControlMessage.Written("name", "why"),
          new ControlMessage.Report(new long[] {1, 2}, new long[] {3, 4}),
          new ControlMessage.Abort(3, "why"),
          new ControlMessage.AbortRanks(new int[] {1, 2}, 3, "why"),
          new ControlMessage.Withdrawal("why"),
          new ControlMessage.Crash("trace"));

  @Test
  void everyKindSurvivesARoundTrip() throws ProtocolException {
    assertThat(SAMPLES).hasSameSizeAs(ControlMessage.class.getPermittedSubclasses());
    for (ControlMessage message : SAMPLES) {
      assertThat(ControlCodec.decode(bodyOf(message)))
          .usingRecursiveComparison()
          .isEqualTo(message);
    }
  }

  @Test
  void everyTruncationIsRefused() throws ProtocolException {
    for (ControlMessage message : SAMPLES) {
      ByteBuffer body = bodyOf(message);
      for (int length = 0; length < body.remaining(); length++) {
        ByteBuffer cut = body.slice(0, length);
        assertThatThrownBy(() -> ControlCodec.decode(cut)).isInstanceOf(ProtocolException.class);
      }
    }
  }

  @Test
  void damagedBytesGiveAMessageOrARefusal() throws ProtocolException {
    SplittableRandom random = new SplittableRandom(0);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      ByteBuffer body = bodyOf(SAMPLES.get(i % SAMPLES.size()));
      body.put(random.nextInt(body.remaining()), (byte) random.nextInt());
      try {
        assertThat(ControlCodec.decode(body)).isNotNull();
      } catch (ProtocolException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 19_999);
  }

  @Test
  void theLargestMessagesFitTheBound() throws ProtocolException {
    long[] counts = new long[JobShape.MAX_PROCESSES];
    String text = "€".repeat(10 * ControlCodec.MAX_TEXT_CHARS);

    assertThat(bodyOf(new ControlMessage.Report(counts, counts)).hasRemaining()).isTrue();
    assertThat(bodyOf(new ControlMessage.Crash(text)).hasRemaining()).isTrue();
    assertThatThrownBy(() -> ControlCodec.checkBodyLength(ControlCodec.MAX_BODY_BYTES + 1))
        .isInstanceOf(ProtocolException.class);
  }

  @Test
  void eachRefusalNamesItsCause() throws ProtocolException {
    ByteBuffer otherBuild = bodyOf(new ControlMessage.Quiet());
    assertRefused(otherBuild.putInt(0, otherBuild.getInt(0) + 1), "another release of Hawser");
    assertRefused(bodyOf(new ControlMessage.Quiet()).put(KIND_AT, (byte) -1), "unknown kind -1");
    assertRefused(
        bodyOf(new ControlMessage.Position(7, true)).put(KIND_AT + 9, (byte) 2),
        "2 in place of true or false");
    assertRefused(
        bodyOf(new ControlMessage.Crash("")).putInt(KIND_AT + 1, Integer.MAX_VALUE),
        "claims 2147483647 elements");
    ControlMessage traffic =
        new ControlMessage.Traffic(List.of(new LinkCounts(1, Route.RELAYED, "", 9, 2, 0)));
    assertRefused(bodyOf(traffic).putInt(KIND_AT + 9, 99), "unknown constant 99");
    assertRefused(bodyOf(SAMPLES.get(1)).putInt(KIND_AT + 5, 0), "a rank needs a replica");
    ByteBuffer longer = ByteBuffer.allocate(KIND_AT + 3).put(bodyOf(new ControlMessage.Quiet()));
    assertRefused(longer.clear(), "2 bytes after its end");
  }

  private static void assertRefused(ByteBuffer body, String cause) {
    assertThatThrownBy(() -> ControlCodec.decode(body))
        .isInstanceOf(ProtocolException.class)
        .hasMessageStartingWith("a control message")
        .hasMessageContaining(cause);
  }

  private static ByteBuffer bodyOf(ControlMessage message) throws ProtocolException {
    ByteBuffer bytes = ControlCodec.encode(message);
    assertThat(ControlCodec.checkBodyLength(bytes.getInt())).isEqualTo(bytes.remaining());
    return bytes.slice();
  }
}
