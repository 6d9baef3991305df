; Generated from pool.c by `make support`. Do not edit.

%struct.pthread_mutex_t = type { [8 x i64] }
%struct.Seat = type { i32, i8, ptr, i64, i64, %struct.pthread_mutex_t, [32 x i8] }
%struct.Job = type { ptr, ptr, i64, i64, i8, i32, i64, i64, ptr, %struct.pthread_mutex_t }
%struct.Cursor = type { ptr, ptr, i32 }
%struct.pthread_attr_t = type { [16 x i64] }
%struct.timespec = type { i64, i64 }
%struct.State = type { ptr, %struct.Error, ptr, ptr, i64, i64, i32, i32, i64, i64, ptr, i64, i8, %struct.Interruption }
%struct.Error = type { ptr, ptr, ptr }
%struct.Interruption = type { ptr, ptr, ptr }

@owner = internal global i32 0, align 4
@seats = internal unnamed_addr global ptr null, align 8
@size = internal unnamed_addr global i32 0, align 4
@error_lock = internal global %struct.pthread_mutex_t zeroinitializer, align 8
@.str = private unnamed_addr constant [52 x i8] c"a parallel loop cannot go on in the child of a fork\00", align 1
@.str.1 = private unnamed_addr constant [13 x i8] c"RuntimeError\00", align 1

define noundef i1 @__xdsl_tir_next_range(ptr captures(none) %cursor, ptr writeonly captures(none) %bounds) local_unnamed_addr #0 {
entry:
  %0 = load ptr, ptr %cursor, align 8
  %workers.i = getelementptr inbounds nuw i8, ptr %0, i64 36
  %1 = load i32, ptr %workers.i, align 4
  %cmp.i = icmp eq i32 %1, 1
  br i1 %cmp.i, label %if.then.i, label %if.end.i

if.then.i:
  %steps.i = getelementptr inbounds nuw i8, ptr %cursor, i64 16
  %2 = load i32, ptr %steps.i, align 8
  %inc.i = add nsw i32 %2, 1
  store i32 %inc.i, ptr %steps.i, align 8
  %conv.i = sext i32 %2 to i64
  br label %take_chunk.exit

if.end.i:
  %is_threaded.i = getelementptr inbounds nuw i8, ptr %0, i64 32
  %3 = load i8, ptr %is_threaded.i, align 8, !range !3, !noundef !4
  %loadedv.i = trunc nuw i8 %3 to i1
  %steps9.i = getelementptr inbounds nuw i8, ptr %cursor, i64 16
  %4 = load i32, ptr %steps9.i, align 8
  br i1 %loadedv.i, label %for.cond.preheader.i, label %if.then2.i

for.cond.preheader.i:
  %cmp1143.i = icmp slt i32 %4, %1
  br i1 %cmp1143.i, label %for.body.lr.ph.i, label %for.end.i

for.body.lr.ph.i:
  %state13.i = getelementptr inbounds nuw i8, ptr %cursor, i64 8
  br label %for.body.i

if.then2.i:
  %inc4.i = add nsw i32 %4, 1
  store i32 %inc4.i, ptr %steps9.i, align 8
  %cmp5.i = icmp eq i32 %4, 0
  br i1 %cmp5.i, label %cond.true.i, label %cond.false.i

cond.true.i:
  %state.i = getelementptr inbounds nuw i8, ptr %cursor, i64 8
  %5 = load ptr, ptr %state.i, align 8
  %worker.i = getelementptr inbounds nuw i8, ptr %5, i64 64
  %6 = load i32, ptr %worker.i, align 8
  %conv7.i = sext i32 %6 to i64
  br label %take_chunk.exit

cond.false.i:
  %7 = load ptr, ptr @seats, align 8
  %next_chunk.i = getelementptr inbounds nuw i8, ptr %7, i64 16
  %8 = atomicrmw add ptr %next_chunk.i, i64 1 seq_cst, align 16
  br label %take_chunk.exit

for.body.i:
  %9 = phi i32 [ %1, %for.body.lr.ph.i ], [ %17, %for.inc.i ]
  %10 = phi i32 [ %4, %for.body.lr.ph.i ], [ %inc25.i, %for.inc.i ]
  %retval.044.i = phi i64 [ undef, %for.body.lr.ph.i ], [ %.retval.0.i, %for.inc.i ]
  %11 = load ptr, ptr @seats, align 8
  %12 = load ptr, ptr %state13.i, align 8
  %worker14.i = getelementptr inbounds nuw i8, ptr %12, i64 64
  %13 = load i32, ptr %worker14.i, align 8
  %add.i = add nsw i32 %13, %10
  %rem.i = srem i32 %add.i, %9
  %idxprom.i = sext i32 %rem.i to i64
  %arrayidx17.i = getelementptr inbounds %struct.Seat, ptr %11, i64 %idxprom.i
  %next_chunk18.i = getelementptr inbounds nuw i8, ptr %arrayidx17.i, i64 16
  %14 = atomicrmw add ptr %next_chunk18.i, i64 1 seq_cst, align 16
  %end_chunk.i = getelementptr inbounds nuw i8, ptr %arrayidx17.i, i64 24
  %15 = load i64, ptr %end_chunk.i, align 8
  %cmp19.not.i = icmp ult i64 %14, %15
  %.retval.0.i = select i1 %cmp19.not.i, i64 %14, i64 %retval.044.i
  br i1 %cmp19.not.i, label %take_chunk.exit, label %for.inc.i

for.inc.i:
  %16 = load i32, ptr %steps9.i, align 8
  %inc25.i = add nsw i32 %16, 1
  store i32 %inc25.i, ptr %steps9.i, align 8
  %17 = load i32, ptr %workers.i, align 4
  %cmp11.i = icmp slt i32 %inc25.i, %17
  br i1 %cmp11.i, label %for.body.i, label %for.end.i, !llvm.loop !5

for.end.i:
  %chunks.i = getelementptr inbounds nuw i8, ptr %0, i64 40
  %18 = load i64, ptr %chunks.i, align 8
  br label %take_chunk.exit

take_chunk.exit:
  %retval.2.i = phi i64 [ %conv.i, %if.then.i ], [ %8, %cond.false.i ], [ %18, %for.end.i ], [ %conv7.i, %cond.true.i ], [ %.retval.0.i, %for.body.i ]
  %chunk_limit = getelementptr inbounds nuw i8, ptr %0, i64 48
  %atomic-load = load atomic i64, ptr %chunk_limit seq_cst, align 8
  %cmp.not = icmp ult i64 %retval.2.i, %atomic-load
  br i1 %cmp.not, label %if.end, label %cleanup

if.end:
  %is_threaded = getelementptr inbounds nuw i8, ptr %0, i64 32
  %19 = load i8, ptr %is_threaded, align 8, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %19 to i1
  br i1 %loadedv, label %if.then2, label %if.end4

if.then2:
  %state = getelementptr inbounds nuw i8, ptr %cursor, i64 8
  %20 = load ptr, ptr %state, align 8
  %chunk3 = getelementptr inbounds nuw i8, ptr %20, i64 96
  store i64 %retval.2.i, ptr %chunk3, align 8
  br label %if.end4

