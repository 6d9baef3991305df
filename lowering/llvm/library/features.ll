; Generated from features.c by `make support`. Do not edit.

@__xdsl_tir_require_features.found = internal unnamed_addr global i8 0, align 1
@__const.find_features.message = private unnamed_addr constant [1024 x i8] c"this library was compiled for another CPU; this one lacks\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00", align 16
@.str = private unnamed_addr constant [2 x i8] c" \00", align 1
@.str.1 = private unnamed_addr constant [3 x i8] c", \00", align 1
@.str.2 = private unnamed_addr constant [5 x i8] c"%s%s\00", align 1
@.str.3 = private unnamed_addr constant [13 x i8] c"RuntimeError\00", align 1

define range(i64 0, 4294967296) i64 @__xdsl_tir_report_by_cpuid(ptr readonly captures(none) %feature) local_unnamed_addr #0 {
entry:
  %words.i9 = alloca [4 x i32], align 16
  %words.i = alloca [4 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %words.i) #7
  call void @__xdsl_tir_cpuid(i32 0, i32 0, ptr nonnull %words.i) #7
  %0 = load i32, ptr %words.i, align 16
  %cmp.i = icmp eq i32 %0, 0
  br i1 %cmp.i, label %cond.end.critedge, label %if.end.i

if.end.i:
  call void @__xdsl_tir_cpuid(i32 1, i32 0, ptr nonnull %words.i) #7
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr %words.i, i64 8
  %1 = load i32, ptr %arrayidx2.i, align 8
  %2 = and i32 %1, 134217728
  %3 = icmp eq i32 %2, 0
  call void @llvm.lifetime.end.p0(ptr nonnull %words.i) #7
  br i1 %3, label %cond.end, label %cond.true

cond.true:
  %call1 = call i32 @__xdsl_tir_xgetbv() #7
  br label %cond.end

cond.end.critedge:
  call void @llvm.lifetime.end.p0(ptr nonnull %words.i) #7
  br label %cond.end

cond.end:
  %cond = phi i32 [ %call1, %cond.true ], [ 0, %if.end.i ], [ 0, %cond.end.critedge ]
  %state = getelementptr inbounds nuw i8, ptr %feature, i64 36
  %4 = load i32, ptr %state, align 4
  %and2 = and i32 %4, %cond
  %cmp.not = icmp eq i32 %and2, %4
  br i1 %cmp.not, label %if.end, label %cleanup

if.end:
  %leaf = getelementptr inbounds nuw i8, ptr %feature, i64 24
  %5 = load i32, ptr %leaf, align 8
  %subleaf = getelementptr inbounds nuw i8, ptr %feature, i64 28
  %6 = load i32, ptr %subleaf, align 4
  %word = getelementptr inbounds nuw i8, ptr %feature, i64 32
  %7 = load i32, ptr %word, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %words.i9) #7
  %and.i = and i32 %5, -2147483648
  call void @__xdsl_tir_cpuid(i32 %and.i, i32 0, ptr nonnull %words.i9) #7
  %8 = load i32, ptr %words.i9, align 16
  %cmp.i10 = icmp ugt i32 %5, %8
  br i1 %cmp.i10, label %cpuid_word.exit14, label %if.end.i11

if.end.i11:
  call void @__xdsl_tir_cpuid(i32 %5, i32 %6, ptr nonnull %words.i9) #7
  %idxprom.i = zext i32 %7 to i64
  %arrayidx2.i12 = getelementptr inbounds nuw i32, ptr %words.i9, i64 %idxprom.i
  %9 = load i32, ptr %arrayidx2.i12, align 4
  %10 = zext i32 %9 to i64
  br label %cpuid_word.exit14

cpuid_word.exit14:
  %retval.0.i13 = phi i64 [ %10, %if.end.i11 ], [ 0, %if.end ]
  call void @llvm.lifetime.end.p0(ptr nonnull %words.i9) #7
  br label %cleanup

cleanup:
  %retval.0 = phi i64 [ %retval.0.i13, %cpuid_word.exit14 ], [ 0, %cond.end ]
  ret i64 %retval.0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @__xdsl_tir_xgetbv() local_unnamed_addr #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define i64 @__xdsl_tir_report_by_hwcap(ptr readonly captures(none) %feature) local_unnamed_addr #0 {
entry:
  %leaf = getelementptr inbounds nuw i8, ptr %feature, i64 24
  %0 = load i32, ptr %leaf, align 8
  %conv = zext i32 %0 to i64
  %call = tail call i64 @getauxval(i64 %conv) #7
  ret i64 %call
}

declare i64 @getauxval(i64) local_unnamed_addr #2

