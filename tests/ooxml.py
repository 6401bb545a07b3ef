"""Word documents and workbooks written straight from their XML."""

import zipfile

from tests.saving import saved

TRANSITIONAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    def write(file):
        with zipfile.ZipFile(file, "w", method) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)

    return saved(write)


def links(form, *targets):
    kinds = form.format("officeDocument", "relationships")
    listed = "".join(
        f'<Relationship Id="r{number}" Type="{kinds}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{_PACKAGE}">{listed}</Relationships>'


def word_parts(body, form=TRANSITIONAL, main="document.xml", **others):
    """`others` has the content of the parts `styles`, `numbering` and `footnotes`."""
    spaces = (
        f'xmlns:w="{form.format("wordprocessingml", "main")}" '
        f'xmlns:m="{form.format("officeDocument", "math")}" '
        f'xmlns:mc="{TRANSITIONAL.format("markup-compatibility", "")[:-1]}"'
    )
    targets = [("image", "media/lost.png"), *((kind, f"{kind}.xml") for kind in others)]
    return {
        "_rels/.rels": links(form, ("officeDocument", f"/word/{main}")),
        f"word/{main}": f"<w:document {spaces}><w:body>{body}<w:sectPr/></w:body></w:document>",
        f"word/_rels/{main}.rels": links(form, *targets),
    } | {f"word/{kind}.xml": f"<w:{kind} {spaces}>{xml}</w:{kind}>" for kind, xml in others.items()}


def sheet_parts(rows, strings="", styles="", settings="", form=TRANSITIONAL):
    spaces = (
        f'xmlns="{form.format("spreadsheetml", "main")}" '
        f'xmlns:r="{form.format("officeDocument", "relationships")}"'
    )
    sheets = '<sheets><sheet name="One" sheetId="1" r:id="r0"/></sheets>'
    targets = [("worksheet", "one.xml"), ("sharedStrings", "/xl/Text.xml"), ("styles", "look.xml")]
    return {
        "_rels/.rels": links(form, ("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f"<workbook {spaces}>{settings}{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": links(form, *targets),
        "xl/one.xml": f"<worksheet {spaces}><sheetData>{rows}</sheetData></worksheet>",
        "xl/text.xml": f"<sst {spaces}>{strings}</sst>",
        "xl/look.xml": f"<styleSheet {spaces}>{styles}</styleSheet>",
    }
