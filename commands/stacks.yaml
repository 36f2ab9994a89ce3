# What `tune --stack` may advise for each stack. An entry is one scheme:
#   fixed, least, most  the parameters that the stack sets itself, and its bounds on the others
#   code                what the stack hashes with
#   own                 the devices that run that code, tried in order; <NAME> is a built-in worker
#   stand_in            the library that is timed if none of those works
#   settings            the text to paste, with <KEY> for a parameter

django:
  - scheme: argon2id
    code: argon2-cffi
    own: ["worker:python3 <argon2_cffi_worker.py>"]
    stand_in: lib:argon2
    settings: |
      # myproject/hashers.py
      from django.contrib.auth import hashers

      class TunedHasher(hashers.Argon2PasswordHasher):
          memory_cost = <mcost>
          time_cost = <tcost>
          parallelism = <threads>

          def params(self):  # the length otherwise depends on the release of argon2-cffi
              params = super().params()
              params.hash_len = <outlen>
              return params

      # settings.py: Django hashes with the first, and upgrades the others' strings at login.
      from django.conf.global_settings import PASSWORD_HASHERS  # unless you have a list already

      PASSWORD_HASHERS = ["myproject.hashers.TunedHasher", *PASSWORD_HASHERS]
  - scheme: scrypt
    fixed: {outlen: 64}
    most: {memory: 1GiB, threads: 255}
    code: OpenSSL
    own: ["lib:openssl"]
    settings: |
      # myproject/hashers.py
      from django.contrib.auth import hashers

      class TunedHasher(hashers.ScryptPasswordHasher):
          work_factor = <mcost>
          block_size = <blocks>
          parallelism = <threads>
          maxmem = max(<maxmem>, 256 * 1024 * 1024)  # older strings must verify too

      # settings.py: leave out the stock ScryptPasswordHasher, which would verify with too little memory.
      PASSWORD_HASHERS = [
          "myproject.hashers.TunedHasher",
          "django.contrib.auth.hashers.PBKDF2PasswordHasher",
          "django.contrib.auth.hashers.PBKDF2SHA1PasswordHasher",
          "django.contrib.auth.hashers.Argon2PasswordHasher",
          "django.contrib.auth.hashers.BCryptSHA256PasswordHasher",
      ]
  - scheme: bcrypt
    code: Python's bcrypt
    stand_in: lib:crypt
    settings: |
      # myproject/hashers.py
      from django.contrib.auth import hashers

      class TunedHasher(hashers.BCryptSHA256PasswordHasher):
          rounds = <tcost>

      # settings.py: Django hashes with the first, and upgrades the others' strings at login.
      from django.conf.global_settings import PASSWORD_HASHERS  # unless you have a list already

      PASSWORD_HASHERS = ["myproject.hashers.TunedHasher", *PASSWORD_HASHERS]
  - scheme: pbkdf2-sha256
    fixed: {outlen: 32}
    code: OpenSSL
    own: ["lib:openssl"]
    settings: |
      # myproject/hashers.py
      from django.contrib.auth import hashers

      class TunedHasher(hashers.PBKDF2PasswordHasher):
          iterations = <tcost>

      # settings.py: Django hashes with the first, and upgrades the others' strings at login.
      from django.conf.global_settings import PASSWORD_HASHERS  # unless you have a list already

      PASSWORD_HASHERS = ["myproject.hashers.TunedHasher", *PASSWORD_HASHERS]

