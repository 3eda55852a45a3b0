package org.hawser.internal.runtime.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.checkpoint.HostsShare;
import org.hawser.internal.runtime.cpus.Affinity;
import org.hawser.internal.runtime.cpus.CpuRule;
import org.hawser.internal.runtime.cpus.CpuUnit;
import org.hawser.internal.runtime.cpus.UnitCount;
import org.hawser.internal.runtime.host.JobSettings;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.shipping.ClassPathItem;
import org.hawser.internal.runtime.shipping.LocalOnlyFile;
import org.hawser.internal.runtime.shipping.ShippedPrograms;
import org.hawser.internal.transport.tcp.ConnectionMethod;
import org.hawser.internal.transport.tcp.Endpoint;
import org.hawser.internal.transport.tcp.JobCertificate;
import org.hawser.internal.transport.tcp.PeerName;
import org.hawser.internal.transport.tcp.RelayPass;
import org.hawser.internal.wire.ControlMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentCodecTest {
  static List<AgentMessage> messages() throws IOException {
    Endpoint endpoint =
        new Endpoint(new PeerName(1, 2), 3, List.of(InetAddress.getLoopbackAddress()));
    ConnectionMethod relayed =
        new ConnectionMethod(
            JobCertificate.create(), new RelayPass("front", endpoint, new byte[32]));
    Path path = Path.of("/some/where");
    ShippedPrograms shipped =
        new ShippedPrograms(
            List.of(new Program(List.of("java", "é"), true, Map.of("A", "b"), path)),
            new int[] {0, 0},
            List.of(new ClassPathItem(path, "a".repeat(64), true, List.of(path))),
            List.of(List.of(new LocalOnlyFile("app", 7, -8))),
            path,
            path.resolve("jdk"),
            path.getParent());
    byte[] bytes = {1, 2, 3};
    BitSet cpus = BitSet.valueOf(bytes);
    CpuRule.Stretch pair = new CpuRule.Stretch(CpuUnit.NUMA, 2);
    return List.of(
        new AgentMessage.Setup(
            new JobSettings(
                new PmiJobLayout(
                    "abc",
                    1,
                    PmiProtocol.CRAY,
                    true,
                    List.of("h"),
                    new int[2],
                    new int[] {0, 1},
                    9,
                    new int[] {8}),
                new Affinity(
                    List.of(
                        CpuRule.UNBOUND,
                        new CpuRule.Confined(
                            cpus, CpuUnit.CORE, new CpuRule.Dealt(pair, 1, pair, true)),
                        new CpuRule.Named(List.of(-1), List.of(cpus), CpuUnit.HWTHREAD),
                        new CpuRule.Listed(List.of(cpus)),
                        new CpuRule.Divided(cpus, 2)),
                    new int[] {0, 1},
                    new int[] {2, 2},
                    Map.of(new UnitCount(CpuUnit.SOCKET, 2, 3), cpus),
                    true),
                new int[] {4},
                new HostsShare(path, "token", 1, 2, 3)),
            JobShape.uniform(2, 2),
            new int[] {1, 2},
            shipped,
            Map.of("K", "v"),
            1L << 40,
            new AgentMessage.CallBack(endpoint, 4, new byte[32], relayed)),
        new AgentMessage.OpenRelay(bytes, 1, 2, 3),
        new AgentMessage.RelayOpen(endpoint),
        new AgentMessage.Wanted(new int[] {0, 5}),
        new AgentMessage.Piece(1, "a/B.class", bytes),
        new AgentMessage.Sent(),
        new AgentMessage.Preparing(),
        new AgentMessage.Ready("memory", List.of("is not bound")),
        new AgentMessage.JobSignal("USR2"),
        new AgentMessage.Refusal("why"),
        new AgentMessage.Resume(7),
        new AgentMessage.Beat(1, 2, 3),
        new AgentMessage.Start(1),
        new AgentMessage.StartAgain(1, 9),
        new AgentMessage.Kill(2),
        new AgentMessage.Started(2, 1L << 40),
        new AgentMessage.Restore(2, 9, "image-1", true),
        new AgentMessage.SendImage(2, 9, "image-1"),
        new AgentMessage.Control(3, new ControlMessage.Abort(9, "reason")),
        new AgentMessage.Fault(4, "problem"),
        new AgentMessage.Disconnected(5),
        new AgentMessage.Paused(6, true),
        new AgentMessage.Journal(1, new JournalUpdate.Open(2, true, false, true, 4, 3)),
        new AgentMessage.Journal(1, new JournalUpdate.Records(1L << 40, new byte[] {3})),
        new AgentMessage.Journal(1, new JournalUpdate.Progress(4, 5, 6)),
        new AgentMessage.Journal(1, new JournalUpdate.Lead()),
        new AgentMessage.Journal(1, new JournalUpdate.Split(1)),
        new AgentMessage.Journal(1, new JournalUpdate.Stale(2)),
        new AgentMessage.Journal(1, new JournalUpdate.Waiting(7, 8)),
        new AgentMessage.Journal(1, new JournalUpdate.GiveUp("why")),
        new AgentMessage.Journal(1, new JournalUpdate.Alone("what")),
        new AgentMessage.Exited(7, 137),
        new AgentMessage.OpenChannels(5),
        new AgentMessage.Signal(1, "USR1"),
        new AgentMessage.Pmi(1, new PmiEvent.Joined()),
        new AgentMessage.Pmi(2, new PmiEvent.Left()),
        new AgentMessage.Pmi(3, new PmiEvent.Aborted(4)),
        new AgentMessage.Pmi(4, new PmiEvent.Broken("problem")),
        new AgentMessage.Pmi(5, new PmiEvent.Fence(new int[] {0, 5}, bytes)),
        new AgentMessage.Stop(),
        new AgentMessage.Stopped(),
        new AgentMessage.Bye(),
        new AgentMessage.Data(8, bytes),
        new AgentMessage.Credit(9, 10),
        new AgentMessage.End(11));
  }

  private static byte[] bodyOf(AgentMessage message) {
    ByteBuffer frame = AgentCodec.encode(message);
    assertThat(frame.getInt()).isEqualTo(frame.remaining());
    byte[] body = new byte[frame.remaining()];
    frame.get(body);
    return body;
  }

  private static Stream<Class<?>> kindsOf(Class<?> type) {
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(AgentCodecTest::kindsOf)
        : Stream.of(type);
  }

  @Test
  void everyKindHasASample() throws IOException {
    assertThat(messages().stream().<Class<?>>map(Object::getClass).distinct().toList())
        .containsExactlyInAnyOrderElementsOf(kindsOf(AgentMessage.class).toList());
  }

  @ParameterizedTest
  @MethodSource("messages")
  void comesBackAsItWent(AgentMessage message) throws ProtocolException {
    assertThat(AgentCodec.decode(ByteBuffer.wrap(bodyOf(message))))
        .hasSameClassAs(message)
        .usingRecursiveComparison()
        .isEqualTo(message);
  }

  @ParameterizedTest
  @MethodSource("messages")
  void refusesEveryTruncationAndAnExtraByte(AgentMessage message) {
    byte[] body = bodyOf(message);
    for (int length = 0; length <= body.length + 1; length++) {
      ByteBuffer other = ByteBuffer.wrap(Arrays.copyOf(body, length));
      if (length != body.length) {
        assertThatThrownBy(() -> AgentCodec.decode(other)).isInstanceOf(ProtocolException.class);
      }
    }
  }

  /** Any other exception fails the test, and so does running out of memory. */
  @Test
  void damagedBytesAreRefusedOrMakeAMessageOfTheirOwnSize() throws IOException {
    Random random = new Random(4);
    int refused = 0;
    for (AgentMessage message : messages()) {
      byte[] intact = bodyOf(message);
      for (int trial = 0; trial < 20 * intact.length; trial++) {
        byte[] body = intact.clone();
        for (int flips = 1 + random.nextInt(4); flips > 0; flips--) {
          body[random.nextInt(body.length)] = (byte) random.nextInt();
        }
        try {
          // A malformed character becomes three bytes.
          assertThat(AgentCodec.encode(AgentCodec.decode(ByteBuffer.wrap(body))).remaining())
              .isLessThan(4 + 3 * body.length);
        } catch (ProtocolException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(2_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, AgentCodec.MAX_BODY_BYTES + 1})
  void refusesALengthBeforeItAllocates(int length) {
    assertThatThrownBy(() -> AgentCodec.checkBodyLength(length))
        .isInstanceOf(ProtocolException.class);
  }

  @Test
  void namesAnotherVersion() {
    byte[] body = bodyOf(new AgentMessage.Bye());
    body[0]++;
    assertThatThrownBy(() -> AgentCodec.decode(ByteBuffer.wrap(body)))
        .hasMessageContaining("another release of Hawser");
  }
}