define noundef i1 @__xdsl_tir_require_features(ptr %features, ptr readonly captures(none) %report) local_unnamed_addr #0 {
entry:
  %0 = load atomic i8, ptr @__xdsl_tir_require_features.found monotonic, align 1, !range !3, !noundef !4
  %loadedv = trunc nuw i8 %0 to i1
  br i1 %loadedv, label %return, label %if.end

if.end:
  %call = tail call fastcc i1 @find_features(ptr %features, ptr %report)
  br i1 %call, label %if.end2, label %return

if.end2:
  store atomic i8 1, ptr @__xdsl_tir_require_features.found monotonic, align 1
  br label %return

return:
  %retval.0 = phi i1 [ true, %entry ], [ true, %if.end2 ], [ false, %if.end ]
  ret i1 %retval.0
}

define internal fastcc noundef i1 @find_features(ptr %features, ptr readonly captures(none) %report) unnamed_addr #3 {
entry:
  %message = alloca [1024 x i8], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %message) #7
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(1024) %message, ptr noundef nonnull align 16 dereferenceable(1024) @__const.find_features.message, i64 1024, i1 false)
  %call = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %message) #7
  %0 = load ptr, ptr %features, align 8
  %tobool21 = icmp ne ptr %0, null
  %cmp22 = icmp ult i64 %call, 1024
  %1 = select i1 %tobool21, i1 %cmp22, i1 false
  br i1 %1, label %for.body, label %for.cond.cleanup

for.cond.cleanup.loopexit:
  %2 = trunc nuw i8 %has_all.1 to i1
  br label %for.cond.cleanup

for.cond.cleanup:
  %has_all.0.lcssa = phi i1 [ true, %entry ], [ %2, %for.cond.cleanup.loopexit ]
  br i1 %has_all.0.lcssa, label %if.end9, label %if.then7

for.body:
  %length.025 = phi i64 [ %length.1, %for.inc ], [ %call, %entry ]
  %feature.024 = phi ptr [ %incdec.ptr, %for.inc ], [ %features, %entry ]
  %has_all.023 = phi i8 [ %has_all.1, %for.inc ], [ 1, %entry ]
  %call1 = tail call i64 %report(ptr nonnull %feature.024) #7
  %mask = getelementptr inbounds nuw i8, ptr %feature.024, i64 8
  %3 = load i64, ptr %mask, align 8
  %and = and i64 %3, %call1
  %least = getelementptr inbounds nuw i8, ptr %feature.024, i64 16
  %4 = load i64, ptr %least, align 8
  %cmp2.not = icmp ult i64 %and, %4
  br i1 %cmp2.not, label %if.end, label %for.inc

if.end:
  %loadedv = trunc nuw i8 %has_all.023 to i1
  %cond = select i1 %loadedv, ptr @.str, ptr @.str.1
  %add.ptr = getelementptr inbounds nuw i8, ptr %message, i64 %length.025
  %sub = sub nuw nsw i64 1024, %length.025
  %5 = load ptr, ptr %feature.024, align 8
  %call5 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull %add.ptr, i64 %sub, ptr nonnull @.str.2, ptr nonnull %cond, ptr %5) #7
  %conv = sext i32 %call5 to i64
  %add = add nsw i64 %length.025, %conv
  br label %for.inc

for.inc:
  %has_all.1 = phi i8 [ %has_all.023, %for.body ], [ 0, %if.end ]
  %length.1 = phi i64 [ %length.025, %for.body ], [ %add, %if.end ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %feature.024, i64 40
  %6 = load ptr, ptr %incdec.ptr, align 8
  %tobool = icmp ne ptr %6, null
  %cmp = icmp ult i64 %length.1, 1024
  %7 = select i1 %tobool, i1 %cmp, i1 false
  br i1 %7, label %for.body, label %for.cond.cleanup.loopexit, !llvm.loop !5

if.then7:
  call void @TVMFFIErrorSetRaisedFromCStr(ptr nonnull @.str.3, ptr nonnull %message) #7
  br label %if.end9

if.end9:
  call void @llvm.lifetime.end.p0(ptr nonnull %message) #7
  ret i1 %has_all.0.lcssa
}

declare void @__xdsl_tir_cpuid(i32, i32, ptr) local_unnamed_addr #2

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

declare i64 @strlen(ptr captures(none)) local_unnamed_addr #5

declare noundef i32 @snprintf(ptr noalias noundef writeonly captures(none), i64 noundef, ptr noundef readonly captures(none), ...) local_unnamed_addr #6

declare void @TVMFFIErrorSetRaisedFromCStr(ptr, ptr) local_unnamed_addr #2

attributes #0 = { nounwind }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { noinline nounwind }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #6 = { nofree nounwind }
attributes #7 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
