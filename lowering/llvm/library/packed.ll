; Calls to the functions of tvm-ffi's global registry. Those that take a state give true on failure.

; A function that this call has looked up: the next one, its name, and a counted reference to it.
%Callee = type { ptr, ptr, ptr }

; `DLManagedTensor`.
%Managed = type { %DLTensor, ptr, ptr }

@default_trace = string "tvm.default_trace_action"
@python_print = string "xdsl_tir.print"
@memory_error = string "MemoryError"
@runtime_error = string "RuntimeError"
@value_error = string "ValueError"
@exhausted = string "%sthere is no memory to call '%s'"
@unknown = string "%sthere is no packed function '%s'"
@silent = string "%s'%s' failed, and left no error"
@nothing_pending = string "%stvm_throw_last_error found no pending error"
@mismatch = string "%s'%s' returned something that is not a value of %s"

declare ptr @__xdsl_tir_allocate(ptr, i64, i64, i1)
declare ptr @__xdsl_tir_check_scalar(i64, i64, i64, ptr, ptr)
declare ptr @__xdsl_tir_default_trace()
declare %Bytes @TVMFFIBigIntGetContentByteArray(ptr)
declare i32 @TVMFFIBigIntFromByteArray(ptr, ptr)
declare void @TVMFFIErrorMoveFromRaised(ptr)
declare i32 @TVMFFIFunctionCall(ptr, ptr, i32, ptr)
declare i32 @TVMFFIFunctionGetGlobal(ptr, ptr)
declare i32 @TVMFFIObjectDecRef(ptr)
declare i32 @TVMFFITensorFromDLPack(ptr, i32, i32, ptr)
declare i32 @asprintf(ptr, ptr, ...)
declare void @free(ptr)
declare ptr @malloc(i64)
declare i32 @strcmp(ptr, ptr)
declare i64 @strlen(ptr)

define internal void @fail(ptr %state, ptr %kind, ptr %format, ptr %where, ptr %name, ptr %detail) {
  %kind.field = getelementptr i8, ptr %state, i64 $State_KIND
  store ptr %kind, ptr %kind.field
  %message = getelementptr i8, ptr %state, i64 $State_MESSAGE
  call i32 (ptr, ptr, ...) @asprintf(ptr %message, ptr %format, ptr %where, ptr %name, ptr %detail)
  ret void
}

; Moves this thread's pending error into the state. If there is none, `format` says so.
define internal void @take_error(ptr %state, ptr %format, ptr %where, ptr %name) {
  %field = getelementptr i8, ptr %state, i64 $State_MESSAGE
  store ptr null, ptr %field
  call void @TVMFFIErrorMoveFromRaised(ptr %field)
  %error = load ptr, ptr %field
  %none = icmp eq ptr %error, null
  br i1 %none, label %invent, label %keep
invent:
  call void @fail(ptr %state, ptr @runtime_error, ptr %format, ptr %where, ptr %name, ptr null)
  ret void
keep:
  %drop = getelementptr i8, ptr %state, i64 $State_DROP_ERROR
  store ptr @TVMFFIObjectDecRef, ptr %drop
  ret void
}

define i1 @__xdsl_tir_throw_last_error(ptr %state, ptr %where) {
  call void @take_error(ptr %state, ptr @nothing_pending, ptr %where, ptr null)
  ret i1 true
}

; Turns a UINT64 into what tvm-ffi has for it: an int, or from 2^63 up a counted big int.
define void @__xdsl_tir_export_uint64(ptr %slot) {
  %words = alloca [2 x i64]
  %bytes = alloca %Bytes
  %any = load %Any, ptr %slot
  %tag = extractvalue %Any %any, 0
  %ours = icmp eq i32 %tag, $Tag_UINT64
  br i1 %ours, label %convert, label %done
convert:
  %value = extractvalue %Any %any, 2
  %content = insertvalue [2 x i64] zeroinitializer, i64 %value, 0
  store [2 x i64] %content, ptr %words
  %view = insertvalue %Bytes { ptr null, i64 16 }, ptr %words, 0
  store %Bytes %view, ptr %bytes
  store %Any zeroinitializer, ptr %slot
  call i32 @TVMFFIBigIntFromByteArray(ptr %bytes, ptr %slot)
  br label %done
done:
  ret void
}

; The value in `slot`, but as a UINT64 if it is a big int that fits one.
define %Any @__xdsl_tir_import_uint64(ptr %slot) {
  %any = load %Any, ptr %slot
  %tag = extractvalue %Any %any, 0
  %big = icmp eq i32 %tag, $Tag_BIG_INT
  br i1 %big, label %measure, label %same
measure:
  %content = call %Bytes @TVMFFIBigIntGetContentByteArray(ptr %slot)
  %size = extractvalue %Bytes %content, 1
  %two.words = icmp eq i64 %size, 16
  br i1 %two.words, label %read, label %same
read:
  %data = extractvalue %Bytes %content, 0
  %words = load [2 x i64], ptr %data
  %high = extractvalue [2 x i64] %words, 1
  %fits = icmp eq i64 %high, 0
  br i1 %fits, label %narrow, label %same
narrow:
  %low = extractvalue [2 x i64] %words, 0
  %result = insertvalue %Any { i32 $Tag_UINT64, i32 0, i64 0 }, i64 %low, 2
  ret %Any %result
same:
  ret %Any %any
}

