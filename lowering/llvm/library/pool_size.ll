; Generated from pool_size.c by `make support`. Do not edit.

@.str = private unnamed_addr constant [20 x i8] c"%s/proc/self/cgroup\00", align 1
@.str.1 = private unnamed_addr constant [3 x i8] c"re\00", align 1
@.str.2 = private unnamed_addr constant [6 x i8] c",cpu,\00", align 1
@.str.3 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.4 = private unnamed_addr constant [5 x i8] c"/cpu\00", align 1
@.str.5 = private unnamed_addr constant [16 x i8] c"TIR_NUM_THREADS\00", align 1
@.str.6 = private unnamed_addr constant [58 x i8] c"TIR_NUM_THREADS must be a number from 1 to 1024, got '%s'\00", align 1
@.str.7 = private unnamed_addr constant [11 x i8] c"ValueError\00", align 1
@.str.8 = private unnamed_addr constant [16 x i8] c"OMP_NUM_THREADS\00", align 1
@.str.9 = private unnamed_addr constant [2 x i8] c"\0A\00", align 1
@.str.10 = private unnamed_addr constant [21 x i8] c"%s/sys/fs/cgroup%s%s\00", align 1
@.str.11 = private unnamed_addr constant [8 x i8] c"cpu.max\00", align 1
@.str.12 = private unnamed_addr constant [17 x i8] c"cpu.cfs_quota_us\00", align 1
@.str.13 = private unnamed_addr constant [18 x i8] c"cpu.cfs_period_us\00", align 1
@.str.14 = private unnamed_addr constant [6 x i8] c"%s/%s\00", align 1

define i32 @__xdsl_tir_cpu_quota(ptr %root) local_unnamed_addr #0 {
entry:
  %path.i.i = alloca [4128 x i8], align 16
  %line.i.i = alloca [64 x i8], align 16
  %rest.i.i = alloca ptr, align 8
  %path.i5.i.i = alloca [4128 x i8], align 16
  %line.i6.i.i = alloca [64 x i8], align 16
  %rest.i7.i.i = alloca ptr, align 8
  %path.i.i.i = alloca [4128 x i8], align 16
  %line.i.i.i = alloca [64 x i8], align 16
  %rest.i.i.i = alloca ptr, align 8
  %folder.i = alloca [4096 x i8], align 16
  %line = alloca [4096 x i8], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %line) #11
  %call = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %line, i64 4096, ptr nonnull @.str, ptr %root) #11
  %call2 = call ptr @fopen(ptr nonnull %line, ptr nonnull @.str.1)
  %tobool.not = icmp eq ptr %call2, null
  br i1 %tobool.not, label %cleanup31, label %while.cond.preheader

while.cond.preheader:
  %call449 = call ptr @fgets(ptr nonnull %line, i32 4096, ptr nonnull %call2)
  %tobool5.not50 = icmp eq ptr %call449, null
  br i1 %tobool5.not50, label %while.end, label %while.body

while.body:
  %least.051 = phi i64 [ %least.2, %cleanup ], [ 1024, %while.cond.preheader ]
  %call7 = call ptr @strchr(ptr noundef nonnull dereferenceable(1) %line, i32 58) #11
  %tobool8.not = icmp eq ptr %call7, null
  br i1 %tobool8.not, label %cond.end, label %cond.true

cond.true:
  %add.ptr = getelementptr inbounds nuw i8, ptr %call7, i64 1
  %call9 = call ptr @strchr(ptr noundef nonnull dereferenceable(1) %add.ptr, i32 58) #11
  br label %cond.end

cond.end:
  %cond = phi ptr [ %call9, %cond.true ], [ null, %while.body ]
  %tobool10.not = icmp eq ptr %cond, null
  br i1 %tobool10.not, label %cleanup, label %if.end12, !llvm.loop !3

if.end12:
  %add.ptr13 = getelementptr inbounds nuw i8, ptr %call7, i64 1
  %cmp = icmp eq ptr %cond, %add.ptr13
  store i8 44, ptr %cond, align 1
  store i8 44, ptr %call7, align 1
  br i1 %cmp, label %if.then17, label %lor.lhs.false

