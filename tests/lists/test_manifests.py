"""Workbooks, packed lists, several columns, and what an import says of itself."""

import bz2
import gzip
import lzma
import struct

from command import CommandTest
from workbooks import ods, xlsx, zipped

H = "https://example.org"
MD5 = "0cc175b9c0f1b6a831c399e269772661"
OTHER = "92eb5ffee6ae2fec3ad71c777531578f"


def inline(*cells):
    return "<row>%s</row>" % "".join(f'<c t="inlineStr"><is><t>{one}</t></is></c>' for one in cells)


def excel_book():
    rows = (f'<row r="1"><c r="A1" t="s"><v>0</v></c><c r="D1" t="str"><v>{H}/base/</v></c></row>'
            '<row r="3"><c r="A3" t="s"><v>1</v></c><c r="B3" t="s"><v>2</v></c>'
            '<c r="C3" t="s"><v>3</v></c></row>'
            '<row r="4"><c r="B4" t="s"><v>4</v></c><c r="C4"><v>1000</v></c></row>'
            f'<row r="5"><c r="B5" t="str"><f>HYPERLINK("{H}/b.nc","Get")</f><v>Get</v></c></row>'
            '<row r="6"><c r="A6"><v>6</v></c><c r="B6" t="str"><f t="shared" si="0" ref="B6:B7">'
            'HYPERLINK($D$1&amp;A6&amp;".nc","Get")</f><v>Get</v></c></row>'
            '<row r="7"><c r="A7"><v>7</v></c><c r="B7"><f t="shared" si="0"/></c></row>')
    strings = ["<t>Our data</t>", "<t>id</t>", "<r><t>Li</t></r><r><t>nk</t></r>", "<t>bytes</t>",
               "<t>Download</t>"]
    return xlsx({"Data": rows, "About": inline("Nothing here"),
                 "More": inline("md5", "url") + inline(MD5, f"{H}/c.nc")},
                strings, {"B4": f"{H}/a.nc?x=1&y=2"})


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def open_book():
    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    formula = f"table:formula='of:=HYPERLINK(\"{H}/\"&amp;[.A3];\"Get\")'"
    return ods({
        "One": row(cell("id"), gap, cell("url"), cell("size"))
        + row(cell("x"), gap, cell(f'<text:a xlink:href="{H}/a.nc">Get</text:a>'),
              cell("1,000", 'office:value="1000"'))
        + row(cell("b.nc"), gap, cell("Get", formula))
        + row(gap, attributes='table:number-rows-repeated="1000000"'),
        "Two": row(cell(f"{H}/c<text:s/>d.nc"))})


