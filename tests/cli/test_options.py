"""Calling the command: inputs, the folder, wrong calls and exit statuses."""

import os

from command import CommandTest


class Inputs(CommandTest):
    def test_arguments_lists_and_standard_input_add_up(self):
        urls, files = self.publish(4)
        first, second = self.write_list(urls[:1], "a.txt"), self.write_list(urls[1:2], "b.txt")
        self.weir("-i", first, "--input-file", second, "-i", "-", urls[3], stdin=urls[2])
        self.assert_files(files)

    def test_folder_is_created(self):
        urls, files = self.publish(1)
        self.weir("-d", "new/deep ü", *urls)
        self.assert_files({f"new/deep ü/{name}": body for name, body in files.items()})

    def test_folder_name_need_not_be_utf8(self):
        urls, files = self.publish(1)
        folder = os.fsdecode(b"caf\xe9")
        run = self.weir("--json", "--dir", folder, *urls)
        self.assertEqual(len(run.events("completed")), 1)
        self.assert_files({f"{folder}/{name}": body for name, body in files.items()})

    def test_repeated_url_is_fetched_once(self):
        urls, files = self.publish(2)
        self.weir("-i", self.write_list(urls * 3), urls[0])
        self.assert_files(files)
        self.assertEqual(len(self.server.requests), 2)

    def test_lines_without_a_url_are_counted_and_no_failure(self):
        urls, files = self.publish(1)
        run = self.weir("-i", self.write_list(["My data", *urls, "The end", "Really"]))
        self.assertRegex(run.stderr, r"\b3\b")
        self.assert_files(files)

    def test_dry_run_fetches_and_writes_nothing(self):
        urls, _ = self.publish(30)
        run = self.weir("--dry-run", "-d", "new", "-i", self.write_list(urls))
        self.assertEqual([line.split("\t")[0] for line in run.stdout.splitlines()], urls)
        self.assertEqual(self.server.connections, 0)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_dry_run_leaves_the_queue_alone(self):
        urls, _ = self.publish(2)
        self.weir(*urls)
        self.assertIn(urls[0], self.weir("--dry-run", *urls).stdout)
        self.weir(*urls)
        self.assertEqual(len(self.server.requests), 2)

    def test_downloads_start_while_the_list_is_still_arriving(self):
        urls, files = self.publish(2)
        reader, writer = os.pipe()
        run = self.start("-i", "-", stdin=reader)
        os.close(reader)
        with open(writer, "w", buffering=1) as pipe:
            print(urls[0], file=pipe)
            run.wait_for(lambda: run.urls("Completed"))
            print(urls[1], file=pipe)
        run.wait()
        self.assert_files(files)


class ExitStatus(CommandTest):
    def assert_wrong_call(self, *arguments, naming=""):
        run = self.weir(*arguments, status=2)
        self.assertEqual(run.stdout, "")
        self.assertTrue(run.stderr.strip())
        self.assertIn(naming, run.stderr)
        self.assertEqual(self.server.connections, 0)

    def test_help_and_version(self):
        self.assertIn("--input-file", self.weir("--help").stdout)
        self.assertRegex(self.weir("--version").stdout, r"\d+\.\d+")

    def test_bad_values_are_refused_by_name(self):
        bad_values = {
            "--jobs": ["0", "257", "-1", "many", "2.5", "", "4294967297"],
            "--timeout": ["-1", "soon", "nan", "1e400"],
            "--max-time": ["-5", "5x"],
            "--retries": ["-1", "x"],
            "--existing": ["overwrite"],
            "--per-host": ["-1", "x"],
            "--wait": ["-1", "inf"],
            "--limit-rate": ["fast", "-1k", "5Q", "k"],
            "--shard": ["0/4", "5/4", "1/0", "2", "a/b", "1/2/3"],
            "--header": ["no colon", "A: b\r\nC: d", ": x"],
        }
        for option, values in bad_values.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_wrong_call(option, value, self.server.url("/a"), naming=option[2:])

    def test_unknown_option(self):
        self.assert_wrong_call("--frobnicate", self.server.url("/a"), naming="--frobnicate")

    def test_missing_files_are_named(self):
        for option in ("-i", "--checksums", "--ca-certificate", "--netrc-file", "--load-cookies"):
            with self.subTest(option):
                self.assert_wrong_call(option, "gone.txt", self.server.url("/a"), naming="gone.txt")

    def test_a_list_must_be_a_file(self):
        self.assert_wrong_call("-i", self.server.url("/list.txt"), naming="not a URL")

    def test_nothing_to_download(self):
        self.assert_wrong_call()
        self.assert_wrong_call("-i", "-")
        self.assert_wrong_call("-i", self.write("empty.txt", ""))
        self.assert_wrong_call("-i", self.write("prose.txt", "No links\nin here\n"))

    def test_folder_given_as_a_list(self):
        self.assert_wrong_call("-i", self.home, naming="home")

    def test_one_failure_gives_1_and_stops_nothing(self):
        urls, files = self.publish(5)
        unfetchable = "rsync://127.0.0.1/a.bin"
        run = self.weir("-j", 1, "-i", self.write_list([unfetchable, *urls]), status=1)
        self.assertIn(unfetchable, run.stdout + run.stderr)
        self.assert_files(files)
