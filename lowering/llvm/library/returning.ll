; Generated from returning.c by `make support`. Do not edit.

%struct.DLTensor = type { ptr, i32, i32, i32, i32, ptr, ptr, i64 }
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Expected = type { i64, i64, i64, i64 }
%struct.TVMFFIByteArray = type { ptr, i64 }

@.str = private unnamed_addr constant [10 x i8] c"TypeError\00", align 1
@.str.1 = private unnamed_addr constant [12 x i8] c"MemoryError\00", align 1
@.str.2 = private unnamed_addr constant [35 x i8] c"there is no memory for the results\00", align 1
@make_array.name = internal constant [10 x i8] c"ffi.Array\00", align 1

define i32 @__xdsl_tir_unpack_returning(ptr readonly captures(none) %arguments, i32 %count, ptr %table, ptr %messages, ptr %words, ptr %results, ptr %scratch) local_unnamed_addr #0 {
entry:
  %conv = sext i32 %count to i64
  %0 = load i64, ptr %table, align 8
  %1 = load i64, ptr %results, align 8
  %sub = sub nsw i64 %0, %1
  %cmp.not = icmp eq i64 %sub, %conv
  br i1 %cmp.not, label %if.end, label %if.then

if.then:
  tail call void @__xdsl_tir_raise(ptr nonnull @.str, ptr %messages, i32 0) #11
  br label %return

if.end:
  %add.ptr = getelementptr inbounds %struct.DLTensor, ptr %scratch, i64 %1
  %add.ptr5 = getelementptr inbounds %struct.TVMFFIAny, ptr %add.ptr, i64 %0
  %cmp671 = icmp sgt i32 %count, 0
  br i1 %cmp671, label %for.body.preheader, label %for.cond12.preheader

for.body.preheader:
  %wide.trip.count = zext nneg i32 %count to i64
  br label %for.body

for.cond12.preheader:
  %2 = load i64, ptr %results, align 8
  %cmp1573 = icmp sgt i64 %2, 0
  br i1 %cmp1573, label %for.body18.lr.ph, label %for.cond.cleanup17

for.body18.lr.ph:
  %rows = getelementptr inbounds nuw i8, ptr %results, i64 8
  %3 = sext i32 %count to i64
  %invariant.gep = getelementptr %struct.TVMFFIAny, ptr %add.ptr, i64 %3
  br label %for.body18

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %arrayidx8 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %add.ptr, i64 %indvars.iv
  %arrayidx10 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %arguments, i64 %indvars.iv
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %arrayidx8, ptr noundef nonnull align 8 dereferenceable(16) %arrayidx10, i64 16, i1 false)
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond12.preheader, label %for.body, !llvm.loop !3

for.cond.cleanup17:
  %4 = load i64, ptr %table, align 8
  %conv42 = trunc i64 %4 to i32
  %call = tail call i32 @__xdsl_tir_unpack(ptr %add.ptr, i32 %conv42, ptr nonnull %table, ptr %messages, ptr %words) #11
  br label %return

for.body18:
  %indvars.iv78 = phi i64 [ 0, %for.body18.lr.ph ], [ %indvars.iv.next79, %cond.end ]
  %next.075 = phi ptr [ %add.ptr5, %for.body18.lr.ph ], [ %add.ptr37, %cond.end ]
  %arrayidx20 = getelementptr inbounds nuw %struct.Expected, ptr %rows, i64 %indvars.iv78
  %5 = load i64, ptr %arrayidx20, align 8
  %cmp21 = icmp eq i64 %5, 2
  br i1 %cmp21, label %cond.end, label %cond.false

cond.false:
  %dtype23 = getelementptr inbounds nuw i8, ptr %arrayidx20, i64 8
  %6 = load i64, ptr %dtype23, align 8
  %7 = trunc i64 %6 to i32
  br label %cond.end

