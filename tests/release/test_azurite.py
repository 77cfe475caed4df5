"""Azure containers on Microsoft's emulator. azurite.sh installs it and runs this."""

import azurite
import services
import test_sources as shared
from changing_tree import ChangingTree
from command import CommandTest


class Signed(shared.EveryKind, ChangingTree, CommandTest):
    query = azurite.CONTAINER_SAS

    def offer(self, files):
        self.real = self.enterContext(azurite.Azurite(self.scratch / "azurite"))
        self.real.make_container(is_public="sig=" not in self.query)
        self.change(files)
        return self.real.url(f"{azurite.ACCOUNT}/data/set/?{self.query}"), "set"

    def change(self, files):
        self.real.change(services.under("set/", files))

    def test_every_file_is_checked(self):
        events = self.fetch(self.offer(self.tree)[0], "--json").events("completed")
        self.assertEqual([event["checked"] for event in events], ["checksum"] * len(self.tree))


class Public(Signed):
    query = "restype=container"
