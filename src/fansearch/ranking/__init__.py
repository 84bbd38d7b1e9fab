"""From providers' lists to one ranked list. Pure: no I/O and no settings."""