cond.end:
  %cond = phi i32 [ %7, %cond.false ], [ 81920, %for.body18 ]
  %cmp26 = icmp ne i64 %5, 0
  %conv27 = zext i1 %cmp26 to i32
  %arrayidx29 = getelementptr inbounds nuw %struct.DLTensor, ptr %scratch, i64 %indvars.iv78
  %length = getelementptr inbounds nuw i8, ptr %arrayidx20, i64 24
  store ptr %next.075, ptr %arrayidx29, align 8
  %.compoundliteral.sroa.2.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 8
  store i32 1, ptr %.compoundliteral.sroa.2.0.arrayidx29.sroa_idx, align 8
  %.compoundliteral.sroa.3.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 12
  store i32 0, ptr %.compoundliteral.sroa.3.0.arrayidx29.sroa_idx, align 4
  %.compoundliteral.sroa.4.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 16
  store i32 %conv27, ptr %.compoundliteral.sroa.4.0.arrayidx29.sroa_idx, align 8
  %.compoundliteral.sroa.5.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 20
  store i32 %cond, ptr %.compoundliteral.sroa.5.0.arrayidx29.sroa_idx, align 4
  %.compoundliteral.sroa.6.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 24
  store ptr %length, ptr %.compoundliteral.sroa.6.0.arrayidx29.sroa_idx, align 8
  %.compoundliteral.sroa.7.0.arrayidx29.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx29, i64 32
  %gep = getelementptr %struct.TVMFFIAny, ptr %invariant.gep, i64 %indvars.iv78
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.7.0.arrayidx29.sroa_idx, i8 0, i64 16, i1 false)
  store i32 7, ptr %gep, align 8
  %.compoundliteral33.sroa.2.0.arrayidx32.sroa_idx = getelementptr inbounds nuw i8, ptr %gep, i64 4
  store i32 0, ptr %.compoundliteral33.sroa.2.0.arrayidx32.sroa_idx, align 4
  %.compoundliteral33.sroa.3.0.arrayidx32.sroa_idx = getelementptr inbounds nuw i8, ptr %gep, i64 8
  store ptr %arrayidx29, ptr %.compoundliteral33.sroa.3.0.arrayidx32.sroa_idx, align 8
  store i64 0, ptr %next.075, align 8
  %8 = load i64, ptr %length, align 8
  %add.ptr37 = getelementptr inbounds i64, ptr %next.075, i64 %8
  %indvars.iv.next79 = add nuw nsw i64 %indvars.iv78, 1
  %9 = load i64, ptr %results, align 8
  %cmp15 = icmp sgt i64 %9, %indvars.iv.next79
  br i1 %cmp15, label %for.body18, label %for.cond.cleanup17, !llvm.loop !6

return:
  %retval.0 = phi i32 [ -1, %if.then ], [ %call, %for.cond.cleanup17 ]
  ret i32 %retval.0
}

declare void @__xdsl_tir_raise(ptr, ptr, i32) local_unnamed_addr #1

declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

declare i32 @__xdsl_tir_unpack(ptr, i32, ptr, ptr, ptr) local_unnamed_addr #1

define i32 @__xdsl_tir_pack_results(i32 %status, ptr readonly captures(none) %results, ptr readonly captures(none) %scratch, ptr %result) local_unnamed_addr #0 {
entry:
  %function.i = alloca ptr, align 8
  %.compoundliteral.i77 = alloca %struct.TVMFFIByteArray, align 8
  %source.i = alloca %struct.DLTensor, align 8
  %.compoundliteral.i = alloca i64, align 8
  %.compoundliteral5.i = alloca ptr, align 8
  %cmp.not = icmp eq i32 %status, 0
  br i1 %cmp.not, label %if.end, label %return

