"""Excel and OpenDocument workbooks as cells of text."""

import io
import zipfile

from textemd.errors import InputError, LimitError
from textemd.readers.documents import MAX_PACKAGE_BYTES, OLD_OFFICE
from textemd.storage import check_unpacked_size

MAX_CELLS = 100_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", OLD_OFFICE))


def read_sheets(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, from its first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if not data.startswith(OLD_OFFICE):
            check_unpacked_size(zipfile.ZipFile(io.BytesIO(data)), name, 4 * MAX_PACKAGE_BYTES)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [workbook.get_sheet_by_name(title, load_merged_cells=False) for title in shown]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"{name} is not a table, or is a damaged or protected workbook ({error})") from None
    if sum((sheet.total_height + 1) * (sheet.total_width + 1) for sheet in sheets) > MAX_CELLS:
        raise LimitError(f"{name} is past the limit of {MAX_CELLS:,} cells; save it as CSV")
    return {
        sheet.name: [[*map(_as_shown, row)] for row in sheet.to_python(skip_empty_area=False)]
        for sheet in sheets
    }


def _as_shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
