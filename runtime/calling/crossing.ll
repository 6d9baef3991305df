; Generated from crossing.c by `make support`. Do not edit.

%struct.PyObject = type opaque

@raise_in_python = external global %struct.PyObject, align 1
@.str = private unnamed_addr constant [4 x i8] c"yni\00", align 1
@load_pool = external global %struct.PyObject, align 1
@PyBool_Type = external global %struct.PyObject, align 1
@numpy_bool = external global %struct.PyObject, align 1
@PyLong_Type = external global %struct.PyObject, align 1
@PyFloat_Type = external global %struct.PyObject, align 1
@numpy_floating = external global %struct.PyObject, align 1
@numpy_integer = external global %struct.PyObject, align 1
@_Py_NoneStruct = external global %struct.PyObject, align 1

define void @__xdsl_tir_raise(ptr %kind, ptr %message, i32 %started) local_unnamed_addr #0 {
entry:
  %call = tail call i32 @PyGILState_Ensure() #6
  %0 = ptrtoint ptr %message to i64
  %call1 = tail call ptr (ptr, ptr, ...) @PyObject_CallFunction(ptr nonnull @raise_in_python, ptr nonnull @.str, ptr %kind, i64 %0, i32 %started) #6
  tail call void @PyGILState_Release(i32 %call) #6
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @PyGILState_Ensure() local_unnamed_addr #2

declare ptr @PyObject_CallFunction(ptr, ptr, ...) local_unnamed_addr #2

declare void @PyGILState_Release(i32) local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define void @__xdsl_tir_from_caller(ptr readonly captures(none) %slot, ptr writeonly captures(none) initializes((0, 16)) %value) local_unnamed_addr #3 {
entry:
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %value, ptr noundef nonnull align 8 dereferenceable(16) %slot, i64 16, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

define void @__xdsl_tir_to_caller(ptr readnone captures(none) %0) local_unnamed_addr #5 {
entry:
  ret void
}

define ptr @__xdsl_tir_find_pool(ptr %raised) local_unnamed_addr #0 {
entry:
  %call = tail call i32 @PyGILState_Ensure() #6
  %call1 = tail call ptr @PyObject_CallObject(ptr nonnull @load_pool, ptr null) #6
  %tobool.not = icmp eq ptr %call1, null
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %call2 = tail call i64 @PyLong_AsUnsignedLongLong(ptr nonnull %call1) #6
  %0 = inttoptr i64 %call2 to ptr
  br label %cond.end

cond.end:
  %cond = phi ptr [ %0, %cond.true ], [ null, %entry ]
  br i1 %tobool.not, label %if.then, label %if.end

if.then:
  %value = getelementptr inbounds nuw i8, ptr %raised, i64 8
  %traceback = getelementptr inbounds nuw i8, ptr %raised, i64 16
  tail call void @PyErr_Fetch(ptr %raised, ptr nonnull %value, ptr nonnull %traceback) #6
  br label %if.end

if.end:
  tail call void @Py_DecRef(ptr %call1) #6
  tail call void @PyGILState_Release(i32 %call) #6
  ret ptr %cond
}

declare ptr @PyObject_CallObject(ptr, ptr) local_unnamed_addr #2

declare i64 @PyLong_AsUnsignedLongLong(ptr) local_unnamed_addr #2

declare void @PyErr_Fetch(ptr, ptr, ptr) local_unnamed_addr #2

declare void @Py_DecRef(ptr) local_unnamed_addr #2

define i32 @__xdsl_tir_invoke(ptr readonly captures(none) %entry1, ptr %slots, i32 %count, ptr %result) local_unnamed_addr #0 {
entry:
  %call = tail call ptr @PyEval_SaveThread() #6
  %call2 = tail call i32 %entry1(ptr null, ptr %slots, i32 %count, ptr %result) #6
  tail call void @PyEval_RestoreThread(ptr %call) #6
  ret i32 %call2
}

declare ptr @PyEval_SaveThread() local_unnamed_addr #2

declare void @PyEval_RestoreThread(ptr) local_unnamed_addr #2

define noundef i1 @pack_bool(ptr %number, ptr writeonly captures(none) initializes((0, 16)) %slot) local_unnamed_addr #0 {
entry:
  %call = tail call i32 @PyObject_IsTrue(ptr %number) #6
  %conv = sext i32 %call to i64
  store i32 2, ptr %slot, align 8
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 8
  store i64 %conv, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  ret i1 true
}

declare i32 @PyObject_IsTrue(ptr) local_unnamed_addr #2

