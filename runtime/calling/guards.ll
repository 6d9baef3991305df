; Generated from guards.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.Version = type { ptr, ptr, i64, ptr, i64 }
%struct.Step = type { i64, i64, ptr, ptr, ptr, i64, ptr, ptr, i64, i64 }

@context_offset = internal unnamed_addr global i64 0, align 8
@Unspecialized = external global %struct.PyObject, align 1
@PyExc_Exception = external local_unnamed_addr global ptr, align 8
@overlap = external global %struct.PyObject, align 1
@PyFloat_Type = external global %struct.PyObject, align 1
@PyLong_Type = external global %struct.PyObject, align 1
@PyUnicode_Type = external global %struct.PyObject, align 1
@PyBytes_Type = external global %struct.PyObject, align 1
@PyTuple_Type = external global %struct.PyObject, align 1
@PyList_Type = external global %struct.PyObject, align 1
@equal_values = external global %struct.PyObject, align 1

define ptr @guarded_call(ptr %self, ptr %arguments, i64 %count, ptr %keywords) local_unnamed_addr #0 {
entry:
  %on_stack = alloca [128 x ptr], align 16
  %call = tail call ptr @PyList_GetItem(ptr %self, i64 0) #7
  %tobool.not = icmp eq ptr %call, null
  br i1 %tobool.not, label %cleanup, label %if.end

if.end:
  tail call void @Py_IncRef(ptr nonnull %call) #7
  %call1 = tail call ptr @PyTuple_GetItem(ptr nonnull %call, i64 0) #7
  %call2 = tail call ptr @PyBytes_AsString(ptr %call1) #7
  call void @llvm.lifetime.start.p0(ptr nonnull %on_stack) #7
  %room = getelementptr inbounds nuw i8, ptr %call2, i64 40
  %0 = load i64, ptr %room, align 8
  %cmp = icmp slt i64 %0, 129
  br i1 %cmp, label %cond.end, label %cond.false

cond.false:
  %mul = shl i64 %0, 3
  %call4 = tail call ptr @malloc(i64 %mul) #8
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call4, %cond.false ], [ %on_stack, %if.end ]
  %tobool5.not = icmp eq ptr %cond, null
  br i1 %tobool5.not, label %cond.false8, label %cond.true6

cond.true6:
  %tobool.not.i = icmp eq ptr %keywords, null
  br i1 %tobool.not.i, label %land.lhs.true.i, label %if.end.i

land.lhs.true.i:
  %positional.i = getelementptr inbounds nuw i8, ptr %call2, i64 32
  %1 = load i64, ptr %positional.i, align 8
  %cmp.i = icmp eq i64 %count, %1
  br i1 %cmp.i, label %for.cond.preheader.i, label %if.end.i

for.cond.preheader.i:
  %cmp143.i = icmp sgt i64 %count, 0
  br i1 %cmp143.i, label %for.body.i.preheader, label %for.cond.cleanup.i

for.body.i.preheader:
  %2 = shl nuw i64 %count, 3
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 %cond, ptr align 8 %arguments, i64 %2, i1 false)
  br label %for.cond.cleanup.i

for.cond.cleanup.i:
  %call.i = call fastcc ptr @call_version(ptr readonly %call2, ptr nonnull %cond, i64 %count)
  br label %cond.end10

if.end.i:
  %echo.i.i = getelementptr inbounds nuw i8, ptr %call2, i64 8
  %3 = load ptr, ptr %echo.i.i, align 8
  %call.i.i = call ptr @PyFunction_GetDefaults(ptr %3) #7
  %4 = load ptr, ptr %call2, align 8
  %call1.i.i = call ptr @PyFunction_GetDefaults(ptr %4) #7
  %cmp.i.i = icmp eq ptr %call.i.i, %call1.i.i
  br i1 %cmp.i.i, label %land.lhs.true.i.i, label %if.end12.i.i

land.lhs.true.i.i:
  %5 = load ptr, ptr %echo.i.i, align 8
  %call3.i.i = call ptr @PyFunction_GetKwDefaults(ptr %5) #7
  %6 = load ptr, ptr %call2, align 8
  %call5.i.i = call ptr @PyFunction_GetKwDefaults(ptr %6) #7
  %cmp6.i.i = icmp eq ptr %call3.i.i, %call5.i.i
  br i1 %cmp6.i.i, label %if.then.i.i, label %if.end12.i.i

if.then.i.i:
  %7 = load ptr, ptr %echo.i.i, align 8
  %call8.i.i = call ptr @PyObject_Vectorcall(ptr %7, ptr %arguments, i64 %count, ptr %keywords) #7
  %tobool.not.i.i = icmp eq ptr %call8.i.i, null
  br i1 %tobool.not.i.i, label %lor.lhs.false.i.i, label %bind.exit.i

lor.lhs.false.i.i:
  %8 = load ptr, ptr @PyExc_Exception, align 8
  %call9.i.i = call i32 @PyErr_ExceptionMatches(ptr %8) #7
  %tobool10.not.i.i = icmp eq i32 %call9.i.i, 0
  br i1 %tobool10.not.i.i, label %bind.exit.i, label %if.end.i.i

if.end.i.i:
  call void @PyErr_Clear() #7
  br label %if.end12.i.i

if.end12.i.i:
  %bind.i.i = getelementptr inbounds nuw i8, ptr %call2, i64 16
  %9 = load ptr, ptr %bind.i.i, align 8
  %call13.i.i = call ptr @PyObject_Vectorcall(ptr %9, ptr %arguments, i64 %count, ptr %keywords) #7
  br label %bind.exit.i

