package org.hawser.internal.launcher.program;

import java.util.ArrayList;
import java.util.List;

/** Options that shorten the time for which a rank's optimizing compiler takes a core from ranks. */
final class CompilerHints {
  /**
   * Five times the JVM's own, which assume a spare core: a method is optimized once it has run for
   * about as long as that takes.
   */
  static final List<String> THRESHOLDS =
      List.of(
          "-XX:Tier4InvocationThreshold=25000",
          "-XX:Tier4CompileThreshold=75000",
          "-XX:Tier4BackEdgeThreshold=200000");

  private static final String INTERNAL = "org.hawser.internal.";

  /**
   * Left alone, the compiler copies most of the engine into each caller, the program's own loops
   * included, and again whenever a rare path is first taken.
   */
  static final List<String> NOT_INLINED =
      List.of(
          "mpi.CollectiveCall::*",
          INTERNAL + "collection.LongMap::*",
          INTERNAL + "datatype.Memory::copy",
          INTERNAL + "datatype.ScalarLoops::combine",
          INTERNAL + "link.RingWriter::prepare",
          INTERNAL + "match.Engine::await*",
          INTERNAL + "match.Engine::start*",
          INTERNAL + "match.Engine::tryReceive",
          INTERNAL + "match.Progress::poll",
          INTERNAL + "match.Progress::spin",
          INTERNAL + "stream.Feed::write",
          INTERNAL + "stream.Inbox::acknowledge",
          INTERNAL + "stream.Inbox::onEnvelope",
          INTERNAL + "stream.Inbox::onPiece",
          INTERNAL + "stream.Outbox::settle",
          INTERNAL + "stream.Peer::tell",
          INTERNAL + "stream.Streams::dispatchNotice",
          INTERNAL + "stream.Streams::read",
          INTERNAL + "stream.Streams::send");

  /** The path of a small message, which is otherwise inlined or not by the order of compiling. */
  static final List<String> INLINED =
      List.of(
          INTERNAL + "link.Frame::*",
          INTERNAL + "match.Shortcut::receive*",
          INTERNAL + "stream.Inbox::tryReceiveNow",
          INTERNAL + "stream.Outbox::trySendNow",
          INTERNAL + "stream.Streams::try*");

  private CompilerHints() {}

  static List<String> commands() {
    List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
    for (String methods : NOT_INLINED) {
      options.add("-XX:CompileCommand=dontinline," + methods);
    }
    for (String methods : INLINED) {
      options.add("-XX:CompileCommand=inline," + methods);
    }
    return options;
  }
}
