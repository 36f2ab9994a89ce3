import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.Argon2Parameters;

/**
 * Bouncy Castle's Argon2 and scrypt, and Java's PBKDF2, as a worker: device.
 * docs/other-code.md describes the lines.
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

  private static byte[] argon2(int type, Map<String, Integer> given, byte[] password, byte[] salt) {
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(new Argon2Parameters.Builder(type)
        .withVersion(given.get("argon2_version"))
        .withMemoryAsKB(given.get("mcost"))
        .withIterations(given.get("tcost"))
        .withParallelism(given.get("threads"))
        .withSalt(salt)
        .build());
    byte[] hash = new byte[given.get("outlen")];
    generator.generateBytes(password, hash);
    return hash;
  }

  private static String answer(String request) throws GeneralSecurityException {
    String[] words = request.split(" ");
    Map<String, Integer> given = new HashMap<>();
    Map<String, byte[]> inputs = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      if (pair[0].matches("password|salt")) inputs.put(pair[0], HEX.parseHex(pair[1]));
      else if (pair[1].matches("\\d{1,9}")) given.put(pair[0], Integer.valueOf(pair[1]));
    }
    byte[] password = inputs.get("password");
    byte[] salt = inputs.get("salt");
    if (TYPES.containsKey(words[0])) return HEX.formatHex(argon2(TYPES.get(words[0]), given, password, salt));
    if (words[0].equals("scrypt")) {
      return HEX.formatHex(SCrypt.generate(
          password, salt, given.get("mcost"), given.get("blocks"), given.get("threads"), given.get("outlen")));
    }
    if (!words[0].equals("pbkdf2-sha512")) return "unsupported this worker has only Argon2, scrypt and PBKDF2-SHA512";
    char[] letters = new String(password, StandardCharsets.UTF_8).toCharArray();
    return HEX.formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
        .generateSecret(new PBEKeySpec(letters, salt, given.get("tcost"), 8 * given.get("outlen")))
        .getEncoded());
  }

  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    // A server's virtual machine has long since compiled the hash, so this one does before it is timed.
    for (int i = 0; i < 100; i++) {
      for (String start : List.of("argon2id argon2_version=19 tcost=2", "scrypt blocks=1", "pbkdf2-sha512 tcost=500")) {
        answer(start + " mcost=1024 outlen=32 threads=1 password=70 salt=0000000000000000");
      }
    }
    System.out.println("ready");
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = requests.readLine()) != null; ) System.out.println(answer(line));
  }
}
