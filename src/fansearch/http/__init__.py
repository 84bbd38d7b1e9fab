"""Sending a plain request and getting bytes back, over httpx or aiohttp."""
