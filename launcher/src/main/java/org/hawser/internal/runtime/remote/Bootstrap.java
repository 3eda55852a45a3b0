package org.hawser.internal.runtime.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hawser.internal.runtime.Resources;
import org.hawser.internal.runtime.ShellText;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.shipping.Contents;
import org.hawser.internal.runtime.wire.MessageConnection;

/** Talks a shell on another host into being an agent: it finds a JDK, and may need the jars. */
public final class Bootstrap {
  /** The bound on what a login may print before a prompt. */
  private static final int MAX_CHATTER_BYTES = 1 << 20;

  private static final String SEND = "send ";

  private final Map<String, Path> jars = new TreeMap<>();
  private final String functions;
  private final String arguments;
  private final Path jdk;

  public Bootstrap(Installation installation) throws IOException {
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(installation.library(), "haw*.jar")) {
      found.forEach(jar -> jars.put(String.valueOf(jar.getFileName()), jar));
    }
    functions =
        Resources.text(Bootstrap.class, "common.sh") + Resources.text(Bootstrap.class, "agent.sh");
    jdk = installation.jdk();
    StringBuilder text = new StringBuilder(quoted(installation.library()));
    text.append(quoted(Contents.digestOfJoined(List.copyOf(jars.values()))));
    for (Map.Entry<String, Path> jar : jars.entrySet()) {
      text.append(quoted(jar.getKey() + ":" + Files.size(jar.getValue())));
    }
    arguments = text.toString();
  }

  /** In braces, so that the shell has read all of it before it runs any. */
  private byte[] scriptFor(HostSetup setup) {
    boolean isGiven = !setup.jdk().isEmpty();
    String choice = quoted(isGiven ? setup.jdk() : jdk) + quoted(isGiven && setup.insistsOnJdk());
    return ("{\nhawser_root=$PWD\n" + functions + "start_agent" + choice + arguments + "\n}\n")
        .getBytes(UTF_8);
  }

  private static String quoted(Object word) {
    return " " + ShellText.quoted(word);
  }

  /** Returns once the agent runs. */
  MessageConnection run(HostSetup setup, InputStream in, OutputStream out, Runnable onProgress)
      throws IOException {
    out.write(scriptFor(setup));
    out.flush();
    for (String word = nextPrompt(in);
        !word.equals(MessageConnection.RUNNING);
        word = nextPrompt(in)) {
      onProgress.run();
      Path jar = word.startsWith(SEND) ? jars.get(word.substring(SEND.length())) : null;
      if (jar == null) {
        throw new ProtocolException("the host asked for '" + word + "'");
      }
      Files.copy(jar, out);
      out.flush();
    }
    onProgress.run();
    return MessageConnection.ofPipes(in, out);
  }

  static String nextPrompt(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int count = 0; count < MAX_CHATTER_BYTES; count++) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      } else if (next != '\n') {
        line.write(next);
        continue;
      }
      String text = line.toString(UTF_8);
      int start = text.indexOf(MessageConnection.PROMPT);
      if (start >= 0) {
        return text.substring(start + MessageConnection.PROMPT.length());
      }
      line.reset();
    }
    throw new ProtocolException("its login prints without end");
  }
}
