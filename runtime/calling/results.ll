; Generated from results.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Builder = type { ptr, i32, ptr, ptr, i32 }
%struct.DLTensor = type { ptr, i32, i32, i32, i32, ptr, ptr, i64 }
%struct.Pattern = type { ptr, ptr, i32, i32, i32, i32, i32, i32 }
%struct.PyType_Slot = type { i32, ptr }
%struct.PyType_Spec = type { ptr, i32, i32, i32, ptr }

@header_size = internal unnamed_addr global i64 0, align 8
@numpy = internal unnamed_addr global ptr null, align 8
@__const.set_up_results.slots = private unnamed_addr constant [3 x { i32, [4 x i8], ptr }] [{ i32, [4 x i8], ptr } { i32 52, [4 x i8] zeroinitializer, ptr @free_allocation }, { i32, [4 x i8], ptr } { i32 1, [4 x i8] zeroinitializer, ptr @export_allocation }, { i32, [4 x i8], ptr } zeroinitializer], align 16
@.str = private unnamed_addr constant [28 x i8] c"xdsl_tir.runtime.Allocation\00", align 1
@allocation_type = internal unnamed_addr global ptr null, align 8
@ndarray = external global %struct.PyObject, align 1

define ptr @run_for_results(ptr readonly captures(none) %version, ptr %frame) local_unnamed_addr #0 {
entry:
  %result = alloca %struct.TVMFFIAny, align 8
  %.compoundliteral = alloca %struct.Builder, align 8
  %0 = load i32, ptr %frame, align 8
  %returns_directly = getelementptr inbounds nuw i8, ptr %version, i64 48
  %1 = load i8, ptr %returns_directly, align 8, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %1 to i1
  br i1 %loadedv, label %if.end, label %if.then

if.then:
  %value.i = getelementptr inbounds nuw i8, ptr %version, i64 32
  %value_nodes.i = getelementptr inbounds nuw i8, ptr %version, i64 44
  %2 = load i32, ptr %value_nodes.i, align 4
  %cmp25.i = icmp sgt i32 %2, 0
  br i1 %cmp25.i, label %for.body.lr.ph.i, label %if.end

for.body.lr.ph.i:
  %3 = load ptr, ptr %value.i, align 8
  %words2.i = getelementptr inbounds nuw i8, ptr %frame, i64 2312
  %tensors.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %slots.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  br label %for.body.i

for.body.i:
  %node.026.i = phi ptr [ %3, %for.body.lr.ph.i ], [ %incdec.ptr.i, %for.inc.i ]
  %category.i.i = getelementptr inbounds nuw i8, ptr %node.026.i, i64 16
  %4 = load i32, ptr %category.i.i, align 8
  %spec.select.i.i = icmp ugt i32 %4, 1
  br i1 %spec.select.i.i, label %if.end.i, label %for.inc.i

if.end.i:
  %5 = load i32, ptr %frame, align 8
  %idxprom.i = sext i32 %5 to i64
  %arrayidx.i = getelementptr inbounds [19 x i64], ptr %words2.i, i64 %idxprom.i
  %arrayidx3.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 144
  store i64 0, ptr %arrayidx.i, align 8
  %size.i = getelementptr inbounds nuw i8, ptr %node.026.i, i64 20
  %6 = load i32, ptr %size.i, align 4
  %mul.i = shl nsw i32 %6, 1
  %add.i = add nsw i32 %mul.i, 2
  %conv.i = sext i32 %add.i to i64
  store i64 %conv.i, ptr %arrayidx3.i, align 8
  %7 = load i32, ptr %category.i.i, align 8
  %cmp5.i = icmp eq i32 %7, 2
  br i1 %cmp5.i, label %cond.end.i, label %cond.false.i

cond.false.i:
  %dtype.i = getelementptr inbounds nuw i8, ptr %node.026.i, i64 24
  %8 = load i32, ptr %dtype.i, align 8
  br label %cond.end.i

cond.end.i:
  %cond.i = phi i32 [ %8, %cond.false.i ], [ 81920, %if.end.i ]
  %conv9.i = zext i1 %cmp5.i to i32
  %arrayidx.i.i = getelementptr inbounds %struct.DLTensor, ptr %tensors.i.i, i64 %idxprom.i
  store ptr %arrayidx.i, ptr %arrayidx.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 8
  store i32 1, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 12
  store i32 0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 4
  %.compoundliteral.sroa.4.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 16
  store i32 %conv9.i, ptr %.compoundliteral.sroa.4.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 20
  store i32 %cond.i, ptr %.compoundliteral.sroa.5.0..sroa_idx.i.i, align 4
  %.compoundliteral.sroa.6.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 24
  store ptr %arrayidx3.i, ptr %.compoundliteral.sroa.6.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 32
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.7.0..sroa_idx.i.i, i8 0, i64 16, i1 false)
  %9 = load i32, ptr %frame, align 8
  %inc.i.i = add nsw i32 %9, 1
  store i32 %inc.i.i, ptr %frame, align 8
  %idxprom6.i.i = sext i32 %9 to i64
  %arrayidx7.i.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i.i, i64 %idxprom6.i.i
  store i32 7, ptr %arrayidx7.i.i, align 8
  %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i, i64 4
  store i32 0, ptr %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i, align 4
  %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i, i64 8
  store ptr %arrayidx.i.i, ptr %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i, align 8
  br label %for.inc.i

for.inc.i:
  %incdec.ptr.i = getelementptr inbounds nuw i8, ptr %node.026.i, i64 40
  %10 = load ptr, ptr %value.i, align 8
  %11 = load i32, ptr %value_nodes.i, align 4
  %idx.ext.i = sext i32 %11 to i64
  %add.ptr.i = getelementptr inbounds %struct.Pattern, ptr %10, i64 %idx.ext.i
  %cmp.i = icmp ult ptr %incdec.ptr.i, %add.ptr.i
  br i1 %cmp.i, label %for.body.i, label %if.end, !llvm.loop !5

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %result) #6
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %result, i8 0, i64 16, i1 false)
  %entry1 = getelementptr inbounds nuw i8, ptr %version, i64 8
  %12 = load ptr, ptr %entry1, align 8
  %13 = load ptr, ptr %12, align 8
  %slots = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %14 = load i32, ptr %frame, align 8
  %call = call i32 @__xdsl_tir_invoke(ptr %13, ptr nonnull %slots, i32 %14, ptr nonnull %result) #6
  %cmp = icmp eq i32 %call, 0
  br i1 %cmp, label %if.then3, label %if.end11

