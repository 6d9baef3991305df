; Generated from calls.c by `make support`. Do not edit.

%struct.pthread_attr_t = type { [16 x i64] }

define void @__xdsl_tir_begin(ptr %state) local_unnamed_addr #0 {
entry:
  %0 = ptrtoint ptr %state to i64
  %sub = add i64 %0, -16384
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %state, i8 0, i64 56, i1 false)
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 56
  store i64 %sub, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 8
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 64
  store i64 0, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

define void @__xdsl_tir_measure_stack(ptr %state) local_unnamed_addr #2 {
entry:
  %attributes.i = alloca %struct.pthread_attr_t, align 8
  %low.i = alloca ptr, align 8
  %size.i = alloca i64, align 8
  %0 = ptrtoint ptr %state to i64
  call void @llvm.lifetime.start.p0(ptr nonnull %attributes.i) #14
  %call.i = tail call i64 @pthread_self() #14
  %call1.i = call i32 @pthread_getattr_np(i64 %call.i, ptr nonnull %attributes.i) #14
  %cmp.not.i = icmp eq i32 %call1.i, 0
  br i1 %cmp.not.i, label %if.end.i, label %stack_floor.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %low.i) #14
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i) #14
  %call2.i = call i32 @pthread_attr_getstack(ptr nonnull %attributes.i, ptr nonnull %low.i, ptr nonnull %size.i) #14
  %call3.i = call i32 @pthread_attr_destroy(ptr nonnull %attributes.i) #14
  %1 = load ptr, ptr %low.i, align 8
  %2 = ptrtoint ptr %1 to i64
  %sub.i = sub i64 %0, %2
  %3 = load i64, ptr %size.i, align 8
  %cmp4.not.i = icmp ult i64 %sub.i, %3
  br i1 %cmp4.not.i, label %if.end6.i, label %cleanup.i

if.end6.i:
  %div11.i = lshr i64 %3, 1
  %cond.i = call i64 @llvm.umin.i64(i64 %div11.i, i64 524288)
  %add.i = add i64 %cond.i, %2
  br label %cleanup.i

cleanup.i:
  %retval.0.i = phi i64 [ %add.i, %if.end6.i ], [ 0, %if.end.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i) #14
  call void @llvm.lifetime.end.p0(ptr nonnull %low.i) #14
  br label %stack_floor.exit

stack_floor.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %cleanup.i ], [ 0, %entry ]
  %sub = add i64 %0, -2097152
  call void @llvm.lifetime.end.p0(ptr nonnull %attributes.i) #14
  %cond = call i64 @llvm.umax.i64(i64 %sub, i64 %retval.1.i)
  %stack_limit = getelementptr inbounds nuw i8, ptr %state, i64 56
  store i64 %cond, ptr %stack_limit, align 8
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

define ptr @__xdsl_tir_allocate(ptr %state, i64 %size, i64 %alignment, i1 %zeroed) local_unnamed_addr #4 {
entry:
  %add = add i64 %alignment, 48
  %cmp = icmp ult i64 %size, 4096
  %loadedv.not = xor i1 %zeroed, true
  %or.cond = select i1 %loadedv.not, i1 true, i1 %cmp
  %add4 = add i64 %add, %size
  br i1 %or.cond, label %cond.false, label %cond.true

cond.true:
  %call = tail call ptr @calloc(i64 %add4, i64 1) #15
  br label %cond.end

cond.false:
  %call5 = tail call ptr @malloc(i64 %add4) #16
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call, %cond.true ], [ %call5, %cond.false ]
  %tobool.not = icmp eq ptr %cond, null
  br i1 %tobool.not, label %cleanup, label %if.end

