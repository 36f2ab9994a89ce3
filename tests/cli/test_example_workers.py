"""The workers in examples/, with the real libraries behind them."""

from program import SOURCE, ProgramTest, program

WORKERS = SOURCE / "examples/workers"


class ExampleWorkers(ProgramTest):
    def assert_serves_argon2(self, device):
        words = "run --mcost 64 --tcost 2 --threads 2 --max-time 100ms --cores 1 --json --scheme"
        result = program(words, "argon2id,argon2i,argon2d,lyra2", "--device", device)
        statuses = {record["scheme"]: record["status"] for record in self.exits(0, result).lines()}
        self.assertEqual(
            statuses, {"argon2id": "ok", "argon2i": "ok", "argon2d": "ok", "lyra2": "infeasible"}
        )

    def test_argon2_cffi(self):
        self.assert_serves_argon2(f"worker:/usr/bin/python3 '{WORKERS}/argon2_cffi_worker.py'")

    def test_the_jvm(self):
        self.assert_serves_argon2(
            f"worker:java -cp /usr/share/java/bcprov.jar '{WORKERS}/JvmWorker.java'"
        )
