package record

// ProtoKey is the setting that holds the compiled types of a .proto file.
const ProtoKey = "proto"
