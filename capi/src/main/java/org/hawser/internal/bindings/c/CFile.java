package org.hawser.internal.bindings.c;

import java.nio.file.Path;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.file.Direction;
import org.hawser.internal.core.file.FileHandle;
import org.hawser.internal.core.file.FileName;
import org.hawser.internal.core.file.ParallelFile;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** An open file behind its handle. */
final class CFile extends Subject {
  /** {@code MPI_FILE_NULL}, whose error handler new files inherit. */
  static final Subject DEFAULT = new Subject(Category.FILE, Session.current().fileErrors()) {};

  static {
    DEFAULT.setHandle(Abi.FILE_NULL);
  }

  /** Where an access takes place, and whether the ranks write together. */
  enum Way {
    OWN,
    OWN_TOGETHER,
    AT,
    AT_TOGETHER,
    SHARED,
    ORDERED
  }

  private static final Handles<CFile> HANDLES = new Handles<>(Category.FILE);

  private record NamedView(
      long displacement, CDatatype etype, CDatatype filetype, String representation) {}

  final FileHandle core;
  private NamedView view =
      new NamedView(0, CDatatype.of(Abi.BYTE), CDatatype.of(Abi.BYTE), "native");

  /** Null unless the view has a representation of the program's. */
  private @Nullable Datarep datarep;

  private CFile(FileHandle core) {
    super(Category.FILE, DEFAULT.errors.inherited());
    this.core = core;
  }

  static CFile of(long handle) {
    return HANDLES.get(handle);
  }

  static Subject orDefault(long handle) {
    return handle == Abi.FILE_NULL ? DEFAULT : of(handle);
  }

  static Subject findOrDefault(long handle) {
    CFile file = HANDLES.find(handle);
    return file == null ? DEFAULT : file;
  }

  static CFile open(CComm comm, long name, int mode, Hints hints) {
    Path scratch = Session.current().process().jobDirectory();
    CFile file =
        new CFile(
            new FileHandle(
                comm.communicator, () -> nameAt(name), Codes.fileModeOf(mode), hints, scratch));
    file.setHandle(HANDLES.add(file));
    return file;
  }

  static FileName nameAt(long address) {
    return FileName.of(Native.bytesOfText(address, "name"));
  }

  static void close(Pointer handle) {
    ParallelFile idle = of(handle.get()).core.idleFile();
    CFile file = HANDLES.remove(handle.get());
    handle.set(Abi.FILE_NULL);
    try {
      idle.close();
    } catch (MpiError e) {
      throw e.in(file.errors);
    }
  }

  void setView(
      long given, CDatatype etype, CDatatype filetype, String representation, Hints added) {
    long start = given == Abi.DISPLACEMENT_CURRENT ? FileHandle.DISPLACEMENT_CURRENT : given;
    Datarep own = Datarep.find(representation);
    long displacement =
        own == null
            ? core.setView(start, etype.committed(), filetype.committed(), representation, added)
            : core.setView(start, own.inFile(etype), own.inFile(filetype), "native", added);
    datarep = own;
    view = new NamedView(displacement, etype, filetype, representation);
  }

  long extentOf(CDatatype type) {
    return datarep == null ? core.file().extentOf(type.map) : datarep.inFile(type).extent();
  }

  /** Only some ways have an {@code offset}. */
  MessageStatus access(Direction direction, Way way, long offset, CBuffer buffer) {
    return datarep == null
        ? move(direction, way, offset, buffer)
        : datarep.access(direction, buffer, bytes -> move(direction, way, offset, bytes));
  }

  private MessageStatus move(Direction direction, Way way, long offset, CBuffer buffer) {
    return switch (way) {
      case OWN -> core.access(direction, buffer);
      case OWN_TOGETHER -> core.writeAll(buffer);
      case AT -> core.accessAt(direction, offset, buffer);
      case AT_TOGETHER -> core.writeAtAll(offset, buffer);
      case SHARED -> core.accessShared(direction, buffer);
      case ORDERED -> core.accessOrdered(direction, buffer);
    };
  }

  void describeView(Pointer displacement, Pointer etype, Pointer filetype, Pointer representation) {
    representation.setText(view.representation, Abi.MAX_DATAREP_STRING);
    displacement.set(view.displacement);
    etype.set(view.etype.newReference());
    filetype.set(view.filetype.newReference());
  }

  CRequest finished(MessageStatus outcome) {
    return new CRequest(RequestState.finished(outcome), this);
  }

  void end(String call, long status) {
    Statuses.write(status, core.end(call + "_begin", call + "_end"));
  }
}
