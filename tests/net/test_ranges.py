"""Resuming from honest servers that answer a range in an unusual way."""

from command import CommandTest
from handlers import File, content, in_turn, requested_range

BODY = content("odd", 50_000)


class Ranges(CommandTest):
    def assert_resumes(self, answer, file):
        url = self.server.route("/a.bin", in_turn(
            file.cut(30_000), lambda request: request.reply(*answer(request))))
        self.weir(url)
        self.assertEqual(self.server.requests[-1].status, 206)
        self.assert_files({"a.bin": BODY})

    def changed(self, file, headers):
        def answer(request):
            code, body, usual = file.answer(request)
            return code, body, {**usual, **(headers if code == 206 else {})}

        return answer

    def test_only_closed_ones_are_honoured(self):
        file = File(BODY)
        self.assert_resumes(lambda request: file.answer(request) if requested_range(request)[1]
                            else (200, BODY, file.headers), file)

    def test_a_part_without_its_date(self):
        file = File(BODY, {"ETag": None})
        self.assert_resumes(self.changed(file, {"Last-Modified": None}), file)

    def test_a_part_without_the_whole_length(self):
        file = File(BODY)
        self.assert_resumes(self.changed(file, {"Content-Range": "bytes 30000-49999/*"}), file)
