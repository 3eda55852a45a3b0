package org.hawser.internal.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A class of the JDK that travels as a value of another class, {@code S}. */
record StandIn<T, S>(Class<T> type, Class<S> sent, Function<T, S> out, Function<S, T> in) {
  static final List<StandIn<?, ?>> ALL =
      List.of(
          new StandIn<>(BigInteger.class, byte[].class, BigInteger::toByteArray, BigInteger::new),
          new StandIn<>(BigDecimal.class, byte[].class, StandIn::bytesOf, StandIn::decimalOf),
          new StandIn<>(BitSet.class, long[].class, BitSet::toLongArray, BitSet::valueOf),
          asText(UUID.class, UUID::fromString),
          asText(Path.class, Path::of),
          asText(URI.class, URI::create),
          asText(Duration.class, Duration::parse),
          asText(Instant.class, Instant::parse),
          asText(LocalDate.class, LocalDate::parse),
          asText(LocalDateTime.class, LocalDateTime::parse));

  private static <T> StandIn<T, String> asText(Class<T> type, Function<String, T> parser) {
    return new StandIn<>(type, String.class, Object::toString, parser);
  }

  static @Nullable StandIn<?, ?> find(Object value) {
    return ALL.stream().filter(known -> known.type.isInstance(value)).findFirst().orElse(null);
  }

  Object replace(Object value) {
    return out.apply(type.cast(value));
  }

  Object restore(Object value) {
    return in.apply(sent.cast(value));
  }

  private static byte[] bytesOf(BigDecimal number) {
    byte[] digits = number.unscaledValue().toByteArray();
    return ByteBuffer.allocate(Integer.BYTES + digits.length)
        .putInt(number.scale())
        .put(digits)
        .array();
  }

  private static BigDecimal decimalOf(byte[] bytes) {
    return new BigDecimal(
        new BigInteger(bytes, Integer.BYTES, bytes.length - Integer.BYTES),
        ByteBuffer.wrap(bytes).getInt());
  }
}
