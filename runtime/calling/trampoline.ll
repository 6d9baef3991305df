; Generated from trampoline.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Frame = type { i32, [32 x %struct.TVMFFIAny], [32 x ptr], [32 x %struct.DLTensor], [32 x [19 x i64]] }
%struct.DLTensor = type { ptr, i32, i32, i32, i32, ptr, ptr, i64 }

@Refused = external global %struct.PyObject, align 1
@header_size = internal unnamed_addr global i64 0, align 8
@ndarray = external global %struct.PyObject, align 1

define ptr @trampoline(ptr %self, ptr %arguments, i64 %count, ptr %keywords) local_unnamed_addr #0 {
entry:
  %result.i = alloca %struct.TVMFFIAny, align 8
  %frame = alloca %struct.Frame, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %frame) #7
  %call = tail call ptr @PyTuple_GetItem(ptr %self, i64 0) #7
  %call1 = tail call ptr @PyByteArray_AsString(ptr %call) #7
  %version.031 = load ptr, ptr %call1, align 8
  %tobool.not32 = icmp eq ptr %version.031, null
  br i1 %tobool.not32, label %if.end10, label %land.rhs.lr.ph

land.rhs.lr.ph:
  %tobool2.not = icmp eq ptr %keywords, null
  %cmp516.i = icmp sgt i64 %count, 0
  br label %land.rhs

land.rhs:
  %version.033 = phi ptr [ %version.031, %land.rhs.lr.ph ], [ %version.0, %while.body ]
  br i1 %tobool2.not, label %lor.rhs, label %while.body

lor.rhs:
  %argument_count.i = getelementptr inbounds nuw i8, ptr %version.033, i64 40
  %0 = load i32, ptr %argument_count.i, align 8
  %conv.i = sext i32 %0 to i64
  %cmp.i = icmp eq i64 %count, %conv.i
  br i1 %cmp.i, label %cond.true.i, label %cond.end.i

cond.true.i:
  %arguments2.i = getelementptr inbounds nuw i8, ptr %version.033, i64 24
  %1 = load ptr, ptr %arguments2.i, align 8
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %1, %cond.true.i ], [ null, %lor.rhs ]
  store i32 0, ptr %frame, align 8
  %tobool15.i = icmp ne ptr %cond.i, null
  %2 = and i1 %cmp516.i, %tobool15.i
  br i1 %2, label %for.body.i, label %matches.exit

for.body.i:
  %indvars.iv.i = phi i64 [ %indvars.iv.next.i, %for.body.i ], [ 0, %cond.end.i ]
  %pattern.017.i = phi ptr [ %call.i, %for.body.i ], [ %cond.i, %cond.end.i ]
  %arrayidx.i = getelementptr inbounds nuw ptr, ptr %arguments, i64 %indvars.iv.i
  %3 = load ptr, ptr %arrayidx.i, align 8
  %call.i = call fastcc ptr @push(ptr nonnull %frame, ptr %pattern.017.i, ptr %3)
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %tobool.i = icmp ne ptr %call.i, null
  %cmp5.i = icmp sgt i64 %count, %indvars.iv.next.i
  %4 = select i1 %tobool.i, i1 %cmp5.i, i1 false
  br i1 %4, label %for.body.i, label %matches.exit, !llvm.loop !3

matches.exit:
  %tobool.lcssa.i = phi i1 [ %tobool15.i, %cond.end.i ], [ %tobool.i, %for.body.i ]
  br i1 %tobool.lcssa.i, label %if.then, label %while.body

while.body:
  %version.0 = load ptr, ptr %version.033, align 8
  %tobool.not = icmp eq ptr %version.0, null
  br i1 %tobool.not, label %if.end10, label %land.rhs, !llvm.loop !6

if.then:
  %run.i = getelementptr inbounds nuw i8, ptr %version.033, i64 16
  %5 = load ptr, ptr %run.i, align 8
  %tobool.not.i = icmp eq ptr %5, null
  br i1 %tobool.not.i, label %if.end.i, label %if.then.i

