FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make build VERSION="$VERSION" && mkdir -p /writable/data /writable/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /writable/ /
COPY --from=build /src/bin/leaderboard /usr/local/bin/
USER 65532:65532
# With DATA_DIR empty, serve refuses to start until it is given DATABASE_URL, or
# DATA_DIR=/data on a volume. A default would keep the log in the container and
# lose it with the container.
ENV PATH=/usr/local/bin HTTP_ADDR=0.0.0.0:3000 DATA_DIR=""
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["leaderboard", "health"]
ENTRYPOINT ["leaderboard"]
CMD ["serve"]