if.then3:
  %15 = load i8, ptr %returns_directly, align 8, !range !3, !noundef !4
  %loadedv5 = trunc nuw i8 %15 to i1
  %result. = select i1 %loadedv5, ptr %result, ptr null
  store ptr %frame, ptr %.compoundliteral, align 8
  %arguments7 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 8
  store i32 %0, ptr %arguments7, align 8
  %16 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 12
  store i32 0, ptr %16, align 4
  %direct8 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 16
  store ptr %result., ptr %direct8, align 8
  %node = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 24
  %value9 = getelementptr inbounds nuw i8, ptr %version, i64 32
  %17 = load ptr, ptr %value9, align 8
  store ptr %17, ptr %node, align 8
  %slot = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 32
  store i32 %0, ptr %slot, align 8
  %18 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 36
  store i32 0, ptr %18, align 4
  %call10 = call fastcc ptr @build_value(ptr %.compoundliteral)
  br label %if.end11

if.end11:
  %value.0 = phi ptr [ %call10, %if.then3 ], [ null, %if.end ]
  %19 = load i32, ptr %frame, align 8
  %cmp12.i = icmp slt i32 %0, %19
  br i1 %cmp12.i, label %for.body.lr.ph.i23, label %drop_outputs.exit

for.body.lr.ph.i23:
  %tensors.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %20 = sext i32 %0 to i64
  br label %for.body.i24

for.body.i24:
  %indvars.iv.i = phi i64 [ %20, %for.body.lr.ph.i23 ], [ %indvars.iv.next.i, %if.end.i26 ]
  %arrayidx.i25 = getelementptr inbounds %struct.DLTensor, ptr %tensors.i, i64 %indvars.iv.i
  %ndim.i = getelementptr inbounds nuw i8, ptr %arrayidx.i25, i64 16
  %21 = load i32, ptr %ndim.i, align 8
  %tobool.not.i = icmp eq i32 %21, 0
  br i1 %tobool.not.i, label %if.end.i26, label %land.lhs.true.i

land.lhs.true.i:
  %22 = load ptr, ptr %arrayidx.i25, align 8
  %23 = load ptr, ptr %22, align 8
  %tobool4.not.i = icmp eq ptr %23, null
  br i1 %tobool4.not.i, label %if.end.i26, label %if.then.i

if.then.i:
  call void @__xdsl_tir_drop(ptr nonnull %23) #6
  br label %if.end.i26

if.end.i26:
  %indvars.iv.next.i = add nsw i64 %indvars.iv.i, 1
  %24 = load i32, ptr %frame, align 8
  %25 = sext i32 %24 to i64
  %cmp.i27 = icmp slt i64 %indvars.iv.next.i, %25
  br i1 %cmp.i27, label %for.body.i24, label %drop_outputs.exit, !llvm.loop !8

drop_outputs.exit:
  call void @llvm.lifetime.end.p0(ptr nonnull %result) #6
  ret ptr %value.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

declare i32 @__xdsl_tir_invoke(ptr, ptr, i32, ptr) local_unnamed_addr #3

define internal fastcc ptr @build_value(ptr nonnull captures(none) %builder) unnamed_addr #0 {
entry:
  %strides.i144.i = alloca [8 x i64], align 16
  %strides.i110.i = alloca [8 x i64], align 16
  %strides.i68.i = alloca [8 x i64], align 16
  %node1 = getelementptr inbounds nuw i8, ptr %builder, i64 24
  %0 = load ptr, ptr %node1, align 8
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %0, i64 40
  store ptr %incdec.ptr, ptr %node1, align 8
  %category = getelementptr inbounds nuw i8, ptr %0, i64 16
  %1 = load i32, ptr %category, align 8
  switch i32 %1, label %if.end18 [
    i32 0, label %if.then
    i32 1, label %if.then4
  ]

if.then:
  %object = getelementptr inbounds nuw i8, ptr %0, i64 8
  %2 = load ptr, ptr %object, align 8
  tail call void @Py_IncRef(ptr %2) #6
  br label %cleanup32

if.then4:
  %size = getelementptr inbounds nuw i8, ptr %0, i64 20
  %3 = load i32, ptr %size, align 4
  %conv = sext i32 %3 to i64
  %call5 = tail call ptr @PyTuple_New(i64 %conv) #6
  %tobool.not = icmp eq ptr %call5, null
  br i1 %tobool.not, label %cleanup32, label %land.rhs.preheader

land.rhs.preheader:
  %4 = load i32, ptr %size, align 4
  %cmp773 = icmp sgt i32 %4, 0
  br i1 %cmp773, label %for.body, label %cleanup32

land.rhs:
  %indvars.iv.next = add nuw nsw i64 %indvars.iv74, 1
  %5 = load i32, ptr %size, align 4
  %6 = sext i32 %5 to i64
  %cmp7 = icmp slt i64 %indvars.iv.next, %6
  br i1 %cmp7, label %for.body, label %cleanup32

for.body:
  %indvars.iv74 = phi i64 [ %indvars.iv.next, %land.rhs ], [ 0, %land.rhs.preheader ]
  %call9 = tail call fastcc ptr @build_value(ptr %builder)
  %tobool10.not.not = icmp eq ptr %call9, null
  br i1 %tobool10.not.not, label %if.then11, label %if.end12

if.then11:
  tail call void @Py_DecRef(ptr nonnull %call5) #6
  br label %cleanup

if.end12:
  %call14 = tail call i32 @PyTuple_SetItem(ptr nonnull %call5, i64 %indvars.iv74, ptr nonnull %call9) #6
  br label %cleanup

cleanup:
  br i1 %tobool10.not.not, label %cleanup32, label %land.rhs

if.end18:
  %direct = getelementptr inbounds nuw i8, ptr %builder, i64 16
  %7 = load ptr, ptr %direct, align 8
  %tobool19.not = icmp eq ptr %7, null
  br i1 %tobool19.not, label %if.end23, label %if.then20

if.then20:
  %call22 = tail call ptr @__xdsl_tir_to_python(ptr nonnull %7) #6
  br label %cleanup32

if.end23:
  %8 = load ptr, ptr %builder, align 8
  %words = getelementptr inbounds nuw i8, ptr %8, i64 2312
  %slot = getelementptr inbounds nuw i8, ptr %builder, i64 32
  %9 = load i32, ptr %slot, align 8
  %inc24 = add nsw i32 %9, 1
  store i32 %inc24, ptr %slot, align 8
  %idxprom = sext i32 %9 to i64
  %arrayidx = getelementptr inbounds [19 x i64], ptr %words, i64 %idxprom
  %10 = load i32, ptr %category, align 8
  %cmp26 = icmp eq i32 %10, 2
  br i1 %cmp26, label %cond.true, label %cond.false