if.end4:
  %begin = getelementptr inbounds nuw i8, ptr %0, i64 16
  %21 = load i64, ptr %begin, align 8
  %chunks = getelementptr inbounds nuw i8, ptr %0, i64 40
  %22 = load i64, ptr %chunks, align 8
  %iterations = getelementptr inbounds nuw i8, ptr %0, i64 24
  %23 = load i64, ptr %iterations, align 8
  %div.i = udiv i64 %23, %22
  %mul.i = mul i64 %div.i, %retval.2.i
  %rem.i27 = urem i64 %23, %22
  %cond.i.i = tail call i64 @llvm.umin.i64(i64 %retval.2.i, i64 %rem.i27)
  %add.i28 = add i64 %mul.i, %21
  %add = add i64 %add.i28, %cond.i.i
  store i64 %add, ptr %bounds, align 8
  %24 = load i64, ptr %begin, align 8
  %add7 = add i64 %retval.2.i, 1
  %25 = load i64, ptr %chunks, align 8
  %26 = load i64, ptr %iterations, align 8
  %div.i29 = udiv i64 %26, %25
  %mul.i30 = mul i64 %div.i29, %add7
  %rem.i31 = urem i64 %26, %25
  %cond.i.i32 = tail call i64 @llvm.umin.i64(i64 %add7, i64 %rem.i31)
  %add.i33 = add i64 %mul.i30, %24
  %add11 = add i64 %add.i33, %cond.i.i32
  %arrayidx12 = getelementptr inbounds nuw i8, ptr %bounds, i64 8
  store i64 %add11, ptr %arrayidx12, align 8
  br label %cleanup

cleanup:
  ret i1 %cmp.not
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define i1 @__xdsl_tir_parallel_for(ptr %state, ptr %body, ptr %closure, i64 %begin, i64 %end) local_unnamed_addr #2 {
entry:
  %job = alloca %struct.Job, align 128
  %.compoundliteral = alloca %struct.Cursor, align 8
  %cmp.not = icmp sgt i64 %end, %begin
  br i1 %cmp.not, label %if.end, label %return

if.end:
  call void @llvm.lifetime.start.p0(ptr nonnull %job) #10
  store ptr %body, ptr %job, align 128
  %closure2 = getelementptr inbounds nuw i8, ptr %job, i64 8
  store ptr %closure, ptr %closure2, align 8
  %begin3 = getelementptr inbounds nuw i8, ptr %job, i64 16
  store i64 %begin, ptr %begin3, align 16
  %iterations = getelementptr inbounds nuw i8, ptr %job, i64 24
  %sub = sub i64 %end, %begin
  store i64 %sub, ptr %iterations, align 8
  %is_threaded = getelementptr inbounds nuw i8, ptr %job, i64 32
  %workers = getelementptr inbounds nuw i8, ptr %job, i64 36
  store i32 0, ptr %is_threaded, align 32
  store i32 1, ptr %workers, align 4
  %chunks = getelementptr inbounds nuw i8, ptr %job, i64 40
  store i64 1, ptr %chunks, align 8
  %chunk_limit = getelementptr inbounds nuw i8, ptr %job, i64 48
  store i64 1, ptr %chunk_limit, align 16
  %caller = getelementptr inbounds nuw i8, ptr %job, i64 56
  store ptr %state, ptr %caller, align 8
  %rounding = getelementptr inbounds nuw i8, ptr %job, i64 64
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 64 dereferenceable(64) %rounding, i8 0, i64 64, i1 false)
  %chunk_limit4 = getelementptr inbounds nuw i8, ptr %state, i64 88
  %0 = load ptr, ptr %chunk_limit4, align 8
  %cmp5.not = icmp eq ptr %0, null
  %cmp7 = icmp ugt i64 %sub, 1
  %or.cond = and i1 %cmp7, %cmp5.not
  br i1 %or.cond, label %land.lhs.true8, label %if.end12

land.lhs.true8:
  %call = tail call i32 @getpid() #10
  %call9 = tail call fastcc i32 @take_pool(ptr %state, i32 %call)
  store i32 %call9, ptr %workers, align 4
  %tobool.not = icmp eq i32 %call9, 0
  br i1 %tobool.not, label %cleanup, label %if.end12

if.end12:
  %process.0 = phi i32 [ %call, %land.lhs.true8 ], [ 0, %if.end ]
  %1 = load i32, ptr %workers, align 4
  %cmp14 = icmp eq i32 %1, 1
  br i1 %cmp14, label %if.then15, label %if.end19

if.then15:
  store ptr %job, ptr %.compoundliteral, align 8
  %state17 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 8
  store ptr %state, ptr %state17, align 8
  %steps = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 16
  store i32 0, ptr %steps, align 8
  %2 = getelementptr inbounds nuw i8, ptr %.compoundliteral, i64 20
  store i32 0, ptr %2, align 4
  %call18 = call i1 %body(ptr %state, ptr %closure, ptr nonnull %.compoundliteral) #10
  br label %cleanup

if.end19:
  %3 = load i64, ptr %iterations, align 8
  %mul = shl nsw i32 %1, 3
  %conv = sext i32 %mul to i64
  %cond.i = tail call i64 @llvm.umin.i64(i64 %3, i64 %conv)
  store i64 %cond.i, ptr %chunks, align 8
  %call24 = call fastcc i1 @run_on_pool(ptr %job, i32 %process.0)
  br label %cleanup

cleanup:
  %retval.0 = phi i1 [ %call18, %if.then15 ], [ %call24, %if.end19 ], [ true, %land.lhs.true8 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %job) #10
  br label %return

return:
  %retval.1 = phi i1 [ %retval.0, %cleanup ], [ false, %entry ]
  ret i1 %retval.1
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

define internal fastcc range(i32 0, -2147483648) i32 @take_pool(ptr %state, i32 %process) unnamed_addr #2 {
entry:
  %attributes.i = alloca %struct.pthread_attr_t, align 8
  %thread.i = alloca i64, align 8
  %mul = shl nsw i32 %process, 1
  %add = or disjoint i32 %mul, 1
  %atomic-load = load atomic i32, ptr @owner seq_cst, align 4
  %cmp = icmp eq i32 %atomic-load, %add
  br i1 %cmp, label %cleanup10, label %lor.lhs.false

lor.lhs.false:
  %0 = cmpxchg ptr @owner, i32 %atomic-load, i32 %add seq_cst seq_cst, align 4
  %1 = extractvalue { i32, i1 } %0, 1
  br i1 %1, label %if.end, label %cleanup10

if.end:
  %cmp1.not = icmp eq i32 %atomic-load, %mul
  br i1 %cmp1.not, label %if.end6, label %if.then2

if.then2:
  %call = tail call i32 @__xdsl_tir_pool_size(ptr %state) #10
  %cmp3.not = icmp eq i32 %call, 0
  br i1 %cmp3.not, label %if.then4, label %if.end5

if.then4:
  store atomic i32 0, ptr @owner seq_cst, align 4
  br label %cleanup

if.end5:
  store i32 1, ptr @size, align 4
  %call.i = tail call i32 @pthread_mutex_init(ptr nonnull @error_lock, ptr null) #10
  %conv.i = sext i32 %call to i64
  %mul.i = shl nsw i64 %conv.i, 7
  %call1.i = tail call align 128 ptr @aligned_alloc(i64 128, i64 %mul.i) #11
  store ptr %call1.i, ptr @seats, align 8
  %tobool.not.i = icmp eq ptr %call1.i, null
  br i1 %tobool.not.i, label %cleanup, label %if.end.i

if.end.i:
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 128 dereferenceable(1) %call1.i, i8 0, i64 %mul.i, i1 false)
  %cmp22.i = icmp sgt i32 %call, 0
  br i1 %cmp22.i, label %for.body.preheader.i, label %for.cond.cleanup.i

for.body.preheader.i:
  %wide.trip.count.i = zext nneg i32 %call to i64
  br label %for.body.i