if.end:
  %add.ptr = getelementptr inbounds nuw i8, ptr %cond, i64 %add
  %add.ptr6 = getelementptr inbounds i8, ptr %add.ptr, i64 -1
  %inverted_mask = sub i64 0, %alignment
  %aligned_result = tail call ptr @llvm.ptrmask.p0.i64(ptr nonnull %add.ptr6, i64 %inverted_mask)
  %add.ptr.i = getelementptr inbounds i8, ptr %aligned_result, i64 -48
  store ptr %cond, ptr %add.ptr.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -40
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -32
  %.compoundliteral.sroa.4.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -24
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.2.0..sroa_idx, i8 0, i64 16, i1 false)
  store i64 %size, ptr %.compoundliteral.sroa.4.0..sroa_idx, align 8
  %.compoundliteral.sroa.5.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -16
  store ptr null, ptr %.compoundliteral.sroa.5.0..sroa_idx, align 8
  %.compoundliteral.sroa.6.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -8
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx, align 8
  %.compoundliteral.sroa.7.0..sroa_idx = getelementptr inbounds i8, ptr %aligned_result, i64 -4
  store i32 0, ptr %.compoundliteral.sroa.7.0..sroa_idx, align 4
  %0 = load ptr, ptr %state, align 8
  store ptr %0, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %tobool.not.i = icmp eq ptr %0, null
  br i1 %tobool.not.i, label %set_link.exit, label %if.then.i

if.then.i:
  %link1.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx, ptr %link1.i, align 8
  br label %set_link.exit

set_link.exit:
  store ptr %add.ptr.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 8
  %or.cond21 = select i1 %zeroed, i1 %cmp, i1 false
  br i1 %or.cond21, label %cond.true15, label %cleanup

cond.true15:
  tail call void @llvm.memset.p0.i64(ptr align 1 %aligned_result, i8 0, i64 %size, i1 false)
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ null, %cond.end ], [ %aligned_result, %set_link.exit ], [ %aligned_result, %cond.true15 ]
  ret ptr %retval.0
}

declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #5

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #6

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #7

define void @__xdsl_tir_retain(ptr captures(address_is_null) %owner) local_unnamed_addr #8 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %references = getelementptr inbounds i8, ptr %owner, i64 -8
  %0 = load i32, ptr %references, align 8
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %references, align 8
  br label %if.end

if.end:
  ret void
}

define ptr @__xdsl_tir_release(ptr captures(address_is_null) %owner) local_unnamed_addr #9 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %return, label %lor.lhs.false

lor.lhs.false:
  %add.ptr.i = getelementptr inbounds i8, ptr %owner, i64 -48
  %references = getelementptr inbounds i8, ptr %owner, i64 -8
  %0 = load i32, ptr %references, align 8
  %dec = add nsw i32 %0, -1
  store i32 %dec, ptr %references, align 8
  %cmp = icmp sgt i32 %0, 1
  br i1 %cmp, label %return, label %if.end

if.end:
  %foreign2 = getelementptr inbounds i8, ptr %owner, i64 -16
  %1 = load ptr, ptr %foreign2, align 8
  %link.i = getelementptr inbounds i8, ptr %owner, i64 -40
  %2 = load ptr, ptr %link.i, align 8
  %next.i = getelementptr inbounds i8, ptr %owner, i64 -32
  %3 = load ptr, ptr %next.i, align 8
  store ptr %3, ptr %2, align 8
  %tobool.not.i.i = icmp eq ptr %3, null
  br i1 %tobool.not.i.i, label %set_link.exit.i, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  store ptr %2, ptr %link1.i.i, align 8
  br label %set_link.exit.i

set_link.exit.i:
  %results.i = getelementptr inbounds i8, ptr %owner, i64 -4
  %4 = load i32, ptr %results.i, align 4
  %cmp.i = icmp eq i32 %4, 0
  br i1 %cmp.i, label %if.then.i, label %return

if.then.i:
  %5 = load ptr, ptr %add.ptr.i, align 8
  tail call void @free(ptr %5)
  br label %return

return:
  %retval.0 = phi ptr [ null, %entry ], [ null, %lor.lhs.false ], [ %1, %set_link.exit.i ], [ %1, %if.then.i ]
  ret ptr %retval.0
}

define ptr @__xdsl_tir_adopt(ptr %state, ptr %foreign) local_unnamed_addr #4 {
entry:
  %call5.i = tail call dereferenceable_or_null(56) ptr @malloc(i64 56) #16
  %tobool.not.i = icmp eq ptr %call5.i, null
  br i1 %tobool.not.i, label %__xdsl_tir_allocate.exit, label %if.end.i