lor.lhs.false:
  %call14 = call ptr @strstr(ptr noundef nonnull dereferenceable(1) %call7, ptr noundef nonnull dereferenceable(1) @.str.2) #11
  %tobool15.not = icmp ne ptr %call14, null
  %cmp16 = icmp ult ptr %call14, %cond
  %or.cond = and i1 %tobool15.not, %cmp16
  br i1 %or.cond, label %if.then17, label %cleanup

if.then17:
  %cond19 = phi ptr [ @.str.4, %lor.lhs.false ], [ @.str.3, %if.end12 ]
  %add.ptr20 = getelementptr inbounds nuw i8, ptr %cond, i64 1
  %call.i = call i64 @strcspn(ptr nonnull %add.ptr20, ptr nonnull @.str.9)
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %add.ptr20, i64 %call.i
  br label %for.body.i

for.body.i:
  %least.013.i = phi i64 [ 1024, %if.then17 ], [ %cond.i, %quota_of.exit.i ]
  %end.012.i = phi ptr [ %add.ptr.i, %if.then17 ], [ %call4.i, %quota_of.exit.i ]
  store i8 0, ptr %end.012.i, align 1
  call void @llvm.lifetime.start.p0(ptr nonnull %folder.i) #11
  %call1.i = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %folder.i, i64 4096, ptr nonnull @.str.10, ptr %root, ptr nonnull %cond19, ptr nonnull %add.ptr20) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %path.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %line.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %rest.i.i) #11
  %call.i.i = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %path.i.i, i64 4128, ptr nonnull @.str.14, ptr nonnull %folder.i, ptr nonnull @.str.11) #11
  %call2.i.i = call ptr @fopen(ptr nonnull %path.i.i, ptr nonnull @.str.1)
  %tobool.not.i.i = icmp eq ptr %call2.i.i, null
  br i1 %tobool.not.i.i, label %read_numbers.exit.i, label %if.end.i.i

if.end.i.i:
  %call4.i.i = call ptr @fgets(ptr nonnull %line.i.i, i32 64, ptr nonnull %call2.i.i)
  %tobool5.not.i.i = icmp eq ptr %call4.i.i, null
  br i1 %tobool5.not.i.i, label %if.end13.i.i, label %if.then6.i.i

if.then6.i.i:
  %call8.i.i = call i64 @strtol(ptr nonnull %line.i.i, ptr nonnull %rest.i.i, i32 10)
  %0 = load ptr, ptr %rest.i.i, align 8
  %call11.i.i = call i64 @strtol(ptr captures(none) %0, ptr null, i32 10)
  br label %if.end13.i.i

if.end13.i.i:
  %time.i.2.i = phi i64 [ 0, %if.end.i.i ], [ %call8.i.i, %if.then6.i.i ]
  %period.i.2.i = phi i64 [ 0, %if.end.i.i ], [ %call11.i.i, %if.then6.i.i ]
  %call14.i.i = call i32 @fclose(ptr nonnull %call2.i.i)
  br label %read_numbers.exit.i

read_numbers.exit.i:
  %time.i.3.i = phi i64 [ 0, %for.body.i ], [ %time.i.2.i, %if.end13.i.i ]
  %period.i.3.i = phi i64 [ 0, %for.body.i ], [ %period.i.2.i, %if.end13.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %rest.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %line.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %path.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %path.i.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %line.i.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %rest.i.i.i) #11
  %call.i.i.i = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %path.i.i.i, i64 4128, ptr nonnull @.str.14, ptr nonnull %folder.i, ptr nonnull @.str.12) #11
  %call2.i.i.i = call ptr @fopen(ptr nonnull %path.i.i.i, ptr nonnull @.str.1)
  %tobool.not.i.i.i = icmp eq ptr %call2.i.i.i, null
  br i1 %tobool.not.i.i.i, label %read_numbers.exit.i.i, label %if.end.i.i.i