for.cond.cleanup.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %attributes.i) #10
  %call6.i = call i32 @pthread_attr_init(ptr nonnull %attributes.i) #10
  %call7.i = call i32 @pthread_attr_setstacksize(ptr nonnull %attributes.i, i64 8388608) #10
  call void @llvm.lifetime.start.p0(ptr nonnull %thread.i) #10
  %2 = load i32, ptr @size, align 4
  %cmp824.i = icmp slt i32 %2, %call
  br i1 %cmp824.i, label %land.rhs.i, label %while.end.i

for.body.i:
  %indvars.iv.i = phi i64 [ 0, %for.body.preheader.i ], [ %indvars.iv.next.i, %for.body.i ]
  %3 = load ptr, ptr @seats, align 8
  %arrayidx.i = getelementptr inbounds nuw %struct.Seat, ptr %3, i64 %indvars.iv.i
  %alarm.i = getelementptr inbounds nuw i8, ptr %arrayidx.i, i64 32
  %call5.i = tail call i32 @sem_init(ptr nonnull %alarm.i, i32 0, i32 0) #10
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %indvars.iv.next.i, %wide.trip.count.i
  br i1 %exitcond.not.i, label %for.cond.cleanup.i, label %for.body.i, !llvm.loop !8

land.rhs.i:
  %4 = phi i32 [ %inc15.i, %while.body.i ], [ %2, %for.cond.cleanup.i ]
  %5 = load ptr, ptr @seats, align 8
  %idxprom10.i = sext i32 %4 to i64
  %arrayidx11.i = getelementptr inbounds %struct.Seat, ptr %5, i64 %idxprom10.i
  %call12.i = call i32 @pthread_create(ptr nonnull %thread.i, ptr nonnull %attributes.i, ptr nonnull @serve, ptr %arrayidx11.i) #10
  %cmp13.i = icmp eq i32 %call12.i, 0
  br i1 %cmp13.i, label %while.body.i, label %while.end.i

while.body.i:
  %6 = load i32, ptr @size, align 4
  %inc15.i = add nsw i32 %6, 1
  store i32 %inc15.i, ptr @size, align 4
  %cmp8.i = icmp slt i32 %inc15.i, %call
  br i1 %cmp8.i, label %land.rhs.i, label %while.end.i, !llvm.loop !9

while.end.i:
  %call16.i = call i32 @pthread_attr_destroy(ptr nonnull %attributes.i) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %thread.i) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %attributes.i) #10
  br label %cleanup

cleanup:
  br i1 %cmp3.not, label %cleanup10, label %if.end6

if.end6:
  %7 = load i32, ptr @size, align 4
  %cmp7 = icmp sgt i32 %7, 1
  br i1 %cmp7, label %cleanup10, label %if.end9

if.end9:
  store atomic i32 %mul, ptr @owner seq_cst, align 4
  br label %cleanup10

cleanup10:
  %retval.1 = phi i32 [ 0, %cleanup ], [ 1, %entry ], [ 1, %if.end9 ], [ 1, %lor.lhs.false ], [ %7, %if.end6 ]
  ret i32 %retval.1
}

declare i32 @getpid() local_unnamed_addr #4

define internal fastcc i1 @run_on_pool(ptr nonnull %job, i32 %process) unnamed_addr #2 {
entry:
  %now.i.i = alloca %struct.timespec, align 8
  %deadline.i.i = alloca %struct.timespec, align 8
  %.compoundliteral.i130 = alloca %struct.State, align 8
  %.compoundliteral.i = alloca %struct.Cursor, align 8
  %own = alloca %struct.State, align 8
  %caller = getelementptr inbounds nuw i8, ptr %job, i64 56
  %0 = load ptr, ptr %caller, align 8
  %chunks = getelementptr inbounds nuw i8, ptr %job, i64 40
  %1 = load i64, ptr %chunks, align 8
  %chunk_limit = getelementptr inbounds nuw i8, ptr %job, i64 48
  store atomic i64 %1, ptr %chunk_limit seq_cst, align 8
  %tobool.not = icmp eq ptr @fegetenv, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %rounding = getelementptr inbounds nuw i8, ptr %job, i64 64
  %call = tail call i32 @fegetenv(ptr nonnull %rounding) #10
  br label %if.end

if.end:
  %workers = getelementptr inbounds nuw i8, ptr %job, i64 36
  %2 = load i32, ptr %workers, align 4
  %cmp141 = icmp sgt i32 %2, 0
  br i1 %cmp141, label %for.body.lr.ph, label %for.cond15.preheader

for.body.lr.ph:
  %is_threaded = getelementptr inbounds nuw i8, ptr %job, i64 32
  br label %for.body

for.cond15.preheader:
  %3 = load i32, ptr %workers, align 4
  %cmp17143 = icmp sgt i32 %3, 1
  br i1 %cmp17143, label %for.body20, label %for.cond.cleanup19

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %cond.end ]
  %4 = phi i32 [ %2, %for.body.lr.ph ], [ %11, %cond.end ]
  %5 = load ptr, ptr @seats, align 8
  %arrayidx = getelementptr inbounds nuw %struct.Seat, ptr %5, i64 %indvars.iv
  %conv2 = sext i32 %4 to i64
  %6 = load i64, ptr %chunks, align 8
  %div.i = udiv i64 %6, %conv2
  %mul.i = mul i64 %div.i, %indvars.iv
  %rem.i = urem i64 %6, %conv2
  %cond.i.i = tail call i64 @llvm.umin.i64(i64 %indvars.iv, i64 %rem.i)
  %add.i = add i64 %cond.i.i, %mul.i
  %job5 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  store ptr %job, ptr %job5, align 8
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %7 = load i32, ptr %workers, align 4
  %conv8 = sext i32 %7 to i64
  %8 = load i64, ptr %chunks, align 8
  %div.i116 = udiv i64 %8, %conv8
  %mul.i117 = mul i64 %div.i116, %indvars.iv.next
  %rem.i118 = urem i64 %8, %conv8
  %cond.i.i119 = tail call i64 @llvm.umin.i64(i64 %indvars.iv.next, i64 %rem.i118)
  %add.i120 = add i64 %cond.i.i119, %mul.i117
  %end_chunk = getelementptr inbounds nuw i8, ptr %arrayidx, i64 24
  store i64 %add.i120, ptr %end_chunk, align 8
  %next_chunk = getelementptr inbounds nuw i8, ptr %arrayidx, i64 16
  %9 = load i8, ptr %is_threaded, align 8, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %9 to i1
  br i1 %loadedv, label %cond.end, label %cond.false

cond.false:
  %10 = load i32, ptr %workers, align 4
  %conv13 = sext i32 %10 to i64
  br label %cond.end

cond.end:
  %cond = phi i64 [ %conv13, %cond.false ], [ %add.i, %for.body ]
  store atomic i64 %cond, ptr %next_chunk monotonic, align 16
  %11 = load i32, ptr %workers, align 4
  %12 = sext i32 %11 to i64
  %cmp = icmp slt i64 %indvars.iv.next, %12
  br i1 %cmp, label %for.body, label %for.cond15.preheader, !llvm.loop !10

for.cond.cleanup19:
  call void @llvm.lifetime.start.p0(ptr nonnull %own) #10
  call void @__xdsl_tir_begin(ptr nonnull %own) #10
  %fuel = getelementptr inbounds nuw i8, ptr %0, i64 72
  %13 = load i64, ptr %fuel, align 8
  %fuel28 = getelementptr inbounds nuw i8, ptr %own, i64 72
  store i64 %13, ptr %fuel28, align 8
  %last_check = getelementptr inbounds nuw i8, ptr %0, i64 80
  %14 = load i64, ptr %last_check, align 8
  %last_check29 = getelementptr inbounds nuw i8, ptr %own, i64 80
  store i64 %14, ptr %last_check29, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  %worker1.i = getelementptr inbounds nuw i8, ptr %own, i64 64
  store i32 0, ptr %worker1.i, align 8
  %chunk_limit2.i = getelementptr inbounds nuw i8, ptr %own, i64 88
  store ptr %chunk_limit, ptr %chunk_limit2.i, align 8
  %is_threaded.i = getelementptr inbounds nuw i8, ptr %job, i64 32
  %15 = load i8, ptr %is_threaded.i, align 8, !range !3, !noundef !4
  %loadedv.i = trunc nuw i8 %15 to i1
  br i1 %loadedv.i, label %if.then.i, label %work.exit

