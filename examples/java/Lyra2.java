import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.IntegerType;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import java.util.function.ToIntBiFunction;

/** liblyra2 through JNA. Any thread may call it. */
public final class Lyra2 {
  public static final int SPONGE_BLAKE2B = 0;
  public static final int SPONGE_BLAMKA = 1;
  public static final int SPONGE_HALF_ROUND_BLAMKA = 2;

  /** lyra2_params, with the values of LYRA2_PARAMS_INIT. */
  @Structure.FieldOrder({
    "size", "variant", "sponge", "blocks", "rounds", "columns", "threads", "mcost", "tcost"
  })
  public static final class Params extends Structure {
    public int size = 9 * Integer.BYTES;
    public int variant = 0;
    public int sponge = SPONGE_BLAMKA;
    public int blocks = 12;
    public int rounds = 1;
    public int columns = 256;
    public int threads = 1;
    public int mcost = 0;
    public int tcost = 1;

    public Params() {
      setAutoRead(false); // the library never writes to it
    }
  }

  /** lyra2_limits: the most that a stored string may ask for. */
  @Structure.FieldOrder({"memoryBytes", "work", "threads"})
  public static final class Limits extends Structure {
    public long memoryBytes;
    public long work;
    public long threads;

    public Limits() {
      setAutoRead(false); // so that threads may share one
    }
  }

  /** Any failure but a wrong password. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A lyra2_status. */
    public final int status;

    Failure(int status) {
      super(C.lyra2_strerror(status));
      this.status = status;
    }
  }

  /** The string to store, with a fresh salt. */
  public static String hashString(Params params, byte[] password) {
    byte[] string = new byte[STRING_SIZE];
    require(withSecret(password, (secret, size) ->
        C.lyra2_hash_string(params, secret, size, string, new Size(string.length))));
    return Native.toString(string, UTF_8);
  }

  /** Throws a Failure for a string that is damaged or asks for more than the limits. */
  public static boolean verifyString(Limits limits, byte[] password, String stored) {
    byte[] string = stored.getBytes(UTF_8);
    return matches(withSecret(password, (secret, size) ->
        C.lyra2_verify_string(limits, secret, size, string, new Size(string.length))));
  }

  public static boolean needsRehash(Params params, String stored) {
    byte[] string = stored.getBytes(UTF_8);
    int[] needed = new int[1];
    require(C.lyra2_needs_rehash(params, string, new Size(string.length), needed));
    return needed[0] != 0;
  }

  /** The least limits that admit these parameters. */
  public static Limits limitsOf(Params params) {
    Limits limits = new Limits();
    require(C.lyra2_limits_of(params, limits));
    limits.read();
    return limits;
  }

  public static byte[] hash(Params params, byte[] password, byte[] salt, int length) {
    byte[] hash = new byte[length];
    require(withSecret(password, (secret, size) ->
        C.lyra2_hash(params, secret, size, salt, new Size(salt.length), hash, new Size(length))));
    return hash;
  }

  /** Compares in constant time. */
  public static boolean verify(Params params, byte[] password, byte[] salt, byte[] hash) {
    return matches(withSecret(password, (secret, size) ->
        C.lyra2_verify(
            params, secret, size, salt, new Size(salt.length), hash, new Size(hash.length))));
  }

  private static void require(int status) {
    if (status != OK) throw new Failure(status);
  }

  private static boolean matches(int status) {
    if (status != MISMATCH) require(status);
    return status == OK;
  }

  private static int withSecret(byte[] password, ToIntBiFunction<Pointer, Size> call) {
    // JNA would copy a byte[] to native memory, and free the copy without wiping it.
    Memory secret = new Memory(password.length + 1L);
    try {
      secret.write(0, password, 0, password.length);
      return call.applyAsInt(secret, new Size(password.length));
    } finally {
      secret.clear();
    }
  }

  /** size_t; public only for JNA's sake. */
  public static final class Size extends IntegerType {
    private static final long serialVersionUID = 1;

    public Size() {
      this(0);
    }

    Size(long value) {
      super(Native.SIZE_T_SIZE, value, true);
    }
  }

  private interface Api extends Library {
    int lyra2_hash(Params params, Pointer password, Size passwordLength, byte[] salt,
        Size saltLength, byte[] hash, Size hashLength);

    int lyra2_verify(Params params, Pointer password, Size passwordLength, byte[] salt,
        Size saltLength, byte[] hash, Size hashLength);

    int lyra2_hash_string(Params params, Pointer password, Size passwordLength, byte[] string,
        Size stringSize);

    int lyra2_verify_string(Limits limits, Pointer password, Size passwordLength, byte[] string,
        Size stringLength);

    int lyra2_needs_rehash(Params params, byte[] string, Size stringLength, int[] needed);

    int lyra2_limits_of(Params params, Limits limits);

    String lyra2_strerror(int status);
  }

  private static final int OK = 0;
  private static final int MISMATCH = -1;
  private static final int STRING_SIZE = 256;
  private static final Api C = Native.load("lyra2", Api.class);

  private Lyra2() {}
}