bind.exit.i:
  %retval.1.i.i = phi ptr [ %call13.i.i, %if.end12.i.i ], [ %call8.i.i, %if.then.i.i ], [ null, %lor.lhs.false.i.i ]
  %tobool4.not.i = icmp eq ptr %retval.1.i.i, null
  br i1 %tobool4.not.i, label %cond.end10, label %if.end6.i

if.end6.i:
  %call7.i = call i64 @PyTuple_Size(ptr nonnull %retval.1.i.i) #7
  %cmp1041.i = icmp sgt i64 %call7.i, 0
  br i1 %cmp1041.i, label %for.body12.i, label %for.cond.cleanup11.i

for.cond.cleanup11.i:
  %call18.i = call fastcc ptr @call_version(ptr nonnull readonly %call2, ptr nonnull %cond, i64 %call7.i)
  call void @Py_DecRef(ptr nonnull %retval.1.i.i) #7
  br label %cond.end10

for.body12.i:
  %i8.042.i = phi i64 [ %inc16.i, %for.body12.i ], [ 0, %if.end6.i ]
  %call13.i = call ptr @PyTuple_GetItem(ptr nonnull %retval.1.i.i, i64 %i8.042.i) #7
  %arrayidx14.i = getelementptr inbounds nuw ptr, ptr %cond, i64 %i8.042.i
  store ptr %call13.i, ptr %arrayidx14.i, align 8
  %inc16.i = add nuw nsw i64 %i8.042.i, 1
  %exitcond.not.i = icmp eq i64 %inc16.i, %call7.i
  br i1 %exitcond.not.i, label %for.cond.cleanup11.i, label %for.body12.i, !llvm.loop !3

cond.false8:
  %call9 = call ptr @PyErr_NoMemory() #7
  br label %cond.end10

cond.end10:
  %cond11 = phi ptr [ %call9, %cond.false8 ], [ %call.i, %for.cond.cleanup.i ], [ %call18.i, %for.cond.cleanup11.i ], [ null, %bind.exit.i ]
  %cmp13.not = icmp eq ptr %cond, %on_stack
  br i1 %cmp13.not, label %if.end15, label %if.then14

if.then14:
  call void @free(ptr %cond)
  br label %if.end15

if.end15:
  call void @Py_DecRef(ptr nonnull %call) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %on_stack) #7
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ %cond11, %if.end15 ], [ null, %entry ]
  ret ptr %retval.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare ptr @PyList_GetItem(ptr, i64) local_unnamed_addr #2

declare void @Py_IncRef(ptr) local_unnamed_addr #2

declare ptr @PyBytes_AsString(ptr) local_unnamed_addr #2

declare ptr @PyTuple_GetItem(ptr, i64) local_unnamed_addr #2

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #3

declare ptr @PyErr_NoMemory() local_unnamed_addr #2

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #4

declare void @Py_DecRef(ptr) local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define void @set_context_offset(i64 %offset) local_unnamed_addr #5 {
entry:
  store i64 %offset, ptr @context_offset, align 8
  ret void
}

define ptr @guarded_vectorcall(ptr readonly captures(none) %instance, ptr %arguments, i64 %count, ptr %keywords) local_unnamed_addr #0 {
entry:
  %0 = load i64, ptr @context_offset, align 8
  %add.ptr = getelementptr inbounds i8, ptr %instance, i64 %0
  %1 = load ptr, ptr %add.ptr, align 8
  %and = and i64 %count, 9223372036854775807
  %call = tail call ptr @guarded_call(ptr %1, ptr %arguments, i64 %and, ptr %keywords)
  ret ptr %call
}

define internal fastcc ptr @call_version(ptr readonly captures(none) %table, ptr nonnull %registers, i64 %count) unnamed_addr #0 {
entry:
  %.compoundliteral.i = alloca [2 x ptr], align 8
  %.compoundliteral.i.i.i = alloca [2 x ptr], align 8
  %overflow.i.i.i = alloca i32, align 4
  %version_count = getelementptr inbounds nuw i8, ptr %table, i64 48
  %0 = load i64, ptr %version_count, align 8
  %cmp.not86 = icmp sgt i64 %0, 0
  br i1 %cmp.not86, label %for.body.lr.ph, label %cleanup38

for.body.lr.ph:
  %versions = getelementptr inbounds nuw i8, ptr %table, i64 56
  %arrayinit.element.i.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i.i.i, i64 8
  br label %for.body

for.cond:
  %inc37 = add nuw nsw i64 %i.087, 1
  %1 = load i64, ptr %version_count, align 8
  %cmp.not = icmp slt i64 %inc37, %1
  br i1 %cmp.not, label %for.body, label %cleanup38, !llvm.loop !6

for.body:
  %retval.089 = phi ptr [ undef, %for.body.lr.ph ], [ %retval.0.result.0, %for.cond ]
  %declined.088 = phi i64 [ -1, %for.body.lr.ph ], [ %declined.2, %for.cond ]
  %i.087 = phi i64 [ 0, %for.body.lr.ph ], [ %inc37, %for.cond ]
  %arrayidx = getelementptr inbounds nuw %struct.Version, ptr %versions, i64 %i.087
  %step_count.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 16
  %2 = load i64, ptr %step_count.i, align 8
  %cmp32.i = icmp sgt i64 %2, 0
  br i1 %cmp32.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %steps.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  br label %for.body.i

for.cond.cleanup.i:
  %used.0 = phi i64 [ %count, %for.body ], [ %used.2, %if.end.i ]
  %answer.0.lcssa.i = phi i32 [ 1, %for.body ], [ %answer.1.i, %if.end.i ]
  %cmp9.i = icmp eq i32 %answer.0.lcssa.i, -1
  br i1 %cmp9.i, label %land.lhs.true.i, label %guards_hold.exit