if.end:
  %0 = load i64, ptr %results, align 8
  %conv = trunc i64 %0 to i32
  %1 = and i64 %0, 4294967295
  %2 = tail call ptr @llvm.stacksave.p0()
  %vla = alloca %struct.TVMFFIAny, i64 %1, align 16
  %cmp281 = icmp sgt i32 %conv, 0
  br i1 %cmp281, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %rows = getelementptr inbounds nuw i8, ptr %results, i64 8
  %.compoundliteral9.sroa.2.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 8
  %.compoundliteral9.sroa.3.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 12
  %.compoundliteral9.sroa.4.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 16
  %.compoundliteral9.sroa.5.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 20
  %.compoundliteral9.sroa.6.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 24
  %.compoundliteral9.sroa.7.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 32
  %.compoundliteral9.sroa.8.0.source.sroa_idx.i = getelementptr inbounds nuw i8, ptr %source.i, i64 40
  %strides.i = getelementptr inbounds nuw i8, ptr %source.i, i64 32
  %rows14 = getelementptr inbounds nuw i8, ptr %results, i64 8
  %wide.trip.count = and i64 %0, 2147483647
  br label %for.body

for.cond.cleanup:
  %status.addr.0.lcssa = phi i32 [ 0, %if.end ], [ %status.addr.1, %for.inc ]
  %cmp23 = icmp eq i32 %conv, 1
  br i1 %cmp23, label %if.then25, label %if.end27

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %for.inc ]
  %status.addr.083 = phi i32 [ 0, %for.body.lr.ph ], [ %status.addr.1, %for.inc ]
  %arrayidx = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %vla, i64 %indvars.iv
  %.compoundliteral.sroa.3.0.arrayidx.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %cmp4 = icmp eq i32 %status.addr.083, 0
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %arrayidx, i8 0, i64 16, i1 false)
  br i1 %cmp4, label %if.then6, label %if.end13

if.then6:
  %arrayidx8 = getelementptr inbounds nuw %struct.Expected, ptr %rows, i64 %indvars.iv
  %arrayidx10 = getelementptr inbounds nuw %struct.DLTensor, ptr %scratch, i64 %indvars.iv
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral5.i)
  %3 = load i64, ptr %arrayidx8, align 8
  %cmp.i = icmp eq i64 %3, 0
  br i1 %cmp.i, label %if.then.i, label %if.end.i

if.then.i:
  %dtype.i = getelementptr inbounds nuw i8, ptr %arrayidx8, i64 8
  %4 = load i64, ptr %dtype.i, align 8
  %conv.i = trunc i64 %4 to i32
  %5 = load ptr, ptr %arrayidx10, align 8
  %6 = load i64, ptr %5, align 8
  %shr.i.i.i = lshr i32 %conv.i, 11
  %and.i.i.i = and i32 %shr.i.i.i, 31
  %trunc.i.i = trunc i64 %4 to i8
  switch i8 %trunc.i.i, label %sw.default.i.i [
    i8 0, label %sw.bb.i.i
    i8 1, label %sw.bb3.i.i
    i8 6, label %number.exit.i
    i8 4, label %sw.bb10.i.i
  ]

sw.bb.i.i:
  %7 = shl nuw nsw i32 %and.i.i.i, 3
  %8 = sub nsw i32 64, %7
  %sh_prom.i.i = zext i32 %8 to i64
  %shl.i.i = shl i64 %6, %sh_prom.i.i
  %shr.i.i = ashr exact i64 %shl.i.i, %sh_prom.i.i
  br label %number.exit.i

sw.bb3.i.i:
  %cmp.i.i = icmp slt i64 %6, 0
  %9 = select i1 %cmp.i.i, i64 63, i64 1
  br label %number.exit.i

sw.bb10.i.i:
  %conv13.i.i = trunc i64 %6 to i32
  %shl14.i.i = shl i32 %conv13.i.i, 16
  %10 = bitcast i32 %shl14.i.i to float
  %conv15.i.i = fpext float %10 to double
  %11 = bitcast double %conv15.i.i to i64
  br label %number.exit.i

sw.default.i.i:
  switch i32 %and.i.i.i, label %cond.false27.i.i [
    i32 2, label %cond.true.i.i
    i32 4, label %cond.true23.i.i
  ]

