package org.hawser.internal.recording;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The calls that are timed: those that may communicate or wait. Names are compared without case and
 * punctuation, which covers C and all three Java dialects. Java's have "Win." or "File." in front.
 */
public enum CallKind {
  SEND("send ssend bsend rsend start startall bufferdetach detachbuffer"),
  RECEIVE(
      "recv mrecv sendrecv sendrecvreplace probe mprobe receive receiveany exchange hasmessage"),
  WAIT(
      "wait waitfor waitany waitall waitsome test testany testall testsome getstatus"
          + " requestgetstatus cancel"),
  COLLECTIVE(
      "barrier bcast gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv"
          + " alltoallw reduce allreduce scan exscan reducescatter reducescatterblock"
          + " neighborallgather neighborallgatherv neighboralltoall neighboralltoallv"
          + " neighboralltoallw broadcast exclusivescan exchangehalo"),
  ONE_SIDED(
      "mpiput mpiget rput rget accumulate raccumulate getaccumulate rgetaccumulate fetchandop"
          + " compareandswap winput winget winrput winrget winaccumulate winraccumulate"
          + " wingetaccumulate winrgetaccumulate winfetchandop wincompareandswap winfence winpost"
          + " winstart wincomplete winwait winwaitfor wintest winlock winunlock winlockall"
          + " winunlockall winflush winflushall winflushlocal winflushlocalall winsync wincreate"
          + " wincreatedynamic winallocate winallocateshared winfree"),
  FILE(
      "fileopen fileclose filedelete filesync filesetsize filegetsize filepreallocate filesetview"
          + " filesetatomicity fileseekshared filegetpositionshared"),
  COMMUNICATOR(
      "clone dup dupwithinfo split splittype create creategroup createcart creategraph"
          + " createdistgraph createdistgraphadjacent createintercomm sub merge accept connect"
          + " disconnect spawn spawnmultiple commdup commidup commdupwithinfo commidupwithinfo"
          + " commsplit commsplittype commcreate commcreategroup cartcreate cartsub graphcreate"
          + " distgraphcreate distgraphcreateadjacent intercommcreate intercommmerge commaccept"
          + " commconnect commdisconnect commspawn commspawnmultiple"
          + " duplicate splitbyhost grid torus along"),
  FINALIZE("finalize");

  private final String names;

  CallKind(String names) {
    this.names = " " + names + " ";
  }

  /** Null for a call that is not timed. */
  public static @Nullable CallKind of(String call) {
    String whole = plain(call);
    String name = without("mpi", whole);
    if (name.startsWith("file") && (name.contains("read") || name.contains("write"))) {
      return FILE;
    }
    String blocking =
        without("i", name).replace("status", "").replace("into", "").replace("async", "");
    for (CallKind kind : values()) {
      if (kind.has(whole) || kind.has(name) || kind.has(blocking)) {
        return kind;
      }
    }
    return null;
  }

  /** Whether a program is likely to make that call in a tight loop. */
  static boolean isPoll(String call) {
    String name = without("win", without("mpi", plain(call)));
    return name.startsWith("test")
        || name.equals("hasmessage")
        || name.endsWith("getstatus")
        || (name.startsWith("i") && name.endsWith("probe"));
  }

  private boolean has(String name) {
    return names.contains(" " + name + " ");
  }

  private static String plain(String call) {
    String narrow = call.endsWith("_c") ? call.substring(0, call.length() - 2) : call;
    return narrow.toLowerCase(Locale.ROOT).replace("_", "").replace(".", "");
  }

  private static String without(String prefix, String name) {
    return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
  }
}