for.body.i:
  %used.1 = phi i64 [ %count, %for.body.lr.ph.i ], [ %used.2, %if.end.i ]
  %i.033.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %inc8.i, %if.end.i ]
  %3 = load ptr, ptr %steps.i, align 8
  %arrayidx.i = getelementptr inbounds nuw %struct.Step, ptr %3, i64 %i.033.i
  %4 = load i64, ptr %arrayidx.i, align 8
  switch i64 %4, label %sw.epilog.i.i [
    i64 0, label %sw.bb.i.i
    i64 1, label %sw.bb1.i.i
    i64 2, label %sw.bb2.i.i
    i64 3, label %sw.bb8.i.i
    i64 4, label %sw.bb13.i.i
    i64 5, label %sw.bb18.i.i
  ]

sw.bb.i.i:
  %owner.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %5 = load i64, ptr %owner.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds ptr, ptr %registers, i64 %5
  %6 = load ptr, ptr %arrayidx.i.i, align 8
  br label %sw.epilog.i.i

sw.bb1.i.i:
  %key.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 16
  %7 = load ptr, ptr %key.i.i, align 8
  br label %sw.epilog.i.i

sw.bb2.i.i:
  %globals.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 24
  %8 = load ptr, ptr %globals.i.i, align 8
  %key3.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 16
  %9 = load ptr, ptr %key3.i.i, align 8
  %call.i.i = call ptr @PyDict_GetItemWithError(ptr %8, ptr %9) #7
  %tobool.not.i.i = icmp eq ptr %call.i.i, null
  br i1 %tobool.not.i.i, label %land.lhs.true.i.i, label %sw.epilog.i.i

land.lhs.true.i.i:
  %call4.i.i = call ptr @PyErr_Occurred() #7
  %tobool5.not.i.i = icmp eq ptr %call4.i.i, null
  br i1 %tobool5.not.i.i, label %if.then.i.i, label %sw.epilog.i.i

if.then.i.i:
  %builtins.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 32
  %10 = load ptr, ptr %builtins.i.i, align 8
  %11 = load ptr, ptr %key3.i.i, align 8
  %call7.i.i = call ptr @PyDict_GetItemWithError(ptr %10, ptr %11) #7
  br label %sw.epilog.i.i

sw.bb8.i.i:
  %owner9.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %12 = load i64, ptr %owner9.i.i, align 8
  %arrayidx10.i.i = getelementptr inbounds ptr, ptr %registers, i64 %12
  %13 = load ptr, ptr %arrayidx10.i.i, align 8
  %key11.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 16
  %14 = load ptr, ptr %key11.i.i, align 8
  %call12.i.i = call ptr @PyObject_GetAttr(ptr %13, ptr %14) #7
  br label %read.exit.i

sw.bb13.i.i:
  %owner14.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %15 = load i64, ptr %owner14.i.i, align 8
  %arrayidx15.i.i = getelementptr inbounds ptr, ptr %registers, i64 %15
  %16 = load ptr, ptr %arrayidx15.i.i, align 8
  %key16.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 16
  %17 = load ptr, ptr %key16.i.i, align 8
  %call17.i.i = call ptr @PyObject_GetItem(ptr %16, ptr %17) #7
  br label %read.exit.i

sw.bb18.i.i:
  %key19.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 16
  %18 = load ptr, ptr %key19.i.i, align 8
  %owner20.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %19 = load i64, ptr %owner20.i.i, align 8
  %arrayidx21.i.i = getelementptr inbounds ptr, ptr %registers, i64 %19
  %20 = load ptr, ptr %arrayidx21.i.i, align 8
  %call22.i.i = call ptr @PyObject_CallOneArg(ptr %18, ptr %20) #7
  br label %read.exit.i

sw.epilog.i.i:
  %value.0.i.i = phi ptr [ null, %for.body.i ], [ %6, %sw.bb.i.i ], [ %7, %sw.bb1.i.i ], [ %call.i.i, %sw.bb2.i.i ], [ null, %land.lhs.true.i.i ], [ %call7.i.i, %if.then.i.i ]
  %is_kept.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 72
  %21 = load i64, ptr %is_kept.i.i, align 8
  %tobool23.not.i.i = icmp eq i64 %21, 0
  br i1 %tobool23.not.i.i, label %read.exit.i, label %if.then24.i.i

if.then24.i.i:
  call void @Py_IncRef(ptr %value.0.i.i) #7
  br label %read.exit.i

read.exit.i:
  %retval.0.i.i = phi ptr [ %call22.i.i, %sw.bb18.i.i ], [ %call12.i.i, %sw.bb8.i.i ], [ %call17.i.i, %sw.bb13.i.i ], [ %value.0.i.i, %if.then24.i.i ], [ %value.0.i.i, %sw.epilog.i.i ]
  %tobool.not.i = icmp eq ptr %retval.0.i.i, null
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %inc.i = add nsw i64 %used.1, 1
  %arrayidx2.i = getelementptr inbounds ptr, ptr %registers, i64 %used.1
  store ptr %retval.0.i.i, ptr %arrayidx2.i, align 8
  %22 = load ptr, ptr %steps.i, align 8
  %arrayidx4.i = getelementptr inbounds nuw %struct.Step, ptr %22, i64 %i.033.i
  %test.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 40
  %23 = load i64, ptr %test.i.i, align 8
  switch i64 %23, label %if.end.i [
    i64 7, label %sw.bb22.i.i
    i64 1, label %sw.bb1.i29.i
    i64 2, label %sw.bb2.i27.i
    i64 3, label %sw.bb7.i.i
    i64 4, label %sw.bb12.i.i
    i64 5, label %sw.bb15.i.i
    i64 6, label %sw.bb19.i.i
  ]

