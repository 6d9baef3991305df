; Generated from callbacks.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.TVMFFIByteArray = type { ptr, i64 }
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }

@tracer = external global %struct.PyObject, align 1
@_Py_NoneStruct = external global %struct.PyObject, align 1
@.str = private unnamed_addr constant [4 x i8] c"OOn\00", align 1
@PyUnicode_Type = external global %struct.PyObject, align 1
@.str.1 = private unnamed_addr constant [2 x i8] c"?\00", align 1
@.str.2 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@__const.move_exception_to_ffi.backtrace = private unnamed_addr constant %struct.TVMFFIByteArray { ptr @.str.2, i64 0 }, align 8

define ptr @wrap_python(ptr %self) local_unnamed_addr #0 {
entry:
  %function = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %function) #5
  store ptr null, ptr %function, align 8
  tail call void @Py_IncRef(ptr %self) #5
  %call1 = call i32 @TVMFFIFunctionCreate(ptr %self, ptr nonnull @call_python, ptr nonnull @release_python_object, ptr nonnull %function) #5
  %0 = load ptr, ptr %function, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %function) #5
  ret ptr %0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @TVMFFIFunctionCreate(ptr, ptr, ptr, ptr) local_unnamed_addr #2

define internal range(i32 -1, 1) i32 @call_python(ptr %self, ptr %slots, i32 %count, ptr %result) #0 {
entry:
  %opaque.i.i8 = alloca ptr, align 8
  %size.i12.i = alloca i64, align 8
  %size.i.i9 = alloca i64, align 8
  %type.i = alloca ptr, align 8
  %exception.i = alloca ptr, align 8
  %traceback.i = alloca ptr, align 8
  %kind.i = alloca %struct.TVMFFIByteArray, align 8
  %message.i = alloca %struct.TVMFFIByteArray, align 8
  %backtrace.i = alloca %struct.TVMFFIByteArray, align 8
  %error.i = alloca ptr, align 8
  %opaque.i.i = alloca ptr, align 8
  %size.i.i = alloca i64, align 8
  %text.i = alloca %struct.TVMFFIByteArray, align 8
  %call = tail call i32 @PyGILState_Ensure() #5
  %conv.i = sext i32 %count to i64
  %call.i = tail call ptr @PyTuple_New(i64 %conv.i) #5
  %tobool.not.i = icmp eq ptr %call.i, null
  br i1 %tobool.not.i, label %call_with_slots.exit, label %for.cond.preheader.i

for.cond.preheader.i:
  %cmp73.i = icmp sgt i32 %count, 0
  br i1 %cmp73.i, label %for.body.preheader.i, label %for.cond.cleanup.i

for.body.preheader.i:
  %wide.trip.count.i = zext nneg i32 %count to i64
  br label %for.body.i

for.cond.cleanup.i:
  %has_others.0.lcssa.i = phi i1 [ false, %for.cond.preheader.i ], [ %tobool19.i, %land.end.i ]
  %has_tensors.0.lcssa.i = phi i1 [ false, %for.cond.preheader.i ], [ %or67.i, %land.end.i ]
  %call23.i = tail call ptr @PyTuple_GetItem(ptr %self, i64 0) #5
  %call24.i = tail call ptr @PyTuple_GetItem(ptr %self, i64 1) #5
  br i1 %has_tensors.0.lcssa.i, label %cond.true.i, label %cond.end.i

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.preheader.i ], [ %indvars.iv.next.i, %land.end.i ]
  %has_tensors.076.i = phi i1 [ false, %for.body.preheader.i ], [ %or67.i, %land.end.i ]
  %has_others.075.i = phi i1 [ false, %for.body.preheader.i ], [ %tobool19.i, %land.end.i ]
  %arrayidx.i = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots, i64 %indvars.iv.i
  %call2.i = tail call ptr @__xdsl_tir_to_python(ptr %arrayidx.i) #5
  %0 = load i32, ptr %arrayidx.i, align 8
  switch i32 %0, label %tensor_in.exit.i [
    i32 70, label %if.then.i.i
    i32 7, label %cond.true.i.i
  ]

if.then.i.i:
  br label %tensor_in.exit.i