if.then.i:
  %call.i25 = call ptr %5(ptr nonnull %version.033, ptr nonnull %frame) #7
  br label %run.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %result.i) #7
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %result.i, i8 0, i64 16, i1 false)
  %entry2.i = getelementptr inbounds nuw i8, ptr %version.033, i64 8
  %6 = load ptr, ptr %entry2.i, align 8
  %7 = load ptr, ptr %6, align 8
  %slots.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %8 = load i32, ptr %frame, align 8
  %call3.i = call i32 @__xdsl_tir_invoke(ptr %7, ptr nonnull %slots.i, i32 %8, ptr nonnull %result.i) #7
  %cmp.i26 = icmp eq i32 %call3.i, 0
  br i1 %cmp.i26, label %cond.true.i29, label %cond.end.i27

cond.true.i29:
  %call4.i = call ptr @__xdsl_tir_to_python(ptr nonnull %result.i) #7
  br label %cond.end.i27

cond.end.i27:
  %cond.i28 = phi ptr [ %call4.i, %cond.true.i29 ], [ null, %if.end.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %result.i) #7
  br label %run.exit

run.exit:
  %retval.0.i = phi ptr [ %call.i25, %if.then.i ], [ %cond.i28, %cond.end.i27 ]
  %tobool6.not = icmp eq ptr %retval.0.i, null
  br i1 %tobool6.not, label %lor.lhs.false, label %cleanup13

lor.lhs.false:
  %call7 = call i32 @PyErr_ExceptionMatches(ptr nonnull @Refused) #7
  %tobool8.not = icmp eq i32 %call7, 0
  br i1 %tobool8.not, label %cleanup13, label %if.end

if.end:
  call void @PyErr_Clear() #7
  br label %if.end10

if.end10:
  %call11 = call ptr @PyTuple_GetItem(ptr %self, i64 1) #7
  %call12 = call ptr @PyObject_Vectorcall(ptr %call11, ptr %arguments, i64 %count, ptr %keywords) #7
  br label %cleanup13

cleanup13:
  %retval.1 = phi ptr [ %call12, %if.end10 ], [ %retval.0.i, %run.exit ], [ null, %lor.lhs.false ]
  call void @llvm.lifetime.end.p0(ptr nonnull %frame) #7
  ret ptr %retval.1
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare ptr @PyByteArray_AsString(ptr) local_unnamed_addr #2

declare ptr @PyTuple_GetItem(ptr, i64) local_unnamed_addr #2

declare i32 @PyErr_ExceptionMatches(ptr) local_unnamed_addr #2

declare void @PyErr_Clear() local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare ptr @PyObject_Vectorcall(ptr, ptr, i64, ptr) local_unnamed_addr #2

define noundef i1 @set_up_trampoline(i64 %object_size, ptr readonly captures(none) %matrix, ptr readonly captures(address) %dtype, ptr readonly captures(none) %expected, i32 %flags) local_unnamed_addr #3 {
entry:
  store i64 %object_size, ptr @header_size, align 8
  %add.ptr.i.i = getelementptr inbounds i8, ptr %matrix, i64 %object_size
  %arrayidx.i.i = getelementptr inbounds i8, ptr %add.ptr.i.i, i64 -8
  %0 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp.not.i = icmp eq ptr %0, @ndarray
  br i1 %cmp.not.i, label %lor.lhs.false.i, label %has_known_layout.exit

lor.lhs.false.i:
  %1 = load ptr, ptr %add.ptr.i.i, align 8
  %2 = load ptr, ptr %expected, align 8
  %cmp3.not.i = icmp eq ptr %1, %2
  br i1 %cmp3.not.i, label %lor.lhs.false4.i, label %has_known_layout.exit

lor.lhs.false4.i:
  %rank.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 8
  %3 = load i32, ptr %rank.i, align 8
  %ndim.i = getelementptr inbounds nuw i8, ptr %expected, i64 16
  %4 = load i32, ptr %ndim.i, align 8
  %cmp5.not.i = icmp eq i32 %3, %4
  br i1 %cmp5.not.i, label %lor.lhs.false6.i, label %has_known_layout.exit

lor.lhs.false6.i:
  %dtype7.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 40
  %5 = load ptr, ptr %dtype7.i, align 8
  %cmp8.not.i = icmp eq ptr %5, %dtype
  br i1 %cmp8.not.i, label %lor.lhs.false9.i, label %has_known_layout.exit

