; Generated from trampoline.c by `make support`. Do not edit.

%struct.PyObject = type opaque
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }
%struct.Builder = type { ptr, i32, ptr, ptr, i32 }
%struct.Frame = type { i32, [32 x %struct.TVMFFIAny], [32 x ptr], [32 x %struct.DLTensor], [32 x [19 x i64]] }
%struct.DLTensor = type { ptr, i32, i32, i32, i32, ptr, ptr, i64 }
%struct.Pattern = type { ptr, ptr, i32, i32, i32, i32, i32, i32 }
%struct.PyType_Slot = type { i32, ptr }
%struct.PyType_Spec = type { ptr, i32, i32, i32, ptr }

@Refused = external global %struct.PyObject, align 1
@header_size = internal unnamed_addr global i64 0, align 8
@numpy = internal unnamed_addr global ptr null, align 8
@__const.set_up_trampoline.slots = private unnamed_addr constant [3 x { i32, [4 x i8], ptr }] [{ i32, [4 x i8], ptr } { i32 52, [4 x i8] zeroinitializer, ptr @free_allocation }, { i32, [4 x i8], ptr } { i32 1, [4 x i8] zeroinitializer, ptr @export_allocation }, { i32, [4 x i8], ptr } zeroinitializer], align 16
@.str = private unnamed_addr constant [28 x i8] c"xdsl_tir.runtime.Allocation\00", align 1
@allocation_type = internal unnamed_addr global ptr null, align 8
@ndarray = external global %struct.PyObject, align 1

define ptr @trampoline(ptr %self, ptr %arguments, i64 %count, ptr %keywords) local_unnamed_addr #0 {
entry:
  %result.i = alloca %struct.TVMFFIAny, align 8
  %.compoundliteral.i = alloca %struct.Builder, align 8
  %size.i.i = alloca i64, align 8
  %frame = alloca %struct.Frame, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %frame) #8
  %call = tail call ptr @PyTuple_GetItem(ptr %self, i64 0) #8
  %call1 = tail call ptr @PyByteArray_AsString(ptr %call) #8
  %version.037 = load ptr, ptr %call1, align 8
  %tobool.not38 = icmp eq ptr %version.037, null
  br i1 %tobool.not38, label %if.end10, label %land.rhs.lr.ph

land.rhs.lr.ph:
  %tobool2.not = icmp eq ptr %keywords, null
  %cmp520.i = icmp sgt i64 %count, 0
  %slots.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  br label %land.rhs

land.rhs:
  %version.039 = phi ptr [ %version.037, %land.rhs.lr.ph ], [ %version.0, %while.body ]
  br i1 %tobool2.not, label %lor.rhs, label %while.body

lor.rhs:
  %argument_count.i = getelementptr inbounds nuw i8, ptr %version.039, i64 32
  %0 = load i32, ptr %argument_count.i, align 8
  %conv.i = sext i32 %0 to i64
  %cmp.i = icmp eq i64 %count, %conv.i
  br i1 %cmp.i, label %cond.true.i, label %cond.end.i

cond.true.i:
  %arguments2.i = getelementptr inbounds nuw i8, ptr %version.039, i64 16
  %1 = load ptr, ptr %arguments2.i, align 8
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %1, %cond.true.i ], [ null, %lor.rhs ]
  store i32 0, ptr %frame, align 8
  %tobool19.i = icmp ne ptr %cond.i, null
  %2 = and i1 %cmp520.i, %tobool19.i
  br i1 %2, label %for.body.i, label %matches.exit

for.body.i:
  %indvars.iv.i = phi i64 [ %indvars.iv.next.i, %push.exit.i ], [ 0, %cond.end.i ]
  %pattern.021.i = phi ptr [ %retval.0.i.i, %push.exit.i ], [ %cond.i, %cond.end.i ]
  %arrayidx.i = getelementptr inbounds nuw ptr, ptr %arguments, i64 %indvars.iv.i
  %3 = load ptr, ptr %arrayidx.i, align 8
  %4 = load ptr, ptr %pattern.021.i, align 8
  %tobool.not.i.i = icmp eq ptr %4, null
  br i1 %tobool.not.i.i, label %if.end.i.i, label %land.lhs.true.i.i

land.lhs.true.i.i:
  %5 = load i64, ptr @header_size, align 8
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %3, i64 %5
  %arrayidx.i15.i = getelementptr inbounds i8, ptr %add.ptr.i.i.i, i64 -8
  %6 = load ptr, ptr %arrayidx.i15.i, align 8
  %cmp.not.i.i = icmp eq ptr %4, %6
  br i1 %cmp.not.i.i, label %if.end.i.i, label %push.exit.i

if.end.i.i:
  %category.i.i = getelementptr inbounds nuw i8, ptr %pattern.021.i, i64 16
  %7 = load i32, ptr %category.i.i, align 8
  switch i32 %7, label %if.end21.i.i [
    i32 2, label %if.then3.i.i
    i32 1, label %if.then8.i.i
    i32 0, label %if.then13.i.i
  ]

if.then3.i.i:
  %call4.i.i = call fastcc i1 @push_array(ptr nonnull %frame, ptr nonnull %pattern.021.i, ptr %3)
  %add.ptr.i.i = getelementptr inbounds nuw i8, ptr %pattern.021.i, i64 40
  %cond.i.i = select i1 %call4.i.i, ptr %add.ptr.i.i, ptr null
  br label %push.exit.i

if.then8.i.i:
  %call9.i.i = call fastcc ptr @push_items(ptr nonnull %frame, ptr nonnull %pattern.021.i, ptr %3)
  br label %push.exit.i

if.then13.i.i:
  %object14.i.i = getelementptr inbounds nuw i8, ptr %pattern.021.i, i64 8
  %8 = load ptr, ptr %object14.i.i, align 8
  %cmp15.i.i = icmp eq ptr %3, %8
  %add.ptr17.i.i = getelementptr inbounds nuw i8, ptr %pattern.021.i, i64 40
  %cond20.i.i = select i1 %cmp15.i.i, ptr %add.ptr17.i.i, ptr null
  br label %push.exit.i

if.end21.i.i:
  %9 = load i32, ptr %frame, align 8
  %inc.i.i = add nsw i32 %9, 1
  store i32 %inc.i.i, ptr %frame, align 8
  %idxprom.i.i = sext i32 %9 to i64
  %arrayidx.i.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i.i, i64 %idxprom.i.i
  switch i32 %7, label %cond.false47.i.i [
    i32 5, label %cond.true24.i.i
    i32 4, label %cond.true30.i.i
    i32 3, label %cond.true37.i.i
    i32 7, label %cond.true44.i.i
  ]

cond.true24.i.i:
  %call25.i.i = call i1 @pack_float(ptr %3, ptr nonnull %arrayidx.i.i) #8
  br label %cond.end57.i.i

cond.true30.i.i:
  %call31.i.i = call i1 @pack_int(ptr %3, ptr nonnull %arrayidx.i.i) #8
  br label %cond.end57.i.i

cond.true37.i.i:
  %call38.i.i = call i1 @pack_bool(ptr %3, ptr nonnull %arrayidx.i.i) #8
  br label %cond.end57.i.i

cond.true44.i.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i.i) #8
  %call.i.i = call ptr @PyUnicode_AsUTF8AndSize(ptr %3, ptr nonnull %size.i.i) #8
  %tobool.not.i16.i = icmp eq ptr %call.i.i, null
  br i1 %tobool.not.i16.i, label %if.then.i.i, label %land.rhs.critedge.i.i

if.then.i.i:
  call void @PyErr_Clear() #8
  store i32 8, ptr %arrayidx.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 8
  store ptr null, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 8
  br label %pack_string.exit.i