cond.true.i.i:
  %12 = shl i64 %6, 48
  %shl.i.i.i = and i64 %12, -9223372036854775808
  %and.i43.i.i = shl i64 %6, 42
  %shl1.i.i.i = and i64 %and.i43.i.i, 144110790029344768
  %and2.i.i.i = and i64 %6, 31744
  %cmp.i.i.i = icmp eq i64 %and2.i.i.i, 31744
  %or.i.i.i = or disjoint i64 %shl.i.i.i, %shl1.i.i.i
  br i1 %cmp.i.i.i, label %if.then.i.i.i, label %if.end.i.i.i

if.then.i.i.i:
  %or3.i.i.i = or disjoint i64 %or.i.i.i, 9079256848778919936
  %13 = bitcast i64 %or3.i.i.i to double
  br label %cond.end29.i.i

if.end.i.i.i:
  %14 = bitcast i64 %or.i.i.i to double
  %mul.i.i.i = fmul double %14, 0x7EF0000000000000
  br label %cond.end29.i.i

cond.true23.i.i:
  %conv25.i.i = trunc i64 %6 to i32
  %15 = bitcast i32 %conv25.i.i to float
  %conv26.i.i = fpext float %15 to double
  br label %cond.end29.i.i

cond.false27.i.i:
  %16 = bitcast i64 %6 to double
  br label %cond.end29.i.i

cond.end29.i.i:
  %cond30.i.i = phi double [ %16, %cond.false27.i.i ], [ %conv26.i.i, %cond.true23.i.i ], [ %13, %if.then.i.i.i ], [ %mul.i.i.i, %if.end.i.i.i ]
  %17 = bitcast double %cond30.i.i to i64
  br label %number.exit.i

number.exit.i:
  %retval.sroa.0.0.i.i = phi i64 [ 3, %cond.end29.i.i ], [ 1, %sw.bb.i.i ], [ %9, %sw.bb3.i.i ], [ 3, %sw.bb10.i.i ], [ 2, %if.then.i ]
  %retval.sroa.11.0.i.i = phi i64 [ %17, %cond.end29.i.i ], [ %shr.i.i, %sw.bb.i.i ], [ %6, %sw.bb3.i.i ], [ %11, %sw.bb10.i.i ], [ %6, %if.then.i ]
  store i64 %retval.sroa.0.0.i.i, ptr %arrayidx, align 16
  store i64 %retval.sroa.11.0.i.i, ptr %.compoundliteral.sroa.3.0.arrayidx.sroa_idx, align 8
  call void @__xdsl_tir_to_caller(ptr nonnull %arrayidx) #11
  br label %make_value.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %source.i) #11
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(48) %source.i, ptr noundef nonnull readonly align 8 dereferenceable(48) %arrayidx10, i64 48, i1 false)
  %cmp2.i = icmp eq i64 %3, 1
  br i1 %cmp2.i, label %if.then4.i, label %if.end7.i

if.then4.i:
  store i64 1, ptr %.compoundliteral.i, align 8
  store ptr %.compoundliteral.i, ptr %strides.i, align 8
  store ptr null, ptr %.compoundliteral5.i, align 8
  br label %cleanup.i

if.end7.i:
  %18 = load ptr, ptr %arrayidx10, align 8
  %data11.i = getelementptr inbounds nuw i8, ptr %18, i64 8
  %19 = load ptr, ptr %data11.i, align 8
  %rank.i = getelementptr inbounds nuw i8, ptr %arrayidx8, i64 16
  %20 = load i64, ptr %rank.i, align 8
  %conv12.i = trunc i64 %20 to i32
  %dtype14.i = getelementptr inbounds nuw i8, ptr %arrayidx8, i64 8
  %21 = load i64, ptr %dtype14.i, align 8
  %conv15.i = trunc i64 %21 to i32
  %axes.i = getelementptr inbounds nuw i8, ptr %18, i64 16
  %add.ptr.i = getelementptr inbounds i64, ptr %axes.i, i64 %20
  store ptr %19, ptr %source.i, align 8
  store i32 1, ptr %.compoundliteral9.sroa.2.0.source.sroa_idx.i, align 8
  store i32 0, ptr %.compoundliteral9.sroa.3.0.source.sroa_idx.i, align 4
  store i32 %conv12.i, ptr %.compoundliteral9.sroa.4.0.source.sroa_idx.i, align 8
  store i32 %conv15.i, ptr %.compoundliteral9.sroa.5.0.source.sroa_idx.i, align 4
  store ptr %axes.i, ptr %.compoundliteral9.sroa.6.0.source.sroa_idx.i, align 8
  store ptr %add.ptr.i, ptr %.compoundliteral9.sroa.7.0.source.sroa_idx.i, align 8
  store i64 0, ptr %.compoundliteral9.sroa.8.0.source.sroa_idx.i, align 8
  br label %cleanup.i

