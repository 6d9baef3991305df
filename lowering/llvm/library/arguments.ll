; Generated from arguments.c by `make support`. Do not edit.

%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Footprint = type { i64, i64, i64, i64, i64, i64, ptr, ptr }
%union.Word = type { i64 }

@TYPE_ERROR = internal constant [10 x i8] c"TypeError\00", align 1
@VALUE_ERROR = internal constant [11 x i8] c"ValueError\00", align 1

define ptr @__xdsl_tir_check_scalar(i64 %kind, i64 %lowest, i64 %highest, ptr %slot, ptr captures(none) initializes((0, 8)) %word) local_unnamed_addr #0 {
entry:
  %value = alloca %struct.TVMFFIAny, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %value) #7
  call void @__xdsl_tir_from_caller(ptr %slot, ptr nonnull %value) #7
  %0 = getelementptr inbounds nuw i8, ptr %value, i64 8
  %1 = load i64, ptr %0, align 8
  store i64 %1, ptr %word, align 8
  switch i64 %kind, label %sw.default [
    i64 3, label %sw.bb
    i64 4, label %sw.bb1
    i64 5, label %sw.bb5
  ]

sw.bb:
  %2 = bitcast i64 %highest to double
  %3 = load i64, ptr %value, align 8
  %value.sroa.0.0.extract.trunc.i.i = trunc i64 %3 to i32
  switch i32 %value.sroa.0.0.extract.trunc.i.i, label %if.else.i [
    i32 63, label %if.then.i
    i32 2, label %if.then.i
    i32 1, label %if.then.i
  ]

if.then.i:
  %cmp.i = fcmp uge double %2, 0x7FEFFFFFFFFFFFFF
  %4 = and i64 %3, 4294967295
  %cmp.i.i = icmp eq i64 %4, 63
  %5 = call i64 @llvm.abs.i64(i64 %1, i1 false)
  %cond.i.i = select i1 %cmp.i.i, i64 %1, i64 %5
  %cmp4.i25.i = icmp ult i64 %cond.i.i, 9007199254740992
  %or.cond14.i.i = select i1 %cmp.i, i1 true, i1 %cmp4.i25.i
  %and.i.i = and i64 %1, 2047
  %tobool.not.i.i = icmp eq i64 %and.i.i, 0
  %or.cond.i26.i = select i1 %or.cond14.i.i, i1 true, i1 %tobool.not.i.i
  %and6.i.i = and i64 %1, -4096
  %or.i.i = or disjoint i64 %and6.i.i, 2048
  %bits.0.i.i = select i1 %or.cond.i26.i, i64 %1, i64 %or.i.i
  %conv.i.i = uitofp i64 %bits.0.i.i to double
  %conv10.i.i = sitofp i64 %bits.0.i.i to double
  %cond12.i.i = select i1 %cmp.i.i, double %conv.i.i, double %conv10.i.i
  store double %cond12.i.i, ptr %word, align 8
  br label %if.end4.i

if.else.i:
  %6 = and i64 %3, 4294967295
  %cmp2.not.i = icmp eq i64 %6, 3
  br i1 %cmp2.not.i, label %if.end4.i, label %cleanup

if.end4.i:
  %7 = load double, ptr %word, align 8
  %8 = call double @llvm.fabs.f64(double %7)
  %cmp5.i = fcmp ogt double %8, %2
  %cmp6.i = fcmp une double %8, 0x7FF0000000000000
  %9 = and i1 %cmp5.i, %cmp6.i
  %cond.i = select i1 %9, ptr @VALUE_ERROR, ptr null
  br label %cleanup

sw.bb1:
  %10 = load i64, ptr %value, align 8
  %value.sroa.0.0.extract.trunc.i = trunc i64 %10 to i32
  %11 = add i32 %value.sroa.0.0.extract.trunc.i, -1
  %or.cond.i = icmp ult i32 %11, 2
  %cmp4.i = icmp eq i32 %value.sroa.0.0.extract.trunc.i, 63
  %spec.select.i = or i1 %cmp4.i, %or.cond.i
  %12 = load i32, ptr %value, align 8
  %13 = and i32 %12, -5
  %14 = icmp eq i32 %13, 0
  %15 = select i1 %spec.select.i, i1 true, i1 %14
  %cond = select i1 %15, ptr null, ptr @TYPE_ERROR
  br label %cleanup

sw.bb5:
  %16 = load i32, ptr %slot, align 8
  switch i32 %16, label %cleanup [
    i32 11, label %if.then.i14
    i32 65, label %if.then3.i
    i32 8, label %if.end9.i
  ]

if.then.i14:
  %17 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  br label %if.end9.i.sink.split

if.then3.i:
  %18 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %19 = load ptr, ptr %18, align 8
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %19, i64 24
  %20 = load ptr, ptr %add.ptr.i, align 8
  br label %if.end9.i.sink.split

if.end9.i.sink.split:
  %.sink = phi ptr [ %20, %if.then3.i ], [ %17, %if.then.i14 ]
  store ptr %.sink, ptr %word, align 8
  br label %if.end9.i

if.end9.i:
  br label %cleanup

sw.default:
  %21 = load i64, ptr %value, align 8
  %value.sroa.0.0.extract.trunc.i.i15 = trunc i64 %21 to i32
  switch i32 %value.sroa.0.0.extract.trunc.i.i15, label %cleanup [
    i32 63, label %if.end.i
    i32 2, label %if.end.i
    i32 1, label %if.end.i
  ]

if.end.i:
  %22 = and i64 %21, 4294967295
  %cmp.i16 = icmp eq i64 %22, 63
  %cmp1.i = icmp slt i64 %1, 0
  %or.cond.i17 = select i1 %cmp.i16, i1 %cmp1.i, i1 false
  br i1 %or.cond.i17, label %if.then2.i, label %if.end4.i18

if.then2.i:
  %cmp3.i = icmp eq i64 %kind, 2
  %cond.i22 = select i1 %cmp3.i, ptr null, ptr @VALUE_ERROR
  br label %cleanup

if.end4.i18:
  %cmp5.i19 = icmp sle i64 %lowest, %1
  %cmp6.i20 = icmp sle i64 %1, %highest
  %23 = select i1 %cmp5.i19, i1 %cmp6.i20, i1 false
  %cond7.i = select i1 %23, ptr null, ptr @VALUE_ERROR
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ @TYPE_ERROR, %sw.bb5 ], [ @TYPE_ERROR, %if.else.i ], [ %cond, %sw.bb1 ], [ %cond.i, %if.end4.i ], [ null, %if.end9.i ], [ %cond.i22, %if.then2.i ], [ %cond7.i, %if.end4.i18 ], [ @TYPE_ERROR, %sw.default ]
  call void @llvm.lifetime.end.p0(ptr nonnull %value) #7
  ret ptr %retval.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @__xdsl_tir_from_caller(ptr, ptr) local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define i32 @__xdsl_tir_unpack(ptr %slots, i32 %count, ptr readonly captures(none) %table, ptr %messages, ptr %words) local_unnamed_addr #0 {
