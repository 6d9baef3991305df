; Generated from threaded.c by `make support`. Do not edit.

%struct.Loop = type { ptr, ptr, i64, i64, i64, i32 }

@loaded_pool.found = internal unnamed_addr global ptr null, align 8
@loaded_pool.has_asked = internal unnamed_addr global i8 0, align 1

define i1 @__xdsl_tir_threaded_for(ptr %state, ptr %body, ptr %closure, i64 %begin, i64 %end, i64 %work, i32 %flags) local_unnamed_addr #0 {
entry:
  %loop = alloca %struct.Loop, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %loop) #4
  store ptr %body, ptr %loop, align 8
  %closure2 = getelementptr inbounds nuw i8, ptr %loop, i64 8
  store ptr %closure, ptr %closure2, align 8
  %begin3 = getelementptr inbounds nuw i8, ptr %loop, i64 16
  store i64 %begin, ptr %begin3, align 8
  %count = getelementptr inbounds nuw i8, ptr %loop, i64 24
  %sub = sub i64 %end, %begin
  store i64 %sub, ptr %count, align 8
  %work4 = getelementptr inbounds nuw i8, ptr %loop, i64 32
  store i64 %work, ptr %work4, align 8
  %flags5 = getelementptr inbounds nuw i8, ptr %loop, i64 40
  store i32 %flags, ptr %flags5, align 8
  %0 = getelementptr inbounds nuw i8, ptr %loop, i64 44
  store i32 0, ptr %0, align 4
  %chunk_limit = getelementptr inbounds nuw i8, ptr %state, i64 88
  %1 = load ptr, ptr %chunk_limit, align 8
  %cmp.not = icmp eq ptr %1, null
  %has_shared = getelementptr inbounds nuw i8, ptr %state, i64 104
  %2 = load i8, ptr %has_shared, align 8, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %2 to i1
  %conv = select i1 %loadedv, i64 131072, i64 524288
  %cmp.not.not = xor i1 %cmp.not, true
  %and = and i32 %flags, 1
  %tobool.not = icmp eq i32 %and, 0
  %or.cond63 = select i1 %cmp.not.not, i1 true, i1 %tobool.not
  %cmp.not52.i = icmp eq i64 %sub, 0
  %or.cond66 = select i1 %or.cond63, i1 true, i1 %cmp.not52.i
  br i1 %or.cond66, label %if.end, label %land.rhs.lr.ph.i

land.rhs.lr.ph.i:
  %fuel6.i = getelementptr inbounds nuw i8, ptr %state, i64 72
  %polls7.i = getelementptr inbounds nuw i8, ptr %state, i64 68
  br label %land.rhs.i

land.rhs.i:
  %3 = phi i64 [ %sub, %land.rhs.lr.ph.i ], [ %sub.i, %if.end9.i ]
  %count.053.i = phi i64 [ 1, %land.rhs.lr.ph.i ], [ %mul25.i, %if.end9.i ]
  %4 = load i64, ptr %work4, align 8
  %cmp2.i = icmp ult i64 %4, %conv
  br i1 %cmp2.i, label %for.body.i, label %if.end

for.body.i:
  %div49.i = lshr i64 %3, 1
  %cmp4.i = icmp ugt i64 %count.053.i, %div49.i
  %spec.select.i = select i1 %cmp4.i, i64 %3, i64 %count.053.i
  %5 = load i64, ptr %fuel6.i, align 8
  %6 = load i32, ptr %polls7.i, align 4
  %7 = load i64, ptr %begin3, align 8
  %8 = load ptr, ptr %closure2, align 8
  %9 = load ptr, ptr %loop, align 8
  %add.i.i = add i64 %7, %spec.select.i
  %10 = load ptr, ptr %8, align 8
  %arrayidx1.i.i = getelementptr inbounds nuw i8, ptr %8, i64 8
  %11 = load ptr, ptr %arrayidx1.i.i, align 8
  %arrayidx2.i.i = getelementptr inbounds nuw i8, ptr %8, i64 16
  %12 = load ptr, ptr %arrayidx2.i.i, align 8
  %arrayidx3.i.i = getelementptr inbounds nuw i8, ptr %8, i64 24
  %13 = load ptr, ptr %arrayidx3.i.i, align 8
  %arrayidx4.i.i = getelementptr inbounds nuw i8, ptr %8, i64 32
  %14 = load ptr, ptr %arrayidx4.i.i, align 8
  %arrayidx5.i.i = getelementptr inbounds nuw i8, ptr %8, i64 40
  %15 = load ptr, ptr %arrayidx5.i.i, align 8
  %call.i.i = tail call i1 %9(ptr %state, ptr nonnull %8, i64 %7, i64 %add.i.i, ptr %10, ptr %11, ptr %12, ptr %13, ptr %14, ptr %15) #4
  br i1 %call.i.i, label %cleanup46, label %if.end9.i