if.then.i:
  %16 = load ptr, ptr %caller, align 8
  %depth.i = getelementptr inbounds nuw i8, ptr %16, i64 48
  %17 = load i64, ptr %depth.i, align 8
  %depth3.i = getelementptr inbounds nuw i8, ptr %own, i64 48
  store i64 %17, ptr %depth3.i, align 8
  br label %work.exit

work.exit:
  %18 = load ptr, ptr %job, align 8
  %closure.i = getelementptr inbounds nuw i8, ptr %job, i64 8
  %19 = load ptr, ptr %closure.i, align 8
  store ptr %job, ptr %.compoundliteral.i, align 8
  %state5.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  store ptr %own, ptr %state5.i, align 8
  %steps.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 16
  store i32 0, ptr %steps.i, align 8
  %20 = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 20
  store i32 0, ptr %20, align 4
  %call.i = call i1 %18(ptr nonnull %own, ptr %19, ptr nonnull %.compoundliteral.i) #10
  call void @__xdsl_tir_release_all(ptr nonnull %own) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  %21 = load i64, ptr %fuel28, align 8
  store i64 %21, ptr %fuel, align 8
  %polls = getelementptr inbounds nuw i8, ptr %own, i64 68
  %22 = load i32, ptr %polls, align 4
  %polls33 = getelementptr inbounds nuw i8, ptr %0, i64 68
  %23 = load i32, ptr %polls33, align 4
  %add34 = add i32 %23, %22
  store i32 %add34, ptr %polls33, align 4
  %24 = load i64, ptr %last_check29, align 8
  store i64 %24, ptr %last_check, align 8
  %interruption = getelementptr inbounds nuw i8, ptr %0, i64 112
  %interruption37 = getelementptr inbounds nuw i8, ptr %own, i64 112
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %interruption, ptr noundef nonnull align 8 dereferenceable(24) %interruption37, i64 24, i1 false)
  %25 = load ptr, ptr %interruption37, align 8
  %tobool39.not = icmp eq ptr %25, null
  br i1 %tobool39.not, label %if.end41, label %if.then40

for.body20:
  %indvars.iv148 = phi i64 [ %indvars.iv.next149, %wake.exit ], [ 1, %for.cond15.preheader ]
  %26 = load ptr, ptr @seats, align 8
  %arrayidx22 = getelementptr inbounds nuw %struct.Seat, ptr %26, i64 %indvars.iv148
  store atomic i32 1, ptr %arrayidx22 seq_cst, align 4
  %27 = load ptr, ptr @seats, align 8
  %arrayidx24 = getelementptr inbounds nuw %struct.Seat, ptr %27, i64 %indvars.iv148
  %is_asleep.i = getelementptr inbounds nuw i8, ptr %arrayidx24, i64 4
  %atomic-load.i = load atomic i8, ptr %is_asleep.i seq_cst, align 1
  %loadedv.i121 = trunc i8 %atomic-load.i to i1
  br i1 %loadedv.i121, label %land.lhs.true.i, label %wake.exit

land.lhs.true.i:
  %28 = atomicrmw xchg ptr %is_asleep.i, i8 0 seq_cst, align 4
  %loadedv2.i = trunc i8 %28 to i1
  br i1 %loadedv2.i, label %if.then.i122, label %wake.exit

if.then.i122:
  %alarm.i = getelementptr inbounds nuw i8, ptr %arrayidx24, i64 32
  %call.i123 = tail call i32 @sem_post(ptr nonnull %alarm.i) #10
  br label %wake.exit

wake.exit:
  %indvars.iv.next149 = add nuw nsw i64 %indvars.iv148, 1
  %29 = load i32, ptr %workers, align 4
  %30 = sext i32 %29 to i64
  %cmp17 = icmp slt i64 %indvars.iv.next149, %30
  br i1 %cmp17, label %for.body20, label %for.cond.cleanup19, !llvm.loop !11

if.then40:
  %chunk = getelementptr inbounds nuw i8, ptr %own, i64 96
  store i64 0, ptr %chunk, align 8
  br label %if.end41

if.end41:
  br i1 %call.i, label %land.lhs.true, label %if.end52

land.lhs.true:
  %call44 = call i32 @getpid() #10
  %cmp45.not = icmp eq i32 %call44, %process
  br i1 %cmp45.not, label %if.then51, label %if.then47

if.then47:
  %call.i124 = call dereferenceable_or_null(52) ptr @strdup(ptr nonnull @.str)
  %error.i = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr @.str.1, ptr %error.i, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %0, i64 16
  store ptr %call.i124, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i = getelementptr inbounds nuw i8, ptr %0, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i, align 8
  br label %cleanup73

if.then51:
  %call.i125 = call i32 @pthread_mutex_lock(ptr nonnull @error_lock) #10
  %chunk.i = getelementptr inbounds nuw i8, ptr %own, i64 96
  %31 = load i64, ptr %chunk.i, align 8
  %atomic-load.i127 = load atomic i64, ptr %chunk_limit seq_cst, align 8
  %cmp.i = icmp ult i64 %31, %atomic-load.i127
  br i1 %cmp.i, label %cond.true.i, label %if.end.critedge.i

cond.true.i:
  %32 = load ptr, ptr %caller, align 8
  call void @__xdsl_tir_discard_error(ptr %32) #10
  %33 = load ptr, ptr %caller, align 8
  %error.i129 = getelementptr inbounds nuw i8, ptr %33, i64 8
  %error3.i = getelementptr inbounds nuw i8, ptr %own, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %error.i129, ptr noundef nonnull align 8 dereferenceable(24) %error3.i, i64 24, i1 false)
  %34 = load i64, ptr %chunk.i, align 8
  store atomic i64 %34, ptr %chunk_limit seq_cst, align 8
  br label %fail.exit

if.end.critedge.i:
  call void @__xdsl_tir_discard_error(ptr nonnull %own) #10
  br label %fail.exit

fail.exit:
  %call6.i = call i32 @pthread_mutex_unlock(ptr nonnull @error_lock) #10
  br label %if.end52

if.end52:
  %35 = load i32, ptr %workers, align 4
  %cmp56.not145 = icmp sgt i32 %35, 1
  br i1 %cmp56.not145, label %for.body59.lr.ph, label %for.end68

for.body59.lr.ph:
  %nanoseconds1.i.i = getelementptr inbounds nuw i8, ptr %now.i.i, i64 8
  %nanoseconds4.i.i = getelementptr inbounds nuw i8, ptr %deadline.i.i, i64 8
  %chunk.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i130, i64 96
  %error3.i.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i130, i64 8
  br label %for.body59

for.body59:
  %indvars.iv151 = phi i64 [ 1, %for.body59.lr.ph ], [ %indvars.iv.next152, %for.inc66 ]
  %36 = load ptr, ptr @seats, align 8
  %arrayidx61 = getelementptr inbounds nuw %struct.Seat, ptr %36, i64 %indvars.iv151
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i130)
  %37 = load i8, ptr %is_threaded.i, align 8, !range !3, !noundef !4
  %loadedv.i132 = trunc nuw i8 %37 to i1
  br i1 %loadedv.i132, label %land.lhs.true.i136, label %for.cond.i.preheader

