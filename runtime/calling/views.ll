; Generated from views.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Item = type { ptr, %struct.Span, ptr, i64, i64, ptr }
%struct.Span = type { i64, i64 }

@PyExc_ValueError = external local_unnamed_addr global ptr, align 8
@.str = private unnamed_addr constant [42 x i8] c"a call-back cannot take a negative extent\00", align 1
@element_dtype = external global %struct.PyObject, align 1
@.str.1 = private unnamed_addr constant [3 x i8] c"ii\00", align 1
@lenders = external global %struct.PyObject, align 1
@.str.2 = private unnamed_addr constant [9 x i8] c"memories\00", align 1
@_Py_NoneStruct = external global %struct.PyObject, align 1
@ndarray = external global %struct.PyObject, align 1
@.str.3 = private unnamed_addr constant [6 x i8] c"NOOnN\00", align 1

define ptr @lend_tensors(ptr readonly captures(none) %slots, i32 %count, ptr %arguments) local_unnamed_addr #0 {
entry:
  %conv = sext i32 %count to i64
  %mul = mul nsw i64 %conv, 56
  %add = add nsw i64 %mul, 8
  %call = tail call ptr @malloc(i64 %add) #8
  %tobool.not = icmp eq ptr %call, null
  br i1 %tobool.not, label %if.then, label %if.end

if.then:
  %call1 = tail call ptr @PyErr_NoMemory() #9
  br label %cleanup80

if.end:
  store i32 %count, ptr %call, align 8
  %items3 = getelementptr inbounds nuw i8, ptr %call, i64 8
  tail call void @llvm.memset.p0.i64(ptr nonnull align 8 %items3, i8 0, i64 %mul, i1 false)
  %cmp181 = icmp sgt i32 %count, 0
  br i1 %cmp181, label %for.body.preheader, label %for.cond36.preheader

for.body.preheader:
  %0 = zext nneg i32 %count to i64
  br label %for.body

for.cond36.preheader:
  %succeeded.0.lcssa = phi i1 [ true, %if.end ], [ %succeeded.1, %for.inc ]
  %cmp40185 = icmp sgt i32 %count, 0
  %1 = and i1 %cmp40185, %succeeded.0.lcssa
  br i1 %1, label %for.body44.lr.ph, label %for.cond.cleanup43

for.body44.lr.ph:
  %add.ptr.idx = mul nuw nsw i64 %conv, 56
  %add.ptr = getelementptr inbounds nuw i8, ptr %items3, i64 %add.ptr.idx
  %invariant.op = add nsw i64 %add.ptr.idx, -56
  %2 = zext nneg i32 %count to i64
  br label %for.body44

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.inc ]
  %arrayidx = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots, i64 %indvars.iv
  %3 = load i32, ptr %arrayidx, align 8
  switch i32 %3, label %tensor_in.exit [
    i32 70, label %if.then.i
    i32 7, label %cond.true.i
  ]

if.then.i:
  %4 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %5 = load ptr, ptr %4, align 8
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %5, i64 24
  br label %tensor_in.exit

cond.true.i:
  %6 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %7 = load ptr, ptr %6, align 8
  br label %tensor_in.exit

tensor_in.exit:
  %retval.0.i = phi ptr [ %add.ptr.i, %if.then.i ], [ %7, %cond.true.i ], [ null, %for.body ]
  %arrayidx10 = getelementptr inbounds nuw %struct.Item, ptr %items3, i64 %indvars.iv
  store ptr %retval.0.i, ptr %arrayidx10, align 8
  %tobool11.not = icmp eq ptr %retval.0.i, null
  br i1 %tobool11.not, label %for.inc, label %if.end13

if.end13:
  %ndim.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 16
  %8 = load i32, ptr %ndim.i, align 8
  %cmp.not10.i = icmp sgt i32 %8, 0
  br i1 %cmp.not10.i, label %for.body.lr.ph.i, label %cleanup.i

for.body.lr.ph.i:
  %shape.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 24
  %9 = load ptr, ptr %shape.i, align 8
  %wide.trip.count.i = zext nneg i32 %8 to i64
  br label %for.body.i

for.cond.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %cleanup.i, label %for.body.i, !llvm.loop !3

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.cond.i ]
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %9, i64 %indvars.iv.i
  %10 = load i64, ptr %arrayidx.i, align 8
  %cmp1.i = icmp slt i64 %10, 0
  br i1 %cmp1.i, label %if.then.i121, label %for.cond.i

if.then.i121:
  %11 = load ptr, ptr @PyExc_ValueError, align 8
  %call.i = tail call ptr (ptr, ptr, ...) @PyErr_Format(ptr %11, ptr nonnull @.str) #9
  br label %cleanup.i

cleanup.i:
  %cmp.not9.i = phi i1 [ true, %if.then.i121 ], [ false, %if.end13 ], [ false, %for.cond.i ]
  %retval.0.i120 = phi ptr [ %call.i, %if.then.i121 ], [ undef, %if.end13 ], [ undef, %for.cond.i ]
  br i1 %cmp.not9.i, label %dtype_of.exit, label %for.end.i

for.end.i:
  %device_type.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 8
  %12 = load i32, ptr %device_type.i, align 8
  %dtype.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 20
  %13 = load i32, ptr %dtype.i, align 4
  %and.i = and i32 %13, 65535
  %call2.i = tail call ptr (ptr, ptr, ...) @PyObject_CallFunction(ptr nonnull @element_dtype, ptr nonnull @.str.1, i32 %12, i32 %and.i) #9
  br label %dtype_of.exit