land.rhs.critedge.i.i:
  store i32 8, ptr %arrayidx.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.c.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.c.i.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.c.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i, i64 8
  store ptr %call.i.i, ptr %.compoundliteral.sroa.3.0..sroa_idx.c.i.i, align 8
  %call2.i.i = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %call.i.i) #8
  %10 = load i64, ptr %size.i.i, align 8
  %cmp.i.i = icmp eq i64 %call2.i.i, %10
  br label %pack_string.exit.i

pack_string.exit.i:
  %11 = phi i1 [ false, %if.then.i.i ], [ %cmp.i.i, %land.rhs.critedge.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i.i) #8
  br label %cond.end57.i.i

cond.false47.i.i:
  %12 = load i64, ptr @header_size, align 8
  %add.ptr.i.i17.i = getelementptr inbounds i8, ptr %3, i64 %12
  %arrayidx.i18.i = getelementptr inbounds i8, ptr %add.ptr.i.i17.i, i64 -8
  %13 = load ptr, ptr %arrayidx.i18.i, align 8
  %call49.i.i = call i1 @pack_number_of_type(ptr %3, ptr %13, ptr nonnull %arrayidx.i.i) #8
  br label %cond.end57.i.i

cond.end57.i.i:
  %cond58.in.i.i = phi i1 [ %call25.i.i, %cond.true24.i.i ], [ %call31.i.i, %cond.true30.i.i ], [ %call38.i.i, %cond.true37.i.i ], [ %11, %pack_string.exit.i ], [ %call49.i.i, %cond.false47.i.i ]
  %add.ptr62.i.i = getelementptr inbounds nuw i8, ptr %pattern.021.i, i64 40
  %cond65.i.i = select i1 %cond58.in.i.i, ptr %add.ptr62.i.i, ptr null
  br label %push.exit.i

push.exit.i:
  %retval.0.i.i = phi ptr [ %cond65.i.i, %cond.end57.i.i ], [ %cond.i.i, %if.then3.i.i ], [ %call9.i.i, %if.then8.i.i ], [ %cond20.i.i, %if.then13.i.i ], [ null, %land.lhs.true.i.i ]
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %tobool.i = icmp ne ptr %retval.0.i.i, null
  %cmp5.i = icmp sgt i64 %count, %indvars.iv.next.i
  %14 = select i1 %tobool.i, i1 %cmp5.i, i1 false
  br i1 %14, label %for.body.i, label %matches.exit, !llvm.loop !3

matches.exit:
  %tobool.lcssa.i = phi i1 [ %tobool19.i, %cond.end.i ], [ %tobool.i, %push.exit.i ]
  br i1 %tobool.lcssa.i, label %if.then, label %while.body

while.body:
  %version.0 = load ptr, ptr %version.039, align 8
  %tobool.not = icmp eq ptr %version.0, null
  br i1 %tobool.not, label %if.end10, label %land.rhs, !llvm.loop !6

if.then:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  %15 = load i32, ptr %frame, align 8
  %returns_directly.i = getelementptr inbounds nuw i8, ptr %version.039, i64 40
  %16 = load i8, ptr %returns_directly.i, align 8, !range !7, !noundef !8
  %loadedv.i = trunc nuw i8 %16 to i1
  br i1 %loadedv.i, label %if.end.i, label %if.then.i

if.then.i:
  %value.i.i = getelementptr inbounds nuw i8, ptr %version.039, i64 24
  %value_nodes.i.i = getelementptr inbounds nuw i8, ptr %version.039, i64 36
  %17 = load i32, ptr %value_nodes.i.i, align 4
  %cmp25.i.i = icmp sgt i32 %17, 0
  br i1 %cmp25.i.i, label %for.body.lr.ph.i.i, label %if.end.i

for.body.lr.ph.i.i:
  %18 = load ptr, ptr %value.i.i, align 8
  %words2.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 2312
  %tensors.i.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %slots.i.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  br label %for.body.i.i

for.body.i.i:
  %node.026.i.i = phi ptr [ %18, %for.body.lr.ph.i.i ], [ %incdec.ptr.i.i, %for.inc.i.i ]
  %category.i.i.i = getelementptr inbounds nuw i8, ptr %node.026.i.i, i64 16
  %19 = load i32, ptr %category.i.i.i, align 8
  %spec.select.i.i.i = icmp ugt i32 %19, 1
  br i1 %spec.select.i.i.i, label %if.end.i.i31, label %for.inc.i.i

if.end.i.i31:
  %20 = load i32, ptr %frame, align 8
  %idxprom.i.i32 = sext i32 %20 to i64
  %arrayidx.i.i33 = getelementptr inbounds [19 x i64], ptr %words2.i.i, i64 %idxprom.i.i32
  %arrayidx3.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i33, i64 144
  store i64 0, ptr %arrayidx.i.i33, align 8
  %size.i.i34 = getelementptr inbounds nuw i8, ptr %node.026.i.i, i64 20
  %21 = load i32, ptr %size.i.i34, align 4
  %mul.i.i = shl nsw i32 %21, 1
  %add.i.i = add nsw i32 %mul.i.i, 2
  %conv.i.i = sext i32 %add.i.i to i64
  store i64 %conv.i.i, ptr %arrayidx3.i.i, align 8
  %22 = load i32, ptr %category.i.i.i, align 8
  %cmp5.i.i = icmp eq i32 %22, 2
  br i1 %cmp5.i.i, label %cond.end.i.i, label %cond.false.i.i

cond.false.i.i:
  %dtype.i.i = getelementptr inbounds nuw i8, ptr %node.026.i.i, i64 24
  %23 = load i32, ptr %dtype.i.i, align 8
  br label %cond.end.i.i

cond.end.i.i:
  %cond.i.i35 = phi i32 [ %23, %cond.false.i.i ], [ 81920, %if.end.i.i31 ]
  %conv9.i.i = zext i1 %cmp5.i.i to i32
  %arrayidx.i.i.i = getelementptr inbounds %struct.DLTensor, ptr %tensors.i.i.i, i64 %idxprom.i.i32
  store ptr %arrayidx.i.i33, ptr %arrayidx.i.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 8
  store i32 1, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 12
  store i32 0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i.i, align 4
  %.compoundliteral.sroa.4.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 16
  store i32 %conv9.i.i, ptr %.compoundliteral.sroa.4.0..sroa_idx.i.i.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 20
  store i32 %cond.i.i35, ptr %.compoundliteral.sroa.5.0..sroa_idx.i.i.i, align 4
  %.compoundliteral.sroa.6.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 24
  store ptr %arrayidx3.i.i, ptr %.compoundliteral.sroa.6.0..sroa_idx.i.i.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i.i.i, i64 32
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.7.0..sroa_idx.i.i.i, i8 0, i64 16, i1 false)
  %24 = load i32, ptr %frame, align 8
  %inc.i.i.i = add nsw i32 %24, 1
  store i32 %inc.i.i.i, ptr %frame, align 8
  %idxprom6.i.i.i = sext i32 %24 to i64
  %arrayidx7.i.i.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i.i.i, i64 %idxprom6.i.i.i
  store i32 7, ptr %arrayidx7.i.i.i, align 8
  %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i.i, i64 4
  store i32 0, ptr %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i.i.i, align 4
  %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i.i.i, i64 8
  store ptr %arrayidx.i.i.i, ptr %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i.i.i, align 8
  br label %for.inc.i.i

