"""Run by the Python that has LibreOffice's `uno`: opens a workbook, types into it, sorts it, and saves it.

Arguments: the workbook, where to save it, a folder for LibreOffice's settings, and {run: {column: text}} as JSON.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.table import TableSortField


def connect(address):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("LibreOffice did not start.")


def fill_in(sheet, answers):
    """Returns the choices that the Verdict column offers."""
    cursor = sheet.createCursor()
    cursor.gotoStartOfUsedArea(False)
    cursor.gotoEndOfUsedArea(True)
    rows = cursor.getDataArray()
    top = next(number for number, row in enumerate(rows) if "Verdict" in row)
    column = rows[top].index
    for number, row in enumerate(rows):
        for name, text in answers.get(row[column("Run")], {}).items():
            sheet.getCellByPosition(column(name), number).FormulaLocal = text  # read as if it were typed
    by_run = uno.Any("[]com.sun.star.table.TableSortField", (TableSortField(Field=column("Run"), IsAscending=False),))
    table = sheet.getCellRangeByPosition(0, top + 1, len(rows[top]) - 1, len(rows) - 1)
    table.sort((PropertyValue(Name="SortFields", Value=by_run),))
    return sheet.getCellByPosition(column("Verdict"), top + 1).Validation.Formula1


def tallest_row(book):
    """In points."""
    return max(sheet.Rows.getByIndex(row).Height for sheet in book.Sheets for row in range(200)) * 72 / 2540


def main(source, target, settings, answers):
    address = f"pipe,name=reviewer{os.getpid()};urp;"
    flags = ["--headless", "--norestore", f"--accept={address}", f"-env:UserInstallation={Path(settings).as_uri()}"]
    with subprocess.Popen(["soffice", *flags], stdout=subprocess.DEVNULL) as office:
        desktop = connect(address)
        try:
            book = desktop.loadComponentFromURL(Path(source).as_uri(), "_blank", 0, ())
            choices = fill_in(book.Sheets.getByIndex(0), json.loads(answers))
            book.storeToURL(Path(target).as_uri(), (PropertyValue(Name="FilterName", Value="Calc MS Excel 2007 XML"),))
            print(json.dumps({"choices": choices, "tallest_row": tallest_row(book)}))
            book.close(True)
        finally:
            desktop.terminate()
            office.wait(30)


if __name__ == "__main__":
    main(*sys.argv[1:])