dtype_of.exit:
  %retval.1.i = phi ptr [ %call2.i, %for.end.i ], [ %retval.0.i120, %cleanup.i ]
  %span = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 8
  %dtype.i.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 20
  %14 = load i32, ptr %dtype.i.i, align 4
  %shr.i.i.i = lshr i32 %14, 11
  %and.i.i.i = and i32 %shr.i.i.i, 31
  %shr.i5.i.i = lshr i32 %14, 16
  %15 = tail call i32 @llvm.umax.i32(i32 %shr.i5.i.i, i32 1)
  %narrow.i.i = mul nuw nsw i32 %and.i.i.i, %15
  %mul.i.i = zext nneg i32 %narrow.i.i to i64
  %16 = load ptr, ptr %retval.0.i, align 8
  %17 = ptrtoint ptr %16 to i64
  %byte_offset.i.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 40
  %18 = load i64, ptr %byte_offset.i.i, align 8
  %add.i.i = add i64 %18, %17
  %add.i = add i64 %add.i.i, %mul.i.i
  %19 = load i32, ptr %ndim.i, align 8
  %shape.i123 = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 24
  %strides.i = getelementptr inbounds nuw i8, ptr %retval.0.i, i64 32
  %20 = zext i32 %19 to i64
  br label %for.cond.i124

for.cond.i124:
  %indvars.iv.i125 = phi i64 [ %21, %cleanup.i129 ], [ %20, %dtype_of.exit ]
  %block.0.i = phi i64 [ %block.1.i, %cleanup.i129 ], [ 1, %dtype_of.exit ]
  %span.sroa.0.0.i = phi i64 [ %span.sroa.0.1.i, %cleanup.i129 ], [ %add.i.i, %dtype_of.exit ]
  %span.sroa.5.0.i = phi i64 [ %span.sroa.5.1.i, %cleanup.i129 ], [ %add.i, %dtype_of.exit ]
  %retval.sroa.0.0.i = phi i64 [ %retval.sroa.0.1.i, %cleanup.i129 ], [ undef, %dtype_of.exit ]
  %retval.sroa.3.0.i = phi i64 [ %retval.sroa.3.1.i, %cleanup.i129 ], [ undef, %dtype_of.exit ]
  %21 = add nsw i64 %indvars.iv.i125, -1
  %22 = trunc nuw i64 %indvars.iv.i125 to i32
  %cmp.i = icmp slt i32 %22, 1
  br i1 %cmp.i, label %span_of.exit, label %for.body.i127

for.body.i127:
  %23 = load ptr, ptr %shape.i123, align 8
  %arrayidx.i128 = getelementptr inbounds nuw i64, ptr %23, i64 %21
  %24 = load i64, ptr %arrayidx.i128, align 8
  %cmp2.i = icmp sgt i64 %24, 0
  br i1 %cmp2.i, label %if.end.i, label %cleanup.i129

if.end.i:
  %25 = load ptr, ptr %strides.i, align 8
  %tobool.not.i = icmp eq ptr %25, null
  br i1 %tobool.not.i, label %cond.end.i, label %cond.true.i130

cond.true.i130:
  %arrayidx7.i = getelementptr inbounds nuw i64, ptr %25, i64 %21
  %26 = load i64, ptr %arrayidx7.i, align 8
  br label %cond.end.i

cond.end.i:
  %cond.i = phi i64 [ %26, %cond.true.i130 ], [ %block.0.i, %if.end.i ]
  %sub8.i = add nsw i64 %24, -1
  %mul.i = mul i64 %sub8.i, %mul.i.i
  %mul9.i = mul i64 %mul.i, %cond.i
  %cmp10.i = icmp slt i64 %mul9.i, 0
  %.sroa.speculated.i = select i1 %cmp10.i, i64 %span.sroa.0.0.i, i64 %span.sroa.5.0.i
  %add17.i = add i64 %.sroa.speculated.i, %mul9.i
  %add17.span.sroa.0.0.i = select i1 %cmp10.i, i64 %add17.i, i64 %span.sroa.0.0.i
  %span.sroa.5.0.add17.i = select i1 %cmp10.i, i64 %span.sroa.5.0.i, i64 %add17.i
  %mul18.i = mul i64 %24, %block.0.i
  br label %cleanup.i129

cleanup.i129:
  %block.1.i = phi i64 [ %mul18.i, %cond.end.i ], [ %block.0.i, %for.body.i127 ]
  %span.sroa.0.1.i = phi i64 [ %add17.span.sroa.0.0.i, %cond.end.i ], [ %span.sroa.0.0.i, %for.body.i127 ]
  %span.sroa.5.1.i = phi i64 [ %span.sroa.5.0.add17.i, %cond.end.i ], [ %span.sroa.5.0.i, %for.body.i127 ]
  %retval.sroa.0.1.i = phi i64 [ %retval.sroa.0.0.i, %cond.end.i ], [ %add.i.i, %for.body.i127 ]
  %retval.sroa.3.1.i = phi i64 [ %retval.sroa.3.0.i, %cond.end.i ], [ %add.i.i, %for.body.i127 ]
  br i1 %cmp2.i, label %for.cond.i124, label %span_of.exit, !llvm.loop !6

span_of.exit:
  %spec.select48.i = phi i64 [ %retval.sroa.3.1.i, %cleanup.i129 ], [ %span.sroa.5.0.i, %for.cond.i124 ]
  %spec.select.i = phi i64 [ %retval.sroa.0.1.i, %cleanup.i129 ], [ %span.sroa.0.0.i, %for.cond.i124 ]
  store i64 %spec.select.i, ptr %span, align 8
  %tmp.sroa.4.0.span.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 16
  store i64 %spec.select48.i, ptr %tmp.sroa.4.0.span.sroa_idx, align 8
  %tobool24.not = icmp eq ptr %retval.1.i, null
  br i1 %tobool24.not, label %for.inc, label %land.lhs.true