if.end.i.i.i:
  %call4.i.i.i = call ptr @fgets(ptr nonnull %line.i.i.i, i32 64, ptr nonnull %call2.i.i.i)
  %tobool5.not.i.i.i = icmp eq ptr %call4.i.i.i, null
  br i1 %tobool5.not.i.i.i, label %if.end13.i.i.i, label %if.then6.i.i.i

if.then6.i.i.i:
  %call8.i.i.i = call i64 @strtol(ptr nonnull %line.i.i.i, ptr nonnull %rest.i.i.i, i32 10)
  br label %if.end13.i.i.i

if.end13.i.i.i:
  %time.i.0.i = phi i64 [ %time.i.3.i, %if.end.i.i.i ], [ %call8.i.i.i, %if.then6.i.i.i ]
  %call14.i.i.i = call i32 @fclose(ptr nonnull %call2.i.i.i)
  br label %read_numbers.exit.i.i

read_numbers.exit.i.i:
  %time.i.1.i = phi i64 [ %time.i.3.i, %read_numbers.exit.i ], [ %time.i.0.i, %if.end13.i.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %rest.i.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %line.i.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %path.i.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %path.i5.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %line.i6.i.i) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %rest.i7.i.i) #11
  %call.i8.i.i = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %path.i5.i.i, i64 4128, ptr nonnull @.str.14, ptr nonnull %folder.i, ptr nonnull @.str.13) #11
  %call2.i9.i.i = call ptr @fopen(ptr nonnull %path.i5.i.i, ptr nonnull @.str.1)
  %tobool.not.i10.i.i = icmp eq ptr %call2.i9.i.i, null
  br i1 %tobool.not.i10.i.i, label %read_numbers.exit18.i.i, label %if.end.i11.i.i

if.end.i11.i.i:
  %call4.i12.i.i = call ptr @fgets(ptr nonnull %line.i6.i.i, i32 64, ptr nonnull %call2.i9.i.i)
  %tobool5.not.i13.i.i = icmp eq ptr %call4.i12.i.i, null
  br i1 %tobool5.not.i13.i.i, label %if.end13.i16.i.i, label %if.then6.i14.i.i

if.then6.i14.i.i:
  %call8.i15.i.i = call i64 @strtol(ptr nonnull %line.i6.i.i, ptr nonnull %rest.i7.i.i, i32 10)
  br label %if.end13.i16.i.i

if.end13.i16.i.i:
  %period.i.0.i = phi i64 [ %period.i.3.i, %if.end.i11.i.i ], [ %call8.i15.i.i, %if.then6.i14.i.i ]
  %call14.i17.i.i = call i32 @fclose(ptr nonnull %call2.i9.i.i)
  br label %read_numbers.exit18.i.i

read_numbers.exit18.i.i:
  %period.i.1.i = phi i64 [ %period.i.3.i, %read_numbers.exit.i.i ], [ %period.i.0.i, %if.end13.i16.i.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %rest.i7.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %line.i6.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %path.i5.i.i) #11
  %cmp.i.i = icmp sgt i64 %time.i.1.i, 0
  %cmp1.i.i = icmp sgt i64 %period.i.1.i, 0
  %or.cond.i.i = select i1 %cmp.i.i, i1 %cmp1.i.i, i1 false
  br i1 %or.cond.i.i, label %cond.true.i.i, label %quota_of.exit.i

cond.true.i.i:
  %sub.i.i = add nsw i64 %time.i.1.i, -1
  %div.i.i = udiv i64 %sub.i.i, %period.i.1.i
  %add.i.i = add nuw nsw i64 %div.i.i, 1
  br label %quota_of.exit.i

quota_of.exit.i:
  %cond.i.i = phi i64 [ %add.i.i, %cond.true.i.i ], [ 1024, %read_numbers.exit18.i.i ]
  %cond.i = call i64 @llvm.umin.i64(i64 %cond.i.i, i64 %least.013.i)
  call void @llvm.lifetime.end.p0(ptr nonnull %folder.i) #11
  %call4.i = call ptr @strrchr(ptr noundef nonnull dereferenceable(1) %add.ptr20, i32 47) #11
  %tobool.not.i = icmp eq ptr %call4.i, null
  br i1 %tobool.not.i, label %least_quota.exit, label %for.body.i, !llvm.loop !6