cond.true.i.i:
  %1 = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %2 = load ptr, ptr %1, align 8
  %3 = icmp ne ptr %2, null
  br label %tensor_in.exit.i

tensor_in.exit.i:
  %retval.0.i.i = phi i1 [ true, %if.then.i.i ], [ %3, %cond.true.i.i ], [ false, %for.body.i ]
  %or67.i = or i1 %has_tensors.076.i, %retval.0.i.i
  %cmp10.i = icmp eq ptr %call2.i, @_Py_NoneStruct
  br i1 %cmp10.i, label %land.rhs.i, label %land.end.i

land.rhs.i:
  switch i32 %0, label %land.end.i [
    i32 70, label %if.then.i70.i
    i32 7, label %cond.true.i68.i
  ]

if.then.i70.i:
  br label %land.end.i

cond.true.i68.i:
  %4 = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %5 = load ptr, ptr %4, align 8
  %6 = icmp eq ptr %5, null
  %7 = zext i1 %6 to i32
  br label %land.end.i

land.end.i:
  %land.ext.i = phi i32 [ 0, %tensor_in.exit.i ], [ 0, %if.then.i70.i ], [ %7, %cond.true.i68.i ], [ 1, %land.rhs.i ]
  %conv17.i = zext i1 %has_others.075.i to i32
  %or18.i = or i32 %land.ext.i, %conv17.i
  %tobool19.i = icmp ne i32 %or18.i, 0
  %call22.i = tail call i32 @PyTuple_SetItem(ptr nonnull %call.i, i64 %indvars.iv.i, ptr %call2.i) #5
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %for.cond.cleanup.i, label %for.body.i, !llvm.loop !3

cond.true.i:
  %call27.i = tail call ptr @lend_tensors(ptr %slots, i32 %count, ptr nonnull %call.i) #5
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %call27.i, %cond.true.i ], [ null, %for.cond.cleanup.i ]
  %tobool28.i = icmp eq ptr %cond.i, null
  %or.cond.i = select i1 %tobool28.i, i1 %has_tensors.0.lcssa.i, i1 false
  br i1 %or.cond.i, label %if.end39.i, label %if.then30.i

if.then30.i:
  br i1 %has_others.0.lcssa.i, label %cond.true33.i, label %cond.false35.i

cond.true33.i:
  %8 = ptrtoint ptr %slots to i64
  %call34.i = tail call ptr (ptr, ptr, ...) @PyObject_CallFunction(ptr %call24.i, ptr nonnull @.str, ptr %call23.i, ptr nonnull %call.i, i64 %8) #5
  br label %if.end39.i

cond.false35.i:
  %call36.i = tail call ptr @PyObject_CallObject(ptr %call23.i, ptr nonnull %call.i) #5
  br label %if.end39.i

if.end39.i:
  %value.0.i = phi ptr [ null, %cond.end.i ], [ %call34.i, %cond.true33.i ], [ %call36.i, %cond.false35.i ]
  br i1 %tobool28.i, label %if.end42.i, label %if.then41.i

if.then41.i:
  tail call void @end_loan(ptr nonnull %cond.i) #5
  br label %if.end42.i

if.end42.i:
  tail call void @Py_DecRef(ptr nonnull %call.i) #5
  br label %call_with_slots.exit

call_with_slots.exit:
  %retval.0.i = phi ptr [ %value.0.i, %if.end42.i ], [ null, %entry ]
  %tobool.not = icmp eq ptr %retval.0.i, null
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %cmp.i = icmp eq ptr %retval.0.i, @_Py_NoneStruct
  br i1 %cmp.i, label %pack_result.exit, label %if.end.i

if.end.i:
  %call.i6 = tail call i1 @__xdsl_tir_pack_number(ptr nonnull %retval.0.i, ptr %result) #5
  br i1 %call.i6, label %if.then1.i, label %if.else.i

if.then1.i:
  tail call void @__xdsl_tir_export_uint64(ptr %result) #5
  br label %pack_result.exit