sw.bb1.i29.i:
  %expected.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 48
  %24 = load ptr, ptr %expected.i.i, align 8
  %cmp.i.i = icmp eq ptr %retval.0.i.i, %24
  %conv.i.i = zext i1 %cmp.i.i to i32
  br label %if.end.i

sw.bb2.i27.i:
  %expected3.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 48
  %25 = load ptr, ptr %expected3.i.i, align 8
  %cmp4.i.i = icmp eq ptr %retval.0.i.i, %25
  br i1 %cmp4.i.i, label %if.end.i, label %cond.false.i.i

cond.false.i.i:
  %call.i28.i = call fastcc i32 @equal(ptr nonnull %retval.0.i.i, ptr %25)
  br label %if.end.i

sw.bb7.i.i:
  %call.i.i.i = call ptr @PyObject_Type(ptr nonnull %retval.0.i.i) #7
  call void @Py_DecRef(ptr %call.i.i.i) #7
  %expected9.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 48
  %26 = load ptr, ptr %expected9.i.i, align 8
  %cmp10.i.i = icmp eq ptr %call.i.i.i, %26
  %conv11.i.i = zext i1 %cmp10.i.i to i32
  br label %if.end.i

sw.bb12.i.i:
  %call.i.i.i.i = call ptr @PyObject_Type(ptr nonnull %retval.0.i.i) #7
  call void @Py_DecRef(ptr %call.i.i.i.i) #7
  %cmp.not.i.i.i = icmp eq ptr %call.i.i.i.i, @PyLong_Type
  br i1 %cmp.not.i.i.i, label %if.end.i.i.i, label %if.end.i

if.end.i.i.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %overflow.i.i.i) #7
  %call1.i.i.i = call i64 @PyLong_AsLongLongAndOverflow(ptr nonnull %retval.0.i.i, ptr nonnull %overflow.i.i.i) #7
  %27 = load i32, ptr %overflow.i.i.i, align 4
  %tobool.not.i.i.i = icmp eq i32 %27, 0
  call void @llvm.lifetime.end.p0(ptr nonnull %overflow.i.i.i) #7
  %28 = zext i1 %tobool.not.i.i.i to i32
  br label %if.end.i

sw.bb15.i.i:
  %others.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 56
  %29 = load ptr, ptr %others.i.i, align 8
  %30 = load i64, ptr %29, align 8
  %arrayidx16.i.i = getelementptr inbounds ptr, ptr %registers, i64 %30
  %31 = load ptr, ptr %arrayidx16.i.i, align 8
  %cmp17.i.i = icmp eq ptr %retval.0.i.i, %31
  %conv18.i.i = zext i1 %cmp17.i.i to i32
  br label %if.end.i

sw.bb19.i.i:
  %other_count.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 64
  %32 = load i64, ptr %other_count.i.i.i, align 8
  %cmp28.i.i.i = icmp slt i64 %32, 1
  br i1 %cmp28.i.i.i, label %if.end.i, label %for.cond1.preheader.lr.ph.i.i.i

for.cond1.preheader.lr.ph.i.i.i:
  %others.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 56
  br label %for.cond1.preheader.i.i.i

for.cond1.preheader.i.i.i:
  %i.029.i.i.i = phi i64 [ 0, %for.cond1.preheader.lr.ph.i.i.i ], [ %inc11.i.i.i, %for.inc10.i.i.i ]
  %cmp2.not25.not.i.i.i = icmp eq i64 %i.029.i.i.i, 0
  br i1 %cmp2.not25.not.i.i.i, label %for.inc10.i.i.i, label %for.body4.lr.ph.i.i.i

for.body4.lr.ph.i.i.i:
  %33 = load ptr, ptr %others.i.i.i, align 8
  %arrayidx.i.i.i = getelementptr inbounds nuw i64, ptr %33, i64 %i.029.i.i.i
  %34 = load i64, ptr %arrayidx.i.i.i, align 8
  %arrayidx5.i.i.i = getelementptr inbounds ptr, ptr %registers, i64 %34
  %35 = load ptr, ptr %arrayidx5.i.i.i, align 8
  br label %for.body4.i.i.i

for.cond1.i.i.i:
  %inc.i.i.i = add nuw nsw i64 %j.026.i.i.i, 1
  %exitcond.not.i.i.i = icmp eq i64 %inc.i.i.i, %i.029.i.i.i
  br i1 %exitcond.not.i.i.i, label %for.inc10.i.i.i, label %for.body4.i.i.i, !llvm.loop !7

for.body4.i.i.i:
  %j.026.i.i.i = phi i64 [ 0, %for.body4.lr.ph.i.i.i ], [ %inc.i.i.i, %for.cond1.i.i.i ]
  %arrayidx7.i.i.i = getelementptr inbounds nuw i64, ptr %33, i64 %j.026.i.i.i
  %36 = load i64, ptr %arrayidx7.i.i.i, align 8
  %arrayidx8.i.i.i = getelementptr inbounds ptr, ptr %registers, i64 %36
  %37 = load ptr, ptr %arrayidx8.i.i.i, align 8
  %cmp9.i.i.i = icmp eq ptr %35, %37
  br i1 %cmp9.i.i.i, label %if.end.i, label %for.cond1.i.i.i

for.inc10.i.i.i:
  %inc11.i.i.i = add nuw nsw i64 %i.029.i.i.i, 1
  %exitcond33.not.i.i.i = icmp eq i64 %inc11.i.i.i, %32
  br i1 %exitcond33.not.i.i.i, label %if.end.i, label %for.cond1.preheader.i.i.i, !llvm.loop !8

