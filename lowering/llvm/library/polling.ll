; Generated from polling.c by `make support`. Do not edit.

%struct.timespec = type { i64, i64 }

define i1 @__xdsl_tir_is_interrupted(ptr %state) local_unnamed_addr #0 {
entry:
  %now.i18 = alloca %struct.timespec, align 8
  %now.i = alloca %struct.timespec, align 8
  %worker = getelementptr inbounds nuw i8, ptr %state, i64 64
  %0 = load i32, ptr %worker, align 8
  %cmp.not = icmp eq i32 %0, 0
  br i1 %cmp.not, label %if.end, label %return

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i) #3
  %call.i = call i32 @clock_gettime(i32 6, ptr nonnull %now.i) #3
  %1 = load i64, ptr %now.i, align 8
  %mul.i = mul nsw i64 %1, 1000
  %nanoseconds.i = getelementptr inbounds nuw i8, ptr %now.i, i64 8
  %2 = load i64, ptr %nanoseconds.i, align 8
  %div.i = sdiv i64 %2, 1000000
  %add.i = add nsw i64 %div.i, %mul.i
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i) #3
  %last_check = getelementptr inbounds nuw i8, ptr %state, i64 80
  %3 = load i64, ptr %last_check, align 8
  %cmp1 = icmp eq i64 %3, 0
  br i1 %cmp1, label %if.then2, label %if.end4

if.then2:
  store i64 %add.i, ptr %last_check, align 8
  br label %if.end4

if.end4:
  %4 = load i64, ptr %last_check, align 8
  %sub = sub nsw i64 %add.i, %4
  %cmp6 = icmp slt i64 %sub, 100
  br i1 %cmp6, label %return, label %if.end8

if.end8:
  %interruption = getelementptr inbounds nuw i8, ptr %state, i64 112
  %call9 = call i1 @__xdsl_tir_run_signal_handlers(ptr nonnull %interruption) #3
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i18) #3
  %call.i19 = call i32 @clock_gettime(i32 6, ptr nonnull %now.i18) #3
  %5 = load i64, ptr %now.i18, align 8
  %mul.i20 = mul nsw i64 %5, 1000
  %nanoseconds.i21 = getelementptr inbounds nuw i8, ptr %now.i18, i64 8
  %6 = load i64, ptr %nanoseconds.i21, align 8
  %div.i22 = sdiv i64 %6, 1000000
  %add.i23 = add nsw i64 %div.i22, %mul.i20
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i18) #3
  store i64 %add.i23, ptr %last_check, align 8
  br label %return

return:
  %retval.1 = phi i1 [ false, %entry ], [ %call9, %if.end8 ], [ false, %if.end4 ]
  ret i1 %retval.1
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i1 @__xdsl_tir_run_signal_handlers(ptr) local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define i1 @__xdsl_tir_poll(ptr %state) local_unnamed_addr #0 {
entry:
  %now.i18.i = alloca %struct.timespec, align 8
  %now.i.i = alloca %struct.timespec, align 8
  %polls = getelementptr inbounds nuw i8, ptr %state, i64 68
  %0 = load i32, ptr %polls, align 4
  %inc = add i32 %0, 1
  store i32 %inc, ptr %polls, align 4
  %chunk_limit = getelementptr inbounds nuw i8, ptr %state, i64 88
  %1 = load ptr, ptr %chunk_limit, align 8
  %tobool.not = icmp eq ptr %1, null
  br i1 %tobool.not, label %if.end, label %land.lhs.true

land.lhs.true:
  %atomic-load = load atomic i64, ptr %1 seq_cst, align 8
  %chunk = getelementptr inbounds nuw i8, ptr %state, i64 96
  %2 = load i64, ptr %chunk, align 8
  %cmp.not = icmp ugt i64 %atomic-load, %2
  br i1 %cmp.not, label %if.end, label %return

if.end:
  %worker.i = getelementptr inbounds nuw i8, ptr %state, i64 64
  %3 = load i32, ptr %worker.i, align 8
  %cmp.not.i = icmp eq i32 %3, 0
  br i1 %cmp.not.i, label %if.end.i, label %return

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i.i) #3
  %call.i.i = call i32 @clock_gettime(i32 6, ptr nonnull %now.i.i) #3
  %4 = load i64, ptr %now.i.i, align 8
  %mul.i.i = mul nsw i64 %4, 1000
  %nanoseconds.i.i = getelementptr inbounds nuw i8, ptr %now.i.i, i64 8
  %5 = load i64, ptr %nanoseconds.i.i, align 8
  %div.i.i = sdiv i64 %5, 1000000
  %add.i.i = add nsw i64 %div.i.i, %mul.i.i
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i.i) #3
  %last_check.i = getelementptr inbounds nuw i8, ptr %state, i64 80
  %6 = load i64, ptr %last_check.i, align 8
  %cmp1.i = icmp eq i64 %6, 0
  br i1 %cmp1.i, label %if.then2.i, label %if.end4.i

if.then2.i:
  store i64 %add.i.i, ptr %last_check.i, align 8
  br label %if.end4.i

if.end4.i:
  %7 = load i64, ptr %last_check.i, align 8
  %sub.i = sub nsw i64 %add.i.i, %7
  %cmp6.i = icmp slt i64 %sub.i, 100
  br i1 %cmp6.i, label %return, label %if.end8.i

if.end8.i:
  %interruption.i = getelementptr inbounds nuw i8, ptr %state, i64 112
  %call9.i = call i1 @__xdsl_tir_run_signal_handlers(ptr nonnull %interruption.i) #3
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i18.i) #3
  %call.i19.i = call i32 @clock_gettime(i32 6, ptr nonnull %now.i18.i) #3
  %8 = load i64, ptr %now.i18.i, align 8
  %mul.i20.i = mul nsw i64 %8, 1000
  %nanoseconds.i21.i = getelementptr inbounds nuw i8, ptr %now.i18.i, i64 8
  %9 = load i64, ptr %nanoseconds.i21.i, align 8
  %div.i22.i = sdiv i64 %9, 1000000
  %add.i23.i = add nsw i64 %div.i22.i, %mul.i20.i
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i18.i) #3
  store i64 %add.i23.i, ptr %last_check.i, align 8
  br label %return

return:
  %retval.0 = phi i1 [ true, %land.lhs.true ], [ false, %if.end ], [ %call9.i, %if.end8.i ], [ false, %if.end4.i ]
  ret i1 %retval.0
}

declare i32 @clock_gettime(i32, ptr) local_unnamed_addr #2

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