define noundef i1 @pack_float(ptr %number, ptr writeonly captures(none) initializes((0, 16)) %slot) local_unnamed_addr #0 {
entry:
  %call = tail call double @PyFloat_AsDouble(ptr %number) #6
  store i32 3, ptr %slot, align 8
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 8
  store double %call, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %cmp = fcmp une double %call, -1.000000e+00
  br i1 %cmp, label %lor.end, label %lor.rhs

lor.rhs:
  %call.i = tail call ptr @PyErr_Occurred() #6
  %tobool.not.i.not = icmp eq ptr %call.i, null
  br i1 %tobool.not.i.not, label %lor.end, label %if.end.i

if.end.i:
  tail call void @PyErr_Clear() #6
  br label %lor.end

lor.end:
  %0 = phi i1 [ true, %entry ], [ true, %lor.rhs ], [ false, %if.end.i ]
  ret i1 %0
}

declare double @PyFloat_AsDouble(ptr) local_unnamed_addr #2

define noundef i1 @pack_int(ptr %number, ptr captures(none) initializes((0, 16)) %slot) local_unnamed_addr #0 {
entry:
  %overflow = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %overflow) #6
  %call = call i64 @PyLong_AsLongLongAndOverflow(ptr %number, ptr nonnull %overflow) #6
  store i32 1, ptr %slot, align 8
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %slot, i64 8
  store i64 %call, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %0 = load i32, ptr %overflow, align 4
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %call1 = call ptr @PyNumber_Index(ptr %number) #6
  %tobool2.not = icmp eq ptr %call1, null
  br i1 %tobool2.not, label %cond.end, label %cond.true

cond.true:
  %call3 = call i64 @PyLong_AsUnsignedLongLong(ptr nonnull %call1) #6
  br label %cond.end

cond.end:
  %cond = phi i64 [ %call3, %cond.true ], [ -1, %if.then ]
  store i32 63, ptr %slot, align 8
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  store i64 %cond, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  call void @Py_DecRef(ptr %call1) #6
  br label %if.end

if.end:
  %1 = load i64, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %cmp.not = icmp eq i64 %1, -1
  br i1 %cmp.not, label %lor.rhs, label %lor.end

lor.rhs:
  %call.i = call ptr @PyErr_Occurred() #6
  %tobool.not.i.not = icmp eq ptr %call.i, null
  br i1 %tobool.not.i.not, label %lor.end, label %if.end.i

if.end.i:
  call void @PyErr_Clear() #6
  br label %lor.end

lor.end:
  %2 = phi i1 [ true, %if.end ], [ true, %lor.rhs ], [ false, %if.end.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %overflow) #6
  ret i1 %2
}

declare i64 @PyLong_AsLongLongAndOverflow(ptr, ptr) local_unnamed_addr #2

declare ptr @PyNumber_Index(ptr) local_unnamed_addr #2

define noundef i1 @pack_number_of_type(ptr %number, ptr %type, ptr captures(none) %slot) local_unnamed_addr #0 {
entry:
  %cmp = icmp eq ptr %type, @PyBool_Type
  %cmp1 = icmp eq ptr %type, @numpy_bool
  %or.cond = or i1 %cmp, %cmp1
  br i1 %or.cond, label %if.then, label %if.end

if.then:
  %call.i = tail call i32 @PyObject_IsTrue(ptr %number) #6
  %conv.i = sext i32 %call.i to i64
  store i32 2, ptr %slot, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %slot, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %slot, i64 8
  store i64 %conv.i, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  br label %return

if.end:
  %cmp2 = icmp eq ptr %type, @PyLong_Type
  br i1 %cmp2, label %if.then3, label %if.end5

if.then3:
  %call4 = tail call i1 @pack_int(ptr %number, ptr %slot)
  br label %return

if.end5:
  %cmp6 = icmp eq ptr %type, @PyFloat_Type
  br i1 %cmp6, label %if.then9, label %lor.lhs.false7

lor.lhs.false7:
  %call8 = tail call i32 @PyType_IsSubtype(ptr %type, ptr nonnull @numpy_floating) #6
  %tobool.not = icmp eq i32 %call8, 0
  br i1 %tobool.not, label %if.end11, label %if.then9

if.then9:
  %call.i26 = tail call double @PyFloat_AsDouble(ptr %number) #6
  store i32 3, ptr %slot, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i27 = getelementptr inbounds nuw i8, ptr %slot, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i27, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i28 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  store double %call.i26, ptr %.compoundliteral.sroa.3.0..sroa_idx.i28, align 8
  %cmp.i = fcmp une double %call.i26, -1.000000e+00
  br i1 %cmp.i, label %return, label %lor.rhs.i

