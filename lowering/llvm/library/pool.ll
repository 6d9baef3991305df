; Generated from pool.c by `make support`. Do not edit.

%struct.pthread_mutex_t = type { [8 x i64] }
%struct.timespec = type { i64, i64 }
%struct.Cursor = type { ptr, i64, i8 }
%struct.State = type { ptr, %struct.Error, ptr, ptr, i64, i64, i32, i64, i64, ptr, %struct.Interruption }
%struct.Error = type { ptr, ptr, ptr }
%struct.Interruption = type { ptr, ptr, ptr }
%struct.Job = type { ptr, ptr, i64, i64, i64, i64, i64, i8, ptr }
%struct.pthread_attr_t = type { [16 x i64] }

@owner = internal global i32 0, align 4
@.str = private unnamed_addr constant [16 x i8] c"TIR_NUM_THREADS\00", align 1
@.str.1 = private unnamed_addr constant [11 x i8] c"ValueError\00", align 1
@.str.2 = private unnamed_addr constant [58 x i8] c"TIR_NUM_THREADS must be a number from 1 to 1024, got '%s'\00", align 1
@sleepers = internal global i32 0, align 64
@generation = internal global i32 0, align 64
@mutex = internal global %struct.pthread_mutex_t zeroinitializer, align 64
@wakeup = internal global %struct.pthread_mutex_t zeroinitializer, align 64
@size = internal unnamed_addr global i32 0, align 4
@current_job = internal unnamed_addr global ptr null, align 8
@unfinished = internal global i32 0, align 64
@.str.3 = private unnamed_addr constant [13 x i8] c"RuntimeError\00", align 1
@.str.4 = private unnamed_addr constant [3 x i8] c"%s\00", align 1
@.str.5 = private unnamed_addr constant [52 x i8] c"a parallel loop cannot go on in the child of a fork\00", align 1

define noundef i1 @__xdsl_tir_next_range(ptr captures(none) %cursor, ptr writeonly captures(none) %bounds) local_unnamed_addr #0 {
entry:
  %0 = load ptr, ptr %cursor, align 8
  %has_started = getelementptr inbounds nuw i8, ptr %cursor, i64 16
  %1 = load i8, ptr %has_started, align 8, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %1 to i1
  br i1 %loadedv, label %cond.true, label %cond.false

cond.true:
  %next_chunk = getelementptr inbounds nuw i8, ptr %0, i64 48
  %2 = atomicrmw add ptr %next_chunk, i64 1 seq_cst, align 8
  br label %cond.end

cond.false:
  %first_chunk = getelementptr inbounds nuw i8, ptr %cursor, i64 8
  %3 = load i64, ptr %first_chunk, align 8
  br label %cond.end

cond.end:
  %cond = phi i64 [ %2, %cond.true ], [ %3, %cond.false ]
  store i8 1, ptr %has_started, align 8
  %chunks = getelementptr inbounds nuw i8, ptr %0, i64 40
  %4 = load i64, ptr %chunks, align 8
  %cmp.not = icmp ult i64 %cond, %4
  br i1 %cmp.not, label %lor.lhs.false, label %cleanup

lor.lhs.false:
  %failed = getelementptr inbounds nuw i8, ptr %0, i64 56
  %atomic-load = load atomic i8, ptr %failed seq_cst, align 1
  %loadedv3 = trunc i8 %atomic-load to i1
  br i1 %loadedv3, label %cleanup, label %if.end

if.end:
  %chunk_size = getelementptr inbounds nuw i8, ptr %0, i64 32
  %5 = load i64, ptr %chunk_size, align 8
  %mul = mul i64 %5, %cond
  %iterations = getelementptr inbounds nuw i8, ptr %0, i64 24
  %6 = load i64, ptr %iterations, align 8
  %sub = sub i64 %6, %mul
  %begin = getelementptr inbounds nuw i8, ptr %0, i64 16
  %7 = load i64, ptr %begin, align 8
  %add = add i64 %7, %mul
  store i64 %add, ptr %bounds, align 8
  %8 = load i64, ptr %chunk_size, align 8
  %sub. = tail call i64 @llvm.umin.i64(i64 %sub, i64 %8)
  %add12 = add i64 %sub., %add
  %arrayidx13 = getelementptr inbounds nuw i8, ptr %bounds, i64 8
  store i64 %add12, ptr %arrayidx13, align 8
  br label %cleanup

cleanup:
  %retval.0 = phi i1 [ true, %if.end ], [ false, %lor.lhs.false ], [ false, %cond.end ]
  ret i1 %retval.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define i1 @__xdsl_tir_parallel_for(ptr %state, ptr %body, ptr %closure, i64 %begin, i64 %end) local_unnamed_addr #2 {