land.lhs.true.i136:
  %38 = cmpxchg ptr %arrayidx61, i32 1, i32 0 seq_cst seq_cst, align 128
  %39 = extractvalue { i32, i1 } %38, 1
  br i1 %39, label %for.inc66.critedge, label %for.cond.i.preheader

for.cond.i.preheader:
  br label %for.cond.i

for.cond.i:
  %yields.0.i = phi i64 [ %add.i135, %cleanup19.i ], [ 0, %for.cond.i.preheader ]
  %retval.0.i = phi i1 [ %retval.2.i, %cleanup19.i ], [ undef, %for.cond.i.preheader ]
  %cmp.i134 = icmp samesign ult i64 %yields.0.i, 256
  br i1 %cmp.i134, label %for.cond1.preheader.i.i, label %cond.false.i

for.cond1.preheader.i.i:
  %yields.addr.012.i.i = phi i32 [ %dec.i.i, %for.end.i.i ], [ 16, %for.cond.i ]
  br label %for.body3.i.i

for.cond1.i.i:
  %inc.i.i = add nuw nsw i32 %looks.010.i.i, 1
  %exitcond.i.i = icmp eq i32 %inc.i.i, 1024
  br i1 %exitcond.i.i, label %for.end.i.i, label %for.body3.i.i, !llvm.loop !12

for.body3.i.i:
  %looks.010.i.i = phi i32 [ 0, %for.cond1.preheader.i.i ], [ %inc.i.i, %for.cond1.i.i ]
  %atomic-load.i.i = load atomic i32, ptr %arrayidx61 seq_cst, align 4
  %cmp4.i.i = icmp eq i32 %atomic-load.i.i, 0
  br i1 %cmp4.i.i, label %cleanup19.i, label %for.cond1.i.i

for.end.i.i:
  %call.i.i = call i32 @sched_yield() #10
  %dec.i.i = add nsw i32 %yields.addr.012.i.i, -1
  %cmp.i.i = icmp samesign ugt i32 %yields.addr.012.i.i, 1
  br i1 %cmp.i.i, label %for.cond1.preheader.i.i, label %if.end7.i, !llvm.loop !13

cond.false.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %now.i.i) #10
  %call.i28.i = call i32 @clock_gettime(i32 0, ptr nonnull %now.i.i) #10
  %40 = load i64, ptr %nanoseconds1.i.i, align 8
  %add.i.i = add nsw i64 %40, 50000000
  call void @llvm.lifetime.start.p0(ptr nonnull %deadline.i.i) #10
  %41 = load i64, ptr %now.i.i, align 8
  %div.i.i = sdiv i64 %add.i.i, 1000000000
  %add3.i.i = add nsw i64 %41, %div.i.i
  store i64 %add3.i.i, ptr %deadline.i.i, align 8
  %rem.i.i = srem i64 %add.i.i, 1000000000
  store i64 %rem.i.i, ptr %nanoseconds4.i.i, align 8
  %42 = load ptr, ptr @seats, align 8
  %is_asleep.i.i.i = getelementptr inbounds nuw i8, ptr %42, i64 4
  store atomic i8 1, ptr %is_asleep.i.i.i seq_cst, align 1
  %atomic-load.i.i.i = load atomic i32, ptr %arrayidx61 seq_cst, align 4
  %cmp.not.i.i.i = icmp eq i32 %atomic-load.i.i.i, 0
  br i1 %cmp.not.i.i.i, label %nap_until_idle.exit.i, label %if.then.i.i.i

if.then.i.i.i:
  %alarm.i.i.i = getelementptr inbounds nuw i8, ptr %42, i64 32
  %call.i.i.i = call i32 @sem_timedwait(ptr nonnull %alarm.i.i.i, ptr nonnull %deadline.i.i) #10
  br label %nap_until_idle.exit.i

nap_until_idle.exit.i:
  store atomic i8 0, ptr %is_asleep.i.i.i seq_cst, align 1
  %atomic-load4.i.i.i = load atomic i32, ptr %arrayidx61 seq_cst, align 4
  %cmp5.i.i.i = icmp eq i32 %atomic-load4.i.i.i, 0
  call void @llvm.lifetime.end.p0(ptr nonnull %deadline.i.i) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %now.i.i) #10
  br i1 %cmp5.i.i.i, label %cleanup19.i, label %if.end7.i

if.end7.i:
  %43 = load ptr, ptr %caller, align 8
  %interruption.i = getelementptr inbounds nuw i8, ptr %43, i64 112
  %44 = load ptr, ptr %interruption.i, align 8
  %tobool.not.i = icmp eq ptr %44, null
  br i1 %tobool.not.i, label %land.rhs.i, label %land.end.i

land.rhs.i:
  %call9.i = call i1 @__xdsl_tir_is_interrupted(ptr %43) #10
  br label %land.end.i

land.end.i:
  %.not.not.i = phi i1 [ false, %if.end7.i ], [ %call9.i, %land.rhs.i ]
  %call11.i = call i32 @getpid() #10
  %cmp12.not.i = icmp eq i32 %call11.i, %process
  %brmerge.not.i = select i1 %cmp12.not.i, i1 %.not.not.i, i1 false
  %.mux.i = select i1 %cmp12.not.i, i1 %retval.0.i, i1 false
  br i1 %brmerge.not.i, label %if.then16.i, label %cleanup19.i

if.then16.i:
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(136) %.compoundliteral.i130, i8 0, i64 136, i1 false)
  %call.i29.i = call i32 @pthread_mutex_lock(ptr nonnull @error_lock) #10
  %45 = load i64, ptr %chunk.i.i, align 8
  %atomic-load.i30.i = load atomic i64, ptr %chunk_limit seq_cst, align 8
  %cmp.i31.i = icmp ult i64 %45, %atomic-load.i30.i
  br i1 %cmp.i31.i, label %cond.true.i.i, label %if.end.critedge.i.i

cond.true.i.i:
  %46 = load ptr, ptr %caller, align 8
  call void @__xdsl_tir_discard_error(ptr %46) #10
  %47 = load ptr, ptr %caller, align 8
  %error.i.i = getelementptr inbounds nuw i8, ptr %47, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %error.i.i, ptr noundef nonnull align 8 dereferenceable(24) %error3.i.i, i64 24, i1 false)
  %48 = load i64, ptr %chunk.i.i, align 8
  store atomic i64 %48, ptr %chunk_limit seq_cst, align 8
  br label %fail.exit.i

if.end.critedge.i.i:
  call void @__xdsl_tir_discard_error(ptr nonnull %.compoundliteral.i130) #10
  br label %fail.exit.i

fail.exit.i:
  %call6.i.i = call i32 @pthread_mutex_unlock(ptr nonnull @error_lock) #10
  br label %cleanup19.i

cleanup19.i:
  %cleanup.dest.slot.1.i = phi i1 [ true, %fail.exit.i ], [ false, %nap_until_idle.exit.i ], [ %cmp12.not.i, %land.end.i ], [ false, %for.body3.i.i ]
  %retval.2.i = phi i1 [ %retval.0.i, %fail.exit.i ], [ true, %nap_until_idle.exit.i ], [ %.mux.i, %land.end.i ], [ true, %for.body3.i.i ]
  %add.i135 = add nuw nsw i64 %yields.0.i, 16
  br i1 %cleanup.dest.slot.1.i, label %for.cond.i, label %await.exit, !llvm.loop !14

await.exit:
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i130)
  br i1 %retval.2.i, label %for.inc66, label %if.then63

