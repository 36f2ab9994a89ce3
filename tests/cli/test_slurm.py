"""tools/sweep.sbatch on a real Slurm of one node, in a network namespace of its own."""

import os
import socket
import subprocess
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest, execute
from test_resume import LOGINS, obedient_device, records_in, rows_in, wait_until

CONFIGURATION = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=p Nodes=n1 Default=YES State=UP
"""

# The second address makes the resolver believe that there is a network, and the daemons must find
# the host's name with no name server. Everything dies with the namespace's first process, which
# lasts until its standard input is closed.
CLUSTER = """set -e
ip link set lo up
ip addr add 127.0.0.2/8 dev lo
echo "127.0.0.1 localhost $(hostname) $(hostname | cut -d. -f1)" >hosts
mount --bind hosts /etc/hosts
mungekey --create --keyfile=munge.key
munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.sock" \
  --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
slurmctld -D >controller.log 2>&1 &
slurmd -D -N n1 >node.log 2>&1 &
echo ready
while read -r command; do sh -c "$command" </dev/null 2>&1 | tr '\\n' ' '; echo; done
"""
NAMESPACE = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


class Script(ProgramTest):
    def test_a_whole_node_shows_only_the_gpus_that_were_asked_for(self) -> None:
        for asked, shown in (("1", "4"), ("h100:2", "4,5"), ("", "4,5,6")):
            result = execute(
                [SOURCE / "tools/sweep.sbatch", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"],
                LYRA2_GPUBENCH="printenv",
                SLURM_GPUS=asked,
                CUDA_VISIBLE_DEVICES="4,5,6",
                ROCR_VISIBLE_DEVICES="4,5,6",
            )
            self.assertEqual(result.out.split(), [shown, shown])


class Slurm(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        if os.geteuid() != 0 or execute([*NAMESPACE, "true"]).status != 0:
            self.skipTest("Slurm's daemons need root, and the right to make namespaces")
        for name in ("state", "spool"):
            (self.folder / name).mkdir()
        self.folder.chmod(0o755)
        configuration = self.folder / "slurm.conf"
        host = socket.gethostname().split(".")[0]
        configuration.write_text(CONFIGURATION.format(host=host, folder=self.folder))
        variables = {
            "SLURM_CONF": str(configuration),
            "LYRA2_GPUBENCH": PROGRAM,
            "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin",
        }
        self.cluster = subprocess.Popen(
            [*NAMESPACE, "bash", "-c", CLUSTER],
            cwd=self.folder,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.cluster.communicate)
        self.assertEqual(self.reply(), "ready")
        wait_until(lambda: self.shell("sinfo --noheader --format=%T") == "idle", "the node is up")

    def reply(self) -> str:
        assert self.cluster.stdout is not None
        return str(self.cluster.stdout.readline().strip())

    def shell(self, command: str) -> str:
        print(command, file=self.cluster.stdin, flush=True)
        return self.reply()

    def await_jobs(self) -> None:
        wait_until(lambda: self.shell("squeue --noheader") == "", "every task has ended")

    def logs(self) -> str:
        return "".join(path.read_text() for path in self.folder.glob("lyra2-gpubench-*.log"))

    def test_four_tasks_and_a_killed_one_give_each_point_once(self) -> None:
        records = Path(self.folder / "records.jsonl")
        # Rows 3 to 14, of which 10 is the second of its shard's three.
        sweep = f"{LOGINS.replace('8..13', '3..14')} '{obedient_device(self.folder)}' -o {records}"
        script = SOURCE / "tools/sweep.sbatch"
        (self.folder / "hang").touch()
        self.assertIn("Submitted", self.shell(f"sbatch {script} {sweep}"))
        wait_until((self.folder / "hung").exists, "a task hangs")
        task = self.shell("squeue --noheader --states=running --format=%i")
        self.assertEqual(self.shell(f"scancel --full --signal=KILL {task}"), "")
        self.await_jobs()
        self.assertEqual(self.logs().count("has 3 of the 12 points"), 4)
        self.assertEqual({r["shard"] for r in records_in(records)}, {"1/4", "2/4", "3/4", "4/4"})
        survivors = records.read_text()
        self.assertEqual(len(rows_in(records)), 10, self.logs())

        (self.folder / "hang").unlink()
        number = task.split("_")[1]
        self.assertIn("Submitted", self.shell(f"sbatch --array={number} {script} {sweep}"))
        self.await_jobs()
        self.assertEqual(sorted(rows_in(records)), list(range(3, 15)), self.logs())
        self.assertTrue(records.read_text().startswith(survivors))