lor.lhs.false9.i:
  %flags10.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 48
  %6 = load i32, ptr %flags10.i, align 8
  %cmp11.not.i = icmp eq i32 %6, %flags
  br i1 %cmp11.not.i, label %if.end.i, label %has_known_layout.exit

if.end.i:
  %add.ptr.i62.i = getelementptr inbounds i8, ptr %dtype, i64 %object_size
  %number.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 12
  %7 = load i32, ptr %number.i, align 4
  %cmp13.not.i = icmp eq i32 %7, 11
  br i1 %cmp13.not.i, label %lor.lhs.false14.i, label %has_known_layout.exit

lor.lhs.false14.i:
  %byte_order.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 10
  %8 = load i8, ptr %byte_order.i, align 2
  %cmp15.not.i = icmp eq i8 %8, 61
  br i1 %cmp15.not.i, label %lor.lhs.false17.i, label %has_known_layout.exit

lor.lhs.false17.i:
  %size.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 24
  %9 = load i64, ptr %size.i, align 8
  %cmp18.not.i = icmp eq i64 %9, 4
  br i1 %cmp18.not.i, label %for.cond.preheader.i, label %has_known_layout.exit

for.cond.preheader.i:
  %strides.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 24
  %cmp23.not63.i = icmp slt i32 %3, 1
  br i1 %cmp23.not63.i, label %has_known_layout.exit, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %shape.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 16
  %10 = load ptr, ptr %shape.i, align 8
  %shape25.i = getelementptr inbounds nuw i8, ptr %expected, i64 24
  %11 = load ptr, ptr %shape25.i, align 8
  %strides33.i = getelementptr inbounds nuw i8, ptr %expected, i64 32
  %wide.trip.count.i = zext nneg i32 %3 to i64
  br label %for.body.i

for.cond.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %has_known_layout.exit, label %for.body.i, !llvm.loop !7

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.cond.i ]
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %10, i64 %indvars.iv.i
  %12 = load i64, ptr %arrayidx.i, align 8
  %arrayidx27.i = getelementptr inbounds nuw i64, ptr %11, i64 %indvars.iv.i
  %13 = load i64, ptr %arrayidx27.i, align 8
  %cmp28.not.i = icmp eq i64 %12, %13
  br i1 %cmp28.not.i, label %lor.lhs.false30.i, label %has_known_layout.exit

lor.lhs.false30.i:
  %14 = load ptr, ptr %strides.i, align 8
  %arrayidx32.i = getelementptr inbounds nuw i64, ptr %14, i64 %indvars.iv.i
  %15 = load i64, ptr %arrayidx32.i, align 8
  %16 = load ptr, ptr %strides33.i, align 8
  %arrayidx35.i = getelementptr inbounds nuw i64, ptr %16, i64 %indvars.iv.i
  %17 = load i64, ptr %arrayidx35.i, align 8
  %mul.i = shl nsw i64 %17, 2
  %cmp37.not.i = icmp eq i64 %15, %mul.i
  br i1 %cmp37.not.i, label %for.cond.i, label %has_known_layout.exit

has_known_layout.exit:
  %retval.2.i = phi i1 [ false, %entry ], [ false, %lor.lhs.false9.i ], [ false, %lor.lhs.false6.i ], [ false, %lor.lhs.false4.i ], [ false, %lor.lhs.false.i ], [ false, %lor.lhs.false14.i ], [ false, %if.end.i ], [ false, %lor.lhs.false17.i ], [ true, %for.cond.preheader.i ], [ true, %for.cond.i ], [ false, %lor.lhs.false30.i ], [ false, %for.body.i ]
  ret i1 %retval.2.i
}

define internal fastcc ptr @push(ptr nonnull %frame, ptr nonnull %pattern, ptr %object) unnamed_addr #0 {
entry:
  %size.i.i = alloca i64, align 8
  %0 = load ptr, ptr %pattern, align 8
  %tobool.not = icmp eq ptr %0, null
  br i1 %tobool.not, label %if.end, label %land.lhs.true