land.lhs.true:
  %call26 = tail call i32 @PyTuple_SetItem(ptr %arguments, i64 %indvars.iv, ptr nonnull %retval.1.i) #9
  %cmp27 = icmp eq i32 %call26, 0
  br i1 %cmp27, label %land.rhs29, label %for.inc

land.rhs29:
  %call.i131 = tail call ptr @PyDict_Values(ptr nonnull @lenders) #9
  %tobool.not.i132 = icmp eq ptr %call.i131, null
  br i1 %tobool.not.i132, label %borrow.exit, label %land.rhs.lr.ph.i

land.rhs.lr.ph.i:
  %memory.i.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 24
  %origin.i.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 32
  %call2.i133178 = tail call i64 @PyList_Size(ptr nonnull %call.i131) #9
  %cmp.i134179 = icmp sgt i64 %call2.i133178, 0
  br i1 %cmp.i134179, label %for.body.i135, label %borrow.exit

for.cond.cleanup.critedge.i:
  tail call void @Py_DecRef(ptr %call4.i) #9
  br label %borrow.exit

for.body.i135:
  %i.023.i180 = phi i64 [ %inc.i, %land.end10.i ], [ 0, %land.rhs.lr.ph.i ]
  %call3.i = tail call ptr @PyList_GetItem(ptr nonnull %call.i131, i64 %i.023.i180) #9
  %call4.i = tail call ptr @PyObject_GetAttrString(ptr %call3.i, ptr nonnull @.str.2) #9
  %tobool5.i.not.not.not.not = icmp ne ptr %call4.i, null
  br i1 %tobool5.i.not.not.not.not, label %land.rhs8.i, label %for.cond.cleanup.critedge.i

land.rhs8.i:
  %call34.i.i = tail call i64 @PyTuple_Size(ptr nonnull %call4.i) #9
  %cmp.not35.i.i = icmp sgt i64 %call34.i.i, 0
  br i1 %cmp.not35.i.i, label %for.body.i.i, label %land.end10.i

for.body.i.i:
  %i.036.i.i = phi i64 [ %inc.i.i, %for.inc.i.i ], [ 0, %land.rhs8.i ]
  %call1.i.i = tail call ptr @PyTuple_GetItem(ptr nonnull %call4.i, i64 %i.036.i.i) #9
  %call2.i.i = tail call ptr @PyTuple_GetItem(ptr %call1.i.i, i64 0) #9
  %call3.i.i = tail call i64 @PyLong_AsUnsignedLongLong(ptr %call2.i.i) #9
  %call4.i.i = tail call ptr @PyTuple_GetItem(ptr %call1.i.i, i64 1) #9
  %call5.i.i = tail call i64 @PyLong_AsUnsignedLongLong(ptr %call4.i.i) #9
  %27 = load i64, ptr %span, align 8
  %cmp7.i.i = icmp ult i64 %27, %call3.i.i
  br i1 %cmp7.i.i, label %cleanup.i.i, label %lor.lhs.false.i.i

lor.lhs.false.i.i:
  %28 = load i64, ptr %tmp.sroa.4.0.span.sroa_idx, align 8
  %cmp10.i.i = icmp ult i64 %call5.i.i, %28
  br i1 %cmp10.i.i, label %cleanup.i.i, label %if.end.i.i

if.end.i.i:
  %29 = load ptr, ptr %memory.i.i, align 8
  tail call void @Py_DecRef(ptr %29) #9
  %call11.i.i = tail call ptr @PyTuple_GetItem(ptr %call1.i.i, i64 3) #9
  tail call void @Py_IncRef(ptr %call11.i.i) #9
  store ptr %call11.i.i, ptr %memory.i.i, align 8
  store i64 %call3.i.i, ptr %origin.i.i, align 8
  %call14.i.i = tail call ptr @PyTuple_GetItem(ptr %call1.i.i, i64 2) #9
  %call15.i.i = tail call i32 @PyObject_IsTrue(ptr %call14.i.i) #9
  %tobool.not.i.i = icmp ne i32 %call15.i.i, 0
  %..i.i = zext i1 %tobool.not.i.i to i32
  br label %cleanup.i.i

cleanup.i.i:
  %cleanup.dest.slot.0.i.i = phi i32 [ 4, %for.body.i.i ], [ %..i.i, %if.end.i.i ], [ 4, %lor.lhs.false.i.i ]
  switch i32 %cleanup.dest.slot.0.i.i, label %for.cond.cleanup.critedge.i [
    i32 0, label %for.inc.i.i
    i32 4, label %for.inc.i.i
  ]

for.inc.i.i:
  %inc.i.i = add nuw nsw i64 %i.036.i.i, 1
  %call.i.i = tail call i64 @PyTuple_Size(ptr nonnull %call4.i) #9
  %cmp.not.i.i = icmp slt i64 %inc.i.i, %call.i.i
  br i1 %cmp.not.i.i, label %for.body.i.i, label %land.end10.i, !llvm.loop !7

land.end10.i:
  tail call void @Py_DecRef(ptr nonnull %call4.i) #9
  %inc.i = add nuw nsw i64 %i.023.i180, 1
  %call2.i133 = tail call i64 @PyList_Size(ptr nonnull %call.i131) #9
  %cmp.i134 = icmp slt i64 %inc.i, %call2.i133
  br i1 %cmp.i134, label %for.body.i135, label %borrow.exit, !llvm.loop !8

