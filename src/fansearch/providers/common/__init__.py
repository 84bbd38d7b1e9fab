"""What providers share: building requests, reading replies, and making hits of rows."""
