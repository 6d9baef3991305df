; Generated from memory.c by `make support`. Do not edit.

define ptr @__xdsl_tir_allocate(ptr %state, i64 %size, i64 %alignment, i1 %zeroed) local_unnamed_addr #0 {
entry:
  %add = add i64 %alignment, 56
  %cmp = icmp ult i64 %size, 4096
  %loadedv.not = xor i1 %zeroed, true
  %or.cond = select i1 %loadedv.not, i1 true, i1 %cmp
  %add4 = add i64 %add, %size
  br i1 %or.cond, label %cond.false, label %cond.true

cond.true:
  %call = tail call ptr @calloc(i64 %add4, i64 1) #11
  br label %cond.end

cond.false:
  %call5 = tail call ptr @malloc(i64 %add4) #12
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call, %cond.true ], [ %call5, %cond.false ]
  %tobool.not = icmp eq ptr %cond, null
  br i1 %tobool.not, label %cleanup, label %if.end

if.end:
  %0 = getelementptr i8, ptr %cond, i64 55
  %over_boundary.i = getelementptr i8, ptr %0, i64 %alignment
  %inverted_mask.i = sub i64 0, %alignment
  %aligned_result.i = tail call ptr @llvm.ptrmask.p0.i64(ptr %over_boundary.i, i64 %inverted_mask.i)
  %add.ptr.i.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -56
  store ptr %cond, ptr %add.ptr.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -48
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -40
  %.compoundliteral.sroa.4.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -32
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.2.0..sroa_idx.i, i8 0, i64 16, i1 false)
  store i64 %size, ptr %.compoundliteral.sroa.4.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -24
  store ptr null, ptr %.compoundliteral.sroa.5.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.6.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -16
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -12
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(12) %.compoundliteral.sroa.7.0..sroa_idx.i, i8 0, i64 12, i1 false)
  %1 = load ptr, ptr %state, align 8
  store ptr %1, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  %tobool.not.i.i = icmp eq ptr %1, null
  br i1 %tobool.not.i.i, label %enlist.exit, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %1, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx.i, ptr %link1.i.i, align 8
  br label %enlist.exit

enlist.exit:
  store ptr %add.ptr.i.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  %or.cond16 = select i1 %zeroed, i1 %cmp, i1 false
  br i1 %or.cond16, label %cond.true10, label %cleanup

cond.true10:
  tail call void @llvm.memset.p0.i64(ptr align 1 %aligned_result.i, i8 0, i64 %size, i1 false)
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ null, %cond.end ], [ %aligned_result.i, %enlist.exit ], [ %aligned_result.i, %cond.true10 ]
  ret ptr %retval.0
}

declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #1

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #2

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

define ptr @__xdsl_tir_allocate_temporary(ptr %state, i64 %size, i64 %alignment, i1 %zeroed) local_unnamed_addr #4 {
entry:
  %cmp = icmp ult i64 %size, 4096
  %cmp2 = icmp ugt i64 %size, 33554431
  %0 = and i1 %cmp2, %zeroed
  %.not = select i1 %cmp, i1 true, i1 %0
  br i1 %.not, label %cond.end, label %cond.true

cond.true:
  %add = add i64 %alignment, 56
  %add5 = add i64 %add, %size
  %call = tail call ptr @__xdsl_tir_arena_take(ptr %state, i64 %add5) #13
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call, %cond.true ], [ null, %entry ]
  %tobool.not = icmp eq ptr %cond, null
  br i1 %tobool.not, label %if.then, label %if.end

if.then:
  %add.i = add i64 %alignment, 56
  %cmp.i = icmp ult i64 %size, 4096
  %loadedv.not.i = xor i1 %zeroed, true
  %or.cond.i = or i1 %cmp.i, %loadedv.not.i
  %add4.i = add i64 %add.i, %size
  br i1 %or.cond.i, label %cond.false.i, label %cond.true.i

cond.true.i:
  %call.i = tail call ptr @calloc(i64 %add4.i, i64 1) #11
  br label %cond.end.i

