; Generated from packed.c by `make support`. Do not edit.

%struct.TVMFFIByteArray = type { ptr, i64 }
%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }

@.str = private unnamed_addr constant [13 x i8] c"RuntimeError\00", align 1
@.str.1 = private unnamed_addr constant [46 x i8] c"%stvm_throw_last_error found no pending error\00", align 1
@.str.2 = private unnamed_addr constant [33 x i8] c"%s'%s' failed, and left no error\00", align 1
@.str.3 = private unnamed_addr constant [52 x i8] c"%s'%s' returned something that is not a value of %s\00", align 1
@.str.4 = private unnamed_addr constant [12 x i8] c"MemoryError\00", align 1
@.str.5 = private unnamed_addr constant [34 x i8] c"%sthere is no memory to call '%s'\00", align 1
@.str.6 = private unnamed_addr constant [11 x i8] c"ValueError\00", align 1
@.str.7 = private unnamed_addr constant [35 x i8] c"%sthere is no packed function '%s'\00", align 1
@.str.8 = private unnamed_addr constant [25 x i8] c"tvm.default_trace_action\00", align 1
@.str.9 = private unnamed_addr constant [15 x i8] c"xdsl_tir.print\00", align 1

define noundef i1 @__xdsl_tir_throw_last_error(ptr writeonly captures(none) %state, ptr %where) local_unnamed_addr #0 {
entry:
  %message.i = alloca ptr, align 8
  %error.i = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %error.i) #10
  store ptr null, ptr %error.i, align 8
  call void @TVMFFIErrorMoveFromRaised(ptr nonnull %error.i) #10
  %0 = load ptr, ptr %error.i, align 8
  %tobool.not.i = icmp eq ptr %0, null
  br i1 %tobool.not.i, label %take_pending_error.exit, label %if.then.i

if.then.i:
  %error1.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  store ptr null, ptr %error1.i, align 8
  %.compoundliteral.sroa.2.0.error1.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %0, ptr %.compoundliteral.sroa.2.0.error1.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error1.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr @TVMFFIObjectDecRef, ptr %.compoundliteral.sroa.3.0.error1.sroa_idx.i, align 8
  br label %take_pending_error.exit

take_pending_error.exit:
  %tobool2.i.not = icmp eq ptr %0, null
  call void @llvm.lifetime.end.p0(ptr nonnull %error.i) #10
  br i1 %tobool2.i.not, label %if.then, label %if.end

if.then:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i) #10
  %call.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i, ptr nonnull @.str.1, ptr %where, ptr null, ptr null) #10
  %cmp.i = icmp slt i32 %call.i, 0
  br i1 %cmp.i, label %if.then.i3, label %fail.exit

if.then.i3:
  store ptr null, ptr %message.i, align 8
  br label %fail.exit

fail.exit:
  %error.i2 = getelementptr inbounds nuw i8, ptr %state, i64 8
  %1 = load ptr, ptr %message.i, align 8
  store ptr @.str, ptr %error.i2, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %1, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i) #10
  br label %if.end

if.end:
  ret i1 true
}

define void @__xdsl_tir_export_uint64(ptr %slot) local_unnamed_addr #0 {
entry:
  %words = alloca [2 x i64], align 16
  %.compoundliteral2 = alloca %struct.TVMFFIByteArray, align 8
  %0 = load i32, ptr %slot, align 8
  %cmp.not = icmp eq i32 %0, 63
  br i1 %cmp.not, label %if.end, label %return

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %words) #10
  %1 = getelementptr inbounds nuw i8, ptr %slot, i64 8
  %2 = load i64, ptr %1, align 8
  store i64 %2, ptr %words, align 16
  %arrayinit.element = getelementptr inbounds nuw i8, ptr %words, i64 8
  store i64 0, ptr %arrayinit.element, align 8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %slot, i8 0, i64 16, i1 false)
  store ptr %words, ptr %.compoundliteral2, align 8
  %size = getelementptr inbounds nuw i8, ptr %.compoundliteral2, i64 8
  store i64 16, ptr %size, align 8
  %call = call i32 @TVMFFIBigIntFromByteArray(ptr nonnull %.compoundliteral2, ptr nonnull %slot) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %words) #10
  br label %return

