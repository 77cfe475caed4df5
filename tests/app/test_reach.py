"""Use without a mouse, without sight, and in little room."""

import gettext
import re

from command import BUILD_DIR
from handlers import status
from window import WindowTest, role, walk

CONTROLS = {"push button", "button", "toggle button", "check box", "radio button", "menu item",
            "spin button", "text", "entry", "password text", "list", "list item", "progress bar",
            "combo box", "switch"}
# GTK 4.8 falls back on the name of a widget's type, and says the mark of a mnemonic aloud.
NAMELESS = r"|(Gtk|Adw|Weir)[A-Z]\w+|.*_\w+ \w+.*"


class Reach(WindowTest):
    def assert_all_named(self, window):
        def describe(node):
            return "" if node is None else f"{describe(node.parent)}/{role(node)}"

        controls = [node for node in walk(window.root, True) if role(node) in CONTROLS]
        self.assertGreater(len(controls), 5)
        nameless = [node for node in controls if re.fullmatch(NAMELESS, node.name)]
        self.assertEqual(list(map(describe, nameless)), [])

    def test_everything_has_a_name(self):
        window = self.open_window()
        window.find("Try a Demo")
        self.assert_all_named(window)

        stalled = self.server.route("/stalled.bin", lambda request: request.stall())
        window.act("add", f"A title\n{self.server.add('/a.txt', b'a')}\n"
                          f"{self.server.url('/missing')}\n{stalled}")
        window.act("start")
        window.wait_for_counts(active=1, done=1, failed=1)
        window.click("Hosts")
        window.find(r"127\.0\.0\.1:.*")
        self.assert_all_named(window)
        window.select(0)
        window.find("Show in Folder")
        self.assert_all_named(window)

        window.act("list", "Second")
        window.act("add", self.server.url("/gone"))
        window.act("start")
        window.click("Failed 1")
        window.find("1 not found")
        self.assert_all_named(window)
        window.act("list", "First List")

        window.resize(360, 700)
        window.find("Filter")
        self.assertEqual(window.size()[0], 360)
        self.assert_all_named(window)
        window.click("Details")
        window.find("Base URL")
        self.assert_all_named(window)

    def test_keyboard_alone(self):
        urls = [self.server.add(f"/{i}.bin", b"x") for i in range(8)]
        window = self.open_window(*urls[1:])
        window.wait_for(window.focus)
        window.press("ctrl+n")
        window.wait_for_focus("URLs")
        window.type(urls[0])
        window.press("ctrl+Return")
        window.wait_until_gone("URLs")
        window.wait_for(window.focus)

        window.press("alt+o")
        window.wait_for_focus("At once")
        window.press("Up")
        window.wait_for(lambda: window.jobs == 7)

        window.tab_to("1.bin")
        window.press("Down", "shift+Down", "Delete")
        window.wait_for_counts(all=6)
        window.press("ctrl+z")
        window.wait_for_counts(all=8)
        window.press("ctrl+r")
        window.wait_for_counts(done=8)
        window.find("Finished")

        window.press("ctrl+f")
        window.type("/7.")
        window.wait_for(lambda: len(window.rows()) == 1)
        window.press("Escape")
        window.wait_for(lambda: len(window.rows()) == 8)
        window.tab_to("Log")
        window.press("alt+5")
        window.find("Nothing Has Failed")
        window.press("ctrl+q")
        window.wait_for_exit()

    def test_every_language_fits(self):
        # The C locale is never translated, and the machine may have no other.
        self.spawn(["localedef", "-i", "de_DE", "-f", "UTF-8", self.scratch / "de_DE.UTF-8"]).wait()
        urls = self.server.add("/a.bin", b"a"), self.server.route("/b.bin", status(500))
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nretries=0\n")
        for language in "de", "es", "fr":
            words = gettext.translation("weir", BUILD_DIR / "po", [language])
            window = self.open_window(env={
                "LOCPATH": str(self.scratch), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": language,
                "WEIR_LOCALEDIR": str(BUILD_DIR / "po")})
            window.act("list", language)
            window.act("add", "\n".join(urls))
            window.act("start")
            window.find(words.gettext("Finished"))
            window.wait_for(window.focus)
            window.press("alt+5")
            window.find(words.gettext("The fault is the server’s. Try again later."))
            window.resize(360, 700)
            window.find(words.gettext("Filter"))
            window.wait_for(lambda: window.size()[0] == 360, f"360 px in {language}")
            window.select(0, words.gettext("Downloads"))
            window.find("500 .*", "label")
            self.assertEqual(window.size()[0], 360)
            window.resize(960, 700)
            window.close()