least_quota.exit:
  %cond26 = call i64 @llvm.smin.i64(i64 %cond.i, i64 %least.051)
  br label %cleanup

cleanup:
  %least.2 = phi i64 [ %least.051, %cond.end ], [ %cond26, %least_quota.exit ], [ %least.051, %lor.lhs.false ]
  %call4 = call ptr @fgets(ptr nonnull %line, i32 4096, ptr nonnull %call2)
  %tobool5.not = icmp eq ptr %call4, null
  br i1 %tobool5.not, label %while.end.loopexit, label %while.body

while.end.loopexit:
  %1 = trunc i64 %least.2 to i32
  br label %while.end

while.end:
  %least.0.lcssa = phi i32 [ 1024, %while.cond.preheader ], [ %1, %while.end.loopexit ]
  %call29 = call i32 @fclose(ptr nonnull %call2)
  br label %cleanup31

cleanup31:
  %retval.0 = phi i32 [ %least.0.lcssa, %while.end ], [ 1024, %entry ]
  call void @llvm.lifetime.end.p0(ptr nonnull %line) #11
  ret i32 %retval.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare noundef i32 @snprintf(ptr noalias noundef writeonly captures(none), i64 noundef, ptr noundef readonly captures(none), ...) local_unnamed_addr #2

declare noalias noundef ptr @fopen(ptr noundef readonly captures(none), ptr noundef readonly captures(none)) local_unnamed_addr #2

declare noundef ptr @fgets(ptr noundef writeonly, i32 noundef, ptr noundef captures(none)) local_unnamed_addr #2

declare ptr @strchr(ptr, i32) local_unnamed_addr #3

declare ptr @strstr(ptr, ptr captures(none)) local_unnamed_addr #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare noundef i32 @fclose(ptr noundef captures(none)) local_unnamed_addr #2

define i32 @__xdsl_tir_pool_size(ptr writeonly captures(none) %state) local_unnamed_addr #4 {
entry:
  %cpus.i = alloca [128 x i64], align 16
  %rest = alloca ptr, align 8
  %message = alloca ptr, align 8
  %call = tail call ptr @getenv(ptr nonnull @.str.5)
  call void @llvm.lifetime.start.p0(ptr nonnull %rest) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %message) #11
  %tobool.not = icmp eq ptr %call, null
  br i1 %tobool.not, label %if.end15, label %land.lhs.true

land.lhs.true:
  %0 = load i8, ptr %call, align 1
  %tobool1.not = icmp eq i8 %0, 0
  br i1 %tobool1.not, label %if.end15, label %if.then

if.then:
  %call2 = call i64 @strtol(ptr nonnull %call, ptr nonnull %rest, i32 10)
  %1 = load ptr, ptr %rest, align 8
  %2 = load i8, ptr %1, align 1
  %tobool3 = icmp eq i8 %2, 0
  %3 = add i64 %call2, -1
  %4 = icmp ult i64 %3, 1024
  %or.cond48 = select i1 %tobool3, i1 %4, i1 false
  br i1 %or.cond48, label %if.then9, label %if.end

if.then9:
  %conv10 = trunc nuw nsw i64 %call2 to i32
  br label %cleanup44

if.end:
  %error = getelementptr inbounds nuw i8, ptr %state, i64 8
  %call12 = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message, ptr nonnull @.str.6, ptr nonnull %call) #11
  %cmp13 = icmp slt i32 %call12, 0
  %5 = load ptr, ptr %message, align 8
  %cond = select i1 %cmp13, ptr null, ptr %5
  store ptr @.str.7, ptr %error, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %cond, ptr %.compoundliteral.sroa.2.0.error.sroa_idx, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx, align 8
  br label %cleanup44

if.end15:
  %call16 = tail call ptr @getenv(ptr nonnull @.str.8)
  %tobool17.not = icmp eq ptr %call16, null
  br i1 %tobool17.not, label %if.end42, label %if.then18