entry:
  %conv = sext i32 %count to i64
  %0 = load i64, ptr %table, align 8
  %cmp.not = icmp eq i64 %0, %conv
  br i1 %cmp.not, label %if.end, label %if.then

if.then:
  tail call void @__xdsl_tir_raise(ptr nonnull @TYPE_ERROR, ptr %messages, i32 0) #7
  br label %return

if.end:
  %add = add nsw i32 %count, 1
  %1 = zext i32 %add to i64
  %2 = tail call ptr @llvm.stacksave.p0()
  %vla = alloca %struct.Footprint, i64 %1, align 16
  %add.ptr2.idx = shl nsw i64 %conv, 4
  %add.ptr2 = getelementptr inbounds i8, ptr %slots, i64 %add.ptr2.idx
  %cmp3.not121 = icmp sgt i32 %count, 0
  br i1 %cmp3.not121, label %for.body.preheader, label %cleanup28

for.body.preheader:
  %add.ptr = getelementptr inbounds nuw i8, ptr %table, i64 8
  br label %for.body

for.body:
  %slot.0126 = phi ptr [ %incdec.ptr27, %cleanup ], [ %slots, %for.body.preheader ]
  %row.0124 = phi ptr [ %row.1, %cleanup ], [ %add.ptr, %for.body.preheader ]
  %tensors.0123 = phi i32 [ %tensors.1, %cleanup ], [ 0, %for.body.preheader ]
  %words.addr.0122 = phi ptr [ %words.addr.1, %cleanup ], [ %words, %for.body.preheader ]
  %3 = load i64, ptr %row.0124, align 8
  switch i64 %3, label %cond.false [
    i64 0, label %cond.true
    i64 6, label %cond.true
  ]

cond.true:
  %inc = add nsw i32 %tensors.0123, 1
  %idxprom = sext i32 %tensors.0123 to i64
  %arrayidx10 = getelementptr inbounds %struct.Footprint, ptr %vla, i64 %idxprom
  %4 = load i32, ptr %slot.0126, align 8
  switch i32 %4, label %tensor_in.exit.i [
    i32 70, label %if.then.i.i
    i32 7, label %cond.true.i.i
  ]

if.then.i.i:
  %5 = getelementptr inbounds nuw i8, ptr %slot.0126, i64 8
  %6 = load ptr, ptr %5, align 8
  %add.ptr.i.i = getelementptr inbounds nuw i8, ptr %6, i64 24
  br label %tensor_in.exit.i

cond.true.i.i:
  %7 = getelementptr inbounds nuw i8, ptr %slot.0126, i64 8
  %8 = load ptr, ptr %7, align 8
  br label %tensor_in.exit.i

tensor_in.exit.i:
  %retval.0.i.i = phi ptr [ %add.ptr.i.i, %if.then.i.i ], [ %8, %cond.true.i.i ], [ null, %cond.true ]
  %tobool.not.i = icmp eq ptr %retval.0.i.i, null
  br i1 %tobool.not.i, label %cond.end, label %lor.lhs.false.i

lor.lhs.false.i:
  %device_type.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 8
  %9 = load i32, ptr %device_type.i, align 8
  %cmp.not.i = icmp eq i32 %9, 1
  br i1 %cmp.not.i, label %lor.lhs.false1.i, label %cond.end

lor.lhs.false1.i:
  %ndim.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 16
  %10 = load i32, ptr %ndim.i, align 8
  %conv.i = sext i32 %10 to i64
  %rank.i = getelementptr inbounds nuw i8, ptr %row.0124, i64 32
  %11 = load i64, ptr %rank.i, align 8
  %cmp2.not.i = icmp eq i64 %11, %conv.i
  br i1 %cmp2.not.i, label %lor.lhs.false4.i, label %cond.end

lor.lhs.false4.i:
  %dtype.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 20
  %12 = load i32, ptr %dtype.i, align 4
  %conv5.i = zext i32 %12 to i64
  %13 = getelementptr inbounds nuw i8, ptr %row.0124, i64 16
  %14 = load i64, ptr %13, align 8
  %cmp7.not.i = icmp eq i64 %14, %conv5.i
  br i1 %cmp7.not.i, label %if.end.i, label %cond.end

if.end.i:
  %15 = load ptr, ptr %retval.0.i.i, align 8
  %byte_offset.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 40
  %16 = load i64, ptr %byte_offset.i, align 8
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %15, i64 %16
  %incdec.ptr.i = getelementptr inbounds nuw i8, ptr %words.addr.0122, i64 8
  store ptr %add.ptr.i, ptr %words.addr.0122, align 8
  %17 = load i64, ptr %rank.i, align 8
  %cmp11.not134.i = icmp sgt i64 %17, 0
  br i1 %cmp11.not134.i, label %for.body.lr.ph.i, label %cleanup36.i

for.body.lr.ph.i:
  %shape.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 24
  %axes.i = getelementptr inbounds nuw i8, ptr %row.0124, i64 40
  br label %for.body.i

for.cond.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %18 = load i64, ptr %rank.i, align 8
  %cmp11.not.i = icmp sgt i64 %18, %indvars.iv.next.i
  br i1 %cmp11.not.i, label %for.body.i, label %cleanup36.loopexit.i, !llvm.loop !3

for.body.i:
  %words.addr.4 = phi ptr [ %incdec.ptr.i, %for.body.lr.ph.i ], [ %words.addr.5, %for.cond.i ]
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.cond.i ]
  %elements.0137.i = phi i64 [ 1, %for.body.lr.ph.i ], [ %elements.1.i, %for.cond.i ]
  %is_empty.0136.i = phi i8 [ 0, %for.body.lr.ph.i ], [ %is_empty.1.i, %for.cond.i ]
  %19 = load ptr, ptr %shape.i, align 8
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %19, i64 %indvars.iv.i
  %20 = load i64, ptr %arrayidx.i, align 8
  %arrayidx14.i = getelementptr inbounds nuw i64, ptr %axes.i, i64 %indvars.iv.i
  %21 = load i64, ptr %arrayidx14.i, align 8
  %cmp15.i = icmp slt i64 %21, 0
  br i1 %cmp15.i, label %cond.true.i, label %cond.false.i

cond.true.i:
  %or.cond.i = icmp ugt i64 %20, 281474976710656
  br i1 %or.cond.i, label %cleanup.i, label %if.end25.i

cond.false.i:
  %cmp22.not.i = icmp eq i64 %20, %21
  br i1 %cmp22.not.i, label %if.end25.i, label %cleanup.i

if.end25.i:
  br i1 %cmp15.i, label %if.then28.i, label %if.end30.i