entry:
  %message.i.i55 = alloca ptr, align 8
  %now.i.i.i = alloca %struct.timespec, align 8
  %deadline.i.i.i = alloca %struct.timespec, align 8
  %.compoundliteral.i.i.i = alloca %struct.Cursor, align 8
  %own.i = alloca %struct.State, align 8
  %message.i.i = alloca ptr, align 8
  %cpus.i.i = alloca [16 x i64], align 16
  %rest.i = alloca ptr, align 8
  %.compoundliteral.i49 = alloca %struct.Cursor, align 8
  %.compoundliteral.i = alloca %struct.Cursor, align 8
  %job = alloca %struct.Job, align 64
  %cmp.not = icmp sgt i64 %end, %begin
  br i1 %cmp.not, label %if.end, label %return

if.end:
  %sub = sub i64 %end, %begin
  call void @llvm.lifetime.start.p0(ptr nonnull %job) #11
  store ptr %body, ptr %job, align 64
  %closure2 = getelementptr inbounds nuw i8, ptr %job, i64 8
  store ptr %closure, ptr %closure2, align 8
  %begin3 = getelementptr inbounds nuw i8, ptr %job, i64 16
  store i64 %begin, ptr %begin3, align 16
  %iterations4 = getelementptr inbounds nuw i8, ptr %job, i64 24
  store i64 %sub, ptr %iterations4, align 8
  %chunk_size = getelementptr inbounds nuw i8, ptr %job, i64 32
  store i64 %sub, ptr %chunk_size, align 32
  %chunks = getelementptr inbounds nuw i8, ptr %job, i64 40
  store i64 1, ptr %chunks, align 8
  %next_chunk = getelementptr inbounds nuw i8, ptr %job, i64 48
  store i64 1, ptr %next_chunk, align 16
  %failed = getelementptr inbounds nuw i8, ptr %job, i64 56
  %error = getelementptr inbounds nuw i8, ptr %job, i64 64
  %error5 = getelementptr inbounds nuw i8, ptr %state, i64 8
  store i64 0, ptr %failed, align 8
  store ptr %error5, ptr %error, align 64
  %loop_failed = getelementptr inbounds nuw i8, ptr %state, i64 88
  %0 = load ptr, ptr %loop_failed, align 8
  %cmp6 = icmp ne ptr %0, null
  %cmp7 = icmp eq i64 %sub, 1
  %or.cond = or i1 %cmp7, %cmp6
  br i1 %or.cond, label %if.then8, label %if.end9

if.then8:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  store ptr %job, ptr %.compoundliteral.i, align 8
  %first_chunk2.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %first_chunk2.i, i8 0, i64 16, i1 false)
  %call.i = call i1 %body(ptr %state, ptr %closure, ptr nonnull %.compoundliteral.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  br label %cleanup30

if.end9:
  %call10 = tail call i32 @getpid() #11
  %mul = shl nsw i32 %call10, 1
  %add = or disjoint i32 %mul, 1
  %atomic-load = load atomic i32, ptr @owner seq_cst, align 4
  %cmp11 = icmp eq i32 %atomic-load, %add
  br i1 %cmp11, label %if.then15, label %lor.lhs.false12

lor.lhs.false12:
  %1 = cmpxchg ptr @owner, i32 %atomic-load, i32 %add seq_cst seq_cst, align 4
  %2 = extractvalue { i32, i1 } %1, 1
  br i1 %2, label %if.end17, label %if.then15

if.then15:
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i49)
  %3 = load ptr, ptr %job, align 64
  %4 = load ptr, ptr %closure2, align 8
  store ptr %job, ptr %.compoundliteral.i49, align 8
  %first_chunk2.i51 = getelementptr inbounds nuw i8, ptr %.compoundliteral.i49, i64 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %first_chunk2.i51, i8 0, i64 16, i1 false)
  %call.i53 = call i1 %3(ptr %state, ptr %4, ptr nonnull %.compoundliteral.i49) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i49)
  br label %cleanup30

if.end17:
  %cmp18.not = icmp eq i32 %atomic-load, %mul
  br i1 %cmp18.not, label %if.end24, label %if.then19

if.then19:
  %call.i54 = tail call ptr @getenv(ptr nonnull @.str)
  %tobool.not.i = icmp eq ptr %call.i54, null
  br i1 %tobool.not.i, label %if.then.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %5 = load i8, ptr %call.i54, align 1
  %tobool1.not.i = icmp eq i8 %5, 0
  br i1 %tobool1.not.i, label %if.then.i, label %if.end.i

