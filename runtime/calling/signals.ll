; Generated from signals.c by `make support`. Do not edit.

@.str = private unnamed_addr constant [7 x i8] c"gettid\00", align 1

define noundef i1 @__xdsl_tir_run_signal_handlers(ptr %raised) local_unnamed_addr #0 {
entry:
  %call.i = tail call ptr @dlsym(ptr null, ptr nonnull @.str) #2
  %tobool.not.i = icmp eq ptr %call.i, null
  br i1 %tobool.not.i, label %if.end, label %lor.rhs.i

lor.rhs.i:
  %call1.i = tail call i32 %call.i() #2
  %call2.i = tail call i32 @getpid() #2
  %cmp.i = icmp eq i32 %call1.i, %call2.i
  br i1 %cmp.i, label %if.end, label %return

if.end:
  %call1 = tail call i32 @PyGILState_Ensure() #2
  %call2 = tail call i32 @PyErr_CheckSignals() #2
  %cmp = icmp ne i32 %call2, 0
  br i1 %cmp, label %if.then3, label %if.end4

if.then3:
  %value = getelementptr inbounds nuw i8, ptr %raised, i64 8
  %traceback = getelementptr inbounds nuw i8, ptr %raised, i64 16
  tail call void @PyErr_Fetch(ptr %raised, ptr nonnull %value, ptr nonnull %traceback) #2
  br label %if.end4

if.end4:
  tail call void @PyGILState_Release(i32 %call1) #2
  br label %return

return:
  %retval.0 = phi i1 [ %cmp, %if.end4 ], [ false, %lor.rhs.i ]
  ret i1 %retval.0
}

declare i32 @PyGILState_Ensure() local_unnamed_addr #1

declare i32 @PyErr_CheckSignals() local_unnamed_addr #1

declare void @PyErr_Fetch(ptr, ptr, ptr) local_unnamed_addr #1

declare void @PyGILState_Release(i32) local_unnamed_addr #1

define void @__xdsl_tir_raise_interruption(ptr readonly captures(none) %raised) local_unnamed_addr #0 {
entry:
  %call = tail call i32 @PyGILState_Ensure() #2
  %0 = load ptr, ptr %raised, align 8
  %value = getelementptr inbounds nuw i8, ptr %raised, i64 8
  %1 = load ptr, ptr %value, align 8
  %traceback = getelementptr inbounds nuw i8, ptr %raised, i64 16
  %2 = load ptr, ptr %traceback, align 8
  tail call void @PyErr_Restore(ptr %0, ptr %1, ptr %2) #2
  tail call void @PyGILState_Release(i32 %call) #2
  ret void
}

declare void @PyErr_Restore(ptr, ptr, ptr) local_unnamed_addr #1

declare ptr @dlsym(ptr, ptr) local_unnamed_addr #1

declare i32 @getpid() local_unnamed_addr #1

attributes #0 = { nounwind }
attributes #1 = { nounwind }
attributes #2 = { nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