cond.false.i:
  %call5.i = tail call ptr @malloc(i64 %add4.i) #12
  br label %cond.end.i

cond.end.i:
  %cond.i = phi ptr [ %call.i, %cond.true.i ], [ %call5.i, %cond.false.i ]
  %tobool.not.i = icmp eq ptr %cond.i, null
  br i1 %tobool.not.i, label %cleanup, label %if.end.i

if.end.i:
  %1 = getelementptr i8, ptr %cond.i, i64 55
  %over_boundary.i.i = getelementptr i8, ptr %1, i64 %alignment
  %inverted_mask.i.i = sub i64 0, %alignment
  %aligned_result.i.i = tail call ptr @llvm.ptrmask.p0.i64(ptr %over_boundary.i.i, i64 %inverted_mask.i.i)
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -56
  store ptr %cond.i, ptr %add.ptr.i.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -48
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -40
  %.compoundliteral.sroa.4.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -32
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.2.0..sroa_idx.i.i, i8 0, i64 16, i1 false)
  store i64 %size, ptr %.compoundliteral.sroa.4.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -24
  store ptr null, ptr %.compoundliteral.sroa.5.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.6.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -16
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -12
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(12) %.compoundliteral.sroa.7.0..sroa_idx.i.i, i8 0, i64 12, i1 false)
  %2 = load ptr, ptr %state, align 8
  store ptr %2, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 8
  %tobool.not.i.i.i = icmp eq ptr %2, null
  br i1 %tobool.not.i.i.i, label %enlist.exit.i, label %if.then.i.i.i

if.then.i.i.i:
  %link1.i.i.i = getelementptr inbounds nuw i8, ptr %2, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, ptr %link1.i.i.i, align 8
  br label %enlist.exit.i

enlist.exit.i:
  store ptr %add.ptr.i.i.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 8
  %or.cond16.i = and i1 %cmp.i, %zeroed
  br i1 %or.cond16.i, label %cleanup.sink.split, label %cleanup

if.end:
  %3 = getelementptr i8, ptr %cond, i64 55
  %over_boundary.i = getelementptr i8, ptr %3, i64 %alignment
  %inverted_mask.i = sub i64 0, %alignment
  %aligned_result.i = tail call ptr @llvm.ptrmask.p0.i64(ptr %over_boundary.i, i64 %inverted_mask.i)
  %add.ptr.i.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -56
  store ptr %cond, ptr %add.ptr.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -48
  %.compoundliteral.sroa.3.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -40
  %.compoundliteral.sroa.4.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -32
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %.compoundliteral.sroa.2.0..sroa_idx.i, i8 0, i64 16, i1 false)
  store i64 %size, ptr %.compoundliteral.sroa.4.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.5.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -24
  store ptr null, ptr %.compoundliteral.sroa.5.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.6.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -16
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -12
  store i32 0, ptr %.compoundliteral.sroa.7.0..sroa_idx.i, align 4
  %.compoundliteral.sroa.8.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -8
  store i8 1, ptr %.compoundliteral.sroa.8.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.9.0..sroa_idx.i = getelementptr inbounds i8, ptr %aligned_result.i, i64 -7
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.compoundliteral.sroa.9.0..sroa_idx.i, i8 0, i64 7, i1 false)
  %4 = load ptr, ptr %state, align 8
  store ptr %4, ptr %.compoundliteral.sroa.3.0..sroa_idx.i, align 8
  %tobool.not.i.i = icmp eq ptr %4, null
  br i1 %tobool.not.i.i, label %enlist.exit, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %4, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx.i, ptr %link1.i.i, align 8
  br label %enlist.exit

enlist.exit:
  store ptr %add.ptr.i.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx.i, align 8
  br i1 %zeroed, label %cleanup.sink.split, label %cleanup