if.then28.i:
  %incdec.ptr29.i = getelementptr inbounds nuw i8, ptr %words.addr.4, i64 8
  store i64 %20, ptr %words.addr.4, align 8
  br label %if.end30.i

if.end30.i:
  %words.addr.6 = phi ptr [ %incdec.ptr29.i, %if.then28.i ], [ %words.addr.4, %if.end25.i ]
  %mul.i = mul i64 %20, %elements.0137.i
  %cmp31.i = icmp eq i64 %20, 0
  %22 = zext i1 %cmp31.i to i8
  %or133.i = or i8 %is_empty.0136.i, %22
  br label %cleanup.i

cleanup.i:
  %words.addr.5 = phi ptr [ %words.addr.4, %cond.true.i ], [ %words.addr.6, %if.end30.i ], [ %words.addr.4, %cond.false.i ]
  %is_empty.1.i = phi i8 [ %is_empty.0136.i, %cond.true.i ], [ %or133.i, %if.end30.i ], [ %is_empty.0136.i, %cond.false.i ]
  %elements.1.i = phi i64 [ %elements.0137.i, %cond.true.i ], [ %mul.i, %if.end30.i ], [ %elements.0137.i, %cond.false.i ]
  %cond84.i = phi i1 [ false, %cond.true.i ], [ true, %if.end30.i ], [ false, %cond.false.i ]
  br i1 %cond84.i, label %for.cond.i, label %cleanup36.loopexit.i

cleanup36.loopexit.i:
  %cmp11.not.lcssa.ph.i = xor i1 %cond84.i, true
  %23 = trunc nuw i8 %is_empty.1.i to i1
  br label %cleanup36.i

cleanup36.i:
  %words.addr.2 = phi ptr [ %words.addr.5, %cleanup36.loopexit.i ], [ %incdec.ptr.i, %if.end.i ]
  %cmp11.not.lcssa.i = phi i1 [ %cmp11.not.lcssa.ph.i, %cleanup36.loopexit.i ], [ false, %if.end.i ]
  %is_empty.2.i = phi i1 [ %23, %cleanup36.loopexit.i ], [ false, %if.end.i ]
  %elements.2.i = phi i64 [ %elements.1.i, %cleanup36.loopexit.i ], [ 1, %if.end.i ]
  br i1 %cmp11.not.lcssa.i, label %cond.end, label %for.end.i

for.end.i:
  %24 = load i32, ptr %dtype.i, align 4
  %shr.i.i = lshr i32 %24, 11
  %and.i.i = and i32 %shr.i.i, 31
  %conv.i.i = zext nneg i32 %and.i.i to i64
  %25 = ptrtoint ptr %add.ptr.i to i64
  %flags42.i = getelementptr inbounds nuw i8, ptr %row.0124, i64 24
  %26 = load i64, ptr %flags42.i, align 8
  %27 = load i64, ptr %rank.i, align 8
  %shape46.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 24
  %28 = load ptr, ptr %shape46.i, align 8
  store i64 %25, ptr %arrayidx10, align 16
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 8
  store i64 %25, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 16
  store i64 %25, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 16
  %.compoundliteral.sroa.4.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 24
  store i64 %26, ptr %.compoundliteral.sroa.4.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 32
  store i64 %conv.i.i, ptr %.compoundliteral.sroa.5.0..sroa_idx.i, align 16
  %.compoundliteral.sroa.6.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 40
  store i64 %27, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 48
  store ptr %28, ptr %.compoundliteral.sroa.7.0..sroa_idx.i, align 16
  %.compoundliteral.sroa.8.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx10, i64 56
  store ptr null, ptr %.compoundliteral.sroa.8.0..sroa_idx.i, align 8
  %29 = load i64, ptr %row.0124, align 8
  %cmp47.i = icmp eq i64 %29, 6
  br i1 %cmp47.i, label %if.then49.i, label %if.else.i

if.then49.i:
  %incdec.ptr50.i = getelementptr inbounds nuw i8, ptr %words.addr.2, i64 8
  store i64 0, ptr %words.addr.2, align 8
  %axes.i93 = getelementptr inbounds nuw i8, ptr %row.0124, i64 40
  %30 = load i64, ptr %rank.i, align 8
  %add.ptr.i95 = getelementptr inbounds i64, ptr %axes.i93, i64 %30
  %31 = load i32, ptr %ndim.i, align 8
  %cmp38.i = icmp sgt i32 %31, 0
  br i1 %cmp38.i, label %for.body.lr.ph.i97, label %unpack_strides.exit

for.body.lr.ph.i97:
  %strides1.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 32
  %32 = zext nneg i32 %31 to i64
  br label %for.body.i99

for.body.i99:
  %indvars.iv.i100 = phi i64 [ %32, %for.body.lr.ph.i97 ], [ %indvars.iv.next.i101, %lor.end.i ]
  %fits.040.i = phi i1 [ true, %for.body.lr.ph.i97 ], [ %tobool12.i, %lor.end.i ]
  %block.039.i = phi i64 [ 1, %for.body.lr.ph.i97 ], [ %mul.i111, %lor.end.i ]
  %indvars.iv.next.i101 = add nsw i64 %indvars.iv.i100, -1
  %33 = load ptr, ptr %strides1.i, align 8
  %tobool.not.i102 = icmp eq ptr %33, null
  br i1 %tobool.not.i102, label %cond.end.i, label %cond.true.i103

cond.true.i103:
  %arrayidx.i104 = getelementptr inbounds nuw i64, ptr %33, i64 %indvars.iv.next.i101
  %34 = load i64, ptr %arrayidx.i104, align 8
  br label %cond.end.i

cond.end.i:
  %cond.i105 = phi i64 [ %34, %cond.true.i103 ], [ %block.039.i, %for.body.i99 ]
  %arrayidx4.i106 = getelementptr inbounds nuw i64, ptr %add.ptr.i95, i64 %indvars.iv.next.i101
  %35 = load i64, ptr %arrayidx4.i106, align 8
  %cmp5.i107 = icmp eq i64 %35, -9223372036854775808
  %cmp8.i = icmp eq i64 %35, %cond.i105
  %or.cond.i108 = select i1 %cmp5.i107, i1 true, i1 %cmp8.i
  br i1 %or.cond.i108, label %lor.end.i, label %lor.rhs.i109

lor.rhs.i109:
  %36 = load ptr, ptr %shape46.i, align 8
  %arrayidx10.i = getelementptr inbounds nuw i64, ptr %36, i64 %indvars.iv.next.i101
  %37 = load i64, ptr %arrayidx10.i, align 8
  %cmp11.i = icmp eq i64 %37, 1
  br label %lor.end.i

