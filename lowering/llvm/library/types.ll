; tvm-ffi's tagged value: the tag, padding, the payload.
%Any = type { i32, i32, i64 }

; Data, device type, device, rank, element type, shape, strides, byte offset.
%DLTensor = type { ptr, i32, i32, i32, i32, ptr, ptr, i64 }

; `TVMFFIByteArray`.
%Bytes = type { ptr, i64 }