for.inc.i.i:
  %incdec.ptr.i.i = getelementptr inbounds nuw i8, ptr %node.026.i.i, i64 40
  %25 = load ptr, ptr %value.i.i, align 8
  %26 = load i32, ptr %value_nodes.i.i, align 4
  %idx.ext.i.i = sext i32 %26 to i64
  %add.ptr.i.i29 = getelementptr inbounds %struct.Pattern, ptr %25, i64 %idx.ext.i.i
  %cmp.i.i30 = icmp ult ptr %incdec.ptr.i.i, %add.ptr.i.i29
  br i1 %cmp.i.i30, label %for.body.i.i, label %if.end.i, !llvm.loop !9

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %result.i) #8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %result.i, i8 0, i64 16, i1 false)
  %entry1.i = getelementptr inbounds nuw i8, ptr %version.039, i64 8
  %27 = load ptr, ptr %entry1.i, align 8
  %slots.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %28 = load i32, ptr %frame, align 8
  %call.i = call i32 @invoke(ptr %27, ptr nonnull %slots.i, i32 %28, ptr nonnull %result.i) #8
  %cmp.i25 = icmp eq i32 %call.i, 0
  br i1 %cmp.i25, label %if.then3.i, label %if.end11.i

if.then3.i:
  %29 = load i8, ptr %returns_directly.i, align 8, !range !7, !noundef !8
  %loadedv5.i = trunc nuw i8 %29 to i1
  %result..i = select i1 %loadedv5.i, ptr %result.i, ptr null
  store ptr %frame, ptr %.compoundliteral.i, align 8
  %arguments7.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  store i32 %15, ptr %arguments7.i, align 8
  %30 = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 12
  store i32 0, ptr %30, align 4
  %direct8.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 16
  store ptr %result..i, ptr %direct8.i, align 8
  %node.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 24
  %value9.i = getelementptr inbounds nuw i8, ptr %version.039, i64 24
  %31 = load ptr, ptr %value9.i, align 8
  store ptr %31, ptr %node.i, align 8
  %slot.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 32
  store i32 %15, ptr %slot.i, align 8
  %32 = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 36
  store i32 0, ptr %32, align 4
  %call10.i = call fastcc ptr @build_value(ptr %.compoundliteral.i)
  br label %if.end11.i

if.end11.i:
  %value.0.i = phi ptr [ %call10.i, %if.then3.i ], [ null, %if.end.i ]
  %33 = load i32, ptr %frame, align 8
  %cmp12.i.i = icmp slt i32 %15, %33
  br i1 %cmp12.i.i, label %for.body.lr.ph.i23.i, label %run.exit

for.body.lr.ph.i23.i:
  %tensors.i.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %34 = sext i32 %15 to i64
  br label %for.body.i24.i

for.body.i24.i:
  %indvars.iv.i.i = phi i64 [ %34, %for.body.lr.ph.i23.i ], [ %indvars.iv.next.i.i, %if.end.i26.i ]
  %arrayidx.i25.i = getelementptr inbounds %struct.DLTensor, ptr %tensors.i.i, i64 %indvars.iv.i.i
  %ndim.i.i = getelementptr inbounds nuw i8, ptr %arrayidx.i25.i, i64 16
  %35 = load i32, ptr %ndim.i.i, align 8
  %tobool.not.i.i26 = icmp eq i32 %35, 0
  br i1 %tobool.not.i.i26, label %if.end.i26.i, label %land.lhs.true.i.i27

land.lhs.true.i.i27:
  %36 = load ptr, ptr %arrayidx.i25.i, align 8
  %37 = load ptr, ptr %36, align 8
  %tobool4.not.i.i = icmp eq ptr %37, null
  br i1 %tobool4.not.i.i, label %if.end.i26.i, label %if.then.i.i28

if.then.i.i28:
  call void @__xdsl_tir_drop(ptr nonnull %37) #8
  br label %if.end.i26.i

if.end.i26.i:
  %indvars.iv.next.i.i = add nsw i64 %indvars.iv.i.i, 1
  %38 = load i32, ptr %frame, align 8
  %39 = sext i32 %38 to i64
  %cmp.i27.i = icmp slt i64 %indvars.iv.next.i.i, %39
  br i1 %cmp.i27.i, label %for.body.i24.i, label %run.exit, !llvm.loop !10

run.exit:
  call void @llvm.lifetime.end.p0(ptr nonnull %result.i) #8
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  %tobool6.not = icmp eq ptr %value.0.i, null
  br i1 %tobool6.not, label %lor.lhs.false, label %cleanup13

lor.lhs.false:
  %call7 = call i32 @PyErr_ExceptionMatches(ptr nonnull @Refused) #8
  %tobool8.not = icmp eq i32 %call7, 0
  br i1 %tobool8.not, label %cleanup13, label %if.end

if.end:
  call void @PyErr_Clear() #8
  br label %if.end10

if.end10:
  %call11 = call ptr @PyTuple_GetItem(ptr %self, i64 1) #8
  %call12 = call ptr @PyObject_Vectorcall(ptr %call11, ptr %arguments, i64 %count, ptr %keywords) #8
  br label %cleanup13

cleanup13:
  %retval.1 = phi ptr [ %call12, %if.end10 ], [ %value.0.i, %run.exit ], [ null, %lor.lhs.false ]
  call void @llvm.lifetime.end.p0(ptr nonnull %frame) #8
  ret ptr %retval.1
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare ptr @PyByteArray_AsString(ptr) local_unnamed_addr #2

declare ptr @PyTuple_GetItem(ptr, i64) local_unnamed_addr #2

declare i32 @PyErr_ExceptionMatches(ptr) local_unnamed_addr #2

declare void @PyErr_Clear() local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare ptr @PyObject_Vectorcall(ptr, ptr, i64, ptr) local_unnamed_addr #2

define i1 @set_up_trampoline(i64 %object_size, ptr %api, ptr readonly captures(none) %matrix, ptr readonly captures(address) %dtype, ptr readonly captures(none) %told, i32 %flags) local_unnamed_addr #0 {
entry:
  %slots = alloca [3 x %struct.PyType_Slot], align 16
  %spec = alloca %struct.PyType_Spec, align 8
  store i64 %object_size, ptr @header_size, align 8
  store ptr %api, ptr @numpy, align 8
  %add.ptr.i.i = getelementptr inbounds i8, ptr %matrix, i64 %object_size
  %arrayidx.i.i = getelementptr inbounds i8, ptr %add.ptr.i.i, i64 -8
  %0 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp.not.i = icmp eq ptr %0, @ndarray
  br i1 %cmp.not.i, label %lor.lhs.false.i, label %return

lor.lhs.false.i:
  %1 = load ptr, ptr %add.ptr.i.i, align 8
  %2 = load ptr, ptr %told, align 8
  %cmp3.not.i = icmp eq ptr %1, %2
  br i1 %cmp3.not.i, label %lor.lhs.false4.i, label %return

lor.lhs.false4.i:
  %rank.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 8
  %3 = load i32, ptr %rank.i, align 8
  %ndim.i = getelementptr inbounds nuw i8, ptr %told, i64 16
  %4 = load i32, ptr %ndim.i, align 8
  %cmp5.not.i = icmp eq i32 %3, %4
  br i1 %cmp5.not.i, label %lor.lhs.false6.i, label %return

lor.lhs.false6.i:
  %dtype7.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 40
  %5 = load ptr, ptr %dtype7.i, align 8
  %cmp8.not.i = icmp eq ptr %5, %dtype
  br i1 %cmp8.not.i, label %lor.lhs.false9.i, label %return

lor.lhs.false9.i:
  %flags10.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 48
  %6 = load i32, ptr %flags10.i, align 8
  %cmp11.not.i = icmp eq i32 %6, %flags
  br i1 %cmp11.not.i, label %if.end.i, label %return

if.end.i:
  %add.ptr.i62.i = getelementptr inbounds i8, ptr %dtype, i64 %object_size
  %number.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 12
  %7 = load i32, ptr %number.i, align 4
  %cmp13.not.i = icmp eq i32 %7, 11
  br i1 %cmp13.not.i, label %lor.lhs.false14.i, label %return