land.lhs.true:
  %1 = load i64, ptr @header_size, align 8
  %add.ptr.i.i = getelementptr inbounds i8, ptr %object, i64 %1
  %arrayidx.i = getelementptr inbounds i8, ptr %add.ptr.i.i, i64 -8
  %2 = load ptr, ptr %arrayidx.i, align 8
  %cmp.not = icmp eq ptr %0, %2
  br i1 %cmp.not, label %if.end, label %return

if.end:
  %category = getelementptr inbounds nuw i8, ptr %pattern, i64 16
  %3 = load i32, ptr %category, align 8
  switch i32 %3, label %if.end21 [
    i32 2, label %if.then3
    i32 1, label %if.then8
    i32 0, label %if.then13
  ]

if.then3:
  %4 = load i64, ptr @header_size, align 8
  %add.ptr.i.i48 = getelementptr inbounds i8, ptr %object, i64 %4
  %rank.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 8
  %5 = load i32, ptr %rank.i, align 8
  %size.i = getelementptr inbounds nuw i8, ptr %pattern, i64 20
  %6 = load i32, ptr %size.i, align 4
  %cmp.not.i = icmp eq i32 %5, %6
  br i1 %cmp.not.i, label %lor.lhs.false.i, label %push_array.exit

lor.lhs.false.i:
  %flags.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 48
  %7 = load i32, ptr %flags.i, align 8
  %flags1.i = getelementptr inbounds nuw i8, ptr %pattern, i64 32
  %8 = load i32, ptr %flags1.i, align 8
  %and.i = and i32 %8, %7
  %cmp3.not.i = icmp eq i32 %and.i, %8
  br i1 %cmp3.not.i, label %if.end.i, label %push_array.exit

if.end.i:
  %dtype.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 40
  %9 = load ptr, ptr %dtype.i, align 8
  %object4.i = getelementptr inbounds nuw i8, ptr %pattern, i64 8
  %10 = load ptr, ptr %object4.i, align 8
  %cmp5.not.i = icmp eq ptr %9, %10
  br i1 %cmp5.not.i, label %if.end17.i, label %land.lhs.true.i

land.lhs.true.i:
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %9, i64 %4
  %number1.i.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i.i, i64 12
  %11 = load i32, ptr %number1.i.i, align 4
  %cmp.i.i = icmp eq i32 %11, 9
  %cmp2.i.i = icmp eq i32 %11, 10
  %cond.i.i = select i1 %cmp2.i.i, i32 8, i32 %11
  %cond6.i.i = select i1 %cmp.i.i, i32 7, i32 %cond.i.i
  %add.ptr.i.i88.i = getelementptr inbounds i8, ptr %10, i64 %4
  %number1.i89.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i88.i, i64 12
  %12 = load i32, ptr %number1.i89.i, align 4
  %cmp.i90.i = icmp eq i32 %12, 9
  %cmp2.i91.i = icmp eq i32 %12, 10
  %cond.i92.i = select i1 %cmp2.i91.i, i32 8, i32 %12
  %cond6.i93.i = select i1 %cmp.i90.i, i32 7, i32 %cond.i92.i
  %cmp10.not.i = icmp eq i32 %cond6.i.i, %cond6.i93.i
  br i1 %cmp10.not.i, label %lor.lhs.false11.i, label %push_array.exit

lor.lhs.false11.i:
  %byte_order.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i.i, i64 10
  %13 = load i8, ptr %byte_order.i, align 2
  %cmp14.i = icmp eq i8 %13, 62
  br i1 %cmp14.i, label %push_array.exit, label %if.end17.i

if.end17.i:
  %dtype18.i = getelementptr inbounds nuw i8, ptr %pattern, i64 24
  %14 = load i32, ptr %dtype18.i, align 8
  %shr.i.i = lshr i32 %14, 11
  %and.i.i = and i32 %shr.i.i, 31
  %conv.i.i = zext nneg i32 %and.i.i to i64
  %and.i95.i = and i32 %7, 1
  %tobool.not.i.i = icmp eq i32 %and.i95.i, 0
  br i1 %tobool.not.i.i, label %if.end.i.i, label %order_of.exit.i