sw.bb22.i.i:
  %others23.i.i = getelementptr inbounds nuw i8, ptr %arrayidx4.i, i64 56
  %38 = load ptr, ptr %others23.i.i, align 8
  %39 = load i64, ptr %38, align 8
  %arrayidx25.i.i = getelementptr inbounds ptr, ptr %registers, i64 %39
  %40 = load ptr, ptr %arrayidx25.i.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i.i.i)
  store ptr %retval.0.i.i, ptr %.compoundliteral.i.i.i, align 8
  store ptr %40, ptr %arrayinit.element.i.i.i, align 8
  %call.i49.i.i = call ptr @PyObject_Vectorcall(ptr nonnull @overlap, ptr nonnull %.compoundliteral.i.i.i, i64 2, ptr null) #7
  %tobool.not.i50.i.i = icmp eq ptr %call.i49.i.i, null
  br i1 %tobool.not.i50.i.i, label %ask.exit.i.i, label %if.end.i51.i.i

if.end.i51.i.i:
  %call1.i52.i.i = call i32 @PyObject_IsTrue(ptr nonnull %call.i49.i.i) #7
  call void @Py_DecRef(ptr nonnull %call.i49.i.i) #7
  br label %ask.exit.i.i

ask.exit.i.i:
  %retval.0.i53.i.i = phi i32 [ %call1.i52.i.i, %if.end.i51.i.i ], [ -1, %sw.bb22.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i.i.i)
  %cmp27.i.i = icmp eq i32 %retval.0.i53.i.i, -1
  %tobool.not.i30.i = icmp eq i32 %retval.0.i53.i.i, 0
  %lnot.ext.i.i = zext i1 %tobool.not.i30.i to i32
  %cond32.i.i = select i1 %cmp27.i.i, i32 -1, i32 %lnot.ext.i.i
  br label %if.end.i

if.else.i:
  %call6.i = call ptr @PyErr_Occurred() #7
  %tobool7.not.i = icmp ne ptr %call6.i, null
  %cond.i = sext i1 %tobool7.not.i to i32
  br label %if.end.i

if.end.i:
  %used.2 = phi i64 [ %used.1, %if.else.i ], [ %inc.i, %if.then.i ], [ %inc.i, %ask.exit.i.i ], [ %inc.i, %sw.bb1.i29.i ], [ %inc.i, %sw.bb2.i27.i ], [ %inc.i, %cond.false.i.i ], [ %inc.i, %sw.bb7.i.i ], [ %inc.i, %if.end.i.i.i ], [ %inc.i, %sw.bb12.i.i ], [ %inc.i, %sw.bb15.i.i ], [ %inc.i, %sw.bb19.i.i ], [ %inc.i, %for.body4.i.i.i ], [ %inc.i, %for.inc10.i.i.i ]
  %answer.1.i = phi i32 [ %cond.i, %if.else.i ], [ 1, %if.then.i ], [ %cond32.i.i, %ask.exit.i.i ], [ %conv.i.i, %sw.bb1.i29.i ], [ 1, %sw.bb2.i27.i ], [ %call.i28.i, %cond.false.i.i ], [ %conv11.i.i, %sw.bb7.i.i ], [ %28, %if.end.i.i.i ], [ 0, %sw.bb12.i.i ], [ %conv18.i.i, %sw.bb15.i.i ], [ 1, %sw.bb19.i.i ], [ 0, %for.body4.i.i.i ], [ 1, %for.inc10.i.i.i ]
  %inc8.i = add nuw nsw i64 %i.033.i, 1
  %41 = load i64, ptr %step_count.i, align 8
  %cmp.i = icmp slt i64 %inc8.i, %41
  %cmp1.i = icmp eq i32 %answer.1.i, 1
  %42 = select i1 %cmp.i, i1 %cmp1.i, i1 false
  br i1 %42, label %for.body.i, label %for.cond.cleanup.i, !llvm.loop !9

land.lhs.true.i:
  %43 = load ptr, ptr @PyExc_Exception, align 8
  %call10.i = call i32 @PyErr_ExceptionMatches(ptr %43) #7
  %tobool11.not.i = icmp eq i32 %call10.i, 0
  br i1 %tobool11.not.i, label %guards_hold.exit, label %if.then12.i

if.then12.i:
  call void @PyErr_Clear() #7
  br label %guards_hold.exit

guards_hold.exit:
  %retval.0.i = phi i32 [ 0, %if.then12.i ], [ -1, %land.lhs.true.i ], [ %answer.0.lcssa.i, %for.cond.cleanup.i ]
  %cmp1 = icmp eq i32 %retval.0.i, 1
  br i1 %cmp1, label %if.then, label %if.end16

if.then:
  %add.ptr = getelementptr inbounds ptr, ptr %registers, i64 %used.0
  %passed_count = getelementptr inbounds nuw i8, ptr %arrayidx, i64 32
  %44 = load i64, ptr %passed_count, align 8
  %cmp382 = icmp sgt i64 %44, 0
  br i1 %cmp382, label %for.body5.lr.ph, label %for.cond.cleanup4

for.body5.lr.ph:
  %passed6 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 24
  br label %for.body5

for.cond.cleanup4:
  %.lcssa = phi i64 [ %44, %if.then ], [ %49, %for.body5 ]
  %45 = load ptr, ptr %arrayidx, align 8
  %call11 = call ptr @PyObject_Vectorcall(ptr %45, ptr nonnull %add.ptr, i64 %.lcssa, ptr null) #7
  %tobool.not = icmp eq ptr %call11, null
  br i1 %tobool.not, label %land.lhs.true, label %if.end16

