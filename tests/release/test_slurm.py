"""The manual's recipe for a Slurm array, on a cluster of one node on loopback. See ./dev slurm."""

import getpass
import re
import socket
import textwrap
from pathlib import Path

from command import WEIR_CLI, CommandTest, wait_until

MANUAL = Path(__file__).parents[2] / "docs/command.md"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm(CommandTest):
    def start_cluster(self):
        user = getpass.getuser()
        self.environment["SLURM_CONF"] = str(self.write("slurm.conf", textwrap.dedent(f"""
            ClusterName=weir
            SlurmctldHost=localhost(127.0.0.1)
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmctldPort={free_port()}
            SlurmdPort={free_port()}
            SlurmUser={user}
            SlurmdUser={user}
            AuthType=auth/none
            CredType=cred/none
            ProctrackType=proctrack/pgid
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SlurmdParameters=config_overrides
            StateSaveLocation={self.scratch}/state
            SlurmdSpoolDir={self.scratch}/spool
            SlurmctldPidFile={self.scratch}/slurmctld.pid
            SlurmdPidFile={self.scratch}/slurmd.pid
            NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
            PartitionName=all Nodes=localhost Default=YES State=UP
        """)))
        self.environment["PATH"] = f"{WEIR_CLI.parent}:{self.environment['PATH']}:/usr/sbin"
        self.spawn(["slurmctld", "-D"], cwd=self.scratch)
        self.spawn(["slurmd", "-D", "-N", "localhost"], cwd=self.scratch)
        wait_until(lambda: "idle" in self.spawn(["sinfo"]).wait(None).stdout, "the node")

    def test_the_recipe(self):
        self.start_cluster()
        urls, files = self.publish(200)
        self.write_list(urls, "urls.txt")
        recipe = re.search(r"^    #!/bin/sh\n    #SBATCH.*\n(    .*\n)+", MANUAL.read_text(), re.M)
        script = textwrap.dedent(recipe[0]).replace("/data/set", str(self.folder))
        self.spawn(["sbatch", "--wait", self.write("job.sh", script)], cwd=self.scratch).wait()

        self.assert_files(files)
        self.assertEqual(len(self.server.requests), len(urls))
        self.assertIn("200 intact", self.weir("--verify").stderr)
        self.assertIn("200 files", self.weir("--status").stdout)
