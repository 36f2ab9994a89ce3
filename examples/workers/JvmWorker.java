import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/**
 * Argon2 from Bouncy Castle, as a worker: device. docs/other-code.md describes the lines.
 *
 * <pre>
 * lyra2-gpubench run --preset owasp \
 *   --device 'worker:java -cp /usr/share/java/bcprov.jar JvmWorker.java'
 * </pre>
 */
public final class JvmWorker {
  private static final HexFormat HEX = HexFormat.of();
  private static final Map<String, Integer> TYPES = Map.of(
      "argon2id", Argon2Parameters.ARGON2_id,
      "argon2i", Argon2Parameters.ARGON2_i,
      "argon2d", Argon2Parameters.ARGON2_d);

  private static String answer(String request) {
    String[] words = request.split(" ");
    if (!TYPES.containsKey(words[0])) return "unsupported this worker has only Argon2";
    Map<String, String> given = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      given.put(pair[0], pair[1]);
    }
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(new Argon2Parameters.Builder(TYPES.get(words[0]))
        .withVersion(Integer.parseInt(given.get("argon2_version")))
        .withMemoryAsKB(Integer.parseInt(given.get("mcost")))
        .withIterations(Integer.parseInt(given.get("tcost")))
        .withParallelism(Integer.parseInt(given.get("threads")))
        .withSalt(HEX.parseHex(given.get("salt")))
        .build());
    byte[] hash = new byte[Integer.parseInt(given.get("outlen"))];
    generator.generateBytes(HEX.parseHex(given.get("password")), hash);
    return HEX.formatHex(hash);
  }

  public static void main(String[] arguments) throws IOException {
    // A server's virtual machine has long since compiled the hash, so this one does before it is timed.
    for (int i = 0; i < 100; i++) {
      answer("argon2id argon2_version=19 mcost=1024 outlen=32 tcost=2 threads=1 password=00 "
          + "salt=0000000000000000");
    }
    System.out.println("ready");
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = requests.readLine()) != null; ) System.out.println(answer(line));
  }
}