for.body5:
  %j.083 = phi i64 [ 0, %for.body5.lr.ph ], [ %inc, %for.body5 ]
  %46 = load ptr, ptr %passed6, align 8
  %arrayidx7 = getelementptr inbounds nuw i64, ptr %46, i64 %j.083
  %47 = load i64, ptr %arrayidx7, align 8
  %arrayidx8 = getelementptr inbounds ptr, ptr %registers, i64 %47
  %48 = load ptr, ptr %arrayidx8, align 8
  %arrayidx9 = getelementptr inbounds nuw ptr, ptr %add.ptr, i64 %j.083
  store ptr %48, ptr %arrayidx9, align 8
  %inc = add nuw nsw i64 %j.083, 1
  %49 = load i64, ptr %passed_count, align 8
  %cmp3 = icmp slt i64 %inc, %49
  br i1 %cmp3, label %for.body5, label %for.cond.cleanup4, !llvm.loop !10

land.lhs.true:
  %call12 = call i32 @PyErr_ExceptionMatches(ptr nonnull @Unspecialized) #7
  %tobool13.not = icmp eq i32 %call12, 0
  br i1 %tobool13.not, label %if.end16, label %if.then14

if.then14:
  call void @PyErr_Clear() #7
  %cmp15 = icmp slt i64 %declined.088, 0
  %cond = select i1 %cmp15, i64 %i.087, i64 %declined.088
  br label %if.end16

if.end16:
  %declined.2 = phi i64 [ %declined.088, %guards_hold.exit ], [ %declined.088, %for.cond.cleanup4 ], [ %cond, %if.then14 ], [ %declined.088, %land.lhs.true ]
  %result.0 = phi ptr [ null, %guards_hold.exit ], [ %call11, %for.cond.cleanup4 ], [ null, %if.then14 ], [ null, %land.lhs.true ]
  %answer.1 = phi i32 [ %retval.0.i, %guards_hold.exit ], [ 1, %for.cond.cleanup4 ], [ 0, %if.then14 ], [ 1, %land.lhs.true ]
  %cmp1984 = icmp slt i64 %count, %used.0
  br i1 %cmp1984, label %for.body21.lr.ph, label %for.cond.cleanup20

for.body21.lr.ph:
  %steps = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  br label %for.body21

for.cond.cleanup20:
  %cmp30.not.not.not = icmp ne i32 %answer.1, 0
  %retval.0.result.0 = select i1 %cmp30.not.not.not, ptr %result.0, ptr %retval.089
  br i1 %cmp30.not.not.not, label %cleanup38, label %for.cond

for.body21:
  %j17.085 = phi i64 [ %count, %for.body21.lr.ph ], [ %inc28, %for.inc27 ]
  %50 = load ptr, ptr %steps, align 8
  %sub = sub nsw i64 %j17.085, %count
  %arrayidx22 = getelementptr inbounds %struct.Step, ptr %50, i64 %sub
  %is_kept = getelementptr inbounds nuw i8, ptr %arrayidx22, i64 72
  %51 = load i64, ptr %is_kept, align 8
  %tobool23.not = icmp eq i64 %51, 0
  br i1 %tobool23.not, label %for.inc27, label %if.then24

if.then24:
  %arrayidx25 = getelementptr inbounds ptr, ptr %registers, i64 %j17.085
  %52 = load ptr, ptr %arrayidx25, align 8
  call void @Py_DecRef(ptr %52) #7
  br label %for.inc27

for.inc27:
  %inc28 = add i64 %j17.085, 1
  %exitcond.not = icmp eq i64 %inc28, %used.0
  br i1 %exitcond.not, label %for.cond.cleanup20, label %for.body21, !llvm.loop !11

cleanup38:
  %cmp.not.lcssa = phi i1 [ false, %entry ], [ %cmp30.not.not.not, %for.cond ], [ %cmp30.not.not.not, %for.cond.cleanup20 ]
  %declined.3 = phi i64 [ -1, %entry ], [ %declined.2, %for.cond ], [ %declined.2, %for.cond.cleanup20 ]
  %retval.2 = phi ptr [ undef, %entry ], [ %retval.0.result.0, %for.cond ], [ %retval.0.result.0, %for.cond.cleanup20 ]
  br i1 %cmp.not.lcssa, label %cleanup42, label %for.end40

for.end40:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  %call.i = call ptr @PyTuple_New(i64 %count) #7
  %call1.i = call ptr @PyLong_FromSsize_t(i64 %declined.3) #7
  %tobool.i = icmp ne ptr %call.i, null
  %tobool2.i = icmp ne ptr %call1.i, null
  %or.cond.i = select i1 %tobool.i, i1 %tobool2.i, i1 false
  br i1 %or.cond.i, label %for.cond.preheader.i, label %report_miss.exit

for.cond.preheader.i:
  %cmp17.i = icmp sgt i64 %count, 0
  br i1 %cmp17.i, label %for.body.i76, label %for.cond.cleanup.i75

for.cond.cleanup.i75:
  %miss.i = getelementptr inbounds nuw i8, ptr %table, i64 24
  %53 = load ptr, ptr %miss.i, align 8
  store ptr %call1.i, ptr %.compoundliteral.i, align 8
  %arrayinit.element.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  store ptr %call.i, ptr %arrayinit.element.i, align 8
  %call5.i = call ptr @PyObject_Vectorcall(ptr %53, ptr nonnull %.compoundliteral.i, i64 2, ptr null) #7
  br label %report_miss.exit

