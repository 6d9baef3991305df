; Generated from memory.c by `make support`. Do not edit.

define ptr @__xdsl_tir_allocate(ptr %state, i64 %size, i64 %alignment, i1 %zeroed) local_unnamed_addr #0 {
entry:
  %add = add i64 %alignment, 48
  %cmp = icmp ult i64 %size, 4096
  %loadedv.not = xor i1 %zeroed, true
  %or.cond = select i1 %loadedv.not, i1 true, i1 %cmp
  %add4 = add i64 %add, %size
  br i1 %or.cond, label %cond.false, label %cond.true

cond.true:
  %call = tail call ptr @calloc(i64 %add4, i64 1) #10
  br label %cond.end

cond.false:
  %call5 = tail call ptr @malloc(i64 %add4) #11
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

declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #1

declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #2

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

define void @__xdsl_tir_retain(ptr captures(address_is_null) %owner) local_unnamed_addr #5 {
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

define ptr @__xdsl_tir_release(ptr captures(address_is_null) %owner) local_unnamed_addr #6 {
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

define ptr @__xdsl_tir_adopt(ptr %state, ptr %foreign) local_unnamed_addr #0 {
entry:
  %call5.i = tail call dereferenceable_or_null(56) ptr @malloc(i64 56) #11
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

define ptr @__xdsl_tir_hand_over(ptr readonly captures(none) %state, ptr %address) local_unnamed_addr #7 {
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

define void @__xdsl_tir_drop(ptr captures(address_is_null) %owner) local_unnamed_addr #6 {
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

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #8

define void @__xdsl_tir_free_all(ptr readonly captures(none) %state) local_unnamed_addr #9 {
entry:
  %0 = load ptr, ptr %state, align 8
  %tobool.not3 = icmp eq ptr %0, null
  br i1 %tobool.not3, label %while.end, label %while.body

while.body:
  %1 = phi ptr [ %6, %dispose.exit ], [ %0, %entry ]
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
  %results.i = getelementptr inbounds nuw i8, ptr %1, i64 44
  %4 = load i32, ptr %results.i, align 4
  %cmp.i = icmp eq i32 %4, 0
  br i1 %cmp.i, label %if.then.i, label %dispose.exit

if.then.i:
  %5 = load ptr, ptr %1, align 8
  tail call void @free(ptr %5)
  br label %dispose.exit

dispose.exit:
  %6 = load ptr, ptr %state, align 8
  %tobool.not = icmp eq ptr %6, null
  br i1 %tobool.not, label %while.end, label %while.body, !llvm.loop !6

while.end:
  ret void
}

attributes #0 = { mustprogress nofree nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { mustprogress nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none) }
attributes #7 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #8 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #9 = { nounwind memory(readwrite, target_mem0: none, target_mem1: none) }
attributes #10 = { allocsize(0,1) }
attributes #11 = { allocsize(0) }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