lor.lhs.false14.i:
  %byte_order.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 10
  %8 = load i8, ptr %byte_order.i, align 2
  %cmp15.not.i = icmp eq i8 %8, 61
  br i1 %cmp15.not.i, label %lor.lhs.false17.i, label %return

lor.lhs.false17.i:
  %size.i = getelementptr inbounds nuw i8, ptr %add.ptr.i62.i, i64 24
  %9 = load i64, ptr %size.i, align 8
  %cmp18.not.i = icmp eq i64 %9, 4
  br i1 %cmp18.not.i, label %for.cond.preheader.i, label %return

for.cond.preheader.i:
  %strides.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 24
  %cmp23.not63.i = icmp slt i32 %3, 1
  br i1 %cmp23.not63.i, label %if.end, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %shape.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 16
  %10 = load ptr, ptr %shape.i, align 8
  %shape25.i = getelementptr inbounds nuw i8, ptr %told, i64 24
  %11 = load ptr, ptr %shape25.i, align 8
  %strides33.i = getelementptr inbounds nuw i8, ptr %told, i64 32
  %wide.trip.count.i = zext nneg i32 %3 to i64
  br label %for.body.i

for.cond.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %if.end, label %for.body.i, !llvm.loop !11

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.cond.i ]
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %10, i64 %indvars.iv.i
  %12 = load i64, ptr %arrayidx.i, align 8
  %arrayidx27.i = getelementptr inbounds nuw i64, ptr %11, i64 %indvars.iv.i
  %13 = load i64, ptr %arrayidx27.i, align 8
  %cmp28.not.i = icmp eq i64 %12, %13
  br i1 %cmp28.not.i, label %lor.lhs.false30.i, label %return

lor.lhs.false30.i:
  %14 = load ptr, ptr %strides.i, align 8
  %arrayidx32.i = getelementptr inbounds nuw i64, ptr %14, i64 %indvars.iv.i
  %15 = load i64, ptr %arrayidx32.i, align 8
  %16 = load ptr, ptr %strides33.i, align 8
  %arrayidx35.i = getelementptr inbounds nuw i64, ptr %16, i64 %indvars.iv.i
  %17 = load i64, ptr %arrayidx35.i, align 8
  %mul.i = shl nsw i64 %17, 2
  %cmp37.not.i = icmp eq i64 %15, %mul.i
  br i1 %cmp37.not.i, label %for.cond.i, label %return

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %slots) #8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(48) %slots, ptr noundef nonnull align 16 dereferenceable(48) @__const.set_up_trampoline.slots, i64 48, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %spec) #8
  store ptr @.str, ptr %spec, align 8
  %basicsize = getelementptr inbounds nuw i8, ptr %spec, i64 8
  %18 = trunc i64 %object_size to i32
  %conv = add i32 %18, 24
  store i32 %conv, ptr %basicsize, align 8
  %itemsize = getelementptr inbounds nuw i8, ptr %spec, i64 12
  store i32 0, ptr %itemsize, align 4
  %flags1 = getelementptr inbounds nuw i8, ptr %spec, i64 16
  store i32 128, ptr %flags1, align 8
  %19 = getelementptr inbounds nuw i8, ptr %spec, i64 20
  store i32 0, ptr %19, align 4
  %slots2 = getelementptr inbounds nuw i8, ptr %spec, i64 24
  store ptr %slots, ptr %slots2, align 8
  %call3 = call ptr @PyType_FromSpec(ptr nonnull %spec) #8
  store ptr %call3, ptr @allocation_type, align 8
  %tobool = icmp ne ptr %call3, null
  call void @llvm.lifetime.end.p0(ptr nonnull %spec) #8
  call void @llvm.lifetime.end.p0(ptr nonnull %slots) #8
  br label %return

return:
  %retval.0 = phi i1 [ %tobool, %if.end ], [ false, %lor.lhs.false9.i ], [ false, %entry ], [ false, %lor.lhs.false17.i ], [ false, %if.end.i ], [ false, %lor.lhs.false14.i ], [ false, %lor.lhs.false.i ], [ false, %lor.lhs.false4.i ], [ false, %lor.lhs.false6.i ], [ false, %for.body.i ], [ false, %lor.lhs.false30.i ]
  ret i1 %retval.0
}

define internal void @free_allocation(ptr %self) #0 {
entry:
  %0 = load i64, ptr @header_size, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %self, i64 %0
  %1 = load ptr, ptr %add.ptr.i, align 8
  tail call void @__xdsl_tir_drop(ptr %1) #8
  tail call void @PyObject_Free(ptr %self) #8
  %2 = load ptr, ptr @allocation_type, align 8
  tail call void @Py_DecRef(ptr %2) #8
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
  %call3 = tail call i32 @PyBuffer_FillInfo(ptr %view, ptr %self, ptr %1, i64 %sub, i32 0, i32 %flags) #8
  ret i32 %call3
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

declare ptr @PyType_FromSpec(ptr) local_unnamed_addr #2

define internal fastcc noundef i1 @push_array(ptr nonnull %frame, ptr nonnull readonly captures(none) %pattern, ptr %object) unnamed_addr #5 {
entry:
  %0 = load i64, ptr @header_size, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %object, i64 %0
  %rank = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 8
  %1 = load i32, ptr %rank, align 8
  %size = getelementptr inbounds nuw i8, ptr %pattern, i64 20
  %2 = load i32, ptr %size, align 4
  %cmp.not = icmp eq i32 %1, %2
  br i1 %cmp.not, label %lor.lhs.false, label %cleanup52

lor.lhs.false:
  %flags = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 48
  %3 = load i32, ptr %flags, align 8
  %flags1 = getelementptr inbounds nuw i8, ptr %pattern, i64 32
  %4 = load i32, ptr %flags1, align 8
  %and = and i32 %4, %3
  %cmp3.not = icmp eq i32 %and, %4
  br i1 %cmp3.not, label %if.end, label %cleanup52

if.end:
  %dtype = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 40
  %5 = load ptr, ptr %dtype, align 8
  %object4 = getelementptr inbounds nuw i8, ptr %pattern, i64 8
  %6 = load ptr, ptr %object4, align 8
  %cmp5.not = icmp eq ptr %5, %6
  br i1 %cmp5.not, label %if.end17, label %land.lhs.true

land.lhs.true:
  %add.ptr.i.i = getelementptr inbounds i8, ptr %5, i64 %0
  %number1.i = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 12
  %7 = load i32, ptr %number1.i, align 4
  %cmp.i = icmp eq i32 %7, 9
  %cmp2.i = icmp eq i32 %7, 10
  %cond.i = select i1 %cmp2.i, i32 8, i32 %7
  %cond6.i = select i1 %cmp.i, i32 7, i32 %cond.i
  %add.ptr.i.i88 = getelementptr inbounds i8, ptr %6, i64 %0
  %number1.i89 = getelementptr inbounds nuw i8, ptr %add.ptr.i.i88, i64 12
  %8 = load i32, ptr %number1.i89, align 4
  %cmp.i90 = icmp eq i32 %8, 9
  %cmp2.i91 = icmp eq i32 %8, 10
  %cond.i92 = select i1 %cmp2.i91, i32 8, i32 %8
  %cond6.i93 = select i1 %cmp.i90, i32 7, i32 %cond.i92
  %cmp10.not = icmp eq i32 %cond6.i, %cond6.i93
  br i1 %cmp10.not, label %lor.lhs.false11, label %cleanup52

lor.lhs.false11:
  %byte_order = getelementptr inbounds nuw i8, ptr %add.ptr.i.i, i64 10
  %9 = load i8, ptr %byte_order, align 2
  %cmp14 = icmp eq i8 %9, 62
  br i1 %cmp14, label %cleanup52, label %if.end17