cleanup.i:
  %.sink = phi ptr [ %18, %if.end7.i ], [ %.compoundliteral5.i, %if.then4.i ]
  %call20.i = call fastcc i32 @make_tensor(ptr %source.i, ptr %.sink, ptr nonnull %arrayidx)
  call void @llvm.lifetime.end.p0(ptr nonnull %source.i) #11
  br label %make_value.exit

make_value.exit:
  %retval.1.i = phi i32 [ 0, %number.exit.i ], [ %call20.i, %cleanup.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral5.i)
  br label %if.end13

if.end13:
  %status.addr.1 = phi i32 [ %retval.1.i, %make_value.exit ], [ -1, %for.body ]
  %arrayidx16 = getelementptr inbounds nuw %struct.Expected, ptr %rows14, i64 %indvars.iv
  %22 = load i64, ptr %arrayidx16, align 8
  %cmp17 = icmp eq i64 %22, 2
  br i1 %cmp17, label %if.then19, label %for.inc

if.then19:
  %arrayidx21 = getelementptr inbounds nuw %struct.DLTensor, ptr %scratch, i64 %indvars.iv
  %23 = load ptr, ptr %arrayidx21, align 8
  %24 = load ptr, ptr %23, align 8
  call void @__xdsl_tir_drop(ptr %24) #11
  br label %for.inc

for.inc:
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !7

if.then25:
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %result, ptr noundef nonnull align 16 dereferenceable(16) %vla, i64 16, i1 false)
  br label %cleanup

if.end27:
  %cmp28 = icmp eq i32 %status.addr.0.lcssa, 0
  br i1 %cmp28, label %if.then30, label %if.end32

if.then30:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i77)
  call void @llvm.lifetime.start.p0(ptr nonnull %function.i) #11
  store ptr null, ptr %function.i, align 8
  store ptr @make_array.name, ptr %.compoundliteral.i77, align 8
  %size.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i77, i64 8
  store i64 9, ptr %size.i, align 8
  %call.i = call i32 @TVMFFIFunctionGetGlobal(ptr nonnull %.compoundliteral.i77, ptr nonnull %function.i) #11
  %cmp.not.i = icmp eq i32 %call.i, 0
  br i1 %cmp.not.i, label %if.end.i80, label %make_array.exit

if.end.i80:
  %25 = load ptr, ptr %function.i, align 8
  %call1.i = call i32 @TVMFFIFunctionCall(ptr %25, ptr nonnull %vla, i32 %conv, ptr %result) #11
  %26 = load ptr, ptr %function.i, align 8
  %call2.i = call i32 @TVMFFIObjectDecRef(ptr %26) #11
  br label %make_array.exit

make_array.exit:
  %retval.0.i79 = phi i32 [ %call1.i, %if.end.i80 ], [ -1, %if.then30 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %function.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i77)
  br label %if.end32

if.end32:
  %status.addr.2 = phi i32 [ %retval.0.i79, %make_array.exit ], [ -1, %if.end27 ]
  %cmp3584 = icmp sgt i32 %conv, 0
  br i1 %cmp3584, label %for.body38.preheader, label %cleanup

for.body38.preheader:
  %wide.trip.count90 = and i64 %0, 2147483647
  br label %for.body38