lor.end.i:
  %lor.ext.i = phi i1 [ %cmp11.i, %lor.rhs.i109 ], [ true, %cond.end.i ]
  %tobool12.i = select i1 %fits.040.i, i1 %lor.ext.i, i1 false
  %arrayidx14.i110 = getelementptr %union.Word, ptr %words.addr.2, i64 %indvars.iv.i100
  store i64 %cond.i105, ptr %arrayidx14.i110, align 8
  %38 = load ptr, ptr %shape46.i, align 8
  %arrayidx17.i = getelementptr inbounds nuw i64, ptr %38, i64 %indvars.iv.next.i101
  %39 = load i64, ptr %arrayidx17.i, align 8
  %mul.i111 = mul nsw i64 %39, %block.039.i
  %cmp.i112 = icmp sgt i64 %indvars.iv.i100, 1
  br i1 %cmp.i112, label %for.body.i99, label %unpack_strides.exit, !llvm.loop !6

unpack_strides.exit:
  %fits.0.lcssa.i = phi i1 [ true, %if.then49.i ], [ %tobool12.i, %lor.end.i ]
  store ptr %incdec.ptr50.i, ptr %.compoundliteral.sroa.8.0..sroa_idx.i, align 8
  %40 = load i64, ptr %rank.i, align 8
  %add.ptr55.i = getelementptr inbounds %union.Word, ptr %incdec.ptr50.i, i64 %40
  br i1 %is_empty.2.i, label %cond.end, label %if.then57.i

if.then57.i:
  %41 = load i64, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %add.i = add i64 %41, %conv.i.i
  store i64 %add.i, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %42 = load i64, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %cmp18.i = icmp sgt i64 %42, 0
  br i1 %cmp18.i, label %for.body.lr.ph.i79, label %if.end65.i

for.body.lr.ph.i79:
  %43 = load i64, ptr %.compoundliteral.sroa.5.0..sroa_idx.i, align 16
  %44 = load ptr, ptr %.compoundliteral.sroa.7.0..sroa_idx.i, align 16
  br label %for.body.i83

for.body.i83:
  %indvars.iv.i84 = phi i64 [ 0, %for.body.lr.ph.i79 ], [ %indvars.iv.next.i91, %if.end.i90 ]
  %arrayidx.i85 = getelementptr inbounds nuw %union.Word, ptr %incdec.ptr50.i, i64 %indvars.iv.i84
  %45 = load i64, ptr %arrayidx.i85, align 8
  %mul.i86 = mul nsw i64 %45, %43
  %arrayidx3.i = getelementptr inbounds nuw i64, ptr %44, i64 %indvars.iv.i84
  %46 = load i64, ptr %arrayidx3.i, align 8
  %sub.i87 = add nsw i64 %46, -1
  %mul4.i = mul nsw i64 %mul.i86, %sub.i87
  %cmp5.i88 = icmp slt i64 %mul4.i, 0
  br i1 %cmp5.i88, label %if.then.i, label %if.else.i89

if.then.i:
  %47 = load i64, ptr %arrayidx10, align 16
  %add.i92 = add i64 %47, %mul4.i
  store i64 %add.i92, ptr %arrayidx10, align 16
  br label %if.end.i90

if.else.i89:
  %48 = load i64, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %add7.i = add i64 %48, %mul4.i
  store i64 %add7.i, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  br label %if.end.i90

if.end.i90:
  %indvars.iv.next.i91 = add nuw nsw i64 %indvars.iv.i84, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i91, %42
  br i1 %exitcond.not.i, label %if.end65.i, label %for.body.i83, !llvm.loop !7

if.else.i:
  %49 = load i32, ptr %ndim.i, align 8
  %strides.i = getelementptr inbounds nuw i8, ptr %retval.0.i.i, i64 32
  %50 = load ptr, ptr %strides.i, align 8
  %tobool.i = icmp eq ptr %50, null
  %cmp20.i = icmp slt i32 %49, 1
  %.not21.i = select i1 %tobool.i, i1 true, i1 %cmp20.i
  br i1 %.not21.i, label %is_compact.exit, label %for.body.lr.ph.i69

for.body.lr.ph.i69:
  %51 = zext nneg i32 %49 to i64
  br label %for.body.i71

for.body.i71:
  %indvars.iv.i72 = phi i64 [ %51, %for.body.lr.ph.i69 ], [ %indvars.iv.next.i73, %if.end.i76 ]
  %block.022.i = phi i64 [ 1, %for.body.lr.ph.i69 ], [ %mul.i77, %if.end.i76 ]
  %indvars.iv.next.i73 = add nsw i64 %indvars.iv.i72, -1
  %arrayidx.i74 = getelementptr inbounds nuw i64, ptr %28, i64 %indvars.iv.next.i73
  %52 = load i64, ptr %arrayidx.i74, align 8
  %cmp1.not.i = icmp eq i64 %52, 1
  br i1 %cmp1.not.i, label %if.end.i76, label %land.lhs.true.i75

land.lhs.true.i75:
  %arrayidx4.i = getelementptr inbounds nuw i64, ptr %50, i64 %indvars.iv.next.i73
  %53 = load i64, ptr %arrayidx4.i, align 8
  %cmp5.not.i = icmp eq i64 %53, %block.022.i
  br i1 %cmp5.not.i, label %if.end.i76, label %is_compact.exit

if.end.i76:
  %mul.i77 = mul nsw i64 %52, %block.022.i
  %cmp.i = icmp slt i64 %indvars.iv.i72, 2
  br i1 %cmp.i, label %is_compact.exit, label %for.body.i71, !llvm.loop !8

is_compact.exit:
  %.not.lcssa.i = phi i1 [ true, %if.else.i ], [ false, %land.lhs.true.i75 ], [ true, %if.end.i76 ]
  %mul62.i = mul i64 %elements.2.i, %conv.i.i
  %add64.i = add i64 %mul62.i, %25
  store i64 %add64.i, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  br label %if.end65.i

if.end65.i:
  %words.addr.3 = phi ptr [ %words.addr.2, %is_compact.exit ], [ %add.ptr55.i, %if.then57.i ], [ %add.ptr55.i, %if.end.i90 ]
  %fits.0.in.i = phi i1 [ %.not.lcssa.i, %is_compact.exit ], [ %fits.0.lcssa.i, %if.then57.i ], [ %fits.0.lcssa.i, %if.end.i90 ]
  br i1 %is_empty.2.i, label %cond.end, label %lor.rhs.i

lor.rhs.i:
  %sub.i = add nsw i64 %conv.i.i, -1
  %and.i = and i64 %sub.i, %25
  %cmp66.i = icmp eq i64 %and.i, 0
  %54 = select i1 %fits.0.in.i, i1 %cmp66.i, i1 false
  %55 = select i1 %54, ptr null, ptr @VALUE_ERROR
  br label %cond.end