if.then18:
  %call20 = call i64 @strtol(ptr nonnull %call16, ptr nonnull %rest, i32 10)
  %cmp21 = icmp sgt i64 %call20, 0
  br i1 %cmp21, label %land.lhs.true23, label %cleanup41

land.lhs.true23:
  %6 = load ptr, ptr %rest, align 8
  %7 = load i8, ptr %6, align 1
  switch i8 %7, label %cleanup41 [
    i8 0, label %if.then32
    i8 44, label %if.then32
    i8 32, label %if.then32
  ]

if.then32:
  %cond3957 = tail call i64 @llvm.smin.i64(i64 %call20, i64 1024)
  %cond39 = trunc nuw nsw i64 %cond3957 to i32
  br label %cleanup41

cleanup41:
  %cond47 = phi i1 [ false, %if.then32 ], [ true, %land.lhs.true23 ], [ true, %if.then18 ]
  %retval.1 = phi i32 [ %cond39, %if.then32 ], [ undef, %land.lhs.true23 ], [ undef, %if.then18 ]
  br i1 %cond47, label %if.end42, label %cleanup44

if.end42:
  call void @llvm.lifetime.start.p0(ptr nonnull %cpus.i) #11
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(1024) %cpus.i, i8 0, i64 1024, i1 false)
  %call.i = call i32 @sched_getaffinity(i32 0, i64 1024, ptr nonnull %cpus.i) #11
  %call1.i = call i32 @__xdsl_tir_cpu_quota(ptr nonnull @.str.3)
  br label %for.body.i

for.body.i:
  %i.015.i = phi i64 [ 0, %if.end42 ], [ %inc.i, %for.body.i ]
  %count.014.i = phi i32 [ 0, %if.end42 ], [ %add.i, %for.body.i ]
  %arrayidx.i = getelementptr inbounds nuw i64, ptr %cpus.i, i64 %i.015.i
  %8 = load i64, ptr %arrayidx.i, align 8
  %9 = call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %8)
  %cast.i = trunc nuw nsw i64 %9 to i32
  %add.i = add nuw nsw i32 %count.014.i, %cast.i
  %inc.i = add nuw nsw i64 %i.015.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i, 128
  br i1 %exitcond.not.i, label %usable_cpus.exit, label %for.body.i, !llvm.loop !7

usable_cpus.exit:
  %cmp2.i = icmp eq i32 %add.i, 0
  %cond.i = call i32 @llvm.smin.i32(i32 %add.i, i32 %call1.i)
  %cond7.i = select i1 %cmp2.i, i32 1, i32 %cond.i
  call void @llvm.lifetime.end.p0(ptr nonnull %cpus.i) #11
  br label %cleanup44

cleanup44:
  %retval.2 = phi i32 [ %retval.1, %cleanup41 ], [ %cond7.i, %usable_cpus.exit ], [ %conv10, %if.then9 ], [ 0, %if.end ]
  call void @llvm.lifetime.end.p0(ptr nonnull %message) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %rest) #11
  ret i32 %retval.2
}

declare noundef ptr @getenv(ptr noundef captures(none)) local_unnamed_addr #5

declare i64 @strtol(ptr readonly, ptr captures(none), i32) local_unnamed_addr #6

declare i32 @asprintf(ptr, ptr, ...) local_unnamed_addr #7

declare i64 @strcspn(ptr captures(none), ptr captures(none)) local_unnamed_addr #3

declare ptr @strrchr(ptr, i32) local_unnamed_addr #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #8

declare i32 @sched_getaffinity(i32, i64, ptr) local_unnamed_addr #7

declare i64 @llvm.ctpop.i64(i64) #9

declare i64 @llvm.smin.i64(i64, i64) #10

declare i64 @llvm.umin.i64(i64, i64) #10

declare i32 @llvm.smin.i32(i32, i32) #10

attributes #0 = { nofree nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #4 = { nounwind }
attributes #5 = { nofree nounwind memory(read) }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { nounwind }
attributes #8 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #9 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #10 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #11 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !4, !5}
!7 = distinct !{!7, !4, !5}