if.end.i:
  %add.ptr6.i = getelementptr inbounds nuw i8, ptr %call5.i, i64 55
  %aligned_result.i = tail call align 8 ptr @llvm.ptrmask.p0.i64(ptr nonnull %add.ptr6.i, i64 -8)
  %add.ptr.i.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -48
  store ptr %call5.i, ptr %add.ptr.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -40
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -32
  %.compoundliteral.sroa.6.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(32) %.compoundliteral.sroa.2.0..sroa_idx.i, i8 0, i64 32, i1 false)
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -4
  store i32 0, ptr %.compoundliteral.sroa.7.0..sroa_idx.i, align 4
  %0 = load ptr, ptr %state, align 8
  store ptr %0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  %tobool.not.i.i = icmp eq ptr %0, null
  br i1 %tobool.not.i.i, label %set_link.exit.i, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx.i, ptr %link1.i.i, align 8
  br label %set_link.exit.i

set_link.exit.i:
  store ptr %add.ptr.i.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  br label %__xdsl_tir_allocate.exit

__xdsl_tir_allocate.exit:
  %retval.0.i = phi ptr [ null, %entry ], [ %aligned_result.i, %set_link.exit.i ]
  %tobool.not = icmp eq ptr %retval.0.i, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %foreign2 = getelementptr inbounds i8, ptr %retval.0.i, i64 -16
  store ptr %foreign, ptr %foreign2, align 8
  br label %if.end

if.end:
  ret ptr %retval.0.i
}

define ptr @__xdsl_tir_hand_over(ptr readonly captures(none) %state, ptr %address) local_unnamed_addr #10 {
entry:
  %allocation.012 = load ptr, ptr %state, align 8
  %tobool.not13 = icmp eq ptr %allocation.012, null
  br i1 %tobool.not13, label %cleanup2, label %for.body.lr.ph

for.body.lr.ph:
  %0 = ptrtoint ptr %address to i64
  br label %for.body

for.cond:
  %next = getelementptr inbounds nuw i8, ptr %allocation.015, i64 16
  %allocation.0 = load ptr, ptr %next, align 8
  %tobool.not = icmp eq ptr %allocation.0, null
  br i1 %tobool.not, label %cleanup2, label %for.body, !llvm.loop !3

for.body:
  %allocation.015 = phi ptr [ %allocation.012, %for.body.lr.ph ], [ %allocation.0, %for.cond ]
  %retval.014 = phi ptr [ undef, %for.body.lr.ph ], [ %retval.1, %for.cond ]
  %add.ptr = getelementptr inbounds nuw i8, ptr %allocation.015, i64 48
  %cmp = icmp eq ptr %address, %add.ptr
  br i1 %cmp, label %if.then, label %lor.lhs.false

lor.lhs.false:
  %1 = ptrtoint ptr %add.ptr to i64
  %sub = sub i64 %0, %1
  %size = getelementptr inbounds nuw i8, ptr %allocation.015, i64 24
  %2 = load i64, ptr %size, align 8
  %cmp1 = icmp ult i64 %sub, %2
  br i1 %cmp1, label %if.then, label %cleanup

if.then:
  %results = getelementptr inbounds nuw i8, ptr %allocation.015, i64 44
  %3 = load i32, ptr %results, align 4
  %inc = add nsw i32 %3, 1
  store i32 %inc, ptr %results, align 4
  br label %cleanup

cleanup:
  %cond = phi i1 [ false, %if.then ], [ true, %lor.lhs.false ]
  %retval.1 = phi ptr [ %add.ptr, %if.then ], [ %retval.014, %lor.lhs.false ]
  br i1 %cond, label %for.cond, label %cleanup2

cleanup2:
  %spec.select = phi ptr [ null, %entry ], [ %retval.1, %cleanup ], [ null, %for.cond ]
  ret ptr %spec.select
}

define void @__xdsl_tir_drop(ptr captures(address_is_null) %owner) local_unnamed_addr #9 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %if.end, label %land.lhs.true

land.lhs.true:
  %results = getelementptr inbounds i8, ptr %owner, i64 -4
  %0 = atomicrmw sub ptr %results, i32 1 acq_rel, align 4
  %cmp = icmp eq i32 %0, 1
  br i1 %cmp, label %if.then, label %if.end

if.then:
  %add.ptr.i = getelementptr inbounds i8, ptr %owner, i64 -48
  %1 = load ptr, ptr %add.ptr.i, align 8
  tail call void @free(ptr %1)
  br label %if.end

if.end:
  ret void
}

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #11