for.body.i76:
  %i.018.i = phi i64 [ %inc.i78, %for.body.i76 ], [ 0, %for.cond.preheader.i ]
  %arrayidx.i77 = getelementptr inbounds nuw ptr, ptr %registers, i64 %i.018.i
  %54 = load ptr, ptr %arrayidx.i77, align 8
  call void @Py_IncRef(ptr %54) #7
  %55 = load ptr, ptr %arrayidx.i77, align 8
  %call4.i = call i32 @PyTuple_SetItem(ptr nonnull %call.i, i64 %i.018.i, ptr %55) #7
  %inc.i78 = add nuw nsw i64 %i.018.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i78, %count
  br i1 %exitcond.not.i, label %for.cond.cleanup.i75, label %for.body.i76, !llvm.loop !12

report_miss.exit:
  %result.0.i = phi ptr [ %call5.i, %for.cond.cleanup.i75 ], [ null, %for.end40 ]
  call void @Py_DecRef(ptr %call.i) #7
  call void @Py_DecRef(ptr %call1.i) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  br label %cleanup42

cleanup42:
  %retval.3 = phi ptr [ %result.0.i, %report_miss.exit ], [ %retval.2, %cleanup38 ]
  ret ptr %retval.3
}

declare i64 @PyTuple_Size(ptr) local_unnamed_addr #2

declare ptr @PyObject_Vectorcall(ptr, ptr, i64, ptr) local_unnamed_addr #2

declare i32 @PyErr_ExceptionMatches(ptr) local_unnamed_addr #2

declare void @PyErr_Clear() local_unnamed_addr #2

declare ptr @PyErr_Occurred() local_unnamed_addr #2

declare ptr @PyDict_GetItemWithError(ptr, ptr) local_unnamed_addr #2

declare ptr @PyObject_GetAttr(ptr, ptr) local_unnamed_addr #2

declare ptr @PyObject_GetItem(ptr, ptr) local_unnamed_addr #2

declare ptr @PyObject_CallOneArg(ptr, ptr) local_unnamed_addr #2

define internal fastcc i32 @equal(ptr nonnull %value, ptr %expected) unnamed_addr #0 {
entry:
  %.compoundliteral.i = alloca [2 x ptr], align 8
  %cmp = icmp eq ptr %value, %expected
  br i1 %cmp, label %return, label %if.end

if.end:
  %call.i = tail call ptr @PyObject_Type(ptr nonnull %value) #7
  tail call void @Py_DecRef(ptr %call.i) #7
  %call.i52 = tail call ptr @PyObject_Type(ptr %expected) #7
  tail call void @Py_DecRef(ptr %call.i52) #7
  %cmp2.not = icmp eq ptr %call.i, %call.i52
  br i1 %cmp2.not, label %if.end4, label %return

if.end4:
  %cmp5 = icmp eq ptr %call.i, @PyFloat_Type
  br i1 %cmp5, label %if.then6, label %if.end11

if.then6:
  %call7 = tail call double @PyFloat_AsDouble(ptr nonnull %value) #7
  %call8 = tail call double @PyFloat_AsDouble(ptr %expected) #7
  %lhsv.cast = bitcast double %call7 to i64
  %rhsv.cast = bitcast double %call8 to i64
  %.not = icmp eq i64 %lhsv.cast, %rhsv.cast
  %conv = zext i1 %.not to i32
  br label %return

if.end11:
  %cmp12 = icmp eq ptr %call.i, @PyLong_Type
  %cmp14 = icmp eq ptr %call.i, @PyUnicode_Type
  %or.cond = or i1 %cmp12, %cmp14
  %cmp17 = icmp eq ptr %call.i, @PyBytes_Type
  %or.cond33 = or i1 %cmp17, %or.cond
  br i1 %or.cond33, label %if.then19, label %if.end21

if.then19:
  %call20 = tail call i32 @PyObject_RichCompareBool(ptr nonnull %value, ptr %expected, i32 2) #7
  br label %return

if.end21:
  %cmp22 = icmp eq ptr %call.i, @PyTuple_Type
  br i1 %cmp22, label %if.then24, label %if.end26

if.then24:
  %call.i53 = tail call i64 @PyTuple_Size(ptr %expected) #7, !callees !13
  %call1.i = tail call i64 @PyTuple_Size(ptr nonnull %value) #7, !callees !13
  %cmp.i = icmp eq i64 %call1.i, %call.i53
  %conv.i = zext i1 %cmp.i to i32
  %cmp2.i89 = icmp sgt i64 %call.i53, 0
  %.not.i91.not = select i1 %cmp2.i89, i1 %cmp.i, i1 false
  br i1 %.not.i91.not, label %for.body.i, label %return

for.cond.i:
  %inc.i = add nuw nsw i64 %i.0.i92, 1
  %cmp2.i = icmp sge i64 %inc.i, %call.i53
  %cmp4.i = icmp ne i32 %answer.2.i, 1
  %.not.i = select i1 %cmp2.i, i1 true, i1 %cmp4.i
  br i1 %.not.i, label %return, label %for.body.i, !llvm.loop !14

for.body.i:
  %i.0.i92 = phi i64 [ %inc.i, %for.cond.i ], [ 0, %if.then24 ]
  %call6.i = tail call ptr @PyTuple_GetItem(ptr nonnull %value, i64 %i.0.i92) #7, !callees !15
  %call7.i = tail call ptr @PyTuple_GetItem(ptr %expected, i64 %i.0.i92) #7, !callees !15
  %tobool.not.not.i = icmp eq ptr %call6.i, null
  %cmp8.not.i = icmp eq ptr %call6.i, %call7.i
  %or.cond.i = select i1 %tobool.not.not.i, i1 true, i1 %cmp8.not.i
  br i1 %or.cond.i, label %cleanup.i, label %if.then10.i

if.then10.i:
  tail call void @Py_IncRef(ptr nonnull %call6.i) #7
  %call11.i = tail call fastcc i32 @equal(ptr %call6.i, ptr %call7.i)
  tail call void @Py_DecRef(ptr nonnull %call6.i) #7
  br label %cleanup.i