if.end17:
  %dtype18 = getelementptr inbounds nuw i8, ptr %pattern, i64 24
  %10 = load i32, ptr %dtype18, align 8
  %shr.i = lshr i32 %10, 11
  %and.i = and i32 %shr.i, 31
  %conv.i = zext nneg i32 %and.i to i64
  %and.i95 = and i32 %3, 1
  %tobool.not.i = icmp eq i32 %and.i95, 0
  br i1 %tobool.not.i, label %if.end.i, label %order_of.exit

if.end.i:
  %strides.i = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 24
  %11 = load ptr, ptr %strides.i, align 8
  %12 = sext i32 %1 to i64
  %13 = getelementptr i64, ptr %11, i64 %12
  %arrayidx.i = getelementptr i8, ptr %13, i64 -8
  %14 = load i64, ptr %arrayidx.i, align 8
  %cmp.i96 = icmp eq i64 %14, %conv.i
  br i1 %cmp.i96, label %order_of.exit, label %if.end2.i

if.end2.i:
  %15 = load i64, ptr %11, align 8
  %cmp5.i = icmp eq i64 %15, %conv.i
  %cond.i97 = select i1 %cmp5.i, i32 2, i32 3
  br label %order_of.exit

order_of.exit:
  %retval.0.i = phi i32 [ %cond.i97, %if.end2.i ], [ 0, %if.end17 ], [ 1, %if.end.i ]
  %order21 = getelementptr inbounds nuw i8, ptr %pattern, i64 28
  %16 = load i32, ptr %order21, align 4
  %cmp22.not = icmp eq i32 %16, %retval.0.i
  %cmp26.not = icmp eq i32 %16, -1
  %or.cond = or i1 %cmp22.not, %cmp26.not
  br i1 %or.cond, label %if.end29, label %cleanup52

if.end29:
  %words = getelementptr inbounds nuw i8, ptr %frame, i64 2312
  %17 = load i32, ptr %frame, align 8
  %idxprom = sext i32 %17 to i64
  %arrayidx = getelementptr inbounds [19 x i64], ptr %words, i64 %idxprom
  %idx.ext = sext i32 %1 to i64
  %add.ptr = getelementptr inbounds i64, ptr %arrayidx, i64 %idx.ext
  %18 = load i32, ptr %rank, align 8
  %cmp3299 = icmp sgt i32 %18, 0
  br i1 %cmp3299, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %shape34 = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 16
  %strides39 = getelementptr inbounds nuw i8, ptr %add.ptr.i, i64 24
  %19 = tail call range(i64 0, 65) i64 @llvm.cttz.i64(i64 %conv.i, i1 true)
  br label %for.body

for.cond.cleanup:
  %arrays = getelementptr inbounds nuw i8, ptr %frame, i64 520
  %20 = load i32, ptr %frame, align 8
  %idxprom45 = sext i32 %20 to i64
  %arrayidx46 = getelementptr inbounds ptr, ptr %arrays, i64 %idxprom45
  store ptr %object, ptr %arrayidx46, align 8
  %21 = load ptr, ptr %add.ptr.i, align 8
  %22 = load i32, ptr %dtype18, align 8
  %23 = load i32, ptr %rank, align 8
  %cmp49 = icmp eq i32 %retval.0.i, 0
  %cond = select i1 %cmp49, ptr null, ptr %add.ptr
  %tensors.i = getelementptr inbounds nuw i8, ptr %frame, i64 776
  %24 = load i32, ptr %frame, align 8
  %idxprom.i = sext i32 %24 to i64
  %arrayidx.i98 = getelementptr inbounds %struct.DLTensor, ptr %tensors.i, i64 %idxprom.i
  store ptr %21, ptr %arrayidx.i98, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 8
  store i32 1, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 12
  store i32 0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 4
  %.compoundliteral.sroa.4.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 16
  store i32 %23, ptr %.compoundliteral.sroa.4.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 20
  store i32 %22, ptr %.compoundliteral.sroa.5.0..sroa_idx.i, align 4
  %.compoundliteral.sroa.6.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 24
  store ptr %arrayidx, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 32
  store ptr %cond, ptr %.compoundliteral.sroa.7.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.8.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i98, i64 40
  store i64 0, ptr %.compoundliteral.sroa.8.0..sroa_idx.i, align 8
  %slots.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %25 = load i32, ptr %frame, align 8
  %inc.i = add nsw i32 %25, 1
  store i32 %inc.i, ptr %frame, align 8
  %idxprom6.i = sext i32 %25 to i64
  %arrayidx7.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i, i64 %idxprom6.i
  store i32 7, ptr %arrayidx7.i, align 8
  %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i, i64 4
  store i32 0, ptr %.compoundliteral8.sroa.2.0.arrayidx7.sroa_idx.i, align 4
  %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx7.i, i64 8
  store ptr %arrayidx.i98, ptr %.compoundliteral8.sroa.3.0.arrayidx7.sroa_idx.i, align 8
  br label %cleanup52

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %for.body ]
  %26 = load ptr, ptr %shape34, align 8
  %arrayidx36 = getelementptr inbounds nuw i64, ptr %26, i64 %indvars.iv
  %27 = load i64, ptr %arrayidx36, align 8
  %arrayidx38 = getelementptr inbounds nuw i64, ptr %arrayidx, i64 %indvars.iv
  store i64 %27, ptr %arrayidx38, align 8
  %28 = load ptr, ptr %strides39, align 8
  %arrayidx41 = getelementptr inbounds nuw i64, ptr %28, i64 %indvars.iv
  %29 = load i64, ptr %arrayidx41, align 8
  %shr = ashr i64 %29, %19
  %arrayidx43 = getelementptr inbounds nuw i64, ptr %add.ptr, i64 %indvars.iv
  store i64 %shr, ptr %arrayidx43, align 8
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %30 = load i32, ptr %rank, align 8
  %31 = sext i32 %30 to i64
  %cmp32 = icmp slt i64 %indvars.iv.next, %31
  br i1 %cmp32, label %for.body, label %for.cond.cleanup, !llvm.loop !12

cleanup52:
  %retval.1 = phi i1 [ false, %land.lhs.true ], [ false, %entry ], [ false, %lor.lhs.false ], [ false, %lor.lhs.false11 ], [ true, %for.cond.cleanup ], [ false, %order_of.exit ]
  ret i1 %retval.1
}

define internal fastcc ptr @push_items(ptr nonnull %frame, ptr nonnull %pattern, ptr %tuple) unnamed_addr #0 {
entry:
  %size.i = alloca i64, align 8
  %size = getelementptr inbounds nuw i8, ptr %pattern, i64 20
  %0 = load i32, ptr %size, align 4
  %call = tail call i64 @PyTuple_Size(ptr %tuple) #8
  %conv = sext i32 %0 to i64
  %cmp.not = icmp eq i64 %call, %conv
  br i1 %cmp.not, label %if.end, label %cleanup

if.end:
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %pattern, i64 40
  %cmp219 = icmp sgt i32 %0, 0
  br i1 %cmp219, label %for.body.lr.ph, label %cleanup

for.body.lr.ph:
  %slots.i = getelementptr inbounds nuw i8, ptr %frame, i64 8
  %1 = zext nneg i32 %0 to i64
  br label %for.body

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %push.exit ]
  %pattern.addr.020 = phi ptr [ %incdec.ptr, %for.body.lr.ph ], [ %retval.0.i, %push.exit ]
  %call5 = call ptr @PyTuple_GetItem(ptr %tuple, i64 %indvars.iv) #8
  %2 = load ptr, ptr %pattern.addr.020, align 8
  %tobool.not.i = icmp eq ptr %2, null
  br i1 %tobool.not.i, label %if.end.i, label %land.lhs.true.i

