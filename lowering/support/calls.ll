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
  call void @llvm.lifetime.start.p0(ptr nonnull %attributes.i) #13
  %call.i = tail call i64 @pthread_self() #13
  %call1.i = call i32 @pthread_getattr_np(i64 %call.i, ptr nonnull %attributes.i) #13
  %cmp.not.i = icmp eq i32 %call1.i, 0
  br i1 %cmp.not.i, label %if.end.i, label %stack_floor.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %low.i) #13
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i) #13
  %call2.i = call i32 @pthread_attr_getstack(ptr nonnull %attributes.i, ptr nonnull %low.i, ptr nonnull %size.i) #13
  %call3.i = call i32 @pthread_attr_destroy(ptr nonnull %attributes.i) #13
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
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i) #13
  call void @llvm.lifetime.end.p0(ptr nonnull %low.i) #13
  br label %stack_floor.exit

stack_floor.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %cleanup.i ], [ 0, %entry ]
  %sub = add i64 %0, -2097152
  call void @llvm.lifetime.end.p0(ptr nonnull %attributes.i) #13
  %cond = call i64 @llvm.umax.i64(i64 %sub, i64 %retval.1.i)
  %stack_limit = getelementptr inbounds nuw i8, ptr %state, i64 56
  store i64 %cond, ptr %stack_limit, align 8
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

define ptr @__xdsl_tir_allocate(ptr %state, i64 %size, i64 %alignment, i1 %zeroed) local_unnamed_addr #4 {
entry:
  %add = add i64 %alignment, 24
  %add1 = add i64 %add, %size
  br i1 %zeroed, label %cond.true, label %cond.false

cond.true:
  %call = tail call ptr @calloc(i64 %add1, i64 1) #14
  br label %cond.end

cond.false:
  %call3 = tail call ptr @malloc(i64 %add1) #15
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call, %cond.true ], [ %call3, %cond.false ]
  %tobool.not = icmp eq ptr %cond, null
  br i1 %tobool.not, label %cleanup, label %if.end

if.end:
  %add.ptr = getelementptr inbounds nuw i8, ptr %cond, i64 %add
  %inverted_mask = sub i64 0, %alignment
  %aligned_result = tail call ptr @llvm.ptrmask.p0.i64(ptr nonnull %add.ptr, i64 %inverted_mask)
  %add.ptr4 = getelementptr inbounds i8, ptr %aligned_result, i64 -24
  store ptr %cond, ptr %add.ptr4, align 8
  %next = getelementptr inbounds i8, ptr %aligned_result, i64 -8
  %0 = load ptr, ptr %state, align 8
  store ptr %0, ptr %next, align 8
  %tobool.not.i = icmp eq ptr %0, null
  br i1 %tobool.not.i, label %set_link.exit, label %if.then.i

if.then.i:
  %link1.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr %next, ptr %link1.i, align 8
  br label %set_link.exit

set_link.exit:
  store ptr %add.ptr4, ptr %state, align 8
  %link1.i20 = getelementptr inbounds i8, ptr %aligned_result, i64 -16
  store ptr %state, ptr %link1.i20, align 8
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ %aligned_result, %set_link.exit ], [ null, %cond.end ]
  ret ptr %retval.0
}

declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #5

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #6

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #7

define ptr @__xdsl_tir_detach(ptr readonly captures(none) %data) local_unnamed_addr #8 {
entry:
  %link = getelementptr inbounds i8, ptr %data, i64 -16
  %0 = load ptr, ptr %link, align 8
  %next = getelementptr inbounds i8, ptr %data, i64 -8
  %1 = load ptr, ptr %next, align 8
  store ptr %1, ptr %0, align 8
  %tobool.not.i = icmp eq ptr %1, null
  br i1 %tobool.not.i, label %set_link.exit, label %if.then.i

if.then.i:
  %link1.i = getelementptr inbounds nuw i8, ptr %1, i64 8
  store ptr %0, ptr %link1.i, align 8
  br label %set_link.exit

set_link.exit:
  %add.ptr = getelementptr inbounds i8, ptr %data, i64 -24
  %2 = load ptr, ptr %add.ptr, align 8
  ret ptr %2
}

define void @__xdsl_tir_release(ptr readonly captures(none) %data) local_unnamed_addr #9 {
entry:
  %link.i = getelementptr inbounds i8, ptr %data, i64 -16
  %0 = load ptr, ptr %link.i, align 8
  %next.i = getelementptr inbounds i8, ptr %data, i64 -8
  %1 = load ptr, ptr %next.i, align 8
  store ptr %1, ptr %0, align 8
  %tobool.not.i.i = icmp eq ptr %1, null
  br i1 %tobool.not.i.i, label %__xdsl_tir_detach.exit, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %1, i64 8
  store ptr %0, ptr %link1.i.i, align 8
  br label %__xdsl_tir_detach.exit

__xdsl_tir_detach.exit:
  %add.ptr.i = getelementptr inbounds i8, ptr %data, i64 -24
  %2 = load ptr, ptr %add.ptr.i, align 8
  tail call void @free(ptr %2)
  ret void
}

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #10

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
  %call = tail call i32 %1(ptr %2) #13
  %callee.0 = load ptr, ptr %callee.010, align 8
  %tobool.not = icmp eq ptr %callee.0, null
  br i1 %tobool.not, label %while.cond.preheader, label %for.body, !llvm.loop !3