lor.rhs.i:
  %call.i.i = tail call ptr @PyErr_Occurred() #6
  %tobool.not.i.not.i = icmp eq ptr %call.i.i, null
  br i1 %tobool.not.i.not.i, label %return, label %if.end.i.i

if.end.i.i:
  tail call void @PyErr_Clear() #6
  br label %return

if.end11:
  %call12 = tail call i32 @PyType_IsSubtype(ptr %type, ptr nonnull @numpy_integer) #6
  %tobool13.not = icmp eq i32 %call12, 0
  br i1 %tobool13.not, label %return, label %land.rhs

land.rhs:
  %call14 = tail call i1 @pack_int(ptr %number, ptr %slot)
  br label %return

return:
  %retval.0 = phi i1 [ true, %if.then ], [ %call4, %if.then3 ], [ %call14, %land.rhs ], [ false, %if.end11 ], [ true, %if.then9 ], [ true, %lor.rhs.i ], [ false, %if.end.i.i ]
  ret i1 %retval.0
}

declare i32 @PyType_IsSubtype(ptr, ptr) local_unnamed_addr #2

define noundef i1 @__xdsl_tir_pack_number(ptr %object, ptr captures(none) %slot) local_unnamed_addr #0 {
entry:
  %call.i = tail call ptr @PyObject_Type(ptr %object) #6
  tail call void @Py_DecRef(ptr %call.i) #6
  %call1 = tail call i1 @pack_number_of_type(ptr %object, ptr %call.i, ptr %slot)
  ret i1 %call1
}

define ptr @__xdsl_tir_to_python(ptr readonly captures(none) %slot) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr %slot, align 8
  switch i32 %0, label %sw.default [
    i32 1, label %sw.bb
    i32 2, label %sw.bb1
    i32 3, label %sw.bb3
    i32 4, label %sw.bb5
    i32 63, label %sw.bb5
  ]

sw.bb:
  %1 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %2 = load i64, ptr %1, align 8
  %call = tail call ptr @PyLong_FromLongLong(i64 %2) #6
  br label %return

sw.bb1:
  %3 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %4 = load i64, ptr %3, align 8
  %call2 = tail call ptr @PyBool_FromLong(i64 %4) #6
  br label %return

sw.bb3:
  %5 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %6 = load double, ptr %5, align 8
  %call4 = tail call ptr @PyFloat_FromDouble(double %6) #6
  br label %return

sw.bb5:
  %7 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %8 = load i64, ptr %7, align 8
  %call6 = tail call ptr @PyLong_FromUnsignedLongLong(i64 %8) #6
  br label %return

sw.default:
  tail call void @Py_IncRef(ptr nonnull @_Py_NoneStruct) #6
  br label %return

return:
  %retval.0 = phi ptr [ @_Py_NoneStruct, %sw.default ], [ %call, %sw.bb ], [ %call2, %sw.bb1 ], [ %call4, %sw.bb3 ], [ %call6, %sw.bb5 ]
  ret ptr %retval.0
}

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr #2

declare ptr @PyBool_FromLong(i64) local_unnamed_addr #2

declare ptr @PyFloat_FromDouble(double) local_unnamed_addr #2

declare ptr @PyLong_FromUnsignedLongLong(i64) local_unnamed_addr #2

define i32 @__xdsl_tir_unpack_returning(ptr %slots, i32 %count, ptr %table, ptr %messages, ptr %words, ptr readnone captures(none) %0, ptr readnone captures(none) %1) local_unnamed_addr #0 {
entry:
  %call = tail call i32 @__xdsl_tir_unpack(ptr %slots, i32 %count, ptr %table, ptr %messages, ptr %words) #6
  ret i32 %call
}

declare i32 @__xdsl_tir_unpack(ptr, i32, ptr, ptr, ptr) local_unnamed_addr #2

define i32 @__xdsl_tir_pack_results(i32 returned %status, ptr readnone captures(none) %0, ptr readnone captures(none) %1, ptr readnone captures(none) %2) local_unnamed_addr #5 {
entry:
  ret i32 %status
}

declare ptr @PyErr_Occurred() local_unnamed_addr #2

declare void @PyErr_Clear() local_unnamed_addr #2

declare ptr @PyObject_Type(ptr) local_unnamed_addr #2

declare void @Py_IncRef(ptr) local_unnamed_addr #2

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
attributes #6 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
