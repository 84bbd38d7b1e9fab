"""What was asked: operators, dates and locale. Pure: no I/O."""