for.body38:
  %indvars.iv87 = phi i64 [ 0, %for.body38.preheader ], [ %indvars.iv.next88, %for.inc49 ]
  %arrayidx40 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %vla, i64 %indvars.iv87
  %27 = load i32, ptr %arrayidx40, align 16
  %cmp42 = icmp sgt i32 %27, 63
  br i1 %cmp42, label %if.then44, label %for.inc49

if.then44:
  %28 = getelementptr inbounds nuw i8, ptr %arrayidx40, i64 8
  %29 = load ptr, ptr %28, align 8
  %call47 = call i32 @TVMFFIObjectDecRef(ptr %29) #11
  br label %for.inc49

for.inc49:
  %indvars.iv.next88 = add nuw nsw i64 %indvars.iv87, 1
  %exitcond91.not = icmp eq i64 %indvars.iv.next88, %wide.trip.count90
  br i1 %exitcond91.not, label %cleanup, label %for.body38, !llvm.loop !8

cleanup:
  %retval.0 = phi i32 [ %status.addr.0.lcssa, %if.then25 ], [ %status.addr.2, %if.end32 ], [ %status.addr.2, %for.inc49 ]
  call void @llvm.stackrestore.p0(ptr %2)
  br label %return

return:
  %retval.1 = phi i32 [ %retval.0, %cleanup ], [ %status, %entry ]
  ret i32 %retval.1
}

declare ptr @llvm.stacksave.p0() #4

declare void @__xdsl_tir_drop(ptr) local_unnamed_addr #1

declare i32 @TVMFFIObjectDecRef(ptr) local_unnamed_addr #1

declare void @llvm.stackrestore.p0(ptr) #4

declare void @__xdsl_tir_to_caller(ptr) local_unnamed_addr #1

define internal fastcc range(i32 -1, 1) i32 @make_tensor(ptr nonnull readonly captures(none) %source, ptr captures(none) %owner, ptr nonnull %value) unnamed_addr #0 {
entry:
  %ndim = getelementptr inbounds nuw i8, ptr %source, i64 16
  %0 = load i32, ptr %ndim, align 8
  %conv = sext i32 %0 to i64
  %mul = shl nsw i64 %conv, 3
  %1 = load ptr, ptr %owner, align 8
  %tobool.not = icmp eq ptr %1, null
  br i1 %tobool.not, label %cond.false, label %cond.end

cond.false:
  %dtype.i = getelementptr inbounds nuw i8, ptr %source, i64 20
  %2 = load i32, ptr %dtype.i, align 4
  %shr.i.i = lshr i32 %2, 11
  %and.i.i = and i32 %shr.i.i, 31
  %conv.i.i = zext nneg i32 %and.i.i to i64
  %cmp8.i = icmp sgt i32 %0, 0
  br i1 %cmp8.i, label %for.body.lr.ph.i, label %cond.end

for.body.lr.ph.i:
  %shape.i = getelementptr inbounds nuw i8, ptr %source, i64 24
  %3 = load ptr, ptr %shape.i, align 8
  %wide.trip.count.i = zext nneg i32 %0 to i64
  br label %for.body.i

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.body.i ]
  %size.09.i = phi i64 [ %conv.i.i, %for.body.lr.ph.i ], [ %spec.store.select.i, %for.body.i ]
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %3, i64 %indvars.iv.i
  %4 = load i64, ptr %arrayidx.i, align 8
  %5 = icmp slt i64 %4, 0
  %6 = tail call i64 @llvm.abs.i64(i64 %4, i1 false)
  %7 = tail call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %6, i64 %size.09.i)
  %8 = extractvalue { i64, i1 } %7, 1
  %9 = extractvalue { i64, i1 } %7, 0
  %10 = icmp ne i64 %9, 0
  %11 = and i1 %5, %10
  %12 = or i1 %8, %11
  %13 = sub i64 0, %9
  %14 = select i1 %5, i64 %13, i64 %9
  %cmp1.i = icmp ugt i64 %14, 281474976710656
  %or.cond.i = select i1 %12, i1 true, i1 %cmp1.i
  %spec.store.select.i = select i1 %or.cond.i, i64 9223372036854775807, i64 %14
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %cond.end, label %for.body.i, !llvm.loop !9

