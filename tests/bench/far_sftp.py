"""The section in which Weir and rclone copy a folder from a far SFTP server."""

from far import ROUND_TRIP, Source, compare
from relay import relay
from sshd import Sshd
from workbench import Workbench


def sftp(bench: Workbench) -> None:
    # rclone opens a connection for each transfer and each checker at once.
    server = bench.enter_context(Sshd(bench.tmpfs / "sshd", "MaxStartups 100"))
    port = bench.enter_context(relay(server.port, ROUND_TRIP))
    server.known_hosts.write_text(f"[127.0.0.1]:{port} {server.host_key}\n")
    bench.environment.update(server.client_environment)
    # Without its checksums, which it gets by running md5sum, rclone does the same work as Weir.
    remote = (f":sftp,host=127.0.0.1,port={port},user=ann,key_file='{server.folder}/key',"
              "disable_hashcheck,shell_type=none:")
    compare(bench, Source("OpenSSH", server.root, weir=[f"sftp://127.0.0.1:{port}/~/{{}}/"],
                          rclone=[remote + "{}"], targets={"copy": 1.1, "large": 1.1}))