if.else.i:
  %call.i.i = tail call ptr @PyObject_Type(ptr nonnull %retval.0.i) #5
  tail call void @Py_DecRef(ptr %call.i.i) #5
  %cmp3.i = icmp eq ptr %call.i.i, @PyUnicode_Type
  br i1 %cmp3.i, label %if.then4.i, label %if.else7.i

if.then4.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %text.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i.i) #5
  %call.i23.i = call ptr @PyUnicode_AsUTF8AndSize(ptr nonnull %retval.0.i, ptr nonnull %size.i.i) #5
  %tobool1.not.i.i = icmp eq ptr %call.i23.i, null
  br i1 %tobool1.not.i.i, label %if.end.i.i, label %if.then.i.i7

if.then.i.i7:
  %9 = load i64, ptr %size.i.i, align 8
  br label %text_of.exit.i

if.end.i.i:
  call void @PyErr_Clear() #5
  br label %text_of.exit.i

text_of.exit.i:
  %retval.sroa.0.0.i.i = phi ptr [ %call.i23.i, %if.then.i.i7 ], [ @.str.1, %if.end.i.i ]
  %retval.sroa.3.0.i.i = phi i64 [ %9, %if.then.i.i7 ], [ 1, %if.end.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i.i) #5
  store ptr %retval.sroa.0.0.i.i, ptr %text.i, align 8
  %10 = getelementptr inbounds nuw i8, ptr %text.i, i64 8
  store i64 %retval.sroa.3.0.i.i, ptr %10, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %result, i8 0, i64 16, i1 false)
  %call6.i = call i32 @TVMFFIStringFromByteArray(ptr nonnull %text.i, ptr nonnull %result) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %text.i) #5
  br label %pack_result.exit

if.else7.i:
  tail call void @Py_IncRef(ptr nonnull %retval.0.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %opaque.i.i) #5
  store ptr null, ptr %opaque.i.i, align 8
  %call.i24.i = call i32 @TVMFFIObjectCreateOpaque(ptr nonnull %retval.0.i, i32 74, ptr nonnull @release_python_object, ptr nonnull %opaque.i.i) #5
  %11 = load ptr, ptr %opaque.i.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %opaque.i.i) #5
  store i32 74, ptr %result, align 8
  %.compoundliteral8.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %result, i64 4
  store i32 0, ptr %.compoundliteral8.sroa.2.0..sroa_idx.i, align 4
  %.compoundliteral8.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %result, i64 8
  store ptr %11, ptr %.compoundliteral8.sroa.3.0..sroa_idx.i, align 8
  br label %pack_result.exit

pack_result.exit:
  call void @Py_DecRef(ptr nonnull %retval.0.i) #5
  br label %if.end

if.else:
  call void @llvm.lifetime.start.p0(ptr nonnull %type.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %exception.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %traceback.i) #5
  call void @PyErr_Fetch(ptr nonnull %type.i, ptr nonnull %exception.i, ptr nonnull %traceback.i) #5
  call void @PyErr_NormalizeException(ptr nonnull %type.i, ptr nonnull %exception.i, ptr nonnull %traceback.i) #5
  %12 = load ptr, ptr %exception.i, align 8
  %13 = load ptr, ptr %traceback.i, align 8
  %tobool.not.i10 = icmp eq ptr %13, null
  %cond.i11 = select i1 %tobool.not.i10, ptr @_Py_NoneStruct, ptr %13
  %call.i12 = call i32 @PyException_SetTraceback(ptr %12, ptr nonnull %cond.i11) #5
  %14 = load ptr, ptr %type.i, align 8
  %call1.i = call ptr @PyType_GetName(ptr %14) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %kind.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i.i9) #5
  %tobool.not.i.i = icmp eq ptr %call1.i, null
  br i1 %tobool.not.i.i, label %cond.end.i.i, label %cond.true.i.i13

cond.true.i.i13:
  %call.i.i14 = call ptr @PyUnicode_AsUTF8AndSize(ptr nonnull %call1.i, ptr nonnull %size.i.i9) #5
  br label %cond.end.i.i

cond.end.i.i:
  %cond.i.i = phi ptr [ %call.i.i14, %cond.true.i.i13 ], [ null, %if.else ]
  %tobool1.not.i.i15 = icmp eq ptr %cond.i.i, null
  br i1 %tobool1.not.i.i15, label %if.end.i.i21, label %if.then.i.i16