cond.end:
  %cond = phi i64 [ 0, %entry ], [ %conv.i.i, %cond.false ], [ %spec.store.select.i, %for.body.i ]
  %mul1 = shl nsw i64 %conv, 4
  %add2 = add nsw i64 %mul1, 136
  %add3 = add i64 %add2, %cond
  %call4 = tail call ptr @malloc(i64 %add3) #12
  %tobool5.not = icmp eq ptr %call4, null
  br i1 %tobool5.not, label %if.then, label %if.end

if.then:
  tail call void @TVMFFIErrorSetRaisedFromCStr(ptr nonnull @.str.1, ptr nonnull @.str.2) #11
  br label %cleanup34

if.end:
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(48) %call4, ptr noundef nonnull align 8 dereferenceable(48) %source, i64 48, i1 false)
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %call4, i64 48
  store ptr null, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 8
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %call4, i64 56
  store ptr @delete_tensor, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %.compoundliteral.sroa.4.0..sroa_idx = getelementptr inbounds nuw i8, ptr %call4, i64 64
  store ptr %1, ptr %.compoundliteral.sroa.4.0..sroa_idx, align 8
  %axes = getelementptr inbounds nuw i8, ptr %call4, i64 72
  %shape = getelementptr inbounds nuw i8, ptr %source, i64 24
  %15 = load ptr, ptr %shape, align 8
  tail call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 %axes, ptr align 8 %15, i64 %mul, i1 false)
  %shape10 = getelementptr inbounds nuw i8, ptr %call4, i64 24
  store ptr %axes, ptr %shape10, align 8
  %add.ptr = getelementptr inbounds i64, ptr %axes, i64 %conv
  %strides = getelementptr inbounds nuw i8, ptr %source, i64 32
  %16 = load ptr, ptr %strides, align 8
  tail call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 %add.ptr, ptr align 8 %16, i64 %mul, i1 false)
  %strides14 = getelementptr inbounds nuw i8, ptr %call4, i64 32
  store ptr %add.ptr, ptr %strides14, align 8
  br i1 %tobool.not, label %if.then16, label %if.end28

if.then16:
  %add.ptr20 = getelementptr inbounds i64, ptr %add.ptr, i64 %conv
  %over_boundary = getelementptr inbounds nuw i8, ptr %add.ptr20, i64 63
  %aligned_result = tail call align 64 ptr @llvm.ptrmask.p0.i64(ptr nonnull %over_boundary, i64 -64)
  store ptr %aligned_result, ptr %call4, align 8
  store ptr null, ptr %strides14, align 8
  %tobool22.not = icmp eq i64 %cond, 0
  br i1 %tobool22.not, label %if.end28, label %if.then23

if.then23:
  %17 = load ptr, ptr %source, align 8
  %call26 = tail call fastcc ptr @gather(ptr %aligned_result, ptr %17, ptr %source, i32 0)
  br label %if.end28

if.end28:
  store ptr null, ptr %owner, align 8
  %18 = getelementptr inbounds nuw i8, ptr %value, i64 8
  %call30 = tail call i32 @TVMFFITensorFromDLPack(ptr nonnull %call4, i32 0, i32 0, ptr nonnull %18) #11
  %cmp.not = icmp eq i32 %call30, 0
  br i1 %cmp.not, label %if.end33, label %if.then32

if.then32:
  %19 = load ptr, ptr %.compoundliteral.sroa.4.0..sroa_idx, align 8
  tail call void @__xdsl_tir_drop(ptr %19) #11
  tail call void @free(ptr nonnull %call4)
  br label %cleanup34

if.end33:
  store i32 70, ptr %value, align 8
  br label %cleanup34

cleanup34:
  %retval.1 = phi i32 [ -1, %if.then ], [ -1, %if.then32 ], [ 0, %if.end33 ]
  ret i32 %retval.1
}

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #5

