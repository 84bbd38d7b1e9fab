"""The APIs of other services, so that their clients switch by URL alone."""
