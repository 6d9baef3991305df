; Generated from arena.c by `make support`. Do not edit.

%struct.Block = type { i64, i64 }

@memory = internal unnamed_addr global ptr null, align 8
@blocks = internal unnamed_addr global [128 x %struct.Block] zeroinitializer, align 16
@count = internal unnamed_addr global i32 0, align 4
@holder = internal global ptr null, align 8

define ptr @__xdsl_tir_arena_take(ptr %state, i64 %size) local_unnamed_addr #0 {
entry:
  %atomic-load.i = load atomic ptr, ptr @holder seq_cst, align 8
  %tobool.not.i = icmp eq ptr %atomic-load.i, null
  br i1 %tobool.not.i, label %if.end.i, label %if.then.i

if.then.i:
  %cmp.i = icmp eq ptr %atomic-load.i, %state
  br label %enter.exit

if.end.i:
  %0 = ptrtoint ptr %state to i64
  %1 = cmpxchg ptr @holder, i64 0, i64 %0 acquire monotonic, align 8
  %2 = extractvalue { i64, i1 } %1, 1
  br label %enter.exit

enter.exit:
  %retval.0.i = phi i1 [ %cmp.i, %if.then.i ], [ %2, %if.end.i ]
  br i1 %retval.0.i, label %if.end, label %return

if.end:
  %3 = load i32, ptr @count, align 4
  %cmp.i2 = icmp eq i32 %3, 128
  br i1 %cmp.i2, label %place.exit, label %lor.lhs.false.i

lor.lhs.false.i:
  %4 = load ptr, ptr @memory, align 8
  %tobool.not.i3 = icmp eq ptr %4, null
  br i1 %tobool.not.i3, label %land.lhs.true.i, label %if.end.i4

land.lhs.true.i:
  %call.i.i = tail call ptr @mmap(ptr null, i64 268435456, i32 3, i32 34, i32 -1, i64 0) #4
  %cmp.i.i = icmp eq ptr %call.i.i, inttoptr (i64 -1 to ptr)
  br i1 %cmp.i.i, label %reserve.exit.i, label %if.end.i.i

if.end.i.i:
  %add.ptr.i.i = getelementptr inbounds nuw i8, ptr %call.i.i, i64 2097152
  %call1.i.i = tail call i32 @madvise(ptr nonnull %add.ptr.i.i, i64 266338304, i32 14) #4
  br label %reserve.exit.i

reserve.exit.i:
  %retval.0.i.i = phi ptr [ %call.i.i, %if.end.i.i ], [ null, %land.lhs.true.i ]
  store ptr %retval.0.i.i, ptr @memory, align 8
  %tobool1.not.i = icmp eq ptr %retval.0.i.i, null
  br i1 %tobool1.not.i, label %place.exit, label %if.end.i4

if.end.i4:
  %5 = load i32, ptr @count, align 4
  %cmp235.i = icmp sgt i32 %5, 0
  br i1 %cmp235.i, label %land.rhs.preheader.i, label %while.end.i

land.rhs.preheader.i:
  %wide.trip.count.i = zext nneg i32 %5 to i64
  br label %land.rhs.i

land.rhs.i:
  %indvars.iv.i = phi i64 [ 0, %land.rhs.preheader.i ], [ %indvars.iv.next.i, %while.body.i ]
  %begin.037.i = phi i64 [ 0, %land.rhs.preheader.i ], [ %7, %while.body.i ]
  %arrayidx.i = getelementptr inbounds nuw %struct.Block, ptr @blocks, i64 %indvars.iv.i
  %6 = load i64, ptr %arrayidx.i, align 16
  %sub.i = sub i64 %6, %begin.037.i
  %cmp4.i = icmp ult i64 %sub.i, %size
  br i1 %cmp4.i, label %while.body.i, label %while.end.i.loopexit.split.loop.exit

while.body.i:
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %end.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 8
  %7 = load i64, ptr %end.i, align 8
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %while.end.i, label %land.rhs.i, !llvm.loop !3

while.end.i.loopexit.split.loop.exit:
  %8 = trunc nuw nsw i64 %indvars.iv.i to i32
  br label %while.end.i