def zstd(data):
    """One frame with one block that is not compressed."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + struct.pack(
        "<I", len(data) << 3 | 1)[:3] + data


class Manifests(CommandTest):
    def read(self, data, *options, status=0):
        return self.weir("--dry-run", "-i", self.write("list", data), *options, status=status)

    def assert_gives(self, data, lines, *options):
        run = self.read(data, *options)
        self.assertEqual(run.stdout.replace(H, "").splitlines(), lines, run)
        return run.stderr

    def test_excel(self):
        told = self.assert_gives(excel_book(), ["/a.nc?x=1&y=2", "/b.nc", "/base/6.nc",
                                                "/base/7.nc", f"/c.nc\t\t{MD5}"])
        self.assertIn("Workbook: 5 files, at least 1.0", told)
        self.assertIn("a sheet with no URL: About", told)
        self.assert_gives(excel_book(), [f"/c.nc\t\t{MD5}"], "--column", "url")
        self.assertIn("No sheet", self.read(excel_book(), "--column", "x", status=2).stderr)
        piped = self.weir("--dry-run", "-i", "-", stdin=excel_book())
        self.assertEqual(len(piped.stdout.splitlines()), 5)

    def test_open_document(self):
        told = self.assert_gives(open_book(), ["/a.nc", "/b.nc", "/c d.nc"])
        self.assertIn("at least 1.0", told)

    def test_a_formula_that_cannot_be_worked_out_is_named(self):
        book = xlsx({"S": inline(f"{H}/a") + '<row><c><f>HYPERLINK(LOWER(B2),"x")</f></c></row>'},
                    [], {})
        self.assertIn("line 2: a formula", self.read(book, status=1).stderr)

    def test_a_workbook_that_is_cut_or_damaged(self):
        for book in excel_book()[:-30], xlsx({"S": inline(f"{H}/a") + "<row>"}, [], {}):
            self.assertIn("damaged", self.read(book, status=2).stderr)

    def test_packed(self):
        text = f"{H}/a\n{H}/b\n".encode()
        for pack in gzip.compress, lzma.compress, bz2.compress, zstd:
            self.assert_gives(pack(text), ["/a", "/b"])
            self.assertIn("damaged", self.read(pack(text)[:-3], status=2).stderr)
        self.assert_gives(zipped({"x/": "", "x/a.txt": text, "__MACOSX/._a.txt": bytes(99),
                                  "b.gz": gzip.compress(f"{H}/c".encode())}), ["/a", "/b", "/c"])
        flipped = gzip.compress(text, 0).replace(b"/b", b"/c")
        self.assertIn("damaged", self.read(flipped, status=2).stderr)

    def test_an_archive_past_the_limit_is_refused_unread(self):
        archive = bytearray(zipped(dict.fromkeys("abc", f"{H}/a")))
        for start in range(len(archive)):
            if archive[start:start + 4] in (b"PK\1\2", b"PK\3\4"):
                struct.pack_into("<I", archive, start + (24 if archive[start + 2] == 1 else 22),
                                 0xF0000000)
        run = self.read(bytes(archive), status=2)
        self.assertEqual((run.stdout, "8 GiB" in run.stderr), ("", True))

    def test_refused_by_name(self):
        for data, word in ((b"PAR1\x15\0", "Parquet"), (b"\xd0\xcf\x11\xe0\xa1", ".xls"),
                           (zipped({"[Content_Types].xml": "", "word/a.xml": ""}), "document")):
            self.assertIn(word, self.read(data, status=2).stderr)

    def test_each_column_has_its_own_checksum(self):
        both = [f"/1\t\t{MD5}", f"/2\t\t{OTHER}"]
        self.assert_gives(f"R2_MD5,R1,R2,R1_MD5\n{OTHER},{H}/1,{H}/2,{MD5}\n", both,
                          "--column", "R1", "--column", "r2")
        self.assert_gives(f"url,md5,url,md5\n{H}/1,{MD5},{H}/2,{OTHER}\n", both,
                          "--column", 1, "--column", 3)
        told = self.assert_gives(f"a,b,md5\n{H}/1,{H}/2,{MD5}\n", ["/1", "/2"],
                                 "--column", "a", "--column", "b")
        self.assertIn("Not used: md5", told)

    def test_what_was_not_used_is_named(self):
        table = ("sample_name\tfastq_ftp\tfastq_md5\tfastq_bytes\tsra_md5\tcrc32\n"
                 f"x\texample.org/1.gz;example.org/2.gz\t{MD5};{OTHER}\t1000;2000\t{MD5}\t1f\n")
        self.assertRegex(self.read(table).stderr,
                         r"ENA report: 2 files, 3.0\skB, 2 with MD5. Not used: crc32, sra_md5\n")
        record = '[{"url": "%s/a", "checksum": {"type": "MD5"}, "title": "x"}]' % H
        self.assertIn("JSON: 1 file. Not used: checksum\n", self.read(record).stderr)

    def test_a_base_does_not_guess_between_an_id_and_a_name(self):
        table = "id\tfilename\tsize\n12-34\ta.bam\t9\n"
        self.assertIn("id, filename", self.read(table, "--base", f"{H}/", status=2).stderr)
        self.assert_gives(table, ["/12-34\ta.bam"], "--base", f"{H}/", "--column", "id")

    def test_a_hash_in_a_name_and_a_true_fragment(self):
        self.server.add("/100_1%231.cram", b"reads")
        report = self.server.add("/report.pdf", b"%PDF-")
        self.weir("-i", self.write_list([self.server.url("/100_1#1.cram"), f"{report}#page=3",
                                         f"{report}#page=4"]))
        self.assert_files({"100_1#1.cram": b"reads", "report.pdf": b"%PDF-"})

    def test_dates(self):
        def expand(pattern, status=0):
            run = self.weir("--dry-run", "--glob", f"{H}/{pattern}", status=status)
            return run.stdout.replace(f"{H}/", "").split()

        days = expand("{2020-01-01..2022-12-31:%Y/%m/sst_%Y%m%d}.nc")
        self.assertEqual((len(days), days[59], days[-1]),
                         (1096, "2020/02/sst_20200229.nc", "2022/12/sst_20221231.nc"))
        self.assertEqual(expand("{2020-01-31..2020-04-29..1m}"),
                         ["2020-01-31", "2020-02-29", "2020-03-31"])
        self.assertEqual(expand("{2020-12..2021-01:%b%20%y}"), ["Dec%2020", "Jan%2021"])
        self.assertEqual(expand("{2020-01-01..2020-01-17..8:%j}"), ["001", "009", "017"])
        for wrong in "2021-02-29..2021-03-01", "2021-01-02..2021-01-01", "2021-01..2021-02:%H":
            self.assertEqual(expand("{%s}" % wrong, status=2), [])