cleanup.sink.split:
  %aligned_result.i.i.sink = phi ptr [ %aligned_result.i.i, %enlist.exit.i ], [ %aligned_result.i, %enlist.exit ]
  tail call void @llvm.memset.p0.i64(ptr align 1 %aligned_result.i.i.sink, i8 0, i64 %size, i1 false)
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ %aligned_result.i.i, %enlist.exit.i ], [ %aligned_result.i, %enlist.exit ], [ null, %cond.end.i ], [ %aligned_result.i.i.sink, %cleanup.sink.split ]
  ret ptr %retval.0
}

declare ptr @__xdsl_tir_arena_take(ptr, i64) local_unnamed_addr #5

define void @__xdsl_tir_retain(ptr captures(address_is_null) %owner) local_unnamed_addr #6 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %references = getelementptr inbounds i8, ptr %owner, i64 -16
  %0 = load i32, ptr %references, align 8
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %references, align 8
  br label %if.end

if.end:
  ret void
}

define ptr @__xdsl_tir_release(ptr captures(address_is_null) %owner) local_unnamed_addr #4 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %return, label %lor.lhs.false

lor.lhs.false:
  %add.ptr.i = getelementptr inbounds i8, ptr %owner, i64 -56
  %references = getelementptr inbounds i8, ptr %owner, i64 -16
  %0 = load i32, ptr %references, align 8
  %dec = add nsw i32 %0, -1
  store i32 %dec, ptr %references, align 8
  %cmp = icmp sgt i32 %0, 1
  br i1 %cmp, label %return, label %if.end

if.end:
  %foreign2 = getelementptr inbounds i8, ptr %owner, i64 -24
  %1 = load ptr, ptr %foreign2, align 8
  %link.i = getelementptr inbounds i8, ptr %owner, i64 -48
  %2 = load ptr, ptr %link.i, align 8
  %next.i = getelementptr inbounds i8, ptr %owner, i64 -40
  %3 = load ptr, ptr %next.i, align 8
  store ptr %3, ptr %2, align 8
  %tobool.not.i.i = icmp eq ptr %3, null
  br i1 %tobool.not.i.i, label %set_link.exit.i, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  store ptr %2, ptr %link1.i.i, align 8
  br label %set_link.exit.i

set_link.exit.i:
  %is_in_arena.i = getelementptr inbounds i8, ptr %owner, i64 -8
  %4 = load i8, ptr %is_in_arena.i, align 8, !range !3, !noundef !4
  %loadedv.i = trunc nuw i8 %4 to i1
  br i1 %loadedv.i, label %if.then.i, label %if.else.i

if.then.i:
  %5 = load ptr, ptr %add.ptr.i, align 8
  tail call void @__xdsl_tir_arena_give_back(ptr %5) #13
  br label %return

if.else.i:
  %results.i = getelementptr inbounds i8, ptr %owner, i64 -12
  %6 = load i32, ptr %results.i, align 4
  %cmp.i = icmp eq i32 %6, 0
  br i1 %cmp.i, label %if.then1.i, label %return

if.then1.i:
  %7 = load ptr, ptr %add.ptr.i, align 8
  tail call void @free(ptr %7)
  br label %return

return:
  %retval.0 = phi ptr [ null, %entry ], [ null, %lor.lhs.false ], [ %1, %if.then.i ], [ %1, %if.else.i ], [ %1, %if.then1.i ]
  ret ptr %retval.0
}

define ptr @__xdsl_tir_adopt(ptr %state, ptr %foreign) local_unnamed_addr #0 {
entry:
  %call5.i = tail call dereferenceable_or_null(64) ptr @malloc(i64 64) #12
  %tobool.not.i = icmp eq ptr %call5.i, null
  br i1 %tobool.not.i, label %__xdsl_tir_allocate.exit, label %if.end.i