if.then.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %cpus.i.i) #11
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(128) %cpus.i.i, i8 0, i64 128, i1 false)
  %call.i.i = call i32 @sched_getaffinity(i32 0, i64 128, ptr nonnull %cpus.i.i) #11
  br label %for.body.i.i

for.body.i.i:
  %i.07.i.i = phi i64 [ 0, %if.then.i ], [ %inc.i.i, %for.body.i.i ]
  %count.06.i.i = phi i32 [ 0, %if.then.i ], [ %add.i.i, %for.body.i.i ]
  %arrayidx.i.i = getelementptr inbounds nuw i64, ptr %cpus.i.i, i64 %i.07.i.i
  %6 = load i64, ptr %arrayidx.i.i, align 8
  %7 = call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %6)
  %cast.i.i = trunc nuw nsw i64 %7 to i32
  %add.i.i = add nuw nsw i32 %count.06.i.i, %cast.i.i
  %inc.i.i = add nuw nsw i64 %i.07.i.i, 1
  %exitcond.not.i.i = icmp eq i64 %inc.i.i, 16
  br i1 %exitcond.not.i.i, label %usable_cpus.exit.i, label %for.body.i.i, !llvm.loop !5

usable_cpus.exit.i:
  %cond.i.i = call range(i32 1, 0) i32 @llvm.umax.i32(i32 %add.i.i, i32 1)
  call void @llvm.lifetime.end.p0(ptr nonnull %cpus.i.i) #11
  br label %wanted_size.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %rest.i) #11
  %call3.i = call i64 @strtol(ptr nonnull %call.i54, ptr nonnull %rest.i, i32 10)
  %8 = load ptr, ptr %rest.i, align 8
  %9 = load i8, ptr %8, align 1
  %tobool4.i = icmp eq i8 %9, 0
  %10 = add i64 %call3.i, -1
  %11 = icmp ult i64 %10, 1024
  %or.cond11.i = select i1 %tobool4.i, i1 %11, i1 false
  br i1 %or.cond11.i, label %if.then7.i, label %if.end8.i

if.then7.i:
  %conv.i = trunc nuw nsw i64 %call3.i to i32
  br label %cleanup.i

if.end8.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i.i) #11
  %call.i17.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i.i, ptr nonnull @.str.2, ptr nonnull %call.i54) #11
  %cmp.i.i = icmp slt i32 %call.i17.i, 0
  %12 = load ptr, ptr %message.i.i, align 8
  %cond.i18.i = select i1 %cmp.i.i, ptr null, ptr %12
  store ptr @.str.1, ptr %error5, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %cond.i18.i, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i.i, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i.i) #11
  br label %cleanup.i

cleanup.i:
  %retval.0.i = phi i32 [ %conv.i, %if.then7.i ], [ 0, %if.end8.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %rest.i) #11
  br label %wanted_size.exit

wanted_size.exit:
  %retval.1.i = phi i32 [ %retval.0.i, %cleanup.i ], [ %cond.i.i, %usable_cpus.exit.i ]
  %cmp21.not = icmp eq i32 %retval.1.i, 0
  br i1 %cmp21.not, label %if.then22, label %if.end23

if.then22:
  store atomic i32 0, ptr @owner seq_cst, align 4
  br label %cleanup

if.end23:
  call fastcc void @start_threads(i32 %retval.1.i)
  br label %cleanup

cleanup:
  br i1 %cmp21.not, label %cleanup30, label %if.end24

if.end24:
  %13 = load i64, ptr %iterations4, align 8
  %sub.i = add i64 %13, -1
  %14 = load i32, ptr @size, align 4
  %conv.i56 = sext i32 %14 to i64
  %mul.i = shl nsw i64 %conv.i56, 3
  %div.i = udiv i64 %sub.i, %mul.i
  %add.i = add i64 %div.i, 1
  store i64 %add.i, ptr %chunk_size, align 32
  %div4.i = udiv i64 %sub.i, %add.i
  %add5.i = add i64 %div4.i, 1
  store i64 %add5.i, ptr %chunks, align 8
  store atomic i64 %conv.i56, ptr %next_chunk seq_cst, align 16
  store ptr %job, ptr @current_job, align 8
  %15 = load i32, ptr @size, align 4
  %sub7.i = add nsw i32 %15, -1
  store atomic i32 %sub7.i, ptr @unfinished seq_cst, align 64
  %16 = atomicrmw add ptr @generation, i32 1 seq_cst, align 64
  %atomic-load.i.i = load atomic i32, ptr @sleepers seq_cst, align 64
  %cmp.i.i57 = icmp eq i32 %atomic-load.i.i, 0
  br i1 %cmp.i.i57, label %wake.exit.i, label %if.end.i.i

