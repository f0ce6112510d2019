# Untested: it has not been built by a Docker engine. See docs/install.md.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /sqlserver ./cmd/sqlserver

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 emberhouse && install -d -o emberhouse -m 700 /data /files
COPY --from=build /sqlserver /usr/local/bin/sqlserver
USER 10001
# SQL may use the files in the working directory.
WORKDIR /files
ENV SQLSERVER_DATA=/data SQLSERVER_LISTEN=0.0.0.0:5432 SQLSERVER_HTTP=0.0.0.0:4040
VOLUME /data
EXPOSE 5432 4040
ENTRYPOINT ["sqlserver"]
