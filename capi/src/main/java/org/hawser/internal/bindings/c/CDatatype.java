package org.hawser.internal.bindings.c;

import org.hawser.internal.collection.LongMap;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A datatype behind its handle. */
final class CDatatype extends Subject {
  private static final Handles<CDatatype> HANDLES = new Handles<>(Category.DATATYPE);

  /** The place of each predefined handle in {@link #PREDEFINED}. */
  private static final LongMap<Integer> PLACES = new LongMap<>();

  /** Those used so far: the interface's types, and then its two markers. */
  private static final @Nullable CDatatype[] PREDEFINED = new CDatatype[Abi.TYPES.length + 2];

  static {
    for (int place = 0; place < Abi.TYPES.length; place++) {
      PLACES.put(Abi.TYPES[place], place);
    }
    PLACES.put(Abi.LB, Abi.TYPES.length);
    PLACES.put(Abi.UB, Abi.TYPES.length + 1);
    PLACES.remove(Abi.ABSENT);
  }

  final TypeMap map;
  final Recipe recipe;
  private boolean isCommitted;
  private volatile String name = "";

  private CDatatype(TypeMap map, Recipe recipe) {
    super(Category.DATATYPE, ErrorScope.fatal());
    this.map = map;
    this.recipe = recipe;
    this.isCommitted = recipe.isPredefined();
  }

  static CDatatype named(long handle, String name, BasicType basic) {
    return named(handle, name, Types.of(basic));
  }

  private static CDatatype named(long handle, String name, TypeMap map) {
    CDatatype type = new CDatatype(map, new Recipe(Abi.COMBINER_NAMED, false));
    type.setHandle(handle);
    type.name = name;
    return type;
  }

  static CDatatype derived(TypeMap map, Recipe recipe) {
    CDatatype type = new CDatatype(map, recipe);
    type.setHandle(HANDLES.add(type));
    return type;
  }

  static @Nullable CDatatype find(long handle) {
    Integer place = PLACES.get(handle);
    if (place == null) {
      return HANDLES.find(handle);
    }
    CDatatype known = PREDEFINED[place];
    return known != null && known.handle() == handle ? known : firstUse(place);
  }

  private static synchronized CDatatype firstUse(int place) {
    CDatatype type = PREDEFINED[place];
    if (type == null) {
      type =
          switch (place - Abi.TYPES.length) {
            case 0 -> named(Abi.LB, "MPI_LB", Types.LB);
            case 1 -> named(Abi.UB, "MPI_UB", Types.UB);
            default -> Abi.newType(place);
          };
      PREDEFINED[place] = type;
    }
    return type;
  }

  static CDatatype of(long handle) {
    CDatatype type = find(handle);
    if (type == null) {
      throw Category.DATATYPE.invalid(handle);
    }
    return type;
  }

  static void free(Pointer handle) {
    CDatatype type = of(handle.get());
    if (type.recipe.isPredefined()) {
      throw Category.DATATYPE.cannotFree();
    }
    type.attributes().deleteAll();
    Shortcuts.beforeFree();
    HANDLES.remove(type.handle());
    handle.set(Abi.DATATYPE_NULL);
  }

  boolean isCommitted() {
    return isCommitted;
  }

  void commit() {
    isCommitted = true;
  }

  TypeMap committed() {
    if (!isCommitted) {
      throw new MpiError(ErrorClass.TYPE, "the datatype is not committed: call MPI_Type_commit");
    }
    return map;
  }

  /** If an attribute refuses to be copied, {@code result} becomes the null handle. */
  CDatatype duplicate(Pointer result) {
    CDatatype copy = new Recipe(Abi.COMBINER_DUP, false).make(parts -> parts[0], this);
    copy.isCommitted = isCommitted;
    try {
      attributes().copyTo(copy.attributes());
    } catch (CodedError e) {
      HANDLES.remove(copy.handle());
      result.set(Abi.DATATYPE_NULL);
      throw e;
    }
    return copy;
  }

  /** A handle to hand out, which the program frees unless the type is predefined. */
  long newReference() {
    if (recipe.isPredefined()) {
      return handle();
    }
    CDatatype copy = derived(map, recipe);
    copy.isCommitted = isCommitted;
    copy.name = name;
    return copy.handle();
  }

  /** The handle of the predefined pair of this type and {@code index}, if there is one. */
  long pairWith(CDatatype index) {
    long[] triples = {
      Abi.SHORT, Abi.INT, Abi.SHORT_INT,
      Abi.INT, Abi.INT, Abi.TWO_INT,
      Abi.LONG, Abi.INT, Abi.LONG_INT,
      Abi.FLOAT, Abi.INT, Abi.FLOAT_INT,
      Abi.DOUBLE, Abi.INT, Abi.DOUBLE_INT,
      Abi.LONG_DOUBLE, Abi.INT, Abi.LONG_DOUBLE_INT,
      Abi.INTEGER, Abi.INTEGER, Abi.TWO_INTEGER,
      Abi.REAL, Abi.REAL, Abi.TWO_REAL,
      Abi.DOUBLE_PRECISION, Abi.DOUBLE_PRECISION, Abi.TWO_DOUBLE_PRECISION
    };
    for (int i = 0; i < triples.length; i += 3) {
      if (triples[i] == handle() && triples[i + 1] == index.handle()) {
        return triples[i + 2];
      }
    }
    return Abi.DATATYPE_NULL;
  }

  /** Returns the extent. */
  long bounds(Pointer lowerBound) {
    lowerBound.set(map.lowerBound());
    return map.extent();
  }

  long trueBounds(Pointer lowerBound) {
    lowerBound.set(map.trueLowerBound());
    return map.trueExtent();
  }

  String name() {
    return name;
  }

  void setName(String name) {
    this.name = name;
  }
}