if.end9.i:
  %16 = load i64, ptr %begin3, align 8
  %add.i = add i64 %16, %spec.select.i
  store i64 %add.i, ptr %begin3, align 8
  %17 = load i64, ptr %count, align 8
  %sub.i = sub i64 %17, %spec.select.i
  store i64 %sub.i, ptr %count, align 8
  %18 = load i64, ptr %fuel6.i, align 8
  %sub13.i = sub i64 %5, %18
  %19 = load i32, ptr %polls7.i, align 4
  %sub15.i = sub i32 %19, %6
  %conv.i = zext i32 %sub15.i to i64
  %mul.i = shl nuw nsw i64 %conv.i, 20
  %add16.i = add i64 %sub13.i, %mul.i
  %20 = tail call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %add16.i, i64 %sub.i)
  %21 = extractvalue { i64, i1 } %20, 1
  %22 = extractvalue { i64, i1 } %20, 0
  %spec.select50.i = select i1 %21, i64 -1, i64 %22
  %div23.i = udiv i64 %spec.select50.i, %spec.select.i
  store i64 %div23.i, ptr %work4, align 8
  %mul25.i = shl i64 %spec.select.i, 3
  %cmp.not.i = icmp eq i64 %sub.i, 0
  br i1 %cmp.not.i, label %if.end, label %land.rhs.i, !llvm.loop !5

if.end:
  %23 = load i64, ptr %count, align 8
  %cmp12 = icmp ugt i64 %23, 1
  %or.cond = select i1 %cmp.not, i1 %cmp12, i1 false
  br i1 %or.cond, label %land.rhs, label %cond.end

land.rhs:
  %24 = load i64, ptr %work4, align 8
  %cmp15 = icmp uge i64 %24, %conv
  %25 = load i8, ptr %has_shared, align 8, !range !3, !noundef !4
  %26 = zext i1 %cmp15 to i8
  %or62 = or i8 %25, %26
  store i8 %or62, ptr %has_shared, align 8
  br i1 %cmp15, label %cond.true, label %cond.end

cond.true:
  %atomic-load.i = load atomic i8, ptr @loaded_pool.has_asked seq_cst, align 1
  %loadedv.i = trunc nuw i8 %atomic-load.i to i1
  br i1 %loadedv.i, label %if.end3.i, label %if.then.i

if.then.i:
  %interruption.i = getelementptr inbounds nuw i8, ptr %state, i64 112
  %call.i = tail call ptr @__xdsl_tir_find_pool(ptr nonnull %interruption.i) #4
  %27 = load ptr, ptr %interruption.i, align 8
  %tobool.not.not.i = icmp eq ptr %27, null
  br i1 %tobool.not.not.i, label %if.end.i, label %cond.end

if.end.i:
  store atomic ptr %call.i, ptr @loaded_pool.found seq_cst, align 8
  store atomic i8 1, ptr @loaded_pool.has_asked seq_cst, align 1
  br label %if.end3.i

if.end3.i:
  %atomic-load4.i = load atomic ptr, ptr @loaded_pool.found seq_cst, align 8
  br label %cond.end

cond.end:
  %cond28 = phi ptr [ null, %if.then.i ], [ null, %land.rhs ], [ %atomic-load4.i, %if.end3.i ], [ null, %if.end ]
  %tobool29.not = icmp eq ptr %cond28, null
  br i1 %tobool29.not, label %if.end32, label %if.then30

if.then30:
  %call31 = call i1 %cond28(ptr %state, ptr nonnull %loop) #4
  br label %cleanup46

if.end32:
  %interruption = getelementptr inbounds nuw i8, ptr %state, i64 112
  %28 = load ptr, ptr %interruption, align 8
  %tobool33.not = icmp eq ptr %28, null
  br i1 %tobool33.not, label %if.end35, label %cleanup46

if.end35:
  %29 = load i64, ptr %count, align 8
  %cmp37.not = icmp eq i64 %29, 0
  br i1 %cmp37.not, label %cleanup46, label %land.rhs39

land.rhs39:
  %30 = load i64, ptr %begin3, align 8
  %31 = load ptr, ptr %closure2, align 8
  %32 = load ptr, ptr %loop, align 8
  %add.i64 = add i64 %30, %29
  %33 = load ptr, ptr %31, align 8
  %arrayidx1.i = getelementptr inbounds nuw i8, ptr %31, i64 8
  %34 = load ptr, ptr %arrayidx1.i, align 8
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr %31, i64 16
  %35 = load ptr, ptr %arrayidx2.i, align 8
  %arrayidx3.i = getelementptr inbounds nuw i8, ptr %31, i64 24
  %36 = load ptr, ptr %arrayidx3.i, align 8
  %arrayidx4.i = getelementptr inbounds nuw i8, ptr %31, i64 32
  %37 = load ptr, ptr %arrayidx4.i, align 8
  %arrayidx5.i = getelementptr inbounds nuw i8, ptr %31, i64 40
  %38 = load ptr, ptr %arrayidx5.i, align 8
  %call.i65 = tail call i1 %32(ptr %state, ptr nonnull %31, i64 %30, i64 %add.i64, ptr %33, ptr %34, ptr %35, ptr %36, ptr %37, ptr %38) #4
  br label %cleanup46

cleanup46:
  %retval.1 = phi i1 [ %call.i65, %land.rhs39 ], [ %call31, %if.then30 ], [ true, %if.end32 ], [ false, %if.end35 ], [ true, %for.body.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %loop) #4
  ret i1 %retval.1
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64) #2

declare ptr @__xdsl_tir_find_pool(ptr) local_unnamed_addr #3

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }
attributes #4 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