return:
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare i32 @TVMFFIBigIntFromByteArray(ptr, ptr) local_unnamed_addr #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define void @__xdsl_tir_import_uint64(ptr %slot, ptr writeonly captures(none) initializes((0, 16)) %value) local_unnamed_addr #0 {
entry:
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %value, ptr noundef nonnull align 8 dereferenceable(16) %slot, i64 16, i1 false)
  %0 = load i32, ptr %slot, align 8
  %cmp.not = icmp eq i32 %0, 78
  br i1 %cmp.not, label %if.end, label %return

if.end:
  %call = tail call { ptr, i64 } @TVMFFIBigIntGetContentByteArray(ptr nonnull %slot) #10
  %1 = extractvalue { ptr, i64 } %call, 0
  %2 = extractvalue { ptr, i64 } %call, 1
  %cmp1 = icmp eq i64 %2, 16
  br i1 %cmp1, label %land.lhs.true, label %return

land.lhs.true:
  %arrayidx = getelementptr inbounds nuw i8, ptr %1, i64 8
  %3 = load i64, ptr %arrayidx, align 8
  %cmp2 = icmp eq i64 %3, 0
  br i1 %cmp2, label %if.then3, label %return

if.then3:
  %4 = load i64, ptr %1, align 8
  store i32 63, ptr %value, align 8
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %value, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %value, i64 8
  store i64 %4, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  br label %return

return:
  ret void
}

declare { ptr, i64 } @TVMFFIBigIntGetContentByteArray(ptr) local_unnamed_addr #3

define noundef i1 @__xdsl_tir_call_packed(ptr %state, ptr %where, ptr %name, ptr %slots, i32 %count) local_unnamed_addr #4 {
entry:
  %message.i = alloca ptr, align 8
  %error.i = alloca ptr, align 8
  %object.i.i = alloca ptr, align 8
  %words.i.i = alloca [2 x i64], align 16
  %.compoundliteral2.i.i = alloca %struct.TVMFFIByteArray, align 8
  %message.i33.i = alloca ptr, align 8
  %function.i.i = alloca ptr, align 8
  %.compoundliteral.i.i = alloca %struct.TVMFFIByteArray, align 8
  %message.i.i = alloca ptr, align 8
  %callees.i = getelementptr inbounds nuw i8, ptr %state, i64 32
  br label %for.cond.i

for.cond.i:
  %link.0.i = phi ptr [ %callees.i, %entry ], [ %0, %for.body.i ]
  %0 = load ptr, ptr %link.0.i, align 8
  %tobool.not.i = icmp eq ptr %0, null
  br i1 %tobool.not.i, label %for.end.i, label %for.body.i

for.body.i:
  %name1.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  %1 = load ptr, ptr %name1.i, align 8
  %cmp.i = icmp eq ptr %1, %name
  br i1 %cmp.i, label %if.then.i, label %for.cond.i, !llvm.loop !3

if.then.i:
  %function.i = getelementptr inbounds nuw i8, ptr %0, i64 16
  %2 = load ptr, ptr %function.i, align 8
  br label %find_callee.exit

for.end.i:
  %call.i = tail call ptr @__xdsl_tir_allocate(ptr %state, i64 24, i64 8, i1 false) #10
  %tobool2.not.i = icmp eq ptr %call.i, null
  br i1 %tobool2.not.i, label %if.then3.i, label %if.end4.i

if.then3.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i.i) #10
  %call.i.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i.i, ptr nonnull @.str.5, ptr %where, ptr %name, ptr null) #10
  %cmp.i.i = icmp slt i32 %call.i.i, 0
  br i1 %cmp.i.i, label %if.then.i.i, label %fail.exit.i

if.then.i.i:
  store ptr null, ptr %message.i.i, align 8
  br label %fail.exit.i