while.body:
  %3 = phi ptr [ %7, %__xdsl_tir_release.exit ], [ %0, %while.cond.preheader ]
  %link.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  %4 = load ptr, ptr %link.i.i, align 8
  %next.i.i = getelementptr inbounds nuw i8, ptr %3, i64 16
  %5 = load ptr, ptr %next.i.i, align 8
  store ptr %5, ptr %4, align 8
  %tobool.not.i.i.i = icmp eq ptr %5, null
  br i1 %tobool.not.i.i.i, label %__xdsl_tir_release.exit, label %if.then.i.i.i

if.then.i.i.i:
  %link1.i.i.i = getelementptr inbounds nuw i8, ptr %5, i64 8
  store ptr %4, ptr %link1.i.i.i, align 8
  br label %__xdsl_tir_release.exit

__xdsl_tir_release.exit:
  %6 = load ptr, ptr %3, align 8
  tail call void @free(ptr %6)
  %7 = load ptr, ptr %state, align 8
  %tobool1.not = icmp eq ptr %7, null
  br i1 %tobool1.not, label %while.end, label %while.body, !llvm.loop !6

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
  %call = tail call i32 %0(ptr %1) #13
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
  %call.i = tail call i32 %1(ptr %2) #13
  %callee.0.i = load ptr, ptr %callee.010.i, align 8
  %tobool.not.i = icmp eq ptr %callee.0.i, null
  br i1 %tobool.not.i, label %while.cond.preheader.i, label %for.body.i, !llvm.loop !3

while.body.i:
  %3 = phi ptr [ %7, %__xdsl_tir_release.exit.i ], [ %0, %while.cond.preheader.i ]
  %link.i.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  %4 = load ptr, ptr %link.i.i.i, align 8
  %next.i.i.i = getelementptr inbounds nuw i8, ptr %3, i64 16
  %5 = load ptr, ptr %next.i.i.i, align 8
  store ptr %5, ptr %4, align 8
  %tobool.not.i.i.i.i = icmp eq ptr %5, null
  br i1 %tobool.not.i.i.i.i, label %__xdsl_tir_release.exit.i, label %if.then.i.i.i.i

if.then.i.i.i.i:
  %link1.i.i.i.i = getelementptr inbounds nuw i8, ptr %5, i64 8
  store ptr %4, ptr %link1.i.i.i.i, align 8
  br label %__xdsl_tir_release.exit.i

__xdsl_tir_release.exit.i:
  %6 = load ptr, ptr %3, align 8
  tail call void @free(ptr %6)
  %7 = load ptr, ptr %state, align 8
  %tobool1.not.i = icmp eq ptr %7, null
  br i1 %tobool1.not.i, label %__xdsl_tir_release_all.exit, label %while.body.i, !llvm.loop !6

__xdsl_tir_release_all.exit:
  %error = getelementptr inbounds nuw i8, ptr %state, i64 8
  %8 = load ptr, ptr %error, align 8
  %tobool.not = icmp eq ptr %8, null
  br i1 %tobool.not, label %land.lhs.true, label %if.end

land.lhs.true:
  %message = getelementptr inbounds nuw i8, ptr %state, i64 16
  %9 = load ptr, ptr %message, align 8
  %tobool2.not = icmp eq ptr %9, null
  br i1 %tobool2.not, label %return, label %if.end

if.end:
  %message6 = getelementptr inbounds nuw i8, ptr %state, i64 16
  %10 = load ptr, ptr %message6, align 8
  tail call void @__xdsl_tir_raise(ptr %8, ptr %10, i32 1) #13
  %drop.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  %11 = load ptr, ptr %drop.i, align 8
  %tobool.not.i12 = icmp eq ptr %11, null
  %12 = load ptr, ptr %message6, align 8
  br i1 %tobool.not.i12, label %if.else.i, label %if.then.i

if.then.i:
  %call.i13 = tail call i32 %11(ptr %12) #13
  br label %return

if.else.i:
  tail call void @free(ptr %12)
  br label %return

return:
  %retval.0 = phi i32 [ 0, %land.lhs.true ], [ -1, %if.then.i ], [ -1, %if.else.i ]
  ret i32 %retval.0
}

declare void @__xdsl_tir_raise(ptr, ptr, i32) local_unnamed_addr #11

declare i32 @pthread_getattr_np(i64, ptr) local_unnamed_addr #11

declare i64 @pthread_self() local_unnamed_addr #11

declare i32 @pthread_attr_getstack(ptr, ptr, ptr) local_unnamed_addr #11

declare i32 @pthread_attr_destroy(ptr) local_unnamed_addr #11

declare i64 @llvm.umax.i64(i64, i64) #12

declare i64 @llvm.umin.i64(i64, i64) #12

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { mustprogress nofree nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) }
attributes #5 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) }
attributes #6 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #7 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #9 = { mustprogress nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none) }
attributes #10 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #11 = { nounwind }
attributes #12 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #13 = { nounwind }
attributes #14 = { allocsize(0,1) }
attributes #15 = { allocsize(0) }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