cond.false:
  %56 = getelementptr inbounds nuw i8, ptr %row.0124, i64 16
  %57 = load i64, ptr %56, align 8
  %highest = getelementptr inbounds nuw i8, ptr %row.0124, i64 24
  %58 = load i64, ptr %highest, align 8
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %words.addr.0122, i64 8
  %call13 = tail call ptr @__xdsl_tir_check_scalar(i64 %3, i64 %57, i64 %58, ptr %slot.0126, ptr %words.addr.0122)
  br label %cond.end

cond.end:
  %words.addr.1 = phi ptr [ %incdec.ptr, %cond.false ], [ %words.addr.0122, %tensor_in.exit.i ], [ %words.addr.2, %cleanup36.i ], [ %add.ptr55.i, %unpack_strides.exit ], [ %words.addr.3, %if.end65.i ], [ %words.addr.3, %lor.rhs.i ], [ %words.addr.0122, %lor.lhs.false4.i ], [ %words.addr.0122, %lor.lhs.false1.i ], [ %words.addr.0122, %lor.lhs.false.i ]
  %tensors.1 = phi i32 [ %tensors.0123, %cond.false ], [ %inc, %tensor_in.exit.i ], [ %inc, %cleanup36.i ], [ %inc, %unpack_strides.exit ], [ %inc, %if.end65.i ], [ %inc, %lor.rhs.i ], [ %inc, %lor.lhs.false4.i ], [ %inc, %lor.lhs.false1.i ], [ %inc, %lor.lhs.false.i ]
  %cond = phi ptr [ %call13, %cond.false ], [ @TYPE_ERROR, %tensor_in.exit.i ], [ @VALUE_ERROR, %cleanup36.i ], [ null, %unpack_strides.exit ], [ null, %if.end65.i ], [ %55, %lor.rhs.i ], [ @TYPE_ERROR, %lor.lhs.false4.i ], [ @TYPE_ERROR, %lor.lhs.false1.i ], [ @TYPE_ERROR, %lor.lhs.false.i ]
  %tobool.not = icmp ne ptr %cond, null
  br i1 %tobool.not, label %if.then14, label %if.end17

if.then14:
  %message = getelementptr inbounds nuw i8, ptr %row.0124, i64 8
  %59 = load i64, ptr %message, align 8
  %add.ptr15 = getelementptr inbounds i8, ptr %messages, i64 %59
  tail call void @__xdsl_tir_raise(ptr nonnull %cond, ptr %add.ptr15, i32 0) #7
  br label %cleanup

if.end17:
  %axes = getelementptr inbounds nuw i8, ptr %row.0124, i64 40
  %60 = load i64, ptr %row.0124, align 8
  %cmp19 = icmp eq i64 %60, 6
  %rank = getelementptr inbounds nuw i8, ptr %row.0124, i64 32
  %61 = load i64, ptr %rank, align 8
  %mul = zext i1 %cmp19 to i64
  %cond25 = shl nsw i64 %61, %mul
  %add.ptr26 = getelementptr inbounds i64, ptr %axes, i64 %cond25
  br label %cleanup

cleanup:
  %row.1 = phi ptr [ %row.0124, %if.then14 ], [ %add.ptr26, %if.end17 ]
  %incdec.ptr27 = getelementptr inbounds nuw i8, ptr %slot.0126, i64 16
  %cmp3.not = icmp uge ptr %incdec.ptr27, %add.ptr2
  %or.cond.not = select i1 %tobool.not, i1 true, i1 %cmp3.not
  br i1 %or.cond.not, label %cleanup28, label %for.body, !llvm.loop !9

cleanup28:
  %cmp3.not.lcssa = phi i1 [ false, %if.end ], [ %tobool.not, %cleanup ]
  %tensors.2 = phi i32 [ 0, %if.end ], [ %tensors.1, %cleanup ]
  br i1 %cmp3.not.lcssa, label %cleanup31, label %for.end

for.end:
  %idx.ext.i = sext i32 %tensors.2 to i64
  %add.ptr.idx.i = shl nsw i64 %idx.ext.i, 6
  %add.ptr.i57 = getelementptr inbounds i8, ptr %vla, i64 %add.ptr.idx.i
  %cmp.not39.i = icmp sgt i32 %tensors.2, 0
  br i1 %cmp.not39.i, label %for.body.i59, label %cleanup31

for.body.i59:
  %a.041.i = phi ptr [ %incdec.ptr11.i, %for.inc10.i ], [ %vla, %for.end ]
  %least.040.i = phi i32 [ %least.2.i, %for.inc10.i ], [ 2, %for.end ]
  %62 = load i64, ptr %a.041.i, align 8
  %end.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 8
  %63 = load i64, ptr %end.i, align 8
  %cmp1.i = icmp eq i64 %62, %63
  br i1 %cmp1.i, label %for.inc10.i, label %if.end.i60

if.end.i60:
  %flags.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 24
  %64 = load i64, ptr %flags.i, align 8
  %and.i61 = and i64 %64, 1
  %tobool.not.i62 = icmp eq i64 %and.i61, 0
  br i1 %tobool.not.i62, label %if.end3.i, label %land.lhs.true.i

land.lhs.true.i:
  %strides.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 56
  %65 = load ptr, ptr %strides.i.i, align 8
  %tobool.not.i.i = icmp eq ptr %65, null
  br i1 %tobool.not.i.i, label %if.end3.i, label %land.rhs.lr.ph.i.i

land.rhs.lr.ph.i.i:
  %rank.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 40
  %66 = load i64, ptr %rank.i.i, align 8
  %cmp656.i.i = icmp sgt i64 %66, 0
  %exitcond68.not.not.i34.i = icmp slt i64 %66, 1
  br i1 %exitcond68.not.not.i34.i, label %if.end3.i, label %for.body.i.lr.ph.i

for.body.i.lr.ph.i:
  %shape.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 48
  %67 = load ptr, ptr %shape.i.i, align 8
  br label %for.body.i.i

land.rhs.i.i:
  %indvars.iv.next66.i.i = add nuw nsw i64 %indvars.iv65.i35.i, 1
  %exitcond68.not.not.i.i = icmp eq i64 %66, %indvars.iv.next66.i.i
  br i1 %exitcond68.not.not.i.i, label %if.end3.i, label %for.body.i.i

for.body.i.i:
  %indvars.iv65.i35.i = phi i64 [ 0, %for.body.i.lr.ph.i ], [ %indvars.iv.next66.i.i, %land.rhs.i.i ]
  %arrayidx.i.i = getelementptr inbounds nuw %union.Word, ptr %65, i64 %indvars.iv65.i35.i
  %68 = load i64, ptr %arrayidx.i.i, align 8
  %cond.i.i.i = call range(i64 0, -9223372036854775808) i64 @llvm.abs.i64(i64 %68, i1 true)
  br i1 %cmp656.i.i, label %for.body9.i.i, label %for.cond.cleanup8.i.i