land.lhs.true.i:
  %3 = load i64, ptr @header_size, align 8
  %add.ptr.i.i = getelementptr inbounds i8, ptr %call5, i64 %3
  %arrayidx.i15 = getelementptr inbounds i8, ptr %add.ptr.i.i, i64 -8
  %4 = load ptr, ptr %arrayidx.i15, align 8
  %cmp.not.i = icmp eq ptr %2, %4
  br i1 %cmp.not.i, label %if.end.i, label %push.exit

if.end.i:
  %category.i = getelementptr inbounds nuw i8, ptr %pattern.addr.020, i64 16
  %5 = load i32, ptr %category.i, align 8
  switch i32 %5, label %if.end21.i [
    i32 2, label %if.then3.i
    i32 1, label %if.then8.i
    i32 0, label %if.then13.i
  ]

if.then3.i:
  %call4.i = call fastcc i1 @push_array(ptr nonnull %frame, ptr nonnull %pattern.addr.020, ptr %call5)
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %pattern.addr.020, i64 40
  %cond.i = select i1 %call4.i, ptr %add.ptr.i, ptr null
  br label %push.exit

if.then8.i:
  %call9.i = call fastcc ptr @push_items(ptr nonnull %frame, ptr nonnull %pattern.addr.020, ptr %call5)
  br label %push.exit

if.then13.i:
  %object14.i = getelementptr inbounds nuw i8, ptr %pattern.addr.020, i64 8
  %6 = load ptr, ptr %object14.i, align 8
  %cmp15.i = icmp eq ptr %call5, %6
  %add.ptr17.i = getelementptr inbounds nuw i8, ptr %pattern.addr.020, i64 40
  %cond20.i = select i1 %cmp15.i, ptr %add.ptr17.i, ptr null
  br label %push.exit

if.end21.i:
  %7 = load i32, ptr %frame, align 8
  %inc.i = add nsw i32 %7, 1
  store i32 %inc.i, ptr %frame, align 8
  %idxprom.i = sext i32 %7 to i64
  %arrayidx.i = getelementptr inbounds %struct.TVMFFIAny, ptr %slots.i, i64 %idxprom.i
  %8 = load i32, ptr %category.i, align 8
  switch i32 %8, label %cond.false47.i [
    i32 5, label %cond.true24.i
    i32 4, label %cond.true30.i
    i32 3, label %cond.true37.i
    i32 7, label %cond.true44.i
  ]

cond.true24.i:
  %call25.i = call i1 @pack_float(ptr %call5, ptr nonnull %arrayidx.i) #8
  br label %cond.end57.i

cond.true30.i:
  %call31.i = call i1 @pack_int(ptr %call5, ptr nonnull %arrayidx.i) #8
  br label %cond.end57.i

cond.true37.i:
  %call38.i = call i1 @pack_bool(ptr %call5, ptr nonnull %arrayidx.i) #8
  br label %cond.end57.i

cond.true44.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i) #8
  %call.i = call ptr @PyUnicode_AsUTF8AndSize(ptr %call5, ptr nonnull %size.i) #8
  %tobool.not.i16 = icmp eq ptr %call.i, null
  br i1 %tobool.not.i16, label %if.then.i, label %land.rhs.critedge.i

if.then.i:
  call void @PyErr_Clear() #8
  store i32 8, ptr %arrayidx.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  store ptr null, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  br label %pack_string.exit

land.rhs.critedge.i:
  store i32 8, ptr %arrayidx.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.c.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.c.i, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.c.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  store ptr %call.i, ptr %.compoundliteral.sroa.3.0..sroa_idx.c.i, align 8
  %call2.i = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %call.i) #8
  %9 = load i64, ptr %size.i, align 8
  %cmp.i = icmp eq i64 %call2.i, %9
  br label %pack_string.exit

pack_string.exit:
  %10 = phi i1 [ false, %if.then.i ], [ %cmp.i, %land.rhs.critedge.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i) #8
  br label %cond.end57.i

cond.false47.i:
  %11 = load i64, ptr @header_size, align 8
  %add.ptr.i.i17 = getelementptr inbounds i8, ptr %call5, i64 %11
  %arrayidx.i18 = getelementptr inbounds i8, ptr %add.ptr.i.i17, i64 -8
  %12 = load ptr, ptr %arrayidx.i18, align 8
  %call49.i = call i1 @pack_number_of_type(ptr %call5, ptr %12, ptr nonnull %arrayidx.i) #8
  br label %cond.end57.i

cond.end57.i:
  %cond58.in.i = phi i1 [ %call25.i, %cond.true24.i ], [ %call31.i, %cond.true30.i ], [ %call38.i, %cond.true37.i ], [ %10, %pack_string.exit ], [ %call49.i, %cond.false47.i ]
  %add.ptr62.i = getelementptr inbounds nuw i8, ptr %pattern.addr.020, i64 40
  %cond65.i = select i1 %cond58.in.i, ptr %add.ptr62.i, ptr null
  br label %push.exit

push.exit:
  %retval.0.i = phi ptr [ %cond65.i, %cond.end57.i ], [ %cond.i, %if.then3.i ], [ %call9.i, %if.then8.i ], [ %cond20.i, %if.then13.i ], [ null, %land.lhs.true.i ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %tobool = icmp ne ptr %retval.0.i, null
  %cmp2 = icmp samesign ult i64 %indvars.iv.next, %1
  %13 = select i1 %tobool, i1 %cmp2, i1 false
  br i1 %13, label %for.body, label %cleanup, !llvm.loop !13

cleanup:
  %retval.0 = phi ptr [ null, %entry ], [ %incdec.ptr, %if.end ], [ %retval.0.i, %push.exit ]
  ret ptr %retval.0
}