fail.exit.i:
  %error.i.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  %3 = load ptr, ptr %message.i.i, align 8
  store ptr @.str.4, ptr %error.i.i, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %3, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i.i) #10
  br label %find_callee.exit

if.end4.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i.i)
  call void @llvm.lifetime.start.p0(ptr nonnull %function.i.i) #10
  store ptr null, ptr %function.i.i, align 8
  store ptr %name, ptr %.compoundliteral.i.i, align 8
  %size.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i.i, i64 8
  %call.i32.i = tail call i64 @strlen(ptr noundef nonnull dereferenceable(1) %name) #10
  store i64 %call.i32.i, ptr %size.i.i, align 8
  %call1.i.i = call i32 @TVMFFIFunctionGetGlobal(ptr nonnull %.compoundliteral.i.i, ptr nonnull %function.i.i) #10
  %4 = load ptr, ptr %function.i.i, align 8
  %tobool.not.i.i = icmp eq ptr %4, null
  br i1 %tobool.not.i.i, label %if.end.i.i, label %ask_registry.exit.i

if.end.i.i:
  %call2.i.i = call i32 @strcmp(ptr noundef nonnull dereferenceable(1) %name, ptr noundef nonnull dereferenceable(25) @.str.8) #10
  %tobool3.not.i.i = icmp eq i32 %call2.i.i, 0
  br i1 %tobool3.not.i.i, label %cond.true.i.i, label %lor.rhs.i.i

lor.rhs.i.i:
  %call4.i.i = call i32 @strcmp(ptr noundef nonnull dereferenceable(1) %name, ptr noundef nonnull dereferenceable(15) @.str.9) #10
  %tobool5.not.i.i = icmp eq i32 %call4.i.i, 0
  br i1 %tobool5.not.i.i, label %cond.true.i.i, label %ask_registry.exit.i

cond.true.i.i:
  %call6.i.i = call ptr @__xdsl_tir_default_trace() #10
  br label %ask_registry.exit.i

ask_registry.exit.i:
  %retval.0.i.i = phi ptr [ %4, %if.end4.i ], [ %call6.i.i, %cond.true.i.i ], [ null, %lor.rhs.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %function.i.i) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i.i)
  %tobool7.not.i = icmp eq ptr %retval.0.i.i, null
  br i1 %tobool7.not.i, label %if.then8.i, label %if.end9.i

if.then8.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i33.i) #10
  %call.i34.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i33.i, ptr nonnull @.str.7, ptr %where, ptr nonnull %name, ptr null) #10
  %cmp.i35.i = icmp slt i32 %call.i34.i, 0
  br i1 %cmp.i35.i, label %if.then.i40.i, label %fail.exit41.i

if.then.i40.i:
  store ptr null, ptr %message.i33.i, align 8
  br label %fail.exit41.i

fail.exit41.i:
  %error.i37.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  %5 = load ptr, ptr %message.i33.i, align 8
  store ptr @.str.6, ptr %error.i37.i, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i38.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %5, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i38.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i39.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i39.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i33.i) #10
  br label %find_callee.exit

if.end9.i:
  store ptr null, ptr %call.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %call.i, i64 8
  store ptr %name, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds nuw i8, ptr %call.i, i64 16
  store ptr %retval.0.i.i, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  store ptr %call.i, ptr %link.0.i, align 8
  %drop_callee.i = getelementptr inbounds nuw i8, ptr %state, i64 40
  store ptr @TVMFFIObjectDecRef, ptr %drop_callee.i, align 8
  br label %find_callee.exit

find_callee.exit:
  %retval.2.i = phi ptr [ %2, %if.then.i ], [ null, %fail.exit.i ], [ %retval.0.i.i, %if.end9.i ], [ null, %fail.exit41.i ]
  %tobool.not = icmp eq ptr %retval.2.i, null
  br i1 %tobool.not, label %cleanup33, label %if.end