for.cond.cleanup8.i.i:
  %span.0.lcssa.i.i = phi i64 [ 0, %for.body.i.i ], [ %span.1.i.i, %if.end.i.i ]
  %arrayidx22.i.i = getelementptr inbounds nuw i64, ptr %67, i64 %indvars.iv65.i35.i
  %69 = load i64, ptr %arrayidx22.i.i, align 8
  %cmp23.i.i = icmp slt i64 %69, 2
  %cmp26.not.i.i = icmp sgt i64 %cond.i.i.i, %span.0.lcssa.i.i
  %or.cond54.i.i = select i1 %cmp23.i.i, i1 true, i1 %cmp26.not.i.i
  br i1 %or.cond54.i.i, label %land.rhs.i.i, label %cleanup31

for.body9.i.i:
  %indvars.iv.i.i = phi i64 [ %indvars.iv.next.i.i, %if.end.i.i ], [ 0, %for.body.i.i ]
  %span.057.i.i = phi i64 [ %span.1.i.i, %if.end.i.i ], [ 0, %for.body.i.i ]
  %arrayidx12.i.i = getelementptr inbounds nuw %union.Word, ptr %65, i64 %indvars.iv.i.i
  %70 = load i64, ptr %arrayidx12.i.i, align 8
  %cond.i55.i.i = call range(i64 0, -9223372036854775808) i64 @llvm.abs.i64(i64 %70, i1 true)
  %cmp14.not.i.i = icmp eq i64 %indvars.iv.i.i, %indvars.iv65.i35.i
  %cmp16.not.i.i = icmp samesign ugt i64 %cond.i55.i.i, %cond.i.i.i
  %or.cond.i.i = select i1 %cmp14.not.i.i, i1 true, i1 %cmp16.not.i.i
  br i1 %or.cond.i.i, label %if.end.i.i, label %if.then.i.i67

if.then.i.i67:
  %arrayidx19.i.i = getelementptr inbounds nuw i64, ptr %67, i64 %indvars.iv.i.i
  %71 = load i64, ptr %arrayidx19.i.i, align 8
  %sub.i.i = add nsw i64 %71, -1
  %mul.i.i = mul nsw i64 %sub.i.i, %cond.i55.i.i
  %add.i.i = add nsw i64 %mul.i.i, %span.057.i.i
  br label %if.end.i.i

if.end.i.i:
  %span.1.i.i = phi i64 [ %add.i.i, %if.then.i.i67 ], [ %span.057.i.i, %for.body9.i.i ]
  %indvars.iv.next.i.i = add nuw nsw i64 %indvars.iv.i.i, 1
  %exitcond.not.i.i = icmp eq i64 %indvars.iv.next.i.i, %66
  br i1 %exitcond.not.i.i, label %for.cond.cleanup8.i.i, label %for.body9.i.i, !llvm.loop !10

if.end3.i:
  %cmp536.i = icmp ult ptr %vla, %a.041.i
  br i1 %cmp536.i, label %for.body7.lr.ph.i, label %for.inc10.i

for.body7.lr.ph.i:
  %strides.i.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 56
  %element_size.i.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 32
  %shape.i.i.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 48
  %rank.i.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 40
  %and11.i.i = and i64 %64, 2
  %first.i.i.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 16
  br label %for.body7.i

for.body7.i:
  %b.038.i = phi ptr [ %vla, %for.body7.lr.ph.i ], [ %incdec.ptr.i65, %sharing_of_pair.exit.i ]
  %least.137.i = phi i32 [ %least.040.i, %for.body7.lr.ph.i ], [ %cond.i, %sharing_of_pair.exit.i ]
  %end.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 8
  %72 = load i64, ptr %end.i.i, align 8
  %cmp.i.i = icmp ult i64 %62, %72
  br i1 %cmp.i.i, label %land.lhs.true.i.i, label %sharing_of_pair.exit.i

land.lhs.true.i.i:
  %73 = load i64, ptr %b.038.i, align 8
  %cmp3.i.i = icmp ult i64 %73, %63
  %cmp6.i.i = icmp ne i64 %73, %72
  %spec.select.i.i = and i1 %cmp6.i.i, %cmp3.i.i
  br i1 %spec.select.i.i, label %lor.lhs.false.i.i, label %sharing_of_pair.exit.i

lor.lhs.false.i.i:
  %flags7.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 24
  %74 = load i64, ptr %flags7.i.i, align 8
  %or.i.i = or i64 %74, %64
  %and.i.i66 = and i64 %or.i.i, 1
  %tobool.not.i29.i = icmp eq i64 %and.i.i66, 0
  br i1 %tobool.not.i29.i, label %sharing_of_pair.exit.i, label %lor.lhs.false8.i.i

lor.lhs.false8.i.i:
  %75 = load ptr, ptr %strides.i.i.i, align 8
  %tobool.not.i.i.i = icmp eq ptr %75, null
  br i1 %tobool.not.i.i.i, label %if.end.critedge.i.i, label %land.lhs.true.lr.ph.i.i.i

land.lhs.true.lr.ph.i.i.i:
  %strides1.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 56
  %76 = load ptr, ptr %strides1.i.i.i, align 8
  %tobool2.not.i.i.i = icmp eq ptr %76, null
  %element_size.i44.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 32
  %rank.i45.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 40
  %shape.i50.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 48
  br i1 %tobool2.not.i.i.i, label %if.end.critedge.i.i, label %land.lhs.true.lr.ph.split.i.i.i

land.lhs.true.lr.ph.split.i.i.i:
  %77 = load i64, ptr %rank.i.i.i, align 8
  %cmp15.i.i.i.i = icmp sgt i64 %77, 0
  %exitcond.not.not.i43.i.i = icmp slt i64 %77, 1
  br i1 %exitcond.not.not.i43.i.i, label %if.end.critedge.i.i, label %for.body.i.lr.ph.i.i

for.body.i.lr.ph.i.i:
  %78 = load i64, ptr %element_size.i.i.i, align 8
  %sub.i.i.i = sub i64 %73, %62
  br label %for.body.i.i.i

for.body.i.i.i:
  %indvars.iv.i44.i.i = phi i64 [ 0, %for.body.i.lr.ph.i.i ], [ %indvars.iv.next.i.i.i, %for.inc.i.i.i ]
  %arrayidx.i.i.i = getelementptr inbounds nuw %union.Word, ptr %75, i64 %indvars.iv.i44.i.i
  %79 = load i64, ptr %arrayidx.i.i.i, align 8
  %cond.i.i.i.i = call range(i64 0, -9223372036854775808) i64 @llvm.abs.i64(i64 %79, i1 true)
  %mul.i.i.i = mul nsw i64 %cond.i.i.i.i, %78
  %cmp5.i.i.i = icmp eq i64 %mul.i.i.i, 0
  br i1 %cmp5.i.i.i, label %cleanup22.i.i.i, label %if.end.i.i.i