declare i1 @pack_float(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_int(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_bool(ptr, ptr) local_unnamed_addr #2

declare i1 @pack_number_of_type(ptr, ptr, ptr) local_unnamed_addr #2

declare i64 @llvm.cttz.i64(i64, i1 immarg) #6

declare i64 @PyTuple_Size(ptr) local_unnamed_addr #2

declare ptr @PyUnicode_AsUTF8AndSize(ptr, ptr) local_unnamed_addr #2

declare i64 @strlen(ptr captures(none)) local_unnamed_addr #7

declare i32 @invoke(ptr, ptr, i32, ptr) local_unnamed_addr #2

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
  tail call void @Py_IncRef(ptr %2) #8
  br label %cleanup32

if.then4:
  %size = getelementptr inbounds nuw i8, ptr %0, i64 20
  %3 = load i32, ptr %size, align 4
  %conv = sext i32 %3 to i64
  %call5 = tail call ptr @PyTuple_New(i64 %conv) #8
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
  tail call void @Py_DecRef(ptr nonnull %call5) #8
  br label %cleanup

if.end12:
  %call14 = tail call i32 @PyTuple_SetItem(ptr nonnull %call5, i64 %indvars.iv74, ptr nonnull %call9) #8
  br label %cleanup

cleanup:
  br i1 %tobool10.not.not, label %cleanup32, label %land.rhs

if.end18:
  %direct = getelementptr inbounds nuw i8, ptr %builder, i64 16
  %7 = load ptr, ptr %direct, align 8
  %tobool19.not = icmp eq ptr %7, null
  br i1 %tobool19.not, label %if.end23, label %if.then20

if.then20:
  %call22 = tail call ptr @__xdsl_tir_to_python(ptr nonnull %7) #8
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
  %span.sroa.0.0.i.i = phi i64 [ %span.sroa.0.1.i.i, %cleanup.i.i ], [ %15, %cond.true ]
  %span.sroa.5.0.i.i = phi i64 [ %span.sroa.5.1.i.i, %cleanup.i.i ], [ %add.i.i, %cond.true ]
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
  %cmp9.i.i = icmp slt i64 %mul8.i.i, 0
  %.sroa.speculated.i.i = select i1 %cmp9.i.i, i64 %span.sroa.0.0.i.i, i64 %span.sroa.5.0.i.i
  %add16.i.i = add i64 %.sroa.speculated.i.i, %mul8.i.i
  %add16.span.sroa.0.0.i.i = select i1 %cmp9.i.i, i64 %add16.i.i, i64 %span.sroa.0.0.i.i
  %span.sroa.5.0.add16.i.i = select i1 %cmp9.i.i, i64 %span.sroa.5.0.i.i, i64 %add16.i.i
  br label %cleanup.i.i

cleanup.i.i:
  %span.sroa.0.1.i.i = phi i64 [ %add16.span.sroa.0.0.i.i, %if.end.i.i ], [ %span.sroa.0.0.i.i, %for.body.i.i ]
  %span.sroa.5.1.i.i = phi i64 [ %span.sroa.5.0.add16.i.i, %if.end.i.i ], [ %span.sroa.5.0.i.i, %for.body.i.i ]
  %retval.sroa.0.1.i.i = phi i64 [ %retval.sroa.0.0.i.i, %if.end.i.i ], [ %15, %for.body.i.i ]
  %retval.sroa.3.1.i.i = phi i64 [ %retval.sroa.3.0.i.i, %if.end.i.i ], [ %15, %for.body.i.i ]
  br i1 %cmp4.not.i.i, label %span_of.exit.i, label %for.cond.i.i, !llvm.loop !14

span_of.exit.i:
  %spec.select47.i.i = phi i64 [ %retval.sroa.3.1.i.i, %cleanup.i.i ], [ %span.sroa.5.0.i.i, %for.cond.i.i ]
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
  %call6.i = tail call ptr @PyType_GenericAlloc(ptr %23, i64 0) #8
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
  store i64 %spec.select47.i.i, ptr %.compoundliteral.sroa.2.sroa.2.0..compoundliteral.sroa.2.0.call9.sroa_idx.sroa_idx.i, align 8
  store ptr null, ptr %arrayidx, align 8
  %object.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  %26 = load ptr, ptr %object.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i68.i) #8
  %cmp27.i.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i.i, label %for.body.i76.i, label %for.cond.cleanup.i.i

for.cond.cleanup.i.i:
  %27 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i.i = getelementptr inbounds nuw i8, ptr %27, i64 752
  %28 = load ptr, ptr %NewFromDescr.i.i, align 8
  tail call void @Py_IncRef(ptr %26) #8
  %call7.i.i = call ptr %28(ptr nonnull @ndarray, ptr %26, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i68.i, ptr %13, i32 1024, ptr null) #8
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
  br i1 %exitcond.not.i.i, label %for.cond.cleanup.i.i, label %for.body.i76.i, !llvm.loop !15

land.lhs.true.i.i:
  %30 = load ptr, ptr @numpy, align 8
  %SetBaseObject.i.i = getelementptr inbounds nuw i8, ptr %30, i64 2256
  %31 = load ptr, ptr %SetBaseObject.i.i, align 8
  %call9.i.i = call i32 %31(ptr nonnull %call7.i.i, ptr nonnull %call6.i) #8
  %cmp10.i.i = icmp slt i32 %call9.i.i, 0
  br i1 %cmp10.i.i, label %wrap.exit.i.sink.split, label %wrap.exit.i

wrap.exit.i.sink.split:
  %call7.i.i.sink = phi ptr [ %call6.i, %for.cond.cleanup.i.i ], [ %call7.i.i, %land.lhs.true.i.i ]
  call void @Py_DecRef(ptr nonnull %call7.i.i.sink) #8
  br label %wrap.exit.i

wrap.exit.i:
  %retval.0.i.i = phi ptr [ %call7.i.i, %land.lhs.true.i.i ], [ null, %wrap.exit.i.sink.split ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i68.i) #8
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
  br i1 %cmp.i96.i, label %for.end.i.i, label %for.body.i86.i, !llvm.loop !16

for.end.i.i:
  %41 = load ptr, ptr %arrayidx.i, align 8
  %cmp17.i.i = icmp eq ptr %13, %41
  br i1 %cmp17.i.i, label %if.then18.i, label %for.inc.i

if.then18.i:
  %arrays.i = getelementptr inbounds nuw i8, ptr %8, i64 520
  %arrayidx20.i = getelementptr inbounds nuw ptr, ptr %arrays.i, i64 %indvars.iv.i
  %42 = load ptr, ptr %arrayidx20.i, align 8
  tail call void @Py_IncRef(ptr %42) #8
  br label %cleanup23.i

for.inc.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %cleanup23.i, label %for.body.i, !llvm.loop !17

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
  %span.sroa.0.0.i.i.i = phi i64 [ %span.sroa.0.1.i.i.i, %cleanup.i.i.i ], [ %47, %if.end.i106.i ]
  %span.sroa.5.0.i.i.i = phi i64 [ %span.sroa.5.1.i.i.i, %cleanup.i.i.i ], [ %add.i.i.i, %if.end.i106.i ]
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
  %cmp9.i.i.i = icmp slt i64 %mul8.i.i.i, 0
  %.sroa.speculated.i.i.i = select i1 %cmp9.i.i.i, i64 %span.sroa.0.0.i.i.i, i64 %span.sroa.5.0.i.i.i
  %add16.i.i.i = add i64 %.sroa.speculated.i.i.i, %mul8.i.i.i
  %add16.span.sroa.0.0.i.i.i = select i1 %cmp9.i.i.i, i64 %add16.i.i.i, i64 %span.sroa.0.0.i.i.i
  %span.sroa.5.0.add16.i.i.i = select i1 %cmp9.i.i.i, i64 %span.sroa.5.0.i.i.i, i64 %add16.i.i.i
  %mul17.i.i.i = mul nsw i64 %53, %block.0.i.i.i
  br label %cleanup.i.i.i

cleanup.i.i.i:
  %span.sroa.0.1.i.i.i = phi i64 [ %add16.span.sroa.0.0.i.i.i, %if.end.i.i.i ], [ %span.sroa.0.0.i.i.i, %cond.end.i.i.i ]
  %span.sroa.5.1.i.i.i = phi i64 [ %span.sroa.5.0.add16.i.i.i, %if.end.i.i.i ], [ %span.sroa.5.0.i.i.i, %cond.end.i.i.i ]
  %block.1.i.i.i = phi i64 [ %mul17.i.i.i, %if.end.i.i.i ], [ %block.0.i.i.i, %cond.end.i.i.i ]
  %retval.sroa.0.1.i.i.i = phi i64 [ %retval.sroa.0.0.i.i.i, %if.end.i.i.i ], [ %47, %cond.end.i.i.i ]
  %retval.sroa.3.1.i.i.i = phi i64 [ %retval.sroa.3.0.i.i.i, %if.end.i.i.i ], [ %47, %cond.end.i.i.i ]
  br i1 %cmp4.not.i.i.i, label %span_of.exit.i.i, label %for.cond.i.i.i, !llvm.loop !14

span_of.exit.i.i:
  %spec.select47.i.i.i = phi i64 [ %retval.sroa.3.1.i.i.i, %cleanup.i.i.i ], [ %span.sroa.5.0.i.i.i, %for.cond.i.i.i ]
  %spec.select.i.i.i = phi i64 [ %retval.sroa.0.1.i.i.i, %cleanup.i.i.i ], [ %span.sroa.0.0.i.i.i, %for.cond.i.i.i ]
  %sub.i.i = sub i64 %spec.select47.i.i.i, %spec.select.i.i.i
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
  %cmp13.not.i.i = icmp ugt i64 %spec.select47.i.i, %spec.select47.i.i.i
  %or.cond30.i.i = select i1 %or.cond.i.i, i1 true, i1 %cmp13.not.i.i
  br i1 %or.cond30.i.i, label %for.inc.i.i, label %if.then14.i.i

land.lhs.true.critedge.i.i:
  %cmp9.not.old.i.i = icmp ugt i64 %spec.select.i.i.i, %spec.select.i.i
  %cmp13.not.old.i.i = icmp ugt i64 %spec.select47.i.i, %spec.select47.i.i.i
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
  br i1 %exitcond.not.i105.i, label %argument_around.exit.i, label %for.body.i101.i, !llvm.loop !18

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
  tail call void @Py_IncRef(ptr nonnull %best.0.lcssa.i.i) #8
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i110.i) #8
  %cmp27.i112.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i112.i, label %for.body.i136.i, label %for.cond.cleanup.i113.i

