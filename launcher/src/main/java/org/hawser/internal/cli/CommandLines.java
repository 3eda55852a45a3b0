package org.hawser.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.hawser.internal.runtime.UsageException;

/**
 * Reads a file with a command on each line, in words that are quoted as for a shell. Nothing is
 * expanded, so what a shell would act on is refused instead of passed on.
 */
final class CommandLines {
  /** Takes each line that has words. */
  interface LineReader {
    void accept(int number, String text, List<String> words) throws UsageException;
  }

  private static final int SHOWN_ERRORS = 10;
  private static final String SHELL_SYNTAX = "<>|;&$`";

  private CommandLines() {}

  /** Throws with the first few lines that are malformed, or that {@code reader} refuses. */
  static void forEach(String name, String content, LineReader reader) throws UsageException {
    if (content.indexOf(0) >= 0) {
      throw new UsageException(name + " is not text in UTF-8; save it as that");
    }
    List<String> texts = content.replace("\uFEFF", "").lines().toList();
    List<String> errors = new ArrayList<>();
    for (int next = 0; next < texts.size(); ) {
      int number = next + 1;
      StringBuilder text = new StringBuilder(texts.get(next++));
      while (isContinued(text.toString()) && next < texts.size()) {
        text.deleteCharAt(text.length() - 1).append(texts.get(next++));
      }
      try {
        List<String> words = split(text.toString());
        if (!words.isEmpty()) {
          reader.accept(number, text.toString().strip(), words);
        }
      } catch (UsageException e) {
        errors.add(name + " line " + number + ": " + e.getMessage());
      }
    }
    if (!errors.isEmpty()) {
      StringJoiner all = new StringJoiner("\nhawser: ");
      errors.stream().limit(SHOWN_ERRORS).forEach(all::add);
      throw new UsageException(
          all
              + (errors.size() > SHOWN_ERRORS
                  ? "\nhawser: and " + (errors.size() - SHOWN_ERRORS) + " more bad lines"
                  : ""));
    }
  }

  private static boolean isContinued(String text) {
    return text.endsWith("\\") && !text.endsWith("\\\\") && !text.stripLeading().startsWith("#");
  }

  static List<String> split(String text) throws UsageException {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote == 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c))) {
        if (inWord) {
          words.add(word.toString());
        }
        word.setLength(0);
        inWord = false;
        continue;
      } else if (c == '#' && !inWord) {
        break;
      }
      inWord = true;
      if (c == '\uFFFD') {
        throw new UsageException("it has bytes that are not UTF-8; save the file as that");
      } else if (c == '\\' && escapes(quote, text, at + 1)) {
        word.append(text.charAt(++at));
      } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote == 0 && SHELL_SYNTAX.indexOf(c) >= 0) {
        throw new UsageException(
            "no shell reads this line, so "
                + c
                + " must be in quotes; to have one, write sh -c '...'");
      } else if (quote == 0 && "\u2018\u2019\u201C\u201D".indexOf(c) >= 0) {
        throw new UsageException("it has a curly quote; use a straight one");
      } else {
        word.append(c);
      }
    }
    if (quote != 0) {
      throw new UsageException("the quote " + quote + " is not closed");
    } else if (inWord) {
      words.add(word.toString());
    }
    return words;
  }

  private static boolean escapes(char quote, String text, int at) {
    return at < text.length()
        && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(text.charAt(at)) >= 0));
  }
}
