FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# git is for leagues.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --home-dir /data dohyo
COPY --from=build /source/target/release/dohyo /usr/local/bin/dohyo
USER 10001
WORKDIR /data
# Settings, the database and downloaded models all live in the volume.
ENV DOHYO_HOME=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["dohyo"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
