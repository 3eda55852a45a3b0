package org.hawser.internal.values;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;

/** The type that a receiver has asked for at one place of a value. */
public final class Expected {
  private static final ClassValue<Expected> OF_CLASSES =
      new ClassValue<>() {
        @Override
        protected Expected computeValue(Class<?> type) {
          return new Expected(type, List.of());
        }
      };

  public static final Expected ANYTHING = of(Object.class);

  /** A primitive's is its box. */
  final Class<?> type;

  private final Class<?> declared;

  /** Its type arguments, or an array's component. It is empty if they are unknown. */
  private final List<Expected> arguments;

  private Expected(Class<?> declared, List<Expected> arguments) {
    this.declared = declared;
    this.type =
        declared.isPrimitive() ? MethodType.methodType(declared).wrap().returnType() : declared;
    this.arguments = arguments;
  }

  public static Expected of(Class<?> type) {
    return OF_CLASSES.get(type);
  }

  public static Expected of(Type type) {
    return ANYTHING.resolve(type);
  }

  public Class<?> type() {
    return type;
  }

  /** A type as it stands in the declaration of this one, whose variables it may use. */
  Expected resolve(Type member) {
    return switch (member) {
      case Class<?> plain -> of(plain);
      case ParameterizedType generic -> {
        List<Expected> given = new ArrayList<>();
        for (Type argument : generic.getActualTypeArguments()) {
          given.add(resolve(argument));
        }
        yield new Expected((Class<?>) generic.getRawType(), given);
      }
      case GenericArrayType array -> {
        Expected component = resolve(array.getGenericComponentType());
        // The array itself is of whatever class its maker could create.
        yield new Expected(erasureOf(array), List.of(component));
      }
      case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0]);
      default -> {
        int index = arguments.isEmpty() ? -1 : List.of(type.getTypeParameters()).indexOf(member);
        Expected bound = of(erasureOf(member));
        yield index >= 0 && bound.type.isAssignableFrom(arguments.get(index).type)
            ? arguments.get(index)
            : bound;
      }
    };
  }

  private static Class<?> erasureOf(Type type) {
    return switch (type) {
      case ParameterizedType generic -> (Class<?>) generic.getRawType();
      case GenericArrayType array -> erasureOf(array.getGenericComponentType()).arrayType();
      case TypeVariable<?> variable -> erasureOf(variable.getBounds()[0]);
      default -> (Class<?>) type;
    };
  }

  boolean hasArguments() {
    return !arguments.isEmpty();
  }

  /** Of a collection's elements, a map's keys and values, or an array's components. */
  Expected argument(int index) {
    return index < arguments.size() ? arguments.get(index) : ANYTHING;
  }

  void checkNull() {
    if (declared.isPrimitive()) {
      throw mismatch("null");
    }
  }

  /** Throws unless an instance of {@code sent} will do. */
  public void check(Class<?> sent) {
    if (sent != type && !type.isAssignableFrom(sent)) {
      throw mismatch(sent.getTypeName());
    }
  }

  ValueError mismatch(String sent) {
    return new ValueError("the message holds " + sent + ", not " + declared.getTypeName());
  }
}