if.then63:
  %call.i137 = call dereferenceable_or_null(52) ptr @strdup(ptr nonnull @.str)
  %error.i138 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store ptr @.str.1, ptr %error.i138, align 8
  %.compoundliteral.sroa.2.0.error.sroa_idx.i139 = getelementptr inbounds nuw i8, ptr %0, i64 16
  store ptr %call.i137, ptr %.compoundliteral.sroa.2.0.error.sroa_idx.i139, align 8
  %.compoundliteral.sroa.3.0.error.sroa_idx.i140 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store ptr null, ptr %.compoundliteral.sroa.3.0.error.sroa_idx.i140, align 8
  br label %cleanup73

for.inc66.critedge:
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i130)
  br label %for.inc66

for.inc66:
  %indvars.iv.next152 = add nuw nsw i64 %indvars.iv151, 1
  %49 = load i32, ptr %workers, align 4
  %50 = sext i32 %49 to i64
  %cmp56.not = icmp slt i64 %indvars.iv.next152, %50
  br i1 %cmp56.not, label %for.body59, label %for.end68, !llvm.loop !15

for.end68:
  %mul = shl nsw i32 %process, 1
  store atomic i32 %mul, ptr @owner seq_cst, align 4
  %atomic-load = load atomic i64, ptr %chunk_limit seq_cst, align 8
  %51 = load i64, ptr %chunks, align 8
  %cmp71 = icmp ult i64 %atomic-load, %51
  br label %cleanup73

cleanup73:
  %retval.1 = phi i1 [ true, %if.then47 ], [ %cmp71, %for.end68 ], [ true, %if.then63 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %own) #10
  ret i1 %retval.1
}

define i1 @__xdsl_tir_share(ptr %state, ptr %loop) local_unnamed_addr #2 {
entry:
  %job = alloca %struct.Job, align 128
  %call = tail call i32 @getpid() #10
  %call1 = tail call fastcc i32 @take_pool(ptr %state, i32 %call)
  %conv = zext nneg i32 %call1 to i64
  %cmp = icmp samesign ult i32 %call1, 2
  br i1 %cmp, label %if.then, label %if.end

if.then:
  %cmp3 = icmp eq i32 %call1, 0
  br i1 %cmp3, label %cleanup52, label %lor.rhs

lor.rhs:
  %begin = getelementptr inbounds nuw i8, ptr %loop, i64 16
  %0 = load i64, ptr %begin, align 8
  %count = getelementptr inbounds nuw i8, ptr %loop, i64 24
  %1 = load i64, ptr %count, align 8
  %closure.i = getelementptr inbounds nuw i8, ptr %loop, i64 8
  %2 = load ptr, ptr %closure.i, align 8
  %3 = load ptr, ptr %loop, align 8
  %add.i = add i64 %1, %0
  %4 = load ptr, ptr %2, align 8
  %arrayidx1.i = getelementptr inbounds nuw i8, ptr %2, i64 8
  %5 = load ptr, ptr %arrayidx1.i, align 8
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr %2, i64 16
  %6 = load ptr, ptr %arrayidx2.i, align 8
  %arrayidx3.i = getelementptr inbounds nuw i8, ptr %2, i64 24
  %7 = load ptr, ptr %arrayidx3.i, align 8
  %arrayidx4.i = getelementptr inbounds nuw i8, ptr %2, i64 32
  %8 = load ptr, ptr %arrayidx4.i, align 8
  %arrayidx5.i = getelementptr inbounds nuw i8, ptr %2, i64 40
  %9 = load ptr, ptr %arrayidx5.i, align 8
  %call.i = tail call i1 %3(ptr %state, ptr nonnull %2, i64 %0, i64 %add.i, ptr %4, ptr %5, ptr %6, ptr %7, ptr %8, ptr %9) #10
  br label %cleanup52

if.end:
  %flags = getelementptr inbounds nuw i8, ptr %loop, i64 40
  %10 = load i32, ptr %flags, align 8
  %and = and i32 %10, 1
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %cond.false, label %cond.end

cond.false:
  %work7 = getelementptr inbounds nuw i8, ptr %loop, i64 32
  %11 = load i64, ptr %work7, align 8
  %12 = lshr i64 %11, 16
  br label %cond.end

cond.end:
  %cond = phi i64 [ %12, %cond.false ], [ 281474976710655, %if.end ]
  %cond.i = tail call i64 @llvm.umin.i64(i64 %conv, i64 %cond)
  %and10 = and i32 %10, 2
  %tobool11.not = icmp eq i32 %and10, 0
  br i1 %tobool11.not, label %cond.end19, label %land.rhs

land.rhs:
  %count12 = getelementptr inbounds nuw i8, ptr %loop, i64 24
  %13 = load i64, ptr %count12, align 8
  %mul = shl nuw nsw i64 %cond.i, 3
  %cmp13 = icmp ult i64 %13, %mul
  br i1 %cmp13, label %cond.true16, label %cond.end19

cond.true16:
  %rem = urem i64 %13, %cond.i
  br label %cond.end19

cond.end19:
  %cond20 = phi i64 [ %rem, %cond.true16 ], [ 0, %land.rhs ], [ 0, %cond.end ]
  %count22 = getelementptr inbounds nuw i8, ptr %loop, i64 24
  %14 = load i64, ptr %count22, align 8
  %sub = sub i64 %14, %cond20
  call void @llvm.lifetime.start.p0(ptr nonnull %job) #10
  store ptr @run_ranges, ptr %job, align 128
  %closure = getelementptr inbounds nuw i8, ptr %job, i64 8
  store ptr %loop, ptr %closure, align 8
  %begin23 = getelementptr inbounds nuw i8, ptr %job, i64 16
  %begin24 = getelementptr inbounds nuw i8, ptr %loop, i64 16
  %15 = load i64, ptr %begin24, align 8
  store i64 %15, ptr %begin23, align 16
  %iterations = getelementptr inbounds nuw i8, ptr %job, i64 24
  store i64 %sub, ptr %iterations, align 8
  %is_threaded = getelementptr inbounds nuw i8, ptr %job, i64 32
  store i8 1, ptr %is_threaded, align 32
  %16 = getelementptr inbounds nuw i8, ptr %job, i64 33
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(3) %16, i8 0, i64 3, i1 false)
  %workers25 = getelementptr inbounds nuw i8, ptr %job, i64 36
  %cond.i85 = tail call i64 @llvm.umin.i64(i64 %cond.i, i64 %sub)
  %conv27 = trunc nuw nsw i64 %cond.i85 to i32
  store i32 %conv27, ptr %workers25, align 4
  %chunks = getelementptr inbounds nuw i8, ptr %job, i64 40
  %div29 = udiv i64 %cond, %cond.i
  %cond.i86 = tail call i64 @llvm.umin.i64(i64 %div29, i64 64)
  %mul31 = mul nuw nsw i64 %cond.i86, %cond.i
  %cond.i87 = tail call i64 @llvm.umin.i64(i64 %sub, i64 %mul31)
  store i64 %cond.i87, ptr %chunks, align 8
  %chunk_limit = getelementptr inbounds nuw i8, ptr %job, i64 48
  store i64 0, ptr %chunk_limit, align 16
  %caller = getelementptr inbounds nuw i8, ptr %job, i64 56
  store ptr %state, ptr %caller, align 8
  %rounding = getelementptr inbounds nuw i8, ptr %job, i64 64
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 64 dereferenceable(64) %rounding, i8 0, i64 64, i1 false)
  %cmp33 = icmp eq i64 %14, %cond20
  br i1 %cmp33, label %if.then35, label %if.else

if.then35:
  %mul36 = shl nsw i32 %call, 1
  store atomic i32 %mul36, ptr @owner seq_cst, align 4
  br label %if.end40