cond.true:
  %arguments = getelementptr inbounds nuw i8, ptr %builder, i64 8
  %11 = load i32, ptr %arguments, align 8
  %axes.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 16
  %size.i = getelementptr inbounds nuw i8, ptr %0, i64 20
  %12 = load i32, ptr %size.i, align 4
  %idx.ext.i = sext i32 %12 to i64
  %add.ptr.i = getelementptr inbounds i64, ptr %axes.i, i64 %idx.ext.i
  %data1.i = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %13 = load ptr, ptr %data1.i, align 8
  %dtype3.i = getelementptr inbounds nuw i8, ptr %0, i64 24
  %14 = load i32, ptr %dtype3.i, align 8
  %shr.i.i.i = lshr i32 %14, 11
  %and.i.i.i = and i32 %shr.i.i.i, 31
  %conv.i.i.i = zext nneg i32 %and.i.i.i to i64
  %15 = ptrtoint ptr %13 to i64
  %add.i.i = add i64 %conv.i.i.i, %15
  %16 = zext i32 %12 to i64
  br label %for.cond.i.i

for.cond.i.i:
  %indvars.iv.i.i = phi i64 [ %17, %cleanup.i.i ], [ %16, %cond.true ]
  %span.sroa.6.0.i.i = phi i64 [ %span.sroa.6.2.i.i, %cleanup.i.i ], [ %add.i.i, %cond.true ]
  %span.sroa.0.0.i.i = phi i64 [ %span.sroa.0.2.i.i, %cleanup.i.i ], [ %15, %cond.true ]
  %retval.sroa.0.0.i.i = phi i64 [ %retval.sroa.0.1.i.i, %cleanup.i.i ], [ undef, %cond.true ]
  %retval.sroa.3.0.i.i = phi i64 [ %retval.sroa.3.1.i.i, %cleanup.i.i ], [ undef, %cond.true ]
  %17 = add nsw i64 %indvars.iv.i.i, -1
  %18 = trunc nuw i64 %indvars.iv.i.i to i32
  %cmp.i.i = icmp slt i32 %18, 1
  br i1 %cmp.i.i, label %span_of.exit.i, label %for.body.i.i

for.body.i.i:
  %arrayidx.i.i = getelementptr inbounds nuw i64, ptr %axes.i, i64 %17
  %19 = load i64, ptr %arrayidx.i.i, align 8
  %cmp4.not.i.i = icmp eq i64 %19, 0
  br i1 %cmp4.not.i.i, label %cleanup.i.i, label %if.end.i.i

if.end.i.i:
  %arrayidx3.i.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %17
  %20 = load i64, ptr %arrayidx3.i.i, align 8
  %sub7.i.i = add nsw i64 %19, -1
  %mul.i.i = mul i64 %sub7.i.i, %conv.i.i.i
  %mul8.i.i = mul i64 %mul.i.i, %20
  %add14.i.i = tail call i64 @llvm.smax.i64(i64 %mul8.i.i, i64 0)
  %span.sroa.6.1.i.i = add i64 %add14.i.i, %span.sroa.6.0.i.i
  %add12.i.i = tail call i64 @llvm.smin.i64(i64 %mul8.i.i, i64 0)
  %span.sroa.0.1.i.i = add i64 %add12.i.i, %span.sroa.0.0.i.i
  br label %cleanup.i.i

cleanup.i.i:
  %span.sroa.6.2.i.i = phi i64 [ %span.sroa.6.1.i.i, %if.end.i.i ], [ %span.sroa.6.0.i.i, %for.body.i.i ]
  %span.sroa.0.2.i.i = phi i64 [ %span.sroa.0.1.i.i, %if.end.i.i ], [ %span.sroa.0.0.i.i, %for.body.i.i ]
  %retval.sroa.0.1.i.i = phi i64 [ %retval.sroa.0.0.i.i, %if.end.i.i ], [ %15, %for.body.i.i ]
  %retval.sroa.3.1.i.i = phi i64 [ %retval.sroa.3.0.i.i, %if.end.i.i ], [ %15, %for.body.i.i ]
  br i1 %cmp4.not.i.i, label %span_of.exit.i, label %for.cond.i.i, !llvm.loop !9

span_of.exit.i:
  %spec.select45.i.i = phi i64 [ %retval.sroa.3.1.i.i, %cleanup.i.i ], [ %span.sroa.6.0.i.i, %for.cond.i.i ]
  %spec.select.i.i = phi i64 [ %retval.sroa.0.1.i.i, %cleanup.i.i ], [ %span.sroa.0.0.i.i, %for.cond.i.i ]
  %21 = load ptr, ptr %arrayidx, align 8
  %tobool.not.i = icmp eq ptr %21, null
  br i1 %tobool.not.i, label %for.cond.preheader.i, label %if.then.i

for.cond.preheader.i:
  %cmp.not196.i = icmp sgt i32 %11, 0
  br i1 %cmp.not196.i, label %for.body.lr.ph.i, label %cleanup23.i

for.body.lr.ph.i:
  %same_type.i = getelementptr inbounds nuw i8, ptr %0, i64 36
  %22 = load i32, ptr %same_type.i, align 4
  %tensors.i = getelementptr inbounds nuw i8, ptr %8, i64 776
  %cmp38.i.i = icmp slt i32 %12, 1
  %wide.trip.count.i = zext nneg i32 %11 to i64
  br label %for.body.i

if.then.i:
  %23 = load ptr, ptr @allocation_type, align 8
  %call6.i = tail call ptr @PyType_GenericAlloc(ptr %23, i64 0) #6
  %tobool7.not.i = icmp eq ptr %call6.i, null
  br i1 %tobool7.not.i, label %cleanup32, label %if.end.i

if.end.i:
  %24 = load i64, ptr @header_size, align 8
  %add.ptr.i.i = getelementptr inbounds i8, ptr %call6.i, i64 %24
  %25 = load ptr, ptr %arrayidx, align 8
  store ptr %25, ptr %add.ptr.i.i, align 8
  %.compoundliteral.sroa.2.0.call9.sroa_idx.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 8
  store i64 %spec.select.i.i, ptr %.compoundliteral.sroa.2.0.call9.sroa_idx.i, align 8
  %.compoundliteral.sroa.2.sroa.2.0..compoundliteral.sroa.2.0.call9.sroa_idx.sroa_idx.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 16
  store i64 %spec.select45.i.i, ptr %.compoundliteral.sroa.2.sroa.2.0..compoundliteral.sroa.2.0.call9.sroa_idx.sroa_idx.i, align 8
  store ptr null, ptr %arrayidx, align 8
  %object.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  %26 = load ptr, ptr %object.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i68.i) #6
  %cmp27.i.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i.i, label %for.body.i76.i, label %for.cond.cleanup.i.i

