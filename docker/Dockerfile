# Build from the top of the checkout: docker build -f docker/Dockerfile -t fansearch .
FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN python -m venv /opt/fansearch && /opt/fansearch/bin/pip install --no-cache-dir ".[server,redis]"

FROM python:3.13-slim
RUN useradd --create-home --uid 10001 fansearch
COPY --from=build /opt/fansearch /opt/fansearch
ENV PATH=/opt/fansearch/bin:$PATH
USER 10001
WORKDIR /home/fansearch
EXPOSE 8765
# http.client, because it ignores the proxy variables.
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8765, timeout=4); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["fansearch"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8765"]