if.end:
  %add = add nsw i32 %count, 1
  %6 = zext i32 %add to i64
  %7 = call ptr @llvm.stacksave.p0()
  %vla = alloca %struct.TVMFFIAny, i64 %6, align 16
  %cmp82 = icmp sgt i32 %count, 0
  br i1 %cmp82, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %arrayinit.element.i.i = getelementptr inbounds nuw i8, ptr %words.i.i, i64 8
  %size.i.i60 = getelementptr inbounds nuw i8, ptr %.compoundliteral2.i.i, i64 8
  %wide.trip.count = zext nneg i32 %count to i64
  br label %for.body

for.cond.cleanup:
  %idxprom3 = sext i32 %count to i64
  %arrayidx4 = getelementptr inbounds %struct.TVMFFIAny, ptr %slots, i64 %idxprom3
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx4, i64 4
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx4, i64 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %arrayidx4, i8 0, i64 16, i1 false)
  %call5 = call i32 @TVMFFIFunctionCall(ptr nonnull %retval.2.i, ptr nonnull %vla, i32 %count, ptr nonnull %arrayidx4) #10
  %cmp884 = icmp sgt i32 %count, 0
  br i1 %cmp884, label %for.body10.preheader, label %for.cond.cleanup9

for.body10.preheader:
  %wide.trip.count92 = zext nneg i32 %count to i64
  br label %for.body10

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %export_argument.exit ]
  %arrayidx = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots, i64 %indvars.iv
  %arrayidx2 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %vla, i64 %indvars.iv
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %arrayidx2, ptr noundef nonnull readonly align 8 dereferenceable(16) %arrayidx, i64 16, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral2.i.i)
  %8 = load i32, ptr %arrayidx2, align 16
  %cmp.not.i.i = icmp eq i32 %8, 63
  br i1 %cmp.not.i.i, label %if.end.i.i59, label %__xdsl_tir_export_uint64.exit.i

if.end.i.i59:
  call void @llvm.lifetime.start.p0(ptr nonnull %words.i.i) #10
  %9 = getelementptr inbounds nuw i8, ptr %arrayidx2, i64 8
  %10 = load i64, ptr %9, align 8
  store i64 %10, ptr %words.i.i, align 16
  store i64 0, ptr %arrayinit.element.i.i, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %arrayidx2, i8 0, i64 16, i1 false)
  store ptr %words.i.i, ptr %.compoundliteral2.i.i, align 8
  store i64 16, ptr %size.i.i60, align 8
  %call.i.i61 = call i32 @TVMFFIBigIntFromByteArray(ptr nonnull %.compoundliteral2.i.i, ptr nonnull %arrayidx2) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %words.i.i) #10
  br label %__xdsl_tir_export_uint64.exit.i

__xdsl_tir_export_uint64.exit.i:
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral2.i.i)
  %11 = load i32, ptr %arrayidx, align 8
  %cmp.not.i = icmp eq i32 %11, 7
  br i1 %cmp.not.i, label %if.end.i, label %export_argument.exit

if.end.i:
  %12 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %13 = load ptr, ptr %12, align 8
  %ndim.i.i = getelementptr inbounds nuw i8, ptr %13, i64 16
  %14 = load i32, ptr %ndim.i.i, align 8
  %conv.i.i = zext i32 %14 to i64
  %mul.i.i = shl nuw nsw i64 %conv.i.i, 3
  %mul1.i.i = shl nuw nsw i64 %conv.i.i, 4
  %add.i.i = add nuw nsw i64 %mul1.i.i, 64
  %call.i9.i = call ptr @malloc(i64 %add.i.i) #11
  %tobool.not.i.i54 = icmp eq ptr %call.i9.i, null
  br i1 %tobool.not.i.i54, label %new_tensor_object.exit.i, label %if.end.i10.i