; A tensor object, which is what TVM's functions and DLPack need. It has its own copy of the shape.
define internal ptr @wrap_tensor(ptr %address) {
  %object = alloca ptr
  store ptr null, ptr %object
  %tensor = load %DLTensor, ptr %address
  %ndim = extractvalue %DLTensor %tensor, 3
  %rank = zext i32 %ndim to i64
  %bytes = shl i64 %rank, 3
  %both = shl i64 %rank, 4
  %size = add i64 %both, 64
  %managed = call ptr @malloc(i64 %size)
  %exhausted = icmp eq ptr %managed, null
  br i1 %exhausted, label %done, label %copy
copy:
  %shape = getelementptr %Managed, ptr %managed, i64 1
  %strides = getelementptr i8, ptr %shape, i64 %bytes
  %given.shape = extractvalue %DLTensor %tensor, 5
  %given.strides = extractvalue %DLTensor %tensor, 6
  %compact = icmp eq ptr %given.strides, null
  %stride.bytes = select i1 %compact, i64 0, i64 %bytes
  %own.strides = select i1 %compact, ptr null, ptr %strides
  call void @llvm.memcpy(ptr %shape, ptr %given.shape, i64 %bytes, i1 false)
  call void @llvm.memcpy(ptr %strides, ptr %given.strides, i64 %stride.bytes, i1 false)
  %t0 = insertvalue %DLTensor %tensor, ptr %shape, 5
  %t1 = insertvalue %DLTensor %t0, ptr %own.strides, 6
  %whole = insertvalue %Managed { %DLTensor zeroinitializer, ptr null, ptr @free }, %DLTensor %t1, 0
  store %Managed %whole, ptr %managed
  call i32 @TVMFFITensorFromDLPack(ptr %managed, i32 0, i32 0, ptr %object)
  br label %done
done:
  %result = load ptr, ptr %object
  ret ptr %result
}

; Copies an argument as the callee takes it. If that changes its tag to a counted one, we own it.
define internal void @export(ptr %from, ptr %to) {
  %any = load %Any, ptr %from
  store %Any %any, ptr %to
  call void @__xdsl_tir_export_uint64(ptr %to)
  %tag = extractvalue %Any %any, 0
  %is.tensor = icmp eq i32 %tag, $Tag_DLTENSOR
  br i1 %is.tensor, label %wrap, label %done
wrap:
  %payload = extractvalue %Any %any, 2
  %address = inttoptr i64 %payload to ptr
  %object = call ptr @wrap_tensor(ptr %address)
  %failed = icmp eq ptr %object, null
  br i1 %failed, label %done, label %replace
replace:
  %handle = ptrtoint ptr %object to i64
  %wrapped = insertvalue %Any { i32 $Tag_TENSOR, i32 0, i64 0 }, i64 %handle, 2
  store %Any %wrapped, ptr %to
  br label %done
done:
  ret void
}

; Drops the reference in `slot`, if it is counted and does not have the tag `borrowed`.
define internal void @release(ptr %slot, i32 %borrowed) {
  %tag = load i32, ptr %slot
  %counted = icmp sge i32 %tag, $Tag_FIRST_OBJECT
  %made = icmp ne i32 %tag, %borrowed
  %owned = and i1 %counted, %made
  br i1 %owned, label %drop, label %done
drop:
  %payload = getelementptr %Any, ptr %slot, i64 0, i32 2
  %object = load ptr, ptr %payload
  store ptr null, ptr %payload
  call i32 @TVMFFIObjectDecRef(ptr %object)
  br label %done
done:
  ret void
}