define void @__xdsl_tir_release_all(ptr readonly captures(none) %state) local_unnamed_addr #2 {
entry:
  %callees = getelementptr inbounds nuw i8, ptr %state, i64 32
  %callee.08 = load ptr, ptr %callees, align 8
  %tobool.not9 = icmp eq ptr %callee.08, null
  br i1 %tobool.not9, label %while.cond.preheader, label %for.body.lr.ph

for.body.lr.ph:
  %drop_callee = getelementptr inbounds nuw i8, ptr %state, i64 40
  br label %for.body

while.cond.preheader:
  %0 = load ptr, ptr %state, align 8
  %tobool1.not11 = icmp eq ptr %0, null
  br i1 %tobool1.not11, label %while.end, label %while.body

for.body:
  %callee.010 = phi ptr [ %callee.08, %for.body.lr.ph ], [ %callee.0, %for.body ]
  %1 = load ptr, ptr %drop_callee, align 8
  %function = getelementptr inbounds nuw i8, ptr %callee.010, i64 16
  %2 = load ptr, ptr %function, align 8
  %call = tail call i32 %1(ptr %2) #14
  %callee.0 = load ptr, ptr %callee.010, align 8
  %tobool.not = icmp eq ptr %callee.0, null
  br i1 %tobool.not, label %while.cond.preheader, label %for.body, !llvm.loop !6

while.body:
  %3 = phi ptr [ %8, %dispose.exit ], [ %0, %while.cond.preheader ]
  %link.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  %4 = load ptr, ptr %link.i, align 8
  %next.i = getelementptr inbounds nuw i8, ptr %3, i64 16
  %5 = load ptr, ptr %next.i, align 8
  store ptr %5, ptr %4, align 8
  %tobool.not.i.i = icmp eq ptr %5, null
  br i1 %tobool.not.i.i, label %set_link.exit.i, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %5, i64 8
  store ptr %4, ptr %link1.i.i, align 8
  br label %set_link.exit.i

set_link.exit.i:
  %results.i = getelementptr inbounds nuw i8, ptr %3, i64 44
  %6 = load i32, ptr %results.i, align 4
  %cmp.i = icmp eq i32 %6, 0
  br i1 %cmp.i, label %if.then.i, label %dispose.exit

if.then.i:
  %7 = load ptr, ptr %3, align 8
  tail call void @free(ptr %7)
  br label %dispose.exit

dispose.exit:
  %8 = load ptr, ptr %state, align 8
  %tobool1.not = icmp eq ptr %8, null
  br i1 %tobool1.not, label %while.end, label %while.body, !llvm.loop !7

while.end:
  ret void
}

define void @__xdsl_tir_discard_error(ptr readonly captures(none) %state) local_unnamed_addr #2 {
entry:
  %drop = getelementptr inbounds nuw i8, ptr %state, i64 24
  %0 = load ptr, ptr %drop, align 8
  %tobool.not = icmp eq ptr %0, null
  %message5 = getelementptr inbounds nuw i8, ptr %state, i64 16
  %1 = load ptr, ptr %message5, align 8
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %call = tail call i32 %0(ptr %1) #14
  br label %if.end

if.else:
  tail call void @free(ptr %1)
  br label %if.end

if.end:
  ret void
}

define range(i32 -1, 1) i32 @__xdsl_tir_finish(ptr readonly captures(none) %state) local_unnamed_addr #2 {
entry:
  %callees.i = getelementptr inbounds nuw i8, ptr %state, i64 32
  %callee.08.i = load ptr, ptr %callees.i, align 8
  %tobool.not9.i = icmp eq ptr %callee.08.i, null
  br i1 %tobool.not9.i, label %while.cond.preheader.i, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %drop_callee.i = getelementptr inbounds nuw i8, ptr %state, i64 40
  br label %for.body.i

while.cond.preheader.i:
  %0 = load ptr, ptr %state, align 8
  %tobool1.not11.i = icmp eq ptr %0, null
  br i1 %tobool1.not11.i, label %__xdsl_tir_release_all.exit, label %while.body.i