if.else:
  %call37 = call fastcc i1 @run_on_pool(ptr %job, i32 %call)
  br i1 %call37, label %cleanup, label %if.end40

if.end40:
  %cmp41.not = icmp eq i64 %cond20, 0
  br i1 %cmp41.not, label %cleanup, label %land.rhs43

land.rhs43:
  %17 = load i64, ptr %begin24, align 8
  %add = add i64 %17, %sub
  %closure.i88 = getelementptr inbounds nuw i8, ptr %loop, i64 8
  %18 = load ptr, ptr %closure.i88, align 8
  %19 = load ptr, ptr %loop, align 8
  %add.i89 = add i64 %17, %14
  %20 = load ptr, ptr %18, align 8
  %arrayidx1.i90 = getelementptr inbounds nuw i8, ptr %18, i64 8
  %21 = load ptr, ptr %arrayidx1.i90, align 8
  %arrayidx2.i91 = getelementptr inbounds nuw i8, ptr %18, i64 16
  %22 = load ptr, ptr %arrayidx2.i91, align 8
  %arrayidx3.i92 = getelementptr inbounds nuw i8, ptr %18, i64 24
  %23 = load ptr, ptr %arrayidx3.i92, align 8
  %arrayidx4.i93 = getelementptr inbounds nuw i8, ptr %18, i64 32
  %24 = load ptr, ptr %arrayidx4.i93, align 8
  %arrayidx5.i94 = getelementptr inbounds nuw i8, ptr %18, i64 40
  %25 = load ptr, ptr %arrayidx5.i94, align 8
  %call.i95 = call i1 %19(ptr %state, ptr nonnull %18, i64 %add, i64 %add.i89, ptr %20, ptr %21, ptr %22, ptr %23, ptr %24, ptr %25) #10
  br label %cleanup

cleanup:
  %retval.0 = phi i1 [ true, %if.else ], [ false, %if.end40 ], [ %call.i95, %land.rhs43 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %job) #10
  br label %cleanup52

cleanup52:
  %retval.1 = phi i1 [ %retval.0, %cleanup ], [ true, %if.then ], [ %call.i, %lor.rhs ]
  ret i1 %retval.1
}

define internal noundef i1 @run_ranges(ptr %state, ptr readonly captures(none) %loop, ptr captures(none) %cursor) #2 {
entry:
  %bounds = alloca [2 x i64], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %bounds) #10
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %bounds, i64 8
  %closure.i = getelementptr inbounds nuw i8, ptr %loop, i64 8
  br label %for.cond

for.cond:
  %call = call i1 @__xdsl_tir_next_range(ptr %cursor, ptr nonnull %bounds)
  br i1 %call, label %for.body, label %cleanup

for.body:
  %0 = load i64, ptr %bounds, align 16
  %1 = load i64, ptr %arrayidx1, align 8
  %2 = load ptr, ptr %closure.i, align 8
  %3 = load ptr, ptr %loop, align 8
  %4 = load ptr, ptr %2, align 8
  %arrayidx1.i = getelementptr inbounds nuw i8, ptr %2, i64 8
  %5 = load ptr, ptr %arrayidx1.i, align 8
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr %2, i64 16
  %6 = load ptr, ptr %arrayidx2.i, align 8
  %arrayidx3.i = getelementptr inbounds nuw i8, ptr %2, i64 24
  %7 = load ptr, ptr %arrayidx3.i, align 8
  %arrayidx4.i = getelementptr inbounds nuw i8, ptr %2, i64 32
  %8 = load ptr, ptr %arrayidx4.i, align 8
  %arrayidx5.i = getelementptr inbounds nuw i8, ptr %2, i64 40
  %9 = load ptr, ptr %arrayidx5.i, align 8
  %call.i = tail call i1 %3(ptr %state, ptr nonnull %2, i64 %0, i64 %1, ptr %4, ptr %5, ptr %6, ptr %7, ptr %8, ptr %9) #10
  br i1 %call.i, label %cleanup, label %for.cond, !llvm.loop !16

cleanup:
  call void @llvm.lifetime.end.p0(ptr nonnull %bounds) #10
  ret i1 %call
}

declare i32 @__xdsl_tir_pool_size(ptr) local_unnamed_addr #4

declare i32 @pthread_mutex_init(ptr, ptr) local_unnamed_addr #4

declare noalias noundef ptr @aligned_alloc(i64 allocalign noundef, i64 noundef) local_unnamed_addr #5

declare i32 @sem_init(ptr, i32, i32) local_unnamed_addr #4

declare i32 @pthread_attr_init(ptr) local_unnamed_addr #4

declare i32 @pthread_attr_setstacksize(ptr, i64) local_unnamed_addr #4

declare i32 @pthread_create(ptr, ptr, ptr, ptr) local_unnamed_addr #4

define internal noalias noundef nonnull ptr @serve(ptr %place) #6 {
entry:
  %.compoundliteral.i = alloca %struct.Cursor, align 8
  %state = alloca %struct.State, align 8
  %is_asleep.i = getelementptr inbounds nuw i8, ptr %place, i64 4
  %alarm1.i = getelementptr inbounds nuw i8, ptr %place, i64 32
  %tobool.not = icmp eq ptr @fesetenv, null
  %job = getelementptr inbounds nuw i8, ptr %place, i64 8
  %job9 = getelementptr inbounds nuw i8, ptr %place, i64 8
  %sub.ptr.lhs.cast = ptrtoint ptr %place to i64
  %worker1.i = getelementptr inbounds nuw i8, ptr %state, i64 64
  %chunk_limit2.i = getelementptr inbounds nuw i8, ptr %state, i64 88
  %depth3.i = getelementptr inbounds nuw i8, ptr %state, i64 48
  %state5.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 8
  %steps.i = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 16
  %0 = getelementptr inbounds nuw i8, ptr %.compoundliteral.i, i64 20
  %chunk.i = getelementptr inbounds nuw i8, ptr %state, i64 96
  %error3.i = getelementptr inbounds nuw i8, ptr %state, i64 8
  br label %for.cond1.preheader.i

for.cond1.preheader.i:
  %yields.addr.012.i = phi i32 [ 256, %entry ], [ %yields.addr.012.i.be, %for.cond1.preheader.i.backedge ]
  br label %for.body3.i

for.cond1.i:
  %inc.i = add nuw nsw i32 %looks.010.i, 1
  %exitcond.i = icmp eq i32 %inc.i, 1024
  br i1 %exitcond.i, label %for.end.i, label %for.body3.i, !llvm.loop !12

for.body3.i:
  %looks.010.i = phi i32 [ 0, %for.cond1.preheader.i ], [ %inc.i, %for.cond1.i ]
  %atomic-load.i = load atomic i32, ptr %place seq_cst, align 4
  %cmp4.i = icmp eq i32 %atomic-load.i, 1
  br i1 %cmp4.i, label %if.end, label %for.cond1.i

for.end.i:
  %call.i = call i32 @sched_yield() #10
  %dec.i = add nsw i32 %yields.addr.012.i, -1
  %cmp.i = icmp samesign ugt i32 %yields.addr.012.i, 1
  br i1 %cmp.i, label %for.cond1.preheader.i.backedge, label %if.then

for.cond1.preheader.i.backedge:
  %yields.addr.012.i.be = phi i32 [ %dec.i, %for.end.i ], [ 256, %if.end ], [ 256, %wake.exit ]
  br label %for.cond1.preheader.i, !llvm.loop !17

if.then:
  store atomic i8 1, ptr %is_asleep.i seq_cst, align 1
  %atomic-load.i23 = load atomic i32, ptr %place seq_cst, align 4
  %cmp.not.i = icmp eq i32 %atomic-load.i23, 1
  br i1 %cmp.not.i, label %sleep_for.exit, label %if.then.i