define internal void @delete_tensor(ptr captures(none) %tensor) #0 {
entry:
  %owner = getelementptr inbounds nuw i8, ptr %tensor, i64 64
  %0 = load ptr, ptr %owner, align 8
  tail call void @__xdsl_tir_drop(ptr %0) #11
  tail call void @free(ptr %tensor)
  ret void
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #6

define internal fastcc ptr @gather(ptr %to, ptr readonly captures(none) %from, ptr nonnull readonly captures(none) %source, i32 %axis) unnamed_addr #7 {
entry:
  %dtype = getelementptr inbounds nuw i8, ptr %source, i64 20
  %0 = load i32, ptr %dtype, align 4
  %shr.i = lshr i32 %0, 11
  %and.i = and i32 %shr.i, 31
  %conv.i = zext nneg i32 %and.i to i64
  %ndim = getelementptr inbounds nuw i8, ptr %source, i64 16
  %1 = load i32, ptr %ndim, align 8
  %cmp = icmp eq i32 %axis, %1
  br i1 %cmp, label %if.then, label %for.cond.preheader

for.cond.preheader:
  %shape = getelementptr inbounds nuw i8, ptr %source, i64 24
  %idxprom = sext i32 %axis to i64
  %2 = load ptr, ptr %shape, align 8
  %arrayidx21 = getelementptr inbounds i64, ptr %2, i64 %idxprom
  %3 = load i64, ptr %arrayidx21, align 8
  %cmp122 = icmp sgt i64 %3, 0
  br i1 %cmp122, label %for.body.lr.ph, label %cleanup

for.body.lr.ph:
  %strides = getelementptr inbounds nuw i8, ptr %source, i64 32
  %add = add nsw i32 %axis, 1
  br label %for.body

if.then:
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %conv.i, i1 false)
  %add.ptr = getelementptr inbounds nuw i8, ptr %to, i64 %conv.i
  br label %cleanup

for.body:
  %i.024 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %to.addr.023 = phi ptr [ %to, %for.body.lr.ph ], [ %call6, %for.body ]
  %4 = load ptr, ptr %strides, align 8
  %arrayidx3 = getelementptr inbounds i64, ptr %4, i64 %idxprom
  %5 = load i64, ptr %arrayidx3, align 8
  %mul = mul i64 %i.024, %conv.i
  %mul4 = mul i64 %mul, %5
  %add.ptr5 = getelementptr inbounds i8, ptr %from, i64 %mul4
  %call6 = tail call fastcc ptr @gather(ptr %to.addr.023, ptr %add.ptr5, ptr %source, i32 %add)
  %inc = add nuw nsw i64 %i.024, 1
  %6 = load ptr, ptr %shape, align 8
  %arrayidx = getelementptr inbounds i64, ptr %6, i64 %idxprom
  %7 = load i64, ptr %arrayidx, align 8
  %cmp1 = icmp slt i64 %inc, %7
  br i1 %cmp1, label %for.body, label %cleanup, !llvm.loop !10

cleanup:
  %retval.0 = phi ptr [ %add.ptr, %if.then ], [ %to, %for.cond.preheader ], [ %call6, %for.body ]
  ret ptr %retval.0
}

declare i32 @TVMFFITensorFromDLPack(ptr, i32, i32, ptr) local_unnamed_addr #1

declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64) #6

declare void @TVMFFIErrorSetRaisedFromCStr(ptr, ptr) local_unnamed_addr #1

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #8

declare i32 @TVMFFIFunctionGetGlobal(ptr, ptr) local_unnamed_addr #1

declare i32 @TVMFFIFunctionCall(ptr, ptr, i32, ptr) local_unnamed_addr #1

declare i64 @llvm.abs.i64(i64, i1 immarg) #9

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #10

attributes #0 = { nounwind }
attributes #1 = { nounwind }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #5 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #6 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nofree nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #8 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #9 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #10 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #11 = { nounwind }
attributes #12 = { allocsize(0) }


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
