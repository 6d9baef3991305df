; A Python function as a packed function.
;
; This is native, and not a ctypes call-back, because ctypes prints and drops an exception that a
; signal raises as the call-back starts. Numbers are converted here, and the rest by Python code.

@tracer = external global i8
@_Py_NoneStruct = external global i8
@PyUnicode_Type = external global i8

@general_format = string "OOn"
@unprintable = string "?"

declare ptr @__xdsl_tir_to_python(ptr)
declare i1 @__xdsl_tir_pack_number(ptr, ptr)
declare void @__xdsl_tir_export_uint64(ptr)
declare void @PyErr_Clear()
declare void @PyErr_Fetch(ptr, ptr, ptr)
declare void @PyErr_NormalizeException(ptr, ptr, ptr)
declare i32 @PyException_SetTraceback(ptr, ptr)
declare i32 @PyGILState_Ensure()
declare void @PyGILState_Release(i32)
declare ptr @PyObject_CallFunction(ptr, ptr, ...)
declare ptr @PyObject_CallObject(ptr, ptr)
declare ptr @PyObject_Str(ptr)
declare ptr @PyTuple_GetItem(ptr, i64)
declare ptr @PyTuple_New(i64)
declare i32 @PyTuple_SetItem(ptr, i64, ptr)
declare ptr @PyType_GetName(ptr)
declare ptr @PyUnicode_AsUTF8AndSize(ptr, ptr)
declare void @Py_DecRef(ptr)
declare void @Py_IncRef(ptr)
declare i32 @Py_IsInitialized()
declare i32 @TVMFFIErrorCreateWithCauseAndExtraContext(ptr, ptr, ptr, ptr, ptr, ptr)
declare void @TVMFFIErrorSetRaised(ptr)
declare i32 @TVMFFIFunctionCreate(ptr, ptr, ptr, ptr)
declare i32 @TVMFFIObjectCreateOpaque(ptr, i32, ptr, ptr)
declare i32 @TVMFFIObjectDecRef(ptr)
declare i32 @TVMFFIStringFromByteArray(ptr, ptr)

; Drops a reference to a Python object, from any thread.
define internal void @drop(ptr %object) {
  %running = call i32 @Py_IsInitialized()
  %ended = icmp eq i32 %running, 0
  br i1 %ended, label %done, label %alive
alive:
  %gil = call i32 @PyGILState_Ensure()
  call void @Py_DecRef(ptr %object)
  call void @PyGILState_Release(i32 %gil)
  br label %done
done:
  ret void
}

; A tvm-ffi object that takes over a reference to a Python object.
define internal ptr @opaque(ptr %object) {
  %created = alloca ptr
  call i32 @TVMFFIObjectCreateOpaque(ptr %object, i32 $Tag_PYTHON_OBJECT, ptr @drop, ptr %created)
  %handle = load ptr, ptr %created
  ret ptr %handle
}

; Points `bytes` at the text of a str, which may be null after a failure.
define internal void @view_text(ptr %string, ptr %bytes) {
start:
  %size = getelementptr %Bytes, ptr %bytes, i64 0, i32 1
  %missing = icmp eq ptr %string, null
  br i1 %missing, label %failed, label %encode
encode:
  %data = call ptr @PyUnicode_AsUTF8AndSize(ptr %string, ptr %size)
  store ptr %data, ptr %bytes
  %invalid = icmp eq ptr %data, null
  br i1 %invalid, label %failed, label %done
failed:
  call void @PyErr_Clear()
  store %Bytes { ptr @unprintable, i64 1 }, ptr %bytes
  br label %done
done:
  ret void
}

; Turns the pending exception into tvm-ffi's pending error, which holds the exception itself.
define internal void @raise_in_ffi() {
  %type.slot = alloca ptr
  %value.slot = alloca ptr
  %traceback.slot = alloca ptr
  %kind = alloca %Bytes
  %message = alloca %Bytes
  %backtrace = alloca %Bytes
  %error.slot = alloca ptr
  call void @PyErr_Fetch(ptr %type.slot, ptr %value.slot, ptr %traceback.slot)
  call void @PyErr_NormalizeException(ptr %type.slot, ptr %value.slot, ptr %traceback.slot)
  %type = load ptr, ptr %type.slot
  %value = load ptr, ptr %value.slot
  %traceback = load ptr, ptr %traceback.slot
  %untraced = icmp eq ptr %traceback, null
  %frames = select i1 %untraced, ptr @_Py_NoneStruct, ptr %traceback
  call i32 @PyException_SetTraceback(ptr %value, ptr %frames)
  %name = call ptr @PyType_GetName(ptr %type)
  call void @view_text(ptr %name, ptr %kind)
  %text = call ptr @PyObject_Str(ptr %value)
  call void @view_text(ptr %text, ptr %message)
  store %Bytes { ptr @unprintable, i64 0 }, ptr %backtrace
  %context = call ptr @opaque(ptr %value)
  store ptr null, ptr %error.slot
  call i32 @TVMFFIErrorCreateWithCauseAndExtraContext(ptr %kind, ptr %message, ptr %backtrace, ptr null, ptr %context, ptr %error.slot)
  %error = load ptr, ptr %error.slot
  call void @TVMFFIErrorSetRaised(ptr %error)
  call i32 @TVMFFIObjectDecRef(ptr %error)
  call i32 @TVMFFIObjectDecRef(ptr %context)
  call void @Py_DecRef(ptr %text)
  call void @Py_DecRef(ptr %name)
  call void @Py_DecRef(ptr %traceback)
  call void @Py_DecRef(ptr %type)
  ret void
}