if.end.i.i:
  %strides.i.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 24
  %15 = load ptr, ptr %strides.i.i, align 8
  %16 = sext i32 %5 to i64
  %17 = getelementptr i64, ptr %15, i64 %16
  %arrayidx.i.i = getelementptr i8, ptr %17, i64 -8
  %18 = load i64, ptr %arrayidx.i.i, align 8
  %cmp.i96.i = icmp eq i64 %18, %conv.i.i
  br i1 %cmp.i96.i, label %order_of.exit.i, label %if.end2.i.i

if.end2.i.i:
  %19 = load i64, ptr %15, align 8
  %cmp5.i.i = icmp eq i64 %19, %conv.i.i
  %cond.i97.i = select i1 %cmp5.i.i, i32 2, i32 3
  br label %order_of.exit.i

order_of.exit.i:
  %retval.0.i.i = phi i32 [ %cond.i97.i, %if.end2.i.i ], [ 0, %if.end17.i ], [ 1, %if.end.i.i ]
  %order21.i = getelementptr inbounds nuw i8, ptr %pattern, i64 28
  %20 = load i32, ptr %order21.i, align 4
  %cmp22.not.i = icmp eq i32 %20, %retval.0.i.i
  %cmp26.not.i = icmp eq i32 %20, -1
  %or.cond.i = or i1 %cmp22.not.i, %cmp26.not.i
  br i1 %or.cond.i, label %if.end29.i, label %push_array.exit

if.end29.i:
  %words.i = getelementptr inbounds nuw i8, ptr %frame, i64 2312
  %21 = load i32, ptr %frame, align 8
  %idxprom.i = sext i32 %21 to i64
  %arrayidx.i49 = getelementptr inbounds [19 x i64], ptr %words.i, i64 %idxprom.i
  %idx.ext.i = sext i32 %5 to i64
  %add.ptr.i = getelementptr inbounds i64, ptr %arrayidx.i49, i64 %idx.ext.i
  %cmp3299.i = icmp sgt i32 %5, 0
  br i1 %cmp3299.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %shape34.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 16
  %strides39.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i48, i64 24
  %22 = tail call range(i64 0, 65) i64 @llvm.cttz.i64(i64 %conv.i.i, i1 true)
  br label %for.body.i

for.cond.cleanup.i:
  %arrays.i = getelementptr inbounds nuw i8, ptr %frame, i64 520
  %23 = load i32, ptr %frame, align 8
  %idxprom45.i = sext i32 %23 to i64
  %arrayidx46.i = getelementptr inbounds ptr, ptr %arrays.i, i64 %idxprom45.i
  store ptr %object, ptr %arrayidx46.i, align 8
  %24 = load ptr, ptr %add.ptr.i.i48, align 8
  %25 = load i32, ptr %dtype18.i, align 8
  %26 = load i32, ptr %rank.i, align 8
  %cmp49.i = icmp eq i32 %retval.0.i.i, 0
  %cond.i = select i1 %cmp49.i, ptr null, ptr %add.ptr.i
  %tensors.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %27 = load i32, ptr %frame, align 8
  %idxprom.i.i = sext i32 %27 to i64
  %arrayidx.i98.i = getelementptr inbounds %struct.DLTensor, ptr %tensors.i.i, i64 %idxprom.i.i
  store ptr %24, ptr %arrayidx.i98.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 8
  store i32 1, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 12
  store i32 0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 4
  %.compoundliteral.sroa.4.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 16
  store i32 %26, ptr %.compoundliteral.sroa.4.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 20
  store i32 %25, ptr %.compoundliteral.sroa.5.0..sroa_idx.i.i, align 4
  %.compoundliteral.sroa.6.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 24
  store ptr %arrayidx.i49, ptr %.compoundliteral.sroa.6.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 32
  store ptr %cond.i, ptr %.compoundliteral.sroa.7.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.8.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98.i, i64 40
  store i64 0, ptr %.compoundliteral.sroa.8.0..sroa_idx.i.i, align 8
  %slots.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %28 = load i32, ptr %frame, align 8
  %inc.i.i = add nsw i32 %28, 1
  store i32 %inc.i.i, ptr %frame, align 8
  %idxprom6.i.i = sext i32 %28 to i64
  %arrayidx7.i.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i.i, i64 %idxprom6.i.i
  store i32 7, ptr %arrayidx7.i.i, align 8
  %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i, i64 4
  store i32 0, ptr %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i, align 4
  %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i, i64 8
  store ptr %arrayidx.i98.i, ptr %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i, align 8
  br label %push_array.exit

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.body.i ]
  %29 = load ptr, ptr %shape34.i, align 8
  %arrayidx36.i = getelementptr inbounds nuw i64, ptr %29, i64 %indvars.iv.i
  %30 = load i64, ptr %arrayidx36.i, align 8
  %arrayidx38.i = getelementptr inbounds nuw i64, ptr %arrayidx.i49, i64 %indvars.iv.i
  store i64 %30, ptr %arrayidx38.i, align 8
  %31 = load ptr, ptr %strides39.i, align 8
  %arrayidx41.i = getelementptr inbounds nuw i64, ptr %31, i64 %indvars.iv.i
  %32 = load i64, ptr %arrayidx41.i, align 8
  %shr.i = ashr i64 %32, %22
  %arrayidx43.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %indvars.iv.i
  store i64 %shr.i, ptr %arrayidx43.i, align 8
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %33 = load i32, ptr %rank.i, align 8
  %34 = sext i32 %33 to i64
  %cmp32.i = icmp slt i64 %indvars.iv.next.i, %34
  br i1 %cmp32.i, label %for.body.i, label %for.cond.cleanup.i, !llvm.loop !8

