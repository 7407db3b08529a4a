version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: client-sdk/src/gen
    opt: [target=ts, import_extension=js]
