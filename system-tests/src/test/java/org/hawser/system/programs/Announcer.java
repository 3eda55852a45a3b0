package org.hawser.system.programs;

/** A Java agent that says in which rank it runs. */
public final class Announcer {
  private Announcer() {}

  public static void premain(String name) {
    if (System.getenv("HAWSER_RANK") != null) {
      System.out.println(name + " in rank " + System.getenv("HAWSER_RANK"));
    }
  }
}