push_array.exit:
  %retval.1.i = phi i1 [ false, %land.lhs.true.i ], [ false, %if.then3 ], [ false, %lor.lhs.false.i ], [ false, %lor.lhs.false11.i ], [ true, %for.cond.cleanup.i ], [ false, %order_of.exit.i ]
  %add.ptr = getelementptr inbounds nuw i8, ptr %pattern, i64 40
  %cond = select i1 %retval.1.i, ptr %add.ptr, ptr null
  br label %return

if.then8:
  %size.i50 = getelementptr inbounds nuw i8, ptr %pattern, i64 20
  %35 = load i32, ptr %size.i50, align 4
  %call.i = tail call i64 @PyTuple_Size(ptr %object) #7
  %conv.i = sext i32 %35 to i64
  %cmp.not.i51 = icmp eq i64 %call.i, %conv.i
  br i1 %cmp.not.i51, label %if.end.i52, label %return

if.end.i52:
  %incdec.ptr.i = getelementptr inbounds nuw i8, ptr %pattern, i64 40
  %cmp2.i62 = icmp sgt i32 %35, 0
  br i1 %cmp2.i62, label %for.body.i53.preheader, label %return

for.body.i53.preheader:
  %36 = zext nneg i32 %35 to i64
  br label %for.body.i53

for.body.i53:
  %indvars.iv = phi i64 [ 0, %for.body.i53.preheader ], [ %indvars.iv.next, %for.body.i53 ]
  %pattern.addr.0.i63 = phi ptr [ %incdec.ptr.i, %for.body.i53.preheader ], [ %call6.i, %for.body.i53 ]
  %call5.i = tail call ptr @PyTuple_GetItem(ptr %object, i64 %indvars.iv) #7
  %call6.i = tail call fastcc ptr @push(ptr nonnull %frame, ptr %pattern.addr.0.i63, ptr %call5.i)
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %tobool.i = icmp ne ptr %call6.i, null
  %cmp2.i = icmp samesign ult i64 %indvars.iv.next, %36
  %37 = select i1 %tobool.i, i1 %cmp2.i, i1 false
  br i1 %37, label %for.body.i53, label %return, !llvm.loop !9

if.then13:
  %object14 = getelementptr inbounds nuw i8, ptr %pattern, i64 8
  %38 = load ptr, ptr %object14, align 8
  %cmp15 = icmp eq ptr %object, %38
  %add.ptr17 = getelementptr inbounds nuw i8, ptr %pattern, i64 40
  %cond20 = select i1 %cmp15, ptr %add.ptr17, ptr null
  br label %return

if.end21:
  %slots = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %39 = load i32, ptr %frame, align 8
  %inc = add nsw i32 %39, 1
  store i32 %inc, ptr %frame, align 8
  %idxprom = sext i32 %39 to i64
  %arrayidx = getelementptr inbounds %struct.TVMFFIAny, ptr %slots, i64 %idxprom
  %40 = load i32, ptr %category, align 8
  switch i32 %40, label %sw.default.i [
    i32 3, label %sw.bb.i
    i32 4, label %sw.bb1.i
    i32 5, label %sw.bb3.i
    i32 7, label %sw.bb5.i
  ]

