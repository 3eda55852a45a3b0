package org.hawser.internal.codegen.c;

import java.util.List;
import java.util.Locale;

/**
 * What a parameter in the table of functions may be: its C type, and how Java reads and writes it.
 */
enum Kind {
  INT("int", "(int) %s", "%s"),
  BOOL("int", "%s != 0", "%s"),
  LONG("MPI_Count", "%s", "%s"),
  AINT("MPI_Aint", "%s", "%s"),
  OFFSET("MPI_Offset", "%s", "%s"),
  COUNT("int", "MPI_Count"),
  ACOUNT("MPI_Aint", "MPI_Count"),
  DISP("int", "MPI_Aint"),

  /** A rank that may be {@code MPI_PROC_NULL} or {@code MPI_ANY_SOURCE}. */
  PEER("int", "Codes.peerOf((int) %s)", ""),
  ROOT("int", "Codes.rootOf((int) %s)", ""),
  /** A tag that may be {@code MPI_ANY_TAG}. */
  ANYTAG("int", "Codes.tagOf((int) %s)", ""),
  /** Those of a window's epoch. */
  ASSERTIONS("int", "Codes.assertionsOf((int) %s)", ""),
  WHENCE("int", "Codes.whenceOf((int) %s)", ""),
  /** A rank as a result. */
  RANK("int", "", "Codes.ofRank(%s)"),

  IN("const void *", "%s", ""),
  OUT("void *", "%s", ""),
  TEXT("const char *", "Native.text(%s, NAME)", ""),
  /** Text that the call reads itself: only at the root, or as bytes. */
  ANYTEXT("const char *", "%s", ""),
  CHARS("char *", "new Pointer(%s, 1, NAME)", ""),
  STATUS("MPI_Status *", "Statuses.orIgnored(%s, NAME)", ""),
  STATUSES("MPI_Status *", "%s", ""),
  /** A status that is only read. */
  SEEN("const MPI_Status *", "%s", ""),

  COMM("MPI_Comm", "CComm.of(%s)", "CComm.handleOf(%s)"),
  TYPE("MPI_Datatype", "CDatatype.of(%s)", "%s.handle()"),
  OP("MPI_Op", "COp.of(%s)", "COp.register(%s)"),
  GROUP("MPI_Group", "CGroup.of(%s)", "%s.register()"),
  /** Hints to a call, which may be {@code MPI_INFO_NULL}. */
  INFO("MPI_Info", "Infos.orEmpty(%s)", "Infos.register(%s)"),
  HINTS("MPI_Info", "Infos.of(%s)", ""),
  ERRHANDLER("MPI_Errhandler", "CErrhandler.of(%s)", "CErrhandler.newReference(%s)"),
  /** That of the object which the call makes. It also takes the call's own errors. */
  OWNHANDLER("MPI_Errhandler", "CErrhandler.of(%s)", ""),
  REQUEST("MPI_Request", "Requests.of(%s)", "Requests.register(%s)"),
  MESSAGE("MPI_Message", "", ""),
  SESSION("MPI_Session", "CSession.of(%s)", "%s.handle()"),
  WIN("MPI_Win", "CWin.of(%s)", "%s.handle()"),
  FILE("MPI_File", "CFile.of(%s)", "%s.handle()"),
  /** A file that may be {@code MPI_FILE_NULL}. */
  ANYFILE("MPI_File", "CFile.orDefault(%s)", ""),

  // Each of the rest is several parameters in C, and one in Java.
  FROM("CBuffer.of", List.of("in buf", "count count", "type? type")),
  INTO("CBuffer.of", List.of("out buf", "count count", "type? type")),
  FROMV("CBlocks.v", List.of("in buf", "count[] counts", "disp[] displs", "type? type")),
  INTOV("CBlocks.v", List.of("out buf", "count[] counts", "disp[] displs", "type? type")),
  FROMW("CBlocks.w", List.of("in buf", "count[] counts", "disp[] displs", "type[] types")),
  INTOW("CBlocks.w", List.of("out buf", "count[] counts", "disp[] displs", "type[] types")),
  FROMH("CBlocks.w", List.of("in buf", "count[] counts", "aint[] displs", "type[] types")),
  INTOH("CBlocks.w", List.of("out buf", "count[] counts", "aint[] displs", "type[] types")),
  TARGET("CWin.target", List.of("peer rank", "aint disp", "count count", "type type"));

  final String narrowType;
  final String wideType;

  /** Formats of Java expressions. For a compound kind, the first is a method's name. */
  final String reader;

  final String writer;

  @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
  final List<String> parts;

  Kind(String type, String reader, String writer) {
    this(type, type, reader, writer, List.of());
  }

  Kind(String narrowType, String wideType) {
    this(narrowType, wideType, "%s", "%s", List.of());
  }

  Kind(String factory, List<String> parts) {
    this("", "", factory, "", parts);
  }

  Kind(String narrowType, String wideType, String reader, String writer, List<String> parts) {
    this.narrowType = narrowType;
    this.wideType = wideType;
    this.reader = reader;
    this.writer = writer;
    this.parts = parts;
  }

  static Kind named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  boolean widens() {
    return !narrowType.equals(wideType);
  }

  boolean isHandle() {
    return narrowType.matches("MPI_(?!Count|Aint|Offset)\\w+");
  }

  /** A Java expression for the size of a value in bytes. */
  String width() {
    boolean isLong = narrowType.matches("MPI_(Count|Aint|Offset|File)");
    if (isLong) {
      return "8";
    }
    return isHandle() ? "Abi.HANDLE_BYTES" : widens() ? "wide ? 8 : 4" : "4";
  }
}