if.end.i.i:
  %call.i.i58 = call i32 @pthread_mutex_lock(ptr nonnull @mutex) #11
  %call1.i.i = call i32 @pthread_cond_broadcast(ptr nonnull @wakeup) #11
  %call2.i.i = call i32 @pthread_mutex_unlock(ptr nonnull @mutex) #11
  br label %wake.exit.i

wake.exit.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %own.i) #11
  call void @__xdsl_tir_begin(ptr nonnull %own.i) #11
  %fuel.i = getelementptr inbounds nuw i8, ptr %state, i64 72
  %17 = load i64, ptr %fuel.i, align 8
  %fuel8.i = getelementptr inbounds nuw i8, ptr %own.i, i64 72
  store i64 %17, ptr %fuel8.i, align 8
  %last_check.i = getelementptr inbounds nuw i8, ptr %state, i64 80
  %18 = load i64, ptr %last_check.i, align 8
  %last_check9.i = getelementptr inbounds nuw i8, ptr %own.i, i64 80
  store i64 %18, ptr %last_check9.i, align 8
  %worker1.i.i = getelementptr inbounds nuw i8, ptr %own.i, i64 64
  store i32 0, ptr %worker1.i.i, align 8
  %loop_failed.i.i = getelementptr inbounds nuw i8, ptr %own.i, i64 88
  store ptr %failed, ptr %loop_failed.i.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i.i.i)
  %19 = load ptr, ptr %job, align 64
  %20 = load ptr, ptr %closure2, align 8
  store ptr %job, ptr %.compoundliteral.i.i.i, align 8
  %first_chunk2.i.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i.i.i, i64 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %first_chunk2.i.i.i, i8 0, i64 16, i1 false)
  %call.i.i.i = call i1 %19(ptr nonnull %own.i, ptr %20, ptr nonnull %.compoundliteral.i.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i.i.i)
  call void @__xdsl_tir_release_all(ptr nonnull %own.i) #11
  br i1 %call.i.i.i, label %land.lhs.true.i.i, label %work.exit.i

land.lhs.true.i.i:
  %21 = atomicrmw xchg ptr %failed, i8 1 seq_cst, align 8
  %loadedv.i.i.i = trunc i8 %21 to i1
  br i1 %loadedv.i.i.i, label %if.then8.i.i, label %if.then.i.i

if.then.i.i:
  %22 = load ptr, ptr %error, align 64
  %error6.i.i = getelementptr inbounds nuw i8, ptr %own.i, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %22, ptr noundef nonnull align 8 dereferenceable(24) %error6.i.i, i64 24, i1 false)
  br label %work.exit.i

if.then8.i.i:
  call void @__xdsl_tir_discard_error(ptr nonnull %own.i) #11
  br label %work.exit.i

work.exit.i:
  %23 = load i64, ptr %fuel8.i, align 8
  store i64 %23, ptr %fuel.i, align 8
  %24 = load i64, ptr %last_check9.i, align 8
  store i64 %24, ptr %last_check.i, align 8
  %interruption.i = getelementptr inbounds nuw i8, ptr %state, i64 96
  %interruption14.i = getelementptr inbounds nuw i8, ptr %own.i, i64 96
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %interruption.i, ptr noundef nonnull align 8 dereferenceable(24) %interruption14.i, i64 24, i1 false)
  %nanoseconds1.i.i.i = getelementptr inbounds nuw i8, ptr %now.i.i.i, i64 8
  %nanoseconds4.i.i.i = getelementptr inbounds nuw i8, ptr %deadline.i.i.i, i64 8
  br label %for.cond.i.i

for.cond.i.i:
  %yields.0.i.i = phi i64 [ 0, %work.exit.i ], [ %add.i.i60, %cleanup.i.i ]
  %retval.0.i.i = phi i1 [ undef, %work.exit.i ], [ %retval.1.i.i, %cleanup.i.i ]
  %cmp.i32.i = icmp samesign ult i64 %yields.0.i.i, 256
  br i1 %cmp.i32.i, label %for.cond1.preheader.i.i.i, label %cond.false.i.i

for.cond1.preheader.i.i.i:
  %yields.addr.012.i.i.i = phi i32 [ %dec.i.i.i, %for.end.i.i.i ], [ 16, %for.cond.i.i ]
  br label %for.body3.i.i.i

