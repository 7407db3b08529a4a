# Build from the repository's root: docker build --file deploy/Dockerfile --tag decision-broker .
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock LICENSE README.md ./
COPY proto proto
COPY broker broker
COPY tests/bench/load tests/bench/load
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --locked --release && mkdir /data

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /source/target/release/decision-broker /usr/local/bin/decision-broker
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
WORKDIR /data
VOLUME /data
EXPOSE 7411 7412
ENTRYPOINT ["decision-broker"]
CMD ["serve", "--grpc", "0.0.0.0:7411", "--http", "0.0.0.0:7412"]
