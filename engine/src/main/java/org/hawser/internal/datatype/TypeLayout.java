package org.hawser.internal.datatype;

/** The layout of a datatype. */
abstract sealed class TypeLayout implements Layout
    permits DenseLayout, PaddedLayout, ScatteredLayout {
  final TypeMap type;
  private final int machineWord;
  private final boolean isPacked;
  private final Layout verbatim;

  TypeLayout(TypeMap type, boolean isVerbatim) {
    this(type, isVerbatim, 0);
  }

  /** {@code mark} is added to its {@link MachineWord}. */
  TypeLayout(TypeMap type, boolean isVerbatim, int mark) {
    int word =
        isVerbatim || type.basic() == BasicType.BYTE
            ? MachineWord.NONE
            : type.representation().word();
    this.type = type;
    this.machineWord = word | mark;
    this.isPacked = type.basic() == BasicType.PACKED;
    this.verbatim = isVerbatim ? this : of(type, true);
  }

  static Layout of(TypeMap type, boolean isVerbatim) {
    return PaddedLayout.isNeededBy(type)
        ? new PaddedLayout(type, isVerbatim)
        : type.isDense()
            ? new DenseLayout(type, isVerbatim)
            : new ScatteredLayout(type, isVerbatim);
  }

  @Override
  public final TypeMap type() {
    return type;
  }

  @Override
  public final int machineWord() {
    return machineWord;
  }

  @Override
  public final boolean isPacked() {
    return isPacked;
  }

  @Override
  public final Layout verbatim() {
    return verbatim;
  }
}