for.cond.cleanup.i.i:
  %27 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i.i = getelementptr inbounds nuw i8, ptr %27, i64 752
  %28 = load ptr, ptr %NewFromDescr.i.i, align 8
  tail call void @Py_IncRef(ptr %26) #6
  %call7.i.i = call ptr %28(ptr nonnull @ndarray, ptr %26, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i68.i, ptr %13, i32 1024, ptr null) #6
  %tobool.not.i71.i = icmp eq ptr %call7.i.i, null
  br i1 %tobool.not.i71.i, label %wrap.exit.i.sink.split, label %land.lhs.true.i.i

for.body.i76.i:
  %indvars.iv.i77.i = phi i64 [ %indvars.iv.next.i80.i, %for.body.i76.i ], [ 0, %if.end.i ]
  %arrayidx.i78.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %indvars.iv.i77.i
  %29 = load i64, ptr %arrayidx.i78.i, align 8
  %mul.i79.i = mul i64 %29, %conv.i.i.i
  %arrayidx4.i.i = getelementptr inbounds nuw i64, ptr %strides.i68.i, i64 %indvars.iv.i77.i
  store i64 %mul.i79.i, ptr %arrayidx4.i.i, align 8
  %indvars.iv.next.i80.i = add nuw nsw i64 %indvars.iv.i77.i, 1
  %exitcond.not.i.i = icmp eq i64 %indvars.iv.next.i80.i, %16
  br i1 %exitcond.not.i.i, label %for.cond.cleanup.i.i, label %for.body.i76.i, !llvm.loop !10

land.lhs.true.i.i:
  %30 = load ptr, ptr @numpy, align 8
  %SetBaseObject.i.i = getelementptr inbounds nuw i8, ptr %30, i64 2256
  %31 = load ptr, ptr %SetBaseObject.i.i, align 8
  %call9.i.i = call i32 %31(ptr nonnull %call7.i.i, ptr nonnull %call6.i) #6
  %cmp10.i.i = icmp slt i32 %call9.i.i, 0
  br i1 %cmp10.i.i, label %wrap.exit.i.sink.split, label %wrap.exit.i

wrap.exit.i.sink.split:
  %call7.i.i.sink = phi ptr [ %call6.i, %for.cond.cleanup.i.i ], [ %call7.i.i, %land.lhs.true.i.i ]
  call void @Py_DecRef(ptr nonnull %call7.i.i.sink) #6
  br label %wrap.exit.i

wrap.exit.i:
  %retval.0.i.i = phi ptr [ %call7.i.i, %land.lhs.true.i.i ], [ null, %wrap.exit.i.sink.split ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i68.i) #6
  br label %cleanup32

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.inc.i ]
  %32 = trunc nuw nsw i64 %indvars.iv.i to i32
  %33 = shl nuw i32 1, %32
  %34 = and i32 %33, %22
  %tobool16.not.i = icmp eq i32 %34, 0
  br i1 %tobool16.not.i, label %for.inc.i, label %land.lhs.true.i

land.lhs.true.i:
  %arrayidx.i = getelementptr inbounds nuw %struct.DLTensor, ptr %tensors.i, i64 %indvars.iv.i
  br i1 %cmp38.i.i, label %for.end.i.i, label %for.body.lr.ph.i82.i

for.body.lr.ph.i82.i:
  %shape.i83.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 24
  %35 = load ptr, ptr %shape.i83.i, align 8
  %strides.i84.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 32
  %36 = load ptr, ptr %strides.i84.i, align 8
  %tobool.not.i85.i = icmp eq ptr %36, null
  br label %for.body.i86.i

for.body.i86.i:
  %indvars.iv.i87.i = phi i64 [ %16, %for.body.lr.ph.i82.i ], [ %indvars.iv.next.i88.i, %if.end.i94.i ]
  %block.039.i.i = phi i64 [ 1, %for.body.lr.ph.i82.i ], [ %mul.i95.i, %if.end.i94.i ]
  %indvars.iv.next.i88.i = add nsw i64 %indvars.iv.i87.i, -1
  %arrayidx.i89.i = getelementptr inbounds nuw i64, ptr %35, i64 %indvars.iv.next.i88.i
  %37 = load i64, ptr %arrayidx.i89.i, align 8
  br i1 %tobool.not.i85.i, label %cond.end.i92.i, label %cond.true.i90.i

cond.true.i90.i:
  %arrayidx3.i91.i = getelementptr inbounds nuw i64, ptr %36, i64 %indvars.iv.next.i88.i
  %38 = load i64, ptr %arrayidx3.i91.i, align 8
  br label %cond.end.i92.i

cond.end.i92.i:
  %cond.i93.i = phi i64 [ %38, %cond.true.i90.i ], [ %block.039.i.i, %for.body.i86.i ]
  %arrayidx6.i.i = getelementptr inbounds nuw i64, ptr %axes.i, i64 %indvars.iv.next.i88.i
  %39 = load i64, ptr %arrayidx6.i.i, align 8
  %cmp7.not.i.i = icmp eq i64 %39, %37
  br i1 %cmp7.not.i.i, label %lor.lhs.false.i.i, label %for.inc.i

lor.lhs.false.i.i:
  %cmp8.i.i = icmp sgt i64 %37, 1
  br i1 %cmp8.i.i, label %land.lhs.true.i97.i, label %if.end.i94.i

land.lhs.true.i97.i:
  %arrayidx11.i.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %indvars.iv.next.i88.i
  %40 = load i64, ptr %arrayidx11.i.i, align 8
  %cmp12.not.i.i = icmp eq i64 %40, %cond.i93.i
  br i1 %cmp12.not.i.i, label %if.end.i94.i, label %for.inc.i

if.end.i94.i:
  %mul.i95.i = mul nsw i64 %37, %block.039.i.i
  %cmp.i96.i = icmp slt i64 %indvars.iv.i87.i, 2
  br i1 %cmp.i96.i, label %for.end.i.i, label %for.body.i86.i, !llvm.loop !11