borrow.exit:
  %succeeded.0.in.lcssa.i = phi i1 [ false, %land.rhs29 ], [ %tobool5.i.not.not.not.not, %for.cond.cleanup.critedge.i ], [ true, %land.rhs.lr.ph.i ], [ true, %land.end10.i ]
  tail call void @Py_DecRef(ptr %call.i131) #9
  br label %for.inc

for.inc:
  %succeeded.1 = phi i1 [ true, %tensor_in.exit ], [ false, %land.lhs.true ], [ false, %span_of.exit ], [ %succeeded.0.in.lcssa.i, %borrow.exit ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %cmp = icmp samesign ult i64 %indvars.iv.next, %0
  %30 = select i1 %succeeded.1, i1 %cmp, i1 false
  br i1 %30, label %for.body, label %for.cond36.preheader, !llvm.loop !9

for.cond.cleanup43:
  %loadedv37.lcssa = phi i1 [ %succeeded.0.lcssa, %for.cond36.preheader ], [ %succeeded.3, %for.inc73 ]
  br i1 %loadedv37.lcssa, label %cleanup80, label %if.end78

for.body44:
  %indvars.iv197 = phi i64 [ 0, %for.body44.lr.ph ], [ %indvars.iv.next198, %for.inc73 ]
  %arrayidx46.idx = mul nuw nsw i64 %indvars.iv197, 56
  %arrayidx46 = getelementptr inbounds nuw i8, ptr %items3, i64 %arrayidx46.idx
  %31 = load ptr, ptr %arrayidx46, align 8
  %tobool48.not = icmp eq ptr %31, null
  br i1 %tobool48.not, label %for.inc73, label %if.end50

if.end50:
  %memory = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 24
  %32 = load ptr, ptr %memory, align 8
  %tobool53.not = icmp eq ptr %32, null
  br i1 %tobool53.not, label %lor.lhs.false, label %if.then58

lor.lhs.false:
  %span.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 8
  %whole.sroa.0.0.copyload.i = load i64, ptr %span.i, align 8
  %whole.sroa.13.0.span.sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 16
  %whole.sroa.13.0.copyload.i = load i64, ptr %whole.sroa.13.0.span.sroa_idx.i, align 8
  %add.ptr.i136 = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 56
  %cmp120.i = icmp slt i64 %arrayidx46.idx, %invariant.op
  br i1 %cmp120.i, label %for.body.i140, label %for.cond.cleanup.i

for.cond.cleanup.i:
  %whole.sroa.0.0.lcssa.i = phi i64 [ %whole.sroa.0.0.copyload.i, %lor.lhs.false ], [ %whole.sroa.0.1.i, %if.end.i143 ]
  %whole.sroa.13.0.lcssa.i = phi i64 [ %whole.sroa.13.0.copyload.i, %lor.lhs.false ], [ %whole.sroa.13.1.i, %if.end.i143 ]
  %sub.i = sub i64 %whole.sroa.13.0.lcssa.i, %whole.sroa.0.0.lcssa.i
  %tobool.not.i137 = icmp eq i64 %whole.sroa.13.0.lcssa.i, %whole.sroa.0.0.lcssa.i
  %cond31.i = select i1 %tobool.not.i137, i64 1, i64 %sub.i
  %call32.i = tail call ptr @malloc(i64 %cond31.i) #8
  %before.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 48
  store ptr %call32.i, ptr %before.i, align 8
  %tobool33.not.i = icmp eq ptr %call32.i, null
  br i1 %tobool33.not.i, label %if.then34.i, label %if.end37.i

for.body.i140:
  %whole.sroa.13.0123.i = phi i64 [ %whole.sroa.13.1.i, %if.end.i143 ], [ %whole.sroa.13.0.copyload.i, %lor.lhs.false ]
  %whole.sroa.0.0122.i = phi i64 [ %whole.sroa.0.1.i, %if.end.i143 ], [ %whole.sroa.0.0.copyload.i, %lor.lhs.false ]
  %item.0121.i = phi ptr [ %incdec.ptr.i, %if.end.i143 ], [ %add.ptr.i136, %lor.lhs.false ]
  %span2.i = getelementptr inbounds nuw i8, ptr %item.0121.i, i64 8
  %span1.sroa.0.0.copyload.i = load i64, ptr %span2.i, align 8
  %span1.sroa.7.0.span2.sroa_idx.i = getelementptr inbounds nuw i8, ptr %item.0121.i, i64 16
  %span1.sroa.7.0.copyload.i = load i64, ptr %span1.sroa.7.0.span2.sroa_idx.i, align 8
  %33 = load ptr, ptr %item.0121.i, align 8
  %tobool.not.i.i141 = icmp eq ptr %33, null
  br i1 %tobool.not.i.i141, label %if.end.i143, label %land.rhs.i.i

land.rhs.i.i:
  %memory.i.i142 = getelementptr inbounds nuw i8, ptr %item.0121.i, i64 24
  %34 = load ptr, ptr %memory.i.i142, align 8
  %tobool1.not.i.i = icmp eq ptr %34, null
  br i1 %tobool1.not.i.i, label %land.lhs.true.i, label %if.end.i143

land.lhs.true.i:
  %cmp7.i = icmp ult i64 %whole.sroa.13.0123.i, %span1.sroa.7.0.copyload.i
  %cmp4.i = icmp ult i64 %span1.sroa.0.0.copyload.i, %whole.sroa.0.0122.i
  %35 = select i1 %cmp4.i, i1 true, i1 %cmp7.i
  %cmp.i.i = icmp ult i64 %span1.sroa.0.0.copyload.i, %whole.sroa.13.0123.i
  %cmp3.i.i = icmp ult i64 %whole.sroa.0.0122.i, %span1.sroa.7.0.copyload.i
  %36 = select i1 %cmp.i.i, i1 %cmp3.i.i, i1 false
  %or.cond.i = select i1 %36, i1 %35, i1 false
  br i1 %or.cond.i, label %if.then.i145, label %if.end.i143

if.then.i145:
  %cond.i146 = tail call i64 @llvm.umin.i64(i64 %span1.sroa.0.0.copyload.i, i64 %whole.sroa.0.0122.i)
  %cond24.i = tail call i64 @llvm.umax.i64(i64 %whole.sroa.13.0123.i, i64 %span1.sroa.7.0.copyload.i)
  br label %if.end.i143

if.end.i143:
  %item.1.i = phi ptr [ %arrayidx46, %if.then.i145 ], [ %item.0121.i, %land.lhs.true.i ], [ %item.0121.i, %land.rhs.i.i ], [ %item.0121.i, %for.body.i140 ]
  %whole.sroa.0.1.i = phi i64 [ %cond.i146, %if.then.i145 ], [ %whole.sroa.0.0122.i, %land.lhs.true.i ], [ %whole.sroa.0.0122.i, %land.rhs.i.i ], [ %whole.sroa.0.0122.i, %for.body.i140 ]
  %whole.sroa.13.1.i = phi i64 [ %cond24.i, %if.then.i145 ], [ %whole.sroa.13.0123.i, %land.lhs.true.i ], [ %whole.sroa.13.0123.i, %land.rhs.i.i ], [ %whole.sroa.13.0123.i, %for.body.i140 ]
  %incdec.ptr.i = getelementptr inbounds nuw i8, ptr %item.1.i, i64 56
  %cmp.i144 = icmp ult ptr %incdec.ptr.i, %add.ptr
  br i1 %cmp.i144, label %for.body.i140, label %for.cond.cleanup.i, !llvm.loop !10

if.then34.i:
  %call35.i = tail call ptr @PyErr_NoMemory() #9
  %tobool36.i.not = icmp eq ptr %call35.i, null
  br i1 %tobool36.i.not, label %if.end64, label %if.then58

if.end37.i:
  br i1 %tobool.not.i137, label %if.end42.i, label %if.then39.i

if.then39.i:
  %37 = inttoptr i64 %whole.sroa.0.0.lcssa.i to ptr
  tail call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 1 %call32.i, ptr align 1 %37, i64 %sub.i, i1 false)
  br label %if.end42.i