cleanup.i:
  %answer.2.i = phi i32 [ 1, %for.body.i ], [ %call11.i, %if.then10.i ]
  br i1 %tobool.not.not.i, label %return, label %for.cond.i

if.end26:
  %cmp27 = icmp eq ptr %call.i, @PyList_Type
  br i1 %cmp27, label %if.then29, label %if.end31

if.then29:
  %call.i54 = tail call i64 @PyList_Size(ptr %expected) #7, !callees !13
  %call1.i55 = tail call i64 @PyList_Size(ptr nonnull %value) #7, !callees !13
  %cmp.i56 = icmp eq i64 %call1.i55, %call.i54
  %conv.i57 = zext i1 %cmp.i56 to i32
  %cmp2.i6184 = icmp sgt i64 %call.i54, 0
  %.not.i6386.not = select i1 %cmp2.i6184, i1 %cmp.i56, i1 false
  br i1 %.not.i6386.not, label %for.body.i64, label %return

for.cond.i58:
  %inc.i75 = add nuw nsw i64 %i.0.i5987, 1
  %cmp2.i61 = icmp sge i64 %inc.i75, %call.i54
  %cmp4.i62 = icmp ne i32 %answer.2.i73, 1
  %.not.i63 = select i1 %cmp2.i61, i1 true, i1 %cmp4.i62
  br i1 %.not.i63, label %return, label %for.body.i64, !llvm.loop !14

for.body.i64:
  %i.0.i5987 = phi i64 [ %inc.i75, %for.cond.i58 ], [ 0, %if.then29 ]
  %call6.i65 = tail call ptr @PyList_GetItem(ptr nonnull %value, i64 %i.0.i5987) #7, !callees !15
  %call7.i66 = tail call ptr @PyList_GetItem(ptr %expected, i64 %i.0.i5987) #7, !callees !15
  %tobool.not.not.i67 = icmp eq ptr %call6.i65, null
  %cmp8.not.i68 = icmp eq ptr %call6.i65, %call7.i66
  %or.cond.i69 = select i1 %tobool.not.not.i67, i1 true, i1 %cmp8.not.i68
  br i1 %or.cond.i69, label %cleanup.i72, label %if.then10.i70

if.then10.i70:
  tail call void @Py_IncRef(ptr nonnull %call6.i65) #7
  %call11.i71 = tail call fastcc i32 @equal(ptr %call6.i65, ptr %call7.i66)
  tail call void @Py_DecRef(ptr nonnull %call6.i65) #7
  br label %cleanup.i72

cleanup.i72:
  %answer.2.i73 = phi i32 [ 1, %for.body.i64 ], [ %call11.i71, %if.then10.i70 ]
  br i1 %tobool.not.not.i67, label %return, label %for.cond.i58

if.end31:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  store ptr %value, ptr %.compoundliteral.i, align 8
  %arrayinit.element.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  store ptr %expected, ptr %arrayinit.element.i, align 8
  %call.i79 = call ptr @PyObject_Vectorcall(ptr nonnull @equal_values, ptr nonnull %.compoundliteral.i, i64 2, ptr null) #7
  %tobool.not.i = icmp eq ptr %call.i79, null
  br i1 %tobool.not.i, label %ask.exit, label %if.end.i

if.end.i:
  %call1.i80 = call i32 @PyObject_IsTrue(ptr nonnull %call.i79) #7
  call void @Py_DecRef(ptr nonnull %call.i79) #7
  br label %ask.exit

ask.exit:
  %retval.0.i = phi i32 [ %call1.i80, %if.end.i ], [ -1, %if.end31 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  br label %return

return:
  %retval.1 = phi i32 [ 1, %entry ], [ %retval.0.i, %ask.exit ], [ %conv, %if.then6 ], [ %call20, %if.then19 ], [ 0, %if.end ], [ %conv.i57, %if.then29 ], [ -1, %cleanup.i ], [ %conv.i, %if.then24 ], [ %answer.2.i, %for.cond.i ], [ -1, %cleanup.i72 ], [ %answer.2.i73, %for.cond.i58 ]
  ret i32 %retval.1
}

declare double @PyFloat_AsDouble(ptr) local_unnamed_addr #2

declare i32 @PyObject_RichCompareBool(ptr, ptr, i32) local_unnamed_addr #2

declare i64 @PyList_Size(ptr) local_unnamed_addr #2

declare ptr @PyObject_Type(ptr) local_unnamed_addr #2

declare i64 @PyLong_AsLongLongAndOverflow(ptr, ptr) local_unnamed_addr #2

declare i32 @PyObject_IsTrue(ptr) local_unnamed_addr #2

declare ptr @PyTuple_New(i64) local_unnamed_addr #2

declare ptr @PyLong_FromSsize_t(i64) local_unnamed_addr #2

declare i32 @PyTuple_SetItem(ptr, i64, ptr) local_unnamed_addr #2

declare ptr @PyFunction_GetDefaults(ptr) local_unnamed_addr #2

declare ptr @PyFunction_GetKwDefaults(ptr) local_unnamed_addr #2

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #6

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #4 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #6 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { nounwind }
attributes #8 = { allocsize(0) }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = distinct !{!7, !4, !5}
!8 = distinct !{!8, !4, !5}
!9 = distinct !{!9, !4, !5}
!10 = distinct !{!10, !4, !5}
!11 = distinct !{!11, !4, !5}
!12 = distinct !{!12, !4, !5}
!13 = !{ptr @PyList_Size, ptr @PyTuple_Size}
!14 = distinct !{!14, !4, !5}
!15 = !{ptr @PyList_GetItem, ptr @PyTuple_GetItem}