if.end.i10.i:
  %add.ptr.i.i = getelementptr inbounds nuw i8, ptr %call.i9.i, i64 64
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(48) %call.i9.i, ptr noundef nonnull readonly align 8 dereferenceable(48) %13, i64 48, i1 false)
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %call.i9.i, i64 48
  store ptr null, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %call.i9.i, i64 56
  store ptr @free, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 8
  %shape3.i.i = getelementptr inbounds nuw i8, ptr %13, i64 24
  %15 = load ptr, ptr %shape3.i.i, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 %add.ptr.i.i, ptr align 8 %15, i64 %mul.i.i, i1 false)
  %shape5.i.i = getelementptr inbounds nuw i8, ptr %call.i9.i, i64 24
  store ptr %add.ptr.i.i, ptr %shape5.i.i, align 8
  %strides6.i.i = getelementptr inbounds nuw i8, ptr %13, i64 32
  %16 = load ptr, ptr %strides6.i.i, align 8
  %tobool7.not.i.i = icmp eq ptr %16, null
  br i1 %tobool7.not.i.i, label %if.end12.i.i, label %if.then8.i.i

if.then8.i.i:
  %add.ptr2.i.i = getelementptr inbounds nuw i64, ptr %add.ptr.i.i, i64 %conv.i.i
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 %add.ptr2.i.i, ptr nonnull align 8 %16, i64 %mul.i.i, i1 false)
  %strides11.i.i = getelementptr inbounds nuw i8, ptr %call.i9.i, i64 32
  store ptr %add.ptr2.i.i, ptr %strides11.i.i, align 8
  br label %if.end12.i.i

if.end12.i.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %object.i.i) #10
  store ptr null, ptr %object.i.i, align 8
  %call13.i.i = call i32 @TVMFFITensorFromDLPack(ptr nonnull %call.i9.i, i32 0, i32 0, ptr nonnull %object.i.i) #10
  %17 = load ptr, ptr %object.i.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %object.i.i) #10
  br label %new_tensor_object.exit.i

new_tensor_object.exit.i:
  %retval.0.i.i55 = phi ptr [ %17, %if.end12.i.i ], [ null, %if.end.i ]
  %tobool.not.i56 = icmp eq ptr %retval.0.i.i55, null
  br i1 %tobool.not.i56, label %export_argument.exit, label %if.then1.i

if.then1.i:
  store i32 70, ptr %arrayidx2, align 16
  %.compoundliteral.sroa.2.0..sroa_idx.i57 = getelementptr inbounds nuw i8, ptr %arrayidx2, i64 4
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx.i57, align 4
  %.compoundliteral.sroa.3.0..sroa_idx.i58 = getelementptr inbounds nuw i8, ptr %arrayidx2, i64 8
  store ptr %retval.0.i.i55, ptr %.compoundliteral.sroa.3.0..sroa_idx.i58, align 8
  br label %export_argument.exit

export_argument.exit:
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !6

for.cond.cleanup9:
  %cmp25 = icmp ne i32 %call5, 0
  br i1 %cmp25, label %if.end27, label %if.then26

for.body10:
  %indvars.iv89 = phi i64 [ 0, %for.body10.preheader ], [ %indvars.iv.next90, %for.inc22 ]
  %arrayidx12 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %vla, i64 %indvars.iv89
  %18 = load i32, ptr %arrayidx12, align 16
  %arrayidx15 = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots, i64 %indvars.iv89
  %19 = load i32, ptr %arrayidx15, align 8
  %cmp17.not = icmp eq i32 %18, %19
  %cmp.i62 = icmp slt i32 %18, 64
  %or.cond = or i1 %cmp.i62, %cmp17.not
  br i1 %or.cond, label %for.inc22, label %if.end.i63

if.end.i63:
  %20 = getelementptr inbounds nuw i8, ptr %arrayidx12, i64 8
  %21 = load ptr, ptr %20, align 8
  %call.i64 = call i32 @TVMFFIObjectDecRef(ptr %21) #10
  store ptr null, ptr %20, align 8
  br label %for.inc22

for.inc22:
  %indvars.iv.next90 = add nuw nsw i64 %indvars.iv89, 1
  %exitcond93.not = icmp eq i64 %indvars.iv.next90, %wide.trip.count92
  br i1 %exitcond93.not, label %for.cond.cleanup9, label %for.body10, !llvm.loop !7