if.end42.i:
  %call44.i = tail call ptr @PyByteArray_FromStringAndSize(ptr nonnull %call32.i, i64 %sub.i) #9
  store ptr %call44.i, ptr %memory, align 8
  %tobool45.not.i = icmp eq ptr %call44.i, null
  br i1 %tobool45.not.i, label %if.end64, label %if.end47.i

if.end47.i:
  %origin.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 32
  store i64 %whole.sroa.0.0.lcssa.i, ptr %origin.i, align 8
  %copied.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 40
  store i64 %sub.i, ptr %copied.i, align 8
  br i1 %cmp120.i, label %for.body54.i, label %if.then58

for.body54.i:
  %item49.0126.i = phi ptr [ %incdec.ptr67.i, %for.inc66.i ], [ %add.ptr.i136, %if.end47.i ]
  %38 = load ptr, ptr %item49.0126.i, align 8
  %tobool.not.i113.i = icmp eq ptr %38, null
  br i1 %tobool.not.i113.i, label %for.inc66.i, label %land.rhs.i114.i

land.rhs.i114.i:
  %memory.i115.i = getelementptr inbounds nuw i8, ptr %item49.0126.i, i64 24
  %39 = load ptr, ptr %memory.i115.i, align 8
  %tobool1.not.i116.i = icmp eq ptr %39, null
  br i1 %tobool1.not.i116.i, label %land.lhs.true56.i, label %for.inc66.i

land.lhs.true56.i:
  %span57.i = getelementptr inbounds nuw i8, ptr %item49.0126.i, i64 8
  %40 = load i64, ptr %span57.i, align 8
  %41 = getelementptr inbounds nuw i8, ptr %item49.0126.i, i64 16
  %42 = load i64, ptr %41, align 8
  %cmp.i118.i = icmp ult i64 %40, %whole.sroa.13.0.lcssa.i
  %cmp3.i119.i = icmp ult i64 %whole.sroa.0.0.lcssa.i, %42
  %43 = select i1 %cmp.i118.i, i1 %cmp3.i119.i, i1 false
  br i1 %43, label %if.then59.i, label %for.inc66.i

if.then59.i:
  %44 = load ptr, ptr %memory, align 8
  tail call void @Py_IncRef(ptr %44) #9
  store ptr %44, ptr %memory.i115.i, align 8
  %origin64.i = getelementptr inbounds nuw i8, ptr %item49.0126.i, i64 32
  store i64 %whole.sroa.0.0.lcssa.i, ptr %origin64.i, align 8
  br label %for.inc66.i

for.inc66.i:
  %incdec.ptr67.i = getelementptr inbounds nuw i8, ptr %item49.0126.i, i64 56
  %cmp52.i = icmp ult ptr %incdec.ptr67.i, %add.ptr
  br i1 %cmp52.i, label %for.body54.i, label %if.then58, !llvm.loop !11

