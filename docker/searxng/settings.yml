# Only what differs from SearXNG's own defaults. The secret comes from SEARXNG_SECRET.
use_default_settings: true

search:
  formats: [html, json] # without json, every search by fansearch gets a 403

server:
  limiter: false # it would allow four JSON searches an hour