for.end.i.i:
  %41 = load ptr, ptr %arrayidx.i, align 8
  %cmp17.i.i = icmp eq ptr %13, %41
  br i1 %cmp17.i.i, label %if.then18.i, label %for.inc.i

if.then18.i:
  %arrays.i = getelementptr inbounds nuw i8, ptr %8, i64 520
  %arrayidx20.i = getelementptr inbounds nuw ptr, ptr %arrays.i, i64 %indvars.iv.i
  %42 = load ptr, ptr %arrayidx20.i, align 8
  tail call void @Py_IncRef(ptr %42) #6
  br label %cleanup23.i

for.inc.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %cleanup23.i, label %for.body.i, !llvm.loop !12

cleanup23.i:
  %cmp.not195.i = phi i1 [ true, %if.then18.i ], [ false, %for.cond.preheader.i ], [ false, %for.inc.i ]
  %retval.1.i = phi ptr [ %42, %if.then18.i ], [ undef, %for.cond.preheader.i ], [ undef, %for.inc.i ]
  br i1 %cmp.not195.i, label %cleanup32, label %for.end.i

for.end.i:
  br i1 %cmp.not196.i, label %for.body.lr.ph.i99.i, label %argument_around.exit.i

for.body.lr.ph.i99.i:
  %slots.i.i = getelementptr inbounds nuw i8, ptr %8, i64 8
  %tensors.i.i = getelementptr inbounds nuw i8, ptr %8, i64 776
  %43 = load i64, ptr @header_size, align 8
  %arrays.i.i = getelementptr inbounds nuw i8, ptr %8, i64 520
  %wide.trip.count.i100.i = zext nneg i32 %11 to i64
  br label %for.body.i101.i

for.body.i101.i:
  %indvars.iv.i102.i = phi i64 [ 0, %for.body.lr.ph.i99.i ], [ %indvars.iv.next.i104.i, %for.inc.i.i ]
  %best.035.i.i = phi ptr [ null, %for.body.lr.ph.i99.i ], [ %best.2.i.i, %for.inc.i.i ]
  %least.034.i.i = phi i64 [ -1, %for.body.lr.ph.i99.i ], [ %least.2.i.i, %for.inc.i.i ]
  %arrayidx.i103.i = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots.i.i, i64 %indvars.iv.i102.i
  %44 = load i32, ptr %arrayidx.i103.i, align 8
  %cmp1.not.i.i = icmp eq i32 %44, 7
  br i1 %cmp1.not.i.i, label %if.end.i106.i, label %for.inc.i.i

if.end.i106.i:
  %arrayidx3.i107.i = getelementptr inbounds nuw %struct.DLTensor, ptr %tensors.i.i, i64 %indvars.iv.i102.i
  %dtype.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx3.i107.i, i64 20
  %45 = load i32, ptr %dtype.i.i.i, align 4
  %shr.i.i.i.i = lshr i32 %45, 11
  %and.i.i.i.i = and i32 %shr.i.i.i.i, 31
  %conv.i.i.i.i = zext nneg i32 %and.i.i.i.i to i64
  %46 = load ptr, ptr %arrayidx3.i107.i, align 8
  %47 = ptrtoint ptr %46 to i64
  %add.i.i.i = add i64 %conv.i.i.i.i, %47
  %ndim.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx3.i107.i, i64 16
  %48 = load i32, ptr %ndim.i.i.i, align 8
  %shape.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx3.i107.i, i64 24
  %strides.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx3.i107.i, i64 32
  %49 = zext i32 %48 to i64
  br label %for.cond.i.i.i

for.cond.i.i.i:
  %indvars.iv.i.i.i = phi i64 [ %50, %cleanup.i.i.i ], [ %49, %if.end.i106.i ]
  %span.sroa.6.0.i.i.i = phi i64 [ %span.sroa.6.2.i.i.i, %cleanup.i.i.i ], [ %add.i.i.i, %if.end.i106.i ]
  %span.sroa.0.0.i.i.i = phi i64 [ %span.sroa.0.2.i.i.i, %cleanup.i.i.i ], [ %47, %if.end.i106.i ]
  %block.0.i.i.i = phi i64 [ %block.1.i.i.i, %cleanup.i.i.i ], [ 1, %if.end.i106.i ]
  %retval.sroa.0.0.i.i.i = phi i64 [ %retval.sroa.0.1.i.i.i, %cleanup.i.i.i ], [ undef, %if.end.i106.i ]
  %retval.sroa.3.0.i.i.i = phi i64 [ %retval.sroa.3.1.i.i.i, %cleanup.i.i.i ], [ undef, %if.end.i106.i ]
  %50 = add nsw i64 %indvars.iv.i.i.i, -1
  %51 = trunc nuw i64 %indvars.iv.i.i.i to i32
  %cmp.i.i.i = icmp slt i32 %51, 1
  br i1 %cmp.i.i.i, label %span_of.exit.i.i, label %for.body.i.i.i

for.body.i.i.i:
  %52 = load ptr, ptr %shape.i.i.i, align 8
  %arrayidx.i.i.i = getelementptr inbounds nuw i64, ptr %52, i64 %50
  %53 = load i64, ptr %arrayidx.i.i.i, align 8
  %54 = load ptr, ptr %strides.i.i.i, align 8
  %tobool.not.i.i.i = icmp eq ptr %54, null
  br i1 %tobool.not.i.i.i, label %cond.end.i.i.i, label %cond.true.i.i.i

cond.true.i.i.i:
  %arrayidx3.i.i.i = getelementptr inbounds nuw i64, ptr %54, i64 %50
  %55 = load i64, ptr %arrayidx3.i.i.i, align 8
  br label %cond.end.i.i.i

cond.end.i.i.i:
  %cond.i.i.i = phi i64 [ %55, %cond.true.i.i.i ], [ %block.0.i.i.i, %for.body.i.i.i ]
  %cmp4.not.i.i.i = icmp eq i64 %53, 0
  br i1 %cmp4.not.i.i.i, label %cleanup.i.i.i, label %if.end.i.i.i

if.end.i.i.i:
  %sub7.i.i.i = add nsw i64 %53, -1
  %mul.i.i.i = mul i64 %sub7.i.i.i, %conv.i.i.i.i
  %mul8.i.i.i = mul i64 %mul.i.i.i, %cond.i.i.i
  %add14.i.i.i = tail call i64 @llvm.smax.i64(i64 %mul8.i.i.i, i64 0)
  %span.sroa.6.1.i.i.i = add i64 %add14.i.i.i, %span.sroa.6.0.i.i.i
  %add12.i.i.i = tail call i64 @llvm.smin.i64(i64 %mul8.i.i.i, i64 0)
  %span.sroa.0.1.i.i.i = add i64 %add12.i.i.i, %span.sroa.0.0.i.i.i
  %mul16.i.i.i = mul nsw i64 %53, %block.0.i.i.i
  br label %cleanup.i.i.i