if.then58:
  %call62 = tail call ptr @PyTuple_GetItem(ptr %arguments, i64 %indvars.iv197) #9
  %45 = load ptr, ptr %arrayidx46, align 8
  %strides.i147 = getelementptr inbounds nuw i8, ptr %45, i64 32
  %46 = load ptr, ptr %strides.i147, align 8
  %tobool.not.i148 = icmp eq ptr %46, null
  br i1 %tobool.not.i148, label %land.end.i, label %land.rhs.i149

land.rhs.i149:
  %span.i150 = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 8
  %47 = load i64, ptr %span.i150, align 8
  %end.i = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 16
  %48 = load i64, ptr %end.i, align 8
  %cmp.i151 = icmp ult i64 %47, %48
  br label %land.end.i

land.end.i:
  %49 = phi i1 [ false, %if.then58 ], [ %cmp.i151, %land.rhs.i149 ]
  %shape3.i = getelementptr inbounds nuw i8, ptr %45, i64 24
  %50 = load ptr, ptr %shape3.i, align 8
  %dtype.i.i152 = getelementptr inbounds nuw i8, ptr %45, i64 20
  %51 = load i32, ptr %dtype.i.i152, align 4
  %shr.i.i = lshr i32 %51, 16
  %conv.i.i = zext nneg i32 %shr.i.i to i64
  %ndim.i.i = getelementptr inbounds nuw i8, ptr %45, i64 16
  %52 = load i32, ptr %ndim.i.i, align 8
  %cmp.i.i153 = icmp ugt i32 %51, 131071
  %conv.i26.i = zext i1 %cmp.i.i153 to i32
  %add.i.i154 = add i32 %52, %conv.i26.i
  %conv1.i.i = sext i32 %add.i.i154 to i64
  %call2.i.i155 = tail call ptr @PyTuple_New(i64 %conv1.i.i) #9
  %tobool.i.i = icmp eq ptr %call2.i.i155, null
  %cmp331.i.i = icmp slt i32 %add.i.i154, 1
  %.not32.i.i = select i1 %tobool.i.i, i1 true, i1 %cmp331.i.i
  br i1 %.not32.i.i, label %axes_of.exit.i, label %for.body.preheader.i.i

for.body.preheader.i.i:
  %53 = zext nneg i32 %add.i.i154 to i64
  br label %for.body.i.i156

for.cond.i.i:
  %indvars.iv.next.i.i = add nuw nsw i64 %indvars.iv.i.i, 1
  %exitcond.not.i160 = icmp eq i64 %indvars.iv.next.i.i, %53
  br i1 %exitcond.not.i160, label %axes_of.exit.i, label %for.body.i.i156, !llvm.loop !12

for.body.i.i156:
  %indvars.iv.i.i = phi i64 [ 0, %for.body.preheader.i.i ], [ %indvars.iv.next.i.i, %for.cond.i.i ]
  %54 = load i32, ptr %ndim.i.i, align 8
  %55 = sext i32 %54 to i64
  %cmp6.i.i = icmp slt i64 %indvars.iv.i.i, %55
  br i1 %cmp6.i.i, label %cond.true.i.i, label %cond.end.i.i

cond.true.i.i:
  %arrayidx.i.i = getelementptr inbounds nuw i64, ptr %50, i64 %indvars.iv.i.i
  %56 = load i64, ptr %arrayidx.i.i, align 8
  br label %cond.end.i.i

cond.end.i.i:
  %cond.i.i = phi i64 [ %56, %cond.true.i.i ], [ %conv.i.i, %for.body.i.i156 ]
  %call8.i.i = tail call ptr @PyLong_FromLongLong(i64 %cond.i.i) #9
  %tobool9.not.not.i.i = icmp eq ptr %call8.i.i, null
  br i1 %tobool9.not.not.i.i, label %if.then.i.i, label %if.end.i.i157

if.then.i.i:
  tail call void @Py_DecRef(ptr nonnull %call2.i.i155) #9
  br label %cleanup.i.i159

if.end.i.i157:
  %call11.i.i158 = tail call i32 @PyTuple_SetItem(ptr nonnull %call2.i.i155, i64 %indvars.iv.i.i, ptr nonnull %call8.i.i) #9
  br label %cleanup.i.i159

cleanup.i.i159:
  br i1 %tobool9.not.not.i.i, label %axes_of.exit.i, label %for.cond.i.i

axes_of.exit.i:
  %spec.select.i.i = phi ptr [ %call2.i.i155, %land.end.i ], [ null, %cleanup.i.i159 ], [ %call2.i.i155, %for.cond.i.i ]
  br i1 %49, label %cond.true.i167, label %cond.false.i

cond.true.i167:
  %57 = load ptr, ptr %strides.i147, align 8
  %58 = load i32, ptr %dtype.i.i152, align 4
  %shr.i.i.i168 = lshr i32 %58, 11
  %and.i.i.i169 = and i32 %shr.i.i.i168, 31
  %shr.i5.i.i170 = lshr i32 %58, 16
  %59 = tail call i32 @llvm.umax.i32(i32 %shr.i5.i.i170, i32 1)
  %narrow.i.i171 = mul nuw nsw i32 %and.i.i.i169, %59
  %mul.i.i172 = zext nneg i32 %narrow.i.i171 to i64
  %conv.i29.i = zext nneg i32 %and.i.i.i169 to i64
  %60 = load i32, ptr %ndim.i.i, align 8
  %cmp.i32.i = icmp ugt i32 %58, 131071
  %conv.i33.i = zext i1 %cmp.i32.i to i32
  %add.i34.i = add i32 %60, %conv.i33.i
  %conv1.i35.i = sext i32 %add.i34.i to i64
  %call2.i36.i = tail call ptr @PyTuple_New(i64 %conv1.i35.i) #9
  %tobool.i37.i = icmp eq ptr %call2.i36.i, null
  %cmp331.i38.i = icmp slt i32 %add.i34.i, 1
  %.not32.i39.i = select i1 %tobool.i37.i, i1 true, i1 %cmp331.i38.i
  br i1 %.not32.i39.i, label %array_of.exit, label %for.body.preheader.i40.i