# Bouncy Castle computes the lanes one after another, so more than one gains nothing.
spring:
  - scheme: argon2id
    fixed: {threads: 1}
    code: Bouncy Castle
    own: &jvm ["worker:java <JvmWorker.java>", "worker:java -cp /usr/share/java/bcprov.jar <JvmWorker.java>"]
    stand_in: lib:argon2
    settings: |
      @Bean
      PasswordEncoder passwordEncoder() {
        var tuned = new Argon2PasswordEncoder(16, <outlen>, <threads>, <mcost>, <tcost>);
        var encoder = new DelegatingPasswordEncoder("argon2", Map.of("argon2", tuned));
        encoder.setDefaultPasswordEncoderForMatches(PasswordEncoderFactories.createDelegatingPasswordEncoder());
        return encoder;
      }
  - scheme: scrypt
    most: {memory: 1GiB, threads: 255}
    code: Bouncy Castle
    own: *jvm
    stand_in: lib:openssl
    settings: |
      @Bean
      PasswordEncoder passwordEncoder() {
        var tuned = new SCryptPasswordEncoder(<mcost>, <blocks>, <threads>, <outlen>, 16);
        var encoder = new DelegatingPasswordEncoder("scrypt", Map.of("scrypt", tuned));
        encoder.setDefaultPasswordEncoderForMatches(PasswordEncoderFactories.createDelegatingPasswordEncoder());
        return encoder;
      }
  - scheme: bcrypt
    code: Spring's BCrypt
    stand_in: lib:crypt
    settings: |
      @Bean
      PasswordEncoder passwordEncoder() {
        var tuned = new BCryptPasswordEncoder(<tcost>);
        var encoder = new DelegatingPasswordEncoder("bcrypt", Map.of("bcrypt", tuned));
        encoder.setDefaultPasswordEncoderForMatches(PasswordEncoderFactories.createDelegatingPasswordEncoder());
        return encoder;
      }

keycloak:
  - scheme: argon2id
    fixed: {threads: 1}
    code: Bouncy Castle
    own: *jvm
    stand_in: lib:argon2
    settings: |
      # conf/keycloak.conf; the realm's password policy must name argon2, or no algorithm.
      # Older releases of Keycloak take one dash for each pair.
      spi-password-hashing--argon2--type=id
      spi-password-hashing--argon2--memory=<mcost>
      spi-password-hashing--argon2--iterations=<tcost>
      spi-password-hashing--argon2--parallelism=<threads>
  - scheme: pbkdf2-sha512
    fixed: {outlen: 64}
    code: Java's PBKDF2
    own: *jvm
    stand_in: lib:openssl
    settings: |
      # Add this to the realm's password policy.
      hashAlgorithm(pbkdf2-sha512) and hashIterations(<tcost>)

# A PHP that is built with libsodium takes only one lane.
php:
  - scheme: argon2id
    fixed: {threads: 1}
    code: libargon2
    own: ["lib:argon2"]
    stand_in: lib:sodium
    settings: |
      $options = ['memory_cost' => <mcost>, 'time_cost' => <tcost>, 'threads' => <threads>];
      $stored = password_hash($password, PASSWORD_ARGON2ID, $options);
  - scheme: bcrypt
    code: PHP's crypt_blowfish
    stand_in: lib:crypt
    settings: |
      $options = ['cost' => <tcost>];
      $stored = password_hash($password, PASSWORD_BCRYPT, $options);

node:
  - scheme: argon2id
    code: npm's argon2
    own: &node ["worker:node <node_worker.cjs>"]
    stand_in: lib:argon2
    settings: |
      const argon2 = require("argon2"); // npm install argon2
      const options = { type: argon2.argon2id, memoryCost: <mcost>, timeCost: <tcost>, parallelism: <threads> };
      const hashPassword = (password) => argon2.hash(password, options);
  - scheme: scrypt
    most: {threads: 255}
    code: Node's crypto
    own: *node
    stand_in: lib:openssl
    settings: |
      const { randomBytes, scrypt } = require("node:crypto");
      const derive = require("node:util").promisify(scrypt);
      const encoded = (bytes) => bytes.toString("base64").replace(/=+$/, "");
      async function hashPassword(password) {
        const salt = randomBytes(16);
        const hash = await derive(password, salt, <outlen>, { N: <mcost>, r: <blocks>, p: <threads>, maxmem: <maxmem> });
        return `$scrypt$ln=<log2_mcost>,r=<blocks>,p=<threads>$${encoded(salt)}$${encoded(hash)}`;
      }
  - scheme: bcrypt
    code: npm's bcrypt
    own: *node
    stand_in: lib:crypt
    settings: |
      const bcrypt = require("bcrypt"); // npm install bcrypt
      const hashPassword = (password) => bcrypt.hash(password, <tcost>);