for.body.i:
  %callee.010.i = phi ptr [ %callee.08.i, %for.body.lr.ph.i ], [ %callee.0.i, %for.body.i ]
  %1 = load ptr, ptr %drop_callee.i, align 8
  %function.i = getelementptr inbounds nuw i8, ptr %callee.010.i, i64 16
  %2 = load ptr, ptr %function.i, align 8
  %call.i = tail call i32 %1(ptr %2) #14
  %callee.0.i = load ptr, ptr %callee.010.i, align 8
  %tobool.not.i = icmp eq ptr %callee.0.i, null
  br i1 %tobool.not.i, label %while.cond.preheader.i, label %for.body.i, !llvm.loop !6

while.body.i:
  %3 = phi ptr [ %8, %dispose.exit.i ], [ %0, %while.cond.preheader.i ]
  %link.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  %4 = load ptr, ptr %link.i.i, align 8
  %next.i.i = getelementptr inbounds nuw i8, ptr %3, i64 16
  %5 = load ptr, ptr %next.i.i, align 8
  store ptr %5, ptr %4, align 8
  %tobool.not.i.i.i = icmp eq ptr %5, null
  br i1 %tobool.not.i.i.i, label %set_link.exit.i.i, label %if.then.i.i.i

if.then.i.i.i:
  %link1.i.i.i = getelementptr inbounds nuw i8, ptr %5, i64 8
  store ptr %4, ptr %link1.i.i.i, align 8
  br label %set_link.exit.i.i

set_link.exit.i.i:
  %results.i.i = getelementptr inbounds nuw i8, ptr %3, i64 44
  %6 = load i32, ptr %results.i.i, align 4
  %cmp.i.i = icmp eq i32 %6, 0
  br i1 %cmp.i.i, label %if.then.i.i, label %dispose.exit.i

if.then.i.i:
  %7 = load ptr, ptr %3, align 8
  tail call void @free(ptr %7)
  br label %dispose.exit.i

dispose.exit.i:
  %8 = load ptr, ptr %state, align 8
  %tobool1.not.i = icmp eq ptr %8, null
  br i1 %tobool1.not.i, label %__xdsl_tir_release_all.exit, label %while.body.i, !llvm.loop !7

__xdsl_tir_release_all.exit:
  %error = getelementptr inbounds nuw i8, ptr %state, i64 8
  %9 = load ptr, ptr %error, align 8
  %tobool.not = icmp eq ptr %9, null
  br i1 %tobool.not, label %land.lhs.true, label %if.end

land.lhs.true:
  %message = getelementptr inbounds nuw i8, ptr %state, i64 16
  %10 = load ptr, ptr %message, align 8
  %tobool2.not = icmp eq ptr %10, null
  br i1 %tobool2.not, label %return, label %if.end

if.end:
  %message6 = getelementptr inbounds nuw i8, ptr %state, i64 16
  %11 = load ptr, ptr %message6, align 8
  tail call void @__xdsl_tir_raise(ptr %9, ptr %11, i32 1) #14
  %drop.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  %12 = load ptr, ptr %drop.i, align 8
  %tobool.not.i12 = icmp eq ptr %12, null
  %13 = load ptr, ptr %message6, align 8
  br i1 %tobool.not.i12, label %if.else.i, label %if.then.i

if.then.i:
  %call.i13 = tail call i32 %12(ptr %13) #14
  br label %return

if.else.i:
  tail call void @free(ptr %13)
  br label %return

return:
  %retval.0 = phi i32 [ 0, %land.lhs.true ], [ -1, %if.then.i ], [ -1, %if.else.i ]
  ret i32 %retval.0
}

declare void @__xdsl_tir_raise(ptr, ptr, i32) local_unnamed_addr #12

declare i32 @pthread_getattr_np(i64, ptr) local_unnamed_addr #12

declare i64 @pthread_self() local_unnamed_addr #12

declare i32 @pthread_attr_getstack(ptr, ptr, ptr) local_unnamed_addr #12

declare i32 @pthread_attr_destroy(ptr) local_unnamed_addr #12

declare i64 @llvm.umax.i64(i64, i64) #13

declare i64 @llvm.umin.i64(i64, i64) #13

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { mustprogress nofree nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) }
attributes #5 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) }
attributes #6 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #7 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #9 = { mustprogress nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none) }
attributes #10 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #11 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #12 = { nounwind }
attributes #13 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #14 = { nounwind }
attributes #15 = { allocsize(0,1) }
attributes #16 = { allocsize(0) }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = distinct !{!7, !4, !5}