; Takes over the reference to `value`. What is not none, a number or a str travels as an object.
define internal void @pack_result(ptr %value, ptr %result) {
  %bytes = alloca %Bytes
  %is.none = icmp eq ptr %value, @_Py_NoneStruct
  br i1 %is.none, label %done, label %number
number:
  %packed = call i1 @__xdsl_tir_pack_number(ptr %value, ptr %result)
  br i1 %packed, label %export, label %other
export:
  call void @__xdsl_tir_export_uint64(ptr %result)
  br label %done
other:
  store %Any zeroinitializer, ptr %result
  %type.field = getelementptr i8, ptr %value, i64 $type_offset
  %type = load ptr, ptr %type.field
  %is.text = icmp eq ptr %type, @PyUnicode_Type
  br i1 %is.text, label %text, label %object
text:
  call void @view_text(ptr %value, ptr %bytes)
  call i32 @TVMFFIStringFromByteArray(ptr %bytes, ptr %result)
  br label %done
object:
  %handle = call ptr @opaque(ptr %value)
  %payload = ptrtoint ptr %handle to i64
  %any = insertvalue %Any { i32 $Tag_PYTHON_OBJECT, i32 0, i64 0 }, i64 %payload, 2
  store %Any %any, ptr %result
  ret void
done:
  call void @Py_DecRef(ptr %value)
  ret void
}

; `self` is a tuple: a function of the arguments, and one for when some are not numbers. That one
; takes the first, the arguments with None for each of those, and the address of the slots.
define internal i32 @call_python(ptr %self, ptr %slots, i32 %count, ptr %result) {
start:
  %gil = call i32 @PyGILState_Ensure()
  %length = zext i32 %count to i64
  %arguments = call ptr @PyTuple_New(i64 %length)
  %no.tuple = icmp eq ptr %arguments, null
  br i1 %no.tuple, label %raised, label %next

next:
  %i = phi i64 [0, %start], [%following, %argument]
  %simple = phi i1 [true, %start], [%still.simple, %argument]
  %finished = icmp eq i64 %i, %length
  br i1 %finished, label %choose, label %argument

argument:
  %following = add i64 %i, 1
  %slot = getelementptr %Any, ptr %slots, i64 %i
  %object = call ptr @__xdsl_tir_to_python(ptr %slot)
  call i32 @PyTuple_SetItem(ptr %arguments, i64 %i, ptr %object)
  %converted = icmp ne ptr %object, @_Py_NoneStruct
  %still.simple = and i1 %simple, %converted
  br label %next

choose:
  %function = call ptr @PyTuple_GetItem(ptr %self, i64 0)
  br i1 %simple, label %direct, label %general

direct:
  %direct.value = call ptr @PyObject_CallObject(ptr %function, ptr %arguments)
  br label %called

general:
  %converter = call ptr @PyTuple_GetItem(ptr %self, i64 1)
  %general.value = call ptr (ptr, ptr, ...) @PyObject_CallFunction(ptr %converter, ptr @general_format, ptr %function, ptr %arguments, ptr %slots)
  br label %called

called:
  %value = phi ptr [%direct.value, %direct], [%general.value, %general]
  call void @Py_DecRef(ptr %arguments)
  %failed = icmp eq ptr %value, null
  br i1 %failed, label %raised, label %returned

returned:
  call void @pack_result(ptr %value, ptr %result)
  call void @PyGILState_Release(i32 %gil)
  ret i32 0

raised:
  call void @raise_in_ffi()
  call void @PyGILState_Release(i32 %gil)
  ret i32 -1
}

; A new packed function. The caller holds the GIL.
define ptr @wrap_python(ptr %self) {
  %created = alloca ptr
  call void @Py_IncRef(ptr %self)
  call i32 @TVMFFIFunctionCreate(ptr %self, ptr @call_python, ptr @drop, ptr %created)
  %function = load ptr, ptr %created
  ret ptr %function
}

define ptr @__xdsl_tir_default_trace() {
  %gil = call i32 @PyGILState_Ensure()
  %function = call ptr @wrap_python(ptr @tracer)
  call void @PyGILState_Release(i32 %gil)
  ret ptr %function
}
