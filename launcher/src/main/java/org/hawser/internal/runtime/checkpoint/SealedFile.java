package org.hawser.internal.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** A file of properties with a checksum, which appears whole or not at all. */
final class SealedFile {
  private static final String SEAL = "seal";

  private final Path file;
  private final Properties values = new Properties();

  SealedFile(Path file) {
    this.file = file;
  }

  static SealedFile read(Path file) throws IOException {
    SealedFile read = new SealedFile(file);
    try (Reader in = Files.newBufferedReader(file)) {
      read.values.load(in);
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw read.damaged();
    }
    Object seal = read.values.remove(SEAL);
    if (!read.seal().equals(seal)) {
      throw read.damaged();
    }
    return read;
  }

  private IOException damaged() {
    return new IOException(file + " is damaged");
  }

  private String seal() {
    CRC32C sum = new CRC32C();
    sum.update(new TreeMap<>(values).toString().getBytes(UTF_8));
    return Long.toHexString(sum.getValue());
  }

  SealedFile put(String name, Object value) {
    values.setProperty(name, value.toString());
    return this;
  }

  SealedFile putAll(String name, List<?> items) {
    for (int i = 0; i < items.size(); i++) {
      put(name + "." + i, items.get(i));
    }
    return this;
  }

  String text(String name) throws IOException {
    String value = values.getProperty(name);
    if (value == null) {
      throw damaged();
    }
    return value;
  }

  long number(String name) throws IOException {
    return Long.parseLong(text(name));
  }

  boolean holds(String name) throws IOException {
    return Boolean.parseBoolean(text(name));
  }

  List<String> all(String name) {
    List<String> items = new ArrayList<>();
    while (values.containsKey(name + "." + items.size())) {
      items.add(values.getProperty(name + "." + items.size()));
    }
    return items;
  }

  void write() throws IOException {
    values.setProperty(SEAL, seal());
    Path draft = file.resolveSibling(file.getFileName() + CheckpointFolder.DRAFT);
    try (Writer out = Files.newBufferedWriter(draft)) {
      values.store(out, null);
    }
    publish(draft, file);
  }

  /** Gives a file or a folder its name, in a way that outlasts a power cut. */
  static void publish(Path draft, Path name) throws IOException {
    sync(draft);
    Files.move(draft, name, StandardCopyOption.ATOMIC_MOVE);
    sync(name.resolveSibling(""));
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