cleanup.i.i.i:
  %span.sroa.6.2.i.i.i = phi i64 [ %span.sroa.6.1.i.i.i, %if.end.i.i.i ], [ %span.sroa.6.0.i.i.i, %cond.end.i.i.i ]
  %span.sroa.0.2.i.i.i = phi i64 [ %span.sroa.0.1.i.i.i, %if.end.i.i.i ], [ %span.sroa.0.0.i.i.i, %cond.end.i.i.i ]
  %block.1.i.i.i = phi i64 [ %mul16.i.i.i, %if.end.i.i.i ], [ %block.0.i.i.i, %cond.end.i.i.i ]
  %retval.sroa.0.1.i.i.i = phi i64 [ %retval.sroa.0.0.i.i.i, %if.end.i.i.i ], [ %47, %cond.end.i.i.i ]
  %retval.sroa.3.1.i.i.i = phi i64 [ %retval.sroa.3.0.i.i.i, %if.end.i.i.i ], [ %47, %cond.end.i.i.i ]
  br i1 %cmp4.not.i.i.i, label %span_of.exit.i.i, label %for.cond.i.i.i, !llvm.loop !9

span_of.exit.i.i:
  %spec.select45.i.i.i = phi i64 [ %retval.sroa.3.1.i.i.i, %cleanup.i.i.i ], [ %span.sroa.6.0.i.i.i, %for.cond.i.i.i ]
  %spec.select.i.i.i = phi i64 [ %retval.sroa.0.1.i.i.i, %cleanup.i.i.i ], [ %span.sroa.0.0.i.i.i, %for.cond.i.i.i ]
  %sub.i.i = sub i64 %spec.select45.i.i.i, %spec.select.i.i.i
  %cmp4.i.i = icmp ult i64 %sub.i.i, %least.034.i.i
  br i1 %cmp4.i.i, label %land.lhs.true.critedge.i.i, label %lor.rhs.i.i

lor.rhs.i.i:
  %cmp5.i.i = icmp eq i64 %sub.i.i, %least.034.i.i
  br i1 %cmp5.i.i, label %land.rhs.i.i, label %for.inc.i.i

land.rhs.i.i:
  %add.ptr.i.i.i.i = getelementptr inbounds i8, ptr %best.035.i.i, i64 %43
  %flags.i.i.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i.i.i, i64 48
  %56 = load i32, ptr %flags.i.i.i, align 8
  %and.i.i108.i = and i32 %56, 1024
  %tobool.not.i109.i = icmp ne i32 %and.i.i108.i, 0
  %cmp9.not.i.i = icmp ugt i64 %spec.select.i.i.i, %spec.select.i.i
  %or.cond.i.i = select i1 %tobool.not.i109.i, i1 true, i1 %cmp9.not.i.i
  %cmp13.not.i.i = icmp ugt i64 %spec.select45.i.i, %spec.select45.i.i.i
  %or.cond30.i.i = select i1 %or.cond.i.i, i1 true, i1 %cmp13.not.i.i
  br i1 %or.cond30.i.i, label %for.inc.i.i, label %if.then14.i.i

land.lhs.true.critedge.i.i:
  %cmp9.not.old.i.i = icmp ugt i64 %spec.select.i.i.i, %spec.select.i.i
  %cmp13.not.old.i.i = icmp ugt i64 %spec.select45.i.i, %spec.select45.i.i.i
  %or.cond31.i.i = select i1 %cmp9.not.old.i.i, i1 true, i1 %cmp13.not.old.i.i
  br i1 %or.cond31.i.i, label %for.inc.i.i, label %if.then14.i.i

if.then14.i.i:
  %arrayidx16.i.i = getelementptr inbounds nuw ptr, ptr %arrays.i.i, i64 %indvars.iv.i102.i
  %57 = load ptr, ptr %arrayidx16.i.i, align 8
  br label %for.inc.i.i

for.inc.i.i:
  %least.2.i.i = phi i64 [ %least.034.i.i, %for.body.i101.i ], [ %sub.i.i, %if.then14.i.i ], [ %least.034.i.i, %land.rhs.i.i ], [ %least.034.i.i, %land.lhs.true.critedge.i.i ], [ %least.034.i.i, %lor.rhs.i.i ]
  %best.2.i.i = phi ptr [ %best.035.i.i, %for.body.i101.i ], [ %57, %if.then14.i.i ], [ %best.035.i.i, %land.rhs.i.i ], [ %best.035.i.i, %land.lhs.true.critedge.i.i ], [ %best.035.i.i, %lor.rhs.i.i ]
  %indvars.iv.next.i104.i = add nuw nsw i64 %indvars.iv.i102.i, 1
  %exitcond.not.i105.i = icmp eq i64 %indvars.iv.next.i104.i, %wide.trip.count.i100.i
  br i1 %exitcond.not.i105.i, label %argument_around.exit.i, label %for.body.i101.i, !llvm.loop !13

argument_around.exit.i:
  %best.0.lcssa.i.i = phi ptr [ null, %for.end.i ], [ %best.2.i.i, %for.inc.i.i ]
  %tobool25.not.i = icmp eq ptr %best.0.lcssa.i.i, null
  %object32.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  %58 = load ptr, ptr %object32.i, align 8
  br i1 %tobool25.not.i, label %if.end31.i, label %if.then26.i

if.then26.i:
  %59 = load i64, ptr @header_size, align 8
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %best.0.lcssa.i.i, i64 %59
  %flags.i.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i.i, i64 48
  %60 = load i32, ptr %flags.i.i, align 8
  %and.i.i = and i32 %60, 1024
  tail call void @Py_IncRef(ptr nonnull %best.0.lcssa.i.i) #6
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i110.i) #6
  %cmp27.i112.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i112.i, label %for.body.i136.i, label %for.cond.cleanup.i113.i

