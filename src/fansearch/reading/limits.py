"""How much one read may take. Each limit is well above what real pages and papers need."""

MEGABYTE = 1024 * 1024

PAGE_BYTES = 10 * MEGABYTE  # after decompression, as is the next
FILE_BYTES = 50 * MEGABYTE
PDF_PAGES = 2000
TEXT_CHARACTERS = 10_000_000
URL_CHARACTERS = 16_384
QUOTE_CHARACTERS = 10_000
REDIRECTS = 10
OUTLINE_HEADINGS = 100
RESEARCH_URLS = 20

AT_ONCE = 64  # reads under way in one instance
SMALL_DOWNLOAD_BYTES = 2 * MEGABYTE  # what each may hold without asking
BYTES_AT_ONCE = 200 * MEGABYTE  # what the larger ones may hold together
IDLE_CONNECTIONS = 32
IDLE_SECONDS = 30.0

PAGE_SECONDS = 30.0  # a file has RESEARCH_PDF_TIMEOUT_SECONDS instead
BROWSER_SECONDS = 30.0
BROWSER_REQUESTS = 400
BROWSER_BYTES = 50 * MEGABYTE