for.cond.cleanup.i113.i:
  %61 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i115.i = getelementptr inbounds nuw i8, ptr %61, i64 752
  %62 = load ptr, ptr %NewFromDescr.i115.i, align 8
  tail call void @Py_IncRef(ptr %58) #8
  %call7.i117.i = call ptr %62(ptr nonnull @ndarray, ptr %58, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i110.i, ptr %13, i32 range(i32 0, 1025) %and.i.i, ptr null) #8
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
  br i1 %exitcond.not.i142.i, label %for.cond.cleanup.i113.i, label %for.body.i136.i, !llvm.loop !15

land.lhs.true.i121.i:
  %64 = load ptr, ptr @numpy, align 8
  %SetBaseObject.i122.i = getelementptr inbounds nuw i8, ptr %64, i64 2256
  %65 = load ptr, ptr %SetBaseObject.i122.i, align 8
  %call9.i123.i = call i32 %65(ptr nonnull %call7.i117.i, ptr nonnull %best.0.lcssa.i.i) #8
  %cmp10.i124.i = icmp slt i32 %call9.i123.i, 0
  br i1 %cmp10.i124.i, label %wrap.exit143.i.sink.split, label %wrap.exit143.i

wrap.exit143.i.sink.split:
  %call7.i117.i.sink = phi ptr [ %best.0.lcssa.i.i, %for.cond.cleanup.i113.i ], [ %call7.i117.i, %land.lhs.true.i121.i ]
  call void @Py_DecRef(ptr nonnull %call7.i117.i.sink) #8
  br label %wrap.exit143.i

wrap.exit143.i:
  %retval.0.i126.i = phi ptr [ %call7.i117.i, %land.lhs.true.i121.i ], [ null, %wrap.exit143.i.sink.split ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i110.i) #8
  br label %cleanup32

if.end31.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %strides.i144.i) #8
  %cmp27.i146.i = icmp sgt i32 %12, 0
  br i1 %cmp27.i146.i, label %for.body.i164.i, label %for.cond.cleanup.i147.i

for.cond.cleanup.i147.i:
  %66 = load ptr, ptr @numpy, align 8
  %NewFromDescr.i149.i = getelementptr inbounds nuw i8, ptr %66, i64 752
  %67 = load ptr, ptr %NewFromDescr.i149.i, align 8
  tail call void @Py_IncRef(ptr %58) #8
  %call7.i151.i = call ptr %67(ptr nonnull @ndarray, ptr %58, i32 %12, ptr nonnull %axes.i, ptr nonnull %strides.i144.i, ptr %13, i32 0, ptr null) #8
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
  br i1 %exitcond.not.i170.i, label %for.cond.cleanup.i147.i, label %for.body.i164.i, !llvm.loop !15

if.then.i156.i:
  call void @Py_DecRef(ptr null) #8
  br label %wrap.exit171.i

wrap.exit171.i:
  %retval.0.i155.i = phi ptr [ null, %if.then.i156.i ], [ %call7.i151.i, %for.cond.cleanup.i147.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %strides.i144.i) #8
  %tobool34.not.i = icmp eq ptr %retval.0.i155.i, null
  br i1 %tobool34.not.i, label %cond.end.i, label %cond.true.i

cond.true.i:
  %69 = load ptr, ptr @numpy, align 8
  %NewCopy.i = getelementptr inbounds nuw i8, ptr %69, i64 680
  %70 = load ptr, ptr %NewCopy.i, align 8
  %call35.i = call ptr %70(ptr nonnull %retval.0.i155.i, i32 0) #8
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %call35.i, %cond.true.i ], [ null, %wrap.exit171.i ]
  call void @Py_DecRef(ptr %retval.0.i155.i) #8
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
  %call3.i = tail call ptr @PyLong_FromLongLong(i64 %shr.i) #8
  br label %cleanup32

sw.bb4.i:
  %call5.i = tail call ptr @PyLong_FromUnsignedLongLong(i64 %72) #8
  br label %cleanup32

sw.bb6.i:
  %call7.i = tail call ptr @PyBool_FromLong(i64 %72) #8
  br label %cleanup32

sw.bb8.i:
  %conv9.i = trunc i64 %72 to i32
  %shl10.i = shl i32 %conv9.i, 16
  %75 = bitcast i32 %shl10.i to float
  %conv11.i = fpext float %75 to double
  %call12.i = tail call ptr @PyFloat_FromDouble(double %conv11.i) #8
  br label %cleanup32

sw.default.i:
  switch i32 %and.i.i58, label %cond.false21.i [
    i32 2, label %cond.true.i59
    i32 4, label %cond.true19.i
  ]

cond.true.i59:
  %call15.i = tail call double @PyFloat_Unpack2(ptr nonnull %arrayidx, i32 1) #8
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
  %call24.i = tail call ptr @PyFloat_FromDouble(double %cond23.i) #8
  br label %cleanup32

cleanup32:
  %retval.4 = phi ptr [ %2, %if.then ], [ %call12.i, %sw.bb8.i ], [ %call22, %if.then20 ], [ %cond.i, %cond.end.i ], [ %retval.1.i, %cleanup23.i ], [ null, %if.then.i ], [ %retval.0.i.i, %wrap.exit.i ], [ %retval.0.i126.i, %wrap.exit143.i ], [ %call24.i, %cond.end22.i ], [ %call3.i, %sw.bb.i ], [ %call5.i, %sw.bb4.i ], [ %call7.i, %sw.bb6.i ], [ null, %if.then4 ], [ %call5, %land.rhs.preheader ], [ %call5, %land.rhs ], [ null, %cleanup ]
  ret ptr %retval.4
}

declare ptr @PyTuple_New(i64) local_unnamed_addr #2

declare void @Py_DecRef(ptr) local_unnamed_addr #2

declare i32 @PyTuple_SetItem(ptr, i64, ptr) local_unnamed_addr #2

declare ptr @__xdsl_tir_to_python(ptr) local_unnamed_addr #2

declare void @Py_IncRef(ptr) local_unnamed_addr #2

declare ptr @PyType_GenericAlloc(ptr, i64) local_unnamed_addr #2

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr #2

declare ptr @PyLong_FromUnsignedLongLong(i64) local_unnamed_addr #2

declare ptr @PyBool_FromLong(i64) local_unnamed_addr #2

declare ptr @PyFloat_FromDouble(double) local_unnamed_addr #2

declare double @PyFloat_Unpack2(ptr, i32) local_unnamed_addr #2

declare void @__xdsl_tir_drop(ptr) local_unnamed_addr #2

declare void @PyObject_Free(ptr) local_unnamed_addr #2

declare i32 @PyBuffer_FillInfo(ptr, ptr, ptr, i64, i32, i32) local_unnamed_addr #2

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #8 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = !{i8 0, i8 2}
!8 = !{}
!9 = distinct !{!9, !4, !5}
!10 = distinct !{!10, !4, !5}
!11 = distinct !{!11, !4, !5}
!12 = distinct !{!12, !4, !5}
!13 = distinct !{!13, !4, !5}
!14 = distinct !{!14, !4, !5}
!15 = distinct !{!15, !4, !5}
!16 = distinct !{!16, !4, !5}
!17 = distinct !{!17, !4, !5}
!18 = distinct !{!18, !4, !5}