if.then.i.i16:
  %15 = load i64, ptr %size.i.i9, align 8
  br label %text_of.exit.i17

if.end.i.i21:
  call void @PyErr_Clear() #5
  br label %text_of.exit.i17

text_of.exit.i17:
  %retval.sroa.0.0.i.i18 = phi ptr [ %cond.i.i, %if.then.i.i16 ], [ @.str.1, %if.end.i.i21 ]
  %retval.sroa.3.0.i.i19 = phi i64 [ %15, %if.then.i.i16 ], [ 1, %if.end.i.i21 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i.i9) #5
  store ptr %retval.sroa.0.0.i.i18, ptr %kind.i, align 8
  %16 = getelementptr inbounds nuw i8, ptr %kind.i, i64 8
  store i64 %retval.sroa.3.0.i.i19, ptr %16, align 8
  %17 = load ptr, ptr %exception.i, align 8
  %call3.i = call ptr @PyObject_Str(ptr %17) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i12.i) #5
  %tobool.not.i13.i = icmp eq ptr %call3.i, null
  br i1 %tobool.not.i13.i, label %cond.end.i16.i, label %cond.true.i14.i

cond.true.i14.i:
  %call.i15.i = call ptr @PyUnicode_AsUTF8AndSize(ptr nonnull %call3.i, ptr nonnull %size.i12.i) #5
  br label %cond.end.i16.i

cond.end.i16.i:
  %cond.i17.i = phi ptr [ %call.i15.i, %cond.true.i14.i ], [ null, %text_of.exit.i17 ]
  %tobool1.not.i18.i = icmp eq ptr %cond.i17.i, null
  br i1 %tobool1.not.i18.i, label %if.end.i24.i, label %if.then.i19.i

if.then.i19.i:
  %18 = load i64, ptr %size.i12.i, align 8
  br label %move_exception_to_ffi.exit

if.end.i24.i:
  call void @PyErr_Clear() #5
  br label %move_exception_to_ffi.exit

move_exception_to_ffi.exit:
  %retval.sroa.0.0.i20.i = phi ptr [ %cond.i17.i, %if.then.i19.i ], [ @.str.1, %if.end.i24.i ]
  %retval.sroa.3.0.i21.i = phi i64 [ %18, %if.then.i19.i ], [ 1, %if.end.i24.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i12.i) #5
  store ptr %retval.sroa.0.0.i20.i, ptr %message.i, align 8
  %19 = getelementptr inbounds nuw i8, ptr %message.i, i64 8
  store i64 %retval.sroa.3.0.i21.i, ptr %19, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %backtrace.i) #5
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %backtrace.i, ptr noundef nonnull align 8 dereferenceable(16) @__const.move_exception_to_ffi.backtrace, i64 16, i1 false)
  %20 = load ptr, ptr %exception.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %opaque.i.i8) #5
  store ptr null, ptr %opaque.i.i8, align 8
  %call.i26.i = call i32 @TVMFFIObjectCreateOpaque(ptr %20, i32 74, ptr nonnull @release_python_object, ptr nonnull %opaque.i.i8) #5
  %21 = load ptr, ptr %opaque.i.i8, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %opaque.i.i8) #5
  call void @llvm.lifetime.start.p0(ptr nonnull %error.i) #5
  store ptr null, ptr %error.i, align 8
  %call6.i20 = call i32 @TVMFFIErrorCreateWithCauseAndExtraContext(ptr nonnull %kind.i, ptr nonnull %message.i, ptr nonnull %backtrace.i, ptr null, ptr %21, ptr nonnull %error.i) #5
  %22 = load ptr, ptr %error.i, align 8
  call void @TVMFFIErrorSetRaised(ptr %22) #5
  %23 = load ptr, ptr %error.i, align 8
  %call7.i = call i32 @TVMFFIObjectDecRef(ptr %23) #5
  %call8.i = call i32 @TVMFFIObjectDecRef(ptr %21) #5
  call void @Py_DecRef(ptr %call3.i) #5
  call void @Py_DecRef(ptr %call1.i) #5
  %24 = load ptr, ptr %traceback.i, align 8
  call void @Py_DecRef(ptr %24) #5
  %25 = load ptr, ptr %type.i, align 8
  call void @Py_DecRef(ptr %25) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %error.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %backtrace.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %kind.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %traceback.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %exception.i) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %type.i) #5
  br label %if.end