if.then26:
  %imported.sroa.0.0.copyload5.i = load i32, ptr %arrayidx4, align 8
  %imported.sroa.6.0.copyload7.i = load i32, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  %imported.sroa.7.0.copyload9.i = load i64, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %cmp.not.i.i65 = icmp eq i32 %imported.sroa.0.0.copyload5.i, 78
  br i1 %cmp.not.i.i65, label %if.end.i.i70, label %__xdsl_tir_import_uint64.exit.i

if.end.i.i70:
  %call.i.i71 = call { ptr, i64 } @TVMFFIBigIntGetContentByteArray(ptr nonnull %arrayidx4) #10
  %22 = extractvalue { ptr, i64 } %call.i.i71, 0
  %23 = extractvalue { ptr, i64 } %call.i.i71, 1
  %cmp1.i.i = icmp eq i64 %23, 16
  br i1 %cmp1.i.i, label %land.lhs.true.i.i, label %__xdsl_tir_import_uint64.exit.i

land.lhs.true.i.i:
  %arrayidx.i.i = getelementptr inbounds nuw i8, ptr %22, i64 8
  %24 = load i64, ptr %arrayidx.i.i, align 8
  %cmp2.i.i = icmp eq i64 %24, 0
  br i1 %cmp2.i.i, label %if.then3.i.i, label %__xdsl_tir_import_uint64.exit.i

if.then3.i.i:
  %25 = load i64, ptr %22, align 8
  br label %__xdsl_tir_import_uint64.exit.i

__xdsl_tir_import_uint64.exit.i:
  %imported.sroa.7.0.i = phi i64 [ %25, %if.then3.i.i ], [ %imported.sroa.7.0.copyload9.i, %land.lhs.true.i.i ], [ %imported.sroa.7.0.copyload9.i, %if.end.i.i70 ], [ %imported.sroa.7.0.copyload9.i, %if.then26 ]
  %imported.sroa.6.0.i = phi i32 [ 0, %if.then3.i.i ], [ %imported.sroa.6.0.copyload7.i, %land.lhs.true.i.i ], [ %imported.sroa.6.0.copyload7.i, %if.end.i.i70 ], [ %imported.sroa.6.0.copyload7.i, %if.then26 ]
  %imported.sroa.0.0.i = phi i32 [ 63, %if.then3.i.i ], [ 78, %land.lhs.true.i.i ], [ 78, %if.end.i.i70 ], [ %imported.sroa.0.0.copyload5.i, %if.then26 ]
  %26 = load i32, ptr %arrayidx4, align 8
  %cmp.i.i66 = icmp slt i32 %26, 64
  br i1 %cmp.i.i66, label %release_object.exit.i, label %if.end.i3.i

if.end.i3.i:
  %27 = load ptr, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %call.i4.i = call i32 @TVMFFIObjectDecRef(ptr %27) #10
  store ptr null, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  br label %release_object.exit.i

release_object.exit.i:
  %cmp.i67 = icmp eq i32 %imported.sroa.0.0.i, 63
  br i1 %cmp.i67, label %if.then.i69, label %cleanup

if.then.i69:
  store i32 63, ptr %arrayidx4, align 8
  store i32 %imported.sroa.6.0.i, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4
  store i64 %imported.sroa.7.0.i, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  br label %cleanup

if.end27:
  call void @llvm.lifetime.start.p0(ptr nonnull %error.i) #10
  store ptr null, ptr %error.i, align 8
  call void @TVMFFIErrorMoveFromRaised(ptr nonnull %error.i) #10
  %28 = load ptr, ptr %error.i, align 8
  %tobool.not.i72 = icmp eq ptr %28, null
  br i1 %tobool.not.i72, label %take_pending_error.exit, label %if.then.i73

if.then.i73:
  %error1.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  store ptr null, ptr %error1.i, align 8
  %.compoundliteral.sroa.2.0.error1.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %28, ptr %.compoundliteral.sroa.2.0.error1.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error1.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr @TVMFFIObjectDecRef, ptr %.compoundliteral.sroa.3.0.error1.sroa_idx.i, align 8
  br label %take_pending_error.exit

