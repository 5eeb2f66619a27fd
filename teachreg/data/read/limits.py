"""How large a file may be."""

MAX_MB = 100
MAX_ROWS = 1_000_000
MAX_CELLS = 10_000_000
MAX_SHEET_CELLS = 4_000_000  # empty ones too: calamine holds the whole rectangle around a sheet's values


def check_limit(size: float, limit: int, unit: str, remedy: str = "Save fewer rows or columns.") -> None:
    if size > limit:
        raise ValueError(f"it holds {size:,.0f} {unit}, and the limit is {limit:,}. {remedy}")