# `go run` would leave the worker as its child, whose time would count as a busy host's.
go:
  - scheme: argon2id
    most: {threads: 255}
    code: Go's x/crypto
    own: &go ["worker:sh -c 'flock \"$0.lock\" go build -o \"$0.bin\" \"$0\" && exec \"$0.bin\"' <go_worker.go>"]
    stand_in: lib:argon2
    settings: |
      import (
          "crypto/rand"
          "encoding/base64"

          "golang.org/x/crypto/argon2"
      )

      func HashPassword(password []byte) (string, error) {
          salt := make([]byte, 16)
          if _, err := rand.Read(salt); err != nil {
              return "", err
          }
          hash := argon2.IDKey(password, salt, <tcost>, <mcost>, <threads>, <outlen>)
          encode := base64.RawStdEncoding.EncodeToString
          return "$argon2id$v=19$m=<mcost>,t=<tcost>,p=<threads>$" + encode(salt) + "$" + encode(hash), nil
      }
  - scheme: scrypt
    code: Go's x/crypto
    own: *go
    stand_in: lib:openssl
    settings: |
      import (
          "crypto/rand"
          "encoding/base64"

          "golang.org/x/crypto/scrypt"
      )

      func HashPassword(password []byte) (string, error) {
          salt := make([]byte, 16)
          if _, err := rand.Read(salt); err != nil {
              return "", err
          }
          hash, err := scrypt.Key(password, salt, <mcost>, <blocks>, <threads>, <outlen>)
          encode := base64.RawStdEncoding.EncodeToString
          return "$scrypt$ln=<log2_mcost>,r=<blocks>,p=<threads>$" + encode(salt) + "$" + encode(hash), err
      }
  - scheme: bcrypt
    code: Go's x/crypto
    own: *go
    stand_in: lib:crypt
    settings: |
      import "golang.org/x/crypto/bcrypt"

      func HashPassword(password []byte) (string, error) {
          stored, err := bcrypt.GenerateFromPassword(password, <tcost>)
          return string(stored), err
      }

cryptsetup:
  - scheme: argon2id
    fixed: {outlen: 64}
    least: {memory: 32KiB, tcost: 4}
    most: {memory: 4GiB, threads: 4}
    code: libargon2
    own: ["lib:argon2"]
    settings: |
      # For a new volume, give luksFormat the same options.
      cryptsetup luksConvertKey --pbkdf argon2id --pbkdf-memory <mcost> --pbkdf-force-iterations <tcost> \
        --pbkdf-parallel <threads> "$DEVICE"

login.defs:
  - scheme: yescrypt
    fixed: {blocks: 32, threads: 1, tcost: 0}
    least: {memory: 4MiB}
    most: {memory: 1GiB}
    code: libcrypt
    own: ["lib:crypt"]
    settings: |
      # /etc/login.defs. An older pam_unix.so ignores the cost here; give it "yescrypt rounds=<yescrypt_cost>" too.
      ENCRYPT_METHOD YESCRYPT
      YESCRYPT_COST_FACTOR <yescrypt_cost>

passwd.conf:
  - scheme: argon2id
    fixed: {threads: 1}
    code: NetBSD's libcrypt
    stand_in: lib:argon2
    settings: |
      # /etc/passwd.conf
      default:
          localcipher = argon2id,m=<mcost>,t=<tcost>,p=<threads>
  - scheme: bcrypt
    code: NetBSD's libcrypt
    stand_in: lib:crypt
    settings: |
      # /etc/passwd.conf
      default:
          localcipher = blowfish,<tcost>