for.cond1.i.i.i:
  %inc.i.i.i = add nuw nsw i32 %looks.010.i.i.i, 1
  %exitcond.i.i.i = icmp eq i32 %inc.i.i.i, 1024
  br i1 %exitcond.i.i.i, label %for.end.i.i.i, label %for.body3.i.i.i, !llvm.loop !8

for.body3.i.i.i:
  %looks.010.i.i.i = phi i32 [ 0, %for.cond1.preheader.i.i.i ], [ %inc.i.i.i, %for.cond1.i.i.i ]
  %atomic-load.i.i.i = load atomic i32, ptr @unfinished seq_cst, align 64
  %cmp4.i.i.i = icmp eq i32 %atomic-load.i.i.i, 0
  br i1 %cmp4.i.i.i, label %cleanup.i.i, label %for.cond1.i.i.i

for.end.i.i.i:
  %call.i.i36.i = call i32 @sched_yield() #11
  %dec.i.i.i = add nsw i32 %yields.addr.012.i.i.i, -1
  %cmp.i.i.i = icmp samesign ugt i32 %yields.addr.012.i.i.i, 1
  br i1 %cmp.i.i.i, label %for.cond1.preheader.i.i.i, label %if.end.i33.i, !llvm.loop !9

cond.false.i.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i.i.i) #11
  %call.i13.i.i = call i32 @clock_gettime(i32 1, ptr nonnull %now.i.i.i) #11
  %25 = load i64, ptr %nanoseconds1.i.i.i, align 8
  %add.i.i.i = add nsw i64 %25, 50000000
  call void @llvm.lifetime.start.p0(ptr nonnull %deadline.i.i.i) #11
  %26 = load i64, ptr %now.i.i.i, align 8
  %div.i.i.i = sdiv i64 %add.i.i.i, 1000000000
  %add3.i.i.i = add nsw i64 %26, %div.i.i.i
  store i64 %add3.i.i.i, ptr %deadline.i.i.i, align 8
  %rem.i.i.i = srem i64 %add.i.i.i, 1000000000
  store i64 %rem.i.i.i, ptr %nanoseconds4.i.i.i, align 8
  %call.i.i.i.i = call i32 @pthread_mutex_lock(ptr nonnull @mutex) #11
  %27 = atomicrmw add ptr @sleepers, i32 1 seq_cst, align 64
  %atomic-load9.i.i.i.i = load atomic i32, ptr @unfinished seq_cst, align 64
  %cmp10.not.i.i.i.i = icmp eq i32 %atomic-load9.i.i.i.i, 0
  br i1 %cmp10.not.i.i.i.i, label %cleanup.critedge14.i.i, label %while.body.i.i.i.i

while.body.i.i.i.i:
  %call2.i.i.i.i = call i32 @pthread_cond_timedwait(ptr nonnull @wakeup, ptr nonnull @mutex, ptr nonnull %deadline.i.i.i) #11
  %atomic-load.i.i.i.i = load atomic i32, ptr @unfinished seq_cst, align 64
  %cmp.i.i.i.i = icmp ne i32 %atomic-load.i.i.i.i, 0
  %tobool.not.i.i.i.i = icmp eq i32 %call2.i.i.i.i, 0
  %28 = select i1 %cmp.i.i.i.i, i1 %tobool.not.i.i.i.i, i1 false
  br i1 %28, label %while.body.i.i.i.i, label %nap_until.exit.i.i, !llvm.loop !10

nap_until.exit.i.i:
  %29 = atomicrmw sub ptr @sleepers, i32 1 seq_cst, align 64
  %call4.i.i.i.i = call i32 @pthread_mutex_unlock(ptr nonnull @mutex) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %deadline.i.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i.i.i) #11
  br i1 %tobool.not.i.i.i.i, label %cleanup.i.i, label %if.end.i33.i

if.end.i33.i:
  %30 = load ptr, ptr %interruption.i, align 8
  %tobool.not.i.i = icmp eq ptr %30, null
  br i1 %tobool.not.i.i, label %land.lhs.true.i34.i, label %if.end5.i.i

land.lhs.true.i34.i:
  %call2.i35.i = call i1 @__xdsl_tir_is_interrupted(ptr %state) #11
  br i1 %call2.i35.i, label %if.then3.i.i, label %if.end5.i.i

if.then3.i.i:
  %31 = atomicrmw xchg ptr %failed, i8 1 seq_cst, align 8
  br label %if.end5.i.i

if.end5.i.i:
  %call6.i.i = call i32 @getpid() #11
  %cmp7.not.i.i = icmp eq i32 %call6.i.i, %call10
  %retval.0..i.i = select i1 %cmp7.not.i.i, i1 %retval.0.i.i, i1 false
  br label %cleanup.i.i

