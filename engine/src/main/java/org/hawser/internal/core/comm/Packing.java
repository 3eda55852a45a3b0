package org.hawser.internal.core.comm;

import org.hawser.internal.datatype.Converter;
import org.hawser.internal.datatype.Converter.Place;
import org.hawser.internal.datatype.ForeignPacks;
import org.hawser.internal.datatype.ForeignPacks.Sender;
import org.hawser.internal.datatype.LabelledLayout;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * {@code Pack} and {@code Unpack} on one communicator. Packed data are in the representation that
 * covers all its members, so they need no header, and any member can forward or unpack them.
 */
public final class Packing {
  private final CommState communicator;
  private final ForeignPacks foreign;

  Packing(CommState communicator) {
    this.communicator = communicator;
    this.foreign = communicator.world().workspace().foreignPacks;
  }

  /** The bytes that {@link #pack} makes of {@code count} items. */
  public long size(TypeMap type, long count) {
    return type.as(common()).packedSize(count);
  }

  /** The bytes that {@link #pack} makes of {@code items}. */
  public long size(Items items) {
    return items.layout().type().bytesIn(common(), items.bytes());
  }

  /** The bytes that {@link #unpack} reads for {@code items}. */
  public long sizeAt(Object packed, long position, Items items) {
    Sender sender = foreign.find(packed, position);
    return items
        .layout()
        .type()
        .bytesIn(sender == null ? common() : sender.representation(), items.bytes());
  }

  /** The position after {@code bytes}, which must fit a packed buffer of that capacity. */
  public static long advance(long position, long bytes, long capacity) {
    if (position < 0 || capacity < 0 || bytes > capacity - position) {
      throw new MpiError(
          position < 0 || capacity < 0 ? ErrorClass.ARG : ErrorClass.TRUNCATE,
          bytes + " bytes at position " + position + " do not fit a buffer of " + capacity);
    }
    return position + bytes;
  }

  /** The caller has checked that there is room. */
  public void pack(Items items, Object packed, long position) {
    long bytes = size(items);
    TypeMap type = items.layout().type();
    foreign.forget(packed, position, bytes);
    if (type.differsIn(common())) {
      Converter.run(type, placeOf(items), common(), Place.packed(packed, position, bytes));
    } else if (bytes > 0) {
      items.layout().pack(items.memory(), items.origin(), 0, packed, position, bytes);
    }
  }

  /** The caller has checked that {@code packed} holds enough. */
  public void unpack(Object packed, long position, Items items) {
    Sender sender = foreign.find(packed, position);
    Representation theirs = sender == null ? common() : sender.representation();
    TypeMap type = items.layout().type();
    if (type.differsIn(theirs)) {
      Place source = Place.packed(packed, position, type.bytesIn(theirs, items.bytes()));
      Converter.run(type.as(theirs), source, type.representation(), placeOf(items))
          .check(
              sender == null ? "the packed data" : "rank " + sender.rank(),
              "rank " + communicator.rank());
    } else if (items.bytes() > 0) {
      items.layout().unpack(items.memory(), items.origin(), 0, packed, position, items.bytes());
    }
  }

  /** The layout in which packed data are sent, so that a typed receive can convert them. */
  Layout label(Object packed, long origin, Layout layout) {
    Sender sender = foreign.find(packed, origin);
    int word = (sender == null ? common() : sender.representation()).word();
    return sender == null && word == layout.machineWord()
        ? layout
        : new LabelledLayout(layout, word);
  }

  /** A message with that machine word has been received as {@code PACKED}. */
  void onReceived(Object packed, long origin, long bytes, int source, int word) {
    if (word == MachineWord.NONE || word == common().word()) {
      foreign.forget(packed, origin, bytes);
    } else {
      foreign.note(packed, origin, bytes, new Sender(Representation.of(word, source), source));
    }
  }

  private Representation common() {
    return communicator.team().representation();
  }

  private static Place placeOf(Items items) {
    return new Place(items.memory(), items.origin(), items.layout(), items.bytes());
  }
}
