"""Asking the providers: who, how, and for how long. All of it runs on one background loop."""