; The function of a name, or null after a failure. A call asks the registry once for each.
define internal ptr @find(ptr %state, ptr %where, ptr %name) {
start:
  %bytes = alloca %Bytes
  %found = alloca ptr
  %list = getelementptr i8, ptr %state, i64 $State_CALLEES
  br label %next

next:
  %link = phi ptr [%list, %start], [%node, %compare]
  %node = load ptr, ptr %link
  %end = icmp eq ptr %node, null
  br i1 %end, label %prepare, label %compare

compare:
  %callee = load %Callee, ptr %node
  %known.name = extractvalue %Callee %callee, 1
  %same = icmp eq ptr %known.name, %name
  br i1 %same, label %known, label %next

known:
  %known.function = extractvalue %Callee %callee, 2
  ret ptr %known.function

prepare:
  %new = call ptr @__xdsl_tir_allocate(ptr %state, i64 24, i64 8, i1 true)
  %no.memory = icmp eq ptr %new, null
  br i1 %no.memory, label %exhausted, label %ask

exhausted:
  call void @fail(ptr %state, ptr @memory_error, ptr @exhausted, ptr %where, ptr %name, ptr null)
  ret ptr null

ask:
  %length = call i64 @strlen(ptr %name)
  %b0 = insertvalue %Bytes poison, ptr %name, 0
  %b1 = insertvalue %Bytes %b0, i64 %length, 1
  store %Bytes %b1, ptr %bytes
  store ptr null, ptr %found
  call i32 @TVMFFIFunctionGetGlobal(ptr %bytes, ptr %found)
  %registered = load ptr, ptr %found
  %missing = icmp eq ptr %registered, null
  br i1 %missing, label %substitute, label %remember

substitute: ; Registering this name ourselves would make `import tvm` fail.
  %order = call i32 @strcmp(ptr %name, ptr @default_trace)
  %is.trace = icmp eq i32 %order, 0
  %print.order = call i32 @strcmp(ptr %name, ptr @python_print)
  %is.print = icmp eq i32 %print.order, 0
  %is.ours = or i1 %is.trace, %is.print
  br i1 %is.ours, label %trace, label %unknown

trace:
  %ours = call ptr @__xdsl_tir_default_trace()
  br label %remember

unknown:
  call void @fail(ptr %state, ptr @value_error, ptr @unknown, ptr %where, ptr %name, ptr null)
  ret ptr null

remember:
  %function = phi ptr [%registered, %ask], [%ours, %trace]
  %c0 = insertvalue %Callee zeroinitializer, ptr %name, 1
  %c1 = insertvalue %Callee %c0, ptr %function, 2
  store %Callee %c1, ptr %new
  store ptr %new, ptr %link
  %drop = getelementptr i8, ptr %state, i64 $State_DROP_CALLEE
  store ptr @TVMFFIObjectDecRef, ptr %drop
  ret ptr %function
}

; Calls with `count` slots. The next receives the result, or only the tag of one that is counted.
define i1 @__xdsl_tir_call_packed(ptr %state, ptr %where, ptr %name, ptr %slots, i32 %count) noinline {
start:
  %arguments = alloca %Any, i32 %count
  %function = call ptr @find(ptr %state, ptr %where, ptr %name)
  %missing = icmp eq ptr %function, null
  br i1 %missing, label %failed, label %next.export

next.export:
  %i = phi i32 [0, %start], [%i.next, %export]
  %slot = getelementptr %Any, ptr %slots, i32 %i
  %exported = icmp eq i32 %i, %count
  br i1 %exported, label %call, label %export

export:
  %i.next = add i32 %i, 1
  %argument = getelementptr %Any, ptr %arguments, i32 %i
  call void @export(ptr %slot, ptr %argument)
  br label %next.export

call:
  store %Any zeroinitializer, ptr %slot
  %status = call i32 @TVMFFIFunctionCall(ptr %function, ptr %arguments, i32 %count, ptr %slot)
  br label %next.release

next.release:
  %j = phi i32 [0, %call], [%j.next, %release]
  %released = icmp eq i32 %j, %count
  br i1 %released, label %conclude, label %release

release:
  %j.next = add i32 %j, 1
  %original = getelementptr %Any, ptr %slots, i32 %j
  %original.tag = load i32, ptr %original
  %copy = getelementptr %Any, ptr %arguments, i32 %j
  call void @release(ptr %copy, i32 %original.tag)
  br label %next.release

conclude:
  %succeeded = icmp eq i32 %status, 0
  br i1 %succeeded, label %keep, label %raised

keep:
  %result = call %Any @__xdsl_tir_import_uint64(ptr %slot)
  call void @release(ptr %slot, i32 $Tag_NONE)
  %tag = extractvalue %Any %result, 0
  %narrowed = icmp eq i32 %tag, $Tag_UINT64
  %released.result = load %Any, ptr %slot
  %final = select i1 %narrowed, %Any %result, %Any %released.result
  store %Any %final, ptr %slot
  ret i1 false

raised:
  call void @take_error(ptr %state, ptr @silent, ptr %where, ptr %name)
  br label %failed

failed:
  ret i1 true
}

; Checks a result as an argument of the same type would be, except that none is 0.
define i1 @__xdsl_tir_convert_result(ptr %state, ptr %where, ptr %name, ptr %type, ptr %slot, i64 %kind, i64 %low, i64 %high, ptr %word) {
  store i64 0, ptr %word
  %tag = load i32, ptr %slot
  %none = icmp eq i32 %tag, $Tag_NONE
  br i1 %none, label %accept, label %check
check:
  %fault = call ptr @__xdsl_tir_check_scalar(i64 %kind, i64 %low, i64 %high, ptr %slot, ptr %word)
  %fits = icmp eq ptr %fault, null
  br i1 %fits, label %accept, label %refuse
accept:
  ret i1 false
refuse:
  call void @fail(ptr %state, ptr %fault, ptr @mismatch, ptr %where, ptr %name, ptr %type)
  ret i1 true
}