cleanup.critedge14.i.i:
  %32 = atomicrmw sub ptr @sleepers, i32 1 seq_cst, align 64
  %call4.i.i.c.i.i = call i32 @pthread_mutex_unlock(ptr nonnull @mutex) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %deadline.i.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i.i.i) #11
  br label %cleanup.i.i

cleanup.i.i:
  %retval.1.i.i = phi i1 [ true, %cleanup.critedge14.i.i ], [ %retval.0..i.i, %if.end5.i.i ], [ true, %nap_until.exit.i.i ], [ true, %for.body3.i.i.i ]
  %cond.i.i59 = phi i1 [ false, %cleanup.critedge14.i.i ], [ %cmp7.not.i.i, %if.end5.i.i ], [ false, %nap_until.exit.i.i ], [ false, %for.body3.i.i.i ]
  %add.i.i60 = add nuw nsw i64 %yields.0.i.i, 16
  br i1 %cond.i.i59, label %for.cond.i.i, label %await_workers.exit.i, !llvm.loop !11

await_workers.exit.i:
  br i1 %retval.1.i.i, label %if.end.i66, label %if.then.i61

if.then.i61:
  call void @llvm.lifetime.start.p0(ptr nonnull %message.i.i55) #11
  %call.i38.i = call i32 (ptr, ptr, ...) @asprintf(ptr nonnull %message.i.i55, ptr nonnull @.str.4, ptr nonnull @.str.5) #11
  %cmp.i39.i = icmp slt i32 %call.i38.i, 0
  %33 = load ptr, ptr %message.i.i55, align 8
  %cond.i40.i = select i1 %cmp.i39.i, ptr null, ptr %33
  store ptr @.str.3, ptr %error5, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i.i62 = getelementptr inbounds nuw i8, ptr %state, i64 16
  store ptr %cond.i40.i, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i.i62, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i.i63 = getelementptr inbounds nuw i8, ptr %state, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i.i63, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %message.i.i55) #11
  br label %run_on_pool.exit

if.end.i66:
  store atomic i32 %mul, ptr @owner seq_cst, align 4
  %atomic-load.i = load atomic i8, ptr %failed seq_cst, align 8
  %loadedv.i = trunc i8 %atomic-load.i to i1
  br label %run_on_pool.exit

run_on_pool.exit:
  %retval.0.i65 = phi i1 [ %loadedv.i, %if.end.i66 ], [ true, %if.then.i61 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %own.i) #11
  br label %cleanup30

cleanup30:
  %retval.2 = phi i1 [ %call.i, %if.then8 ], [ %call.i53, %if.then15 ], [ %retval.0.i65, %run_on_pool.exit ], [ true, %cleanup ]
  call void @llvm.lifetime.end.p0(ptr nonnull %job) #11
  br label %return

return:
  %retval.3 = phi i1 [ %retval.2, %cleanup30 ], [ false, %entry ]
  ret i1 %retval.3
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

declare i32 @getpid() local_unnamed_addr #4

define internal fastcc void @start_threads(i32 range(i32 1, 0) %wanted) unnamed_addr #2 {
entry:
  %clock = alloca %struct.pthread_mutex_t, align 8
  %attributes = alloca %struct.pthread_attr_t, align 8
  %thread = alloca i64, align 8
  store atomic i32 0, ptr @sleepers seq_cst, align 64
  store atomic i32 0, ptr @generation seq_cst, align 64
  %call = tail call i32 @pthread_mutex_init(ptr nonnull @mutex, ptr null) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %clock) #11
  %call1 = call i32 @pthread_condattr_init(ptr nonnull %clock) #11
  %call2 = call i32 @pthread_condattr_setclock(ptr nonnull %clock, i32 1) #11
  %call3 = call i32 @pthread_cond_init(ptr nonnull @wakeup, ptr nonnull %clock) #11
  %call4 = call i32 @pthread_condattr_destroy(ptr nonnull %clock) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %attributes) #11
  %call5 = call i32 @pthread_attr_init(ptr nonnull %attributes) #11
  %call6 = call i32 @pthread_attr_setstacksize(ptr nonnull %attributes, i64 8388608) #11
  call void @llvm.lifetime.start.p0(ptr nonnull %thread) #11
  store i32 1, ptr @size, align 4
  %cmp11 = icmp sgt i32 %wanted, 1
  br i1 %cmp11, label %land.rhs, label %while.end

