package org.hawser.internal.runtime.wire;

import static java.nio.channels.Channels.newInputStream;
import static java.nio.channels.Channels.newOutputStream;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.hawser.internal.runtime.stdio.CutOffException;
import org.hawser.internal.runtime.wire.AgentMessage.Credit;
import org.hawser.internal.runtime.wire.AgentMessage.Data;
import org.hawser.internal.runtime.wire.AgentMessage.End;
import org.hawser.internal.runtime.wire.AgentMessage.OfFlow;

/**
 * The standard streams of processes, inside a session. A writer may be {@value #WINDOW_BYTES} bytes
 * ahead of its reader, so a slow reader holds up its own writer and nothing else.
 */
public final class Flows {
  /** A process's streams. */
  public enum Kind {
    INPUT,
    OUTPUT,
    ERROR,
    /** Of a process, on its way to a copy on another host. */
    IMAGE
  }

  static final int WINDOW_BYTES = 256 << 10;
  private static final int PIECE_BYTES = 32 << 10;

  private interface Side {
    void accept(OfFlow message) throws ProtocolException;

    void wake();
  }

  private final AgentSession session;
  private final Map<Integer, Side> sides = new ConcurrentHashMap<>();
  private volatile boolean isCut;

  public Flows(AgentSession session) {
    this.session = session;
  }

  private static int numberOf(int process, Kind kind) {
    return 4 * process
        + switch (kind) {
          case INPUT -> 0;
          case OUTPUT -> 1;
          case ERROR -> 2;
          case IMAGE -> 3;
        };
  }

  /** The number that the stream was made for. */
  static int ownerOf(OfFlow message) {
    return message.flow() / 4;
  }

  /** Call it before the other side can write. */
  public InputStream reader(int process, Kind kind) {
    FlowReader reader = new FlowReader(numberOf(process, kind));
    sides.put(reader.flow, reader);
    return newInputStream(reader);
  }

  public OutputStream writer(int process, Kind kind) {
    FlowWriter writer = new FlowWriter(numberOf(process, kind));
    sides.put(writer.flow, writer);
    return newOutputStream(writer);
  }

  /** Whether the other side may still write to a {@link #reader}'s stream. */
  public boolean awaits(int process, Kind kind) {
    return sides.get(numberOf(process, kind)) instanceof FlowReader reader && reader.isOpen();
  }

  /** Never blocks. */
  public void accept(OfFlow message) throws ProtocolException {
    Side side = sides.get(message.flow());
    if (side == null) {
      throw new ProtocolException("there is no stream " + message.flow());
    }
    side.accept(message);
  }

  /** The other side is gone. Readers get what has come, and then a {@link CutOffException}. */
  public void cut() {
    isCut = true;
    sides.values().forEach(Side::wake);
  }

  private final class FlowReader implements ReadableByteChannel, Side {
    private final int flow;
    private final Queue<ByteBuffer> pieces = new ArrayDeque<>();
    private int uncreditedBytes;
    private int takenBytes;
    private boolean hasEnded;

    FlowReader(int flow) {
      this.flow = flow;
    }

    @Override
    public synchronized boolean isOpen() {
      return !hasEnded;
    }

    @Override
    public synchronized void accept(OfFlow message) throws ProtocolException {
      if (message instanceof End) {
        hasEnded = true;
      } else if (message instanceof Data data
          && data.bytes().length > 0
          && data.bytes().length <= WINDOW_BYTES - uncreditedBytes) {
        uncreditedBytes += data.bytes().length;
        pieces.add(ByteBuffer.wrap(data.bytes()));
      } else {
        throw new ProtocolException("stream " + flow + " was overrun");
      }
      notifyAll();
    }

    @Override
    public synchronized void wake() {
      notifyAll();
    }

    @Override
    public synchronized int read(ByteBuffer into) throws IOException {
      while (pieces.isEmpty()) {
        if (hasEnded) {
          return -1;
        } else if (isCut) {
          throw new CutOffException();
        }
        try {
          wait();
        } catch (InterruptedException e) {
          throw interrupted();
        }
      }
      ByteBuffer piece = pieces.element();
      int length = Math.min(into.remaining(), piece.remaining());
      into.put(piece.slice(piece.position(), length));
      if (!piece.position(piece.position() + length).hasRemaining()) {
        pieces.remove();
      }
      takenBytes += length;
      assert takenBytes <= uncreditedBytes && uncreditedBytes <= WINDOW_BYTES;
      if (takenBytes >= WINDOW_BYTES / 4) {
        session.send(new Credit(flow, takenBytes));
        uncreditedBytes -= takenBytes;
        takenBytes = 0;
      }
      return length;
    }

    @Override
    public synchronized void close() {
      if (!hasEnded) {
        session.send(new End(flow));
      }
    }
  }

  private final class FlowWriter implements WritableByteChannel, Side {
    private final int flow;
    private long credit = WINDOW_BYTES;
    private boolean isRefused;

    FlowWriter(int flow) {
      this.flow = flow;
    }

    @Override
    public synchronized void accept(OfFlow message) throws ProtocolException {
      switch (message) {
        case Credit more -> credit += more.bytes();
        case End _ -> isRefused = true;
        case Data _ -> throw new ProtocolException("stream " + flow + " flows the other way");
      }
      notifyAll();
    }

    @Override
    public synchronized void wake() {
      notifyAll();
    }

    @Override
    public boolean isOpen() {
      return !isCut;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
      try {
        byte[] piece = new byte[reserve(Math.min(from.remaining(), PIECE_BYTES))];
        from.get(piece);
        session.sendBulk(new Data(flow, piece));
        return piece.length;
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }

    private synchronized int reserve(int wanted) throws IOException, InterruptedException {
      while (!isRefused && !isCut) {
        if (credit > 0) {
          int granted = (int) Math.min(wanted, credit);
          credit -= granted;
          return granted;
        }
        wait();
      }
      throw new IOException("the reader has gone");
    }

    @Override
    public void close() {
      session.send(new End(flow));
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException();
  }
}