for.body.preheader.i40.i:
  %61 = zext nneg i32 %add.i34.i to i64
  br label %for.body.i41.i

for.cond.i51.i:
  %indvars.iv.next.i52.i = add nuw nsw i64 %indvars.iv.i42.i, 1
  %exitcond61.not.i = icmp eq i64 %indvars.iv.next.i52.i, %61
  br i1 %exitcond61.not.i, label %array_of.exit, label %for.body.i41.i, !llvm.loop !12

for.body.i41.i:
  %indvars.iv.i42.i = phi i64 [ 0, %for.body.preheader.i40.i ], [ %indvars.iv.next.i52.i, %for.cond.i51.i ]
  %62 = load i32, ptr %ndim.i.i, align 8
  %63 = sext i32 %62 to i64
  %cmp6.i43.i = icmp slt i64 %indvars.iv.i42.i, %63
  br i1 %cmp6.i43.i, label %cond.true.i56.i, label %cond.end.i44.i

cond.true.i56.i:
  %arrayidx.i57.i = getelementptr inbounds nuw i64, ptr %57, i64 %indvars.iv.i42.i
  %64 = load i64, ptr %arrayidx.i57.i, align 8
  %mul.i58.i = mul i64 %64, %mul.i.i172
  br label %cond.end.i44.i

cond.end.i44.i:
  %cond.i45.i = phi i64 [ %mul.i58.i, %cond.true.i56.i ], [ %conv.i29.i, %for.body.i41.i ]
  %call8.i46.i = tail call ptr @PyLong_FromLongLong(i64 %cond.i45.i) #9
  %tobool9.not.not.i47.i = icmp eq ptr %call8.i46.i, null
  br i1 %tobool9.not.not.i47.i, label %if.then.i55.i, label %if.end.i48.i

if.then.i55.i:
  tail call void @Py_DecRef(ptr nonnull %call2.i36.i) #9
  br label %cleanup.i50.i

if.end.i48.i:
  %call11.i49.i = tail call i32 @PyTuple_SetItem(ptr nonnull %call2.i36.i, i64 %indvars.iv.i42.i, ptr nonnull %call8.i46.i) #9
  br label %cleanup.i50.i

cleanup.i50.i:
  br i1 %tobool9.not.not.i47.i, label %array_of.exit, label %for.cond.i51.i

cond.false.i:
  tail call void @Py_IncRef(ptr nonnull @_Py_NoneStruct) #9
  br label %array_of.exit

array_of.exit:
  %cond.i162 = phi ptr [ @_Py_NoneStruct, %cond.false.i ], [ %call2.i36.i, %cond.true.i167 ], [ null, %cleanup.i50.i ], [ %call2.i36.i, %for.cond.i51.i ]
  %65 = load ptr, ptr %45, align 8
  %66 = ptrtoint ptr %65 to i64
  %byte_offset.i.i163 = getelementptr inbounds nuw i8, ptr %45, i64 40
  %67 = load i64, ptr %byte_offset.i.i163, align 8
  %add.i60.i = add i64 %67, %66
  %origin.i164 = getelementptr inbounds nuw i8, ptr %arrayidx46, i64 32
  %68 = load i64, ptr %origin.i164, align 8
  %sub.i165 = sub i64 %add.i60.i, %68
  %69 = load ptr, ptr %memory, align 8
  %call13.i = tail call ptr (ptr, ptr, ...) @PyObject_CallFunction(ptr nonnull @ndarray, ptr nonnull @.str.3, ptr %spec.select.i.i, ptr %call62, ptr %69, i64 %sub.i165, ptr %cond.i162) #9
  br label %if.end64

if.end64:
  %array.0 = phi ptr [ %call13.i, %array_of.exit ], [ null, %if.then34.i ], [ null, %if.end42.i ]
  %tobool65.not = icmp eq ptr %array.0, null
  br i1 %tobool65.not, label %for.inc73, label %land.rhs66

land.rhs66:
  %call68 = tail call i32 @PyTuple_SetItem(ptr %arguments, i64 %indvars.iv197, ptr nonnull %array.0) #9
  %cmp69 = icmp eq i32 %call68, 0
  br label %for.inc73

for.inc73:
  %succeeded.3 = phi i1 [ true, %for.body44 ], [ false, %if.end64 ], [ %cmp69, %land.rhs66 ]
  %indvars.iv.next198 = add nuw nsw i64 %indvars.iv197, 1
  %cmp40 = icmp samesign ult i64 %indvars.iv.next198, %2
  %70 = select i1 %succeeded.3, i1 %cmp40, i1 false
  br i1 %70, label %for.body44, label %for.cond.cleanup43, !llvm.loop !13

if.end78:
  tail call void @end_loan(ptr nonnull %call)
  br label %cleanup80

cleanup80:
  %retval.1 = phi ptr [ %call1, %if.then ], [ null, %if.end78 ], [ %call, %for.cond.cleanup43 ]
  ret ptr %retval.1
}

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #1

declare ptr @PyErr_NoMemory() local_unnamed_addr #2

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