if.then.i:
  %call2.i = call i32 @sem_wait(ptr nonnull %alarm1.i) #10
  br label %sleep_for.exit

sleep_for.exit:
  store atomic i8 0, ptr %is_asleep.i seq_cst, align 1
  %atomic-load4.i = load atomic i32, ptr %place seq_cst, align 4
  br label %if.end

if.end:
  %1 = cmpxchg ptr %place, i32 1, i32 2 seq_cst seq_cst, align 128
  %2 = extractvalue { i32, i1 } %1, 1
  br i1 %2, label %if.end5, label %for.cond1.preheader.i.backedge

if.end5:
  br i1 %tobool.not, label %if.end8, label %if.then6

if.then6:
  %3 = load ptr, ptr %job, align 8
  %rounding = getelementptr inbounds nuw i8, ptr %3, i64 64
  %call7 = call i32 @fesetenv(ptr nonnull %rounding) #10
  br label %if.end8

if.end8:
  call void @llvm.lifetime.start.p0(ptr nonnull %state) #10
  call void @__xdsl_tir_begin(ptr nonnull %state) #10
  %4 = load ptr, ptr %job9, align 8
  %5 = load ptr, ptr @seats, align 8
  %sub.ptr.rhs.cast = ptrtoint ptr %5 to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %sub.ptr.div = lshr exact i64 %sub.ptr.sub, 7
  %conv = trunc i64 %sub.ptr.div to i32
  call void @llvm.lifetime.start.p0(ptr nonnull %.compoundliteral.i)
  store i32 %conv, ptr %worker1.i, align 8
  %chunk_limit.i = getelementptr inbounds nuw i8, ptr %4, i64 48
  store ptr %chunk_limit.i, ptr %chunk_limit2.i, align 8
  %is_threaded.i = getelementptr inbounds nuw i8, ptr %4, i64 32
  %6 = load i8, ptr %is_threaded.i, align 8, !range !3, !noundef !4
  %loadedv.i = trunc nuw i8 %6 to i1
  br i1 %loadedv.i, label %if.then.i25, label %work.exit

if.then.i25:
  %caller.i = getelementptr inbounds nuw i8, ptr %4, i64 56
  %7 = load ptr, ptr %caller.i, align 8
  %depth.i = getelementptr inbounds nuw i8, ptr %7, i64 48
  %8 = load i64, ptr %depth.i, align 8
  store i64 %8, ptr %depth3.i, align 8
  br label %work.exit

work.exit:
  %9 = load ptr, ptr %4, align 8
  %closure.i = getelementptr inbounds nuw i8, ptr %4, i64 8
  %10 = load ptr, ptr %closure.i, align 8
  store ptr %4, ptr %.compoundliteral.i, align 8
  store ptr %state, ptr %state5.i, align 8
  store i32 0, ptr %steps.i, align 8
  store i32 0, ptr %0, align 4
  %call.i24 = call i1 %9(ptr nonnull %state, ptr %10, ptr nonnull %.compoundliteral.i) #10
  call void @__xdsl_tir_release_all(ptr nonnull %state) #10
  call void @llvm.lifetime.end.p0(ptr nonnull %.compoundliteral.i)
  br i1 %call.i24, label %if.then11, label %if.end13

if.then11:
  %11 = load ptr, ptr %job9, align 8
  %call.i26 = call i32 @pthread_mutex_lock(ptr nonnull @error_lock) #10
  %12 = load i64, ptr %chunk.i, align 8
  %chunk_limit.i27 = getelementptr inbounds nuw i8, ptr %11, i64 48
  %atomic-load.i28 = load atomic i64, ptr %chunk_limit.i27 seq_cst, align 8
  %cmp.i29 = icmp ult i64 %12, %atomic-load.i28
  br i1 %cmp.i29, label %cond.true.i, label %if.end.critedge.i

cond.true.i:
  %caller.i30 = getelementptr inbounds nuw i8, ptr %11, i64 56
  %13 = load ptr, ptr %caller.i30, align 8
  call void @__xdsl_tir_discard_error(ptr %13) #10
  %14 = load ptr, ptr %caller.i30, align 8
  %error.i = getelementptr inbounds nuw i8, ptr %14, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %error.i, ptr noundef nonnull align 8 dereferenceable(24) %error3.i, i64 24, i1 false)
  %15 = load i64, ptr %chunk.i, align 8
  store atomic i64 %15, ptr %chunk_limit.i27 seq_cst, align 8
  br label %fail.exit

if.end.critedge.i:
  call void @__xdsl_tir_discard_error(ptr nonnull %state) #10
  br label %fail.exit

fail.exit:
  %call6.i = call i32 @pthread_mutex_unlock(ptr nonnull @error_lock) #10
  br label %if.end13

if.end13:
  store atomic i32 0, ptr %place seq_cst, align 4
  %16 = load ptr, ptr @seats, align 8
  %is_asleep.i31 = getelementptr inbounds nuw i8, ptr %16, i64 4
  %atomic-load.i32 = load atomic i8, ptr %is_asleep.i31 seq_cst, align 1
  %loadedv.i33 = trunc i8 %atomic-load.i32 to i1
  br i1 %loadedv.i33, label %land.lhs.true.i, label %wake.exit

land.lhs.true.i:
  %17 = atomicrmw xchg ptr %is_asleep.i31, i8 0 seq_cst, align 4
  %loadedv2.i = trunc i8 %17 to i1
  br i1 %loadedv2.i, label %if.then.i34, label %wake.exit

if.then.i34:
  %alarm.i = getelementptr inbounds nuw i8, ptr %16, i64 32
  %call.i35 = call i32 @sem_post(ptr nonnull %alarm.i) #10
  br label %wake.exit

wake.exit:
  call void @llvm.lifetime.end.p0(ptr nonnull %state) #10
  br label %for.cond1.preheader.i.backedge
}

declare i32 @pthread_attr_destroy(ptr) local_unnamed_addr #4

declare extern_weak i32 @fesetenv(ptr) #4

declare void @__xdsl_tir_begin(ptr) local_unnamed_addr #4

declare i32 @sched_yield() local_unnamed_addr #4

declare i32 @sem_timedwait(ptr, ptr) local_unnamed_addr #4

declare i32 @sem_wait(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_release_all(ptr) local_unnamed_addr #4

declare i32 @pthread_mutex_lock(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_discard_error(ptr) local_unnamed_addr #4

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #7

declare i32 @pthread_mutex_unlock(ptr) local_unnamed_addr #4

declare i32 @sem_post(ptr) local_unnamed_addr #4

declare extern_weak i32 @fegetenv(ptr) #4

declare noalias ptr @strdup(ptr readonly captures(none)) local_unnamed_addr #8

declare i1 @__xdsl_tir_is_interrupted(ptr) local_unnamed_addr #4

declare i32 @clock_gettime(i32, ptr) local_unnamed_addr #4

declare i64 @llvm.umin.i64(i64, i64) #9

attributes #0 = { nofree norecurse nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nounwind }
attributes #5 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized,aligned") allocsize(1) memory(inaccessiblemem: readwrite) }
attributes #6 = { noreturn nounwind }
attributes #7 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #8 = { mustprogress nofree nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #9 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #10 = { nounwind }
attributes #11 = { allocsize(1) }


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
!11 = distinct !{!11, !6, !7}
!12 = distinct !{!12, !6, !7}
!13 = distinct !{!13, !6, !7}
!14 = distinct !{!14, !7}
!15 = distinct !{!15, !6, !7}
!16 = distinct !{!16, !6, !7}
!17 = distinct !{!17, !7}