if.end:
  call void @PyGILState_Release(i32 %call) #5
  %cond = sext i1 %tobool.not to i32
  ret i32 %cond
}

define internal void @release_python_object(ptr %object) #0 {
entry:
  %call = tail call i32 @Py_IsInitialized() #5
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %return, label %if.end

if.end:
  %call1 = tail call i32 @PyGILState_Ensure() #5
  tail call void @Py_DecRef(ptr %object) #5
  tail call void @PyGILState_Release(i32 %call1) #5
  br label %return

return:
  ret void
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define ptr @__xdsl_tir_default_trace() local_unnamed_addr #0 {
entry:
  %function.i = alloca ptr, align 8
  %call = tail call i32 @PyGILState_Ensure() #5
  call void @llvm.lifetime.start.p0(ptr nonnull %function.i) #5
  store ptr null, ptr %function.i, align 8
  tail call void @Py_IncRef(ptr nonnull @tracer) #5
  %call1.i = call i32 @TVMFFIFunctionCreate(ptr nonnull @tracer, ptr nonnull @call_python, ptr nonnull @release_python_object, ptr nonnull %function.i) #5
  %0 = load ptr, ptr %function.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %function.i) #5
  call void @PyGILState_Release(i32 %call) #5
  ret ptr %0
}

declare i32 @PyGILState_Ensure() local_unnamed_addr #2

declare void @PyGILState_Release(i32) local_unnamed_addr #2

declare void @Py_IncRef(ptr) local_unnamed_addr #2

declare void @Py_DecRef(ptr) local_unnamed_addr #2

declare ptr @PyTuple_New(i64) local_unnamed_addr #2

declare ptr @__xdsl_tir_to_python(ptr) local_unnamed_addr #2

declare i32 @PyTuple_SetItem(ptr, i64, ptr) local_unnamed_addr #2

declare ptr @PyTuple_GetItem(ptr, i64) local_unnamed_addr #2

declare ptr @lend_tensors(ptr, i32, ptr) local_unnamed_addr #2

declare ptr @PyObject_CallFunction(ptr, ptr, ...) local_unnamed_addr #2

declare ptr @PyObject_CallObject(ptr, ptr) local_unnamed_addr #2

declare void @end_loan(ptr) local_unnamed_addr #2

declare i1 @__xdsl_tir_pack_number(ptr, ptr) local_unnamed_addr #2

declare void @__xdsl_tir_export_uint64(ptr) local_unnamed_addr #2

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

declare i32 @TVMFFIStringFromByteArray(ptr, ptr) local_unnamed_addr #2

declare ptr @PyObject_Type(ptr) local_unnamed_addr #2

declare ptr @PyUnicode_AsUTF8AndSize(ptr, ptr) local_unnamed_addr #2

declare void @PyErr_Clear() local_unnamed_addr #2

declare i32 @TVMFFIObjectCreateOpaque(ptr, i32, ptr, ptr) local_unnamed_addr #2

declare void @PyErr_Fetch(ptr, ptr, ptr) local_unnamed_addr #2

declare void @PyErr_NormalizeException(ptr, ptr, ptr) local_unnamed_addr #2

declare i32 @PyException_SetTraceback(ptr, ptr) local_unnamed_addr #2

declare ptr @PyType_GetName(ptr) local_unnamed_addr #2

declare ptr @PyObject_Str(ptr) local_unnamed_addr #2

declare i32 @TVMFFIErrorCreateWithCauseAndExtraContext(ptr, ptr, ptr, ptr, ptr, ptr) local_unnamed_addr #2

declare void @TVMFFIErrorSetRaised(ptr) local_unnamed_addr #2

declare i32 @TVMFFIObjectDecRef(ptr) local_unnamed_addr #2

declare i32 @Py_IsInitialized() local_unnamed_addr #2

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