while.end.i:
  %position.0.lcssa.i = phi i32 [ 0, %if.end.i4 ], [ %8, %while.end.i.loopexit.split.loop.exit ], [ %5, %while.body.i ]
  %begin.0.lcssa.i = phi i64 [ 0, %if.end.i4 ], [ %begin.037.i, %while.end.i.loopexit.split.loop.exit ], [ %7, %while.body.i ]
  %sub7.i = sub i64 268435456, %begin.0.lcssa.i
  %cmp8.i = icmp ugt i64 %size, %sub7.i
  br i1 %cmp8.i, label %place.exit, label %if.end10.i

if.end10.i:
  %9 = zext nneg i32 %position.0.lcssa.i to i64
  %10 = getelementptr inbounds nuw %struct.Block, ptr @blocks, i64 %9
  %arrayidx12.i = getelementptr inbounds nuw i8, ptr %10, i64 16
  %inc15.i = add nsw i32 %5, 1
  store i32 %inc15.i, ptr @count, align 4
  %sub16.i = sub nsw i32 %5, %position.0.lcssa.i
  %conv.i = sext i32 %sub16.i to i64
  %mul.i = shl nsw i64 %conv.i, 4
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 16 %arrayidx12.i, ptr nonnull align 16 %10, i64 %mul.i, i1 false)
  %add21.i = add i64 %begin.0.lcssa.i, %size
  store i64 %begin.0.lcssa.i, ptr %10, align 16
  %.compoundliteral.sroa.2.0.arrayidx18.sroa_idx.i = getelementptr inbounds nuw i8, ptr %10, i64 8
  store i64 %add21.i, ptr %.compoundliteral.sroa.2.0.arrayidx18.sroa_idx.i, align 8
  %11 = load ptr, ptr @memory, align 8
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %11, i64 %begin.0.lcssa.i
  br label %place.exit

place.exit:
  %retval.1.i = phi ptr [ null, %if.end ], [ null, %reserve.exit.i ], [ %add.ptr.i, %if.end10.i ], [ null, %while.end.i ]
  %12 = load i32, ptr @count, align 4
  %cmp.i5 = icmp eq i32 %12, 0
  br i1 %cmp.i5, label %if.then.i7, label %return

if.then.i7:
  store atomic ptr null, ptr @holder seq_cst, align 8
  br label %return

return:
  %retval.0 = phi ptr [ null, %enter.exit ], [ %retval.1.i, %place.exit ], [ %retval.1.i, %if.then.i7 ]
  ret ptr %retval.0
}

define void @__xdsl_tir_arena_give_back(ptr readnone captures(address) %start) local_unnamed_addr #1 {
entry:
  %0 = load ptr, ptr @memory, align 8
  br label %while.cond

while.cond:
  %indvars.iv = phi i64 [ %indvars.iv.next, %while.cond ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw %struct.Block, ptr @blocks, i64 %indvars.iv
  %1 = load i64, ptr %arrayidx, align 16
  %add.ptr = getelementptr inbounds nuw i8, ptr %0, i64 %1
  %cmp.not = icmp eq ptr %add.ptr, %start
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  br i1 %cmp.not, label %while.end, label %while.cond, !llvm.loop !6

while.end:
  %2 = trunc nuw nsw i64 %indvars.iv to i32
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 16
  %3 = load i32, ptr @count, align 4
  %dec = add nsw i32 %3, -1
  store i32 %dec, ptr @count, align 4
  %sub = sub nsw i32 %dec, %2
  %conv = sext i32 %sub to i64
  %mul = shl nsw i64 %conv, 4
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 16 %arrayidx, ptr nonnull align 16 %arrayidx4, i64 %mul, i1 false)
  %cmp.i = icmp eq i32 %dec, 0
  br i1 %cmp.i, label %if.then.i, label %leave_if_empty.exit

if.then.i:
  store atomic ptr null, ptr @holder seq_cst, align 8
  br label %leave_if_empty.exit

leave_if_empty.exit:
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #2

declare ptr @mmap(ptr, i64, i32, i32, i32, i64) local_unnamed_addr #3

declare i32 @madvise(ptr, i64, i32) local_unnamed_addr #3

attributes #0 = { nounwind }
attributes #1 = { nofree norecurse nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind }
attributes #4 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