for.cond.cleanup.i113.i:
  %61 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i115.i = getelementptr inbounds nuw i8, ptr %61, i64 752
  %62 = load ptr, ptr %NewFromDescr.i115.i, align 8
  tail call void @Py_IncRef(ptr %58) #6
  %call7.i117.i = call ptr %62(ptr nonnull @ndarray, ptr %58, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i110.i, ptr %13, i32 range(i32 0, 1025) %and.i.i, ptr null) #6
  %tobool.not.i118.i = icmp eq ptr %call7.i117.i, null
  br i1 %tobool.not.i118.i, label %wrap.exit143.i.sink.split, label %land.lhs.true.i121.i

for.body.i136.i:
  %indvars.iv.i137.i = phi i64 [ %indvars.iv.next.i141.i, %for.body.i136.i ], [ 0, %if.then26.i ]
  %arrayidx.i138.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %indvars.iv.i137.i
  %63 = load i64, ptr %arrayidx.i138.i, align 8
  %mul.i139.i = mul i64 %63, %conv.i.i.i
  %arrayidx4.i140.i = getelementptr inbounds nuw i64, ptr %strides.i110.i, i64 %indvars.iv.i137.i
  store i64 %mul.i139.i, ptr %arrayidx4.i140.i, align 8
  %indvars.iv.next.i141.i = add nuw nsw i64 %indvars.iv.i137.i, 1
  %exitcond.not.i142.i = icmp eq i64 %indvars.iv.next.i141.i, %16
  br i1 %exitcond.not.i142.i, label %for.cond.cleanup.i113.i, label %for.body.i136.i, !llvm.loop !10

land.lhs.true.i121.i:
  %64 = load ptr, ptr @numpy, align 8
  %SetBaseObject.i122.i = getelementptr inbounds nuw i8, ptr %64, i64 2256
  %65 = load ptr, ptr %SetBaseObject.i122.i, align 8
  %call9.i123.i = call i32 %65(ptr nonnull %call7.i117.i, ptr nonnull %best.0.lcssa.i.i) #6
  %cmp10.i124.i = icmp slt i32 %call9.i123.i, 0
  br i1 %cmp10.i124.i, label %wrap.exit143.i.sink.split, label %wrap.exit143.i

wrap.exit143.i.sink.split:
  %call7.i117.i.sink = phi ptr [ %best.0.lcssa.i.i, %for.cond.cleanup.i113.i ], [ %call7.i117.i, %land.lhs.true.i121.i ]
  call void @Py_DecRef(ptr nonnull %call7.i117.i.sink) #6
  br label %wrap.exit143.i

wrap.exit143.i:
  %retval.0.i126.i = phi ptr [ %call7.i117.i, %land.lhs.true.i121.i ], [ null, %wrap.exit143.i.sink.split ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i110.i) #6
  br label %cleanup32

if.end31.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i144.i) #6
  %cmp27.i146.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i146.i, label %for.body.i164.i, label %for.cond.cleanup.i147.i

for.cond.cleanup.i147.i:
  %66 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i149.i = getelementptr inbounds nuw i8, ptr %66, i64 752
  %67 = load ptr, ptr %NewFromDescr.i149.i, align 8
  tail call void @Py_IncRef(ptr %58) #6
  %call7.i151.i = call ptr %67(ptr nonnull @ndarray, ptr %58, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i144.i, ptr %13, i32 0, ptr null) #6
  %tobool.not.i152.i = icmp eq ptr %call7.i151.i, null
  br i1 %tobool.not.i152.i, label %if.then.i156.i, label %wrap.exit171.i

for.body.i164.i:
  %indvars.iv.i165.i = phi i64 [ %indvars.iv.next.i169.i, %for.body.i164.i ], [ 0, %if.end31.i ]
  %arrayidx.i166.i = getelementptr inbounds nuw i64, ptr %add.ptr.i, i64 %indvars.iv.i165.i
  %68 = load i64, ptr %arrayidx.i166.i, align 8
  %mul.i167.i = mul i64 %68, %conv.i.i.i
  %arrayidx4.i168.i = getelementptr inbounds nuw i64, ptr %strides.i144.i, i64 %indvars.iv.i165.i
  store i64 %mul.i167.i, ptr %arrayidx4.i168.i, align 8
  %indvars.iv.next.i169.i = add nuw nsw i64 %indvars.iv.i165.i, 1
  %exitcond.not.i170.i = icmp eq i64 %indvars.iv.next.i169.i, %16
  br i1 %exitcond.not.i170.i, label %for.cond.cleanup.i147.i, label %for.body.i164.i, !llvm.loop !10

if.then.i156.i:
  call void @Py_DecRef(ptr null) #6
  br label %wrap.exit171.i

wrap.exit171.i:
  %retval.0.i155.i = phi ptr [ null, %if.then.i156.i ], [ %call7.i151.i, %for.cond.cleanup.i147.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i144.i) #6
  %tobool34.not.i = icmp eq ptr %retval.0.i155.i, null
  br i1 %tobool34.not.i, label %cond.end.i, label %cond.true.i

cond.true.i:
  %69 = load ptr, ptr @numpy, align 8
  %NewCopy.i = getelementptr inbounds nuw i8, ptr %69, i64 680
  %70 = load ptr, ptr %NewCopy.i, align 8
  %call35.i = call ptr %70(ptr nonnull %retval.0.i155.i, i32 0) #6
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %call35.i, %cond.true.i ], [ null, %wrap.exit171.i ]
  call void @Py_DecRef(ptr %retval.0.i155.i) #6
  br label %cleanup32

cond.false:
  %dtype = getelementptr inbounds nuw i8, ptr %0, i64 24
  %71 = load i32, ptr %dtype, align 8
  %72 = load i64, ptr %arrayidx, align 8
  %shr.i.i = lshr i32 %71, 11
  %and.i.i58 = and i32 %shr.i.i, 31
  %trunc.i = trunc i32 %71 to i8
  switch i8 %trunc.i, label %sw.default.i [
    i8 0, label %sw.bb.i
    i8 1, label %sw.bb4.i
    i8 6, label %sw.bb6.i
    i8 4, label %sw.bb8.i
  ]

sw.bb.i:
  %73 = shl nuw nsw i32 %and.i.i58, 3
  %74 = sub nsw i32 64, %73
  %sh_prom.i = zext i32 %74 to i64
  %shl.i = shl i64 %72, %sh_prom.i
  %shr.i = ashr exact i64 %shl.i, %sh_prom.i
  %call3.i = tail call ptr @PyLong_FromLongLong(i64 %shr.i) #6
  br label %cleanup32

sw.bb4.i:
  %call5.i = tail call ptr @PyLong_FromUnsignedLongLong(i64 %72) #6
  br label %cleanup32

sw.bb6.i:
  %call7.i = tail call ptr @PyBool_FromLong(i64 %72) #6
  br label %cleanup32

