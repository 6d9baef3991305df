; What an object file has in place of Python: errors go to tvm-ffi, and a trace to standard output.

@nothing = string ""
@separator = string ", "
@open = string "["
@close = string "]"
@as_int = string "%s%lld"
@as_unsigned = string "%s%llu"
@as_float = string "%s%.17g"
@as_pointer = string "%s%p"
@as_text = string "%s'%s'"
@as_tensor = string "%s<tensor>"
@as_other = string "%s<object>"

declare %Any @__xdsl_tir_import_uint64(ptr)
declare void @__xdsl_tir_export_uint64(ptr)
declare void @TVMFFIErrorSetRaised(ptr)
declare void @TVMFFIErrorSetRaisedFromCStr(ptr, ptr)
declare i32 @TVMFFIFunctionCreate(ptr, ptr, ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define void @__xdsl_tir_raise(ptr %kind, ptr %message, i32 %started) {
  %is.object = icmp eq ptr %kind, null
  br i1 %is.object, label %object, label %text
object:
  call void @TVMFFIErrorSetRaised(ptr %message)
  ret void
text:
  %missing = icmp eq ptr %message, null
  %words = select i1 %missing, ptr @nothing, ptr %message
  call void @TVMFFIErrorSetRaisedFromCStr(ptr %kind, ptr %words)
  ret void
}

define void @__xdsl_tir_from_caller(ptr %slot, ptr %value) {
  %any = call %Any @__xdsl_tir_import_uint64(ptr %slot)
  store %Any %any, ptr %value
  ret void
}

define void @__xdsl_tir_to_caller(ptr %slot) {
  call void @__xdsl_tir_export_uint64(ptr %slot)
  ret void
}

; There are no signal handlers to run, and so nothing that they could raise.
define i1 @__xdsl_tir_run_signal_handlers(ptr %raised) {
  ret i1 false
}

define void @__xdsl_tir_raise_interruption(ptr %raised) {
  ret void
}

define internal void @print(ptr %before, ptr %slot) {
start:
  %any = call %Any @__xdsl_tir_import_uint64(ptr %slot)
  %tag = extractvalue %Any %any, 0
  %payload = extractvalue %Any %any, 2
  switch i32 %tag, label %word [
    i32 $Tag_INT, label %int
    i32 $Tag_BOOL, label %int
    i32 $Tag_UINT64, label %unsigned
    i32 $Tag_FLOAT, label %float
    i32 $Tag_POINTER, label %pointer
    i32 $Tag_C_STRING, label %text
    i32 $Tag_TENSOR, label %tensor
  ]
int:
  br label %word
unsigned:
  br label %word
pointer:
  br label %word
text:
  br label %word
tensor:
  br label %word
word:
  %format = phi ptr [@as_other, %start], [@as_int, %int], [@as_unsigned, %unsigned], [@as_pointer, %pointer], [@as_text, %text], [@as_tensor, %tensor]
  call i32 (ptr, ...) @printf(ptr %format, ptr %before, i64 %payload)
  ret void
float:
  %real = bitcast i64 %payload to double
  call i32 (ptr, ...) @printf(ptr @as_float, ptr %before, double %real)
  ret void
}

define internal i32 @trace(ptr %self, ptr %slots, i32 %count, ptr %result) {
start:
  call i32 (ptr, ...) @printf(ptr @open)
  br label %next
next:
  %i = phi i32 [0, %start], [%following, %item]
  %before = phi ptr [@nothing, %start], [@separator, %item]
  %finished = icmp eq i32 %i, %count
  br i1 %finished, label %done, label %item
item:
  %following = add i32 %i, 1
  %slot = getelementptr %Any, ptr %slots, i32 %i
  call void @print(ptr %before, ptr %slot)
  br label %next
done:
  call i32 @puts(ptr @close)
  ret i32 0
}

; A new reference to the function that stands in for "tvm.default_trace_action".
define ptr @__xdsl_tir_default_trace() {
  %created = alloca ptr
  call i32 @TVMFFIFunctionCreate(ptr null, ptr @trace, ptr null, ptr %created)
  %function = load ptr, ptr %created
  ret ptr %function
}
