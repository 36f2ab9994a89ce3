import static java.nio.charset.StandardCharsets.UTF_8;

/** Stores a password, checks two logins against it, and then moves it to costlier parameters. */
public final class Login {
  public static void main(String[] arguments) {
    byte[] password = "correct horse battery staple".getBytes(UTF_8);
    Lyra2.Params params = new Lyra2.Params();
    params.mcost = 1024; // 24 MiB; take yours from `lyra2-gpubench tune`
    String stored = Lyra2.hashString(params, password);
    System.out.println("stored: " + stored);

    // Some years later. No stored string may cost more than a new one does.
    params.tcost = 2;
    Lyra2.Limits limits = Lyra2.limitsOf(params);
    byte[] guess = "hunter2".getBytes(UTF_8);
    System.out.println("wrong password: " + Lyra2.verifyString(limits, guess, stored));
    boolean right = Lyra2.verifyString(limits, password, stored);
    System.out.println("right password: " + right);
    if (right && Lyra2.needsRehash(params, stored)) stored = Lyra2.hashString(params, password);
    System.out.println("stored: " + stored);
  }
}
