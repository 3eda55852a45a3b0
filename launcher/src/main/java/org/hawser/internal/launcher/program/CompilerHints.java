package org.hawser.internal.launcher.program;

import java.util.ArrayList;
import java.util.List;

/**
 * The methods of Hawser's that a rank's compiler should not inline. Left alone, it copies most of
 * the engine into each caller, the program's own loops included, and again whenever a rare path is
 * first taken. That doubles the time for which it takes a core from the ranks.
 */
final class CompilerHints {
  private static final String INTERNAL = "org.hawser.internal.";

  static final List<String> NOT_INLINED =
      List.of(
          "mpi.CollectiveCall::*",
          INTERNAL + "collective.BlockingSchedule::*",
          INTERNAL + "collection.LongMap::*",
          INTERNAL + "datatype.Memory::copy",
          INTERNAL + "datatype.ScalarCombiner::combine",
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

  private CompilerHints() {}

  static List<String> options() {
    List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
    for (String methods : NOT_INLINED) {
      options.add("-XX:CompileCommand=dontinline," + methods);
    }
    return options;
  }
}
