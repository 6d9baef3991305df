; Generated from calls.c by `make support`. Do not edit.

%struct.pthread_attr_t = type { [16 x i64] }

define void @__xdsl_tir_begin(ptr %state) local_unnamed_addr #0 {
entry:
  %0 = ptrtoint ptr %state to i64
  %sub = add i64 %0, -16384
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %state, i8 0, i64 56, i1 false)
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 56
  store i64 %sub, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 8
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 64
  store i64 0, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8
  %.compoundliteral.sroa.31.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 72
  store i64 1048576, ptr %.compoundliteral.sroa.31.0..sroa_idx, align 8
  %.compoundliteral.sroa.4.0..sroa_idx = getelementptr inbounds nuw i8, ptr %state, i64 80
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %.compoundliteral.sroa.4.0..sroa_idx, i8 0, i64 56, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

define void @__xdsl_tir_measure_stack(ptr %state) local_unnamed_addr #2 {
entry:
  %attributes.i = alloca %struct.pthread_attr_t, align 8
  %low.i = alloca ptr, align 8
  %size.i = alloca i64, align 8
  %0 = ptrtoint ptr %state to i64
  call void @llvm.lifetime.start.p0(ptr nonnull %attributes.i) #7
  %call.i = tail call i64 @pthread_self() #7
  %call1.i = call i32 @pthread_getattr_np(i64 %call.i, ptr nonnull %attributes.i) #7
  %cmp.not.i = icmp eq i32 %call1.i, 0
  br i1 %cmp.not.i, label %if.end.i, label %stack_floor.exit

if.end.i:
  call void @llvm.lifetime.start.p0(ptr nonnull %low.i) #7
  call void @llvm.lifetime.start.p0(ptr nonnull %size.i) #7
  %call2.i = call i32 @pthread_attr_getstack(ptr nonnull %attributes.i, ptr nonnull %low.i, ptr nonnull %size.i) #7
  %call3.i = call i32 @pthread_attr_destroy(ptr nonnull %attributes.i) #7
  %1 = load ptr, ptr %low.i, align 8
  %2 = ptrtoint ptr %1 to i64
  %sub.i = sub i64 %0, %2
  %3 = load i64, ptr %size.i, align 8
  %cmp4.not.i = icmp ult i64 %sub.i, %3
  br i1 %cmp4.not.i, label %if.end6.i, label %cleanup.i

if.end6.i:
  %div11.i = lshr i64 %3, 1
  %cond.i = call i64 @llvm.umin.i64(i64 %div11.i, i64 524288)
  %add.i = add i64 %cond.i, %2
  br label %cleanup.i

cleanup.i:
  %retval.0.i = phi i64 [ %add.i, %if.end6.i ], [ 0, %if.end.i ]
  call void @llvm.lifetime.end.p0(ptr nonnull %size.i) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %low.i) #7
  br label %stack_floor.exit

stack_floor.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %cleanup.i ], [ 0, %entry ]
  %sub = add i64 %0, -2097152
  call void @llvm.lifetime.end.p0(ptr nonnull %attributes.i) #7
  %cond = call i64 @llvm.umax.i64(i64 %sub, i64 %retval.1.i)
  %stack_limit = getelementptr inbounds nuw i8, ptr %state, i64 56
  store i64 %cond, ptr %stack_limit, align 8
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

define void @__xdsl_tir_release_all(ptr %state) local_unnamed_addr #2 {
entry:
  %callees = getelementptr inbounds nuw i8, ptr %state, i64 32
  %callee.05 = load ptr, ptr %callees, align 8
  %tobool.not6 = icmp eq ptr %callee.05, null
  br i1 %tobool.not6, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %drop_callee = getelementptr inbounds nuw i8, ptr %state, i64 40
  br label %for.body

for.cond.cleanup:
  tail call void @__xdsl_tir_free_all(ptr %state) #7
  ret void

for.body:
  %callee.07 = phi ptr [ %callee.05, %for.body.lr.ph ], [ %callee.0, %for.body ]
  %0 = load ptr, ptr %drop_callee, align 8
  %function = getelementptr inbounds nuw i8, ptr %callee.07, i64 16
  %1 = load ptr, ptr %function, align 8
  %call = tail call i32 %0(ptr %1) #7
  %callee.0 = load ptr, ptr %callee.07, align 8
  %tobool.not = icmp eq ptr %callee.0, null
  br i1 %tobool.not, label %for.cond.cleanup, label %for.body, !llvm.loop !3
}

declare void @__xdsl_tir_free_all(ptr) local_unnamed_addr #4

