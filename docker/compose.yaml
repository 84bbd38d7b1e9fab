# fansearch with its own SearXNG and Valkey. docs/self-hosting-searxng.md has the recipe.
name: fansearch

services:
  fansearch:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - 127.0.0.1:8765:8765
    environment:
      SEARXNG_INSTANCE_URL: http://searxng:8080
      FANSEARCH_STORE: redis://valkey:6379/0
      # Each name below is taken from your shell, or else from `--env-file`. No URL or proxy is,
      # so a stranger's file cannot send your keys elsewhere.
      FANSEARCH_API_TOKEN: # the server refuses to start without it
      FANSEARCH_SERVER_HOSTS:
      FANSEARCH_SERVER_CONCURRENCY:
      GEMINI_GROUNDING_API_KEY:
      GEMINI_API_KEY:
      GOOGLE_GENAI_API_KEY:
      SERPLY_API_KEY:
      SERPER_API_KEY:
      TAVILY_API_KEY:
      BRAVE_API_KEY:
      YOUDOTCOM_API_KEY:
      YDC_API_KEY:
      YOUCOM_API_KEY:
      EXA_API_KEY:
      OPENALEX_API_KEY:
      GEMINI_GROUNDING_MODEL:
      SERPLY_DEVICE:
      SERPLY_PROXY_LOCATION:
      FANSEARCH_PROVIDERS:
      FANSEARCH_EXCLUDE_PROVIDERS:
      FANSEARCH_EXTRA_PROVIDERS:
      FANSEARCH_DAILY_LIMITS:
      FANSEARCH_RATES:
      FANSEARCH_CACHE_SECONDS:
      FANSEARCH_RESOLVE_LINKS:
      FANSEARCH_WEIGHTS:
      FANSEARCH_COUNTRY:
      FANSEARCH_LANGUAGE:
      FANSEARCH_CONTACT_EMAIL:
      RESEARCH_USER_AGENT:
    depends_on:
      searxng:
        condition: service_started
      valkey:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 125s # the server gives requests in flight up to 120 s
    restart: unless-stopped

  searxng:
    image: docker.io/searxng/searxng:${SEARXNG_VERSION:-latest}
    # SearXNG exits without a secret, and its image makes none for a mounted settings.yml.
    entrypoint:
      - /bin/sh
      - -c
      - |
        export SEARXNG_SECRET="$${SEARXNG_SECRET:-$$(head -c 32 /dev/urandom | base64)}"
        exec /usr/local/searxng/entrypoint.sh
    ports:
      - 127.0.0.1:${SEARXNG_HOST_PORT:-8080}:8080 # nothing guards it, so loopback only
    environment:
      SEARXNG_SECRET:
      GRANIAN_HOST: 0.0.0.0 # the image's "::" crashes it where IPv6 is off
      FORCE_OWNERSHIP: "false" # or the image tries to take over the mounted file
    volumes:
      - ./searxng/settings.yml:/etc/searxng/settings.yml:ro,z
      - searxng-cache:/var/cache/searxng
    restart: unless-stopped

  valkey:
    image: docker.io/valkey/valkey:9-alpine
    command: [valkey-server, --appendonly, "yes"] # so that daily limits outlast a restart
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    volumes:
      - valkey-data:/data
    restart: unless-stopped

volumes:
  searxng-cache:
  valkey-data:
