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
  %cmp = icmp ne ptr %1, null
  %cmp.not52.i = icmp eq i64 %sub, 0
  %or.cond33 = select i1 %cmp, i1 true, i1 %cmp.not52.i
  br i1 %or.cond33, label %if.end, label %land.rhs.lr.ph.i

land.rhs.lr.ph.i:
  %fuel6.i = getelementptr inbounds nuw i8, ptr %state, i64 72
  %polls7.i = getelementptr inbounds nuw i8, ptr %state, i64 68
  br label %land.rhs.i

land.rhs.i:
  %2 = phi i64 [ %sub, %land.rhs.lr.ph.i ], [ %sub.i, %if.end9.i ]
  %count.053.i = phi i64 [ 1, %land.rhs.lr.ph.i ], [ %mul25.i, %if.end9.i ]
  %3 = load i64, ptr %work4, align 8
  %cmp2.i = icmp ult i64 %3, 65536
  br i1 %cmp2.i, label %for.body.i, label %if.end

for.body.i:
  %div49.i = lshr i64 %2, 1
  %cmp4.i = icmp ugt i64 %count.053.i, %div49.i
  %spec.select.i = select i1 %cmp4.i, i64 %2, i64 %count.053.i
  %4 = load i64, ptr %fuel6.i, align 8
  %5 = load i32, ptr %polls7.i, align 4
  %6 = load i64, ptr %begin3, align 8
  %7 = load ptr, ptr %closure2, align 8
  %8 = load ptr, ptr %loop, align 8
  %add.i.i = add i64 %6, %spec.select.i
  %9 = load ptr, ptr %7, align 8
  %arrayidx1.i.i = getelementptr inbounds nuw i8, ptr %7, i64 8
  %10 = load ptr, ptr %arrayidx1.i.i, align 8
  %arrayidx2.i.i = getelementptr inbounds nuw i8, ptr %7, i64 16
  %11 = load ptr, ptr %arrayidx2.i.i, align 8
  %arrayidx3.i.i = getelementptr inbounds nuw i8, ptr %7, i64 24
  %12 = load ptr, ptr %arrayidx3.i.i, align 8
  %arrayidx4.i.i = getelementptr inbounds nuw i8, ptr %7, i64 32
  %13 = load ptr, ptr %arrayidx4.i.i, align 8
  %arrayidx5.i.i = getelementptr inbounds nuw i8, ptr %7, i64 40
  %14 = load ptr, ptr %arrayidx5.i.i, align 8
  %call.i.i = tail call i1 %8(ptr %state, ptr nonnull %7, i64 %6, i64 %add.i.i, ptr %9, ptr %10, ptr %11, ptr %12, ptr %13, ptr %14) #4
  br i1 %call.i.i, label %cleanup21, label %if.end9.i

if.end9.i:
  %15 = load i64, ptr %begin3, align 8
  %add.i = add i64 %15, %spec.select.i
  store i64 %add.i, ptr %begin3, align 8
  %16 = load i64, ptr %count, align 8
  %sub.i = sub i64 %16, %spec.select.i
  store i64 %sub.i, ptr %count, align 8
  %17 = load i64, ptr %fuel6.i, align 8
  %sub13.i = sub i64 %4, %17
  %18 = load i32, ptr %polls7.i, align 4
  %sub15.i = sub i32 %18, %5
  %conv.i = zext i32 %sub15.i to i64
  %mul.i = shl nuw nsw i64 %conv.i, 20
  %add16.i = add i64 %sub13.i, %mul.i
  %19 = tail call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %add16.i, i64 %sub.i)
  %20 = extractvalue { i64, i1 } %19, 1
  %21 = extractvalue { i64, i1 } %19, 0
  %spec.select50.i = select i1 %20, i64 -1, i64 %21
  %div23.i = udiv i64 %spec.select50.i, %spec.select.i
  store i64 %div23.i, ptr %work4, align 8
  %mul25.i = shl i64 %spec.select.i, 3
  %cmp.not.i = icmp eq i64 %sub.i, 0
  br i1 %cmp.not.i, label %if.end, label %land.rhs.i, !llvm.loop !3

if.end:
  %22 = load i64, ptr %count, align 8
  %cmp8 = icmp ult i64 %22, 2
  %or.cond = select i1 %cmp, i1 true, i1 %cmp8
  br i1 %or.cond, label %cond.end, label %cond.false

cond.false:
  %atomic-load.i = load atomic i8, ptr @loaded_pool.has_asked seq_cst, align 1
  %loadedv.i = trunc nuw i8 %atomic-load.i to i1
  br i1 %loadedv.i, label %if.end3.i, label %if.then.i

if.then.i:
  %interruption.i = getelementptr inbounds nuw i8, ptr %state, i64 104
  %call.i = tail call ptr @__xdsl_tir_find_pool(ptr nonnull %interruption.i) #4
  %23 = load ptr, ptr %interruption.i, align 8
  %tobool.not.not.i = icmp eq ptr %23, null
  br i1 %tobool.not.not.i, label %if.end.i, label %cond.end

if.end.i:
  store atomic ptr %call.i, ptr @loaded_pool.found seq_cst, align 8
  store atomic i8 1, ptr @loaded_pool.has_asked seq_cst, align 1
  br label %if.end3.i

if.end3.i:
  %atomic-load4.i = load atomic ptr, ptr @loaded_pool.found seq_cst, align 8
  br label %cond.end

cond.end:
  %cond = phi ptr [ null, %if.end ], [ %atomic-load4.i, %if.end3.i ], [ null, %if.then.i ]
  %tobool.not = icmp eq ptr %cond, null
  br i1 %tobool.not, label %if.end12, label %if.then10

if.then10:
  %call11 = call i1 %cond(ptr %state, ptr nonnull %loop) #4
  br label %cleanup21

if.end12:
  %interruption = getelementptr inbounds nuw i8, ptr %state, i64 104
  %24 = load ptr, ptr %interruption, align 8
  %tobool13.not = icmp eq ptr %24, null
  br i1 %tobool13.not, label %if.end15, label %cleanup21

if.end15:
  %25 = load i64, ptr %count, align 8
  %cmp17.not = icmp eq i64 %25, 0
  br i1 %cmp17.not, label %cleanup21, label %land.rhs

land.rhs:
  %26 = load i64, ptr %begin3, align 8
  %27 = load ptr, ptr %closure2, align 8
  %28 = load ptr, ptr %loop, align 8
  %add.i31 = add i64 %26, %25
  %29 = load ptr, ptr %27, align 8
  %arrayidx1.i = getelementptr inbounds nuw i8, ptr %27, i64 8
  %30 = load ptr, ptr %arrayidx1.i, align 8
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr %27, i64 16
  %31 = load ptr, ptr %arrayidx2.i, align 8
  %arrayidx3.i = getelementptr inbounds nuw i8, ptr %27, i64 24
  %32 = load ptr, ptr %arrayidx3.i, align 8
  %arrayidx4.i = getelementptr inbounds nuw i8, ptr %27, i64 32
  %33 = load ptr, ptr %arrayidx4.i, align 8
  %arrayidx5.i = getelementptr inbounds nuw i8, ptr %27, i64 40
  %34 = load ptr, ptr %arrayidx5.i, align 8
  %call.i32 = tail call i1 %28(ptr %state, ptr nonnull %27, i64 %26, i64 %add.i31, ptr %29, ptr %30, ptr %31, ptr %32, ptr %33, ptr %34) #4
  br label %cleanup21

cleanup21:
  %retval.1 = phi i1 [ %call.i32, %land.rhs ], [ %call11, %if.then10 ], [ true, %if.end12 ], [ false, %if.end15 ], [ true, %for.body.i ]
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
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
