; Generated from export.c by `make support`. Do not edit.

%struct.TVMFFIAny = type { i32, i32, %union.anon }
%union.anon = type { i64 }

@.str = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.2 = private unnamed_addr constant [3 x i8] c", \00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"%s%lld\00", align 1
@.str.5 = private unnamed_addr constant [7 x i8] c"%s%llu\00", align 1
@.str.6 = private unnamed_addr constant [8 x i8] c"%s%.17g\00", align 1
@.str.7 = private unnamed_addr constant [5 x i8] c"%s%p\00", align 1
@.str.8 = private unnamed_addr constant [7 x i8] c"%s'%s'\00", align 1
@.str.9 = private unnamed_addr constant [11 x i8] c"%s<tensor>\00", align 1
@.str.10 = private unnamed_addr constant [11 x i8] c"%s<object>\00", align 1
@str = private unnamed_addr constant [2 x i8] c"]\00", align 1

define void @__xdsl_tir_raise(ptr %kind, ptr %message, i32 %0) local_unnamed_addr #0 {
entry:
  %tobool.not = icmp eq ptr %kind, null
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %tobool1.not = icmp eq ptr %message, null
  %cond = select i1 %tobool1.not, ptr @.str, ptr %message
  tail call void @TVMFFIErrorSetRaisedFromCStr(ptr nonnull %kind, ptr nonnull %cond) #6
  br label %if.end

if.else:
  tail call void @TVMFFIErrorSetRaised(ptr %message) #6
  br label %if.end

if.end:
  ret void
}

declare void @TVMFFIErrorSetRaisedFromCStr(ptr, ptr) local_unnamed_addr #1

declare void @TVMFFIErrorSetRaised(ptr) local_unnamed_addr #1

define void @__xdsl_tir_from_caller(ptr %slot, ptr %value) local_unnamed_addr #0 {
entry:
  tail call void @__xdsl_tir_import_uint64(ptr %slot, ptr %value) #6
  ret void
}

declare void @__xdsl_tir_import_uint64(ptr, ptr) local_unnamed_addr #1

define void @__xdsl_tir_to_caller(ptr %slot) local_unnamed_addr #0 {
entry:
  tail call void @__xdsl_tir_export_uint64(ptr %slot) #6
  ret void
}

declare void @__xdsl_tir_export_uint64(ptr) local_unnamed_addr #1

define noundef i1 @__xdsl_tir_run_signal_handlers(ptr readnone captures(none) %0) local_unnamed_addr #2 {
entry:
  ret i1 false
}

define void @__xdsl_tir_raise_interruption(ptr readnone captures(none) %0) local_unnamed_addr #2 {
entry:
  ret void
}

define noundef nonnull ptr @__xdsl_tir_find_pool(ptr readnone captures(none) %0) local_unnamed_addr #2 {
entry:
  ret ptr @__xdsl_tir_share
}

declare i1 @__xdsl_tir_share(ptr, ptr) #1

define ptr @__xdsl_tir_default_trace() local_unnamed_addr #0 {
entry:
  %function = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %function) #6
  store ptr null, ptr %function, align 8
  %call = call i32 @TVMFFIFunctionCreate(ptr null, ptr nonnull @print_arguments, ptr null, ptr nonnull %function) #6
  %0 = load ptr, ptr %function, align 8
  call void @llvm.lifetime.end.p0(ptr nonnull %function) #6
  ret ptr %0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare i32 @TVMFFIFunctionCreate(ptr, ptr, ptr, ptr) local_unnamed_addr #1

define internal noundef i32 @print_arguments(ptr readnone captures(none) %0, ptr %slots, i32 %count, ptr readnone captures(none) %1) #0 {
entry:
  %value.i = alloca %struct.TVMFFIAny, align 8
  %putchar = tail call i32 @putchar(i32 91)
  %cmp7 = icmp sgt i32 %count, 0
  br i1 %cmp7, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %2 = getelementptr inbounds nuw i8, ptr %value.i, i64 8
  %3 = getelementptr inbounds nuw i8, ptr %value.i, i64 8
  %4 = getelementptr inbounds nuw i8, ptr %value.i, i64 8
  %5 = getelementptr inbounds nuw i8, ptr %value.i, i64 8
  %6 = getelementptr inbounds nuw i8, ptr %value.i, i64 8
  %wide.trip.count = zext nneg i32 %count to i64
  br label %for.body

for.cond.cleanup:
  %puts = call i32 @puts(ptr nonnull dereferenceable(1) @str)
  ret i32 0

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %print_value.exit ]
  %cmp2 = icmp eq i64 %indvars.iv, 0
  %cond = select i1 %cmp2, ptr @.str, ptr @.str.2
  %arrayidx = getelementptr inbounds nuw %struct.TVMFFIAny, ptr %slots, i64 %indvars.iv
  call void @llvm.lifetime.start.p0(ptr nonnull %value.i) #6
  call void @__xdsl_tir_import_uint64(ptr %arrayidx, ptr nonnull %value.i) #6
  %7 = load i32, ptr %value.i, align 8
  switch i32 %7, label %sw.default.i [
    i32 1, label %sw.bb.i
    i32 2, label %sw.bb.i
    i32 63, label %sw.bb1.i
    i32 3, label %sw.bb3.i
    i32 4, label %sw.bb5.i
    i32 8, label %sw.bb7.i
    i32 70, label %sw.bb9.i
  ]

sw.bb.i:
  %8 = load i64, ptr %6, align 8
  %call.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.4, ptr nonnull %cond, i64 %8)
  br label %print_value.exit

sw.bb1.i:
  %9 = load i64, ptr %5, align 8
  %call2.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.5, ptr nonnull %cond, i64 %9)
  br label %print_value.exit

sw.bb3.i:
  %10 = load double, ptr %4, align 8
  %call4.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.6, ptr nonnull %cond, double %10)
  br label %print_value.exit

sw.bb5.i:
  %11 = load ptr, ptr %3, align 8
  %call6.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.7, ptr nonnull %cond, ptr %11)
  br label %print_value.exit

sw.bb7.i:
  %12 = load ptr, ptr %2, align 8
  %call8.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.8, ptr nonnull %cond, ptr %12)
  br label %print_value.exit

sw.bb9.i:
  %call10.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.9, ptr nonnull %cond)
  br label %print_value.exit

sw.default.i:
  %call11.i = call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) @.str.10, ptr nonnull %cond)
  br label %print_value.exit

print_value.exit:
  call void @llvm.lifetime.end.p0(ptr nonnull %value.i) #6
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !3
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #4

declare noundef i32 @putchar(i32 noundef) local_unnamed_addr #5

declare noundef i32 @puts(ptr noundef readonly captures(none)) local_unnamed_addr #5

attributes #0 = { nounwind }
attributes #1 = { nounwind }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nofree nounwind }
attributes #5 = { nofree nounwind }
attributes #6 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