if.end.i.i.i:
  %rem.i.i.i = srem i64 %sub.i.i.i, %mul.i.i.i
  %cmp8.i.i.i = icmp slt i64 %rem.i.i.i, 0
  %add.i.i.i = select i1 %cmp8.i.i.i, i64 %mul.i.i.i, i64 0
  %spec.select.i.i.i = add nsw i64 %add.i.i.i, %rem.i.i.i
  br i1 %cmp15.i.i.i.i, label %for.body.i.i.i.i, label %span_modulo.exit.i.i.i

for.body.i.i.i.i:
  %indvars.iv.i.i.i.i = phi i64 [ %indvars.iv.next.i.i.i.i, %if.end.i.i.i.i ], [ 0, %if.end.i.i.i ]
  %span.017.i.i.i.i = phi i64 [ %span.1.i.i.i.i, %if.end.i.i.i.i ], [ %78, %if.end.i.i.i ]
  %arrayidx.i.i.i.i = getelementptr inbounds nuw %union.Word, ptr %75, i64 %indvars.iv.i.i.i.i
  %80 = load i64, ptr %arrayidx.i.i.i.i, align 8
  %cond.i.i.i.i.i = call range(i64 0, -9223372036854775808) i64 @llvm.abs.i64(i64 %80, i1 true)
  %mul.i.i.i.i = mul nsw i64 %cond.i.i.i.i.i, %78
  %rem.i.i.i.i = srem i64 %mul.i.i.i.i, %mul.i.i.i
  %tobool.not.i.i.i.i = icmp eq i64 %rem.i.i.i.i, 0
  br i1 %tobool.not.i.i.i.i, label %if.end.i.i.i.i, label %if.then.i.i.i.i

if.then.i.i.i.i:
  %81 = load ptr, ptr %shape.i.i.i.i, align 8
  %arrayidx4.i.i.i.i = getelementptr inbounds nuw i64, ptr %81, i64 %indvars.iv.i.i.i.i
  %82 = load i64, ptr %arrayidx4.i.i.i.i, align 8
  %sub.i.i.i.i = add nsw i64 %82, -1
  %mul5.i.i.i.i = mul nsw i64 %sub.i.i.i.i, %mul.i.i.i.i
  %add.i.i.i.i = add nsw i64 %mul5.i.i.i.i, %span.017.i.i.i.i
  br label %if.end.i.i.i.i

if.end.i.i.i.i:
  %span.1.i.i.i.i = phi i64 [ %add.i.i.i.i, %if.then.i.i.i.i ], [ %span.017.i.i.i.i, %for.body.i.i.i.i ]
  %indvars.iv.next.i.i.i.i = add nuw nsw i64 %indvars.iv.i.i.i.i, 1
  %exitcond.not.i.i.i.i = icmp eq i64 %indvars.iv.next.i.i.i.i, %77
  br i1 %exitcond.not.i.i.i.i, label %span_modulo.exit.i.i.i, label %for.body.i.i.i.i, !llvm.loop !11

span_modulo.exit.i.i.i:
  %span.0.lcssa.i.i.i.i = phi i64 [ %78, %if.end.i.i.i ], [ %span.1.i.i.i.i, %if.end.i.i.i.i ]
  %cmp13.not.i.i.i = icmp sgt i64 %span.0.lcssa.i.i.i.i, %spec.select.i.i.i
  br i1 %cmp13.not.i.i.i, label %if.end21.i.i.i, label %land.lhs.true15.i.i.i

land.lhs.true15.i.i.i:
  %83 = load i64, ptr %element_size.i44.i.i.i, align 8
  %84 = load i64, ptr %rank.i45.i.i.i, align 8
  %cmp15.i46.i.i.i = icmp sgt i64 %84, 0
  br i1 %cmp15.i46.i.i.i, label %for.body.i51.i.i.i, label %span_modulo.exit68.i.i.i

for.body.i51.i.i.i:
  %indvars.iv.i52.i.i.i = phi i64 [ %indvars.iv.next.i66.i.i.i, %if.end.i64.i.i.i ], [ 0, %land.lhs.true15.i.i.i ]
  %span.017.i53.i.i.i = phi i64 [ %span.1.i65.i.i.i, %if.end.i64.i.i.i ], [ %83, %land.lhs.true15.i.i.i ]
  %arrayidx.i54.i.i.i = getelementptr inbounds nuw %union.Word, ptr %76, i64 %indvars.iv.i52.i.i.i
  %85 = load i64, ptr %arrayidx.i54.i.i.i, align 8
  %cond.i.i55.i.i.i = call range(i64 0, -9223372036854775808) i64 @llvm.abs.i64(i64 %85, i1 true)
  %mul.i56.i.i.i = mul nsw i64 %cond.i.i55.i.i.i, %83
  %rem.i57.i.i.i = srem i64 %mul.i56.i.i.i, %mul.i.i.i
  %tobool.not.i58.i.i.i = icmp eq i64 %rem.i57.i.i.i, 0
  br i1 %tobool.not.i58.i.i.i, label %if.end.i64.i.i.i, label %if.then.i59.i.i.i

if.then.i59.i.i.i:
  %86 = load ptr, ptr %shape.i50.i.i.i, align 8
  %arrayidx4.i60.i.i.i = getelementptr inbounds nuw i64, ptr %86, i64 %indvars.iv.i52.i.i.i
  %87 = load i64, ptr %arrayidx4.i60.i.i.i, align 8
  %sub.i61.i.i.i = add nsw i64 %87, -1
  %mul5.i62.i.i.i = mul nsw i64 %sub.i61.i.i.i, %mul.i56.i.i.i
  %add.i63.i.i.i = add nsw i64 %mul5.i62.i.i.i, %span.017.i53.i.i.i
  br label %if.end.i64.i.i.i

if.end.i64.i.i.i:
  %span.1.i65.i.i.i = phi i64 [ %add.i63.i.i.i, %if.then.i59.i.i.i ], [ %span.017.i53.i.i.i, %for.body.i51.i.i.i ]
  %indvars.iv.next.i66.i.i.i = add nuw nsw i64 %indvars.iv.i52.i.i.i, 1
  %exitcond.not.i67.i.i.i = icmp eq i64 %indvars.iv.next.i66.i.i.i, %84
  br i1 %exitcond.not.i67.i.i.i, label %span_modulo.exit68.i.i.i, label %for.body.i51.i.i.i, !llvm.loop !11

span_modulo.exit68.i.i.i:
  %span.0.lcssa.i47.i.i.i = phi i64 [ %83, %land.lhs.true15.i.i.i ], [ %span.1.i65.i.i.i, %if.end.i64.i.i.i ]
  %add17.i.i.i = add nsw i64 %span.0.lcssa.i47.i.i.i, %spec.select.i.i.i
  %cmp18.not.i.i.i = icmp sgt i64 %add17.i.i.i, %mul.i.i.i
  br i1 %cmp18.not.i.i.i, label %if.end21.i.i.i, label %cleanup22.i.i.i