sw.bb8.i:
  %conv9.i = trunc i64 %72 to i32
  %shl10.i = shl i32 %conv9.i, 16
  %75 = bitcast i32 %shl10.i to float
  %conv11.i = fpext float %75 to double
  %call12.i = tail call ptr @PyFloat_FromDouble(double %conv11.i) #6
  br label %cleanup32

sw.default.i:
  switch i32 %and.i.i58, label %cond.false21.i [
    i32 2, label %cond.true.i59
    i32 4, label %cond.true19.i
  ]

cond.true.i59:
  %call15.i = tail call double @PyFloat_Unpack2(ptr nonnull %arrayidx, i32 1) #6
  br label %cond.end22.i

cond.true19.i:
  %76 = load float, ptr %arrayidx, align 4
  %conv20.i = fpext float %76 to double
  br label %cond.end22.i

cond.false21.i:
  %77 = load double, ptr %arrayidx, align 8
  br label %cond.end22.i

cond.end22.i:
  %cond23.i = phi double [ %call15.i, %cond.true.i59 ], [ %conv20.i, %cond.true19.i ], [ %77, %cond.false21.i ]
  %call24.i = tail call ptr @PyFloat_FromDouble(double %cond23.i) #6
  br label %cleanup32

cleanup32:
  %retval.4 = phi ptr [ %2, %if.then ], [ %call12.i, %sw.bb8.i ], [ %call22, %if.then20 ], [ %cond.i, %cond.end.i ], [ %retval.1.i, %cleanup23.i ], [ null, %if.then.i ], [ %retval.0.i.i, %wrap.exit.i ], [ %retval.0.i126.i, %wrap.exit143.i ], [ %call24.i, %cond.end22.i ], [ %call3.i, %sw.bb.i ], [ %call5.i, %sw.bb4.i ], [ %call7.i, %sw.bb6.i ], [ null, %if.then4 ], [ %call5, %land.rhs.preheader ], [ %call5, %land.rhs ], [ null, %cleanup ]
  ret ptr %retval.4
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define void @set_up_results(i64 %object_size, ptr %api) local_unnamed_addr #0 {
entry:
  %slots = alloca [3 x %struct.PyType_Slot], align 16
  %spec = alloca %struct.PyType_Spec, align 8
  store i64 %object_size, ptr @header_size, align 8
  store ptr %api, ptr @numpy, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %slots) #6
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(48) %slots, ptr noundef nonnull align 16 dereferenceable(48) @__const.set_up_results.slots, i64 48, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %spec) #6
  store ptr @.str, ptr %spec, align 8
  %basicsize = getelementptr inbounds nuw i8, ptr %spec, i64 8
  %0 = trunc i64 %object_size to i32
  %conv = add i32 %0, 24
  store i32 %conv, ptr %basicsize, align 8
  %itemsize = getelementptr inbounds nuw i8, ptr %spec, i64 12
  store i32 0, ptr %itemsize, align 4
  %flags = getelementptr inbounds nuw i8, ptr %spec, i64 16
  store i32 128, ptr %flags, align 8
  %1 = getelementptr inbounds nuw i8, ptr %spec, i64 20
  store i32 0, ptr %1, align 4
  %slots1 = getelementptr inbounds nuw i8, ptr %spec, i64 24
  store ptr %slots, ptr %slots1, align 8
  %call = call ptr @PyType_FromSpec(ptr nonnull %spec) #6
  store ptr %call, ptr @allocation_type, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %spec) #6
  call void @llvm.lifetime.end.p0(ptr nonnull %slots) #6
  ret void
}

define internal void @free_allocation(ptr %self) #0 {
entry:
  %0 = load i64, ptr @header_size, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %self, i64 %0
  %1 = load ptr, ptr %add.ptr.i, align 8
  tail call void @__xdsl_tir_drop(ptr %1) #6
  tail call void @PyObject_Free(ptr %self) #6
  %2 = load ptr, ptr @allocation_type, align 8
  tail call void @Py_DecRef(ptr %2) #6
  ret void
}

define internal i32 @export_allocation(ptr %self, ptr %view, i32 %flags) #0 {
entry:
  %0 = load i64, ptr @header_size, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %self, i64 %0
  %span1 = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 8
  %span.sroa.0.0.copyload = load i64, ptr %span1, align 8
  %span.sroa.5.0.span1.sroa_idx = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 16
  %span.sroa.5.0.copyload = load i64, ptr %span.sroa.5.0.span1.sroa_idx, align 8
  %1 = inttoptr i64 %span.sroa.0.0.copyload to ptr
  %sub = sub i64 %span.sroa.5.0.copyload, %span.sroa.0.0.copyload
  %call3 = tail call i32 @PyBuffer_FillInfo(ptr %view, ptr %self, ptr %1, i64 %sub, i32 0, i32 %flags) #6
  ret i32 %call3
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

declare ptr @PyType_FromSpec(ptr) local_unnamed_addr #3

declare ptr @PyTuple_New(i64) local_unnamed_addr #3

declare void @Py_DecRef(ptr) local_unnamed_addr #3

declare i32 @PyTuple_SetItem(ptr, i64, ptr) local_unnamed_addr #3

declare ptr @__xdsl_tir_to_python(ptr) local_unnamed_addr #3

declare void @Py_IncRef(ptr) local_unnamed_addr #3

declare ptr @PyType_GenericAlloc(ptr, i64) local_unnamed_addr #3

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr #3

declare ptr @PyLong_FromUnsignedLongLong(i64) local_unnamed_addr #3

declare ptr @PyBool_FromLong(i64) local_unnamed_addr #3

declare ptr @PyFloat_FromDouble(double) local_unnamed_addr #3

declare double @PyFloat_Unpack2(ptr, i32) local_unnamed_addr #3

declare void @__xdsl_tir_drop(ptr) local_unnamed_addr #3

declare void @PyObject_Free(ptr) local_unnamed_addr #3

declare i32 @PyBuffer_FillInfo(ptr, ptr, ptr, i64, i32, i32) local_unnamed_addr #3

declare i64 @llvm.smax.i64(i64, i64) #5

declare i64 @llvm.smin.i64(i64, i64) #5

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nounwind }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
!8 = distinct !{!8, !6, !7}
!9 = distinct !{!9, !6, !7}
!10 = distinct !{!10, !6, !7}
!11 = distinct !{!11, !6, !7}
!12 = distinct !{!12, !6, !7}
!13 = distinct !{!13, !6, !7}
