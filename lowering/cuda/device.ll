; Generated from device.c by `make support`. Do not edit.

define i1 @__xdsl_tir_claim(ptr captures(none) %record, i64 %failure) local_unnamed_addr #0 {
entry:
  %0 = cmpxchg ptr %record, i64 0, i64 %failure syncscope("device") monotonic monotonic, align 8
  %1 = extractvalue { i64, i1 } %0, 1
  ret i1 %1
}

define void @__xdsl_tir_grid_barrier(ptr %record) local_unnamed_addr #1 {
entry:
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %0 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %or.i = or i32 %0, %1
  %2 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %or1.i = or i32 %or.i, %2
  %cmp.i = icmp eq i32 %or1.i, 0
  br i1 %cmp.i, label %if.then, label %if.end

if.then:
  %3 = tail call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %mul.i.i = mul nuw nsw i32 %3, %4
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %mul1.i.i = mul nuw nsw i32 %mul.i.i, %5
  %conv.i = zext nneg i32 %mul1.i.i to i64
  tail call void @llvm.nvvm.membar.gl()
  %arrivals.i = getelementptr inbounds nuw i8, ptr %record, i64 8
  %6 = atomicrmw add ptr %arrivals.i, i64 1 syncscope("device") monotonic, align 8
  %rem.i = urem i64 %6, %conv.i
  %sub.i = add i64 %6, %conv.i
  %add.i = sub i64 %sub.i, %rem.i
  br label %do.body.i

do.body.i:
  %7 = load volatile i64, ptr %arrivals.i, align 8
  %8 = load volatile i64, ptr %record, align 8
  %cmp.i4 = icmp ult i64 %7, %add.i
  %cmp5.i = icmp eq i64 %8, 0
  %9 = select i1 %cmp.i4, i1 %cmp5.i, i1 false
  br i1 %9, label %do.body.i, label %wait_for_other_blocks.exit, !llvm.loop !4

wait_for_other_blocks.exit:
  tail call void @llvm.nvvm.membar.gl()
  br label %if.end

if.end:
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %10 = load volatile i64, ptr %record, align 8
  %cmp.not = icmp eq i64 %10, 0
  br i1 %cmp.not, label %if.end2, label %if.then1

if.then1:
  tail call void @llvm.nvvm.exit()
  unreachable

if.end2:
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #2

declare void @llvm.nvvm.exit() #3

declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #4

declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.y() #4

declare noundef range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.z() #4

declare void @llvm.nvvm.membar.gl() #5

declare noundef range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4

declare noundef range(i32 1, 65536) i32 @llvm.nvvm.read.ptx.sreg.nctaid.y() #4

declare noundef range(i32 1, 65536) i32 @llvm.nvvm.read.ptx.sreg.nctaid.z() #4

attributes #0 = { alwaysinline mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { alwaysinline convergent nounwind }
attributes #2 = { convergent nocallback nounwind }
attributes #3 = { convergent noreturn nounwind memory(inaccessiblemem: readwrite) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nounwind }


!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"frame-pointer", i32 2}
!4 = distinct !{!4, !5, !6}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{!"llvm.loop.unroll.disable"}