declare i32 @PyTuple_SetItem(ptr, i64, ptr) local_unnamed_addr #2

declare ptr @PyTuple_GetItem(ptr, i64) local_unnamed_addr #2

define void @end_loan(ptr captures(address) %loan) local_unnamed_addr #0 {
entry:
  %items = getelementptr inbounds nuw i8, ptr %loan, i64 8
  %0 = load i32, ptr %loan, align 8
  %cmp13 = icmp sgt i32 %0, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  tail call void @free(ptr %loan)
  ret void

for.body:
  %item.014 = phi ptr [ %incdec.ptr, %if.end ], [ %items, %entry ]
  %copied = getelementptr inbounds nuw i8, ptr %item.014, i64 40
  %1 = load i64, ptr %copied, align 8
  %tobool.not = icmp eq i64 %1, 0
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %memory.i = getelementptr inbounds nuw i8, ptr %item.014, i64 24
  %2 = load ptr, ptr %memory.i, align 8
  %call.i = tail call ptr @PyByteArray_AsString(ptr %2) #9
  %before1.i = getelementptr inbounds nuw i8, ptr %item.014, i64 48
  %3 = load ptr, ptr %before1.i, align 8
  %4 = load ptr, ptr %memory.i, align 8
  %call3.i = tail call i64 @PyByteArray_Size(ptr %4) #9
  %5 = load i64, ptr %copied, align 8
  %call3..i = tail call i64 @llvm.umin.i64(i64 %call3.i, i64 %5)
  %bcmp.i = tail call i32 @bcmp(ptr %call.i, ptr %3, i64 %call3..i)
  %cmp6.i = icmp eq i32 %bcmp.i, 0
  br i1 %cmp6.i, label %if.end, label %if.end.i

if.end.i:
  %origin.i = getelementptr inbounds nuw i8, ptr %item.014, i64 32
  %6 = load i64, ptr %origin.i, align 8
  %7 = inttoptr i64 %6 to ptr
  %cmp734.not.i = icmp eq i64 %call3..i, 0
  br i1 %cmp734.not.i, label %if.end, label %for.body.i

for.body.i:
  %i.035.i = phi i64 [ %inc.i, %for.inc.i ], [ 0, %if.end.i ]
  %arrayidx.i = getelementptr inbounds nuw i8, ptr %call.i, i64 %i.035.i
  %8 = load i8, ptr %arrayidx.i, align 1
  %arrayidx8.i = getelementptr inbounds nuw i8, ptr %3, i64 %i.035.i
  %9 = load i8, ptr %arrayidx8.i, align 1
  %cmp10.not.i = icmp eq i8 %8, %9
  br i1 %cmp10.not.i, label %for.inc.i, label %if.then12.i

if.then12.i:
  %arrayidx14.i = getelementptr inbounds nuw i8, ptr %7, i64 %i.035.i
  store i8 %8, ptr %arrayidx14.i, align 1
  br label %for.inc.i

for.inc.i:
  %inc.i = add nuw i64 %i.035.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i, %call3..i
  br i1 %exitcond.not.i, label %if.end, label %for.body.i, !llvm.loop !14

if.end:
  %before = getelementptr inbounds nuw i8, ptr %item.014, i64 48
  %10 = load ptr, ptr %before, align 8
  tail call void @free(ptr %10)
  %memory = getelementptr inbounds nuw i8, ptr %item.014, i64 24
  %11 = load ptr, ptr %memory, align 8
  tail call void @Py_DecRef(ptr %11) #9
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %item.014, i64 56
  %12 = load i32, ptr %loan, align 8
  %idx.ext = sext i32 %12 to i64
  %add.ptr = getelementptr inbounds %struct.Item, ptr %items, i64 %idx.ext
  %cmp = icmp ult ptr %incdec.ptr, %add.ptr
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !15
}

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #5

declare void @Py_DecRef(ptr) local_unnamed_addr #2

declare ptr @PyErr_Format(ptr, ptr, ...) local_unnamed_addr #2

declare ptr @PyObject_CallFunction(ptr, ptr, ...) local_unnamed_addr #2

declare ptr @PyDict_Values(ptr) local_unnamed_addr #2

declare i64 @PyList_Size(ptr) local_unnamed_addr #2

declare ptr @PyObject_GetAttrString(ptr, ptr) local_unnamed_addr #2

declare ptr @PyList_GetItem(ptr, i64) local_unnamed_addr #2

declare i64 @PyTuple_Size(ptr) local_unnamed_addr #2

declare i64 @PyLong_AsUnsignedLongLong(ptr) local_unnamed_addr #2

declare i32 @PyObject_IsTrue(ptr) local_unnamed_addr #2

declare void @Py_IncRef(ptr) local_unnamed_addr #2

declare ptr @PyByteArray_FromStringAndSize(ptr, i64) local_unnamed_addr #2

declare ptr @PyTuple_New(i64) local_unnamed_addr #2

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr #2

declare ptr @PyByteArray_AsString(ptr) local_unnamed_addr #2

declare i64 @PyByteArray_Size(ptr) local_unnamed_addr #2

declare i64 @llvm.umin.i64(i64, i64) #6

declare i64 @llvm.umax.i64(i64, i64) #6

declare i32 @bcmp(ptr captures(none), ptr captures(none), i64) local_unnamed_addr #7

declare i32 @llvm.umax.i32(i32, i32) #6

attributes #0 = { nounwind }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #8 = { allocsize(0) }
attributes #9 = { nounwind }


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
!13 = distinct !{!13, !4, !5}
!14 = distinct !{!14, !4, !5}
!15 = distinct !{!15, !4, !5}