if.end.i:
  %over_boundary.i.i = getelementptr i8, ptr %call5.i, i64 63
  %aligned_result.i.i = tail call align 8 ptr @llvm.ptrmask.p0.i64(ptr %over_boundary.i.i, i64 -8)
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -56
  store ptr %call5.i, ptr %add.ptr.i.i.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -48
  %.compoundliteral.sroa.3.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -40
  %.compoundliteral.sroa.6.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -16
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(32) %.compoundliteral.sroa.2.0..sroa_idx.i.i, i8 0, i64 32, i1 false)
  store i32 1, ptr %.compoundliteral.sroa.6.0..sroa_idx.i.i, align 8
  %.compoundliteral.sroa.7.0..sroa_idx.i.i = getelementptr inbounds i8, ptr %aligned_result.i.i, i64 -12
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(12) %.compoundliteral.sroa.7.0..sroa_idx.i.i, i8 0, i64 12, i1 false)
  %0 = load ptr, ptr %state, align 8
  store ptr %0, ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, align 8
  %tobool.not.i.i.i = icmp eq ptr %0, null
  br i1 %tobool.not.i.i.i, label %enlist.exit.i, label %if.then.i.i.i

if.then.i.i.i:
  %link1.i.i.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr %.compoundliteral.sroa.3.0..sroa_idx.i.i, ptr %link1.i.i.i, align 8
  br label %enlist.exit.i

enlist.exit.i:
  store ptr %add.ptr.i.i.i, ptr %state, align 8
  store ptr %state, ptr %.compoundliteral.sroa.2.0..sroa_idx.i.i, align 8
  br label %__xdsl_tir_allocate.exit

__xdsl_tir_allocate.exit:
  %retval.0.i = phi ptr [ null, %entry ], [ %aligned_result.i.i, %enlist.exit.i ]
  %tobool.not = icmp eq ptr %retval.0.i, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %foreign2 = getelementptr inbounds i8, ptr %retval.0.i, i64 -24
  store ptr %foreign, ptr %foreign2, align 8
  br label %if.end

if.end:
  ret ptr %retval.0.i
}

define ptr @__xdsl_tir_hand_over(ptr readonly captures(none) %state, ptr %address) local_unnamed_addr #7 {
entry:
  %allocation.015 = load ptr, ptr %state, align 8
  %tobool.not16 = icmp eq ptr %allocation.015, null
  br i1 %tobool.not16, label %cleanup4, label %for.body.lr.ph

for.body.lr.ph:
  %0 = ptrtoint ptr %address to i64
  br label %for.body

for.cond:
  %next = getelementptr inbounds nuw i8, ptr %allocation.018, i64 16
  %allocation.0 = load ptr, ptr %next, align 8
  %tobool.not = icmp eq ptr %allocation.0, null
  br i1 %tobool.not, label %cleanup4, label %for.body, !llvm.loop !5

for.body:
  %allocation.018 = phi ptr [ %allocation.015, %for.body.lr.ph ], [ %allocation.0, %for.cond ]
  %retval.017 = phi ptr [ undef, %for.body.lr.ph ], [ %retval.1, %for.cond ]
  %add.ptr = getelementptr inbounds nuw i8, ptr %allocation.018, i64 56
  %cmp = icmp eq ptr %address, %add.ptr
  br i1 %cmp, label %land.lhs.true, label %lor.rhs

lor.rhs:
  %1 = ptrtoint ptr %add.ptr to i64
  %sub = sub i64 %0, %1
  %size = getelementptr inbounds nuw i8, ptr %allocation.018, i64 24
  %2 = load i64, ptr %size, align 8
  %cmp1 = icmp ult i64 %sub, %2
  br i1 %cmp1, label %land.lhs.true, label %cleanup

land.lhs.true:
  %is_in_arena = getelementptr inbounds nuw i8, ptr %allocation.018, i64 48
  %3 = load i8, ptr %is_in_arena, align 8, !range !3, !noundef !4
  %loadedv2 = trunc nuw i8 %3 to i1
  br i1 %loadedv2, label %cleanup, label %if.then

if.then:
  %results = getelementptr inbounds nuw i8, ptr %allocation.018, i64 44
  %4 = load i32, ptr %results, align 4
  %inc = add nsw i32 %4, 1
  store i32 %inc, ptr %results, align 4
  br label %cleanup