define void @__xdsl_tir_discard_error(ptr readonly captures(none) %state) local_unnamed_addr #2 {
entry:
  %drop = getelementptr inbounds nuw i8, ptr %state, i64 24
  %0 = load ptr, ptr %drop, align 8
  %tobool.not = icmp eq ptr %0, null
  %message5 = getelementptr inbounds nuw i8, ptr %state, i64 16
  %1 = load ptr, ptr %message5, align 8
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %call = tail call i32 %0(ptr %1) #7
  br label %if.end

if.else:
  tail call void @free(ptr %1)
  br label %if.end

if.end:
  ret void
}

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #5

define range(i32 -1, 1) i32 @__xdsl_tir_finish(ptr %state) local_unnamed_addr #2 {
entry:
  %callees.i = getelementptr inbounds nuw i8, ptr %state, i64 32
  %callee.05.i = load ptr, ptr %callees.i, align 8
  %tobool.not6.i = icmp eq ptr %callee.05.i, null
  br i1 %tobool.not6.i, label %__xdsl_tir_release_all.exit, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %drop_callee.i = getelementptr inbounds nuw i8, ptr %state, i64 40
  br label %for.body.i

for.body.i:
  %callee.07.i = phi ptr [ %callee.05.i, %for.body.lr.ph.i ], [ %callee.0.i, %for.body.i ]
  %0 = load ptr, ptr %drop_callee.i, align 8
  %function.i = getelementptr inbounds nuw i8, ptr %callee.07.i, i64 16
  %1 = load ptr, ptr %function.i, align 8
  %call.i = tail call i32 %0(ptr %1) #7
  %callee.0.i = load ptr, ptr %callee.07.i, align 8
  %tobool.not.i = icmp eq ptr %callee.0.i, null
  br i1 %tobool.not.i, label %__xdsl_tir_release_all.exit, label %for.body.i, !llvm.loop !3

__xdsl_tir_release_all.exit:
  tail call void @__xdsl_tir_free_all(ptr %state) #7
  %interruption = getelementptr inbounds nuw i8, ptr %state, i64 112
  %2 = load ptr, ptr %interruption, align 8
  %tobool.not = icmp eq ptr %2, null
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  tail call void @__xdsl_tir_raise_interruption(ptr nonnull %interruption) #7
  br label %if.end11

if.else:
  %error = getelementptr inbounds nuw i8, ptr %state, i64 8
  %3 = load ptr, ptr %error, align 8
  %tobool2.not = icmp eq ptr %3, null
  br i1 %tobool2.not, label %lor.lhs.false, label %if.then5

lor.lhs.false:
  %message = getelementptr inbounds nuw i8, ptr %state, i64 16
  %4 = load ptr, ptr %message, align 8
  %tobool4.not = icmp eq ptr %4, null
  br i1 %tobool4.not, label %return, label %if.then5

if.then5:
  %message9 = getelementptr inbounds nuw i8, ptr %state, i64 16
  %5 = load ptr, ptr %message9, align 8
  tail call void @__xdsl_tir_raise(ptr %3, ptr %5, i32 1) #7
  br label %if.end11

if.end11:
  %drop.i = getelementptr inbounds nuw i8, ptr %state, i64 24
  %6 = load ptr, ptr %drop.i, align 8
  %tobool.not.i19 = icmp eq ptr %6, null
  %message5.i = getelementptr inbounds nuw i8, ptr %state, i64 16
  %7 = load ptr, ptr %message5.i, align 8
  br i1 %tobool.not.i19, label %if.else.i, label %if.then.i

if.then.i:
  %call.i20 = tail call i32 %6(ptr %7) #7
  br label %return

if.else.i:
  tail call void @free(ptr %7)
  br label %return

return:
  %retval.0 = phi i32 [ 0, %lor.lhs.false ], [ -1, %if.then.i ], [ -1, %if.else.i ]
  ret i32 %retval.0
}

declare void @__xdsl_tir_raise_interruption(ptr) local_unnamed_addr #4

declare void @__xdsl_tir_raise(ptr, ptr, i32) local_unnamed_addr #4

declare i32 @pthread_getattr_np(i64, ptr) local_unnamed_addr #4

declare i64 @pthread_self() local_unnamed_addr #4

declare i32 @pthread_attr_getstack(ptr, ptr, ptr) local_unnamed_addr #4

declare i32 @pthread_attr_destroy(ptr) local_unnamed_addr #4

declare i64 @llvm.umax.i64(i64, i64) #6

declare i64 @llvm.umin.i64(i64, i64) #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nounwind }
attributes #5 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
