"""What the reader says. Every refusal names its cause and a remedy."""

from collections.abc import Collection

from ...language.messages import message, say_counted, series


def lines(numbers: Collection[int]) -> str:
    return say_counted("line {lines}", "lines {lines}", len(numbers), lines=series(map(str, numbers), 12))


ABOUT_FILE = message("{file}: {sentence}")
LEFT_OUT = message("left out {lines} ({reason}): {text!r}")
ABOVE, BELOW = message("above the table"), message("below the table")
COMMENT, REPEAT = message("a comment"), message("the header again")
TOTAL = message("a sum or mean of other rows")
NUMBERED = message("the first row holds data, so the columns are numbered. Pass names=[...] to name them.")
ENCODED = message("read as {encoding} text. If names look garbled, pass the right encoding=.")

NOT_A_PATH = message('read_table takes a file name, such as "data.csv", not a {kind}.')
NO_FILE = message("There is no file {path!r}. Check its name, and put it in {folder} or give its full path.")
BAD_DECIMAL = message('decimal must be "." or ",", not {value!r}.')
BAD_SEP = message('sep must be one character, such as ";" or "\\t", not {value!r}.')
BAD_SKIP = message("skip must be a list of line numbers, such as [2, 3], not {value!r}.")
BAD_HEADER = message("header must be a line number, such as 3, or False, not {value!r}.")
BAD_NAMES = message('names must be a list of column names, such as ["x", "y"], not {value!r}.')

MANY_MB = message("it holds {size:,.0f} MB, and the limit is {limit:,}. Save fewer rows or columns.")
MANY_ROWS = message("it holds {size:,} rows, and the limit is {limit:,}. Save fewer rows.")
MANY_CELLS = message("it holds {size:,} cells, and the limit is {limit:,}. Save fewer rows or columns.")
UNPACKED = message("it holds {size:,.0f} MB unpacked, and the limit is {limit:,}. Save the sheet as CSV.")
FAR_CELL = message("a sheet has values as far out as {cells}. Delete stray cells, or save the table as CSV.")
NOT_TEXT = message('it is not text. If it is a workbook, end its name in .xlsx; else save it as "CSV UTF-8".')
ENCODING = message('it cannot be read as {encoding} text. Save it as "CSV UTF-8", or pass another encoding=.')
LIBSVM = message("it is in LIBSVM format, not a table. Read it with scikit-learn's load_svmlight_file.")
QUOTE = message('line {line} has a quote (") that does not close its field. Fix it, or pass skip={skip}.')
NOT_A_BOOK = message("it cannot be opened as a workbook ({error}). Save it with no password, or as CSV.")
NO_SHEET = message("it has no sheet {name!r}. Its sheets are {names}.")
WHICH_SHEET = message("it has tables on the sheets {names}. Choose one, such as sheet={name!r}.")

NO_DATA = message("it has no data. A table needs a line of column names and at least one row below it.")
SAME_NAME = message("it has two columns {name!r}. Rename one, or pass header=False if the file has no names.")
NAME_COUNT = message("it has {columns} columns, but names= lists {names}. Give each one name.")
NAMES_OR_DATA = message(
    "line {line} ({text}) could hold the column names or be the first row of data. "
    "Pass header={line} if it holds the names, or header=False if the file has none."
)
ONE_COLUMN = message('Pass sep=";" if it is one column with decimal commas.')
UNITS = message(
    "words such as {word!r} stand above a column of numbers, on {lines}. Pass skip={skip} if they are units "
    "or descriptions, header={line} if they are the column names, or missing={marks} if they mark gaps."
)
MISFITS = message(
    "there are too many or too few fields on {lines}, as the table has {width}. Values could land in the "
    "wrong columns. Look there for a missing {sep!r}, or one inside an unquoted value."
)
SKIP_MISFITS = message("To leave out what does not fit, pass skip={skip}.")
MOSTLY_MISFITS = message("If the separator or the header was mistaken, pass the right sep= or header=.")
TOTALS = message(
    "the numbers on {lines} match a sum, mean or other summary of other rows. Pass skip={skip} to leave "
    "totals out, or keep_totals=True if they are observations."
)

TWO_MARKS = message("column {first!r} has {point!r} but column {second!r} has {comma!r}.")
THOUSANDS = message("column {name!r} has {cell!r}, which could be a fraction or thousands.")
WHICH_MARK = message('Say which mark starts a fraction: decimal="." or decimal=",".')
NA_OR_CODE = message(
    "column {name!r} has 'NA' among codes such as {code!r}. Pass missing=[] if it is a code too "
    '(Namibia, North America), or missing=["NA"] if it marks a missing value.'
)
DAY_OR_MONTH = message(
    "column {name!r} has dates such as {cell!r}, in which the day or the month could come first. "
    "Pass dayfirst=True or dayfirst=False."
)
