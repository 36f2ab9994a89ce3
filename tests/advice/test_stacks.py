"""The settings of `tune --stack`, pasted into the real software and read back by `check`."""

import json
import os
import re
import shlex

from program import PROGRAM, ProgramTest, execute, program

# Debian keeps Go's libraries in a folder, and not in a module.
GO = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode", "GOFLAGS": ""}
SYSTEM = {"PATH": "/usr/bin:/usr/sbin:" + os.environ["PATH"]} | GO
COSTS = {
    "argon2id": "--mcost 1536 --tcost 5",
    "scrypt": "--mcost 2048 --threads 2",
    "bcrypt": "--tcost 5",
    "pbkdf2-sha256": "--tcost 1234",
    "pbkdf2-sha512": "--tcost 1234",
    "yescrypt": "--mcost 2048",
}
TUNE = "tune --json --latency 5s --max-time 1s --cores 1 --policy none --against model:h100"


class Stacks(ProgramTest):
    def advise(self, stack, scheme, **variables):
        result = program(
            f"{TUNE} --stack {stack} --scheme {scheme} {COSTS[scheme]}", **(SYSTEM | variables)
        )
        (choice,) = [line for line in self.exits(0, result).lines() if line.get("recommended")]
        return choice

    def reads_back(self, stack, schemes, store, own=()):
        for scheme in schemes:
            with self.subTest(scheme):
                choice = self.advise(stack, scheme)
                self.assertEqual("timed_in" in choice["advice"], scheme in own)
                self.assertEqual("stood_in_for" in choice["advice"], scheme not in own)
                stored = store(choice["advice"]["settings"])
                found = program("check --json", stdin=stored.encode()).lines()[0]
                self.assertEqual((found["scheme"], found["params"]), (scheme, choice["params"]))

    def output(self, *command, stdin=b"", **variables):
        return self.exits(0, execute(command, stdin, **(SYSTEM | variables))).out

    def test_django(self):
        def store(settings):
            hashers, rest = settings.split("# settings.py")
            (self.folder / "myproject").mkdir(exist_ok=True)
            (self.folder / "myproject/hashers.py").write_text(hashers)
            (self.folder / "settings.py").write_text("#" + rest)
            code = "from django.contrib.auth.hashers import *; print(make_password('p'))"
            return self.output(
                "python3",
                "-Bc",
                code,
                PYTHONPATH=str(self.folder),
                DJANGO_SETTINGS_MODULE="settings",
            )

        # Debian 12 has Django 3.2, which has no scrypt.
        self.reads_back(
            "django", ["argon2id", "bcrypt", "pbkdf2-sha256"], store, ["argon2id", "pbkdf2-sha256"]
        )

    def test_php(self):
        def store(settings):
            return self.output("php", "-r", f"$password = 'p'; {settings} echo $stored;")

        self.reads_back("php", ["argon2id", "bcrypt"], store, ["argon2id"])

    def test_node(self):
        def store(settings):
            return self.output("node", "-e", settings + "\nhashPassword('p').then(console.log);")

        self.reads_back("node", ["scrypt"], store, ["scrypt"])

    def test_go(self):
        def store(settings):
            main = 'func main() { stored, _ := HashPassword([]byte("p")); fmt.Println(stored) }'
            (self.folder / "main.go").write_text(
                f'package main\nimport "fmt"\n{settings}\n{main}\n'
            )
            return self.output("go", "run", self.folder / "main.go")

        schemes = ["argon2id", "scrypt", "bcrypt"]
        self.reads_back("go", schemes, store, schemes)

    def test_cryptsetup(self):
        def store(settings):
            volume, key = self.folder / "volume", self.folder / "key"
            volume.write_bytes(bytes(20 << 20))
            key.write_text("p")
            quick = ["--pbkdf=pbkdf2", "--pbkdf-force-iterations=1000"]
            self.output("cryptsetup", "luksFormat", "-q", *quick, volume, key)
            self.output(
                "sh", "-ec", f"{settings} -q --key-file {shlex.quote(str(key))}", DEVICE=str(volume)
            )
            return self.output("cryptsetup", "luksDump", "--dump-json-metadata", volume)

        self.reads_back("cryptsetup", ["argon2id"], store, ["argon2id"])

    def test_login_defs(self):
        def store(settings):
            cost = re.search(r"YESCRYPT_COST_FACTOR (\d+)", settings)[1]
            code = (
                "from ctypes import *; f = CDLL('libcrypt.so.1').crypt_gensalt;"
                "f.restype = c_char_p;"
                f"print(f(b'$y$', c_ulong({cost}), None, 0).decode() + '$...')"
            )
            return self.output("python3", "-c", code)

        self.reads_back("login.defs", ["yescrypt"], store, ["yescrypt"])

    def test_the_others_are_timed_in_their_own_code_or_say_what_stood_in(self):
        for stack, scheme, words in (
            ("spring", "scrypt", "SCryptPasswordEncoder(2048, 8, 2, 32, 16)"),
            ("keycloak", "pbkdf2-sha512", "hashIterations(1234)"),
        ):
            choice = self.advise(stack, scheme)
            self.assertIn("JvmWorker", choice["device"]["id"])
            self.assertIn(words, choice["advice"]["settings"])
        choice = self.advise("node", "scrypt", PATH="/nonexistent")
        self.assertEqual(choice["device"]["id"], "lib:openssl")
        self.assertIn(
            "argon2id,m=1536,t=5,p=1", self.advise("passwd.conf", "argon2id")["advice"]["settings"]
        )

    def test_the_page_ends_with_the_settings(self):
        path = self.folder / "php.jsonl"
        self.exits(0, program(f"{TUNE} --stack php --scheme bcrypt --tcost 5 -o", path))
        page = self.exits(0, program("tune --from", path)).out
        (choice,) = [
            r for r in map(json.loads, path.read_text().splitlines()) if r.get("recommended")
        ]
        self.assertTrue(page.endswith(choice["advice"]["settings"] + "\n"))
        self.assertIn("libcrypt stood in", " ".join(page.split()))

    def test_only_what_the_stack_can_express_is_searched(self):
        for flags, cause in {
            "--stack php --scheme lyra2": "only argon2id, bcrypt",
            "--stack php --threads 2": "php takes only 1",
            "--stack php --scheme argon2id --outlen 20": "takes only 32",
            "--stack cryptsetup --tcost 3": "limits",
            "--stack login.defs --mcost 512": "limits",
        }.items():
            self.assertIn(cause, self.exits(2, program(f"{TUNE} {flags}")).err)
        names = self.exits(2, program(f"{TUNE} --stack x")).err.split("one of ")[1].strip()
        for name in names.split(", "):
            self.assertIn(name, execute([PROGRAM, "tune", "--help"]).out)
        lines = self.exits(
            0,
            program(
                f"{TUNE} --stack cryptsetup --memory 1MiB --latency 20ms".replace(
                    "--latency 5s", ""
                )
            ),
        ).lines()
        self.assertTrue(all(line["params"]["tcost"] >= 4 for line in lines))