land.rhs:
  %storemerge12 = phi i32 [ %inc, %while.body ], [ 1, %entry ]
  %conv = sext i32 %storemerge12 to i64
  %0 = inttoptr i64 %conv to ptr
  %call7 = call i32 @pthread_create(ptr nonnull %thread, ptr nonnull %attributes, ptr nonnull @serve, ptr %0) #11
  %cmp8 = icmp eq i32 %call7, 0
  br i1 %cmp8, label %while.body, label %while.end

while.body:
  %1 = load i32, ptr @size, align 4
  %inc = add nsw i32 %1, 1
  store i32 %inc, ptr @size, align 4
  %cmp = icmp slt i32 %inc, %wanted
  br i1 %cmp, label %land.rhs, label %while.end, !llvm.loop !12

while.end:
  %call10 = call i32 @pthread_attr_destroy(ptr nonnull %attributes) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %thread) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %attributes) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %clock) #11
  ret void
}

declare noundef ptr @getenv(ptr noundef captures(none)) local_unnamed_addr #5

declare i64 @strtol(ptr readonly, ptr captures(none), i32) local_unnamed_addr #6

declare i32 @sched_getaffinity(i32, i64, ptr) local_unnamed_addr #4

declare i64 @llvm.ctpop.i64(i64) #7

declare i32 @asprintf(ptr, ptr, ...) local_unnamed_addr #4

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #8

declare i32 @pthread_mutex_init(ptr, ptr) local_unnamed_addr #4

declare i32 @pthread_condattr_init(ptr) local_unnamed_addr #4

declare i32 @pthread_condattr_setclock(ptr, i32) local_unnamed_addr #4

declare i32 @pthread_cond_init(ptr, ptr) local_unnamed_addr #4

declare i32 @pthread_condattr_destroy(ptr) local_unnamed_addr #4

declare i32 @pthread_attr_init(ptr) local_unnamed_addr #4

declare i32 @pthread_attr_setstacksize(ptr, i64) local_unnamed_addr #4

declare i32 @pthread_create(ptr, ptr, ptr, ptr) local_unnamed_addr #4

define internal noalias noundef nonnull ptr @serve(ptr %worker) #9 {
entry:
  %.compoundliteral.i.i = alloca %struct.Cursor, align 8
  %state = alloca %struct.State, align 8
  %0 = ptrtoint ptr %worker to i64
  %conv = trunc i64 %0 to i32
  %worker1.i = getelementptr inbounds nuw i8, ptr %state, i64 64
  %loop_failed.i = getelementptr inbounds nuw i8, ptr %state, i64 88
  %sext = shl i64 %0, 32
  %conv.i = ashr exact i64 %sext, 32
  %first_chunk2.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i.i, i64 8
  %has_started.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i.i, i64 16
  %error6.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  br label %for.cond

for.cond:
  %number.0 = phi i32 [ 1, %entry ], [ %inc, %if.end4 ]
  br label %for.cond1.preheader.i

for.cond1.preheader.i:
  %yields.addr.012.i = phi i32 [ 256, %for.cond ], [ %dec.i, %for.end.i ]
  br label %for.body3.i

for.cond1.i:
  %inc.i = add nuw nsw i32 %looks.010.i, 1
  %exitcond.i = icmp eq i32 %inc.i, 1024
  br i1 %exitcond.i, label %for.end.i, label %for.body3.i, !llvm.loop !8

for.body3.i:
  %looks.010.i = phi i32 [ 0, %for.cond1.preheader.i ], [ %inc.i, %for.cond1.i ]
  %atomic-load.i = load atomic i32, ptr @generation seq_cst, align 64
  %cmp4.i = icmp eq i32 %atomic-load.i, %number.0
  br i1 %cmp4.i, label %if.end, label %for.cond1.i

for.end.i:
  %call.i = call i32 @sched_yield() #11
  %dec.i = add nsw i32 %yields.addr.012.i, -1
  %cmp.i = icmp samesign ugt i32 %yields.addr.012.i, 1
  br i1 %cmp.i, label %for.cond1.preheader.i, label %if.then, !llvm.loop !9

if.then:
  %call.i7 = call i32 @pthread_mutex_lock(ptr nonnull @mutex) #11
  %1 = atomicrmw add ptr @sleepers, i32 1 seq_cst, align 64
  %atomic-load9.i = load atomic i32, ptr @generation seq_cst, align 64
  %cmp10.not.i = icmp eq i32 %atomic-load9.i, %number.0
  br i1 %cmp10.not.i, label %sleep_until.exit, label %while.body.i

