version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: client-sdk/src/broker/gen
    opt: [target=ts, import_extension=js]