cleanup:
  %cond = phi i1 [ false, %if.then ], [ true, %land.lhs.true ], [ true, %lor.rhs ]
  %retval.1 = phi ptr [ %add.ptr, %if.then ], [ %retval.017, %land.lhs.true ], [ %retval.017, %lor.rhs ]
  br i1 %cond, label %for.cond, label %cleanup4

cleanup4:
  %spec.select = phi ptr [ null, %entry ], [ %retval.1, %cleanup ], [ null, %for.cond ]
  ret ptr %spec.select
}

define void @__xdsl_tir_drop(ptr captures(address_is_null) %owner) local_unnamed_addr #8 {
entry:
  %tobool.not = icmp eq ptr %owner, null
  br i1 %tobool.not, label %if.end, label %land.lhs.true

land.lhs.true:
  %results = getelementptr inbounds i8, ptr %owner, i64 -12
  %0 = atomicrmw sub ptr %results, i32 1 acq_rel, align 4
  %cmp = icmp eq i32 %0, 1
  br i1 %cmp, label %if.then, label %if.end

if.then:
  %add.ptr.i = getelementptr inbounds i8, ptr %owner, i64 -56
  %1 = load ptr, ptr %add.ptr.i, align 8
  tail call void @free(ptr %1)
  br label %if.end

if.end:
  ret void
}

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #9

define void @__xdsl_tir_free_all(ptr readonly captures(none) %state) local_unnamed_addr #4 {
entry:
  %0 = load ptr, ptr %state, align 8
  %tobool.not3 = icmp eq ptr %0, null
  br i1 %tobool.not3, label %while.end, label %while.body

while.body:
  %1 = phi ptr [ %8, %dispose.exit ], [ %0, %entry ]
  %link.i = getelementptr inbounds nuw i8, ptr %1, i64 8
  %2 = load ptr, ptr %link.i, align 8
  %next.i = getelementptr inbounds nuw i8, ptr %1, i64 16
  %3 = load ptr, ptr %next.i, align 8
  store ptr %3, ptr %2, align 8
  %tobool.not.i.i = icmp eq ptr %3, null
  br i1 %tobool.not.i.i, label %set_link.exit.i, label %if.then.i.i

if.then.i.i:
  %link1.i.i = getelementptr inbounds nuw i8, ptr %3, i64 8
  store ptr %2, ptr %link1.i.i, align 8
  br label %set_link.exit.i

set_link.exit.i:
  %is_in_arena.i = getelementptr inbounds nuw i8, ptr %1, i64 48
  %4 = load i8, ptr %is_in_arena.i, align 8, !range !3, !noundef !4
  %loadedv.i = trunc nuw i8 %4 to i1
  br i1 %loadedv.i, label %if.then.i, label %if.else.i

if.then.i:
  %5 = load ptr, ptr %1, align 8
  tail call void @__xdsl_tir_arena_give_back(ptr %5) #13
  br label %dispose.exit

if.else.i:
  %results.i = getelementptr inbounds nuw i8, ptr %1, i64 44
  %6 = load i32, ptr %results.i, align 4
  %cmp.i = icmp eq i32 %6, 0
  br i1 %cmp.i, label %if.then1.i, label %dispose.exit

if.then1.i:
  %7 = load ptr, ptr %1, align 8
  tail call void @free(ptr %7)
  br label %dispose.exit

dispose.exit:
  %8 = load ptr, ptr %state, align 8
  %tobool.not = icmp eq ptr %8, null
  br i1 %tobool.not, label %while.end, label %while.body, !llvm.loop !8

while.end:
  ret void
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #10

declare void @__xdsl_tir_arena_give_back(ptr) local_unnamed_addr #5

attributes #0 = { mustprogress nofree nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nounwind }
attributes #5 = { nounwind }
attributes #6 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #8 = { mustprogress nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none) }
attributes #9 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #10 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #11 = { allocsize(0,1) }
attributes #12 = { allocsize(0) }
attributes #13 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
!8 = distinct !{!8, !6, !7}