while.body.i:
  %call3.i = call i32 @pthread_cond_wait(ptr nonnull @wakeup, ptr nonnull @mutex) #11
  %atomic-load.i8 = load atomic i32, ptr @generation seq_cst, align 64
  %cmp.i9 = icmp ne i32 %atomic-load.i8, %number.0
  %tobool.not.i = icmp eq i32 %call3.i, 0
  %2 = select i1 %cmp.i9, i1 %tobool.not.i, i1 false
  br i1 %2, label %while.body.i, label %sleep_until.exit, !llvm.loop !10

sleep_until.exit:
  %3 = atomicrmw sub ptr @sleepers, i32 1 seq_cst, align 64
  %call4.i = call i32 @pthread_mutex_unlock(ptr nonnull @mutex) #11
  br label %if.end

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %state) #11
  call void @__xdsl_tir_begin(ptr nonnull %state) #11
  %4 = load ptr, ptr @current_job, align 8
  store i32 %conv, ptr %worker1.i, align 8
  %failed.i = getelementptr inbounds nuw i8, ptr %4, i64 56
  store ptr %failed.i, ptr %loop_failed.i, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i.i)
  %5 = load ptr, ptr %4, align 8
  %closure.i.i = getelementptr inbounds nuw i8, ptr %4, i64 8
  %6 = load ptr, ptr %closure.i.i, align 8
  store ptr %4, ptr %.compoundliteral.i.i, align 8
  store i64 %conv.i, ptr %first_chunk2.i.i, align 8
  store i64 0, ptr %has_started.i.i, align 8
  %call.i.i = call i1 %5(ptr nonnull %state, ptr %6, ptr nonnull %.compoundliteral.i.i) #11
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i.i)
  call void @__xdsl_tir_release_all(ptr nonnull %state) #11
  br i1 %call.i.i, label %land.lhs.true.i, label %work.exit

land.lhs.true.i:
  %7 = atomicrmw xchg ptr %failed.i, i8 1 seq_cst, align 8
  %loadedv.i.i = trunc i8 %7 to i1
  br i1 %loadedv.i.i, label %if.then8.i, label %if.then.i

if.then.i:
  %error.i = getelementptr inbounds nuw i8, ptr %4, i64 64
  %8 = load ptr, ptr %error.i, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %8, ptr noundef nonnull align 8 dereferenceable(24) %error6.i, i64 24, i1 false)
  br label %work.exit

if.then8.i:
  call void @__xdsl_tir_discard_error(ptr nonnull %state) #11
  br label %work.exit

work.exit:
  %9 = atomicrmw sub ptr @unfinished, i32 1 seq_cst, align 64
  %cmp = icmp eq i32 %9, 1
  br i1 %cmp, label %if.then3, label %if.end4

if.then3:
  %atomic-load.i10 = load atomic i32, ptr @sleepers seq_cst, align 64
  %cmp.i11 = icmp eq i32 %atomic-load.i10, 0
  br i1 %cmp.i11, label %if.end4, label %if.end.i

if.end.i:
  %call.i12 = call i32 @pthread_mutex_lock(ptr nonnull @mutex) #11
  %call1.i = call i32 @pthread_cond_broadcast(ptr nonnull @wakeup) #11
  %call2.i = call i32 @pthread_mutex_unlock(ptr nonnull @mutex) #11
  br label %if.end4

if.end4:
  call void @llvm.lifetime.end.p0(ptr nonnull %state) #11
  %inc = add i32 %number.0, 1
  br label %for.cond, !llvm.loop !13
}

declare i32 @pthread_attr_destroy(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_begin(ptr) local_unnamed_addr #4

declare i32 @sched_yield() local_unnamed_addr #4

declare i32 @pthread_mutex_lock(ptr) local_unnamed_addr #4

declare i32 @pthread_cond_timedwait(ptr, ptr, ptr) local_unnamed_addr #4

declare i32 @pthread_cond_wait(ptr, ptr) local_unnamed_addr #4

declare i32 @pthread_mutex_unlock(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_release_all(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_discard_error(ptr) local_unnamed_addr #4

declare i32 @pthread_cond_broadcast(ptr) local_unnamed_addr #4

declare i1 @__xdsl_tir_is_interrupted(ptr) local_unnamed_addr #4

declare i32 @clock_gettime(i32, ptr) local_unnamed_addr #4

declare i32 @llvm.umax.i32(i32, i32) #10

declare i64 @llvm.umin.i64(i64, i64) #10

attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nounwind }
attributes #5 = { nofree nounwind memory(read) }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #9 = { noreturn nounwind }
attributes #10 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #11 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
!8 = distinct !{!8, !6, !7}
!9 = distinct !{!9, !6, !7}
!10 = distinct !{!10, !6, !7}
!11 = distinct !{!11, !7}
!12 = distinct !{!12, !6, !7}
!13 = distinct !{!13, !7}