sw.bb.i:
  %call.i59 = tail call i1 @pack_bool(ptr %object, ptr nonnull %arrayidx) #7
  br label %pack_scalar.exit

sw.bb1.i:
  %call2.i = tail call i1 @pack_int(ptr %object, ptr nonnull %arrayidx) #7
  br label %pack_scalar.exit

sw.bb3.i:
  %call4.i = tail call i1 @pack_float(ptr %object, ptr nonnull %arrayidx) #7
  br label %pack_scalar.exit

sw.bb5.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i.i) #7
  %call.i.i = call ptr @PyUnicode_AsUTF8AndSize(ptr %object, ptr nonnull %size.i.i) #7
  %tobool.not.i.i54 = icmp eq ptr %call.i.i, null
  br i1 %tobool.not.i.i54, label %if.then.i.i, label %land.rhs.critedge.i.i

if.then.i.i:
  call void @PyErr_Clear() #7
  store i32 8, ptr %arrayidx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i57 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i57, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i.i58 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  store ptr null, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i58, align 8
  br label %pack_string.exit.i

land.rhs.critedge.i.i:
  store i32 8, ptr %arrayidx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.c.i.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.c.i.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.c.i.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  store ptr %call.i.i, ptr %.compoundliteral.sroa.3.0..sroa_idx.c.i.i, align 8
  %call2.i.i = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %call.i.i) #7
  %41 = load i64, ptr %size.i.i, align 8
  %cmp.i.i55 = icmp eq i64 %call2.i.i, %41
  br label %pack_string.exit.i

pack_string.exit.i:
  %42 = phi i1 [ false, %if.then.i.i ], [ %cmp.i.i55, %land.rhs.critedge.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i.i) #7
  br label %pack_scalar.exit

sw.default.i:
  %43 = load i64, ptr @header_size, align 8
  %add.ptr.i.i.i60 = getelementptr inbounds i8, ptr %object, i64 %43
  %arrayidx.i.i61 = getelementptr inbounds i8, ptr %add.ptr.i.i.i60, i64 -8
  %44 = load ptr, ptr %arrayidx.i.i61, align 8
  %call8.i = tail call i1 @pack_number_of_type(ptr %object, ptr %44, ptr nonnull %arrayidx) #7
  br label %pack_scalar.exit

pack_scalar.exit:
  %retval.0.i56 = phi i1 [ %call8.i, %sw.default.i ], [ %call.i59, %sw.bb.i ], [ %call2.i, %sw.bb1.i ], [ %call4.i, %sw.bb3.i ], [ %42, %pack_string.exit.i ]
  %add.ptr25 = getelementptr inbounds nuw i8, ptr %pattern, i64 40
  %cond28 = select i1 %retval.0.i56, ptr %add.ptr25, ptr null
  br label %return

return:
  %retval.0 = phi ptr [ %cond28, %pack_scalar.exit ], [ %cond, %push_array.exit ], [ null, %land.lhs.true ], [ %cond20, %if.then13 ], [ null, %if.then8 ], [ %incdec.ptr.i, %if.end.i52 ], [ %call6.i, %for.body.i53 ]
  ret ptr %retval.0
}

declare i64 @llvm.cttz.i64(i64, i1 immarg) #4

declare i64 @PyTuple_Size(ptr) local_unnamed_addr #2

declare i1 @pack_bool(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_int(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_float(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_number_of_type(ptr, ptr, ptr) local_unnamed_addr #2

declare ptr @PyUnicode_AsUTF8AndSize(ptr, ptr) local_unnamed_addr #2

declare i64 @strlen(ptr captures(none)) local_unnamed_addr #5

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #6

declare i32 @__xdsl_tir_invoke(ptr, ptr, i32, ptr) local_unnamed_addr #2

declare ptr @__xdsl_tir_to_python(ptr) local_unnamed_addr #2

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { nofree norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #7 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = distinct !{!7, !4, !5}
!8 = distinct !{!8, !4, !5}
!9 = distinct !{!9, !4, !5}