take_pending_error.exit:
  %tobool2.i.not = icmp eq ptr %28, null
  call void @llvm.lifetime.end.p0(ptr nonnull %error.i) #10
  br i1 %tobool2.i.not, label %if.then29, label %cleanup

if.then29:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i) #10
  %call.i75 = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i, ptr nonnull @.str.2, ptr %where, ptr %name, ptr null) #10
  %cmp.i76 = icmp slt i32 %call.i75, 0
  br i1 %cmp.i76, label %if.then.i79, label %fail.exit

if.then.i79:
  store ptr null, ptr %message.i, align 8
  br label %fail.exit

fail.exit:
  %error.i78 = getelementptr inbounds nuw i8, ptr %state, i64 8
  %29 = load ptr, ptr %message.i, align 8
  store ptr @.str, ptr %error.i78, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %29, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i) #10
  br label %cleanup

cleanup:
  call void @llvm.stackrestore.p0(ptr %7)
  br label %cleanup33

cleanup33:
  %retval.1 = phi i1 [ %cmp25, %cleanup ], [ true, %find_callee.exit ]
  ret i1 %retval.1
}

declare ptr @llvm.stacksave.p0() #5

declare i32 @TVMFFIFunctionCall(ptr, ptr, i32, ptr) local_unnamed_addr #3

declare void @llvm.stackrestore.p0(ptr) #5

define noundef i1 @__xdsl_tir_convert_result(ptr writeonly captures(none) %state, ptr %where, ptr %name, ptr %type, ptr %result, i64 %kind, i64 %lowest, i64 %highest, ptr initializes((0, 8)) %word) local_unnamed_addr #0 {
entry:
  %message.i = alloca ptr, align 8
  store i64 0, ptr %word, align 8
  %0 = load i32, ptr %result, align 8
  %cmp = icmp eq i32 %0, 0
  br i1 %cmp, label %return, label %if.end

if.end:
  %call = tail call ptr @__xdsl_tir_check_scalar(i64 %kind, i64 %lowest, i64 %highest, ptr nonnull %result, ptr nonnull %word) #10
  %tobool.not = icmp eq ptr %call, null
  br i1 %tobool.not, label %return, label %if.then1

if.then1:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i) #10
  %call.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i, ptr nonnull @.str.3, ptr %where, ptr %name, ptr %type) #10
  %cmp.i = icmp slt i32 %call.i, 0
  br i1 %cmp.i, label %if.then.i, label %fail.exit

if.then.i:
  store ptr null, ptr %message.i, align 8
  br label %fail.exit

fail.exit:
  %error.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  %1 = load ptr, ptr %message.i, align 8
  store ptr %call, ptr %error.i, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %1, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i) #10
  br label %return

return:
  %retval.0 = phi i1 [ false, %entry ], [ true, %fail.exit ], [ false, %if.end ]
  ret i1 %retval.0
}

declare ptr @__xdsl_tir_check_scalar(i64, i64, i64, ptr, ptr) local_unnamed_addr #3

declare void @TVMFFIErrorMoveFromRaised(ptr) local_unnamed_addr #3

declare i32 @TVMFFIObjectDecRef(ptr) #3

declare i32 @asprintf(ptr, ptr, ...) local_unnamed_addr #3

declare ptr @__xdsl_tir_allocate(ptr, i64, i64, i1) local_unnamed_addr #3

declare i32 @TVMFFIFunctionGetGlobal(ptr, ptr) local_unnamed_addr #3

declare i64 @strlen(ptr captures(none)) local_unnamed_addr #6

declare i32 @strcmp(ptr captures(none), ptr captures(none)) local_unnamed_addr #6

declare ptr @__xdsl_tir_default_trace() local_unnamed_addr #3

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #7

declare void @free(ptr allocptr noundef captures(none)) #8

declare i32 @TVMFFITensorFromDLPack(ptr, i32, i32, ptr) local_unnamed_addr #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #9

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind }
attributes #4 = { noinline nounwind }
attributes #5 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #7 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #8 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #9 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #10 = { nounwind }
attributes #11 = { allocsize(0) }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = distinct !{!7, !4, !5}