if.end21.i.i.i:
  br label %cleanup22.i.i.i

cleanup22.i.i.i:
  %cleanup.dest.slot.1.i.i.i = phi i32 [ 4, %for.body.i.i.i ], [ 0, %if.end21.i.i.i ], [ 1, %span_modulo.exit68.i.i.i ]
  switch i32 %cleanup.dest.slot.1.i.i.i, label %sharing_of_pair.exit.i [
    i32 0, label %for.inc.i.i.i
    i32 4, label %for.inc.i.i.i
  ]

for.inc.i.i.i:
  %indvars.iv.next.i.i.i = add nuw nsw i64 %indvars.iv.i44.i.i, 1
  %exitcond.not.not.i.i.i = icmp eq i64 %77, %indvars.iv.next.i.i.i
  br i1 %exitcond.not.not.i.i.i, label %if.end.critedge.i.i, label %for.body.i.i.i

if.end.critedge.i.i:
  %and12.i.i = and i64 %and11.i.i, %74
  %tobool13.not.i.i = icmp eq i64 %and12.i.i, 0
  br i1 %tobool13.not.i.i, label %sharing_of_pair.exit.i, label %land.rhs14.i.i

land.rhs14.i.i:
  br i1 %tobool.not.i.i.i, label %for.end.critedge.i.i.i, label %land.rhs.lr.ph.i.i.i

land.rhs.lr.ph.i.i.i:
  %88 = load i64, ptr %rank.i.i.i, align 8
  %strides7.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 56
  %exitcond.not.i45.i.i = icmp slt i64 %88, 1
  br i1 %exitcond.not.i45.i.i, label %for.end.critedge.i.i.i, label %for.body.i35.lr.ph.i.i

for.body.i35.lr.ph.i.i:
  %89 = load ptr, ptr %shape.i.i.i.i, align 8
  br label %for.body.i35.i.i

for.body.i35.i.i:
  %indvars.iv.i3446.i.i = phi i64 [ 0, %for.body.i35.lr.ph.i.i ], [ %indvars.iv.next.i38.i.i, %for.inc.i37.i.i ]
  %arrayidx.i36.i.i = getelementptr inbounds nuw i64, ptr %89, i64 %indvars.iv.i3446.i.i
  %90 = load i64, ptr %arrayidx.i36.i.i, align 8
  %cmp2.i.i.i = icmp sgt i64 %90, 1
  br i1 %cmp2.i.i.i, label %land.lhs.true.i39.i.i, label %for.inc.i37.i.i

land.lhs.true.i39.i.i:
  %arrayidx6.i.i.i = getelementptr inbounds nuw %union.Word, ptr %75, i64 %indvars.iv.i3446.i.i
  %91 = load i64, ptr %arrayidx6.i.i.i, align 8
  %92 = load ptr, ptr %strides7.i.i.i, align 8
  %arrayidx9.i.i.i = getelementptr inbounds nuw %union.Word, ptr %92, i64 %indvars.iv.i3446.i.i
  %93 = load i64, ptr %arrayidx9.i.i.i, align 8
  %cmp10.not.i.i.i = icmp eq i64 %91, %93
  br i1 %cmp10.not.i.i.i, label %for.inc.i37.i.i, label %sharing_of_pair.exit.i

for.inc.i37.i.i:
  %indvars.iv.next.i38.i.i = add nuw nsw i64 %indvars.iv.i3446.i.i, 1
  %exitcond.not.i.i.i = icmp eq i64 %88, %indvars.iv.next.i38.i.i
  br i1 %exitcond.not.i.i.i, label %for.end.critedge.i.i.i, label %for.body.i35.i.i

for.end.critedge.i.i.i:
  %94 = load i64, ptr %first.i.i.i, align 8
  %first12.i.i.i = getelementptr inbounds nuw i8, ptr %b.038.i, i64 16
  %95 = load i64, ptr %first12.i.i.i, align 8
  %cmp13.i.i.i = icmp eq i64 %94, %95
  %cmp17.i.i.i = icmp eq i64 %62, %73
  %or.cond.i30.i = and i1 %cmp17.i.i.i, %cmp13.i.i.i
  %cmp21.i.i.i = icmp eq i64 %63, %72
  %spec.select41.i.i = and i1 %cmp21.i.i.i, %or.cond.i30.i
  %96 = zext i1 %spec.select41.i.i to i32
  br label %sharing_of_pair.exit.i

sharing_of_pair.exit.i:
  %retval.0.i.i64 = phi i32 [ 2, %land.lhs.true.i.i ], [ 2, %for.body7.i ], [ 0, %land.lhs.true.i39.i.i ], [ 2, %lor.lhs.false.i.i ], [ 0, %if.end.critedge.i.i ], [ %96, %for.end.critedge.i.i.i ], [ 2, %cleanup22.i.i.i ]
  %cond.i = call i32 @llvm.umin.i32(i32 %retval.0.i.i64, i32 %least.137.i)
  %incdec.ptr.i65 = getelementptr inbounds nuw i8, ptr %b.038.i, i64 64
  %cmp5.i = icmp ult ptr %incdec.ptr.i65, %a.041.i
  br i1 %cmp5.i, label %for.body7.i, label %for.inc10.i, !llvm.loop !12

for.inc10.i:
  %least.2.i = phi i32 [ %least.040.i, %for.body.i59 ], [ %least.040.i, %if.end3.i ], [ %cond.i, %sharing_of_pair.exit.i ]
  %incdec.ptr11.i = getelementptr inbounds nuw i8, ptr %a.041.i, i64 64
  %cmp.not.i63 = icmp ult ptr %incdec.ptr11.i, %add.ptr.i57
  br i1 %cmp.not.i63, label %for.body.i59, label %cleanup31, !llvm.loop !13

cleanup31:
  %retval.3 = phi i32 [ -1, %cleanup28 ], [ 0, %for.cond.cleanup8.i.i ], [ 2, %for.end ], [ %least.2.i, %for.inc10.i ]
  call void @llvm.stackrestore.p0(ptr %2)
  br label %return

return:
  %retval.4 = phi i32 [ -1, %if.then ], [ %retval.3, %cleanup31 ]
  ret i32 %retval.4
}

declare ptr @llvm.stacksave.p0() #3

declare void @llvm.stackrestore.p0(ptr) #3

declare double @llvm.fabs.f64(double) #4

declare void @__xdsl_tir_raise(ptr, ptr, i32) local_unnamed_addr #2

declare i32 @llvm.umin.i32(i32, i32) #5

declare i64 @llvm.abs.i64(i64, i1 immarg) #6

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #4 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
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
!10 = distinct !{!10, !4, !5}
!11 = distinct !{!11, !4, !5}
!12 = distinct !{!12, !4, !5}
!13 = distinct !{!13, !4, !5}
