"""Writes small .xlsx and .ods files by hand, so that each odd part is plain to see."""

import io
import zipfile
from collections.abc import Mapping
from xml.sax.saxutils import quoteattr

MAIN = ('xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" '
        'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"')
OFFICE = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
                  for name in ("office", "table", "text"))


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return data.getvalue()


def relationships(targets: list[str]) -> str:
    return "<Relationships>%s</Relationships>" % "".join(
        f'<Relationship Id="rId{n}" Target={quoteattr(to)}/>' for n, to in enumerate(targets))


def xlsx(sheets: Mapping[str, str], strings: list[str], links: Mapping[str, str]) -> bytes:
    """Each sheet is the XML of its rows. The `links` are behind cells of the first."""
    hyperlinks = "".join(f'<hyperlink ref="{cell}" r:id="rId{n}"/>' for n, cell in enumerate(links))
    names = "".join(f'<sheet name="{name}" r:id="rId{n}"/>' for n, name in enumerate(sheets))
    shared = "".join(f"<si>{text}</si>" for text in strings)
    return zipped({
        "[Content_Types].xml": "<Types/>",
        **{f"xl/worksheets/s{n}.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData>"
           f"<hyperlinks>{'' if n else hyperlinks}</hyperlinks></worksheet>"
           for n, rows in enumerate(sheets.values())},
        "xl/worksheets/_rels/s0.xml.rels": relationships(list(links.values())),
        "xl/workbook.xml": f"<workbook {MAIN}><sheets>{names}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationships([f"worksheets/s{n}.xml"
                                                     for n in range(len(sheets))]),
        "xl/sharedStrings.xml": f"<sst {MAIN}>{shared}</sst>",
    })


def ods(sheets: Mapping[str, str]) -> bytes:
    tables = "".join(f'<table:table table:name="{name}">{rows}</table:table>'
                     for name, rows in sheets.items())
    return zipped({
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "content.xml": f'<office:document-content {OFFICE} xmlns:xlink="http://www.w3.org/1999/'
                       f'xlink"><office:body>{tables}</office:body></office:document-content>',
    })
